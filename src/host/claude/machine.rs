//! What Claude Code loads for one user in one project, and what lies there without loading.
//!
//! 1. `settings` reads each level's file, and `plugins` matches them against the `index`.
//! 2. `folders`, `assets` and `extra` find the components.
//! 3. `component::settle` orders them as Claude Code does, and marks each that loses its name.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::folders::{self, Search, Stray};
use super::hooks::{Declaration, Hook, HookSource};
use super::installs::{self, InstalledPlugin, PluginState};
use super::locations::Locations;
use super::settings::{HostSettings, Scope};
use super::{assets, extra};
use crate::host::loaded::{self, InstalledComponent, Level, Status};
use crate::model::Kind;
use crate::repo::manifest::{self, Manifest};
use crate::repo::{Documents, ScanError};
use crate::sys::{ReadError, json, text};

#[derive(Debug, thiserror::Error)]
pub enum InstalledError {
    /// With no index, "nothing is installed" would be a guess.
    #[error(transparent)]
    Index(#[from] ReadError),
    #[error(transparent)]
    Extra(#[from] ScanError),
}

/// How much a skill has been used, as Claude Code counts it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Usage {
    pub usage_count: f64,
    /// In milliseconds since 1970.
    pub last_used_at: f64,
}

#[derive(Clone, Debug)]
pub struct Installed {
    pub locations: Locations,
    pub settings: HostSettings,
    /// Enabled or not, in the order that Claude Code loads them.
    pub plugins: Vec<InstalledPlugin>,
    /// Loaded or not (see `status`), in the order that Claude Code takes them.
    pub components: Vec<InstalledComponent>,
    pub strays: Vec<Stray>,
    /// What is missing from all of the above.
    pub unreadable: Vec<Arc<ReadError>>,
}

impl Installed {
    pub fn read(locations: &Locations) -> Result<Installed, InstalledError> {
        let documents = Documents::default();
        let Search { mut found, strays, plugins: in_skills_folder, mut unreadable } = search(locations);
        let settings = HostSettings::read(locations, &mut unreadable);
        for extra in &locations.extra {
            found.extend(extra::find(extra)?);
        }
        let mut components = folders::read(found, &documents, &mut unreadable);

        let mut plugins = match locations.plugins_folder() {
            Some(root) => installs::list(&root, locations, &settings, &mut unreadable)?,
            None => Vec::new(),
        };
        plugins.extend(in_skills_folder.into_iter().map(|folder| {
            let name = plugin_name(&folder);
            InstalledPlugin::in_skills_folder(folder, &name, &settings)
        }));
        let loaded: Vec<_> = plugins
            .par_iter_mut()
            .enumerate()
            .map(|(index, plugin)| assets::load(index, plugin, &documents))
            .collect();
        for (index, (mut own, failed)) in loaded.into_iter().enumerate() {
            if is_replaced(&plugins[index], &plugins[..index]) {
                plugins[index].state = PluginState::Replaced;
                own.iter_mut().for_each(|component| component.status = Status::PluginOff);
            }
            components.extend(own);
            unreadable.extend(failed.into_iter().filter(|_| plugins[index].is_enabled()));
        }
        loaded::settle(&mut components, &settings);
        let unreadable = unreadable.into_iter().map(Arc::new).collect();
        Ok(Installed { locations: locations.clone(), settings, plugins, components, strays, unreadable })
    }

    /// The components that a session starts with.
    pub fn loaded(&self) -> impl Iterator<Item = &InstalledComponent> {
        self.components.iter().filter(|component| component.status == Status::Loaded)
    }

