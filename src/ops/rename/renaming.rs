//! A planned rename, and what a person is told of it beside the diff.

use std::path::PathBuf;

use super::carrying::Carried;
use super::rewriting::{LeftMention, WhyLeft};
use crate::model::{ComponentId, Doc, Finding, Phrase, Tone};
use crate::ops::Prepared;
use crate::sys::text;

#[derive(Debug)]
pub struct Renaming {
    pub prepared: Prepared,
    pub old: ComponentId,
    pub new: ComponentId,
    /// Whether the files had moved before.
    pub(super) had_moved: bool,
    pub(super) carried: Carried,
    pub(super) left: Vec<LeftMention>,
    pub(super) copies: Vec<PathBuf>,
    /// What will fail `check` under the new name, and does not under the old.
    pub(super) new_failures: Vec<Finding>,
}

impl Renaming {
    /// What moves, and what is carried along.
    pub fn steps(&self) -> Doc {
        let mut doc = Doc::new();
        doc.paragraphs(self.had_moved.then_some("The files have moved already, so only the rulings change."));
        doc.paragraphs(self.prepared.plan.relocation.lines().map(|line| text::one_line(&line)));
        if !self.carried.is_empty() {
            doc.text(format!("Carried to the new name: {}.", text::list(self.carried.counts())));
        }
        doc
    }

    /// What is left for a person to do.
    pub fn loose_ends(&self) -> Doc {
        let mut doc = Doc::new();
        if !self.new_failures.is_empty() {
            doc.gap().text(Tone::Caution.of("Under the new name, `skillvet check` will also fail on:"));
            for finding in &self.new_failures {
                doc.bullet(format!("{} {}: {}", finding.label(), finding.name, finding.detail));
            }
        }
        if !self.carried.superseded.is_empty() {
            doc.gap().text(
                Tone::Caution.of("Not carried, as the new name has a ruling of its own on that built-in:"),
            );
            self.carried.superseded.iter().for_each(|pair| _ = doc.bullet(pair.to_string()));
        }
        if !self.copies.is_empty() {
            doc.gap().text(Tone::Caution.of("Copies that keep the old name; rename or regenerate them:"));
            self.copies.iter().for_each(|copy| _ = doc.bullet(text::slashed(copy)));
        }
        for same in self.left.chunk_by(|a, b| a.why == b.why) {
            doc.gap().text(Tone::Caution.of(match same[0].why {
                WhyLeft::Doubtful => "Not rewritten; check whether these mean it:",
                WhyLeft::Generated => {
                    "Not rewritten, as these files are generated; run their generator again:"
                }
                WhyLeft::Baked => "Not rewritten, as this text comes from a ruling; edit the ruling:",
                WhyLeft::Undecodable => "Not rewritten, as these files are not valid UTF-8:",
                WhyLeft::Ignored => "Not rewritten, as `ignore` in .skillvet.toml covers these files:",
                WhyLeft::History => "Not rewritten, as these files record the past:",
            }));
            for LeftMention { place, excerpt, .. } in same {
                doc.bullet(Phrase::from(format!("{place}: ")) + Tone::Dim.of(excerpt));
            }
        }
        doc
    }
}
