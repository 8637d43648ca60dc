//! From the links between two members to one graded pair.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::intent::{INVOKE, KIND};
use super::pair::{self, Basis, Chain, Evidence, Grade, Link, Standing};
use super::pool::{Availability, Member, Pool};
use super::prose::{self, Excerpt, Zone};
use super::rules;
use super::shared_files::SharedFiles;
use super::stages::Stage;
use super::words::{self, NEGATION};
use crate::model::{Facts, Finding, Rule};
use crate::rank::Similar;

/// The most links cited for one pair; more would add length and no certainty.
const LINKS_CITED: usize = 3;
/// How many pairs of one component are listed before those of others get their turn.
const PAIRS_A_TURN: usize = 2;

/// All that joins two members, or copies of them.
#[derive(Default)]
struct Case<'a> {
    links: Vec<Link>,
    shared: Option<&'a SharedFiles>,
}

/// Something that lowers a grade, and that is worth a note.
struct Risk {
    rule: &'static Rule,
    facts: Facts,
    detail: String,
    avoid: String,
    evidence: Vec<Evidence>,
}

struct Grader<'a> {
    pool: &'a Pool,
    /// Members at one stage whose descriptions compete, the lower index first.
    rivals: FxHashSet<(usize, usize)>,
}

/// The pairs, best first, and the findings on their risks. `similar` are the descriptions that compete.
pub fn grade(
    pool: &Pool,
    stages: &[Option<Stage>],
    similar: &[Similar],
    links: Vec<Link>,
    shared: &[SharedFiles],
) -> (Vec<Chain>, Vec<Finding>) {
    // Planning and checking one thing are told in the same words, and are still two jobs.
    let rivals = similar.iter().filter(|pair| stages[pair.a] == stages[pair.b]);
    let grader = Grader { pool, rivals: rivals.map(|pair| (pair.a, pair.b)).collect() };
    let key = |a: usize, b: usize| ordered(pool.original(a), pool.original(b));
    let mut cases: BTreeMap<(usize, usize), Case> = BTreeMap::new();
    for link in links {
        cases.entry(key(link.from, link.to)).or_default().links.push(link);
    }
    for files in shared {
        files.pairs(pool).for_each(|(a, b)| cases.entry(key(a, b)).or_default().shared = Some(files));
    }
    let mut findings = Vec::new();
    let mut ranked: Vec<_> =
        cases.into_iter().filter_map(|(ends, case)| grader.judge(ends, case, &mut findings)).collect();
    let rank = |pair: &Chain| (pair.standing, pair.grade, pair.evidence[0].basis);
    ranked.sort_by(|(x, ours), (y, theirs)| rank(x).cmp(&rank(y)).then(theirs.total_cmp(ours)));
    // A skill and an agent may share a name, and a decision is filed under names.
    let mut seen = FxHashSet::default();
    let pairs = ranked.into_iter().filter(|(pair, _)| seen.insert(pair.name()));
    (in_turns(pairs), findings)
}

/// Keeps one component with many partners from filling the top of a grade.
fn in_turns(pairs: impl Iterator<Item = (Chain, f64)>) -> Vec<Chain> {
    let mut listed: FxHashMap<(bool, String), usize> = FxHashMap::default();
    let with_turn = |(pair, weight): (Chain, f64)| {
        let earlier = [&pair.a, &pair.b].map(|end| {
            let count = listed.entry((pair.standing == Standing::Wired, end.name.clone())).or_default();
            std::mem::replace(count, *count + 1)
        });
        ((pair.standing, weight == 0.0, pair.grade, earlier[0].max(earlier[1]) / PAIRS_A_TURN), pair)
    };
    let mut pairs: Vec<_> = pairs.map(with_turn).collect();
    pairs.sort_by_key(|&(place, _)| place);
    pairs.into_iter().map(|(_, pair)| pair).collect()
}

