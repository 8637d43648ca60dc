//! Everything that one start of the host would load, and what lies beside it without loading.

use std::collections::BTreeSet;

use super::claude::{HostSettings, Locations, Plugin, Stray};
use super::loaded::{Level, LoadStatus, Loaded};
use crate::model::{Counts, Finding};

#[derive(Clone, Debug, Default)]
pub struct Loadout {
    /// The machine that was read. `None` for a repository, whose plugins all count as enabled.
    pub locations: Option<Locations>,
    pub settings: HostSettings,
    /// Enabled or not, in the order that the host loads them.
    pub plugins: Vec<Plugin>,
    /// Loaded or not (see `status`), in the order that the host takes them.
    pub components: Vec<Loaded>,
    pub strays: Vec<Stray>,
    /// What could not be read, and so is missing from all of the above.
    pub findings: Vec<Finding>,
    /// What was met that changes what loads, and is not replayed.
    pub not_modelled: Vec<String>,
    pub counts: Counts,
    /// Each `level:source` that held a component.
    pub sources: BTreeSet<String>,
    /// What was read, for the head of a report.
    pub summary: String,
}

impl Loadout {
    pub fn is_repository(&self) -> bool {
        self.locations.is_none()
    }

    /// The components that a session starts with.
    pub fn loaded(&self) -> impl Iterator<Item = &Loaded> {
        self.components.iter().filter(|one| one.status == LoadStatus::Loaded)
    }

    /// All but those of plugins that are off.
    pub fn in_use(&self) -> impl Iterator<Item = &Loaded> {
        self.components.iter().filter(|one| one.status != LoadStatus::PluginOff)
    }

    /// What is installed. Extra folders come last in the order, so every index still holds.
    pub fn without_extras(&self) -> Loadout {
        let mut installed = self.clone();
        installed.components.retain(|one| one.origin.level != Level::Extra);
        installed
    }

    /// Its plugin, or its level. In a repository, as the store has it.
    pub fn home_of<'a>(&'a self, one: &'a Loaded) -> &'a str {
        one.plugin
            .filter(|_| self.is_repository())
            .map_or(&one.origin.source, |index| &self.plugins[index].id)
    }

    pub fn enabled_plugins(&self) -> impl Iterator<Item = &Plugin> {
        self.plugins.iter().filter(|plugin| plugin.is_enabled())
    }
}
