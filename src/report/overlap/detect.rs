//! The JSON of `detect`.

use serde_json::{Value, json};

use crate::audit::overlap::{
    Candidate, CandidateOrigin, Existing, Orphan, PairResolver, Recommender, Resurfaced,
};
use crate::model::{Dismissal, InvocableBy, Kind, Surface};
use crate::ops::Overview;
use crate::repo::legacy;
use crate::report::{findings, inventory};
use crate::sys::text;

const NOTE: &str =
    "Candidates only: a person gives each its verdict. Nothing here says that a surface is available.";

pub fn document(overview: &Overview) -> Value {
    let Overview { workspace, scored, detection, .. } = overview;
    let (resolver, fleet, ranking) = (workspace.resolver(), &workspace.fleet, workspace.settings.ranking);
    let recommender = Recommender::new(resolver, workspace.store.as_ref(), &detection.candidates);
    let with = |origin| detection.candidates.iter().filter(|candidate| candidate.origin() == origin).count();
    let mut lanes: Vec<String> = resolver.inventory.lanes().iter().map(ToString::to_string).collect();
    lanes.sort();
    json!({
        "schema": 1,
        "repo": text::slashed(&fleet.root),
        "note": NOTE,
        "scorer": scored.scorer,
        "inventory": inventory::described(resolver.inventory),
        "store_present": workspace.store.is_some(),
        "target_scan": {
            "skills": fleet.count(Kind::Skill),
            "agents": fleet.count(Kind::Agent),
            "commands": fleet.count(Kind::Command),
            "plugins": fleet.plugins.len(),
        },
        "findings": fleet.findings.iter().map(findings::object).collect::<Value>(),
        "integrity": inventory::integrity_json(resolver.inventory),
        "discovery": {
            "scorer": scored.scorer,
            "threshold": ranking.threshold,
            "top_k": ranking.top_k,
            "beyond_top_k": detection.beyond_top_k,
            "lanes_scored": lanes,
            "surfaces_scored": scored.surfaces_scored(),
            "components_scored": fleet.components.len(),
            "seeded": with(CandidateOrigin::Seeded),
            "discovered": with(CandidateOrigin::Discovered),
            "resurfaced": detection.candidates.iter().filter(|candidate| candidate.resurfaced.is_some()).count(),
            "existing": detection.existing.iter().map(|ruled| existing(&resolver, ruled)).collect::<Value>(),
            "suppressed": detection.suppressed.iter().map(suppressed).collect::<Value>(),
            "dismissals_orphaned": detection.orphaned.iter().map(orphaned).collect::<Value>(),
        },
        "candidates": detection.candidates.iter().map(|one| candidate(overview, &resolver, &recommender, one)).collect::<Value>(),
    })
}

fn candidate(
    overview: &Overview,
    resolver: &PairResolver,
    recommender: &Recommender,
    candidate: &Candidate,
) -> Value {
    let (surface, component) = (candidate.surface(resolver), candidate.component(resolver));
    let why = candidate.why(&overview.scored);
    let recommendation = recommender.recommend(candidate);
    let mut object = json!({
        "origin": candidate.origin(),
        "native": {
            "name": candidate.pair.native,
            "class": candidate.pair.class,
            "observed": surface.is_some(),
            "markers": surface.map_or(&[][..], |surface| &surface.markers),
            "model_invocable": surface.and_then(|surface| surface.model_invocable),
            "user_invocable": surface.and_then(|surface| surface.user_invocable),
            "argument_hint": surface.and_then(|surface| surface.argument_hint.as_ref()),
            "invocable_by": surface.map_or(InvocableBy::Unknown, Surface::invocable_by),
            "source": surface.map(|surface| surface.source),
            "last_seen": surface.and_then(|surface| surface.last_seen),
        },
        "component": candidate.pair.component,
        "component_present": component.is_some(),
        "path": component.map(|component| text::slashed(&component.path)),
        "score": candidate.score,
        "matched_tokens": candidate.score.map(|_| &why.words),
        "closest_sentences": why.sentences.as_ref().map(|(theirs, ours)| json!({ "native": theirs, "component": ours })),
        "shared_name": candidate.shared_name,
        "re_derivable": candidate.re_derivable(resolver),
        "recommended_integration": candidate.recommended_integration(resolver),
        "recommendation": recommendation.map(|one| json!({ "action": one.label(), "grounds": one.grounds })),
        "store_verdict": candidate.store_verdict,
        "verdict": null,
        "fingerprints": {
            "native": surface.map(Surface::fingerprint),
            "component": component.map(|component| text::fingerprint(&legacy::description(&component.document))),
        },
        "resurfaced": candidate.resurfaced.as_deref().map(resurfaced),
        "evidence": candidate.evidence(resolver, &overview.scored, &why),
    });
    if let Some(seed) = &candidate.seed {
        object["native"]["seeded_class"] = json!(seed.pair.class);
        object["component"] = seed.written.clone();
    }
    object
}

fn resurfaced(resurfaced: &Resurfaced) -> Value {
    let Dismissal { reason, as_of, date, .. } = &resurfaced.dismissal;
    json!({
        "flag": Resurfaced::FLAG,
        "sides": resurfaced.changed_sides(),
        "dismissed": { "reason": reason, "as_of": as_of, "date": date },
    })
}

fn existing(resolver: &PairResolver, ruled: &Existing) -> Value {
    let surface = &resolver.inventory.surfaces[ruled.surface];
    let re_derivable = resolver.inventory.re_derivable(Some(surface), None);
    let mut object = json!({
        "native": ruled.pair.native,
        "class": ruled.pair.class,
        "lane": resolver.inventory.lane_of(surface).to_string(),
        "component": ruled.pair.component,
        "score": ruled.score,
        "store_verdict": ruled.verdict,
        "re_derivable": re_derivable,
    });
    if re_derivable == Some(false) {
        object["evidence"] = json!([Candidate::BROKEN_LANE]);
    }
    object
}

fn suppressed(Dismissal { native, component, reason, as_of, date, .. }: &Dismissal) -> Value {
    json!({ "native": native.name, "class": native.class, "component": component, "reason": reason, "as_of": as_of, "date": date })
}

fn orphaned(
    Orphan { dismissal: Dismissal { native, component, as_of, date, .. }, missing }: &Orphan,
) -> Value {
    json!({ "native": native.name, "component": component, "missing": missing, "as_of": as_of, "date": date })
}
