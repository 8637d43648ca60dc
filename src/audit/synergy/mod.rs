//! Which components of different plugins work well together, and on what evidence.
//!
//! 1. `pool` lists what can be chained.
//! 2. Four readers each propose links: `calls` (one names the other), `files` (one writes what the
//!    other reads), `artefacts` (one makes a plan or a change that the other takes) and `stages`
//!    (successive stages on one subject). The first two quote, and skip `asides`; the last two infer.
//! 3. `grade` joins the links of each pair, drops what is only overlap, and lowers the grade for
//!    different working folders, `shared_files` or a collision.
//! 4. `scan` holds back the pairs that `registry` and `record` show to be nothing new.
//!
//! Calls that cannot work come from `declared`, which `check` runs too, and from `broken`.
//! Apart from these, `transplant` compares how projects govern their work.
//!
//! The readers share `prose`, which cuts Markdown into excerpts and tokens, the vocabularies of `words`, and
//! `intent`, which says what a sentence means by a name.

mod artefacts;
mod asides;
mod broken;
mod calls;
mod declared;
mod doc;
mod enabling;
mod files;
mod grade;
mod intent;
mod json;
mod mermaid;
mod outcome;
mod pair;
mod pool;
mod prose;
mod record;
mod registry;
pub mod rules;
mod scan;
mod shared_files;
mod stages;
mod transplant;
mod words;

use serde::Serialize;

pub use asides::is_led_aside;
pub use declared::sure_calls;
pub use json::SynergyJson;
pub use outcome::{Pairing, Synergy};
pub use pair::{Chain, Standing};
pub use pool::ScanScope;
pub use record::ScanRecord;
pub use scan::{Propose, ScanInput, broken_calls};
pub use transplant::{ProjectDoc, Track};

use super::contract::Audit;
use super::settled::Settled;
use crate::model::{Doc, Finding, Scorer};
use crate::rank::RankError;

impl Audit for Synergy {
    /// With nothing to scan, only the tracks are compared.
    type Input<'a> = (Option<ScanInput<'a>>, Vec<Track>);

    /// Each pair is a finding too, so that it can be kept or rejected.
    fn run((input, tracks): Self::Input<'_>) -> Result<(Synergy, Vec<Finding>), RankError> {
        let (scan, findings) = input.map(scan::run).transpose()?.unzip();
        let (pairing, transplants) =
            (scan.map(Box::new).map_or(Pairing::NotAsked, Pairing::Run), transplant::find(&tracks));
        let synergy = Synergy { pairing, tracks, transplants, top: usize::MAX, arrow: "→" };
        Ok((synergy, findings.unwrap_or_default()))
    }

    fn doc(&self, findings: &Settled) -> Doc {
        let mut doc = Doc::titled("Synergy");
        doc.append(self.body(findings));
        doc
    }

    fn json<'a>(&'a self, findings: &'a Settled) -> impl Serialize {
        SynergyJson::of(self, findings)
    }

    fn scorer(&self) -> Option<Scorer> {
        self.scan().map(|scan| scan.scorer)
    }
}
