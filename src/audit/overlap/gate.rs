//! The findings of the overlap gate: one for each pair that needs a ruling, named after the pair.

use std::path::Path;

use super::candidate::{Candidate, Resurfaced};
use super::outcome::Overlap;
use super::recheck;
use super::resolver::PairSide;
use crate::audit::overlap::rules;
use crate::audit::usage::rules::CONTRADICTED_BY_USE;
use crate::model::{Facts, Finding, Pair, Row, Rule, Severity, score_beside, shell};
use crate::store::Store;

/// The files that a finding points to when its component is gone.
pub struct Files<'a> {
    pub store: &'a Path,
    pub pairs: &'a Path,
}

/// A pair that waits for a person.
pub(super) struct Waiting<'a> {
    pub pair: &'a Pair,
    pub score: Option<f64>,
    /// Why it waits, where the score does not say. A clause.
    pub cause: Option<String>,
    pub finding: Finding,
    /// The fix, where its component seems to have been renamed.
    pub rename: Option<String>,
}

pub fn findings(overlap: &Overlap, files: &Files) -> Vec<Finding> {
    let placed = |Waiting { finding, .. }| match finding.places[..] {
        [] => finding.at(files.store, None),
        _ => finding,
    };
    let mut findings: Vec<Finding> = waiting(overlap).into_iter().map(placed).collect();
    let candidates = overlap.detection.candidates.iter();
    for Candidate { pair, .. } in
        candidates.filter(|one| one.component.is_none() && one.store_verdict.is_none())
    {
        let label = pair.component.label();
        let detail = format!("This repository has no `{label}`, so nobody can rule on the pair.");
        findings.push(of_pair(&rules::ORPHANED_SEED, pair, detail).at(files.pairs, None));
    }
    let orphaned = &overlap.detection.orphaned;
    let statuses =
        recheck::of_dismissals(&overlap.resolver(), orphaned.iter().map(|orphan| &orphan.dismissal));
    for (orphan, status) in orphaned.iter().zip(&statuses) {
        let detail = match orphan.missing[..] {
            [PairSide::Native] => "Its built-in is not in this inventory.",
            [PairSide::Component] => "Its component is not in this repository.",
            _ => "Neither its built-in nor its component is here.",
        };
        let mut finding = of_pair(&rules::ORPHANED_DISMISSAL, &status.pair, detail);
        if let Some(new) = status.successor() {
            finding.detail += &format!(" It seems to be `{}` now.", new.label());
            finding.fix = status.remedy();
        }
        findings.push(finding.at(files.store, None));
    }
    findings.extend(overlap.store.iter().flat_map(Store::rows).filter_map(|row| contradicted(overlap, row)));
    findings
}

fn contradicted(overlap: &Overlap, row: &Row) -> Option<Finding> {
    let pair = row.pair();
    let facts = overlap.uses.get(&pair)?.against(row.verdict)?;
    let detail = format!("You ruled `{}` on {}, but {facts}.", row.verdict, row.recheck.verified);
    Some(
        of_pair(&CONTRADICTED_BY_USE, &pair, detail)
            .at(&overlap.resolver().component(&pair)?.file.path, None),
    )
}

pub(super) fn waiting(overlap: &Overlap) -> Vec<Waiting<'_>> {
    let mut waiting: Vec<Waiting> =
        overlap.detection.open().map(|open| of_candidate(overlap, open)).collect();
    for standing in overlap.standings.iter().filter(|standing| standing.is_due()) {
        let (pair, said) = (&standing.pair, recheck::said(&standing.changes));
        let finding = to_review(overlap, &rules::RECHECK_DUE, pair, format!("Since this was ruled, {said}."));
        waiting.push(Waiting {
            pair,
            score: Candidate::of(&overlap.resolver(), &overlap.scored, pair).score,
            finding: if standing.successor().is_some() { finding.fix(standing.remedy()) } else { finding },
            rename: standing.successor().map(|_| standing.remedy()),
            cause: Some(format!("since the ruling, {said}")),
        });
    }
    waiting
}

fn of_candidate<'a>(overlap: &Overlap, candidate: &'a Candidate) -> Waiting<'a> {
    let Candidate { pair, score, .. } = candidate;
    let ground = match &candidate.seed {
        _ if candidate.shared_name => Some("they share a name"),
        Some(_) => Some("a seeded pair"),
        None => None,
    };
    let (detail, cause) = match candidate.resurfaced.as_deref() {
        Some(Resurfaced { dismissal, changes }) => {
            let cause = format!("dismissed on {}, and since then {}", dismissal.date, recheck::said(changes));
            (format!("It was {cause}."), Some(cause))
        }
        None => {
            let cause = ground.map(str::to_owned);
            let score = score_beside(score.unwrap_or_default(), overlap.ranking.fail_threshold);
            let ground = cause.clone().unwrap_or_else(|| format!("score {score}"));
            let (kind, noun, native) = (pair.component.kind, pair.class.noun(), &pair.native);
            let detail = format!(
                "This {kind} may do the job of the {noun} `{native}` ({ground}), and nobody has ruled on it."
            );
            (detail, cause)
        }
    };
    let mut finding = to_review(overlap, candidate.rule(), pair, detail);
    if let Some(limit) = overlap.ranking.fail_threshold.filter(|&limit| candidate.is_weaker_than(limit)) {
        finding.detail += &format!(" It scores under {limit}, so it fails nothing.");
        finding.tune(Severity::Note);
    }
    Waiting { pair, score: *score, cause, rename: None, finding }
}

/// A finding at the component's description, whose fix opens the pair in the screen.
fn to_review(overlap: &Overlap, rule: &'static Rule, pair: &Pair, detail: String) -> Finding {
    let (native, component) =
        (shell::option("--native", &pair.native), shell::option("--component", &pair.component.label()));
    let namesake = overlap.inventory.namesakes(&pair.native, pair.class).next();
    let class = namesake.map(|_| format!(" --class {}", pair.class)).unwrap_or_default();
    let finding = of_pair(rule, pair, detail)
        .fix(format!("Run `{} {native}{class} {component}`.", overlap.review_command()));
    match overlap.resolver().component(pair).map(|component| &component.file) {
        Some(file) => finding.at(&file.path, file.document.line_of("description")),
        None => finding,
    }
}

/// A command and a subagent may have one name, and then only the class tells two pairs apart.
fn of_pair(rule: &'static Rule, pair: &Pair, detail: impl Into<String>) -> Finding {
    Finding::new(rule, pair.to_string(), Facts::of([pair.class]), detail).told_apart_by(pair.class)
}
