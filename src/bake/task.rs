//! What one sync has to do about one row.

use super::part::BakedPart;
use crate::model::Row;

/// How much text a row is to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// What it has, and no more. Another row of the skill is the reason for the sync.
    AsItIs,
    Nothing,
    /// What lands with a ruling: its line, and its entry in the reference file.
    Line,
    /// Also what `apply` adds.
    Everything,
}

/// Which of a row's text is put into today's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Renewal {
    /// Only what is missing, as the row says what it said.
    Missing,
    /// Also what the row or the templates now word differently, except for text by 0.1.0.
    Outdated,
    /// Text by 0.1.0 too.
    All,
}

pub struct RowTask {
    /// The row as it was baked.
    pub old: Row,
    /// The row as it is to be, whose flags and fingerprints follow the edits. For a deleted row, a copy of `old`.
    pub new: Row,
    pub is_deleted: bool,
    pub extent: Extent,
    pub renewal: Renewal,
}

impl RowTask {
    /// Whether the store's rules let the row carry the part, whoever wrote it.
    pub fn allows(&self, part: BakedPart) -> bool {
        !self.is_deleted && part.suits(&self.new)
    }

    pub fn wants(&self, part: BakedPart) -> bool {
        self.allows(part)
            && match self.extent {
                Extent::AsItIs | Extent::Nothing => false,
                Extent::Line => matches!(part, BakedPart::Boundary | BakedPart::Suggestion),
                Extent::Everything => true,
            }
    }

    /// Whether the part is there in another's words or in those of 0.1.0, and so needs no writing.
    pub fn has(&self, part: BakedPart) -> bool {
        part.is_in(self.new.baked)
    }

    pub fn claim(&mut self, part: BakedPart) {
        *part.flag(&mut self.new.baked) = true;
    }

    pub fn record(&mut self, key: &str, fingerprint: Option<String>) {
        self.new.baked_text.extend(fingerprint.map(|fingerprint| (key.to_owned(), fingerprint)));
    }
}

/// Whether two rows put the same into a skill. A re-verification changes none of this.
pub fn say_the_same(a: &Row, b: &Row) -> bool {
    (a.verdict, &a.reason, &a.recheck.trigger, &a.routing, a.integration, a.native.is_user_only())
        == (b.verdict, &b.reason, &b.recheck.trigger, &b.routing, b.integration, b.native.is_user_only())
}