impl Grader<'_> {
    /// The pair, and its weight among those of its grade and basis.
    fn judge(
        &self,
        ends: (usize, usize),
        mut case: Case,
        findings: &mut Vec<Finding>,
    ) -> Option<(Chain, f64)> {
        let (one, other) = (&self.pool.members[ends.0], &self.pool.members[ends.1]);
        let is_wired = case.links.iter().any(|link| link.basis.is_a_name());
        let compete = self.rivals.contains(&ends) || one.shares_name_with(other);
        case.links.retain(|link| match link.basis {
            // Between rivals, a mention or a shared subject is overlap and no more.
            Basis::Mention | Basis::Stage if compete => false,
            // An author who knows of the other and has not wired it outweighs our guess.
            Basis::Artefact | Basis::Stage => is_wired || !(one.knows_of(other) || other.knows_of(one)),
            _ => true,
        });
        // What an author wrote comes before what is inferred.
        let rank = |link: &Link| (link.basis.is_inferred(), link.grade, link.basis);
        case.links.sort_by(|x, y| rank(x).cmp(&rank(y)).then(y.weight.total_cmp(&x.weight)));
        let chain = |(from, to), standing, grade, summary| {
            let (a, b) = (self.pool.side(from), self.pool.side(to));
            Chain { a, b, standing, grade, summary, evidence: Vec::new(), avoid: Vec::new() }
        };
        let Some(best) = case.links.first() else {
            let files = case.shared?;
            let pair =
                chain(ends, Standing::Clashing, Grade::Risky, format!("both change `{}`", files.places[0]));
            return Some((pair.sharing(files, [one, other]), 0.0));
        };
        let standing = if is_wired { Standing::Wired } else { Standing::Discovered };
        let mut pair = chain((best.from, best.to), standing, best.grade, best.summary.clone());
        let same = |link: &&Link| ordered(link.from, link.to) == ordered(best.from, best.to);
        let cited: Vec<&Link> = case.links.iter().filter(same).take(LINKS_CITED).collect();
        pair.evidence = cited.iter().flat_map(|link| link.evidence.clone()).collect();
        let (a, b) = (&self.pool.members[best.from], &self.pool.members[best.to]);
        if let Some(files) = case.shared.filter(|files| files.overwrites) {
            pair = pair.sharing(files, [a, b]);
        }
        // A command is meant to sound like the skill or agent that it starts, and so are two that name each other.
        let acquainted = a.description.contains(&b.name) || b.description.contains(&a.name);
        let could_be_picked = a.callee == b.callee && a.model_invocable && best.basis == Basis::Call;
        let collides = could_be_picked && compete && (a.shares_name_with(b) || !acquainted);
        for risk in [collides.then(|| collision(a, b)), different_folders(a, b)].into_iter().flatten() {
            pair.grade =
                if risk.rule == &rules::WORKING_FOLDER { pair.grade.lowered() } else { Grade::Risky };
            findings.push(risk.finding(a, b));
            pair.evidence.extend(risk.evidence);
            pair.avoid.push(risk.avoid);
        }
        for (evidence, avoid) in obstacles(a, b, best.basis) {
            pair.grade = pair.grade.max(Grade::Two);
            pair.evidence.push(evidence);
            pair.avoid.push(avoid);
        }
        Some((pair, best.weight * (1.0 + 0.01 * cited.len() as f64)))
    }
}

impl Chain {
    fn sharing(mut self, files: &SharedFiles, members: [&Member; 2]) -> Chain {
        let is_theirs = |cited: &&Evidence| members.iter().any(|member| member.path == cited.place.path);
        self.evidence.extend(files.evidence.iter().filter(is_theirs).take(2 * LINKS_CITED).cloned());
        self.avoid.push(files.avoid());
        Chain { grade: Grade::Risky, ..self }
    }
}

fn ordered(a: usize, b: usize) -> (usize, usize) {
    (a.min(b), a.max(b))
}

