//! What the fields of one row have to agree on.

use super::problem::EntryFlaw;
use super::{shape, trigger};
use crate::model::{Class, Integration, ObservationClass, Row, Verdict};
use crate::store::rules;

const INVOCATION_WORDS: &[&str] = &[
    "model invoc",
    "model-invoc",
    "disablemodelinvocation",
    "skill tool",
    "skill-tool",
    "local-jsx",
    "invocation mode",
    "non-prompt",
    "command type",
];

/// `older` is for a row that was written before rows had an `integration`.
pub fn flaws(row: &Row, older: bool) -> Vec<EntryFlaw> {
    let mut flaws = Vec::new();
    if !row.native.docs_markers.iter().all(|marker| row.native.markers.contains(marker)) {
        let detail = "`native.docs_markers` has a marker that `native.markers` lacks.";
        flaws.push(EntryFlaw::invalid("native.docs_markers", detail));
    }
    flaws.extend(shape::impossible_date("observation.date", &row.observation.date));
    flaws.extend(shape::impossible_date("recheck.verified", &row.recheck.verified));
    flaws.extend(trigger_flaw(&row.recheck.trigger));
    flaws.extend(observation_flaw(row));
    flaws.extend(premature_flaw(row));
    if !older {
        flaws.extend(illegal_integration(row));
        let lenient = |flaw: EntryFlaw| if row.verdict == Verdict::Defer { flaw.lenient() } else { flaw };
        flaws.extend(integration_flaws(row).into_iter().map(lenient));
    }
    flaws
}

/// The first word of `detail` that could be a commit: 8 to 40 hex digits, not all of them numbers.
pub fn commit_in(detail: &str) -> Option<&str> {
    detail.split(|c: char| !c.is_alphanumeric() && c != '_').find(|word| {
        (8..=40).contains(&word.len()) && shape::is_hex(word) && word.contains(char::is_alphabetic)
    })
}

/// Whether this evidence says who can invoke the surface, as a `wrap` or `suggest` row's must.
pub fn shows_invocation_mode(evidence: &[String]) -> bool {
    let mut lines = evidence.iter().map(|line| line.to_ascii_lowercase());
    lines.any(|line| INVOCATION_WORDS.iter().any(|words| line.contains(words)))
}

fn trigger_flaw(text: &str) -> Option<EntryFlaw> {
    let flaw = || {
        let detail = format!("The trigger {text:?} is only a date, so it cannot tell anyone what changed.");
        EntryFlaw::new(&rules::DATE_AS_TRIGGER, "recheck.trigger", detail)
    };
    trigger::is_bare_date(text).then(flaw).or_else(|| trigger::is_worded_date(text).then(|| flaw().lenient()))
}

fn observation_flaw(row: &Row) -> Option<EntryFlaw> {
    match row.observation.class {
        ObservationClass::UpstreamSource if commit_in(&row.observation.detail).is_none() => {
            let detail = "An `upstream-source` observation names no commit, so nobody can read what it saw.";
            Some(EntryFlaw::new(&rules::SOURCE_WITHOUT_COMMIT, "observation.detail", detail))
        }
        ObservationClass::LiveRoster if row.baked.any() => {
            let detail = "A `live-roster` ruling is baked, though its built-in was seen in one session only.";
            let flaw = EntryFlaw::new(&rules::LIVE_ROSTER_BAKED, "baked", detail);
            Some(if row.baked.description_phrase || row.baked.boundary_section {
                flaw
            } else {
                flaw.lenient()
            })
        }
        _ => None,
    }
}

/// A flaw if a deferred row is baked, or a session-provided skill has a final verdict.
fn premature_flaw(row: &Row) -> Option<EntryFlaw> {
    if row.verdict == Verdict::Defer {
        let detail = "A `defer` ruling is baked, so the component acts on a decision that was put off.";
        return row.baked.any().then(|| EntryFlaw::new(&rules::DEFERRED_BAKED, "baked", detail));
    }
    (row.native.class == Class::SessionSkill).then(|| {
        let verdict = row.verdict;
        let detail =
            format!("A session-provided skill is ruled `{verdict}`, though only some sessions have it.");
        EntryFlaw::new(&rules::SESSION_SKILL_VERDICT, "verdict", detail)
    })
}

fn illegal_integration(row: &Row) -> Option<EntryFlaw> {
    let legal = Integration::legal(row.verdict, row.native.class, &row.native.markers);
    (!legal.contains(&row.integration)).then(|| {
        let legal = legal.iter().map(|one| format!("`{one}`")).collect::<Vec<_>>().join(" or ");
        let (integration, verdict, noun) = (row.integration, row.verdict, row.native.class.noun());
        let detail = format!(
            "The integration is `{integration}`, but a `{verdict}` ruling on this {noun} takes {legal}."
        );
        EntryFlaw::new(&rules::ILLEGAL_INTEGRATION, "integration", detail)
    })
}

fn integration_flaws(row: &Row) -> Vec<EntryFlaw> {
    let mut flaws = Vec::new();
    if row.integration != Integration::Route && !shows_invocation_mode(&row.evidence) {
        let detail =
            format!("`{}` depends on who can invoke the built-in, and no evidence says.", row.integration);
        flaws.push(EntryFlaw::new(&rules::NO_INVOCATION_EVIDENCE, "evidence", detail));
    }
    for (field, set, needed) in [
        ("baked.native_step", row.baked.native_step, Integration::Wrap),
        ("baked.suggest_sentence", row.baked.suggest_sentence, Integration::Suggest),
    ] {
        if set && row.integration != needed {
            let detail = format!("`{field}` needs the integration `{needed}`, not `{}`.", row.integration);
            flaws.push(EntryFlaw::new(&rules::BAKED_AGAINST_INTEGRATION, field, detail));
        }
    }
    let user_only = row.native.class == Class::BundledSkill && row.native.is_user_only();
    if user_only && row.baked.description_phrase {
        let detail = "The description sends the model to a skill that the model cannot invoke.";
        flaws.push(EntryFlaw::new(&rules::PHRASE_FOR_USER_ONLY, "baked.description_phrase", detail));
    }
    flaws
}
