//! Why a row gets less text than was asked for.

use std::path::PathBuf;

use super::destination::GeneratedSign;
use super::part::BakedPart;
use super::wording::{self, Templates};
use crate::model::{Kind, ObservationClass, Pair, Row, Verdict};
use crate::sys::text;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Skip {
    #[error("there is no verdict on this pair; rule on it first")]
    NoRow,
    #[error("its verdict is `defer`, which is never written into a skill")]
    Defer,
    #[error("the built-in was not seen in a build of Claude Code (its observation is `{0}`)")]
    NotAnExtraction(ObservationClass),
    #[error("nothing is written into an agent, as its prompt loads after the routing is done")]
    Agent,
    #[error("nothing is written into a command")]
    Command,
    #[error("the component is retired")]
    Retired,
    #[error("this verdict is marked to stay out of the skill")]
    OptedOut,
    #[error("this repository writes nothing into skills (`bake = \"never\"` in .skillvet.toml)")]
    Never,
    #[error(
        "{} is generated ({sign}), so the verdict is only recorded; to write it into the file's source, name that as `source` in .skillvet.toml",
        text::slashed(path)
    )]
    Generated { path: PathBuf, sign: GeneratedSign },
    #[error("the component is not in this repository; re-point or delete the ruling")]
    NoComponent,
    #[error("it has no routing split; say what the built-in is for and what your skill is for")]
    NoSplit,
    #[error(
        "even the shortest phrase would make the description {length} characters, over the limit of {limit}; shorten the description"
    )]
    OverLimit { length: usize, limit: usize },
    #[error(
        "even the shortest phrase would make its listing entry {length} characters, over the cap of {cap}; shorten `description` or `when_to_use`"
    )]
    OverCap { length: usize, cap: usize },
    #[error("the skill has no `description` that Claude Code can read; add or repair it")]
    NoDescription,
    #[error(
        "`description` is written in a way that cannot be edited safely; make it one plain or quoted string"
    )]
    Uneditable,
    #[error("a suggest sentence needs a name of letters, digits and hyphens; use `route` instead")]
    UnsuggestableName,
    #[error("its {0} is someone else's and was kept; check that it agrees with the ruling")]
    NotOurs(BakedPart),
    #[error("the text is in {}; regenerate {} from it", text::slashed(from), text::slashed(skill))]
    Regenerate { from: PathBuf, skill: PathBuf },
    #[error("the skill has copies that were left as they are: {}", text::list(.0.iter().map(|it| text::slashed(it))))]
    Mirrors(Vec<PathBuf>),
    #[error(
        "the code fence or comment at line {0} is never closed and would swallow the Boundary section, so that is not at the end; close it, and you may move the section"
    )]
    NeverClosed(usize),
}

impl Skip {
    /// Whether the text was written all the same, and there is only something to know about it.
    pub fn is_note(&self) -> bool {
        matches!(self, Skip::NotOurs(_) | Skip::Regenerate { .. } | Skip::Mirrors(_) | Skip::NeverClosed(_))
    }

    /// The precondition that this row fails whatever its files hold.
    pub fn of(row: &Row) -> Option<Skip> {
        match (row.component.kind, row.observation.class) {
            (Kind::Agent, _) => Some(Skip::Agent),
            (Kind::Command, _) => Some(Skip::Command),
            _ if row.retired.is_some() => Some(Skip::Retired),
            _ if row.no_bake => Some(Skip::OptedOut),
            (_, ObservationClass::Extraction) => (row.verdict == Verdict::Defer).then_some(Skip::Defer),
            (_, other) => Some(Skip::NotAnExtraction(other)),
        }
    }
}

/// The parts that this row may have and does not.
pub fn missing_parts(row: &Row) -> impl Iterator<Item = BakedPart> {
    let is_missing = |part: &BakedPart| Skip::of(row).is_none() && part.suits(row) && !part.is_in(row.baked);
    BakedPart::ALL.into_iter().filter(is_missing)
}

/// Whether the row has as much of a routing split as the part needs.
pub fn can_word(part: BakedPart, row: &Row, templates: &Templates) -> bool {
    match part {
        BakedPart::Phrase => wording::can_phrase(templates, row),
        BakedPart::Boundary => true,
        BakedPart::Step => wording::step(templates, row).is_some(),
        BakedPart::Suggestion => wording::can_suggest(row),
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{pair}: {why}")]
pub struct Skipped {
    pub pair: Pair,
    pub why: Skip,
}
