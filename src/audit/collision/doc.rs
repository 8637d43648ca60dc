//! The collision report for people, and its parts for the screen.

use super::answer::Answer;
use super::outcome::{self, Collisions};
use super::{health, plugin_table};
use crate::audit::Settled;
use crate::model::markdown::{cell, code, prose};
use crate::model::{Counts, Doc, Finding, Phrase, Tone};
use crate::rank;
use crate::sys::text;

/// A generated fleet can put thousands in one cluster, and a pane is laid out on every frame.
const RIVALS_SHOWN: usize = 12;

pub fn report(report: &Collisions, findings: &Settled) -> Doc {
    let mut doc = report.answer.as_ref().map(Answer::doc).unwrap_or_default();
    doc.gap().findings(&findings.open);
    if report.answer.is_none() {
        doc.section("Plugins", |doc| doc.append(report.plugins(report.shows_assets)));
    }
    doc.gap().text(format!("Read {}. {}", report.loadout.summary, report.method()));
    doc.paragraphs(report.emptiness().map(|warning| Tone::Caution.of(warning)))
        .text(Tone::Strong.of(findings.tally()));
    doc
}

impl Collisions {
    /// The table of installed plugins; `with_assets`, then each plugin with all that it ships.
    pub fn plugins(&self, with_assets: bool) -> Doc {
        let (rows, mut doc) = (plugin_table::rows(self), Doc::new());
        let cell = |cell: String| Phrase::from(text::one_line(&cell));
        doc.table(plugin_table::COLUMNS, 0, rows.iter().map(|row| row.cells().map(cell)));
        doc.paragraphs((!rows.is_empty()).then(|| plugin_table::drift_tally(self)));
        for row in rows.iter().filter(|_| with_assets) {
            let drift = row.drift.map(|drift| format!("{}: {}", drift.label(), health::explain_drift(drift)));
            doc.heading(&row.plugin.id).field("State", health::explain_state(row.plugin));
            doc.field("Drift", drift.unwrap_or_default())
                .field("Keywords", row.plugin.assets.keywords.join(", "));
            let assets = row.assets().into_iter().map(|cells| cells.map(cell));
            doc.table(["Kind", "Name", "Description"], 1, assets);
        }
        doc
    }

    /// For a `description-overlap`, each rival's description with the words that they share.
    pub fn rivals(&self, finding: &Finding) -> Doc {
        let mut doc = Doc::new();
        let Some(cluster) = self.cluster_of(finding) else { return doc };
        let shown = || cluster.members.iter().take(RIVALS_SHOWN);
        for rival in shown() {
            let others = shown().filter(|other| other.name != rival.name);
            let stems = others
                .flat_map(|other| rank::in_both(&cluster.words, &rival.description, &other.description));
            let shared = rank::highlight(&rival.description, &Vec::from_iter(stems));
            doc.heading(&rival.name).text(Phrase::marked(&rival.description, &shared, Tone::Shared));
        }
        if let Some(more @ 1..) = cluster.members.len().checked_sub(RIVALS_SHOWN) {
            doc.gap().text(Tone::Dim.of(format_args!("and {more} more")));
        }
        doc
    }

    /// The Markdown of `skill_collisions.py`, which its users' scripts read, with our additions below it.
    pub fn script_markdown(&self, findings: &Settled) -> Doc {
        let open = outcome::by_rule(findings);
        let Counts { skills, agents, commands } = self.loadout.counts;
        let sources = Vec::from_iter(self.loadout.sources.iter().cloned()).join(", ");
        let mut doc = Doc::titled("Skill collisions");
        doc.text(format!(
            "{}{skills} skill(s) and {commands} command(s) read from: {}. {} finding(s). {agents} agent(s) read. {}. {}",
            if outcome::is_partial(findings) { "At least " } else { "" },
            if sources.is_empty() { "nowhere" } else { &sources },
            open.len(),
            findings.tally(),
            self.method(),
        ));
        doc.paragraphs(self.emptiness().map(|warning| Tone::Strong.of(warning)));
        doc.append(self.answer.as_ref().map(Answer::doc).unwrap_or_default());

        let row = |finding: &&Finding| {
            let detail = prose(&format!("{}: {}", finding.severity, finding.detail)).replace('|', "\\|");
            let (name, winner) = (cell(&finding.name), cell(outcome::winner(finding)));
            format!("| {} | {name} | {winner} | {detail} |\n", finding.rule.id)
        };
        let paths = |finding: &&Finding| {
            let paths = finding.places.iter().map(|place| code(&text::slashed(&place.path)));
            let (name, paths) = (code(&finding.name), Vec::from_iter(paths).join(", "));
            format!("- {} {name}: {paths}\n  - Fix: {}\n", finding.rule.id, prose(&finding.fix))
        };
        let (rows, paths): (String, String) = match &open[..] {
            [] => ("| none | | | |".into(), "None.".into()),
            open => (open.iter().map(row).collect(), open.iter().map(paths).collect()),
        };
        doc.source(format!("| Rule | Name | Wins | Detail |\n|---|---|---|---|\n{rows}"));
        doc.heading("Paths").source(paths);
        if self.answer.is_none() {
            doc.section("Plugins", |doc| doc.append(self.plugins(self.shows_assets)));
        }
        doc
    }
}
