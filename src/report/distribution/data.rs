//! The report for programs; see `reference/schemas/distribution.schema.json`.

use serde_json::{Map, Value, json};

use super::{basis, verdict};
use crate::audit::distribution::{Distribution, Plugin, Skill, installer};
use crate::host::claude::plugin::{self, Source};
use crate::model::Kind;
use crate::ops::distribution::{Audited, Trial, Verification};
use crate::report::{self, findings};
use crate::sys::text;

pub fn json(audited: &Audited) -> String {
    let found = &audited.distribution;
    let skills_of = |plugin: &Plugin| (plugin.name.clone(), json!(plugin.names(Kind::Skill)));
    let aside = found.set_aside().into_iter().map(|(aside, n)| (aside.to_string(), json!(n)));
    let mut members = findings::members(&audited.settled);
    members.extend(
        [
            ("schema", json!(1)),
            ("read", json!({ "skill_files": found.skills.len(), "git": found.knows_tracked })),
            ("predicted_for", json!({ "skills": installer::VERSION, "claude": plugin::VERSION })),
            ("cli", json!({ "offered": found.search.offered(), "offered_full_depth": found.full_depth.offered() })),
            ("plugins", found.marketplace.local().map(skills_of).collect::<Map<_, _>>().into()),
            ("marketplace", found.marketplace.plugins.iter().map(entry).collect()),
            ("skills", found.skills.iter().map(skill).collect()),
            ("set_aside", aside.collect::<Map<_, _>>().into()),
            ("curation", curation(found)),
            ("verification", audited.verification.as_ref().map(verification).into()),
            ("defects", json!(audited.defects())),
            ("verdict", json!(verdict(audited))),
            ("basis", json!(basis(audited))),
        ]
        .map(|(key, value)| (key.to_owned(), value)),
    );
    report::json::pretty(Value::Object(members))
}

fn entry(plugin: &Plugin) -> Value {
    if plugin.source == Source::Remote {
        return json!({ "name": plugin.name, "remote": true });
    }
    json!({
        "name": plugin.name,
        "remote": false,
        "namespace": plugin.loaded.namespace,
        "folder": plugin.folder().map(text::slashed),
        "refused": plugin.loaded.refusal.as_ref().map(ToString::to_string),
        "skills": plugin.names(Kind::Skill),
        "agents": plugin.names(Kind::Agent),
        "commands": plugin.names(Kind::Command),
    })
}

pub fn skill(skill: &Skill) -> Value {
    json!({
        "name": skill.name,
        "path": text::slashed(&skill.path),
        "description": skill.description(),
        "offered": skill.offered(),
        "offered_full_depth": skill.offered_at_full_depth,
        "cli_gap": (!skill.offered()).then(|| skill.fate.to_string()),
        "loaded_as": skill.loads.iter().map(|load| &load.spelling).collect::<Vec<_>>(),
        "plugin_gap": skill.plugin_gap.as_ref().map(ToString::to_string),
        "set_aside": skill.aside.map(|aside| aside.to_string()),
    })
}

/// The whole difference between the channels by name, whatever its cause.
fn curation(found: &Distribution) -> Value {
    let names = |wanted: fn(&Skill) -> bool| -> std::collections::BTreeSet<&str> {
        let skills =
            found.skills.iter().filter(|skill| wanted(skill) && found.marketplace.local().next().is_some());
        skills.map(|skill| skill.name.as_str()).collect()
    };
    let (offered, loaded) = (names(Skill::offered), names(|skill| !skill.loads.is_empty()));
    json!({ "cli_only": &offered - &loaded, "plugins_only": &loaded - &offered })
}

fn verification(verification: &Verification) -> Value {
    let trial = |trial: &Trial| {
        json!({
            "program": trial.program.to_string(),
            "version": trial.version,
            "differences": trial.differences.as_ref().ok().map(|all| all.iter().map(ToString::to_string).collect::<Vec<_>>()),
            "problem": trial.differences.as_ref().err().map(|cause| format!("{} {cause}", trial.program)),
        })
    };
    json!({
        "status": if verification.is_degraded() { "degraded" } else { "ok" },
        "programs": verification.trials.iter().map(trial).collect::<Value>(),
    })
}
