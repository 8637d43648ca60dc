//! What a component hands on or takes over that has no fixed path: a plan, a change, a pull request.
//!
//! A description is read as cue and noun: "*execute* a *plan*", "*open* a *PR*", "*after* *implementation*".
//! Such nouns fit any subject, so two components meet at one only if both are general-purpose or
//! their subjects are near.

use rustc_hash::FxHashMap;
use strum::Display;

use super::asides;
use super::files::{self, Access, Touch};
use super::pair::{Basis, Evidence, Grade, Link};
use super::pool::{Member, Pool};
use super::stages::{self, Stage, Subject};
use super::words::{self, NEGATION, Words};
use crate::audit::grouping::group;

/// How many words before a noun its cue may stand.
const CUE_REACH: usize = 6;
/// The most partners for one component, on each side of one artefact.
const MOST_PARTNERS: usize = 3;
/// The most components that are looked at on each side of one artefact.
const MOST_CANDIDATES: usize = 60;

/// The most definite first: a plan is one document, while anything may change code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display)]
enum Artefact {
    #[strum(to_string = "a plan")]
    Plan,
    #[strum(to_string = "a spec")]
    Spec,
    #[strum(to_string = "review feedback")]
    Feedback,
    #[strum(to_string = "failing tests")]
    FailingTests,
    #[strum(to_string = "a pull request")]
    PullRequest,
    #[strum(to_string = "a commit")]
    Commit,
    #[strum(to_string = "a code change")]
    Change,
}

/// Longer phrases come before those that they start or end with.
const NOUNS: [(Artefact, &[&str]); 7] = [
    (Artefact::Plan, &["implementation plan", "plan"]),
    (Artefact::Spec, &["design doc", "design document", "spec", "specification", "requirements", "prd"]),
    (Artefact::Feedback, &["code review feedback", "review feedback", "review comment", "review finding"]),
    (Artefact::FailingTests, &["failing test"]),
    (Artefact::PullRequest, &["pull request", "pr"]),
    (Artefact::Commit, &["git commit", "committing"]),
    (Artefact::Change, &["code change", "implementation", "code", "change", "diff", "work"]),
];

static MAKES: Words = Words::any_form("create write generate produce draft emit save open into");
static TAKES: Words = Words::exactly(
    "read reads reading execute executes executing implement implements implementing review reviews \
     reviewing from have given receive receives receiving address addresses addressing resolve resolves \
     resolving watch watches follow follows verify verifies verifying simplify simplifies commit commits \
     after make",
);
/// What may stand between a cue and its noun without narrowing the noun, as `test` does in "test plan".
static PLAIN: Words = Words::exactly(
    "a an the this that any all or and of your written existing approved structured detailed complete \
     comprehensive concrete step by open new current recent recently changed staged unstaged validated \
     right sized technical product feature user intent github implementation",
);
/// What may follow a noun without taking over as the head, as `mode` does in "plan mode".
static AFTER_NOUN: Words = Words::exactly(
    "to for with from or and in on that is are before after until since by only path file document \
     when into as against pass meets",
);
/// In "after creating a PR", somebody else has made it.
static ALREADY: Words = Words::exactly("after once has just already");
static DONE: Words = Words::exactly("complete done finished ready");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
#[strum(serialize_all = "lowercase")]
enum Role {
    Makes,
    Takes,
    /// "Use before opening a PR": it comes ahead of whatever makes one.
    #[strum(to_string = "comes before")]
    Precedes,
}

/// What one member does with one artefact.
struct Dealing {
    member: usize,
    artefact: Artefact,
    role: Role,
    /// Said in so many words, and not just implied by its stage.
    explicit: bool,
    evidence: Evidence,
}

