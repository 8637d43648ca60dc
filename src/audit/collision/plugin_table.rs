//! The asset matrix: a row for each installed plugin, worded once for every format and the screen.

use strum::VariantArray;

use super::outcome::Collisions;
use crate::host::claude::{AssetClass, Drift, Plugin, Presence};
use crate::host::{Loaded, Loadout};

pub const COLUMNS: [&str; 9] =
    ["Plugin", "Version", "State", "Skills", "Agents", "Commands", "MCP", "Hooks", "Drift"];

pub struct PluginRow<'a> {
    pub plugin: &'a Plugin,
    pub drift: Option<&'a Drift>,
    pub components: Vec<&'a Loaded>,
}

/// Sorted by id. A repository has none.
pub fn rows(report: &Collisions) -> Vec<PluginRow<'_>> {
    if report.loadout.is_repository() {
        return Vec::new();
    }
    let Loadout { plugins, components, .. } = &*report.loadout;
    let row = |(plugin, drift)| PluginRow { plugin, drift: Option::as_ref(drift), components: Vec::new() };
    let mut rows: Vec<PluginRow> = plugins.iter().zip(&report.drift).map(row).collect();
    for (index, component) in components.iter().filter_map(|component| Some((component.plugin?, component))) {
        rows[index].components.push(component);
    }
    rows.sort_by_key(|row| &row.plugin.id);
    rows
}

impl PluginRow<'_> {
    pub fn version(&self) -> Option<&str> {
        self.plugin.install.as_ref()?.version.as_deref()
    }

    /// One for each of `COLUMNS`.
    pub fn cells(&self) -> [String; 9] {
        let count = |class| match self.plugin.assets.presence(class) {
            Presence::Absent => "ABSENT".to_owned(),
            Presence::NotRead => "-".to_owned(),
            Presence::Present(count) => count.to_string(),
            Presence::Unreadable => "UNREADABLE".to_owned(),
        };
        let [skills, agents, commands, servers, hooks] =
            std::array::from_fn(|index| count(AssetClass::VARIANTS[index]));
        let [version, drift] =
            [self.version(), self.drift.map(Drift::label)].map(|cell| cell.unwrap_or("-").to_owned());
        let (id, state) = (self.plugin.id.clone(), self.plugin.state.to_string());
        [id, version, state, skills, agents, commands, servers, hooks, drift]
    }

    /// Everything that it ships, as a kind, a name and what there is to say of it.
    pub fn assets(&self) -> Vec<[String; 3]> {
        let components = self.components.iter().map(|one| {
            let tools = Some(allowed_tools(one).join(", ")).filter(|tools| !tools.is_empty());
            let facts = [("allowed-tools", tools), ("model", one.file.document.fields.text("model"))];
            let facts: String =
                facts.into_iter().filter_map(|(key, value)| Some(format!(" ({key}: {})", value?))).collect();
            [one.file.noun(), one.name.clone(), one.file.document.description() + &facts]
        });
        let assets = &self.plugin.assets;
        let servers =
            assets.servers.iter().map(|server| ["MCP server".to_owned(), server.name.clone(), String::new()]);
        let hooks = assets.hooks.iter().map(|hook| {
            ["hook", format!("{} {}", hook.event, hook.written).trim_end(), hook.action()].map(str::to_owned)
        });
        components.chain(servers).chain(hooks).collect()
    }
}

/// An agent's key for the same thing is `tools`.
pub(super) fn allowed_tools(component: &Loaded) -> Vec<String> {
    let fields = &component.file.document.fields;
    let has_own_key = component.is_agent() && fields.get("tools").is_some();
    fields.list(if has_own_key { "tools" } else { "allowed-tools" })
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
