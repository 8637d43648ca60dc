//! Asks the real Claude Code to validate the manifests, and what it loads from a disarmed copy.

use std::collections::BTreeSet;
use std::path::Path;

use rustc_hash::FxHashSet;
use serde_json::{Map, Value, json};

use super::stage;
use super::tool::{Comparison, NoAnswer, Tool, differences};
use crate::audit::distribution::rules;
use crate::host::claude::Marketplace;
use crate::host::claude::session::{self, Answers, Inquiry};
use crate::model::{Explained, Facts, Finding, Kind, Rule, SkillFile};
use crate::sys::text;

/// The findings that foretell a failed validation.
const FORETOLD: [&Rule; 5] = [
    &rules::MARKETPLACE_REFUSED,
    &rules::PLUGIN_REFUSED,
    &rules::MANIFEST_PATH,
    &rules::REJECTED_FRONTMATTER,
    &rules::LOST_FIELDS,
];

pub fn compare(claude: &Tool, root: &Path, marketplace: &Marketplace, findings: &[Finding]) -> Comparison {
    let mut found = validate(claude, root, marketplace, findings)?;
    // The copy has a marketplace that can be added, so that its plugins are tried in any case.
    let copy = claude.sandbox.home().join("marketplace");
    let ids = stage::disarmed_copy(root, &copy, marketplace)?;
    if ids.is_empty() {
        return Ok(found);
    }
    let enabled: Map<String, Value> = ids.into_iter().map(|id| (id, Value::Bool(true))).collect();
    let settings = json!({ "disableAllHooks": true, "enabledPlugins": enabled });
    let folder = claude.sandbox.home().join(crate::host::claude::FOLDER);
    stage::write(&folder.join("settings.json"), &settings.to_string())?;
    let added = claude.run(&["plugin", "marketplace", "add", &copy.to_string_lossy()], "")?;
    if !added.status.success() {
        return Err(NoAnswer::Unreadable(added.ending()));
    }
    let answers = session::ask(Inquiry::Plugins, |arguments, input| claude.run(arguments, input))?;
    let real = names(&answers).ok_or(NoAnswer::Unreadable(answers.ending))?;
    found.extend(compare_names(&real, marketplace));
    Ok(found)
}

/// `claude plugin validate` only reads, so it is given the repository itself.
fn validate(claude: &Tool, root: &Path, marketplace: &Marketplace, findings: &[Finding]) -> Comparison {
    let finished = claude.run(&["plugin", "validate", &root.to_string_lossy(), "--json"], "")?;
    let report: Value = serde_json::from_str(&finished.stdout).unwrap_or_default();
    let Some(passed) = report["success"].as_bool() else {
        return Err(NoAnswer::Unreadable(finished.ending()));
    };
    let foretold = |rule: &Rule| findings.iter().any(|finding| finding.rule.id == rule.id);
    if passed || FORETOLD.into_iter().any(foretold) {
        let wrongly_refused = passed & marketplace.refusal.is_some();
        let words = "`claude plugin validate` passes a marketplace predicted to fail.".to_owned();
        let difference = Explained { words, facts: Facts::of(["validate", "passes", ""]) };
        return Ok(if wrongly_refused { vec![difference] } else { Vec::new() });
    }
    let files = [&report["manifest"]].into_iter().chain(items(&report["contents"]));
    let errors = files.flat_map(|file| items(&file["errors"]));
    let errors = errors.map(|error| ["path", "message"].map(|key| error[key].as_str().unwrap_or_default()));
    let (fields, said): (Vec<&str>, Vec<String>) =
        errors.map(|[field, message]| (field, format!("{field}: {message}"))).unzip();
    let words = format!("`claude plugin validate` fails, which was not predicted: {}.", text::quoted(&said));
    let facts = said.iter().fold(Facts::of(["validate", "fails", &fields.join("\n")]), Facts::beside);
    Ok(vec![Explained { words, facts }])
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Every namespaced name that the session knows, written as by `marked`.
fn names(Answers { commands, skills, agents, is_complete, .. }: &Answers) -> Option<BTreeSet<String>> {
    let lists = [(Kind::Command, commands), (Kind::Skill, skills), (Kind::Agent, agents)];
    let named = lists.into_iter().flat_map(|(kind, list)| {
        let own = items(list).filter(|item| item["builtin"] != true).filter_map(|item| item["name"].as_str());
        own.filter(|name| name.contains(':')).map(move |name| marked(kind, name))
    });
    is_complete.then(|| named.collect())
}

/// Skills and commands share their names; agents have their own.
fn marked(kind: Kind, name: &str) -> String {
    if kind == Kind::Agent { format!("{name} (agent)") } else { name.to_owned() }
}

/// A component counts as loaded under any of its spellings, as a build may show either.
fn compare_names(real: &BTreeSet<String>, marketplace: &Marketplace) -> Vec<Explained> {
    let (mut skill_files, mut known, mut missing) = (FxHashSet::default(), FxHashSet::default(), Vec::new());
    for contents in marketplace.local().map(|plugin| &plugin.contents) {
        // With every plugin enabled at once, a skill that several share loads under the first alone.
        let components = contents.components.iter();
        for one in components.filter(|one| one.file.kind != Kind::Skill || skill_files.insert(&one.file.real))
        {
            let spellings: Vec<String> = one.names().map(|name| marked(one.file.kind, name)).collect();
            if is_shown(&one.file) && !spellings.iter().any(|name| real.contains(name)) {
                missing.push(spellings[0].clone());
            }
            known.extend(spellings);
        }
        for loser in contents.displaced.iter().map(|displaced| &displaced.loser) {
            skill_files.extend((loser.file.kind == Kind::Skill).then_some(&loser.file.real));
            known.extend(loser.names().map(str::to_owned));
        }
    }
    let unexpected = real.iter().filter(|name| !known.contains(*name)).map(String::as_str).collect();
    differences("load", "Claude Code loads", unexpected, missing.iter().map(String::as_str).collect())
}

/// A component that neither the user nor the model may invoke is in no list.
fn is_shown(SkillFile { kind, document, .. }: &SkillFile) -> bool {
    let is_described = document.fields.text("description").is_some() || document.when_to_use().is_some();
    *kind == Kind::Agent || document.user_invocable() || (document.model_invocable() && is_described)
}
