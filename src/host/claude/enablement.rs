//! Which of a machine's enabled plugins still do not load: for want of trust, of a free name, or of another plugin.

use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::dependencies;
use super::installs::{self, Plugin, PluginState};
use super::locations::{FOLDER, Locations};
use super::plugin::{Refusal, Unmet};
use super::settings::HostSettings;
use crate::host::loaded::Level;
use crate::sys::Disk;

/// The plugins in the personal `skills` folder, then those in that of the working folder.
pub fn in_skills_folders(
    disk: &Disk,
    locations: &Locations,
    settings: &HostSettings,
    found: Vec<(Level, PathBuf)>,
) -> Vec<Plugin> {
    let own = locations.project.as_ref().map(|project| disk.real(&project.join(FOLDER).join("skills")));
    let plugin = |(level, folder): (Level, PathBuf)| {
        let is_read = level == Level::Personal || folder.parent().map(|skills| disk.real(skills)) == own;
        let mut plugin = is_read.then(|| Plugin::in_skills_folder(disk, folder, settings))?;
        if level == Level::Project && plugin.is_enabled() && !locations.is_trusted(disk) {
            plugin.state = PluginState::Untrusted;
        }
        Some(plugin)
    };
    found.into_iter().filter_map(plugin).collect()
}

/// A plugin in a `skills` folder yields to any earlier one of its name, even to one that is off.
pub fn mark_replaced(plugins: &mut [Plugin]) {
    let mut namespaces = FxHashSet::default();
    for plugin in plugins.iter_mut().filter(|it| it.folder.is_some() && it.state != PluginState::OtherProject)
    {
        if !namespaces.insert(plugin.namespace.clone()) && plugin.is_in_skills_folder() && plugin.is_enabled()
        {
            plugin.state = PluginState::Replaced;
        }
    }
}

/// A plugin that loads nothing takes those that need it with it, so this goes round until none is left.
pub fn refuse_unmet_dependencies(plugins: &mut [Plugin]) {
    while let Some((index, refusal)) =
        (0..plugins.len()).find_map(|index| Some((index, unmet(&plugins[index], plugins)?)))
    {
        (plugins[index].state, plugins[index].assets.refusal) = (PluginState::Refused, Some(refusal));
    }
}

fn unmet(plugin: &Plugin, plugins: &[Plugin]) -> Option<Refusal> {
    plugin.assets.dependencies.iter().filter(|it| it.is_checked_at_load && plugin.is_enabled()).find_map(
        |dependency| {
            let marketplace = dependency
                .marketplace
                .as_deref()
                .or((!plugin.is_in_skills_folder()).then(|| installs::split(&plugin.id).1));
            let is_it = |other: &&Plugin| {
                let (name, from) = installs::split(&other.id);
                name == dependency.name && marketplace.is_none_or(|marketplace| marketplace == from)
            };
            let why = match plugins.iter().find(is_it) {
                Some(needed) if needed.is_enabled() => {
                    let fetched =
                        needed.install.as_ref().and_then(|install| install.resolved_version.as_deref());
                    dependencies::version_fault(dependency, fetched.or(needed.assets.version.as_deref()))?
                }
                Some(needed) if needed.state == PluginState::Refused => Unmet::NotLoading,
                _ => Unmet::Off,
            };
            Some(Refusal::Dependency(Box::new(dependency.clone()), why))
        },
    )
}
