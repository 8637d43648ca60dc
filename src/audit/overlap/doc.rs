//! The candidates for people, class by class.

use strum::VariantArray;

use super::candidate::Candidate;
use super::detection::Existing;
use super::outcome::Overlap;
use super::recommendation::{Recommendation, Recommender};
use crate::model::{Class, Doc, Marker, Tone};
use crate::native::CountsAre;
use crate::sys::text;

pub fn candidates(overlap: &Overlap) -> Doc {
    let Overlap { detection, ranking, .. } = overlap;
    let floor = if overlap.inventory.integrity.counts_are() == CountsAre::Totals { "" } else { "at least " };
    let mut opening = format!(
        "Waiting for a ruling: {floor}{} ({} scorer, threshold {:.2}, top {} for each surface).",
        text::count(detection.open().count(), "pair"),
        overlap.scored.scorer,
        ranking.threshold,
        ranking.top_k,
    );
    if detection.beyond_top_k > 0 {
        opening += &format!(" A higher `--top-k` shows {} more.", detection.beyond_top_k);
    }
    if overlap.fleet.components.is_empty() {
        opening =
            "NO COMPONENTS: no skill, agent or command was found, so nothing was compared. Check `--repo`."
                .into();
    }

    let (mut doc, recommender) = (Doc::from(opening), overlap.recommender());
    for &class in Class::VARIANTS {
        let mut lane: Vec<&Candidate> =
            detection.candidates.iter().filter(|one| one.pair.class == class).collect();
        lane.sort_by(|a, b| b.score.unwrap_or(0.0).total_cmp(&a.score.unwrap_or(0.0)));
        let ruled: Vec<&Existing> =
            detection.existing.iter().filter(|ruled| ruled.pair.class == class).collect();
        if lane.len() + ruled.len() > 0 {
            doc.subheading(class.heading());
        }
        lane.into_iter().for_each(|one| candidate(&mut doc, overlap, &recommender, one));
        for Existing { pair, verdict, .. } in ruled {
            doc.bullet(Tone::Ours.of(pair) + Tone::Dim.of(format_args!(": ruled {verdict}")));
        }
    }
    doc
}

fn candidate(doc: &mut Doc, overlap: &Overlap, recommender: &Recommender, candidate: &Candidate) {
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
        candidate.score.map(|score| format!("{score:.2}")),
        Some(candidate.origin().to_string()),
        surface.map(|surface| format!("invocable by {}", surface.invocable_by())),
        surface.filter(|surface| !surface.markers.is_empty()).map(|surface| Marker::list(&surface.markers)),
        candidate.recommended_integration(resolver).map(|label| format!("integration: {label}")),
    ];
    let mut lines: Vec<String> =
        surface.map(|surface| format!("theirs: {}", surface.description)).into_iter().collect();
    lines.extend(candidate.component(resolver).map(|component| format!("ours: {}", component.description)));
    lines.extend(candidate.grounds(resolver, scored, &candidate.why(scored)));
    if let Some(Recommendation { action, grounds }) = recommender.recommend(candidate) {
        lines.push(format!("recommendation, not a verdict: {action} ({grounds})"));
    }
    let facts = facts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    doc.item(Tone::Ours.of(&candidate.pair) + Tone::Dim.of(format_args!(": {facts}")), lines);
}
