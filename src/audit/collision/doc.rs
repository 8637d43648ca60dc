//! The collision report for people, and its parts for the screen.

use super::answer::Answer;
use super::outcome::Collisions;
use super::{health, plugin_table};
use crate::audit::settled::Settled;
use crate::model::{Doc, Finding, Phrase, Tone};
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
            doc.table(
                ["Kind", "Name", "Description"],
                1,
                row.assets().into_iter().map(|cells| cells.map(cell)),
            );
        }
        doc
    }

    /// For a `description-overlap`, each rival's description and the sentence to add to it.
    pub fn rivals(&self, finding: &Finding) -> Doc {
        let mut doc = Doc::new();
        let Some(cluster) = self.cluster_of(finding) else { return doc };
        for rival in cluster.members.iter().take(RIVALS_SHOWN) {
            let shared = rank::highlight(&rival.description, &cluster.words);
            doc.heading(&rival.name).text(Phrase::marked(&rival.description, &shared, Tone::Shared));
            if let Some(sentence) = &rival.boundary {
                doc.hanging(Tone::Added.of("+ "), Tone::Added.of(sentence));
            }
        }
        if let Some(more @ 1..) = cluster.members.len().checked_sub(RIVALS_SHOWN) {
            doc.gap().text(Tone::Dim.of(format_args!("and {more} more")));
        }
        doc
    }
}
