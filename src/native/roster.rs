//! What a running build says that it ships.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::data::InventoryData;
use super::entry::{LaneEntry, Registration};
use super::integrity::LaneIntegrity;
use super::{Lane, catalogue};
use crate::host::claude::listing::BuildListing;
use crate::host::claude::session::Answers;
use crate::model::{Source, Version};
use crate::sys::json;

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
    listing: Option<BuildListing>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Listed {
    lane: Lane,
    name: String,
    /// What the build says of it. Null or absent means that it does not say.
    #[serde(flatten)]
    stated: Registration,
}

impl Listed {
    fn named(lane: Lane, name: &str) -> Listed {
        Listed { lane, name: name.to_owned(), stated: Registration::default() }
    }

    fn described(lane: Lane, item: &Value) -> Option<Listed> {
        let text = |key: &str| item[key].as_str().filter(|text| !text.is_empty());
        let description = text("description").map(|text| text.trim_end_matches(WORKFLOW_ENDING));
        let listed = Listed::named(lane, text("name")?).with("description", description);
        Some(listed.with("argument_hint", text("argumentHint")))
    }

    fn with(mut self, key: &str, value: impl Into<Value>) -> Listed {
        self.stated.set(key, value);
        self
    }

    /// The `init` line gives some tools by an old alias: `Task` for `Agent`.
    fn known_as(&self, data: &InventoryData) -> String {
        let by_alias = self.lane == Lane::BuiltinTools && data.get(self.lane, &self.name).is_none();
        let target = by_alias.then(|| data.alias_target(self.lane, &self.name)).flatten();
        target.unwrap_or(&self.name).to_owned()
    }
}

impl Roster {
    pub fn of(answers: &Answers) -> Result<Roster, NoRoster> {
        let (Answers { agents, init, .. }, mut listed) = (answers, slash_names(answers));
        if !listed.iter().any(|item| item.stated.flag("user_invocable") == Some(true)) {
            return Err(NoRoster::Commands);
        }
        listed.extend(shipped(agents).filter_map(|agent| Listed::described(Lane::BuiltinAgents, agent)));
        for tool in json::strings(&init["tools"]).filter(|tool| !tool.starts_with("mcp__")) {
            let tool = Listed::named(Lane::BuiltinTools, tool);
            listed.push(tool.with("user_invocable", false).with("model_invocable", true));
        }
        let plugins = shipped(&init["plugins"]).filter(|plugin| plugin["path"] == "builtin");
        listed.extend(plugins.filter_map(|plugin| Listed::described(Lane::BuiltinPlugins, plugin)));
        let version = init["claude_code_version"].as_str().and_then(Version::find);
        let version = version.ok_or(NoRoster::Version)?;
        let listing = BuildListing::of(answers, version).map(|own| own.sharpened(catalogue::listing()));
        Ok(Roster { version, listed, listing })
    }

    /// The catalogue with this build's words and flags. What only the catalogue knows is kept.
    pub(super) fn laid_over(&self, mut data: InventoryData) -> InventoryData {
        for item in &self.listed {
            let name = item.known_as(&data);
            let known = data.take(item.lane, &name);
            data.insert(item.lane, &name, self.entry(item, known));
            data.integrity.lanes.insert(item.lane, LaneIntegrity::default());
        }
        // A renamed surface keeps its old name as an alias, and is still one surface.
        for item in &self.listed {
            for alias in item.stated.aliases() {
                if data.find(item.lane, alias).is_some_and(|(_, entry)| !entry.in_roster) {
                    data.take(item.lane, alias);
                }
            }
        }
        data.seen_by.insert(Source::Capture, Some(self.version));
        data.integrity.cli_version = Some(self.version);
        data.listing.clone_from(&self.listing);
        data
    }

    fn entry(&self, item: &Listed, known: Option<LaneEntry>) -> LaneEntry {
        let mut entry = known.unwrap_or_else(|| LaneEntry::new(Source::Capture, Registration::default()));
        if item.stated.0.get("description").is_some_and(Value::is_string) && entry.source == Source::Catalogue
        {
            (entry.summary, entry.source) = (entry.description().map(str::to_owned), Source::Capture);
        }
        for registration in &mut entry.registrations {
            registration.0.extend(item.stated.0.clone().into_iter().filter(|(_, value)| !value.is_null()));
            // A build gives only the names of its plugins, which nobody types.
            if item.lane == Lane::BuiltinPlugins {
                registration.set("internal", true);
            }
        }
        LaneEntry { last_seen: Some(self.version), in_roster: true, ..entry }
    }
}

/// What a user can type, then what only the model can invoke.
fn slash_names(Answers { commands, skills, init, .. }: &Answers) -> Vec<Listed> {
    let mut listed: Vec<Listed> = Vec::new();
    let items = shipped(commands).map(|item| (item, true)).chain(shipped(skills).map(|item| (item, false)));
    for (item, typed) in items {
        let is_workflow = item["source"] == "workflow"
            || item["description"].as_str().is_some_and(|text| text.ends_with(WORKFLOW_ENDING));
        let lane = if is_workflow {
            Lane::BundledWorkflows
        } else if !typed || json::strings(&init["skills"]).any(|skill| item["name"] == skill) {
            Lane::BundledSkills
        } else {
            Lane::BuiltinCommands
        };
        let Some(found) = Listed::described(lane, item) else { continue };
        if listed.iter().all(|earlier| earlier.name != found.name) {
            let is_skill = skills.as_array().map(|all| all.iter().any(|skill| skill["name"] == item["name"]));
            let found = found.with("aliases", Vec::from_iter(json::strings(&item["aliases"])));
            listed.push(found.with("user_invocable", typed).with("model_invocable", is_skill));
        }
    }
    listed
}

/// The items of a list, less those that a managed folder added. Only newer builds mark their own.
fn shipped(list: &Value) -> impl Iterator<Item = &Value> {
    let marks_its_own = json::items(list).any(|item| item["builtin"] == true);
    json::items(list).filter(move |item| !marks_its_own || item["builtin"] == true)
}
