//! What Claude Code loads for one user in one project.
//!
//! 1. `settings` reads each level's file, and `installs` matches them against the `index`.
//! 2. `folders`, `plugin` and `extra` find the components.
//! 3. `precedence` orders them as Claude Code does, and marks each that loses its name.

use std::path::Path;

use color_eyre::Result;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::assets::AssetReader;
use super::folders::FolderSearch;
use super::installs::{self, Plugin, PluginState};
use super::locations::{FOLDER, Locations};
use super::settings::HostSettings;
use super::{extra, plugin, precedence};
use crate::host::loaded::{Level, LoadStatus, Loaded, Origin};
use crate::host::loadout::Loadout;
use crate::model::Finding;
use crate::repo::manifest::Declared;
use crate::repo::rules;
use crate::sys::{Disk, ReadError, text};

/// Fails without a readable index of plugins, since "nothing is installed" would then be a guess.
pub fn load(disk: &Disk, locations: &Locations) -> Result<Loadout> {
    let mut search = search(disk, locations);
    let settings = HostSettings::read(disk, locations, &mut search.unreadable);
    let mut components = search.read();
    let FolderSearch { strays, plugins: in_skills_folder, mut unreadable, .. } = search;
    for extra in &locations.extra {
        components.extend(extra::read(disk, extra, &mut unreadable)?);
    }

    let mut plugins = installs::list(disk, locations, &settings, &mut unreadable)?;
    plugins
        .extend(in_skills_folder.into_iter().map(|folder| Plugin::in_skills_folder(disk, folder, &settings)));
    let loaded: Vec<_> = plugins.par_iter_mut().map(|plugin| load_plugin(disk, plugin)).collect();
    let mut namespaces = FxHashSet::default();
    for (index, (plugin, (own, failed))) in plugins.iter_mut().zip(loaded).enumerate() {
        if plugin.is_enabled() && !namespaces.insert(plugin.namespace.clone()) && plugin.is_in_skills_folder()
        {
            plugin.state = PluginState::Replaced;
        }
        let status = if plugin.is_enabled() { LoadStatus::Loaded } else { LoadStatus::PluginOff };
        components.extend(own.into_iter().map(|one| Loaded { plugin: Some(index), status, ..one }));
        unreadable.extend(failed.into_iter().filter(|_| plugin.is_enabled()));
    }
    precedence::resolve(&mut components, &settings);

    let findings = unreadable.iter().map(unreadable_finding).collect();
    let mut loadout = Loadout {
        locations: Some(locations.clone()),
        settings,
        plugins,
        components,
        strays,
        findings,
        ..Loadout::default()
    };
    loadout.counts = loadout.in_use().map(|one| one.file.kind).collect();
    loadout.sources =
        loadout.in_use().map(|one| format!("{}:{}", one.origin.level, one.origin.source)).collect();
    let floor = if unreadable.is_empty() { "" } else { "at least " };
    let (enabled, all) = (loadout.enabled_plugins().count(), text::count(loadout.plugins.len(), "plugin"));
    loadout.summary = format!("{floor}{}, with {enabled} of {all} enabled", loadout.counts);
    Ok(loadout)
}

pub fn unreadable_finding(error: &ReadError) -> Finding {
    let mut finding = rules::unreadable(&error.path, error).fix("Repair it or remove it.");
    finding.detail = text::capitalised(&finding.detail);
    finding
}

fn search<'a>(disk: &'a Disk, locations: &Locations) -> FolderSearch<'a> {
    let mut search = FolderSearch::new(disk, Path::new(""));
    if let Some(managed) = &locations.managed {
        search.claude_folder(&managed.join(FOLDER), Level::Managed);
        search.skills(managed, &Origin::of(Level::Managed));
    }
    if let Some(config) = locations.config_folder() {
        search.claude_folder(&config, Level::Personal);
        if let Some(home) = &locations.home {
            search.agents_folder(home, &config.join("skills"), Level::Personal);
        }
    }
    for folder in locations.project_folders(disk) {
        search.claude_folder(&folder.join(FOLDER), Level::Project);
        search.agents_folder(&folder, &folder.join(FOLDER).join("skills"), Level::Project);
    }
    search
}

/// Fills in `plugin`, and returns its components and what could not be read.
fn load_plugin(disk: &Disk, plugin: &mut Plugin) -> (Vec<Loaded>, Vec<ReadError>) {
    let Some(folder) = &plugin.folder else { return Default::default() };
    let entry = plugin.entry.as_ref().map(Declared);
    // With no manifest and no entry, its id says more than the name of a version's folder.
    let mut contents = plugin::load(disk, Path::new(""), folder, entry, &plugin.namespace);
    plugin.namespace.clone_from(&contents.namespace);
    if contents.refusal.is_some() {
        plugin.state = if plugin.is_enabled() { PluginState::Refused } else { plugin.state };
        plugin.assets.refusal = contents.refusal;
        return Default::default();
    }
    let (assets, mut unreadable) = AssetReader::new(disk, folder, entry, &contents).everything();
    plugin.assets = assets;
    unreadable.append(&mut contents.unreadable);

    let losers = contents.displaced.into_iter().map(|displaced| displaced.loser);
    let files = contents.components.into_iter().chain(losers);
    // A plugin in the `skills` folder has had its own SKILL.md read as a personal skill.
    let is_personal = |one: &Loaded| plugin.is_in_skills_folder() && one.file.path.parent() == Some(folder);
    (files.filter(|one| !is_personal(one)).collect(), unreadable)
}
