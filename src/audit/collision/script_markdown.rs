//! The Markdown of `skill_collisions.py`, which its users' scripts read, with our additions below it.

use super::answer::Answer;
use super::outcome::{self, Collisions};
use crate::audit::settled::Settled;
use crate::model::markdown::{cell, code, prose};
use crate::model::{Counts, Doc, Finding, Tone};
use crate::sys::text;

impl Collisions {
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
            format!(
                "| {} | {} | {} | {detail} |\n",
                finding.rule.id,
                cell(&finding.name),
                cell(outcome::winner(finding))
            )
        };
        let paths = |finding: &&Finding| {
            let paths: Vec<String> =
                finding.places.iter().map(|place| code(&text::slashed(&place.path))).collect();
            format!(
                "- {} {}: {}\n  - Fix: {}\n",
                finding.rule.id,
                code(&finding.name),
                paths.join(", "),
                prose(&finding.fix)
            )
        };
        let (rows, paths): (String, String) = match &open[..] {
            [] => ("| none | | | |".into(), "None.".into()),
            open => (open.iter().map(row).collect(), open.iter().map(paths).collect()),
        };
        doc.source(format!("| Rule | Name | Wins | Detail |\n|---|---|---|---|\n{rows}"))
            .heading("Paths")
            .source(paths);
        if self.answer.is_none() {
            doc.section("Plugins", |doc| doc.append(self.plugins(self.shows_assets)));
        }
        doc
    }
}
