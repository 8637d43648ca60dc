//! One pair that is put before a person.

use schemars::JsonSchema;
use serde::Serialize;

use super::recheck::SideChange;
use super::resolver::{PairResolver, PairSide, own_text};
use super::rules;
use super::scored::Scored;
use crate::model::{Class, Component, Dismissal, Integration, InvocableBy, Pair, Rule, Surface, Verdict};
use crate::rank::{self, Why};
use crate::store::pairs::Seed;
use crate::sys::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum CandidateOrigin {
    Seeded,
    Discovered,
}

/// A dismissal that no longer holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Resurfaced {
    pub dismissal: Dismissal,
    /// What has changed since the dismissal: always `SideChange::Reworded`.
    pub changes: Vec<SideChange>,
}

impl Resurfaced {
    pub const FLAG: &str = "resurfaced: description changed";

    pub fn changed_sides(&self) -> Vec<PairSide> {
        let side = |change: &SideChange| match change {
            SideChange::Reworded { side, .. } => Some(*side),
            _ => None,
        };
        self.changes.iter().filter_map(side).collect()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// The pair, with the surface's main name and today's class.
    pub pair: Pair,
    /// An index into `Inventory::surfaces`; `None` for a seed that the inventory does not have.
    pub surface: Option<usize>,
    /// An index into `Fleet::components`; `None` for an orphaned seed.
    pub component: Option<usize>,
    pub score: Option<f64>,
    /// Whether the score passes both the threshold and `top_k`.
    pub in_cut: bool,
    /// Our component has the surface's name or one of its aliases.
    pub shared_name: bool,
    pub seed: Option<Box<Seed>>,
    /// The verdict of its row. Only a seed has one, as it stays listed after it is ruled.
    pub store_verdict: Option<Verdict>,
    pub resurfaced: Option<Box<Resurfaced>>,
}

impl Candidate {
    pub const BROKEN_LANE: &str =
        "its lane is broken in this inventory, so neither presence nor absence is proved";

    /// A candidate for any pair, as when a person adds one that detection missed.
    pub fn of(resolver: &PairResolver, scored: &Scored, pair: &Pair) -> Candidate {
        let (surface, component) = resolver.positions(pair);
        let score = surface.zip(component).and_then(|(surface, component)| scored.score(surface, component));
        Candidate::new(resolver.current(pair), surface, component, score)
    }

    pub(super) fn new(
        pair: Pair,
        surface: Option<usize>,
        component: Option<usize>,
        score: Option<f64>,
    ) -> Candidate {
        Candidate {
            pair,
            surface,
            component,
            score,
            in_cut: false,
            shared_name: false,
            seed: None,
            store_verdict: None,
            resurfaced: None,
        }
    }

    pub fn origin(&self) -> CandidateOrigin {
        if self.seed.is_some() { CandidateOrigin::Seeded } else { CandidateOrigin::Discovered }
    }

    /// Whether there is anything for a person to rule on.
    pub fn is_open(&self) -> bool {
        self.store_verdict.is_none() && self.component.is_some()
    }

    /// The rule that it is a finding of, while it is open.
    pub fn rule(&self) -> &'static Rule {
        if self.resurfaced.is_some() { &rules::RESURFACED_DISMISSAL } else { &rules::NEW_OVERLAP }
    }

    /// Whether only its score speaks for it, and that is under `limit`.
    pub fn is_weaker_than(&self, limit: f64) -> bool {
        !self.shared_name && self.seed.is_none() && self.score < Some(limit)
    }

