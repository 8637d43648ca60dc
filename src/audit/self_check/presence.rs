//! Descriptions that lean on a native surface in words that no row can be matched to.

use std::sync::LazyLock;

use regex::Regex;

use super::SelfCheck;
use crate::audit::self_check::rules;
use crate::bake::baked_text::PhraseGate;
use crate::model::{Facts, Finding, Kind, Place};
use crate::repo::{Fleet, manifest};
use crate::sys::text;

const PROVENANCE: [&str; 3] = ["bundled", "built-in", "session-provided"];

/// Such as "when the bundled prune skill is available".
static CLAUSE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = [
        r"(?i)\b(?:when|where|if)\b[^.;()]{0,80}?",
        &format!(r"(?:{})\s+(?:[\w/-]+\s+){{0,3}}?(?:skill|command)s?\b", PROVENANCE.join("|")),
        r"[^.;()]{0,40}?\b(?:available|present|installed|enabled|resolves?|exists?|ships)\b",
    ];
    Regex::new(&pattern.concat()).expect("the pattern is fixed")
});

pub fn check(fleet: &Fleet, check: &mut SelfCheck) {
    for skill in fleet.components.iter().filter(|component| component.id.kind == Kind::Skill) {
        let place = || Place {
            path: skill.file.path.clone(),
            line: Some(skill.file.document.line_of("description")),
        };
        read(&skill.description, || skill.id.label(), place, check);
    }
    for plugin in &fleet.plugins {
        let Some(file) = &plugin.manifest else { continue };
        let place =
            || Place { path: plugin.folder.join(manifest::PLUGIN), line: file.line_of("description") };
        read(file.declared().text("description").unwrap_or_default(), || plugin.name.clone(), place, check);
    }
}

fn read(description: &str, name: impl Fn() -> String, place: impl Fn() -> Place, check: &mut SelfCheck) {
    let lower = description.to_ascii_lowercase();
    if !PROVENANCE.iter().chain(&["resolves"]).any(|word| lower.contains(word)) {
        return;
    }
    let finding = |rule, words: &str, detail: String| {
        Finding { places: vec![place()], ..Finding::new(rule, name(), Facts::of([words]), detail) }.into()
    };
    let ungated = |clause: &str| {
        let detail = format!("\"{clause}\" is a presence clause with no gate token, so no ruling tracks it.");
        finding(&rules::UNGATED_PRESENCE, clause, detail)
    };
    let (written, retired) = (text::collapse(description), PhraseGate::Retired.token());
    let (old_style, clauses): (Vec<&str>, Vec<&str>) =
        ungated_clauses(&written).partition(|it| it.contains(retired));
    check.advisories.extend(clauses.iter().map(|clause| ungated(clause)));

    let unquoted = written.replace('`', "");
    let is_new =
        |clause: &&str| !clause.contains(retired) && !clauses.iter().any(|it| it.replace('`', "") == *clause);
    check.problems.extend(ungated_clauses(&unquoted).filter(is_new).map(ungated));

    if written.contains(retired) {
        let detail = format!("The description says `{retired}`, which is no longer the gate token.");
        let list = if old_style.is_empty() { &mut check.problems } else { &mut check.advisories };
        list.push(finding(&rules::RETIRED_GATE_TOKEN, retired, detail));
    }
}

/// Each runs on to the next `.`, `;` or `)`.
fn ungated_clauses(description: &str) -> impl Iterator<Item = &str> {
    let gates = [PhraseGate::Session, PhraseGate::Marketplace];
    let found = CLAUSE.find_iter(description);
    let clauses = found.filter_map(|found| description[found.start()..].split(['.', ';', ')']).next());
    clauses.filter(move |clause| !gates.iter().any(|gate| clause.contains(gate.token())))
}
