//! The findings of the overlap gate: one for each pair that needs a ruling, named after the pair.

use std::path::Path;

use super::candidate::Candidate;
use super::detection::Detection;
use super::recheck::{self, RulingStatus};
use super::resolver::{PairResolver, PairSide};
use crate::audit::overlap::rules;
use crate::model::{Facts, Finding, Pair, Rule, shell};

/// The files that a finding points to when its component is gone.
pub struct Files<'a> {
    pub store: &'a Path,
    pub pairs: &'a Path,
}

pub fn findings(
    resolver: &PairResolver,
    detection: &Detection,
    standings: &[RulingStatus],
    files: &Files,
) -> Vec<Finding> {
    let waiting = |rule: &'static Rule, pair: &Pair, detail: String| {
        let finding = of_pair(rule, pair, detail).fix(format!("Run `{}`.", command(pair)));
        match resolver.component(pair) {
            Some(component) => {
                finding.at(&component.file.path, component.file.document.line_of("description"))
            }
            None => finding.at(files.store, None),
        }
    };
    let mut findings = Vec::new();
    for candidate in &detection.candidates {
        let pair = &candidate.pair;
        if candidate.component.is_none() && candidate.store_verdict.is_none() {
            let detail = format!(
                "This repository has no `{}`, so nobody can rule on the pair.",
                pair.component.label()
            );
            findings.push(of_pair(&rules::ORPHANED_SEED, pair, detail).at(files.pairs, None));
        } else if let Some(resurfaced) = &candidate.resurfaced {
            let detail = format!(
                "It was dismissed on {}, and since then {}.",
                resurfaced.dismissal.date,
                recheck::said(&resurfaced.changes)
            );
            findings.push(waiting(&rules::RESURFACED_DISMISSAL, pair, detail));
        } else if candidate.is_open() {
            findings.push(waiting(&rules::NEW_OVERLAP, pair, unruled(candidate)));
        }
    }
    for standing in standings.iter().filter(|standing| standing.is_due()) {
        let detail = format!("Since this was ruled, {}.", standing.said());
        findings.push(waiting(&rules::RECHECK_DUE, &standing.pair, detail));
    }
    for orphan in &detection.orphaned {
        let detail = match orphan.missing[..] {
            [PairSide::Native] => "Its surface is not in this inventory.",
            [PairSide::Component] => "Its component is not in this repository.",
            _ => "Neither its surface nor its component is here.",
        };
        findings.push(
            of_pair(&rules::ORPHANED_DISMISSAL, &orphan.dismissal.pair(), detail).at(files.store, None),
        );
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
    format!(
        "This {} may do the job of the {} `{native}` ({ground}), and nobody has ruled on it.",
        component.kind,
        class.noun()
    )
}
