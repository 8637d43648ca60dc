//! Where in plan, build, verify and ship a component works, and on what subject.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use strum::Display;

use super::pair::{Basis, Grade, Link};
use super::pool::{Member, Pool};
use super::words::{self, Words};
use crate::rank;

/// How close two subjects must be for ★★★, and to count at all, as the cosine of their words.
const SAME_DOMAIN: f64 = 0.50;
const NEAR_DOMAIN: f64 = 0.35;
/// The most followers proposed for one component on stages alone.
const MOST_FOLLOWERS: usize = 2;
/// The most components that are looked at for one word of a subject.
const MOST_PER_WORD: usize = 200;
const NAME_WEIGHT: f64 = 3.0;
const OPENING_WEIGHT: f64 = 2.0;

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
    let name = words::lowered(&member.name);
    let by_name = match name.first() {
        Some(first) if first.ends_with("ing") || MAKE.has(first) => stage_of_phrase(&name),
        _ => name.iter().rev().find_map(|word| stage_of_word(word)),
    };
    let opening = words::lowered(member.opening());
    // "Use when you have a spec" tells what comes before it, not what it does.
    let told = !opening.iter().take(6).any(|word| matches!(word.as_str(), "have" | "before" | "after"));
    match opening.first().map(String::as_str) {
        _ if runs_every_stage(member) => None,
        // What it says that it does counts for more than a fanciful name.
        Some(verb) if EXAMINE.has(verb) => Some(Stage::Verify),
        _ => by_name.or_else(|| stage_of_phrase(&opening).filter(|_| told)),
    }
}

/// The words of each member's subject, weighted so that the dot product of two is their cosine.
pub struct Domains(Vec<BTreeMap<String, SubjectWord>>);

struct SubjectWord {
    word: String,
    weight: f64,
    /// In its name or its manifest, where a word is chosen and not just used.
    declared: bool,
}

impl Domains {
    pub fn new(pool: &Pool) -> Domains {
        let mut stems: FxHashMap<String, Option<String>> = FxHashMap::default();
        let mut domains: Vec<BTreeMap<String, SubjectWord>> = Vec::with_capacity(pool.members.len());
        let mut members_with: FxHashMap<String, f64> = FxHashMap::default();
        for member in &pool.members {
            let (description, keywords) = (member.affirmed(), pool.keywords(member).join(" "));
            let parts = [
                (member.name.as_str(), NAME_WEIGHT, true),
                (member.opening(), OPENING_WEIGHT, false),
                (&description, 1.0, false),
                (&keywords, OPENING_WEIGHT, true),
            ];
            let mut terms: BTreeMap<String, SubjectWord> = BTreeMap::new();
            for (text, weight, declared) in parts {
                for word in words::lowered(text).into_iter().filter(|word| is_subject(word)) {
                    let stem =
                        stems.entry(word.clone()).or_insert_with(|| rank::stems(&word).into_iter().next());
                    let Some(stem) = stem.clone() else { continue };
                    let term = terms.entry(stem).or_insert(SubjectWord { word, weight, declared });
                    (term.weight, term.declared) = (term.weight.max(weight), term.declared || declared);
                }
            }
            terms.keys().for_each(|stem| *members_with.entry(stem.clone()).or_default() += 1.0);
            domains.push(terms);
        }
        // Among a handful of components every shared word is common, so pretend that there are more.
        let population = pool.members.len() as f64 + 100.0;
        for terms in &mut domains {
            terms.iter_mut().for_each(|(stem, term)| term.weight *= (population / members_with[stem]).ln());
            let length = terms.values().map(|term| term.weight.powi(2)).sum::<f64>().sqrt();
            terms.values_mut().for_each(|term| term.weight /= length);
        }
        Domains(domains)
    }

    /// How close two subjects are, with the shared words, weightiest first. `None` unless they are near.
    pub fn shared(&self, a: usize, b: usize) -> Option<(f64, Vec<&str>)> {
        let both = self.0[a].iter().filter_map(|(stem, ours)| Some((ours, self.0[b].get(stem)?)));
        let mut both: Vec<(&SubjectWord, &SubjectWord)> = both.collect();
        both.sort_by(|x, y| (y.0.weight * y.1.weight).total_cmp(&(x.0.weight * x.1.weight)));
        let closeness: f64 = both.iter().map(|(ours, theirs)| ours.weight * theirs.weight).sum();
        // One word alone is often a pun: a rate `limit`, a position `limit`.
        let sure = both.len() > 1 || both.iter().any(|(ours, theirs)| ours.declared && theirs.declared);
        let words = both.iter().take(3).map(|(ours, _)| ours.word.as_str());
        (sure && closeness >= NEAR_DOMAIN).then(|| (closeness, words.collect()))
    }
}

/// For each member, the best few that work on its subject at a later stage.
pub fn links(pool: &Pool, stages: &[Option<Stage>], domains: &Domains) -> Vec<Link> {
    let staged = || pool.originals().filter_map(|index| Some((index, stages[index]?)));
    // For a word and a stage, the members that have the word and work at a later stage.
    let mut later: FxHashMap<(&str, Stage), Vec<_>> = FxHashMap::default();
    for (index, stage) in staged() {
        for (stem, term) in &domains.0[index] {
            for earlier in [Stage::Plan, Stage::Build, Stage::Verify].into_iter().filter(|&it| it < stage) {
                later.entry((stem, earlier)).or_default().push((index, stage, term.weight));
            }
        }
    }
    let mut links = Vec::new();
    for (from, first) in staged() {
        let mut near: FxHashMap<(usize, Stage), f64> = FxHashMap::default();
        for (stem, term) in &domains.0[from] {
            let later = later.get(&(stem.as_str(), first)).into_iter().flatten();
            for &(to, stage, weight) in later.take(MOST_PER_WORD) {
                *near.entry((to, stage)).or_default() += weight * term.weight;
            }
        }
        let mut near: Vec<_> = near.into_iter().filter(|&(_, score)| score >= NEAR_DOMAIN).collect();
        near.sort_by(|(x, ours), (y, theirs)| x.1.cmp(&y.1).then(theirs.total_cmp(ours)).then(x.cmp(y)));
        let followers = near.into_iter().filter(|&((to, _), _)| pool.may_infer(from, to));
        let found = followers.filter_map(|(follower, _)| link(pool, domains, [(from, first), follower]));
        links.extend(found.take(MOST_FOLLOWERS));
    }
    links
}

fn link(pool: &Pool, domains: &Domains, ends: [(usize, Stage); 2]) -> Option<Link> {
    let [(from, first), (to, second)] = ends;
    let (weight, shared) = domains.shared(from, to)?;
    let grade = match (second as u8 - first as u8 == 1, weight >= SAME_DOMAIN) {
        (true, true) => Grade::Three,
        (true, false) => Grade::Two,
        (false, true) => Grade::One,
        (false, false) => return None,
    };
    let summary = format!("{first}, then {second}, in one domain ({})", shared.join(", "));
    let cite = |(index, stage): (usize, Stage)| {
        let member = &pool.members[index];
        member.cite_description(Basis::Stage, format!("{} is at the {stage} stage", member.name))
    };
    Some(Link { from, to, basis: Basis::Stage, grade, weight, summary, evidence: ends.map(cite).into() })
}
