//! What a component hands on or takes over that has no fixed path: a plan, a change, a pull request.
//!
//! A description is read as cue and noun: "*execute* a *plan*", "*open* a *PR*", "*after* *implementation*".
//! Such nouns fit any subject, so two components meet at one only if both are general-purpose or
//! their subjects are near.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use strum::Display;

use super::files::{Access, Touch};
use super::pair::{Basis, Evidence, Grade, Link};
use super::pool::{Member, Pool};
use super::stages::{self, Domains, Stage};
use super::words::{self, NEGATION, Words};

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
const NOUNS: &[(&str, Artefact)] = &[
    ("implementation plan", Artefact::Plan),
    ("plan", Artefact::Plan),
    ("design doc", Artefact::Spec),
    ("design document", Artefact::Spec),
    ("spec", Artefact::Spec),
    ("specification", Artefact::Spec),
    ("requirements", Artefact::Spec),
    ("prd", Artefact::Spec),
    ("code review feedback", Artefact::Feedback),
    ("review feedback", Artefact::Feedback),
    ("review comment", Artefact::Feedback),
    ("review finding", Artefact::Feedback),
    ("failing test", Artefact::FailingTests),
    ("pull request", Artefact::PullRequest),
    ("pr", Artefact::PullRequest),
    ("git commit", Artefact::Commit),
    ("committing", Artefact::Commit),
    ("code change", Artefact::Change),
    ("implementation", Artefact::Change),
    ("code", Artefact::Change),
    ("change", Artefact::Change),
    ("diff", Artefact::Change),
    ("work", Artefact::Change),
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
static DONE: Words = Words::exactly("complete done finished ready");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Makes,
    Takes,
    /// "Use before opening a PR": it comes ahead of whatever makes one.
    Precedes,
}

#[derive(Clone, Debug)]
struct Claim {
    artefact: Artefact,
    role: Role,
    /// Said in so many words, and not just implied by its stage.
    explicit: bool,
    evidence: Evidence,
}

pub fn links(pool: &Pool, stages: &[Option<Stage>], domains: &Domains, touches: &[Vec<Touch>]) -> Vec<Link> {
    let mut by_artefact: BTreeMap<Artefact, Vec<(usize, Claim)>> = BTreeMap::new();
    for index in pool.originals().filter(|&index| !stages::runs_every_stage(&pool.members[index])) {
        for claim in claims(&pool.members[index], stages[index], &touches[index]) {
            by_artefact.entry(claim.artefact).or_default().push((index, claim));
        }
    }
    let general: Vec<bool> = pool.members.iter().map(|member| is_general(pool, member)).collect();
    let mut links = Vec::new();
    for (&artefact, claims) in &by_artefact {
        let with = |role| claims.iter().filter(move |(_, claim)| claim.role == role).take(MOST_CANDIDATES);
        let makes = |index: usize| with(Role::Makes).any(|&(maker, _)| maker == index);
        let mut found = Vec::new();
        for (first, second) in [(Role::Makes, Role::Takes), (Role::Precedes, Role::Makes)] {
            // One that makes the artefact itself has no need of another's.
            let needs = |(index, claim): &&(usize, Claim)| claim.role == Role::Makes || !makes(*index);
            let seconds: Vec<_> = with(second).filter(needs).collect();
            for one in with(first).filter(needs) {
                let fits = |other: &&&(usize, Claim)| {
                    let same_subject =
                        (general[one.0] && general[other.0]) || domains.shared(one.0, other.0).is_some();
                    // A way of building, such as writing tests first, does not come before another builder.
                    let in_order =
                        first == Role::Makes || stages[one.0].is_none() || stages[one.0] < stages[other.0];
                    same_subject && in_order && pool.may_infer(one.0, other.0)
                };
                found.extend(seconds.iter().filter(fits).map(|other| link(pool, artefact, one, other)));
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

fn link(
    pool: &Pool,
    artefact: Artefact,
    (from, first): &(usize, Claim),
    (to, second): &(usize, Claim),
) -> Link {
    let (a, b) = (&pool.members[*from].name, &pool.members[*to].name);
    let summary = match first.role {
        Role::Precedes => format!("{a} is for use before {artefact}, which {b} makes"),
        _ => format!("{a} makes {artefact}, which {b} takes"),
    };
    let implied = [first, second].iter().filter(|claim| !claim.explicit).count();
    Link {
        from: *from,
        to: *to,
        basis: Basis::Artefact,
        grade: Grade::Three,
        weight: 1.0 - 0.1 * f64::from(artefact as u8) - 0.05 * implied as f64,
        summary,
        evidence: vec![first.evidence.clone(), second.evidence.clone()],
    }
}

fn claims(member: &Member, stage: Option<Stage>, touches: &[Touch]) -> Vec<Claim> {
    let mut claims: Vec<Claim> = Vec::new();
    let mut add = |artefact, role, explicit, written: Option<&Touch>| {
        let verb = match role {
            Role::Makes => "makes",
            Role::Takes => "takes",
            Role::Precedes => "comes before",
        };
        let claim = format!("{} {verb} {artefact}", member.name);
        let evidence = match written {
            Some(touch) => member.cite(Basis::Artefact, claim, touch.line, touch.quote.clone()),
            None => member.cite_description(Basis::Artefact, claim),
        };
        if !claims.iter().any(|known| (known.artefact, known.role) == (artefact, role)) {
            claims.push(Claim { artefact, role, explicit, evidence });
        }
    };
    let said = said_in(&member.description);
    // A later stage may also write notes that it calls a plan; they are not what it is for.
    for touch in touches.iter().filter(|touch| touch.access == Access::Write && stage == Some(Stage::Plan)) {
        let written = said_in(touch.quote.split(&touch.place).next().unwrap_or_default());
        for (artefact, _) in
            written.into_iter().filter(|&(it, role)| role == Role::Makes && it <= Artefact::Spec)
        {
            add(artefact, Role::Makes, true, Some(touch));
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
    claims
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
    NOUNS.iter().find_map(|&(noun, artefact)| {
        let mut written = words.iter();
        let is = |part: &str| {
            written.next().is_some_and(|word| word == part || word.strip_suffix('s') == Some(part))
        };
        noun.split(' ').all(is).then(|| (artefact, noun.split(' ').count()))
    })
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
        "before" => Some(Role::Precedes),
        cue if MAKES.has(cue) && ahead => Some(Role::Precedes),
        // Making code is most components' business; only one that works from a plan hands a change on.
        cue if MAKES.has(cue) => (artefact != Artefact::Change).then_some(Role::Makes),
        "implement" | "implements" | "implementing" | "make" | "from" if artefact == Artefact::Change => None,
        cue => (TAKES.has(cue) && !ahead).then_some(Role::Takes),
    }
}

/// Whether nothing ties it to a subject: no word of its plugin's own, and no name of a product.
fn is_general(pool: &Pool, member: &Member) -> bool {
    let plugin = words::lowered(&format!("{} {}", member.plugin, pool.keywords(member).join(" ")));
    let own = words::lowered(&format!("{} {}", member.name, member.affirmed()));
    let names_subject = plugin.iter().any(|word| stages::is_subject(word) && own.contains(word));
    let mut inner = words::split(member.opening()).skip(1);
    let names_product =
        inner.any(|word| word.contains(char::is_uppercase) && stages::is_subject(&word.to_lowercase()));
    !names_subject && !names_product
}
