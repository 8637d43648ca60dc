//! Asks the real Claude Code to validate the manifests, and what it loads from a disarmed copy.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use rustc_hash::FxHashSet;
use serde_json::{Map, Value, json};

use super::stage;
use super::verify::{NoAnswer, Tool, differences};
use crate::audit::distribution::rules;
use crate::audit::distribution::{Distribution, Marketplace, listed};
use crate::host::claude::plugin::Loaded;
use crate::model::{Explained, Facts, Kind, Rule};
use crate::native::capture::SESSION;

/// No user message follows, so no skill is expanded and no model is called.
const QUESTIONS: &str = concat!(
    r#"{"type":"control_request","request_id":"1","request":{"subtype":"initialize"}}"#,
    "\n",
    r#"{"type":"control_request","request_id":"2","request":{"subtype":"reload_skills"}}"#,
    "\n",
);
/// The findings that foretell a failed validation.
const FORETOLD: [&Rule; 5] = [
    &rules::MARKETPLACE_REFUSED,
    &rules::PLUGIN_REFUSED,
    &rules::MANIFEST_PATH,
    &rules::REJECTED_FRONTMATTER,
    &rules::LOST_FIELDS,
];

pub fn compare(claude: &Tool, root: &Path, predicted: &Distribution) -> Result<Vec<Explained>, NoAnswer> {
    let mut found: Vec<Explained> = validate(claude, root, predicted)?.into_iter().collect();
    // The copy has a marketplace that can be added, so that its plugins are tried in any case.
    let copy = claude.sandbox.home().join("marketplace");
    let ids = stage::disarmed_copy(root, &copy, &predicted.marketplace)?;
    if ids.is_empty() {
        return Ok(found);
    }
    let enabled: Map<String, Value> = ids.into_iter().map(|id| (id, Value::Bool(true))).collect();
    let settings = claude.sandbox.home().join(".claude");
    fs::create_dir_all(&settings)?;
    fs::write(
        settings.join("settings.json"),
        json!({ "disableAllHooks": true, "enabledPlugins": enabled }).to_string(),
    )?;
    let added = claude.run(&["plugin", "marketplace", "add", &copy.to_string_lossy()], "")?;
    if !added.status.success() {
        return Err(NoAnswer::Unreadable(added.ending()));
    }
    let session = claude.run(&[&SESSION[..], &["--strict-mcp-config"]].concat(), QUESTIONS)?;
    let real = names(&session.stdout).ok_or_else(|| NoAnswer::Unreadable(session.ending()))?;
    found.extend(compare_names(&real, &predicted.marketplace));
    Ok(found)
}

/// `claude plugin validate` only reads, so it is given the repository itself.
fn validate(claude: &Tool, root: &Path, predicted: &Distribution) -> Result<Option<Explained>, NoAnswer> {
    let finished = claude.run(&["plugin", "validate", &root.to_string_lossy(), "--json"], "")?;
    let report: Value = serde_json::from_str(&finished.stdout).unwrap_or_default();
    let Some(passed) = report["success"].as_bool() else {
        return Err(NoAnswer::Unreadable(finished.ending()));
    };
    let foretold = |rule: &Rule| predicted.findings.iter().any(|finding| finding.rule.id == rule.id);
    if passed || FORETOLD.into_iter().any(foretold) {
        let wrongly_refused = passed && predicted.marketplace.refusal.is_some();
        return Ok(wrongly_refused.then(|| Explained {
            words: "`claude plugin validate` passes a marketplace predicted to fail.".to_owned(),
            facts: Facts::of(["validate", "passes", ""]),
        }));
    }
    let files = [&report["manifest"]].into_iter().chain(items(&report["contents"]));
    let errors = files.flat_map(|file| items(&file["errors"]));
    let (fields, said): (Vec<&str>, Vec<String>) = errors
        .map(|error| {
            let [field, message] = ["path", "message"].map(|key| error[key].as_str().unwrap_or_default());
            (field, format!("{field}: {message}"))
        })
        .unzip();
    Ok(Some(Explained {
        words: format!("`claude plugin validate` fails, which was not predicted: {}.", listed(&said)),
        facts: said.iter().fold(Facts::of(["validate", "fails", &fields.join("\n")]), Facts::beside),
    }))
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Every namespaced name that the session knows, written as by `marked`.
fn names(said: &str) -> Option<BTreeSet<String>> {
    let lines: Vec<Value> = said.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    let reply = |id: &str| lines.iter().map(|line| &line["response"]).find(|reply| reply["request_id"] == id);
    let (first, second) = (&reply("1")?["response"], &reply("2")?["response"]);
    let lists = [
        (Kind::Command, &first["commands"]),
        (Kind::Skill, &second["skills"]),
        (Kind::Agent, &first["agents"]),
    ];
    let named = lists.into_iter().flat_map(|(kind, list)| {
        let own = items(list).filter(|item| item["builtin"] != true).filter_map(|item| item["name"].as_str());
        own.filter(|name| name.contains(':')).map(move |name| marked(kind, name))
    });
    Some(named.collect())
}

/// Skills and commands share their names; agents have their own.
fn marked(kind: Kind, name: &str) -> String {
    if kind == Kind::Agent { format!("{name} (agent)") } else { name.to_owned() }
}

/// A component counts as loaded under any of its spellings, as a build may show either.
fn compare_names(real: &BTreeSet<String>, marketplace: &Marketplace) -> Vec<Explained> {
    let mut skill_files = FxHashSet::default();
    let mut expected: Vec<(&Loaded, Vec<String>)> = Vec::new();
    for plugin in marketplace.local().map(|plugin| &plugin.loaded) {
        // With every plugin enabled at once, a skill that several share loads under the first alone.
        for loaded in plugin
            .components
            .iter()
            .filter(|loaded| loaded.kind != Kind::Skill || skill_files.insert(&loaded.real))
        {
            let spellings = loaded.spellings(&plugin.namespace);
            expected.push((loaded, spellings.iter().map(|name| marked(loaded.kind, name)).collect()));
        }
        let displaced = plugin
            .displaced
            .iter()
            .map(|displaced| &displaced.loser)
            .filter(|loser| loser.kind == Kind::Skill);
        skill_files.extend(displaced.map(|loser| &loser.real));
    }
    let displaced = marketplace.local().flat_map(|plugin| {
        plugin
            .loaded
            .displaced
            .iter()
            .flat_map(|displaced| displaced.loser.spellings(&plugin.loaded.namespace))
    });
    let known: FxHashSet<String> =
        expected.iter().flat_map(|(_, spellings)| spellings).cloned().chain(displaced).collect();
    let unexpected = real.iter().filter(|name| !known.contains(*name)).map(String::as_str).collect();
    let missing = expected
        .iter()
        .filter(|(loaded, spellings)| is_shown(loaded) && !spellings.iter().any(|name| real.contains(name)));
    differences(
        "load",
        "Claude Code loads",
        unexpected,
        missing.map(|(_, spellings)| spellings[0].as_str()).collect(),
    )
}

/// A component that neither the user nor the model may invoke is in no list.
fn is_shown(Loaded { kind, document, .. }: &Loaded) -> bool {
    let is_described = document.fields.text("description").is_some() || document.when_to_use().is_some();
    *kind == Kind::Agent || document.user_invocable() || (document.model_invocable() && is_described)
}
