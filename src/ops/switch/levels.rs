//! Which settings file a switch is written to, and what that file then says.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

use super::error::SwitchError;
use super::file::LevelFile;
use super::switchable::Switchable;
use crate::host::claude::{HostSettings, Install, Locations, Plugin, Scope, Setting, SettingsFile};
use crate::host::{Level, Loadout};
use crate::repo::manifest::{self, Manifest};
use crate::sys::Disk;

/// What a person asks of a switch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SwitchRequest {
    pub to: Setting,
    pub scope: Option<Scope>,
}

/// What one file is to say of the switch. `None` takes the key out.
#[derive(Clone, Copy)]
pub struct Placement<'a> {
    index: usize,
    pub file: &'a LevelFile,
    pub says: Option<Setting>,
}

/// What every settings file says of one switch.
#[derive(Clone)]
pub struct Levels {
    /// Weakest first.
    files: Vec<LevelFile>,
    settings: &'static [Setting],
    /// Where a new key goes.
    usual: Scope,
    /// What holds where no file has the key.
    unset: Setting,
    /// The level at which Claude Code wrote the key itself, on installing a plugin.
    installed_at: Option<Scope>,
}

impl Levels {
    pub fn of(what: &Switchable, loadout: &Loadout, locations: &Locations, disk: &Disk) -> Levels {
        let mut seen = FxHashSet::default();
        let file = |(scope, path): (Scope, PathBuf)| {
            let read = loadout.settings.files.iter().find(|file| disk.real(&file.path) == disk.real(&path));
            let written = read.and_then(|file| file.values.get(what.section())?.get(what.key()));
            LevelFile::new(scope, &path, written.cloned())
        };
        let files = HostSettings::paths(disk, locations).into_iter().map(file);
        let files = files.filter(|file| seen.insert(disk.real(&file.path))).collect();

        let plugin = what.plugin(loadout);
        let installed_at = plugin.and_then(|plugin| plugin.install.as_ref()).map(Install::scope);
        let in_skills_folder = plugin.and_then(folder_among_skills);
        let is_of_project = match (what, in_skills_folder) {
            (Switchable::Skill { level, .. }, _) => *level == Some(Level::Project),
            (_, Some(folder)) => {
                !locations.config_folder().is_some_and(|config| is_in(folder, &config, disk))
            }
            (_, None) => matches!(installed_at, Some(Scope::Project | Scope::Local)),
        };
        let starts_on = |folder: &Path| {
            let own = disk.read::<Manifest>(&folder.join(manifest::PLUGIN));
            !own.is_ok_and(|own| own.value["defaultEnabled"] == false)
        };
        let is_on = matches!(what, Switchable::Skill { .. }) || in_skills_folder.is_some_and(starts_on);
        Levels {
            files,
            settings: what.settings(),
            usual: if is_of_project { Scope::Local } else { Scope::User },
            unset: if is_on { Setting::On } else { Setting::Off },
            installed_at,
        }
    }

    /// The files that are the user's to change.
    pub fn files(&self) -> impl Iterator<Item = &LevelFile> {
        self.files.iter().filter(|file| file.scope != Scope::Managed)
    }

    /// `None` where it is so already.
    pub fn place(
        &self,
        SwitchRequest { to, scope }: SwitchRequest,
    ) -> Result<Option<Placement<'_>>, SwitchError> {
        let decider = self.files.iter().rposition(|file| file.says().is_some());
        let today = self.said_by(self.files.len()).unwrap_or(self.unset);
        if today == to && scope.is_none() {
            return Ok(None);
        }
        let deciding = decider.map(|index| &self.files[index]);
        if let Some(managed) = deciding.filter(|file| file.scope == Scope::Managed) {
            return Err(SwitchError::Managed(managed.path.clone()));
        }
        let level = scope.unwrap_or(match deciding.map(|file| file.scope) {
            // The project's own file is shared with others, so it is overridden and left alone.
            Some(Scope::Project) => Scope::Local,
            Some(level) if to == Setting::On || self.unset == Setting::Off => level,
            level => level.unwrap_or(self.usual).max(self.usual),
        });
        let index = self.file_of(level).ok_or(SwitchError::NoFile(level))?;
        if let Some(stronger) = deciding.filter(|_| decider > Some(index) && today != to) {
            return Err(SwitchError::Outranked {
                path: stronger.path.clone(),
                scope: stronger.scope,
                says: today,
            });
        }

        let is_implied = match self.said_by(index) {
            Some(beneath) => beneath == to && self.installed_at != Some(level),
            None => to == Setting::On && self.unset == Setting::On,
        };
        let file = &self.files[index];
        // Whoever names a level wants it to say so itself, unless they are taking back its "off".
        let is_wanted = scope.is_some() && to != self.unset && (to != Setting::On || file.says().is_none());
        let says = (is_wanted || !is_implied).then_some(to);
        Ok((file.says() != says && file.says() != Some(to)).then_some(Placement { index, file, says }))
    }

    /// The request that brings the file back to what it says now, or else to the same effect.
    pub fn undo(&self, done: Placement) -> Option<SwitchRequest> {
        let mut after = self.clone();
        after.files[done.index].written = done.says.map(|setting| setting.word().into());
        let beneath = self.said_by(done.index).unwrap_or(self.unset);
        let requests = [None, Some(done.file.scope)]
            .into_iter()
            .flat_map(|scope| self.settings.iter().map(move |&to| SwitchRequest { to, scope }));
        let placed = requests.filter_map(|request| Some((request, after.place(request).ok()??)));
        let undoing = placed.filter(|(_, back)| {
            back.index == done.index && back.says.unwrap_or(beneath) == done.file.says().unwrap_or(beneath)
        });
        undoing.min_by_key(|(_, back)| back.says != done.file.says()).map(|(request, _)| request)
    }

    /// Makes `host` read as if the file of `placement` held `values`.
    pub fn rehearse(
        &self,
        placement: Placement,
        values: Map<String, Value>,
        host: &mut HostSettings,
        disk: &Disk,
    ) {
        let LevelFile { scope, path, .. } = placement.file.clone();
        host.files.retain(|file| disk.real(&file.path) != disk.real(&path));
        host.files.push(SettingsFile { scope, path, values });
        let rank = |path: &Path| self.files.iter().position(|file| disk.real(&file.path) == disk.real(path));
        host.files.sort_by_key(|file| rank(&file.path));
    }

    /// What the weakest `count` files say together.
    fn said_by(&self, count: usize) -> Option<Setting> {
        self.files[..count].iter().rev().find_map(LevelFile::says)
    }

    /// Of several local files: the one that has the key, else the repository's, which every subfolder reads.
    fn file_of(&self, scope: Scope) -> Option<usize> {
        let last = |needs_key: bool| {
            self.files.iter().rposition(|file| file.scope == scope && (!needs_key || file.says().is_some()))
        };
        last(true).or(last(false))
    }
}

/// The folder of a plugin that lies in a `skills` folder, and so needs no key to load.
fn folder_among_skills(plugin: &Plugin) -> Option<&Path> {
    plugin.folder.as_deref().filter(|_| plugin.is_in_skills_folder())
}

fn is_in(folder: &Path, config: &Path, disk: &Disk) -> bool {
    folder.parent().is_some_and(|skills| disk.real(skills) == disk.real(&config.join("skills")))
}
