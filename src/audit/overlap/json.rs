//! The candidates as the Python tool's `detect` gives them, with our additions.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::candidate::{Candidate, CandidateOrigin, Resurfaced};
use super::detection::{Existing, Orphan};
use super::outcome::Overlap;
use super::recommendation::{Recommendation, Recommender};
use super::resolver::PairSide;
use crate::audit::usage::PairUse;
use crate::model::{
    Class, ComponentId, Dismissal, InvocableBy, Marker, Scorer, Source, Surface, Verdict, Version,
};
use crate::repo::legacy;
use crate::sys::text;

#[derive(Serialize, JsonSchema)]
pub struct OverlapJson<'a> {
    scorer: Scorer,
    discovery: DiscoveryJson<'a>,
    candidates: Vec<CandidateJson<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct DiscoveryJson<'a> {
    scorer: Scorer,
    threshold: f64,
    top_k: usize,
    beyond_top_k: usize,
    /// As `ignore_builtins` has them.
    ignored_builtins: &'a [String],
    /// How many unruled pairs that leaves out.
    ignored: usize,
    lanes_scored: BTreeSet<String>,
    surfaces_scored: usize,
    components_scored: usize,
    seeded: usize,
    discovered: usize,
    resurfaced: usize,
    existing: Vec<ExistingJson<'a>>,
    suppressed: Vec<SuppressedJson<'a>>,
    dismissals_orphaned: Vec<OrphanJson<'a>>,
}

#[derive(Serialize, JsonSchema)]
pub struct PairJson<'a> {
    pub native: &'a str,
    pub class: Class,
    pub component: &'a ComponentId,
}

#[derive(Serialize, JsonSchema)]
struct ExistingJson<'a> {
    #[serde(flatten)]
    pair: PairJson<'a>,
    lane: String,
    score: Option<f64>,
    store_verdict: Verdict,
    re_derivable: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    evidence: Option<[&'a str; 1]>,
}

#[derive(Serialize, JsonSchema)]
struct DismissedJson<'a> {
    /// Left out for an orphan.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    as_of: Version,
    date: String,
}

#[derive(Serialize, JsonSchema)]
struct SuppressedJson<'a> {
    #[serde(flatten)]
    pair: PairJson<'a>,
    #[serde(flatten)]
    dismissed: DismissedJson<'a>,
}

#[derive(Serialize, JsonSchema)]
struct OrphanJson<'a> {
    native: &'a str,
    component: &'a ComponentId,
    missing: &'a [PairSide],
    #[serde(flatten)]
    dismissed: DismissedJson<'a>,
}

#[derive(Serialize, JsonSchema)]
struct CandidateJson<'a> {
    origin: CandidateOrigin,
    native: NativeJson<'a>,
    /// Its `plugin`, `skill` and `kind`. A seed's is as the pairs file has it, where `kind` may be left out.
    #[schemars(with = "serde_json::Map<String, Value>")]
    component: Value,
    component_present: bool,
    path: Option<String>,
    score: Option<f64>,
    matched_tokens: Option<Vec<String>>,
    closest_sentences: Option<BothSides<String>>,
    shared_name: bool,
    re_derivable: Option<bool>,
    recommended_integration: Option<&'a str>,
    recommendation: Option<Recommendation>,
    store_verdict: Option<Verdict>,
    /// Always null: only a person gives one.
    verdict: (),
    fingerprints: BothSides<Option<String>>,
    resurfaced: Option<ResurfacedJson<'a>>,
    evidence: Vec<String>,
    /// Only for what is installed, where there are transcripts.
    #[serde(rename = "use", skip_serializing_if = "Option::is_none")]
    used: Option<PairUse>,
}

#[derive(Serialize, JsonSchema)]
struct BothSides<T> {
    native: T,
    component: T,
}

#[derive(Serialize, JsonSchema)]
struct NativeJson<'a> {
    name: &'a str,
    class: Class,
    observed: bool,
    markers: &'a [Marker],
    model_invocable: Option<bool>,
    user_invocable: Option<bool>,
    argument_hint: Option<&'a str>,
    invocable_by: InvocableBy,
    source: Option<Source>,
    last_seen: Option<Version>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seeded_class: Option<Class>,
}

#[derive(Serialize, JsonSchema)]
struct ResurfacedJson<'a> {
    flag: &'a str,
    sides: Vec<PairSide>,
    dismissed: DismissedJson<'a>,
}

