//! Where in plan, build, verify and ship a component works, and on what subject.

use std::collections::{BTreeMap, BTreeSet};

use strum::Display;

use super::pair::{Basis, Grade, Link};
use super::pool::{Member, Pool};
use super::words::{self, Words};
use crate::audit::grouping::group_pairs;
use crate::rank;

/// The least share of their descriptions' subject words that two components have in common.
const NEAR_SUBJECT: f64 = 0.25;
/// The most components that are looked at for one word of a subject.
const MOST_PER_WORD: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Stage {
    Plan,
    Build,
    Verify,
    Ship,
}

static PLAN: Words = Words::any_form(
    "plan planner design designer architect architecture brainstorm spec specify scope ideate outline \
     requirement strategist",
);
static BUILD: Words = Words::any_form(
    "implement implementation implementer execute develop developer development scaffold coder builder \
     generator writer refactor simplify fix",
);
/// These build, unless what they make belongs to another stage, as in "write tests".
static MAKE: Words = Words::any_form("create write generate build draft produce author");
static VERIFY: Words = Words::any_form(
    "verify verification verifier test tester review reviewer audit auditor validate validation \
     validator check checker lint linter scan scanner qa evaluate inspect",
);
static EXAMINE: Words = Words::exactly("analyze analyzes audit audits review reviews verify verifies");
static SHIP: Words = Words::any_form(
    "ship deploy deployment deployer release publish publisher commit merge push rollout finish",
);
/// Words that would fit a component of any subject.
static NO_SUBJECT: Words = Words::any_form(
    "a an the and or of for to in on at by with from into as is are be it its this that these those when \
     you your use user ask any all each new before after not no via across per than then their they \
     has have will can should must also only such like more other over up out if while through including \
     skill agent command plugin tool toolkit kit workflow automation automate pattern practice best expert \
     master specialist specialize specializing pro engineer engineering comprehensive modern advanced \
     production ready proactively handle need want help work task project code codebase software system \
     application app feature change file run make set setup add get provide support manage management \
     strategy guide template framework base based complete full multi step end quality analysis analyze \
     optimize optimization performance ai claude developer dev essential core general helper utility \
     collaboration productivity git github pr ci tdd debug ideation",
);

fn stage_of_word(word: &str) -> Option<Stage> {
    let stages =
        [(&PLAN, Stage::Plan), (&BUILD, Stage::Build), (&VERIFY, Stage::Verify), (&SHIP, Stage::Ship)];
    stages.into_iter().find(|(words, _)| words.has(word)).map(|(_, stage)| stage)
}

/// The stage of the first word that has one, among the opening words of a phrase.
fn stage_of_phrase(words: &[String]) -> Option<Stage> {
    let at = words.iter().take(6).position(|word| MAKE.has(word) || stage_of_word(word).is_some())?;
    let mut object = words[at + 1..].iter().take(4).take_while(|word| !ends_object(word));
    stage_of_word(&words[at]).or_else(|| object.find_map(|word| stage_of_word(word))).or(Some(Stage::Build))
}

fn ends_object(word: &str) -> bool {
    matches!(word, "for" | "from" | "with" | "and" | "to" | "that" | "in" | "using")
}

pub fn is_subject(word: &str) -> bool {
    word.len() > 1
        && word.contains(char::is_alphabetic)
        && !NO_SUBJECT.has(word)
        && !MAKE.has(word)
        && stage_of_word(word).is_none()
}

/// An orchestrator plans, builds and checks by itself, so nothing is to be inferred before or after it.
pub fn runs_every_stage(member: &Member) -> bool {
    let opening = words::lowered(member.opening());
    let whole = opening.windows(3).any(|three| three == ["end", "to", "end"]);
    opening.first().is_some_and(|verb| verb.starts_with("orchestrat"))
        || (whole
            && opening.iter().any(|word| matches!(word.as_str(), "pipeline" | "workflow" | "lifecycle")))
}

/// A name that opens with a verb is a phrase (`executing-plans`); any other ends in its head.
pub fn stage(member: &Member) -> Option<Stage> {
    let name = words::lowered(own_name(member));
    let by_name = match name.first() {
        Some(first) if first.ends_with("ing") || MAKE.has(first) => stage_of_phrase(&name),
        _ => name.iter().rev().find_map(|word| stage_of_word(word)),
    };
    let opening = words::lowered(member.opening());
    let verb = opening.first().filter(|verb| MAKE.has(verb) || stage_of_word(verb).is_some());
    match (by_name, verb.and_then(|_| stage_of_phrase(&opening))) {
        _ if runs_every_stage(member) => None,
        _ if EXAMINE.among(opening.first()) => Some(Stage::Verify),
        (Some(named), Some(said)) if named != said => None,
        (named, said) => named.or(said),
    }
}