pub fn links(
    pool: &Pool,
    stages: &[Option<Stage>],
    subjects: &[Subject],
    touches: &[Vec<Touch>],
) -> Vec<Link> {
    let members = pool.originals().filter(|&index| !stages::runs_every_stage(&pool.members[index]));
    let dealings = members.flat_map(|index| dealings(pool, index, stages[index], &touches[index]));
    let general: Vec<bool> =
        pool.members.iter().zip(stages).map(|(member, &stage)| is_general(pool, member, stage)).collect();
    let mut links = Vec::new();
    for dealings in group(dealings, |dealing| Some(dealing.artefact)).values() {
        let with = |role| dealings.iter().filter(move |one| one.role == role).take(MOST_CANDIDATES);
        // One that makes the artefact itself has no need of another's.
        let needs = |one: &&Dealing| {
            one.role == Role::Makes || with(Role::Makes).all(|maker| maker.member != one.member)
        };
        let mut found = Vec::new();
        for (first, second) in [(Role::Makes, Role::Takes), (Role::Precedes, Role::Makes)] {
            let fits = |from: usize, to: usize| {
                let same_subject =
                    (general[from] && general[to]) || subjects[from].closeness(&subjects[to]).is_some();
                // A way of building, such as writing tests first, does not come before another builder.
                let in_order = first == Role::Makes || stages[from].is_none() || stages[from] < stages[to];
                same_subject && in_order && pool.may_infer(from, to)
            };
            let seconds: Vec<&Dealing> = with(second).filter(needs).collect();
            for one in with(first).filter(needs) {
                let partners = seconds.iter().filter(|other| fits(one.member, other.member));
                found.extend(partners.map(|other| link(pool, one, other)));
            }
        }
        links.extend(best_few(found));
    }
    links
}

fn best_few(mut links: Vec<Link>) -> Vec<Link> {
    links.sort_by(|x, y| y.weight.total_cmp(&x.weight));
    let mut partners: FxHashMap<(usize, bool), usize> = FxHashMap::default();
    links.retain(|link| {
        let ends = [(link.from, true), (link.to, false)];
        let room = ends.iter().all(|end| partners.get(end).is_none_or(|&taken| taken < MOST_PARTNERS));
        ends.into_iter().filter(|_| room).for_each(|end| *partners.entry(end).or_default() += 1);
        room
    });
    links
}

fn link(pool: &Pool, first: &Dealing, second: &Dealing) -> Link {
    let (a, b, artefact) =
        (&pool.members[first.member].name, &pool.members[second.member].name, first.artefact);
    let summary = match first.role {
        Role::Precedes => format!("{a} is for use before {artefact}, which {b} makes"),
        _ => format!("{a} makes {artefact}, which {b} takes"),
    };
    let implied = [first, second].iter().filter(|dealing| !dealing.explicit).count();
    Link {
        from: first.member,
        to: second.member,
        basis: Basis::Artefact,
        grade: Grade::Three,
        weight: 1.0 - 0.1 * f64::from(artefact as u8) - 0.05 * implied as f64,
        summary,
        evidence: vec![first.evidence.clone(), second.evidence.clone()],
    }
}

fn dealings(pool: &Pool, index: usize, stage: Option<Stage>, touches: &[Touch]) -> Vec<Dealing> {
    let member = &pool.members[index];
    let mut dealings: Vec<Dealing> = Vec::new();
    let mut add = |artefact, role, explicit, written: Option<&Touch>| {
        let claim = format!("{} {role} {artefact}", member.name);
        let evidence = match written {
            Some(touch) => member.cite(Basis::Artefact, claim, touch.line, touch.quote.clone()),
            None => member.cite_description(Basis::Artefact, claim),
        };
        if !dealings.iter().any(|known| (known.artefact, known.role) == (artefact, role)) {
            dealings.push(Dealing { member: index, artefact, role, explicit, evidence });
        }
    };
    let mut said = said_in(asides::before_examples(&member.description));
    // A reviewer's description tells what the user has made, which is not its own work.
    said.retain(|&(_, role)| role != Role::Makes || stage != Some(Stage::Verify));
    // A step of its plugin's own pipeline takes only what the step before has left for it.
    if said.iter().any(|&(_, role)| role == Role::Takes) && files::has_private_folder(member) {
        said.retain(|&(_, role)| role != Role::Takes);
    }
    // A later stage may also write notes that it calls a plan; they are not what it is for.
    for touch in touches.iter().filter(|touch| touch.access == Access::Write && stage == Some(Stage::Plan)) {
        let written = said_in(touch.quote.split(&touch.place).next().unwrap_or_default());
        for (artefact, role) in written {
            if role == Role::Makes && artefact <= Artefact::Spec {
                add(artefact, role, true, Some(touch));
            }
        }
    }
    said.iter().for_each(|&(artefact, role)| add(artefact, role, true, None));
    let takes = |artefact| said.contains(&(artefact, Role::Takes));
    let reviews = words::split(&member.name).any(|word| word.starts_with("review"));
    if stage == Some(Stage::Build) && (takes(Artefact::Plan) || takes(Artefact::Spec)) {
        add(Artefact::Change, Role::Makes, false, None);
    } else if reviews && !takes(Artefact::Feedback) && words::split(&member.name).any(|word| word == "code") {
        add(Artefact::Feedback, Role::Makes, false, None);
        add(Artefact::Change, Role::Takes, false, None);
    }
    dealings
}

