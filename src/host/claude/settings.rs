//! Claude Code's settings files at every level.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

use super::locations::{FOLDER, Locations};
use super::schema::{self, Mismatch};
use super::switch_setting::Setting;
use crate::repo::manifest::Manifest;
use crate::sys::text_file::or_note;
use crate::sys::{Disk, ReadError, json, path};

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

#[derive(Clone, Debug)]
pub struct IgnoredFile {
    pub path: PathBuf,
    pub line: Option<usize>,
    pub mismatch: Mismatch,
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
    /// The files that Claude Code ignores for one value of the wrong shape.
    pub ignored: Vec<IgnoredFile>,
    /// That which Claude Code is started in.
    environment: BTreeMap<String, String>,
}

impl HostSettings {
    pub(super) fn read(disk: &Disk, locations: &Locations, unreadable: &mut Vec<ReadError>) -> HostSettings {
        let (mut files, mut ignored, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
        for (scope, path) in candidates(disk, locations, unreadable) {
            let read = seen.insert(disk.real(&path)).then(|| or_note(json::read_optional(&path), unreadable));
            let Some(values): Option<Map<String, Value>> = read.flatten().flatten() else { continue };
            let path = path::plain(&path);
            match schema::settings::check(&values) {
                // Of managed policy Claude Code keeps all that it can.
                Err(mismatch) if scope != Scope::Managed => {
                    let line =
                        Manifest::read(disk, &path).ok().flatten().and_then(|it| it.line_of(mismatch.key()));
                    ignored.push(IgnoredFile { path, line, mismatch });
                }
                _ => files.push(SettingsFile { scope, path, values }),
            }
        }
        HostSettings { files, ignored, environment: locations.environment.clone() }
    }

    /// Every file that Claude Code looks for, weakest first, whether or not it exists.
    pub fn paths(disk: &Disk, locations: &Locations) -> Vec<(Scope, PathBuf)> {
        candidates(disk, locations, &mut Vec::new())
    }

    /// A top-level setting, from the strongest file that has it.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.files.iter().rev().find_map(|file| file.values.get(key))
    }

    /// One member of a setting that merges by name, such as `env` or `skillOverrides`.
    pub fn member(&self, key: &str, name: &str) -> Option<&Value> {
        self.files.iter().rev().find_map(|file| file.values.get(key)?.get(name))
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.get(key) == Some(&Value::Bool(true))
    }

    /// A variable of the environment. The settings' `env` comes first.
    pub fn variable(&self, name: &str) -> Option<String> {
        let spelled = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let value = self.member("env", name).map(spelled).or_else(|| self.environment.get(name).cloned());
        value.filter(|value| !value.is_empty())
    }

    pub fn is_set(&self, variable: &str) -> bool {
        self.variable(variable)
            .is_some_and(|value| ["1", "true", "yes", "on"].contains(&value.to_lowercase().as_str()))
    }

    pub fn number(&self, variable: &str) -> Option<usize> {
        self.variable(variable)?.trim().parse().ok().filter(|&number| number > 0)
    }

    pub fn has_bundled_skills(&self) -> bool {
        !self.is_on("disableBundledSkills") && !self.is_set("CLAUDE_CODE_DISABLE_BUNDLED_SKILLS")
    }

    /// What `skillOverrides` says of a skill outside plugins.
    pub fn skill_override(&self, name: &str) -> Option<Setting> {
        Setting::of(self.override_word(name)?)
    }

    /// Whether `skillOverrides` has any word but `on` for it. Managed policy may hold an unknown one.
    pub fn restricts(&self, skill: &str) -> bool {
        self.override_word(skill).is_some_and(|word| word != Setting::On.word())
    }

    fn override_word(&self, skill: &str) -> Option<&Value> {
        self.member("skillOverrides", skill).filter(|value| value.is_string())
    }

    pub fn switches_off(&self, skill: &str) -> bool {
        self.skill_override(skill) == Some(Setting::Off)
    }

    /// The model's call to such a skill is refused. Confirmed on 2.1.358.
    pub fn keeps_for_user(&self, skill: &str) -> bool {
        self.skill_override(skill) == Some(Setting::UserOnly)
    }

    /// Each plugin in any `enabledPlugins`, in the order that Claude Code loads them.
    pub fn switches(&self) -> impl Iterator<Item = (&str, Switch)> {
        let lists = self.files.iter().filter_map(|file| file.values.get("enabledPlugins")?.as_object());
        let mut seen = FxHashSet::default();
        let ids = lists.flat_map(Map::keys).filter(move |&id| seen.insert(id));
        ids.filter_map(|id| Some((id.as_str(), self.switch(id)?)))
    }

    pub(super) fn switch(&self, id: &str) -> Option<Switch> {
        self.files.iter().rev().find_map(|file| {
            let value = file.values.get("enabledPlugins")?.get(id)?;
            // A list holds version constraints, and turns the plugin on.
            Some(Switch { on: value == true || value.is_array(), scope: file.scope, file: file.path.clone() })
        })
    }

    /// A setting that only managed policy can make.
    pub(super) fn managed(&self, key: &str) -> Option<&Value> {
        self.files
            .iter()
            .rev()
            .filter(|file| file.scope == Scope::Managed)
            .find_map(|file| file.values.get(key))
    }

    pub(super) fn has_workflows(&self) -> bool {
        let is_off =
            self.is_on("disableWorkflows") || self.get("enableWorkflows") == Some(&Value::Bool(false));
        !is_off && !self.is_set("CLAUDE_CODE_DISABLE_WORKFLOWS")
    }

    /// Whether managed policy lets `skills`, `agents`, `hooks` or `mcp` come only from plugins and itself.
    pub(super) fn plugins_only(&self, what: &str) -> bool {
        match self.managed("strictPluginOnlyCustomization") {
            Some(Value::Array(listed)) => listed.iter().any(|item| item == what),
            other => other == Some(&Value::Bool(true)),
        }
    }
}

fn candidates(disk: &Disk, locations: &Locations, unreadable: &mut Vec<ReadError>) -> Vec<(Scope, PathBuf)> {
    let mut paths = Vec::new();
    paths.extend(locations.config_folder().map(|config| (Scope::User, config.join("settings.json"))));
    if let Some(project) = &locations.project {
        let local = |folder: &Path| (Scope::Local, folder.join(FOLDER).join("settings.local.json"));
        paths.extend([(Scope::Project, project.join(FOLDER).join("settings.json")), local(project)]);
        // A home that is a repository of dotfiles is not the top of the projects in it.
        let home = locations.home.as_ref().map(|home| disk.real(home));
        let tops = [locations.work_tree(disk), locations.main_checkout(disk)];
        paths.extend(tops.iter().filter(|&top| *top != home).flatten().map(|top| local(top)));
    }
    if let Some(managed) = &locations.managed {
        paths.push((Scope::Managed, managed.join("managed-settings.json")));
        let parts =
            or_note(disk.children(&managed.join("managed-settings.d")), unreadable).into_iter().flatten();
        let parts = parts.filter(|(name, _)| name.ends_with(".json") && !name.starts_with('.'));
        paths.extend(parts.map(|(_, path)| (Scope::Managed, path)));
    }
    paths
}
