//! From the links between two members to one graded pair.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::files::SharedWrite;
use super::pair::{self, Basis, Callee, Chain, Evidence, Grade, Link};
use super::pool::{Availability, Member, Pool};
use super::stages::Stage;
use super::{calls, prose, rules};
use crate::model::{Facts, Finding, Kind, Rule};
use crate::rank::Similar;

/// The most links cited for one pair; more would add length and no certainty.
const LINKS_CITED: usize = 3;

/// How far below a call to an agent its prompt is taken to run.
const PROMPT_LINES: usize = 15;

/// All that joins two members, or copies of them.
#[derive(Default)]
struct Case {
    links: Vec<Link>,
    shared: Vec<SharedWrite>,
}

/// Something that lowers a grade, and that a person is asked to acknowledge.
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
    shared: Vec<SharedWrite>,
) -> (Vec<Chain>, Vec<Finding>) {
    // Planning and checking one thing are told in the same words, and are still two jobs.
    let rivals = similar.iter().filter(|pair| stages[pair.a] == stages[pair.b]);
    let grader = Grader { pool, rivals: rivals.map(|pair| (pair.a, pair.b)).collect() };
    let key = |a: usize, b: usize| ordered(pool.original(a), pool.original(b));
    let mut cases: BTreeMap<(usize, usize), Case> = BTreeMap::new();
    for link in links {
        cases.entry(key(link.from, link.to)).or_default().links.push(link);
    }
    for write in shared {
        cases.entry(key(write.members.0, write.members.1)).or_default().shared.push(write);
    }
    let mut findings = Vec::new();
    let mut ranked: Vec<_> =
        cases.into_values().filter_map(|case| grader.judge(case, &mut findings)).collect();
    let rank = |pair: &Chain| (pair.grade, pair.evidence[0].basis);
    ranked.sort_by(|(x, ours), (y, theirs)| rank(x).cmp(&rank(y)).then(theirs.total_cmp(ours)));
    // A skill and an agent may share a name, and a decision is filed under names.
    let mut seen = FxHashSet::default();
    let pairs = ranked.into_iter().map(|(pair, _)| pair).filter(|pair| seen.insert(pair.name()));
    (pairs.collect(), findings)
}

impl Grader<'_> {
    /// The pair, and its weight among those of its grade and basis.
    fn judge(&self, mut case: Case, findings: &mut Vec<Finding>) -> Option<(Chain, f64)> {
        // Between rivals, a mention or a shared subject is overlap and no more.
        case.links.retain(|link| link.basis <= Basis::Artefact || !self.overlap(link.from, link.to));
        let calls: Vec<&Link> = case.links.iter().filter(|link| link.basis == Basis::Call).collect();
        case.shared.retain(|write| !calls.iter().any(|call| self.delegates(call, write)));
        case.links
            .sort_by(|x, y| (x.grade, x.basis).cmp(&(y.grade, y.basis)).then(y.weight.total_cmp(&x.weight)));
        let (from, to, grade, summary, weight) = match (case.links.first(), case.shared.first()) {
            (Some(best), _) => (best.from, best.to, best.grade, best.summary.clone(), best.weight),
            (None, Some(SharedWrite { members: (a, b), place, .. })) => {
                (*a, *b, Grade::Risky, format!("both change `{place}`"), 0.0)
            }
            (None, None) => return None,
        };
        let same = |link: &&Link| ordered(link.from, link.to) == ordered(from, to);
        let cited: Vec<&Link> = case.links.iter().filter(same).take(LINKS_CITED).collect();
        let mut pair = Chain {
            a: self.pool.side(from),
            b: self.pool.side(to),
            grade,
            summary,
            evidence: cited.iter().flat_map(|link| link.evidence.clone()).collect(),
            avoid: Vec::new(),
        };
        let (a, b) = (&self.pool.members[from], &self.pool.members[to]);
        let hands_over = cited.iter().any(|link| matches!(link.basis, Basis::File | Basis::Artefact));
        // Descriptions that name each other sound alike because they are meant to be used together.
        let acquainted = a.description.contains(&b.name) || b.description.contains(&a.name);
        let collides = a.shares_name_with(b) || (self.overlap(from, to) && !hands_over && !acquainted);
        let risks = [shared_write(&case.shared), collides.then(|| collision(a, b)), different_folders(a, b)];
        for risk in risks.into_iter().flatten() {
            pair.grade =
                if risk.rule == &rules::WORKING_FOLDER { pair.grade.lowered() } else { Grade::Risky };
            findings.push(risk.finding(a, b));
            pair.evidence.extend(risk.evidence);
            pair.avoid.push(risk.avoid);
        }
        for (evidence, avoid) in obstacles(a, b, pair.evidence[0].basis) {
            pair.grade = pair.grade.max(Grade::Two);
            pair.evidence.push(evidence);
            pair.avoid.push(avoid);
        }
        Some((pair, weight + 0.01 * cited.len() as f64))
    }

    /// Whether the caller's "write" is only the prompt that it gives the agent which does the writing.
    fn delegates(&self, link: &Link, write: &SharedWrite) -> bool {
        let call = &link.evidence[0].place;
        let in_prompt = |cited: &Evidence| {
            let below = cited.place.line.zip(call.line).and_then(|(line, called)| line.checked_sub(called));
            cited.place.path == call.path && below.is_some_and(|lines| lines <= PROMPT_LINES)
        };
        self.pool.members[link.to].callee == Callee::Component(Kind::Agent)
            && write.evidence.iter().any(in_prompt)
    }

    fn overlap(&self, a: usize, b: usize) -> bool {
        self.rivals.contains(&ordered(a, b)) || self.pool.members[a].shares_name_with(&self.pool.members[b])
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
    let inferred = matches!(basis, Basis::Artefact | Basis::Stage) && a.document.text.contains("any other");
    let exclusive = inferred.then(|| calls::exclusion(a)).flatten().map(|evidence| {
        (evidence, format!("`{}` will not hand over by itself; start `{}` yourself.", a.label(), b.label()))
    });
    listed.into_iter().chain(exclusive)
}

fn shared_write(shared: &[SharedWrite]) -> Option<Risk> {
    let first = shared.first()?;
    let same = shared.iter().filter(|write| write.members == first.members);
    let places = same.clone().map(|write| format!("`{}`", write.place)).collect::<Vec<_>>().join(", ");
    Some(Risk {
        rule: &rules::SHARED_WRITE,
        facts: Facts::of(same.clone().map(|write| &write.place)),
        detail: format!("Both change {places}, so one may overwrite or remove the other's work."),
        avoid: format!(
            "Tell one of them to use another path than {places}, or commit between the two and never run them at once."
        ),
        evidence: same.take(LINKS_CITED).flat_map(|write| write.evidence.clone()).collect(),
    })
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