    /// Every hook that can fire: those of the settings files, the enabled plugins and the loaded skills.
    pub fn hooks(&self) -> Vec<Hook> {
        let mut hooks = Vec::new();
        if self.settings.get("disableAllHooks").is_some_and(|off| off == true) {
            return hooks;
        }
        let bases = [("CLAUDE_PROJECT_DIR", &self.locations.project), ("HOME", &self.locations.home)];
        let bases: Vec<_> =
            bases.into_iter().filter_map(|(name, folder)| Some((name, folder.clone()?))).collect();
        for file in &self.settings.files {
            let is_allowed = file.scope == Scope::Managed || !self.settings.plugins_only("hooks");
            let source = HookSource::Settings(file.scope);
            let declaration = Declaration { source, file: &file.path, folders: bases.clone() };
            hooks.extend(
                file.values
                    .get("hooks")
                    .filter(|_| is_allowed)
                    .into_iter()
                    .flat_map(|map| declaration.hooks(map)),
            );
        }
        let enabled = self.plugins.iter().filter(|plugin| plugin.is_enabled());
        hooks.extend(enabled.flat_map(|plugin| plugin.assets.hooks.iter().cloned()));
        for skill in self.loaded().filter(|component| component.kind == Kind::Skill) {
            let Some(map) = skill.document.fields.get("hooks") else { continue };
            let mut folders = bases.clone();
            folders.extend(skill.path.parent().map(|folder| ("CLAUDE_SKILL_DIR", folder.to_owned())));
            let root = skill.plugin.and_then(|index| self.plugins[index].folder.clone());
            folders.extend(root.map(|folder| ("CLAUDE_PLUGIN_ROOT", folder)));
            hooks.extend(
                Declaration { source: HookSource::Skill(skill.name.clone()), file: &skill.path, folders }
                    .hooks(map),
            );
        }
        hooks
    }

    /// Where the `skills` installer says that it got the skill in this folder from.
    pub fn provenance(&self, level: Level, folder_name: &str) -> Option<String> {
        let lock = match level {
            Level::Personal => self.locations.home.as_ref()?.join(".agents/.skill-lock.json"),
            Level::Project => self.locations.project.as_ref()?.join("skills-lock.json"),
            _ => return None,
        };
        let lock: serde_json::Value = json::read(&lock).ok()?;
        lock["skills"][folder_name]["source"].as_str().map(str::to_owned)
    }

    /// Use of each skill by its listed name; empty where none is recorded.
    pub fn usage(&self) -> Result<FxHashMap<String, Usage>, ReadError> {
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        struct State {
            skill_usage: FxHashMap<String, Usage>,
        }
        let Some(path) = self.locations.state_file() else { return Ok(FxHashMap::default()) };
        Ok(json::read_optional::<State>(&path)?.unwrap_or_default().skill_usage)
    }

    /// The components that were read and could load: all but those of plugins that are off.
    pub fn count(&self, kind: Kind) -> usize {
        self.components.iter().filter(|one| one.kind == kind && one.status != Status::PluginOff).count()
    }

    /// What was read, for the head of a report: `14 skills, 1 agent and 3 commands, with 2 of 3 plugins enabled`.
    pub fn summary(&self) -> String {
        let [skills, agents, commands] = [Kind::Skill, Kind::Agent, Kind::Command]
            .map(|kind| text::count(self.count(kind), &kind.to_string()));
        let enabled = self.plugins.iter().filter(|plugin| plugin.is_enabled()).count();
        let floor = if self.unreadable.is_empty() { "" } else { "at least " };
        let plugins = text::count(self.plugins.len(), "plugin");
        format!("{floor}{skills}, {agents} and {commands}, with {enabled} of {plugins} enabled")
    }
}

fn search(locations: &Locations) -> Search {
    let mut search = Search::default();
    if let Some(managed) = &locations.managed {
        search.claude_folder(&managed.join(".claude"), Level::Managed);
        search.skills(managed, Level::Managed);
    }
    if let Some(config) = locations.config_folder() {
        search.claude_folder(&config, Level::Personal);
        if let Some(home) = &locations.home {
            search.agents_folder(home, &config.join("skills"), Level::Personal);
        }
    }
    for folder in locations.project_folders() {
        search.claude_folder(&folder.join(".claude"), Level::Project);
        search.agents_folder(&folder, &folder.join(".claude/skills"), Level::Project);
    }
    search
}

fn plugin_name(folder: &Path) -> String {
    let own = Manifest::read(&folder.join(manifest::PLUGIN)).ok().flatten();
    let named = own.as_ref().and_then(|manifest| manifest.declared().text("name"));
    named.map_or_else(|| folder.file_name().unwrap_or_default().to_string_lossy().into_owned(), str::to_owned)
}

fn is_replaced(plugin: &InstalledPlugin, earlier: &[InstalledPlugin]) -> bool {
    plugin.is_enabled()
        && plugin.is_in_skills_folder()
        && earlier.iter().any(|other| other.is_enabled() && other.namespace == plugin.namespace)
}
