//! What a host loads on this machine.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::loader::Loader;
use super::loadout::{HostLoadout, HostSkill, Visibility};
use super::table::{Climb, HostSwitch, HostTable, InstalledPlugin, SettingsFiles, SwitchSubject};
use super::walk::{self, Ground, Links, Spot, Walk};
use crate::host::Level;
use crate::host::claude::Locations;
use crate::model::{Kind, SKILL_FILE};
use crate::sys::{Disk, ReadError, git, path, text_file};

#[derive(Debug)]
pub struct OnMachine {
    pub loadout: HostLoadout,
    /// Those of the host's folders that exist.
    pub folders: Vec<PathBuf>,
    pub plugins: usize,
    /// What they hold is missing from the answer.
    pub unreadable: Vec<ReadError>,
}

pub fn load(table: &'static HostTable, disk: &Disk, locations: &Locations) -> OnMachine {
    let in_home = |path: &str| {
        let (variable, moved) = table.moved_by;
        match (
            locations.environment.get(variable).filter(|it| !it.is_empty()),
            Path::new(path).strip_prefix(moved),
        ) {
            (Some(elsewhere), Ok(rest)) => Some(Path::new(elsewhere).join(rest)),
            _ => Some(locations.home.as_ref()?.join(path)),
        }
    };
    let projects = projects(table.climb, disk, locations);
    let in_homes = table.folders.iter().filter(|folder| folder.level == Level::Personal);
    let personal: Vec<PathBuf> =
        in_homes.filter_map(|folder| Some(disk.real(&in_home(folder.path)?))).collect();
    let mut loader = Loader::new(table, as_it_is(disk));
    let (mut folders, mut unreadable) = (Vec::new(), Vec::new());
    for folder in table.folders {
        let in_projects = projects.iter().map(|project| project.join(folder.path));
        let places: Vec<PathBuf> = match folder.level {
            Level::Personal => Vec::from_iter(in_home(folder.path)),
            _ => in_projects.filter(|place| !personal.contains(&disk.real(place))).collect(),
        };
        loader.walk.enters_dot_folders = table.walk.enters_dot_folders && !folder.skips_dot_folders;
        for place in places {
            if text_file::or_note(text_file::optional(disk.list(&place)), &mut unreadable).flatten().is_some()
            {
                match folder.holds {
                    Kind::Skill => loader.add_folders(vec![Spot::top(place.clone())], folder.level, None),
                    _ => loader.add_commands(&place, folder.level, None),
                }
                folders.push(place);
            }
        }
    }
    let settings = (table.settings)(&SettingsFiles { disk, in_home: &in_home, projects: &projects });
    let settings = text_file::or_note(settings, &mut unreadable).unwrap_or_default();
    for plugin in &settings.plugins {
        match plugin {
            InstalledPlugin::Copied { name, folder } => loader.add_copied_plugin(name, folder),
            InstalledPlugin::Live { name, marketplace } => {
                _ = loader.add_marketplace(marketplace, |it| it == name)
            }
        }
    }
    switch_off(&mut loader.loadout.skills, &settings.switches);
    OnMachine { loadout: loader.finish(), folders, plugins: settings.plugins.len(), unreadable }
}

/// A skill that lies in one of a host's folders, out of the reach of its search.
pub struct PassedOver {
    pub file: PathBuf,
    pub folder: PathBuf,
}

impl OnMachine {
    /// It searches each folder to its full depth, so only the question about one name asks for it.
    pub fn passed_over(&self, disk: &Disk) -> Vec<PassedOver> {
        let reached: FxHashSet<&PathBuf> = self.loadout.skills.iter().map(|skill| &skill.real).collect();
        // A dot-folder is where a host keeps its own skills.
        let everywhere = Walk { enters_dot_folders: false, ..Walk::EVERYWHERE };
        let mut found = Vec::new();
        for folder in &self.folders {
            let skills = walk::walk(&everywhere, as_it_is(disk), vec![Spot::top(folder.clone())]).skills;
            let files = skills.into_iter().map(|spot| spot.on_disk.join(SKILL_FILE));
            let missed = files.filter(|file| !reached.contains(&disk.real(file)));
            found.extend(missed.map(|file| PassedOver { file, folder: folder.clone() }));
        }
        found
    }
}

fn as_it_is(disk: &Disk) -> Ground<'_> {
    Ground { disk, links: Links::Kept, has_folder: &|_| true }
}

/// The working folder and those above it that count, nearest first.
fn projects(climb: Climb, disk: &Disk, locations: &Locations) -> Vec<PathBuf> {
    let Some(project) = &locations.project else { return Vec::new() };
    let start = disk.real(project);
    let top = match (climb, git::work_tree(&start)) {
        (Climb::Never, _) | (Climb::WithinRepository, None) => start.clone(),
        (_, Some(top)) => top,
        (Climb::ToRepositoryOrRoot, None) => PathBuf::new(),
    };
    let above = start.ancestors().skip(1).take_while(|folder| folder.starts_with(&top));
    [path::plain(project).as_path()].into_iter().chain(above).map(Path::to_owned).collect()
}

fn switch_off(skills: &mut [HostSkill], switches: &[HostSwitch]) {
    for skill in skills {
        let Ok(listed) = &mut skill.verdict else { continue };
        let fits = |switch: &&HostSwitch| match &switch.subject {
            SwitchSubject::Name(name) => *name == listed.name,
            SwitchSubject::Pattern(pattern) => pattern.is_match(&listed.name),
            SwitchSubject::File(real) => *real == skill.real,
        };
        if switches.iter().rfind(fits).is_some_and(|switch| !switch.is_on) {
            listed.visibility = Visibility::SwitchedOff;
        }
    }
}
