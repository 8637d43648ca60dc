//! A graded pair, and what the grade rests on.

use schemars::JsonSchema;
use serde::Serialize;
use strum::Display;

use super::rules;
use crate::model::markdown::prose;
use crate::model::{Facts, Finding, Kind, Place};

/// Best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display)]
pub enum Grade {
    #[strum(to_string = "★★★")]
    Three,
    #[strum(to_string = "★★")]
    Two,
    #[strum(to_string = "★")]
    One,
    /// They chain, and get in each other's way.
    #[strum(to_string = "⚠★")]
    Risky,
}

impl Grade {
    pub fn lowered(self) -> Grade {
        match self {
            Grade::Three => Grade::Two,
            Grade::Two | Grade::One => Grade::One,
            Grade::Risky => Grade::Risky,
        }
    }
}

/// What a piece of evidence shows. Those that raise a grade come first, strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema, Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Basis {
    Call,
    File,
    Sequence,
    Artefact,
    Mention,
    Stage,
    SharedWrite,
    Collision,
    WorkingFolder,
    Exclusive,
    NotInstalled,
}

impl Basis {
    /// Whether it is one side's text naming the other.
    pub fn is_a_name(self) -> bool {
        matches!(self, Basis::Call | Basis::Sequence | Basis::Mention)
    }

    /// Whether it is our reading of two descriptions.
    pub fn is_inferred(self) -> bool {
        matches!(self, Basis::Artefact | Basis::Stage)
    }
}

/// One line of one file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Evidence {
    #[serde(rename = "kind")]
    pub basis: Basis,
    /// What the line is taken to show.
    pub claim: String,
    #[serde(flatten)]
    pub place: Place,
    /// The sentence, in its author's words.
    pub quote: String,
}

/// How one side of a pair is started.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display)]
pub enum Callee {
    #[strum(to_string = "{0}")]
    Component(Kind),
    #[strum(to_string = "mcp")]
    McpServer,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChainEnd {
    /// As Claude Code names it.
    pub name: String,
    /// What 0.1.0 called it. Decisions are still filed under that.
    pub former_name: String,
    pub plugin: String,
    pub callee: Callee,
    /// What to type or ask for to start it.
    pub invocation: String,
    /// Copies of it in other plugins, which would serve as well.
    pub copies: Vec<String>,
}

/// In the order in which pairs are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// Neither names the other.
    Discovered,
    /// One names the other, so its author knows.
    Wired,
    /// They only change one file. That is never proposed, but 0.1.0 did, and decisions on it still show.
    Clashing,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Chain {
    /// The caller, or the one that runs first.
    pub a: ChainEnd,
    pub b: ChainEnd,
    pub standing: Standing,
    pub grade: Grade,
    /// Why they chain, in a few words.
    pub summary: String,
    /// Never empty; the strongest first.
    pub evidence: Vec<Evidence>,
    /// How to keep clear of whatever lowered the grade.
    pub avoid: Vec<String>,
}

impl Chain {
    /// What a decision on it is filed under.
    pub fn name(&self) -> String {
        name_of(&self.a.name, &self.b.name)
    }

    /// The pair as something to rule on. The ruling outlasts edits, so no pair is proposed twice.
    pub fn finding(&self) -> Finding {
        let wired = if self.standing == Standing::Wired { ", already wired" } else { "" };
        let detail = format!("{} {} then {}{wired}: {}.", self.grade, self.a.name, self.b.name, self.summary);
        let mut finding = Finding::new(&rules::PAIR, self.name(), Facts::none(), detail)
            .formerly(&rules::PAIR, name_of(&self.a.former_name, &self.b.former_name));
        finding.places = self.evidence.iter().map(|evidence| evidence.place.clone()).collect();
        finding.places.dedup();
        finding
    }

    /// How to chain a ★★★ pair, as Markdown to paste into a `CLAUDE.md`.
    pub fn note(&self) -> Option<String> {
        let basis = self.evidence.first().filter(|_| self.grade == Grade::Three)?.basis;
        let (first, second) = (&self.a.invocation, &self.b.invocation);
        let next = match basis {
            Basis::Call => format!("When it reaches that step, let it use {second}"),
            Basis::File => format!("When that file is written, use {second} from the same folder"),
            _ => format!("When it is done, use {second} and point it at the result"),
        };
        Some(format!(
            "### {}\n\n{}\n\n1. {}\n2. {}\n",
            prose(&format!("Chain `{}` with `{}`", self.a.name, self.b.name)),
            prose(&format!("Why: {}.", self.summary)),
            prose(&format!("Start with {first}.")),
            prose(&format!("{next}.")),
        ))
    }
}

/// The same whichever is named first, so that a pair which turns round is still the same pair.
pub fn name_of(one: &str, other: &str) -> String {
    format!("{} + {}", one.min(other), one.max(other))
}

/// One reason to pair two members, by their places in the pool.
#[derive(Clone, Debug)]
pub(super) struct Link {
    pub from: usize,
    pub to: usize,
    pub basis: Basis,
    pub grade: Grade,
    /// Orders the links of one basis, from 0 to 1. At 0 it only restates the frontmatter, and is listed last.
    pub weight: f64,
    pub summary: String,
    pub evidence: Vec<Evidence>,
}
