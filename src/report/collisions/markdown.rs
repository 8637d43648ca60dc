use std::fmt::Write;

use super::plugins::{self, COLUMNS, Row};
use crate::audit::collision::Answer;
use crate::model::markdown::{cell, code, prose};
use crate::model::{Finding, Kind};
use crate::ops::collisions::Collisions;
use crate::report::findings;
use crate::sys::text;

pub fn render(report: &Collisions, assets: bool) -> String {
    let open = super::by_rule(report);
    let mut out = format!("# Skill collisions\n\n{}\n\n", counts(report));
    out.extend(super::emptiness(report).map(|warning| format!("**{warning}**\n\n")));
    out.extend(report.answer.as_ref().map(answer));

    out += &head(&["Rule", "Name", "Wins", "Detail"]);
    for finding in &open {
        let detail = format!("{}: {}", finding.severity, finding.detail);
        let _ = writeln!(
            out,
            "| {} | {} | {} | {} |",
            finding.rule.id,
            cell(&finding.name),
            cell(super::winner(finding)),
            sentence(&detail)
        );
    }
    if open.is_empty() {
        out += "| none | | | |\n";
    }
    out += "\n## Paths\n\n";
    out.extend(open.iter().copied().map(paths));
    if open.is_empty() {
        out += "None.\n";
    }

    let rows = plugins::rows(report);
    if report.answer.is_none() && !rows.is_empty() {
        let table: String = rows.iter().map(|row| line(row.cells().iter().map(|text| cell(text)))).collect();
        let _ = writeln!(out, "\n## Plugins\n\n{}{table}\n{}", head(&COLUMNS), plugins::drift_tally(report));
        out.extend(rows.iter().filter(|_| assets).map(plugin));
    }
    out
}

fn counts(report: &Collisions) -> String {
    let [skills, commands, agents] =
        [Kind::Skill, Kind::Command, Kind::Agent].map(|kind| super::count(report, kind));
    let locations = Vec::from_iter(super::locations(report)).join(", ");
    prose(&format!(
        "{}{skills} skill(s) and {commands} command(s) read from: {}. {} finding(s). {agents} agent(s) read. {}. {}",
        if super::is_partial(report) { "At least " } else { "" },
        if locations.is_empty() { "nowhere" } else { &locations },
        report.settled.open.len(),
        findings::tally(&report.settled),
        super::method(report),
    ))
}

fn answer(answer: &Answer) -> String {
    let mut out = prose(&super::verdict(answer)) + "\n\n";
    for holder in answer.runs.iter().chain(&answer.others) {
        let path =
            holder.path.as_ref().map(|path| format!(": {}", code(&text::slashed(path)))).unwrap_or_default();
        let _ = writeln!(out, "- {}{path}", prose(&format!("{} {}", holder.what, holder.fate)));
    }
    out.trim_end().to_owned() + "\n\n"
}

fn paths(finding: &Finding) -> String {
    let paths: Vec<String> = finding.places.iter().map(|place| code(&text::slashed(&place.path))).collect();
    format!(
        "- {} {}: {}\n  - Fix: {}\n",
        finding.rule.id,
        code(&finding.name),
        paths.join(", "),
        prose(&finding.fix)
    )
}

fn plugin(row: &Row) -> String {
    let mut out = format!("\n### {}\n\n", code(&row.plugin.id));
    if !row.plugin.assets.keywords.is_empty() {
        let _ = writeln!(out, "Keywords: {}\n", prose(&row.plugin.assets.keywords.join(", ")));
    }
    out += &head(&["Kind", "Name", "Description"]);
    out.extend(
        row.assets().iter().map(|(kind, name, about)| line([kind, name, about].map(|text| cell(text)))),
    );
    out
}

/// Prose in a cell, with its code spans.
fn sentence(raw: &str) -> String {
    prose(raw).replace('|', "\\|")
}

fn head(columns: &[&str]) -> String {
    format!("| {} |\n|{}\n", columns.join(" | "), "---|".repeat(columns.len()))
}

fn line(cells: impl IntoIterator<Item = String>) -> String {
    format!("| {} |\n", Vec::from_iter(cells).join(" | "))
}
