//! Asks a real Codex, Copilot, Gemini or OpenCode what it loads.
//!
//! A host never starts in the repository: Gemini would start its servers merely to list, and OpenCode would
//! write there. It gets an empty project with a copy of the `SKILL.md` files.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::host_stage::{self, StagedMarketplace};
use super::tool::{Comparison, NoAnswer, Tool, differences};
use crate::audit::distribution::{Remark, Testimony};
use crate::host::Channels;
use crate::host::others::{HostLoadout, OnHost};
use crate::model::Host;
use crate::repo::Fleet;
use crate::sys::timed::Finished;
use crate::sys::{json, text};

pub fn compare(tool: &Tool, fleet: &Fleet, channels: &Channels, predicted: &OnHost) -> Comparison {
    let (host, project) = (predicted.host, tool.sandbox.work());
    let mut testimony = Testimony::default();
    let mut ask = |way: &str, expected: &HostLoadout, remarks: Vec<Remark>| -> Result<(), NoAnswer> {
        let listing = list(host, tool, &project)?;
        let (real, expected): (BTreeSet<&str>, _) =
            (listing.names.iter().map(String::as_str).collect(), expected.loaded_names());
        let does = format!("Through {way}, {} loads", host.title());
        testimony.differences.extend(differences(way, &does, &real - &expected, &expected - &real));
        let scratch = text::slashed(&tool.sandbox.home()) + "/";
        let remark = |words: String| Remark {
            command: "skill list",
            is_error: true,
            words: words.replace(&scratch, ""),
        };
        testimony.remarks.extend(remarks.into_iter().chain(listing.refusals.into_iter().map(remark)));
        Ok(())
    };
    let skills = host_stage::install_skills(&project, fleet, channels)?;
    ask("`npx skills add`", &predicted.installer, Vec::new())?;
    if let Some(expected) = &predicted.plugins {
        fs::remove_dir_all(skills)?;
        let staged =
            StagedMarketplace::copy(&fleet.root, &tool.sandbox.home().join("marketplace"), expected)?;
        ask("plugins", expected, install_plugins(host, tool, &staged)?)?;
    }
    Ok(testimony)
}

/// Returns what the host refused.
fn install_plugins(host: Host, tool: &Tool, staged: &StagedMarketplace) -> Result<Vec<Remark>, NoAnswer> {
    let refusal = |command, finished: Finished| {
        (!finished.status.success()).then(|| Remark { command, is_error: true, words: finished.ending() })
    };
    let added = tool.run(&["plugin", "marketplace", "add", &staged.folder.to_string_lossy()], "")?;
    if let Some(remark) = refusal("plugin marketplace add", added) {
        return Ok(vec![remark]);
    }
    if host == Host::Copilot {
        // For a local marketplace this is all that `plugin install` does, and it takes half a second a plugin.
        let file = tool.sandbox.home().join(".copilot/settings.json");
        let mut settings =
            json::read_with_comments(&file).map_err(|error| NoAnswer::Unreadable(error.to_string()))?;
        let enabled: Value = staged.plugins.iter().map(|id| (id.clone(), true)).collect();
        if let Some(settings) = settings.as_object_mut() {
            settings.insert("enabledPlugins".into(), enabled);
        }
        return Ok(fs::write(file, settings.to_string()).map(|()| Vec::new())?);
    }
    let added = staged
        .plugins
        .iter()
        .map(|id| Ok(refusal("plugin add", tool.run(&["plugin", "add", "--", id], "")?)));
    added.filter_map(Result::transpose).collect()
}

struct Listing {
    /// Without the host's own skills.
    names: Vec<String>,
    /// In the host's words.
    refusals: Vec<String>,
}

fn list(host: Host, tool: &Tool, project: &Path) -> Result<Listing, NoAnswer> {
    let names = |skills: &Value, is_builtin: fn(&Value) -> bool| {
        let own = skills.as_array()?.iter().filter(|skill| !is_builtin(skill));
        own.map(|skill| skill["name"].as_str().map(str::to_owned)).collect::<Option<Vec<String>>>()
    };
    let parsed = |finished: &Finished| serde_json::from_str::<Value>(&finished.stdout).unwrap_or_default();
    let (finished, names, refusals) = match host {
        Host::Codex => {
            let client = json!({ "name": "skillvet", "version": env!("CARGO_PKG_VERSION") });
            let questions = [
                json!({ "id": 1, "method": "initialize", "params": { "clientInfo": client } }),
                json!({ "method": "initialized" }),
                json!({ "id": 2, "method": "skills/list", "params": { "cwds": [project], "forceReload": true } }),
            ];
            let reply = |said: &str| {
                said.lines().filter_map(|it| serde_json::from_str::<Value>(it).ok()).find(|it| it["id"] == 2)
            };
            let input: String = questions.iter().map(|question| format!("{question}\n")).collect();
            let finished = tool.converse(&["app-server"], &input, &|said| reply(said).is_some())?;
            let listed = reply(&finished.stdout).unwrap_or_default()["result"]["data"][0].clone();
            let refusal =
                |error: &Value| Some(format!("{}: {}", error["path"].as_str()?, error["message"].as_str()?));
            let refusals = json::items(&listed["errors"]).filter_map(refusal).collect();
            (finished, names(&listed["skills"], |skill| skill["scope"] == "system"), refusals)
        }
        Host::Copilot => {
            let finished = tool.run(&["skill", "list", "--json"], "")?;
            let refusals = finished
                .stderr
                .lines()
                .filter_map(|line| line.strip_prefix("  • "))
                .map(str::to_owned)
                .collect();
            let names = names(&parsed(&finished), |skill| skill["source"] == "builtin");
            (finished, names, refusals)
        }
        Host::Gemini => {
            let finished = tool.run(&["skills", "list"], "")?;
            let said = anstream::adapter::strip_str(&finished.stdout).to_string();
            let entries =
                said.lines().zip(said.lines().skip(1)).filter(|(_, next)| next.starts_with("  Description:"));
            let names =
                entries.filter_map(|(line, _)| line.strip_suffix(" [Enabled]")).map(str::to_owned).collect();
            let has_answered =
                said.contains("Discovered Agent Skills") || said.contains("No skills discovered");
            (finished, has_answered.then_some(names), Vec::new())
        }
        Host::OpenCode => {
            let finished = tool.run(&["debug", "skill", "--pure"], "")?;
            let names = names(&parsed(&finished), |skill| skill["location"] == "<built-in>");
            (finished, names, Vec::new())
        }
    };
    Ok(Listing { names: names.ok_or_else(|| NoAnswer::Unreadable(finished.ending()))?, refusals })
}
