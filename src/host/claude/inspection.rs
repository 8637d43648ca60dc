//! What a machine's collisions take more reading to know than its `Loadout` does.

use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::drift::{self, Drift};
use super::hooks::{Hook, HookSource};
use super::installs::{Plugin, PluginState};
use super::locations::Locations;
use super::settings::Scope;
use super::strays::{Misplacement, Stray};
use crate::host::installer::LOCK_FILE;
use crate::host::loaded::{Level, LoadStatus, Loaded, Origin};
use crate::host::loadout::Loadout;
use crate::model::{Kind, SkillFile};
use crate::repo::manifest::Manifest;
use crate::sys::Disk;

#[derive(Clone, Debug, Default)]
pub struct Inspection {
    /// For each of `Loadout::plugins`; `None` for one that has no install here.
    pub drift: Vec<Option<Drift>>,
    /// Every hook that can fire: those of the settings files, the enabled plugins and the loaded skills.
    pub hooks: Vec<Hook>,
    /// The skills in `.agents/skills`, which an install overwrites like any other.
    pub shared: Vec<Loaded>,
    /// Where the `skills` installer says that it got each skill from, by its level and folder name.
    pub installed_from: FxHashMap<(Level, String), String>,
}

impl Inspection {
    /// A repository has none of these.
    pub fn of(disk: &Disk, loadout: &mut Loadout) -> Inspection {
        let Some(locations) = loadout.locations.clone() else { return Inspection::default() };
        let in_agents_folder = loadout.strays.iter().filter(|stray| stray.why == Misplacement::AgentsFolder);
        let read = |stray: &Stray| {
            let (path, real) = (stray.path.clone(), stray.real.clone());
            let file = SkillFile { kind: Kind::Skill, document: disk.read(&path).ok()?, path, real };
            Some(Loaded::new(file, Origin::of(stray.level), stray.name.clone(), Vec::new()))
        };
        let mut shared: Vec<Loaded> =
            in_agents_folder.filter(|_| !locations.extra.is_empty()).filter_map(read).collect();
        number_variants(disk, loadout.components.iter_mut().chain(&mut shared));

        let drift = |plugin: &Plugin| {
            let is_here = !matches!(plugin.state, PluginState::OtherProject | PluginState::NotInstalled);
            (is_here && plugin.install.is_some()).then(|| Drift::of(disk, plugin))
        };
        let mut hooks = hooks(loadout, &locations);
        hooks.iter_mut().for_each(|hook| hook.look_for_rewriting(disk));
        Inspection {
            drift: loadout.plugins.par_iter().map(drift).collect(),
            hooks,
            shared,
            installed_from: installed_from(disk, &locations),
        }
    }
}

/// A skill is its whole folder, scripts and references too.
fn number_variants<'a>(disk: &Disk, components: impl Iterator<Item = &'a mut Loaded>) {
    let mut by_text: FxHashMap<u64, Vec<PathBuf>> = FxHashMap::default();
    for one in components.filter(|one| one.file.kind == Kind::Skill && one.status != LoadStatus::PluginOff) {
        let (Some(folder), name) = (one.file.real.parent(), one.file.real.file_name()) else { continue };
        let mut lines = std::hash::DefaultHasher::new();
        one.file.document.text.lines().for_each(|line| line.hash(&mut lines));
        let variants = by_text.entry(lines.finish()).or_default();
        let is_same = |other: &PathBuf| {
            let differing = drift::differing_files(disk, folder, other).unwrap_or_default();
            differing.iter().all(|file| Some(file.as_os_str()) == name)
        };
        one.variant = variants.iter().position(is_same).unwrap_or_else(|| {
            variants.push(folder.to_owned());
            variants.len() - 1
        });
    }
}

fn hooks(loadout: &Loadout, locations: &Locations) -> Vec<Hook> {
    let (settings, mut hooks) = (&loadout.settings, Vec::new());
    let is_policy = |key| settings.managed(key).is_some_and(|value| value == true);
    if is_policy("disableAllHooks") {
        return hooks;
    }
    let only_managed = is_policy("allowManagedHooksOnly") || settings.is_on("disableAllHooks");
    let bases = [("CLAUDE_PROJECT_DIR", &locations.project), ("HOME", &locations.home)];
    let bases: Vec<_> =
        bases.into_iter().filter_map(|(name, folder)| Some((name, folder.clone()?))).collect();
    let plugins_only = only_managed || settings.plugins_only("hooks");
    for file in settings.files.iter().filter(|file| file.scope == Scope::Managed || !plugins_only) {
        let Some(map) = file.values.get("hooks") else { continue };
        hooks.extend(Hook::all_in(map, &HookSource::Settings(file.scope), &file.path, &bases));
    }
    if only_managed {
        return hooks;
    }
    hooks.extend(loadout.enabled_plugins().flat_map(|plugin| plugin.assets.hooks.iter().cloned()));
    for skill in loadout.loaded().filter(|one| one.file.kind == Kind::Skill) {
        let Some(map) = skill.file.document.fields.get("hooks") else { continue };
        let mut folders = bases.clone();
        folders.extend(skill.file.path.parent().map(|folder| ("CLAUDE_SKILL_DIR", folder.to_owned())));
        let root = skill.plugin.and_then(|index| loadout.plugins[index].folder.clone());
        folders.extend(root.map(|folder| ("CLAUDE_PLUGIN_ROOT", folder)));
        hooks.extend(Hook::all_in(map, &HookSource::Skill(skill.name.clone()), &skill.file.path, &folders));
    }
    hooks
}

fn installed_from(disk: &Disk, locations: &Locations) -> FxHashMap<(Level, String), String> {
    let in_state_folder = locations.environment.get("XDG_STATE_HOME").filter(|folder| !folder.is_empty());
    let personal = in_state_folder
        .map(|folder| Path::new(folder).join("skills"))
        .or_else(|| Some(locations.home.as_ref()?.join(".agents")));
    let locks =
        [(Level::Personal, &personal, ".skill-lock.json"), (Level::Project, &locations.project, LOCK_FILE)];
    let mut sources = FxHashMap::default();
    for (level, folder, file) in locks {
        let lock = folder.as_ref().and_then(|folder| disk.read::<Manifest>(&folder.join(file)).ok());
        for (name, entry) in lock.iter().filter_map(|lock| lock.value["skills"].as_object()).flatten() {
            sources.extend(entry["source"].as_str().map(|source| ((level, name.clone()), source.to_owned())));
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::host::claude::machine;

    /// Hooks of one source meet nobody, so no finding shows this.
    #[test]
    fn only_the_policy_switches_managed_hooks_off() {
        let folder = tempfile::tempdir().unwrap();
        let here = Some(folder.path().to_owned());
        let locations = Locations { config: here.clone(), managed: here, ..Locations::default() };
        let firing = |off_in: &str| {
            for file in ["settings.json", "managed-settings.json"] {
                let hooks = json!({ "Stop": [{ "hooks": [{ "type": "command", "command": file }] }] });
                let mut settings = json!({ "hooks": hooks });
                if file == off_in {
                    settings["disableAllHooks"] = json!(true);
                }
                std::fs::write(folder.path().join(file), settings.to_string()).unwrap();
            }
            let found = hooks(&machine::load(&Disk::default(), &locations).unwrap(), &locations);
            Vec::from_iter(found.iter().map(|hook| hook.action().to_owned()))
        };
        assert_eq!(firing("neither").len(), 2);
        assert_eq!(firing("settings.json"), ["managed-settings.json"]);
        assert!(firing("managed-settings.json").is_empty());
    }
}
