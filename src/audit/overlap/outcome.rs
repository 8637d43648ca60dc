//! What the overlap audit learnt beside its findings.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::detection::{Detection, Ranking};
use super::recheck::RulingStatus;
use super::recommendation::Recommender;
use super::resolver::PairResolver;
use super::scored::Scored;
use crate::audit::usage::PairUse;
use crate::model::Pair;
use crate::native::Inventory;
use crate::repo::Fleet;
use crate::store::Store;
use crate::sys::text;

#[derive(Debug)]
pub struct Overlap {
    pub fleet: Arc<Fleet>,
    pub inventory: Arc<Inventory>,
    pub ignored: Vec<String>,
    pub store: Option<Store>,
    pub scored: Scored,
    pub ranking: Ranking,
    pub detection: Detection,
    /// How each row stands today, in store order.
    pub standings: Vec<RulingStatus>,
    /// Of the candidates and the rows. Empty where use is unknown.
    pub uses: FxHashMap<Pair, PairUse>,
}

impl Overlap {
    pub fn resolver(&self) -> PairResolver<'_> {
        PairResolver { fleet: &self.fleet, inventory: &self.inventory, ignored: &self.ignored }
    }

    /// A sentence for a report, if any built-in is ignored.
    pub fn ignored_notice(&self) -> Option<String> {
        let (names, pairs) = (text::quoted(&self.ignored), text::count(self.detection.ignored, "pair"));
        (!self.ignored.is_empty())
            .then(|| format!("Built-ins ignored in .skillvet.toml: {names} ({pairs} left out)."))
    }

    pub(super) fn review_command(&self) -> &'static str {
        if self.fleet.is_installed() { "skillvet review --installed" } else { "skillvet review" }
    }

    pub fn recommender(&self) -> Recommender<'_> {
        Recommender::new(self.resolver(), self.store.as_ref(), &self.detection.candidates)
    }
}
