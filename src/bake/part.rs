//! The parts that can be baked into a skill, and which of them a row may have.

use std::fmt;
use std::path::PathBuf;

use super::record;
use crate::model::{Baked, Class, Integration, Kind, ObservationClass, Place, Row, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum BakedPart {
    #[strum(serialize = "description phrase")]
    Phrase,
    #[strum(serialize = "Boundary section")]
    Boundary,
    #[strum(serialize = "Native step")]
    Step,
    #[strum(serialize = "suggest sentence")]
    Suggestion,
}

impl BakedPart {
    pub const ALL: [BakedPart; 4] =
        [BakedPart::Phrase, BakedPart::Boundary, BakedPart::Step, BakedPart::Suggestion];

    /// Its name in a row's `baked`. 0.1.0 also recorded its text under that name.
    pub fn key(self) -> &'static str {
        match self {
            BakedPart::Phrase => "description_phrase",
            BakedPart::Boundary => "boundary_section",
            BakedPart::Step => "native_step",
            BakedPart::Suggestion => "suggest_sentence",
        }
    }

    /// Of the text that skillvet wrote for this part of the row, in any release's wording.
    pub fn fingerprint(self, row: &Row) -> Option<&String> {
        let written = row.baked_text.get(self.key()).or_else(|| row.baked_text.get(self.record_key()));
        written.filter(|_| self.is_in(row.baked))
    }

    /// Its name in `baked_text`. The suggest sentence is part of the row's line.
    pub(super) fn record_key(self) -> &'static str {
        match self {
            BakedPart::Phrase => record::PHRASE,
            BakedPart::Boundary | BakedPart::Suggestion => record::LINE,
            BakedPart::Step => record::STEP,
        }
    }

    pub fn is_in(self, mut baked: Baked) -> bool {
        *self.flag(&mut baked)
    }

    pub(super) fn flag(self, baked: &mut Baked) -> &mut bool {
        match self {
            BakedPart::Phrase => &mut baked.description_phrase,
            BakedPart::Boundary => &mut baked.boundary_section,
            BakedPart::Step => &mut baked.native_step,
            BakedPart::Suggestion => &mut baked.suggest_sentence,
        }
    }

    /// The parts that this row has, as a list to put in a sentence.
    pub fn listed(row: &Row) -> String {
        let baked = BakedPart::ALL.iter().filter(|part| part.is_in(row.baked));
        baked.map(BakedPart::to_string).collect::<Vec<_>>().join(", ")
    }

    /// Whether the store's rules let this row carry the part, whoever wrote it.
    pub fn suits(self, row: &Row) -> bool {
        let in_force =
            row.component.kind == Kind::Skill && row.verdict != Verdict::Defer && row.retired.is_none();
        let seen_live = row.observation.class == ObservationClass::LiveRoster;
        let user_only = row.native.is_user_only();
        in_force
            && match self {
                BakedPart::Phrase if user_only && row.native.class == Class::BundledSkill => false,
                BakedPart::Phrase | BakedPart::Boundary => !seen_live,
                BakedPart::Step => row.integration == Integration::Wrap && !user_only,
                BakedPart::Suggestion => row.integration == Integration::Suggest,
            }
    }
}

/// Baked text that a ruling would rewrite, but that a person has edited.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: the {what} for `{surface}` is not as skillvet wrote it")]
pub struct Edited {
    /// From the repository's root.
    pub place: Place,
    /// The part, as in "Boundary section".
    pub what: String,
    pub surface: String,
}

impl Edited {
    pub(super) fn new(path: PathBuf, line: usize, what: impl fmt::Display, row: &Row) -> Edited {
        let place = Place { path, line: Some(line) };
        Edited { place, what: what.to_string(), surface: row.native.name.clone() }
    }
}
