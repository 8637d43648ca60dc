//! The candidates and the gate's findings for people, component by component.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::candidate::Candidate;
use super::detection::Existing;
use super::gate::{self, Waiting};
use super::outcome::Overlap;
use super::precedent::Precedents;
use super::recommendation::{Recommendation, Recommender};
use crate::audit::grouping::group;
use crate::model::{ComponentId, Doc, Finding, Marker, Pair, Phrase, Tone, score_beside, shell};
use crate::native::CountsAre;
use crate::sys::text;

pub fn candidates(overlap: &Overlap) -> Doc {
    let Overlap { detection, ranking, .. } = overlap;
    let floor = if overlap.inventory.integrity.counts_are() == CountsAre::Totals { "" } else { "at least " };
    let mut opening = format!(
        "Waiting for a ruling: {floor}{} ({} scorer, threshold {}, top {} for each built-in).",
        text::count(detection.open().count(), "pair"),
        overlap.scored.scorer,
        Some(format!("{:.2}", ranking.threshold))
            .filter(|short| short.parse() == Ok(ranking.threshold))
            .unwrap_or(ranking.threshold.to_string()),
        ranking.top_k,
    );
    if detection.beyond_top_k > 0 {
        opening += &format!(" A higher `--top-k` shows {} more.", detection.beyond_top_k);
    }
    if overlap.fleet.components.is_empty() {
        let flags = if overlap.fleet.is_installed() { "the locations" } else { "`--repo`" };
        opening = format!(
            "NO COMPONENTS: no skill, agent or command was found, so nothing was compared. Check {flags}."
        );
    }

    let (mut doc, recommender) = (Doc::from(opening), overlap.recommender());
    doc.paragraphs(overlap.ignored_notice());
    let mut ruled = group(&detection.existing, |ruled| Some(&ruled.pair.component));
    let precedents =
        Precedents::find(&overlap.resolver(), &overlap.scored, overlap.store.as_ref(), &detection.candidates);
    // Dismissals take less than 1 off a score, so adding 1 keeps it positive, as `strength` needs.
    let lift = |one: &Candidate| overlap.uses.get(&one.pair).map_or(0.0, |used| used.lift(one.score));
    let priority = |one: &Candidate| strength(Some(1.0 + precedents.priority(one) + lift(one)));
    let mut cases = strongest_first(&detection.candidates, |one| (&one.pair, Reverse(priority(one))));
    let with_candidates: FxHashSet<_> = cases.iter().map(|&(component, _)| component).collect();
    cases.extend(ruled.keys().filter(|id| !with_candidates.contains(*id)).map(|&id| (id, Vec::new())));
    for (component, candidates) in cases {
        doc.subheading(component.label());
        candidates.into_iter().for_each(|one| candidate(&mut doc, overlap, &recommender, &precedents, one));
        for Existing { pair, verdict, .. } in ruled.remove(component).unwrap_or_default() {
            let facts = format!(": ruled {verdict} · {}", pair.class.noun());
            doc.bullet(Tone::Ours.of(pair) + Tone::Dim.of(facts));
        }
    }
    doc
}

/// The gate's `open` findings, with one entry and one command for each component. Those that fail come first.
pub fn by_component(overlap: &Overlap, open: &[Finding]) -> Doc {
    if open.is_empty() {
        return Doc::new();
    }
    let key = |finding: &Finding| (finding.rule.id, finding.subject.clone(), finding.facts.fingerprint());
    let waiting = gate::waiting(overlap);
    let waiting: FxHashMap<_, &Waiting> = waiting.iter().map(|one| (key(&one.finding), one)).collect();
    let (mut pairs, mut others) = (Vec::new(), Vec::new());
    for finding in open {
        match waiting.get(&key(finding)) {
            Some(&one) => pairs.push((finding, one)),
            None => others.push(finding),
        }
    }
    let mut doc = Doc::new();
    for (component, pairs) in
        strongest_first(pairs, |(finding, one)| (one.pair, (finding.severity, Reverse(strength(one.score)))))
    {
        let place = pairs[0].0.places.first().map(|place| format!(" ({place})")).unwrap_or_default();
        let head = Tone::Ours.of(component.label())
            + Tone::Dim.of(place)
            + format!(" may do the job of {}:", text::count(pairs.len(), "built-in"));
        let command =
            format!("{} {}", overlap.review_command(), shell::option("--component", &component.label()));
        let remedy = pairs.iter().find_map(|(_, one)| one.rename.clone());
        let fix = remedy.unwrap_or_else(|| format!("Run `{command}`."));
        let lines =
            pairs.into_iter().map(|(finding, one)| pair_line(finding, one, overlap.ranking.fail_threshold));
        doc.item(head, lines.chain([Phrase::from(format!("fix: {fix}"))])).gap();
    }
    doc.findings(others);
    doc
}

