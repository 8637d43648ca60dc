//! A verdict to suggest for a candidate, where the facts support one. It is shown, and never preselected.

use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::Serialize;

use super::candidate::Candidate;
use super::resolver::{PairResolver, own_text};
use crate::model::{Component, ComponentId, InvocableBy, Marker, Surface, Verdict};
use crate::store::Store;

/// Below this score too many pairs are no overlap at all for invocability to mean anything.
const CLEARLY_ALIKE: f64 = 0.6;

#[derive(Serialize, JsonSchema)]
pub struct Recommendation {
    // A verdict, or `dismiss`.
    pub action: String,
    pub grounds: String,
}

/// Makes recommendations for some candidates, from one pass over the store.
pub struct Recommender<'a> {
    resolver: PairResolver<'a>,
    /// By surface name and component text, the first rulings on two different components. One of
    /// the two may be the candidate's own.
    twins: FxHashMap<(&'a str, String), Vec<TwinRuling<'a>>>,
}

/// A ruling that another component with the same description can follow.
struct TwinRuling<'a> {
    component: &'a Component,
    stored_as: &'a ComponentId,
    /// `None` for a dismissal.
    verdict: Option<Verdict>,
}

impl<'a> Recommender<'a> {
    pub fn new(resolver: PairResolver<'a>, store: Option<&'a Store>, candidates: &[Candidate]) -> Self {
        let surfaces: FxHashSet<&str> = candidates.iter().map(|one| one.pair.native.as_str()).collect();
        let rows = store.into_iter().flat_map(Store::rows);
        let dismissals = store.into_iter().flat_map(Store::dismissals);
        let rulings = (rows.map(|row| (row.native.name.as_str(), &row.component, Some(row.verdict))))
            .chain(dismissals.map(|one| (one.native.name.as_str(), &one.component, None)));
        let mut twins: FxHashMap<_, Vec<TwinRuling>> = FxHashMap::default();
        for (surface, stored_as, verdict) in rulings.filter(|(surface, ..)| surfaces.contains(surface)) {
            let Some(component) = resolver.fleet.component(stored_as) else { continue };
            let alike = twins.entry((surface, own_text(component))).or_default();
            if alike.len() < 2 && alike.iter().all(|other| other.component.id != component.id) {
                alike.push(TwinRuling { component, stored_as, verdict });
            }
        }
        Recommender { resolver, twins }
    }

    pub fn recommend(&self, Candidate { pair, score, .. }: &Candidate) -> Option<Recommendation> {
        let component = self.resolver.component(pair)?;
        let Some(surface) = self.resolver.surface(pair) else {
            return Some(Recommendation::to(Verdict::Defer, "the list of built-ins does not have it"));
        };
        self.by_twin(&pair.native, component).or_else(|| Recommendation::of_sides(surface, component, *score))
    }

    /// The ruling on this surface and another component with the very same description.
    fn by_twin(&self, surface: &str, component: &Component) -> Option<Recommendation> {
        let text = Some(own_text(component)).filter(|text| !text.is_empty())?;
        let alike = self.twins.get(&(surface, text))?;
        let twin = alike.iter().find(|other| other.component.id != component.id)?;
        let grounds = format!("`{}` has the same description and that ruling", twin.stored_as.label());
        Some(match twin.verdict {
            Some(verdict) => Recommendation::to(verdict, grounds),
            None => Recommendation::to("dismiss", grounds),
        })
    }
}

impl Recommendation {
    fn to(action: impl ToString, grounds: impl Into<String>) -> Recommendation {
        Recommendation { action: action.to_string(), grounds: grounds.into() }
    }

    fn of_sides(surface: &Surface, component: &Component, score: Option<f64>) -> Option<Recommendation> {
        let text = own_text(component);
        let mentions = |name: &str| {
            let typed = format!("/{name}");
            let bare = |word: &str| word.trim_matches(|c: char| !c.is_alphanumeric() && c != '/') == typed;
            name != component.id.name && text.split(' ').any(bare)
        };
        if let Some(name) = surface.spellings().find(|name| mentions(name)) {
            let grounds = format!("our description already speaks of `/{name}`");
            Some(Recommendation::to(Verdict::Complementary, grounds))
        } else if surface.markers.contains(&Marker::Hidden) {
            Some(Recommendation::to(Verdict::Defer, "theirs is hidden, so few people will meet it"))
        } else if score >= Some(CLEARLY_ALIKE)
            && surface.invocable_by() == InvocableBy::UserOnly
            && component.file.document.model_invocable()
        {
            let grounds = "the two are much alike, but only a person can run theirs, so the model cannot choose it over ours";
            Some(Recommendation::to(Verdict::Complementary, grounds))
        } else {
            None
        }
    }
}
