//! The findings of the overlap gate: one for each pair that needs a ruling, named after the pair.

use std::path::Path;

use super::candidate::{Candidate, Resurfaced};
use super::outcome::Overlap;
use super::recheck;
use super::resolver::PairSide;
use crate::audit::overlap::rules;
use crate::model::{Facts, Finding, Pair, Rule, shell};

/// The files that a finding points to when its component is gone.
pub struct Files<'a> {
    pub store: &'a Path,
    pub pairs: &'a Path,
}

pub fn findings(overlap: &Overlap, files: &Files) -> Vec<Finding> {
    let (Overlap { detection, standings, .. }, resolver) = (overlap, overlap.resolver());
    let waiting = |rule: &'static Rule, pair: &Pair, detail: String| {
        let finding = of_pair(rule, pair, detail).fix(format!("Run `{}`.", command(pair)));
        match resolver.component(pair).map(|component| &component.file) {
            Some(file) => finding.at(&file.path, file.document.line_of("description")),
            None => finding.at(files.store, None),
        }
    };
    let mut findings = Vec::new();
    for candidate in &detection.candidates {
        let pair = &candidate.pair;
        if candidate.component.is_none() && candidate.store_verdict.is_none() {
            let label = pair.component.label();
            let detail = format!("This repository has no `{label}`, so nobody can rule on the pair.");
            findings.push(of_pair(&rules::ORPHANED_SEED, pair, detail).at(files.pairs, None));
        } else if let Some(Resurfaced { dismissal, changes }) = candidate.resurfaced.as_deref() {
            let detail =
                format!("It was dismissed on {}, and since then {}.", dismissal.date, recheck::said(changes));
            findings.push(waiting(&rules::RESURFACED_DISMISSAL, pair, detail));
        } else if candidate.is_open() {
            findings.push(waiting(&rules::NEW_OVERLAP, pair, unruled(candidate)));
        }
    }
    for standing in standings.iter().filter(|standing| standing.is_due()) {
        let detail = format!("Since this was ruled, {}.", recheck::said(&standing.changes));
        findings.push(waiting(&rules::RECHECK_DUE, &standing.pair, detail));
    }
    for orphan in &detection.orphaned {
        let detail = match orphan.missing[..] {
            [PairSide::Native] => "Its surface is not in this inventory.",
            [PairSide::Component] => "Its component is not in this repository.",
            _ => "Neither its surface nor its component is here.",
        };
        let finding = of_pair(&rules::ORPHANED_DISMISSAL, &orphan.dismissal.pair(), detail);
        findings.push(finding.at(files.store, None));
    }
    findings
}

/// A command and a subagent may have one name, and then only the class tells two pairs apart.
fn of_pair(rule: &'static Rule, pair: &Pair, detail: impl Into<String>) -> Finding {
    Finding::new(rule, pair.to_string(), Facts::of([pair.class]), detail).told_apart_by(pair.class)
}

/// The command that opens this pair in the screen.
fn command(pair: &Pair) -> String {
    let native = shell::option("--native", &pair.native);
    format!("skillvet review {native} {}", shell::option("--component", &pair.component.label()))
}

fn unruled(candidate: &Candidate) -> String {
    let ground = match candidate.score {
        _ if candidate.shared_name => "they share a name".to_owned(),
        Some(score) if candidate.in_cut => format!("score {score:.2}"),
        _ => "a seeded pair".to_owned(),
    };
    let Pair { native, component, class } = &candidate.pair;
    let (kind, noun) = (component.kind, class.noun());
    format!("This {kind} may do the job of the {noun} `{native}` ({ground}), and nobody has ruled on it.")
}
