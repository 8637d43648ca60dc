//! What is installed, as a fleet, so that it is compared with the built-ins and ruled on like a repository.

use std::path::Path;

use color_eyre::Result;
use rustc_hash::FxHashMap;

use crate::audit::collision;
use crate::host::claude::{self, Locations, machine};
use crate::host::{Level, Loaded, Loadout};
use crate::model::{Class, Component, ComponentId, Pair};
use crate::repo::{Fleet, FleetOrigin};
use crate::sys::{Disk, text};

#[derive(Debug)]
pub struct Installed {
    pub locations: Locations,
    pub loadout: Loadout,
    /// Into the loadout's components. Of several with one id, the one that is in play.
    by_id: FxHashMap<ComponentId, usize>,
}

impl Installed {
    /// The fleet holds what is in play. What is off or hidden can still be looked up.
    pub fn read(locations: &Locations, root: &Path) -> Result<(Installed, Fleet)> {
        let disk = Disk::default();
        let loadout = machine::load(&disk, locations)?;
        let mut all = Vec::from_iter(loadout.components.iter().enumerate());
        all.sort_by_key(|(_, one)| !one.status.is_in_play());
        let (mut by_id, mut components) = (FxHashMap::default(), Vec::new());
        for (index, one) in all {
            let id = id_of(one, &disk);
            if *by_id.entry(id.clone()).or_insert(index) == index && one.status.is_in_play() {
                let description = one.file.document.description();
                components.push(Component { id, file: one.file.clone(), copies: Vec::new(), description });
            }
        }
        components.sort_by(|a, b| a.id.cmp(&b.id));
        let fleet = Fleet {
            origin: FleetOrigin::Installed { plugins: loadout.enabled_plugins().count() },
            root: root.to_owned(),
            findings: loadout.findings.clone(),
            components,
            disk,
            ..Fleet::default()
        };
        Ok((Installed { locations: locations.clone(), loadout, by_id }, fleet))
    }

    /// Why the model is not offered this built-in here, as a clause.
    pub fn absence_of(&self, pair: &Pair) -> Option<String> {
        let replaces =
            |one: &&Loaded| one.name == pair.native && one.is_agent() == (pair.class == Class::BuiltinAgent);
        match self.loadout.loaded().find(replaces) {
            _ if pair.class == Class::BuiltinTool => None,
            Some(one) => Some(format!("replaced here by {}", collision::named(one))),
            None => self.loadout.settings.switches_off(&pair.native).then(|| "turned off here".to_owned()),
        }
    }

    pub fn component(&self, id: &ComponentId) -> Option<&Loaded> {
        self.by_id.get(id).map(|&index| &self.loadout.components[index])
    }
}

/// One store holds the rulings of every project, so a project's component is filed under its folder's name.
fn id_of(one: &Loaded, disk: &Disk) -> ComponentId {
    let project = claude::project_of(&one.file.path).filter(|_| one.origin.level == Level::Project);
    let plugin = match project {
        Some(folder) => format!("project-{}", text::file_name(&disk.real(&Path::new(".").join(folder)))),
        None => one.origin.source.clone(),
    };
    ComponentId { plugin, name: one.short_name().to_owned(), kind: one.file.kind, path: None }
}