fn pair_line(finding: &Finding, waiting: &Waiting, limit: Option<f64>) -> Phrase {
    let score = waiting.score.map(|score| format!(", {}", score_beside(score, limit))).unwrap_or_default();
    let cause = waiting.cause.as_ref().map(|cause| format!(": {cause}")).unwrap_or_default();
    // What was said of it after the audit, such as that it does not stop a commit.
    let added = finding.detail.strip_prefix(&waiting.finding.detail).filter(|added| !added.is_empty());
    let added = added.map(|added| format!(".{added}")).unwrap_or_default();
    Tone::from(finding.severity).of(finding.label())
        + ": "
        + Tone::Native.of(&finding.name)
        + format!(" ({}{score}){cause}{added}", waiting.pair.class.noun())
}

/// Scores are never negative, so their bits sort as they do.
fn strength(score: Option<f64>) -> Option<u64> {
    score.map(f64::to_bits)
}

/// Groups `items` by their pair's component. Both the groups and their items go by the lowest rank.
fn strongest_first<'a, T, R: Ord>(
    items: impl IntoIterator<Item = T>,
    ranked: impl Fn(&T) -> (&'a Pair, R),
) -> Vec<(&'a ComponentId, Vec<T>)> {
    let mut groups = Vec::from_iter(group(items, |item| Some(&ranked(item).0.component)));
    groups.iter_mut().for_each(|(_, items)| items.sort_by_key(|item| ranked(item).1));
    groups.sort_by_key(|(_, items)| ranked(&items[0]).1);
    groups
}

fn candidate(
    doc: &mut Doc,
    overlap: &Overlap,
    recommender: &Recommender,
    precedents: &Precedents,
    candidate: &Candidate,
) {
    let (resolver, scored) = (&overlap.resolver(), &overlap.scored);
    let surface = candidate.surface(resolver);
    let state = match candidate.store_verdict {
        Some(verdict) => format!("ruled {verdict}"),
        None if candidate.component.is_none() => "ORPHANED".to_owned(),
        None if candidate.resurfaced.is_some() => "RESURFACED".to_owned(),
        None => "NEW".to_owned(),
    };
    let facts = [
        Some(state),
        candidate.score.map(|score| score_beside(score, overlap.ranking.fail_threshold)),
        Some(candidate.pair.class.noun().to_owned()),
        Some(candidate.origin().to_string()),
        surface.map(|surface| format!("invocable by {}", surface.invocable_by())),
        surface.filter(|surface| !surface.markers.is_empty()).map(|surface| Marker::list(&surface.markers)),
        candidate.recommended_integration(resolver).map(|label| format!("integration: {label}")),
    ];
    let mut lines: Vec<String> =
        surface.map(|surface| format!("built-in: {}", surface.description)).into_iter().collect();
    lines.extend(candidate.component(resolver).map(|component| format!("yours: {}", component.description)));
    lines.extend(candidate.grounds(resolver, scored, &candidate.why(scored)));
    lines.extend(overlap.uses.get(&candidate.pair).map(|used| format!("use: {}", used.sentence())));
    lines.extend(precedents.of(&candidate.pair).map(ToString::to_string));
    if let Some(Recommendation { action, grounds }) = recommender.recommend(candidate) {
        lines.push(format!("recommendation, not a verdict: {action} ({grounds})"));
    }
    let facts = facts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    doc.item(Tone::Ours.of(&candidate.pair) + Tone::Dim.of(format_args!(": {facts}")), lines);
}
