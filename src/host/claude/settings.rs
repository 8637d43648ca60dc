//! Claude Code's settings files at every level.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::folders;
use super::locations::{Locations, plain, real};
use crate::sys::{ReadError, git, json};

/// Weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Scope {
    User,
    Project,
    Local,
    Managed,
}

#[derive(Clone, Debug)]
pub struct SettingsFile {
    pub scope: Scope,
    pub path: PathBuf,
    pub values: Map<String, Value>,
}

/// What the strongest file that mentions a plugin says of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Switch {
    pub on: bool,
    pub scope: Scope,
    pub file: PathBuf,
}

#[derive(Clone, Debug, Default)]
pub struct HostSettings {
    /// The files that exist, weakest first.
    pub files: Vec<SettingsFile>,
}

impl HostSettings {
    pub(super) fn read(locations: &Locations, unreadable: &mut Vec<ReadError>) -> HostSettings {
        let mut files: Vec<SettingsFile> = Vec::new();
        for (scope, path) in candidates(locations, unreadable) {
            if files.iter().any(|file| real(&file.path) == real(&path)) {
                continue;
            }
            match json::read_optional(&path) {
                Ok(values) => {
                    files.extend(values.map(|values| SettingsFile { scope, path: plain(path), values }))
                }
                Err(error) => unreadable.push(error),
            }
        }
        HostSettings { files }
    }

    /// A top-level setting, from the strongest file that has it.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.files.iter().rev().find_map(|file| file.values.get(key))
    }

    /// One member of a setting that merges by name, such as `env` or `skillOverrides`.
    pub fn member(&self, key: &str, name: &str) -> Option<&Value> {
        self.files.iter().rev().find_map(|file| file.values.get(key)?.get(name))
    }

    /// Each plugin in any `enabledPlugins`, in the order that Claude Code loads them.
    pub(super) fn switches(&self) -> Vec<(&str, Switch)> {
        let mut switches: Vec<(&str, Switch)> = Vec::new();
        for file in &self.files {
            for (id, value) in
                file.values.get("enabledPlugins").and_then(Value::as_object).into_iter().flatten()
            {
                // A list holds version constraints, and turns the plugin on.
                let on = value == true || value.is_array();
                let switch = Switch { on, scope: file.scope, file: file.path.clone() };
                match switches.iter_mut().find(|(known, _)| known == id) {
                    Some((_, known)) => *known = switch,
                    None => switches.push((id, switch)),
                }
            }
        }
        switches
    }

    /// Whether managed policy lets `skills`, `agents`, `hooks` or `mcp` come only from plugins and itself.
    pub fn plugins_only(&self, what: &str) -> bool {
        let mut managed = self.files.iter().rev().filter(|file| file.scope == Scope::Managed);
        match managed.find_map(|file| file.values.get("strictPluginOnlyCustomization")) {
            Some(Value::Array(listed)) => listed.iter().any(|item| item == what),
            other => other == Some(&Value::Bool(true)),
        }
    }
}

fn candidates(locations: &Locations, unreadable: &mut Vec<ReadError>) -> Vec<(Scope, PathBuf)> {
    let mut paths = Vec::new();
    paths.extend(locations.config_folder().map(|config| (Scope::User, config.join("settings.json"))));
    if let Some(project) = &locations.project {
        let local = |folder: &Path| (Scope::Local, folder.join(".claude/settings.local.json"));
        paths.extend([(Scope::Project, project.join(".claude/settings.json")), local(project)]);
        paths.extend(git::work_tree(&real(project)).as_deref().map(local));
    }
    if let Some(managed) = &locations.managed {
        paths.push((Scope::Managed, managed.join("managed-settings.json")));
        let parts = folders::children(&managed.join("managed-settings.d"), unreadable).into_iter();
        let parts = parts.filter(|(name, _)| name.ends_with(".json") && !name.starts_with('.'));
        paths.extend(parts.map(|(_, path)| (Scope::Managed, path)));
    }
    paths
}
