//! What the facts point to, where they point anywhere. It is shown, and never chosen for anyone.

use super::sides::own_text;
use super::{Candidate, Sides};
use crate::model::{Component, InvocableBy, Marker, Pair, Surface, Verdict};
use crate::store::Store;

/// Below this score too many pairs are no overlap at all for invocability to mean anything.
const CLEARLY_ALIKE: f64 = 0.6;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recommendation {
    /// `None` recommends a dismissal.
    pub verdict: Option<Verdict>,
    pub grounds: String,
}

impl Recommendation {
    pub fn of(sides: &Sides, store: Option<&Store>, candidate: &Candidate) -> Option<Recommendation> {
        let pair = &candidate.pair;
        let component = sides.component(pair)?;
        let Some(surface) = sides.surface(pair) else {
            return Some(Recommendation::to(Verdict::Defer, "this inventory does not have the surface"));
        };
        (store.and_then(|store| Recommendation::from_twin(sides, store, pair, component)))
            .or_else(|| Recommendation::from_both_sides(surface, component, candidate.score))
    }

    /// `defer` or `dismiss`: what to do, in a word.
    pub fn label(&self) -> String {
        self.verdict.map_or_else(|| "dismiss".to_owned(), |verdict| verdict.to_string())
    }

    fn to(verdict: Verdict, grounds: impl Into<String>) -> Recommendation {
        Recommendation { verdict: Some(verdict), grounds: grounds.into() }
    }

    /// The ruling on this surface and another component with the very same description.
    fn from_twin(sides: &Sides, store: &Store, pair: &Pair, component: &Component) -> Option<Recommendation> {
        let text = own_text(component);
        let rows = store
            .rows()
            .filter(|row| row.native.name == pair.native)
            .map(|row| (&row.component, Some(row.verdict)));
        let dismissals =
            store.dismissals().filter(|one| one.native.name == pair.native).map(|one| (&one.component, None));
        let is_twin =
            |other: &Component| other.id != component.id && !text.is_empty() && own_text(other) == text;
        let (twin, verdict) =
            rows.chain(dismissals).find(|(id, _)| sides.fleet.component(id).is_some_and(is_twin))?;
        Some(Recommendation {
            verdict,
            grounds: format!("`{}` has the same description and that ruling", twin.label()),
        })
    }

    fn from_both_sides(
        surface: &Surface,
        component: &Component,
        score: Option<f64>,
    ) -> Option<Recommendation> {
        let text = own_text(component);
        let mentions = |name: &str| {
            let typed = format!("/{name}");
            let bare = |word: &str| word.trim_matches(|c: char| !c.is_alphanumeric() && c != '/') == typed;
            name != component.id.name && text.split(' ').any(bare)
        };
        if let Some(name) = surface.spellings().find(|name| mentions(name)) {
            Some(Recommendation::to(
                Verdict::Complementary,
                format!("our description already speaks of `/{name}`"),
            ))
        } else if surface.markers.contains(&Marker::Hidden) {
            Some(Recommendation::to(Verdict::Defer, "theirs is hidden, so few people will meet it"))
        } else if score >= Some(CLEARLY_ALIKE)
            && surface.invocable_by() == InvocableBy::UserOnly
            && component.document.model_invocable()
        {
            let grounds = "the two are much alike, but only a person can run theirs, so the model cannot choose it over ours";
            Some(Recommendation::to(Verdict::Complementary, grounds))
        } else {
            None
        }
    }
}
