//! What Claude Code loads for one user in one project.
//!
//! 1. `settings` reads each level's file, and `installs` matches them against the `index`.
//! 2. `folders`, `plugin` and `extra` find the components, and `enablement` the plugins that load nothing.
//! 3. `precedence` orders them as Claude Code does, and marks each that loses its name.

use std::path::Path;

use color_eyre::Result;
use rayon::prelude::*;
use strum::VariantArray;

use super::assets::AssetReader;
use super::folders::FolderSearch;
use super::installs::{self, Plugin, PluginState};
use super::locations::{FOLDER, Locations};
use super::pack::Addition;
use super::settings::HostSettings;
use super::strays::Misplacement;
use super::{enablement, extra, plugin, precedence, unmodelled};
use crate::host::loaded::{Level, LoadStatus, Loaded, Origin};
use crate::host::loadout::Loadout;
use crate::model::{Finding, Kind};
use crate::repo::manifest::{self, Declared};
use crate::repo::{Ignore, nested, rules};
use crate::sys::{Disk, ReadError, text};

/// Fails without a readable index of plugins, since "nothing is installed" would then be a guess.
pub fn load(disk: &Disk, locations: &Locations) -> Result<Loadout> {
    load_after(disk, locations, &Addition::default(), |_| {})
}

/// What would load once `addition` is installed, and `change` is made to the settings.
pub fn load_after(
    disk: &Disk,
    locations: &Locations,
    addition: &Addition,
    change: impl FnOnce(&mut HostSettings),
) -> Result<Loadout> {
    let mut search = search(disk, locations);
    let mut settings = HostSettings::read(disk, locations, &mut search.unreadable);
    change(&mut settings);
    let mut components = search.read();
    components.extend(in_packages(disk, locations));
    let FolderSearch { strays, plugins: mut in_skills_folders, text_links, mut unreadable, .. } = search;
    addition.copy_into(disk, &mut components, &mut in_skills_folders);
    for extra in &locations.extra {
        components.extend(extra::read(disk, extra, &mut unreadable)?);
    }

    let mut plugins = installs::list(disk, locations, &settings, &mut unreadable)?;
    addition.enable_among(&mut plugins, &settings);
    plugins.extend(enablement::in_skills_folders(disk, locations, &settings, in_skills_folders));
    let loaded: Vec<_> = plugins.par_iter_mut().map(|plugin| load_plugin(disk, plugin)).collect();
    enablement::mark_replaced(&mut plugins);
    enablement::refuse_unmet_dependencies(&mut plugins);
    for (index, (plugin, (own, failed))) in plugins.iter().zip(loaded).enumerate() {
        // Turning off a plugin in a `skills` folder takes the SKILL.md beside its manifest with it.
        if plugin.is_in_skills_folder() && plugin.switch.as_ref().is_some_and(|switch| !switch.on) {
            let beside =
                components.iter_mut().filter(|one| one.file.path.parent() == plugin.folder.as_deref());
            beside.for_each(|one| one.status = LoadStatus::SwitchedOff);
        }
        let status = if plugin.is_enabled() { LoadStatus::Loaded } else { LoadStatus::PluginOff };
        components.extend(own.into_iter().map(|one| Loaded { plugin: Some(index), status, ..one }));
        unreadable.extend(failed.into_iter().filter(|_| plugin.is_enabled()));
    }
    precedence::resolve(&mut components, &settings);

    let findings =
        unreadable.iter().map(unreadable_finding).chain(rules::links_as_text(&text_links)).collect();
    let mut loadout = Loadout {
        locations: Some(locations.clone()),
        not_modelled: unmodelled::met(disk, locations, &settings),
        settings,
        plugins,
        components,
        strays,
        findings,
        ..Loadout::default()
    };
    loadout.counts = Loaded::counts(loadout.in_use());
    loadout.sources =
        loadout.in_use().map(|one| format!("{}:{}", one.origin.level, one.origin.source)).collect();
    let floor = if unreadable.is_empty() { "" } else { "at least " };
    let (enabled, all) = (loadout.enabled_plugins().count(), text::count(loadout.plugins.len(), "plugin"));
    loadout.summary = format!("{floor}{}, with {enabled} of {all} enabled", loadout.counts);
    for ignored in &loadout.settings.ignored {
        loadout.summary +=
            &format!("; Claude Code ignores {}, as {}", text::slashed(&ignored.path), ignored.mismatch);
    }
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
    let mut search_in = |base: Option<&Path>, folder: &Path, level| {
        search.claude_folder(folder, level);
        if let Some(shared) = base.map(|base| base.join(".agents/skills")) {
            search.passed_over(
                &shared,
                &folder.join("skills"),
                Kind::Skill,
                level,
                Misplacement::AgentsFolder,
            );
        }
    };
    locations.config_folder().inspect(|config| search_in(locations.home.as_deref(), config, Level::Personal));
    for folder in locations.project_folders(disk) {
        search_in(Some(&folder), &folder.join(FOLDER), Level::Project);
    }
    // A linked worktree gets from the main checkout each folder that it lacks.
    if let Some((top, main)) = locations.work_tree(disk).zip(locations.main_checkout(disk)) {
        for &kind in Kind::VARIANTS {
            let [own, shared] = [&top, &main].map(|base| base.join(FOLDER).join(manifest::folder_of(kind)));
            match disk.exists(&own) {
                true => search.passed_over(&shared, &own, kind, Level::Project, Misplacement::MainCheckout),
                false => search.of_kind(&shared, kind, Level::Project),
            }
        }
    }
    search
}

/// What the other packages of the project's repository have.
fn in_packages(disk: &Disk, locations: &Locations) -> Vec<Loaded> {
    let Some(project) = locations.project.as_deref().map(|project| disk.real(project)) else {
        return Vec::new();
    };
    let top = locations.work_tree(disk).unwrap_or_else(|| project.clone());
    let packages =
        nested::packages(disk, &top, &Ignore::default(), FOLDER).into_iter().map(|it| top.join(it));
    let mut search = FolderSearch::new(disk, Path::new(""));
    for package in packages.filter(|package| !project.starts_with(package)) {
        search.claude_folder(&package.join(FOLDER), Level::Project);
    }
    search.read().into_iter().map(|one| Loaded { status: LoadStatus::InPackage, ..one }).collect()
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
