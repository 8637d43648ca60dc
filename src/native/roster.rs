//! What a running build says that it ships. The protocol is observed, not promised, so unknown
//! lines and fields are passed over. Confirmed on 2.1.284 and 2.1.358.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::entry::{Entry, Registration, strings};
use super::listing::Listing;
use super::{Lane, LaneIntegrity};
use crate::model::{Source, Version};

/// `/usage` is answered with no model call, and makes the build print its `init` line.
pub const QUESTIONS: &str = concat!(
    r#"{"type":"control_request","request_id":"1","request":{"subtype":"initialize"}}"#,
    "\n",
    r#"{"type":"control_request","request_id":"2","request":{"subtype":"reload_skills"}}"#,
    "\n",
    r#"{"type":"user","message":{"role":"user","content":"/usage"}}"#,
    "\n",
);
const WORKFLOW_ENDING: &str = " (dynamic workflow)";

#[derive(Debug, thiserror::Error)]
pub enum NoRoster {
    #[error("gave no list of its commands")]
    Commands,
    #[error("did not give its version")]
    Version,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Roster {
    pub version: Version,
    listed: Vec<Listed>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Listed {
    lane: Lane,
    name: String,
    description: Option<String>,
    argument_hint: Option<String>,
    /// `None` where the build does not say.
    aliases: Option<Vec<String>>,
    user_invocable: Option<bool>,
    model_invocable: Option<bool>,
}

impl Listed {
    fn named(lane: Lane, name: &str) -> Listed {
        let name = name.to_owned();
        Listed {
            lane,
            name,
            description: None,
            argument_hint: None,
            aliases: None,
            user_invocable: None,
            model_invocable: None,
        }
    }

    fn described(lane: Lane, item: &Value) -> Option<Listed> {
        let text = |key: &str| item[key].as_str().filter(|text| !text.is_empty());
        Some(Listed {
            description: text("description").map(|text| text.trim_end_matches(WORKFLOW_ENDING).to_owned()),
            argument_hint: text("argumentHint").map(str::to_owned),
            ..Listed::named(lane, text("name")?)
        })
    }
}

impl Roster {
    pub fn parse(output: &str) -> Result<Roster, NoRoster> {
        let lines: Vec<Value> = output.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        let reply = |id: &str| {
            lines
                .iter()
                .find(|line| line["response"]["request_id"] == id)
                .map_or(&Value::Null, |line| &line["response"]["response"])
        };
        let init = lines
            .iter()
            .find(|line| line["type"] == "system" && line["subtype"] == "init")
            .unwrap_or(&Value::Null);

        let mut listed = slash_names(&reply("1")["commands"], &reply("2")["skills"], init);
        if !listed.iter().any(|item| item.user_invocable == Some(true)) {
            return Err(NoRoster::Commands);
        }
        listed.extend(
            shipped(&reply("1")["agents"]).filter_map(|agent| Listed::described(Lane::BuiltinAgents, agent)),
        );
        let tools = strings(init.get("tools")).filter(|tool| !tool.starts_with("mcp__"));
        listed.extend(tools.map(|tool| Listed {
            user_invocable: Some(false),
            model_invocable: Some(true),
            ..Listed::named(Lane::BuiltinTools, tool)
        }));
        let plugins = shipped(&init["plugins"]).filter(|plugin| plugin["path"] == "builtin");
        listed.extend(plugins.filter_map(|plugin| Listed::described(Lane::BuiltinPlugins, plugin)));
        let version =
            init["claude_code_version"].as_str().and_then(Version::find).ok_or(NoRoster::Version)?;
        Ok(Roster { version, listed })
    }

    /// The catalogue with this build's words and flags. What only the catalogue knows is kept.
    pub(super) fn laid_over(&self, mut listing: Listing) -> Listing {
        for item in &self.listed {
            let name = self.known_as(&listing, item);
            let known = listing.take(item.lane, &name);
            listing.insert(item.lane, &name, self.entry(item, known));
            listing.integrity.lanes.insert(item.lane, LaneIntegrity::default());
        }
        // A renamed surface keeps its old name as an alias, and is still one surface.
        for item in &self.listed {
            for alias in item.aliases.iter().flatten() {
                if listing.find(item.lane, alias).is_some_and(|(_, entry)| !entry.in_roster) {
                    listing.take(item.lane, alias);
                }
            }
        }
        listing.seen_by.insert(Source::Capture, Some(self.version));
        listing.integrity.cli_version = Some(self.version);
        listing
    }

    /// The `init` line gives some tools by an old alias: `Task` for `Agent`.
    fn known_as(&self, listing: &Listing, item: &Listed) -> String {
        let by_alias = item.lane == Lane::BuiltinTools && listing.get(item.lane, &item.name).is_none();
        by_alias
            .then(|| listing.alias_target(item.lane, &item.name))
            .flatten()
            .unwrap_or(&item.name)
            .to_owned()
    }

    fn entry(&self, item: &Listed, known: Option<Entry>) -> Entry {
        let mut entry = known.unwrap_or_else(|| Entry::new(Source::Capture, Registration::default()));
        if item.description.is_some() && entry.source == Source::Catalogue {
            (entry.summary, entry.source) = (entry.description().map(str::to_owned), Source::Capture);
        }
        let stated = [
            ("description", Value::from(item.description.clone())),
            ("argument_hint", Value::from(item.argument_hint.clone())),
            ("aliases", Value::from(item.aliases.clone())),
            ("user_invocable", Value::from(item.user_invocable)),
            ("model_invocable", Value::from(item.model_invocable)),
            // A build gives only their names, which nobody types.
            ("internal", Value::from((item.lane == Lane::BuiltinPlugins).then_some(true))),
        ];
        for registration in &mut entry.registrations {
            stated
                .iter()
                .filter(|(_, value)| !value.is_null())
                .for_each(|(key, value)| registration.set(key, value.clone()));
        }
        Entry { last_seen: Some(self.version), in_roster: true, ..entry }
    }
}

/// What a user can type, then what only the model can invoke.
fn slash_names(commands: &Value, model_skills: &Value, init: &Value) -> Vec<Listed> {
    let mut listed: Vec<Listed> = Vec::new();
    let items =
        shipped(commands).map(|item| (item, true)).chain(shipped(model_skills).map(|item| (item, false)));
    for (item, typed) in items {
        let is_workflow = item["source"] == "workflow"
            || item["description"].as_str().is_some_and(|text| text.ends_with(WORKFLOW_ENDING));
        let lane = if is_workflow {
            Lane::BundledWorkflows
        } else if !typed || strings(init.get("skills")).any(|skill| item["name"] == skill) {
            Lane::BundledSkills
        } else {
            Lane::BuiltinCommands
        };
        let Some(found) = Listed::described(lane, item) else { continue };
        if listed.iter().all(|earlier| earlier.name != found.name) {
            listed.push(Listed {
                aliases: Some(strings(item.get("aliases")).map(str::to_owned).collect()),
                user_invocable: Some(typed),
                // An old build does not answer `reload_skills`, and then this stays unknown.
                model_invocable: model_skills
                    .as_array()
                    .map(|skills| skills.iter().any(|skill| skill["name"] == item["name"])),
                ..found
            });
        }
    }
    listed
}

/// The items of a list, less those that a managed folder added. Only newer builds mark their own.
fn shipped(list: &Value) -> impl Iterator<Item = &Value> {
    let items = list.as_array().map_or(&[][..], Vec::as_slice);
    let marks_its_own = items.iter().any(|item| item["builtin"] == true);
    items.iter().filter(move |item| !marks_its_own || item["builtin"] == true)
}
