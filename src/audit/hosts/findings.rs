//! One finding for each cause, however many hosts and files share it.
//!
//! Its name and facts come from all four hosts, so that a ruling holds whichever of them are asked about.

use std::collections::BTreeSet;

use super::remedy::fix_command;
use super::rules;
use super::trouble::{Occurrence, Trouble};
use super::wording;
use crate::audit::grouping::{MOST_SINGLY, group};
use crate::model::{Channel, Facts, Finding, Hosts, Place, Severity, Stake};
use crate::sys::text;

/// The edits that a finding on many files spells out.
const EDITS_SHOWN: usize = 10;

/// Adds the findings about the `held` hosts. An occurrence for which `same_cause` gives one of `findings` joins that.
pub fn report(
    occurrences: &[Occurrence],
    held: &Hosts,
    same_cause: impl Fn(&Occurrence) -> Option<usize>,
    findings: &mut Vec<Finding>,
) {
    for ((joined, _, code), alike) in
        group(occurrences, |one| Some((same_cause(one), one.rule().id, one.code())))
    {
        if let Some(index) = joined {
            finding(code.clone(), &code, &alike, held)
                .into_iter()
                .for_each(|new| join(&mut findings[index], new, &alike, held));
            continue;
        }
        let is_of_one_file = |one: &Occurrence| !matches!(one.trouble, Trouble::SameName { .. });
        let cases = group(alike, |one| {
            Some((one.subject(), one.place().filter(|_| is_of_one_file(one)).map(|it| it.path)))
        });
        // What is harmless on every host is no part of a habit that does harm.
        let is_note = |case: &Vec<&Occurrence>| case.iter().all(|one| one.severity() == Severity::Note);
        for (is_note, cases) in group(cases.into_values(), |case| Some(is_note(case))) {
            let habit = if is_note && !is_of_one_file(cases[0][0]) {
                format!("{code}, harmless")
            } else {
                code.clone()
            };
            // Each built-in name is a cause of its own.
            let is_habit = cases.len() > MOST_SINGLY && *cases[0][0].rule() != rules::BUILTIN_NAME;
            if is_habit || cases[0][0].place().is_none() {
                findings.extend(finding(habit, &code, &cases.concat(), held));
            } else {
                let single = cases.iter().filter_map(|case| finding(case[0].subject(), &code, case, held));
                findings
                    .extend(single.map(|finding| Finding { shared_name: Some(habit.clone()), ..finding }));
            }
        }
    }
}

fn finding(name: String, code: &str, all: &[&Occurrence], held: &Hosts) -> Option<Finding> {
    let shown: Vec<&Occurrence> = all.iter().copied().filter(|one| held.contains(one.host)).collect();
    let severity = shown.iter().map(|one| one.severity()).min()?;
    let files: BTreeSet<String> =
        all.iter().filter_map(|one| Some(text::slashed(&one.place()?.path))).collect();
    let facts = Facts::of([code]).and(Facts::of(files));
    let mut finding =
        Finding::new(shown[0].rule(), name, facts, wording::sentences(&shown)).severity(severity);
    let mut seen = BTreeSet::new();
    finding.places =
        shown.iter().filter_map(|one| one.place()).filter(|it| seen.insert(it.clone())).collect();

    let edits: BTreeSet<(Option<Place>, String)> =
        shown.iter().map(|one| (one.place(), one.remedy())).collect();
    let remedies = text::distinct(edits.iter().map(|(_, remedy)| remedy.as_str()));
    if finding.places.len() > 1 && remedies.len() > 1 && matches!(shown[0].trouble, Trouble::Refused(_)) {
        let placed =
            edits.iter().filter_map(|(place, remedy)| Some(format!("{}: {remedy}", place.as_ref()?)));
        let more = edits.len().saturating_sub(EDITS_SHOWN);
        let more = (more > 0).then(|| format!("and {more} more, which `--json` has under `hosts`"));
        finding = finding.quoting(placed.take(EDITS_SHOWN).chain(more).collect());
    } else {
        finding.fix = remedies.join(" ");
    }
    finding.fix += &offer(&shown, held);
    let channels: BTreeSet<Channel> = shown.iter().flat_map(|one| one.way.channels()).copied().collect();
    Some(if channels.is_empty() { finding } else { finding.concerning(channels, Stake::Mistake) })
}

fn offer(occurrences: &[&Occurrence], held: &Hosts) -> String {
    match occurrences.iter().filter(|one| one.is_mechanical()).count() {
        0 => String::new(),
        n if n == occurrences.len() => format!(" `{}` does this for you.", fix_command(held)),
        _ => format!(" `{}` does the part that is safe to do for you.", fix_command(held)),
    }
}

/// A ruling that was made with only Claude Code in mind does not cover what another host adds.
fn join(known: &mut Finding, new: Finding, occurrences: &[&Occurrence], held: &Hosts) {
    let is_told = |one: &&Occurrence| matches!(one.trouble, Trouble::Refused(it) if known.detail.contains(&it.cause.to_string()));
    let asked: Vec<&Occurrence> = occurrences.iter().copied().filter(|one| held.contains(one.host)).collect();
    if asked.iter().all(is_told) {
        let hosts: Hosts = asked.iter().map(|one| one.host).collect();
        known.detail += &format!(" {} it too.", hosts.doing("refuse"));
    } else {
        known.detail += &format!(" {}", new.detail);
    }
    if new.severity == Severity::Note {
        return;
    }
    if !known.fix.contains(" --fix`") {
        known.fix += &offer(&asked, held);
    }
    known.severity = known.severity.min(new.severity);
    known.facts = std::mem::take(&mut known.facts).and(Facts::of([new.rule.id]));
    if let (Some(concern), Some(more)) = (&mut known.concern, new.concern) {
        concern.channels =
            Vec::from_iter(concern.channels.iter().copied().chain(more.channels).collect::<BTreeSet<_>>());
        concern.stake = Stake::Mistake;
    }
}