impl Risk {
    fn finding(&self, a: &Member, b: &Member) -> Finding {
        let name = pair::name_of(&a.label(), &b.label());
        let mut finding = Finding::new(self.rule, name, self.facts.clone(), &self.detail)
            .fix(&self.avoid)
            .formerly(self.rule, pair::name_of(&a.former_label, &b.former_label));
        finding.places = self.evidence.iter().map(|evidence| evidence.place.clone()).collect();
        finding
    }
}

/// What keeps a pair from chaining unaided, and so from ★★★, with the way round each.
fn obstacles(a: &Member, b: &Member, basis: Basis) -> impl Iterator<Item = (Evidence, String)> {
    let listed = [a, b].into_iter().find(|member| member.availability == Availability::Listed);
    let listed = listed.map(|listed| {
        let claim = format!("{} is in the registry, and not installed here", listed.name);
        let avoid = format!("Install `{}`, or run it in its own project.", listed.label());
        (listed.cite_description(Basis::NotInstalled, claim), avoid)
    });
    let inferred = basis.is_inferred() && a.document.text.contains("any other");
    let exclusive = inferred.then(|| exclusion(a)).flatten().map(|evidence| {
        (evidence, format!("`{}` will not hand over by itself; start `{}` yourself.", a.label(), b.label()))
    });
    listed.into_iter().chain(exclusive)
}

/// Where a member forbids the model to go on to any skill but those that it names.
fn exclusion(member: &Member) -> Option<Evidence> {
    let forbids = |(_, sentence): &(usize, &str)| {
        let words = words::lowered(sentence);
        let order = words.windows(2).any(|two| NEGATION.has(&two[0]) && INVOKE.has(&two[1]));
        let others = words.windows(2).position(|two| two == ["any", "other"]);
        order && others.is_some_and(|at| KIND.among(words[at..].iter().take(4)))
    };
    let excerpts = prose::excerpts(&member.document);
    let likely = excerpts.iter().filter(|excerpt| excerpt.zone == Zone::Prose);
    let (line, sentence) = likely.flat_map(Excerpt::sentences).find(forbids)?;
    let claim = format!("{} forbids other skills", member.name);
    Some(member.cite(Basis::Exclusive, claim, line, prose::quote(sentence)))
}

fn collision(a: &Member, b: &Member) -> Risk {
    let shared = if a.shares_name_with(b) { "name" } else { "job" };
    let how = if a.shares_name_with(b) { "have the same name" } else { "describe the same job" };
    let cite = |member: &Member| member.cite_description(Basis::Collision, format!("the two {how}"));
    Risk {
        rule: &rules::COLLISION,
        facts: Facts::of([shared]),
        detail: format!("They {how}, so a request meant for one may start the other."),
        avoid: format!("Always call them by their full names, `{}` and `{}`.", a.label(), b.label()),
        evidence: vec![cite(a), cite(b)],
    }
}

fn different_folders(a: &Member, b: &Member) -> Option<Risk> {
    let (ours, theirs) = (a.folder.as_ref()?, b.folder.as_ref()?);
    let evidence = [(a, ours), (b, theirs)].map(|(member, folder)| {
        let line = member.document.text.lines().nth(folder.line.saturating_sub(1)).unwrap_or(&folder.folder);
        let claim = format!("{} works in `{}`", member.name, folder.folder);
        member.cite(Basis::WorkingFolder, claim, folder.line, prose::quote(line))
    });
    let (ours, theirs) = (&ours.folder, &theirs.folder);
    (ours != theirs).then(|| Risk {
        rule: &rules::WORKING_FOLDER,
        facts: Facts::of(BTreeSet::from([ours, theirs])),
        detail: format!(
            "One works in `{ours}` and the other in `{theirs}`, so neither sees the other's files."
        ),
        avoid: format!(
            "Change from `{ours}` to `{theirs}` between the two, and hand files over by absolute path."
        ),
        evidence: evidence.into(),
    })
}