impl<'a> OverlapJson<'a> {
    pub fn of(overlap: &'a Overlap) -> OverlapJson<'a> {
        let (Overlap { inventory, detection, scored, ranking, .. }, recommender) =
            (overlap, overlap.recommender());
        let count =
            |test: &dyn Fn(&Candidate) -> bool| detection.candidates.iter().filter(|one| test(one)).count();
        let existing = |&Existing { ref pair, surface, score, verdict }: &'a Existing| {
            let surface = &inventory.surfaces[surface];
            let re_derivable = inventory.re_derivable(Some(surface), None);
            ExistingJson {
                pair: PairJson { native: &pair.native, class: pair.class, component: &pair.component },
                lane: inventory.lane_of(surface).to_string(),
                score,
                store_verdict: verdict,
                re_derivable,
                evidence: (re_derivable == Some(false)).then_some([Candidate::BROKEN_LANE]),
            }
        };
        let suppressed = |one: &'a Dismissal| SuppressedJson {
            pair: PairJson { native: &one.native.name, class: one.native.class, component: &one.component },
            dismissed: dismissed(one),
        };
        let orphan = |Orphan { dismissal, missing }: &'a Orphan| OrphanJson {
            native: &dismissal.native.name,
            component: &dismissal.component,
            missing,
            dismissed: DismissedJson { reason: None, ..dismissed(dismissal) },
        };
        let discovery = DiscoveryJson {
            scorer: scored.scorer,
            threshold: ranking.threshold,
            top_k: ranking.top_k,
            beyond_top_k: detection.beyond_top_k,
            ignored_builtins: &overlap.ignored,
            ignored: detection.ignored,
            lanes_scored: inventory.lanes().iter().map(ToString::to_string).collect(),
            surfaces_scored: scored.surfaces_scored(),
            components_scored: overlap.fleet.components.len(),
            seeded: count(&|one| one.origin() == CandidateOrigin::Seeded),
            discovered: count(&|one| one.origin() == CandidateOrigin::Discovered),
            resurfaced: count(&|one| one.resurfaced.is_some()),
            existing: detection.existing.iter().map(existing).collect(),
            suppressed: detection.suppressed.iter().map(suppressed).collect(),
            dismissals_orphaned: detection.orphaned.iter().map(orphan).collect(),
        };
        let candidates =
            detection.candidates.iter().map(|one| candidate(overlap, &recommender, one)).collect();
        OverlapJson { scorer: scored.scorer, discovery, candidates }
    }
}

fn dismissed(Dismissal { reason, as_of, date, .. }: &Dismissal) -> DismissedJson<'_> {
    DismissedJson { reason: Some(reason), as_of: *as_of, date: date.to_string() }
}

fn candidate<'a>(
    overlap: &'a Overlap,
    recommender: &Recommender,
    candidate: &'a Candidate,
) -> CandidateJson<'a> {
    let (resolver, why) = (&overlap.resolver(), candidate.why(&overlap.scored));
    let (surface, component, seed) =
        (candidate.surface(resolver), candidate.component(resolver), candidate.seed.as_ref());
    CandidateJson {
        origin: candidate.origin(),
        native: NativeJson {
            name: &candidate.pair.native,
            class: candidate.pair.class,
            observed: surface.is_some(),
            markers: surface.map_or(&[], |surface| &surface.markers),
            model_invocable: surface.and_then(|surface| surface.model_invocable),
            user_invocable: surface.and_then(|surface| surface.user_invocable),
            argument_hint: surface.and_then(|surface| surface.argument_hint.as_deref()),
            invocable_by: surface.map_or(InvocableBy::Unknown, Surface::invocable_by),
            source: surface.map(|surface| surface.source),
            last_seen: surface.and_then(|surface| surface.last_seen),
            seeded_class: seed.map(|seed| seed.pair.class),
        },
        component: seed
            .map_or_else(|| serde_json::json!(candidate.pair.component), |seed| seed.written.clone()),
        component_present: component.is_some(),
        path: component.map(|component| text::slashed(&component.file.path)),
        score: candidate.score,
        evidence: candidate.evidence(resolver, &overlap.scored, &why),
        matched_tokens: candidate.score.map(|_| why.words),
        closest_sentences: why.sentences.map(|(native, component)| BothSides { native, component }),
        shared_name: candidate.shared_name,
        re_derivable: candidate.re_derivable(resolver),
        recommended_integration: candidate.recommended_integration(resolver),
        recommendation: recommender.recommend(candidate),
        store_verdict: candidate.store_verdict,
        used: overlap.uses.get(&candidate.pair).copied(),
        verdict: (),
        fingerprints: BothSides {
            native: surface.map(Surface::fingerprint),
            component: component
                .map(|component| text::fingerprint(&legacy::description(&component.file.document))),
        },
        resurfaced: candidate.resurfaced.as_deref().map(|resurfaced| ResurfacedJson {
            flag: Resurfaced::FLAG,
            sides: resurfaced.changed_sides(),
            dismissed: dismissed(&resurfaced.dismissal),
        }),
    }
}
