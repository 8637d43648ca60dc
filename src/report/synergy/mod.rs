//! The synergy report: pairs, their findings, transplants and what is new, each in its own section.

mod json;
mod markdown;
mod mermaid;
mod text;

pub use json::json;
pub use markdown::{markdown, record};
pub use mermaid::mermaid;
pub use text::text;

use crate::audit::synergy::Pair;
use crate::audit::synergy::transplant::Track;
use crate::model::{Decision, Finding};
use crate::ops::synergy::{Registry, Scan, Sorted, Transplants};
use crate::sys::text::{count, slashed};

pub const NOTHING_TO_PAIR: &str = "There is nothing to pair: that takes two plugins.";

pub enum Pairing<'a> {
    Run(&'a Scan, Sorted<'a>),
    /// What is installed could not be read, so no pair was looked for.
    HarnessError(&'a str),
    /// Only the tracks were asked for.
    NotAsked,
}

pub struct Report<'a> {
    pub pairing: Pairing<'a>,
    pub transplants: &'a Transplants,
    /// The most pairs to show.
    pub top: usize,
}

impl Report<'_> {
    fn shown(&self) -> &[&Pair] {
        match &self.pairing {
            Pairing::Run(_, sorted) => &sorted.proposed[..sorted.proposed.len().min(self.top)],
            _ => &[],
        }
    }

    /// For formats that hold only findings: the open ones, then each proposed pair as a note.
    pub fn findings(&self) -> Vec<Finding> {
        let Pairing::Run(_, sorted) = &self.pairing else { return Vec::new() };
        sorted.findings.open.iter().cloned().chain(self.shown().iter().map(|pair| pair.finding())).collect()
    }

    /// What every run has to say, for formats with no section for it.
    pub fn states(&self) -> Vec<String> {
        let transplants = vec![format!("Transplants: {}", self.transplants.status())];
        [self.preamble(), self.remarks(), transplants, self.news()].concat()
    }

    /// The lines that say what was read, or why nothing was.
    fn preamble(&self) -> Vec<String> {
        match &self.pairing {
            Pairing::Run(scan, _) => vec![format!("Read {}. Scorer: {}.", scan.read, scan.scorer)],
            Pairing::HarnessError(cause) => {
                vec![
                    format!("harness-error: {cause}"),
                    "Nothing was measured: this is not an empty result.".into(),
                ]
            }
            Pairing::NotAsked => Vec::new(),
        }
    }

    /// What stands below the table, or in its place.
    fn remarks(&self) -> Vec<String> {
        let Pairing::Run(scan, sorted) = &self.pairing else { return Vec::new() };
        let decided =
            |decision| sorted.decided.iter().filter(|(_, ruling)| ruling.decision == decision).count();
        let (rejected, hidden) = (decided(Decision::Rejected), sorted.proposed.len() - self.shown().len());
        let remarks = [
            scan.is_alone().then(|| NOTHING_TO_PAIR.to_owned()),
            (!scan.is_alone() && scan.pairs.is_empty())
                .then(|| "No two components show evidence of chaining.".into()),
            (!scan.pairs.is_empty() && sorted.proposed.is_empty()).then(|| "No new pair to propose.".into()),
            (hidden > 0).then(|| format!("{hidden} more; --all shows them.")),
            (sorted.held_back > 0).then(|| {
                format!(
                    "{} left out as recorded or not new; --all shows them.",
                    count(sorted.held_back, "pair")
                )
            }),
            (!sorted.decided.is_empty()).then(|| {
                format!("Decided before: {} kept, {rejected} rejected.", sorted.decided.len() - rejected)
            }),
        ];
        remarks.into_iter().flatten().collect()
    }

    /// The state of the registry, and of `--new`.
    fn news(&self) -> Vec<String> {
        match &self.pairing {
            Pairing::Run(scan, _) => news(scan),
            Pairing::HarnessError(_) => {
                vec!["Registry: harness-error (what is installed could not be read)".into()]
            }
            Pairing::NotAsked => Vec::new(),
        }
    }

    /// The pairs that a person kept.
    fn kept(&self) -> Vec<&Pair> {
        let Pairing::Run(_, sorted) = &self.pairing else { return Vec::new() };
        let kept = sorted.decided.iter().filter(|(_, ruling)| ruling.decision != Decision::Rejected);
        kept.map(|&(pair, _)| pair).collect()
    }
}

pub fn news(scan: &Scan) -> Vec<String> {
    let why = match &scan.registry {
        Registry::Run { path, entries, new } => {
            format!("{}: {}, {new} new", slashed(path), count(entries.len(), "entry"))
        }
        Registry::NotConfigured => "no .claude/registry/LOCAL_SKILL_REGISTRY.md".to_owned(),
        Registry::HarnessError(cause) => cause.clone(),
    };
    let plugins = scan.new_plugins.as_ref().map(|new| match &new.names[..] {
        _ if !new.has_baseline => {
            "New plugins: all, as no scan has been saved; --save keeps this one".to_owned()
        }
        [] => "New plugins: none since the last saved scan".to_owned(),
        names => format!("New plugins: {}", names.join(", ")),
    });
    [format!("Registry: {} ({why})", scan.registry.status())].into_iter().chain(plugins).collect()
}

/// How much of a track was read, and what was not.
pub fn depth(track: &Track) -> String {
    let read = track
        .read
        .iter()
        .map(|canon| format!("{} whole ({})", slashed(&canon.path), count(canon.lines(), "line")));
    let read =
        if track.read.is_empty() { "nothing".to_owned() } else { read.collect::<Vec<_>>().join(" and ") };
    let unverified = if track.unverified.is_empty() {
        "whatever lies elsewhere".to_owned()
    } else {
        track.unverified.join(", ")
    };
    format!("{}: read {read}. Not opened, so unverified: {unverified}.", track.name)
}