fn said_in(description: &str) -> Vec<(Artefact, Role)> {
    let mut said = Vec::new();
    for clause in description.split(['.', ';', '—']).flat_map(|part| part.split(" - ")) {
        // A comma ends a noun, so it stays as a word.
        let words = words::lowered(&clause.replace([',', ':', ')'], " or "));
        let affirmed = words.iter().position(|word| NEGATION.has(word)).unwrap_or(words.len());
        let words = &words[..affirmed];
        let mut at = 0;
        while at < words.len() {
            let Some((artefact, length)) = noun_at(&words[at..]) else {
                at += 1;
                continue;
            };
            said.extend(role_of(artefact, &words[..at], &words[at + length..]).map(|role| (artefact, role)));
            at += length;
        }
    }
    said
}

fn noun_at(words: &[String]) -> Option<(Artefact, usize)> {
    let is_form = |word: &str, part: &str| word == part || word.strip_suffix('s') == Some(part);
    let opens = |noun: &&&str| {
        let mut written = words.iter();
        noun.split(' ').all(|part| written.next().is_some_and(|word| is_form(word, part)))
    };
    NOUNS.iter().find_map(|&(artefact, nouns)| Some((artefact, nouns.iter().find(opens)?.split(' ').count())))
}

fn role_of(artefact: Artefact, before: &[String], after: &[String]) -> Option<Role> {
    if after.first().is_some_and(|next| !AFTER_NOUN.has(next)) {
        return None;
    }
    if matches!(after, [is, state, ..] if is == "is" && DONE.has(state)) {
        return Some(Role::Takes);
    }
    let near = &before[before.len().saturating_sub(CUE_REACH)..];
    let is_filler = |at: usize| {
        let next = near.get(at + 1).map(String::as_str);
        // In "review specs or plans" another noun is a sibling; in "PR feedback" it narrows.
        let sibling = matches!(next, Some("or" | "and")) && noun_at(&near[at..=at]).is_some();
        sibling || (PLAIN.has(&near[at]) && (near[at] != "open" || next != Some("a")))
    };
    let at = (0..near.len()).rfind(|&at| !is_filler(at))?;
    let ahead = near[..at].iter().any(|word| word == "before");
    match near[at].as_str() {
        // Nearly anything comes before some change to the code.
        "before" => (artefact != Artefact::Change).then_some(Role::Precedes),
        cue if MAKES.has(cue) && before.iter().any(|word| ALREADY.has(word)) => None,
        cue if MAKES.has(cue) && ahead => (artefact != Artefact::Change).then_some(Role::Precedes),
        // Making code is most components' business; only one that works from a plan hands a change on.
        cue if MAKES.has(cue) => (artefact != Artefact::Change).then_some(Role::Makes),
        "implement" | "implements" | "implementing" | "make" | "from" if artefact == Artefact::Change => None,
        cue => (TAKES.has(cue) && !ahead).then_some(Role::Takes),
    }
}

/// Whether nothing ties it to a subject: no word of its plugin's or its own name, and no name of a product.
fn is_general(pool: &Pool, member: &Member, stage: Option<Stage>) -> bool {
    let plugin = words::lowered(&format!("{} {}", member.plugin, pool.keywords(member).join(" ")));
    let own = words::lowered(&format!("{} {}", member.name, member.affirmed()));
    let names_subject = plugin.iter().any(|word| stages::is_subject(word) && own.contains(word));
    let mut inner = words::split(member.opening()).skip(1);
    let names_product =
        inner.any(|word| word.contains(char::is_uppercase) && stages::is_subject(&word.to_lowercase()));
    // A video plan is no plan for code, though a security review is a review of any.
    let opening = words::lowered(member.opening());
    let is_its_topic = |word: &String| stages::is_subject(word) && opening.contains(word);
    let is_narrow = stage != Some(Stage::Verify) && words::lowered(&member.name).iter().any(is_its_topic);
    !names_subject && !names_product && !is_narrow
}