/// Some authors put the plugin's name in front of each of its agents.
fn own_name(member: &Member) -> &str {
    let rest = member.name.strip_prefix(&member.plugin).and_then(|rest| rest.strip_prefix('-'));
    rest.filter(|rest| rest.contains('-')).unwrap_or(&member.name)
}

/// What a member works on.
pub struct Subject {
    /// By their stems, the words that its author chose for it: in its name, or else as keywords.
    named: BTreeMap<String, String>,
    /// The stems of those and of its description.
    described: BTreeSet<String>,
}

impl Subject {
    pub fn of(pool: &Pool, member: &Member) -> Subject {
        let stemmed = |text: &str| -> BTreeMap<String, String> {
            let subjects = words::lowered(text).into_iter().filter(|word| is_subject(word));
            subjects.filter_map(|word| Some((rank::stems(&word).into_iter().next()?, word))).collect()
        };
        let mut named = stemmed(own_name(member));
        let described = stemmed(&member.affirmed());
        if named.is_empty() && described.len() < 2 {
            named = stemmed(&pool.keywords(member).join(" "));
        }
        Subject { described: described.into_keys().chain(named.keys().cloned()).collect(), named }
    }

    /// How close two subjects are, from 0 to 1. `None` unless one's name holds all of the other's and their
    /// descriptions agree: a KPI dashboard is no Grafana dashboard, and one word alone is often a pun.
    pub fn closeness(&self, other: &Subject) -> Option<f64> {
        let (common, narrower) = (self.common(other).count(), self.named.len().min(other.named.len()));
        if common == 0 || common < narrower {
            return None;
        }
        let both = self.described.intersection(&other.described).count();
        let closeness = both as f64 / ((self.described.len() * other.described.len()) as f64).sqrt();
        (both > 1 && closeness >= NEAR_SUBJECT).then_some(closeness)
    }

    fn common(&self, other: &Subject) -> impl Iterator<Item = &str> {
        self.named.iter().filter(|(stem, _)| other.named.contains_key(*stem)).map(|(_, word)| word.as_str())
    }
}

/// For each member, the closest that works on its subject at the next stage. None follows two.
pub fn links(pool: &Pool, stages: &[Option<Stage>], subjects: &[Subject]) -> Vec<Link> {
    let staged = || pool.originals().filter_map(|index| Some((index, stages[index]?)));
    let by_word = group_pairs(staged().flat_map(|(index, stage)| {
        subjects[index].named.keys().map(move |stem| ((stem, stage as u8), (index, stage)))
    }));
    let link = |(from, first): (usize, Stage)| {
        let ours = &subjects[from];
        let later = ours.named.keys().filter_map(|stem| by_word.get(&(stem, first as u8 + 1)));
        let later = later.flat_map(|all| all.iter().take(MOST_PER_WORD));
        let near = later.filter_map(|&(to, second)| Some((to, second, ours.closeness(&subjects[to])?)));
        let (to, second, weight) =
            near.filter(|&(to, ..)| pool.may_infer(from, to)).min_by(|x, y| y.2.total_cmp(&x.2))?;
        let theirs = &subjects[to];
        let grade = if ours.named.len() == theirs.named.len() { Grade::Three } else { Grade::Two };
        let common = Vec::from_iter(ours.common(theirs).take(3)).join(", ");
        let cite = |(index, stage): (usize, Stage)| {
            let member = &pool.members[index];
            member.cite_description(Basis::Stage, format!("{} is at the {stage} stage", member.name))
        };
        let summary = format!("{first}, then {second}, on one subject ({common})");
        let evidence = [(from, first), (to, second)].map(cite).into();
        Some(Link { from, to, basis: Basis::Stage, grade, weight, summary, evidence })
    };
    let mut links: Vec<Link> = staged().filter_map(link).collect();
    // A marketplace may have one architect in six versions, and the closest stands for them.
    links.sort_by(|x, y| (x.to, x.grade).cmp(&(y.to, y.grade)).then(y.weight.total_cmp(&x.weight)));
    links.dedup_by_key(|link| link.to);
    links
}
