//! The asset matrix: a row for each installed plugin, worded once for every format and the screen.

use strum::VariantArray;
use unicode_width::UnicodeWidthStr;

use crate::host::claude::assets::{AssetClass, Presence};
use crate::host::claude::drift::Drift;
use crate::host::claude::installs::InstalledPlugin;
use crate::host::claude::machine::Installed;
use crate::host::loaded::InstalledComponent;
use crate::model::Kind;
use crate::ops::collisions::{Collisions, Subject};
use crate::sys::text;

pub const COLUMNS: [&str; 9] =
    ["Plugin", "Version", "State", "Skills", "Agents", "Commands", "MCP", "Hooks", "Drift"];

pub struct Row<'a> {
    pub plugin: &'a InstalledPlugin,
    pub drift: Option<&'a Drift>,
    pub components: Vec<&'a InstalledComponent>,
}

/// Sorted by id. A repository has none.
pub fn rows(report: &Collisions) -> Vec<Row<'_>> {
    let Subject::Installed(installed) = &report.subject else { return Vec::new() };
    let Installed { plugins, components, .. } = &**installed;
    let row = |(plugin, drift)| Row { plugin, drift: Option::as_ref(drift), components: Vec::new() };
    let mut rows: Vec<Row> = plugins.iter().zip(&report.drift).map(row).collect();
    for (index, component) in components.iter().filter_map(|component| Some((component.plugin?, component))) {
        rows[index].components.push(component);
    }
    rows.sort_by_key(|row| &row.plugin.id);
    rows
}

impl Row<'_> {
    pub fn version(&self) -> Option<&str> {
        self.plugin.install.as_ref()?.version.as_deref()
    }

    /// One for each of `COLUMNS`.
    pub fn cells(&self) -> Vec<String> {
        let head =
            [self.plugin.id.clone(), self.version().unwrap_or("-").to_owned(), self.plugin.state.to_string()];
        let counts = AssetClass::VARIANTS.iter().map(|&class| match self.plugin.assets.presence(class) {
            Presence::Absent => "ABSENT".to_owned(),
            Presence::NotRead => "-".to_owned(),
            Presence::Present(count) => count.to_string(),
            Presence::Unreadable => "UNREADABLE".to_owned(),
        });
        head.into_iter().chain(counts).chain([self.drift.map_or("-", Drift::label).to_owned()]).collect()
    }

    /// Everything that it ships, as a kind, a name and what there is to say of it.
    pub fn assets(&self) -> Vec<(String, String, String)> {
        let components = self.components.iter().map(|one| {
            let tools = Some(allowed_tools(one).join(", ")).filter(|tools| !tools.is_empty());
            let facts = [("allowed-tools", tools), ("model", one.document.fields.text("model"))];
            let facts: String =
                facts.into_iter().filter_map(|(key, value)| Some(format!(" ({key}: {})", value?))).collect();
            (one.kind.to_string(), one.name.clone(), one.document.description() + &facts)
        });
        let assets = &self.plugin.assets;
        let servers =
            assets.servers.iter().map(|server| ("MCP server".to_owned(), server.name.clone(), String::new()));
        let hooks = assets.hooks.iter().map(|hook| {
            (
                "hook".to_owned(),
                format!("{} {}", hook.event, hook.written).trim_end().to_owned(),
                hook.action().to_owned(),
            )
        });
        components.chain(servers).chain(hooks).collect()
    }
}

/// The column heads, then each row, lined up.
pub fn table(rows: &[Row]) -> Vec<String> {
    let printable = |row: &Row| row.cells().iter().map(|cell| text::one_line(cell)).collect();
    let mut lines: Vec<Vec<String>> = vec![COLUMNS.map(str::to_owned).to_vec()];
    lines.extend(rows.iter().map(printable));
    let widest = |column: usize| lines.iter().map(|cells| cells[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..COLUMNS.len()).map(widest).collect();
    let padded = |(cell, width): (&String, &usize)| format!("{cell}{}", " ".repeat(width + 2 - cell.width()));
    lines
        .iter()
        .map(|cells| cells.iter().zip(&widths).map(padded).collect::<String>().trim_end().to_owned())
        .collect()
}

/// An agent's key for the same thing is `tools`.
pub(super) fn allowed_tools(component: &InstalledComponent) -> Vec<String> {
    let fields = &component.document.fields;
    fields.list(if component.kind == Kind::Agent && fields.get("tools").is_some() {
        "tools"
    } else {
        "allowed-tools"
    })
}

/// How many installs are `MATCH`, `DRIFTED` and `DRIFT-UNKNOWN`.
pub(super) fn drift_counts(report: &Collisions) -> [(&'static str, usize); 3] {
    Drift::LABELS
        .map(|label| (label, report.drift.iter().flatten().filter(|drift| drift.label() == label).count()))
}

pub fn drift_tally(report: &Collisions) -> String {
    let [(_, same), (_, drifted), (_, unknown)] = drift_counts(report);
    format!("Drift: MATCH {same} / DRIFTED {drifted} / DRIFT-UNKNOWN(n={unknown})")
}
