//! Each ruling as Markdown, laid out as the Python tool does it.

use std::borrow::Cow;
use std::fmt::Write;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::page::{CAVEAT, ViewItem, ViewPage};
use super::region::unix_lines;
use crate::model::{Acceptance, ComponentId, Dismissal, Kind, Marker, Row, markdown};
use crate::store::entry::StoreEntry;
use crate::store::record::StoreRecord;
use crate::store::rulings::Store;
use crate::sys::text;

const OUR_CAVEAT: &str = "Claude Code drops descriptions when the skill listing is over budget, so the model may never read this row's phrase.";
const VERBATIM: &str = " <!-- ai-slop-ignore: verbatim native text -->";

/// The page for `store`. `old` was parsed from `old_block`.
pub fn page<'a>(store: &Store, old: &ViewPage<'a>, old_block: &str) -> ViewPage<'a> {
    let mut entries: Vec<&StoreEntry> = store.entries().map(AsRef::as_ref).collect();
    entries.sort_by_cached_key(|entry| entry.key());
    let headings: FxHashMap<&str, &str> =
        old.lanes.values().flatten().map(|row| (heading(row), &**row)).collect();
    let caveat = old.wording.caveat.unwrap_or(OUR_CAVEAT);

    let item = |entry: &&StoreEntry| match &entry.record {
        Some(StoreRecord::Row(row)) => {
            let safe = section(row, caveat, as_text);
            let Some(&had) = headings.get(heading(&safe)).filter(|&&had| had != safe) else { return safe };
            // The Python tool escapes nothing. A section that it wrote is left as it is, even
            // where a heading in its text cut `had` short.
            let raw = section(row, caveat, unix_lines);
            if had == raw || (raw.starts_with(had) && old_block.contains(&raw)) { raw } else { safe }
        }
        Some(StoreRecord::Dismissal(dismissal)) => dismissal_line(dismissal),
        Some(StoreRecord::Acceptance(acceptance)) => acceptance_line(acceptance),
        Some(StoreRecord::Backlog(_)) | None => String::new(),
    };
    let items: Vec<ViewItem> = entries.par_iter().map(item).map(Cow::Owned).collect();

    let ViewPage { wording, has_summary, accepted_last, .. } = *old;
    let mut page = ViewPage { wording, has_summary, accepted_last, ..ViewPage::default() };
    for (entry, item) in entries.iter().zip(items) {
        match &entry.record {
            Some(StoreRecord::Row(row)) => page.lanes.entry(row.native.class).or_default().push(item),
            Some(StoreRecord::Dismissal(_)) => page.dismissed.push(item),
            Some(StoreRecord::Acceptance(_)) => page.accepted.push(item),
            Some(StoreRecord::Backlog(_)) | None => {}
        }
    }
    page
}

fn heading(section: &str) -> &str {
    section.lines().next().unwrap_or_default()
}

fn section(row: &Row, caveat: &str, prose: fn(&str) -> Cow<'_, str>) -> String {
    let (name, ours) = (code(&row.native.name), code(&row.component.to_string()));
    let markers = Marker::list(&row.native.markers);
    let path = row.component.path.as_ref().map_or_else(String::new, |path| format!(", {}", code(path)));
    let (seen, recheck, baked) = (&row.observation, &row.recheck, row.baked);
    let [phrase, boundary, step, sentence] =
        [baked.description_phrase, baked.boundary_section, baked.native_step, baked.suggest_sentence]
            .map(|set| if set { "yes" } else { "no" });

    let mut out = String::with_capacity(1024);
    let _ = writeln!(out, "### {name} → {ours}\n");
    let _ = writeln!(out, "- **Verdict:** `{}`: {}", row.verdict, prose(&row.reason));
    let _ = writeln!(out, "- **Integration:** `{}`", row.integration);
    let _ = writeln!(out, "- **Native surface:** {name} ({}; markers: {markers})", row.native.class.noun());
    let _ = writeln!(out, "- **Our component:** {ours} ({}{path})\n- **Evidence:**", row.component.kind);
    for item in &row.evidence {
        let _ = writeln!(out, "  - {}", with_verbatim_marks(item, prose(item)));
    }
    let _ =
        writeln!(out, "- **Observation:** {}: {} ({})", seen.class, prose(&seen.detail), prose(&seen.date));
    let (trigger, verified) = (prose(&recheck.trigger), prose(&recheck.verified));
    let _ = writeln!(out, "- **Recheck trigger:** {trigger} (verified {verified})");
    if let Some(date) = row.retired {
        let _ = writeln!(out, "- **Retired:** {date}");
    }
    let _ = writeln!(
        out,
        "- **Baked:** description phrase {phrase} · Boundary section {boundary} · Native step {step} · suggest sentence {sentence}"
    );
    if row.budget_caveat {
        let _ = writeln!(out, "{CAVEAT}{caveat}");
    }
    out
}