    pub fn surface<'a>(&self, resolver: &PairResolver<'a>) -> Option<&'a Surface> {
        resolver.inventory.surfaces.get(self.surface?)
    }

    pub fn component<'a>(&self, resolver: &PairResolver<'a>) -> Option<&'a Component> {
        resolver.fleet.components.get(self.component?)
    }

    pub fn why(&self, scored: &Scored) -> Why {
        let sides = self.surface.zip(self.component);
        sides.map_or_else(Why::default, |(surface, component)| scored.why(surface, component))
    }

    /// Of the words behind the score, those that stand in both descriptions, as the component spells them.
    fn shared_words(&self, resolver: &PairResolver, why: &Why) -> Vec<String> {
        let Some((surface, component)) = self.surface(resolver).zip(self.component(resolver)) else {
            return Vec::new();
        };
        let when = component.file.document.when_to_use().unwrap_or_default();
        let ours = format!("{} {when}", own_text(component)).to_lowercase();
        let stems = rank::in_both(&why.words, &surface.description, &ours);
        text::distinct(rank::highlight(&ours, &stems).into_iter().map(|bytes| &ours[bytes]))
    }

    /// Whether this run could have seen the surface; `None` where no lane would hold it.
    pub fn re_derivable(&self, resolver: &PairResolver) -> Option<bool> {
        let seeded = self.seed.as_ref().map(|seed| seed.pair.class);
        resolver.inventory.re_derivable(self.surface(resolver), seeded.or(Some(self.pair.class)))
    }

    /// The integration to suggest for the row, among those that the store allows.
    pub fn recommended_integration(&self, resolver: &PairResolver) -> Option<&'static str> {
        let surface = self.surface(resolver)?;
        let legal = Integration::legal(Verdict::Complementary, surface.class, &surface.markers);
        match surface.invocable_by() {
            InvocableBy::Unknown => None,
            InvocableBy::UserOnly if legal.contains(&Integration::Suggest) => Some("suggest"),
            InvocableBy::UserOnly => Some("route"),
            _ if legal.contains(&Integration::Wrap) => Some("route-or-wrap"),
            _ => Some("route"),
        }
    }

    /// What is known of the pair, as lines that can stand in a row.
    pub fn evidence(&self, resolver: &PairResolver, scored: &Scored, why: &Why) -> Vec<String> {
        let native = self.surface(resolver).into_iter().flat_map(|surface| &surface.evidence);
        native.map(|line| line.text.clone()).chain(self.grounds(resolver, scored, why)).collect()
    }

    /// Why it is a candidate, and what to doubt about it.
    pub fn grounds(&self, resolver: &PairResolver, scored: &Scored, why: &Why) -> Vec<String> {
        let Pair { native, component, class } = &self.pair;
        let mut lines = Vec::new();
        match (self.surface(resolver), class) {
            (Some(_), _) => {}
            (None, Class::SessionSkill | Class::MarketplacePlugin) => {
                lines.push(format!("`{native}` is a {}, which no inventory lists", class.noun()));
            }
            (None, _) => lines
                .push(format!("`{native}` is absent from this inventory, which says nothing of the product")),
        }
        if let Some(score) = self.score {
            let place = if self.in_cut { "discovered" } else { "below the discovery cut" };
            let shared = self.shared_words(resolver, why);
            let words = (!shared.is_empty()).then(|| format!("; shared words: {}", shared.join(", ")));
            lines.push(format!("{place}: score {score:.2} ({}){}", scored.scorer, words.unwrap_or_default()));
        }
        if let Some((theirs, ours)) = &why.sentences {
            lines.push(format!("closest sentences: \"{theirs}\" and \"{ours}\""));
        }
        if self.shared_name {
            lines.push(format!("shared name: our {} answers to a name of this surface", component.kind));
        }
        if let Some(Seed { why: Some(rationale), .. }) = self.seed.as_deref() {
            lines.push(format!("seeded rationale: {rationale}"));
        }
        if let Some(Dismissal { date, reason, .. }) = self.resurfaced.as_ref().map(|it| &it.dismissal) {
            lines.push(format!("{} since it was dismissed on {date}: {reason}", Resurfaced::FLAG));
        }
        if self.re_derivable(resolver) == Some(false) {
            lines.push(Candidate::BROKEN_LANE.to_owned());
        }
        if self.component.is_none() {
            lines.push(format!("target missing: this repository has no `{}`", component.label()));
        }
        lines
    }
}
