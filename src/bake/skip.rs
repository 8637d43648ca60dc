//! Why a row gets less text than was asked for.

use super::part::BakedPart;
use crate::model::{Kind, ObservationClass, Pair, Row, Verdict};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Skip {
    #[error("the store has no row for this pair; rule on it first")]
    NoRow,
    #[error("its verdict is `defer`, which is never baked")]
    Defer,
    #[error("its observation is `{0}`, not an extraction")]
    NotAnExtraction(ObservationClass),
    #[error("an agent gets a row only, as its prompt loads after the routing is done")]
    Agent,
    #[error("a command gets a row only")]
    Command,
    #[error("the component is retired")]
    Retired,
    #[error("the component is not in this repository; re-point or delete the row")]
    NoComponent,
    #[error("it has no routing split; say what each side is for with --theirs and --ours")]
    NoSplit,
    #[error(
        "with the phrase its listing entry would be {length} characters, over the cap of {cap}; shorten the description or the split"
    )]
    OverCap { length: usize, cap: usize },
    #[error("the skill has no `description` that Claude Code can read; add or repair it")]
    NoDescription,
    #[error("`{0}` is written in a way that cannot be edited safely; make it one plain or quoted string")]
    Uneditable(&'static str),
    #[error("a suggest sentence needs a name of letters, digits and hyphens; use `route` instead")]
    UnsuggestableName,
    #[error("its {0} is someone else's and was kept; check that it agrees with the ruling")]
    NotOurs(BakedPart),
}

impl Skip {
    /// Whether the text was written all the same, and there is only something to know about it.
    pub fn is_note(&self) -> bool {
        matches!(self, Skip::NotOurs(_))
    }

    /// The precondition that this row fails whatever its files hold.
    pub fn of(row: &Row) -> Option<Skip> {
        match (row.component.kind, row.observation.class) {
            (Kind::Agent, _) => Some(Skip::Agent),
            (Kind::Command, _) => Some(Skip::Command),
            _ if row.retired.is_some() => Some(Skip::Retired),
            (_, ObservationClass::Extraction) => (row.verdict == Verdict::Defer).then_some(Skip::Defer),
            (_, other) => Some(Skip::NotAnExtraction(other)),
        }
    }
}

/// The parts that `apply` has yet to write for this row.
pub fn missing_parts(row: &Row) -> impl Iterator<Item = BakedPart> {
    let is_missing = |part: &BakedPart| Skip::of(row).is_none() && part.suits(row) && !part.is_in(row.baked);
    BakedPart::ALL.into_iter().filter(is_missing)
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{pair}: {why}")]
pub struct Skipped {
    pub pair: Pair,
    pub why: Skip,
}
