//! What a person decided, in the words of a commit message.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::model::{ComponentId, Pair, Verdict};
use crate::sys::git::commit::SUBJECT_LENGTH;
use crate::sys::text;

/// The most names in one list of a summary.
const NAMED: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Ruled(Verdict),
    Dismissed,
    Reverified,
    Deleted,
}

#[derive(Clone, Debug)]
pub struct Decided {
    pub pair: Pair,
    pub outcome: Outcome,
}

impl Outcome {
    pub(super) fn of(self, pairs: &[Pair]) -> impl Iterator<Item = Decided> {
        pairs.iter().map(move |pair| Decided { pair: pair.clone(), outcome: self })
    }

    fn verb(self) -> &'static str {
        match self {
            Outcome::Ruled(_) => "rule",
            Outcome::Dismissed => "dismiss",
            Outcome::Reverified => "re-verify",
            Outcome::Deleted => "delete the ruling on",
        }
    }

    fn clause(self, ours: &str, theirs: &str) -> String {
        let verdict = if let Outcome::Ruled(verdict) = self { format!(": {verdict}") } else { String::new() };
        format!("{} {ours} against {theirs}{verdict}", self.verb())
    }
}

/// Each name once, and past `most` a count.
fn named(most: usize, names: impl Iterator<Item = String>) -> String {
    let mut seen = FxHashSet::default();
    text::list_first(most, names.filter(|name| seen.insert(name.clone())))
}

/// One step in a line, as in "Rule a:b against pr and commit: complementary; dismiss a:b against diff".
pub(super) fn summary(decided: &[Decided]) -> String {
    let clause = |same: &[Decided]| {
        let ours = named(NAMED, same.iter().map(|one| one.pair.component.label()));
        let theirs = named(NAMED, same.iter().map(|one| one.pair.native.clone()));
        let is_shared =
            |side: fn(&Pair, &Pair) -> bool| same.iter().all(|one| side(&one.pair, &same[0].pair));
        // Two lists would read as each of ours against each of theirs.
        let is_plain = is_shared(|a, b| a.component == b.component) || is_shared(|a, b| a.native == b.native);
        same[0].outcome.clause(&ours, &if is_plain { theirs } else { "their built-ins".to_owned() })
    };
    let clauses: Vec<String> = decided.chunk_by(|a, b| a.outcome == b.outcome).map(clause).collect();
    text::capitalised(&clauses.join("; "))
}

/// A subject that names as much as fits, and a body that names the rest. `others` are the summaries
/// of the steps that decided no pair.
pub(super) fn commit_message<'a>(decided: impl Iterator<Item = &'a Decided>, others: &[String]) -> String {
    // Only the last word on a pair is in the commit.
    let last: BTreeMap<&Pair, Outcome> = decided.map(|one| (&one.pair, one.outcome)).collect();
    let mut cases: BTreeMap<(Outcome, &ComponentId), Vec<&str>> = BTreeMap::new();
    for (pair, outcome) in last {
        cases.entry((outcome, &pair.component)).or_default().push(&pair.native);
    }
    let line = |((outcome, ours), theirs): (&(Outcome, &ComponentId), &Vec<&str>)| {
        text::capitalised(&outcome.clause(&ours.label(), &text::list_first(usize::MAX, theirs)))
    };
    let lines: Vec<String> = cases.iter().map(line).chain(others.iter().cloned()).collect();
    if let [only] = &lines[..]
        && (cases.is_empty() || only.chars().count() <= SUBJECT_LENGTH)
    {
        return only.clone();
    }
    let body: String = lines.iter().map(|line| format!("\n- {}", text::one_line(line))).collect();
    format!("{}\n{body}", text::one_line(&subject(&cases, others)))
}

fn subject(cases: &BTreeMap<(Outcome, &ComponentId), Vec<&str>>, others: &[String]) -> String {
    let cases: Vec<_> = cases.iter().collect();
    let by_verb = || cases.chunk_by(|((a, _), _), ((b, _), _)| a.verb() == b.verb());
    let wording = |names: usize, others_named: usize| {
        let clauses = by_verb().map(|same| {
            let ((outcome, _), _) = same[0];
            let pairs = text::count(same.iter().map(|(_, theirs)| theirs.len()).sum(), "pair");
            let ours = named(names, same.iter().map(|((_, ours), _)| ours.name.clone()));
            match outcome {
                Outcome::Ruled(_) => format!("rule on {}", if names == 0 { pairs } else { ours }),
                _ if names == 0 || by_verb().count() > 1 => format!("{} {pairs}", outcome.verb()),
                _ => format!("{} {pairs} of {ours}", outcome.verb()),
            }
        });
        let lowered = |summary: &String| {
            let (verb, rest) = summary.split_once(' ').unwrap_or((summary, ""));
            format!("{} {rest}", verb.to_lowercase())
        };
        let left = others.len() - others_named;
        let more = (left > 0).then(|| format!("make {}", text::count(left, "other change")));
        let clauses = clauses.chain(others[..others_named].iter().map(lowered)).chain(more);
        text::capitalised(&clauses.collect::<Vec<_>>().join("; "))
    };
    let least = usize::from(cases.is_empty()).min(others.len());
    let steps = (least..=others.len().min(NAMED)).rev();
    let named = steps.flat_map(|steps| (1..=NAMED).rev().map(move |names| (names, steps)));
    let mut wordings = named.map(|(names, steps)| wording(names, steps));
    wordings.find(|subject| subject.chars().count() <= SUBJECT_LENGTH).unwrap_or_else(|| wording(0, least))
}