/// Marks the dashes in a quoted native description for the prose linter that Python users run.
fn with_verbatim_marks<'a>(evidence: &str, shown: Cow<'a, str>) -> Cow<'a, str> {
    let numbered = evidence.strip_prefix('[').and_then(|rest| rest.split_once("] "));
    let numbered = numbered.filter(|(number, _)| number.parse::<usize>().is_ok());
    if !numbered.map_or(evidence, |(_, rest)| rest).starts_with("native description: ")
        || !shown.contains('—')
    {
        return shown;
    }
    let marked = |line: &str| format!("{line}{}", if line.contains('—') { VERBATIM } else { "" });
    shown.split('\n').map(marked).collect::<Vec<_>>().join("\n").into()
}

/// `raw` as it is, unless it could start a tag, a link or a line, or steer a terminal.
fn as_text(raw: &str) -> Cow<'_, str> {
    // Bytes and a fold, which the compiler vectorises: this reads the whole store on every commit.
    let is_suspect = |byte: u8| !(b' '..=b'~').contains(&byte) | matches!(byte, b'<' | b']');
    let suspect = raw.bytes().fold(false, |seen, byte| seen | is_suspect(byte));
    let active =
        || ["<", "](", "]:", "\n"].iter().any(|part| raw.contains(part)) || text::printable(raw) != raw;
    if suspect && active() { without_markers(markdown::prose(raw)).into() } else { raw.into() }
}

fn code(raw: &str) -> String {
    without_markers(markdown::code(raw))
}

/// Markers are found even inside a code span, so no text may spell one.
fn without_markers(markdown: String) -> String {
    if markdown.contains("<!--") { markdown.replace("<!--", "<\\!--") } else { markdown }
}

fn code_cell(raw: &str) -> String {
    code(raw).replace('|', "\\|")
}

/// Escaping `>` already breaks every marker but the long start one, which is known by its opening.
fn cell(raw: &str) -> String {
    let cell = markdown::cell(raw);
    if cell.contains("<!-- BEGIN") { without_markers(cell) } else { cell }
}

fn component_cell(component: &ComponentId) -> String {
    code_cell(&match (&component.path, component.kind) {
        (Some(path), kind) => format!("{component} ({kind}, {path})"),
        (None, Kind::Skill) => component.to_string(),
        (None, kind) => format!("{component} ({kind})"),
    })
}

fn dismissal_line(dismissal: &Dismissal) -> String {
    let Dismissal { native, component, reason, as_of, date, .. } = dismissal;
    let (name, ours) = (code_cell(&native.name), component_cell(component));
    format!("| {name} | {} | {ours} | {} | {as_of} | {} |\n", native.class, cell(reason), cell(date))
}

fn acceptance_line(acceptance: &Acceptance) -> String {
    let Acceptance { rule, name, decision, reason, date, .. } = acceptance;
    format!("| {} | {} | {decision} | {} | {date} |\n", code_cell(rule), code_cell(name), cell(reason))
}
