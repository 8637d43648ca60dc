//! What Claude Code loads for a user who installs all that a repository ships.
//!
//! Its plugins go through the plugin loader, and its `.claude` through the rules for a project. What is
//! left arrives by being copied, or not at all.

use std::cell::LazyCell;
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::assets::AssetReader;
use super::folders::FolderSearch;
use super::installs::{Plugin, PluginState};
use super::locations::{FOLDER, project_of};
use super::marketplace::{ListedPlugin, Marketplace};
use super::plugin::{self, Contents};
use super::settings::HostSettings;
use super::strays::{Misplacement, Stray};
use super::{loose, precedence};
use crate::host::installer::{self, Mode};
use crate::host::loaded::{Level, LoadStatus, Loaded, Origin};
use crate::host::loadout::Loadout;
use crate::model::{Component, Kind, SKILL_FILE};
use crate::repo::manifest::{self, Declared};
use crate::repo::{Fleet, PluginFolder};

/// With `only` naming some of the fleet's plugins, just those are installed.
pub fn load(fleet: &Fleet, marketplace: &Marketplace, only: &[String]) -> Loadout {
    let mut unclaimed = Unclaimed::of(fleet);
    let (mut plugins, mut components, mut taken) = (Vec::new(), Vec::new(), FxHashSet::default());
    for (plugin, contents) in load_plugins(fleet, marketplace) {
        let losers = contents.displaced.iter().map(|displaced| &displaced.loser);
        for files in [Vec::from_iter(&contents.components), losers.collect()] {
            // Two entries of a marketplace may name one folder.
            let is_new =
                |one: &&Loaded| taken.insert((one.name.clone(), one.file.path.clone().into_os_string()));
            let own = files
                .into_iter()
                .filter(is_new)
                .map(|one| Loaded { plugin: Some(plugins.len()), ..one.clone() });
            components.extend(unclaimed.claim(own, &plugin.id));
        }
        plugins.push(plugin);
    }

    let mut strays = Vec::new();
    for project in fleet.plugins.iter().filter(|own| own.folder.ends_with(FOLDER)) {
        let own = in_project(fleet, &project.folder, &mut strays);
        // Claiming sorts, and the first agent of a name has to stay ahead of the others.
        let mut agents = FxHashSet::default();
        let (first, later): (Vec<_>, Vec<_>) =
            own.into_iter().partition(|one| !one.is_agent() || agents.insert(one.name.clone()));
        components.extend(
            [first, later].into_iter().flat_map(|own| unclaimed.claim(own.into_iter(), &project.name)),
        );
    }
    strays.extend(
        plugins
            .iter()
            .filter_map(|plugin| plugin.folder.as_ref())
            .flat_map(|folder| bare_skills(fleet, folder)),
    );
    // The distribution audit reports links.
    let is_link = |stray: &Stray| matches!(stray.why, Misplacement::DanglingLink | Misplacement::LinkAsText);
    let strays = strays.into_iter().filter_map(|stray| stray.within(&fleet.disk, &fleet.root));
    let strays = strays.filter(|stray| !is_link(stray) && !fleet.ignore.covers(&stray.path)).collect();
    // A file that is linked into a plugin reaches its users there.
    let in_plugins = components.iter().filter(|one| one.plugin.is_some());
    let linked: FxHashSet<_> = in_plugins.map(|one| one.file.real.as_os_str()).collect();
    let rest = unclaimed.rest().filter(|one| !linked.contains(one.file.real.as_os_str()));
    let rest = copied_or_unreached(fleet, marketplace, &plugins, rest);
    components.extend(rest);

    let is_wanted =
        |one: &Loaded| only.contains(one.plugin.map_or(&one.origin.source, |index| &plugins[index].id));
    components.retain(|one| only.is_empty() || is_wanted(one));
    precedence::resolve(&mut components, &HostSettings::default());
    Loadout {
        findings: fleet.findings.clone(),
        counts: fleet.counts(),
        sources: fleet.plugins.iter().map(|plugin| format!("repository:{}", plugin.name)).collect(),
        summary: fleet.summary(),
        plugins,
        components,
        strays,
        ..Loadout::default()
    }
}

/// What loads from a `.claude` `folder` for someone who trusts the repository. The rest are `strays`.
fn in_project(Fleet { disk, root, .. }: &Fleet, folder: &Path, strays: &mut Vec<Stray>) -> Vec<Loaded> {
    let mut search = FolderSearch::new(disk, root);
    search.claude_folder(&root.join(folder), Level::Project);
    let mut own = search.read();
    own.iter_mut().for_each(|one| one.file.shorten(root));
    for (_, plugin) in &search.plugins {
        let inside = plugin::load_within(disk, root, plugin, None).components.into_iter();
        own.extend(inside.filter(|one| root.join(&one.file.path).parent() != Some(plugin)));
    }
    if folder != Path::new(FOLDER) {
        own.iter_mut().for_each(|one| one.status = LoadStatus::InPackage);
    }
    strays.extend(search.strays);
    own
}

/// The skills that a plugin has as bare files. The distribution audit knows only of folders.
fn bare_skills(Fleet { disk, root, .. }: &Fleet, plugin: &Path) -> Vec<Stray> {
    let mut search = FolderSearch::new(disk, root);
    search.skills(&root.join(plugin).join("skills"), &Origin::of(Level::Repository));
    search.strays.retain(|stray| stray.why == Misplacement::LooseFile && !stray.path.ends_with(SKILL_FILE));
    search.strays
}

/// The marketplace's own plugins, and those that it does not list, in the fleet's order. Each has the store's name for its id.
fn load_plugins(fleet: &Fleet, marketplace: &Marketplace) -> Vec<(Plugin, Arc<Contents>)> {
    let mut listed: FxHashMap<&Path, Vec<&ListedPlugin>> = FxHashMap::default();
    for (folder, plugin) in marketplace.plugins.iter().filter_map(|plugin| Some((plugin.folder()?, plugin))) {
        listed.entry(folder).or_default().push(plugin);
    }
    let load = |own: &PluginFolder| {
        let (folder, at_root) = (fleet.root.join(&own.folder), own.folder.as_os_str().is_empty());
        let has_manifest = fleet.disk.exists(&folder.join(manifest::PLUGIN));
        // With no manifest to name it, the root is one plugin for each entry that shares it.
        let is_its = |plugin: &&&ListedPlugin| !at_root || own.manifest.is_some() || plugin.name == own.name;
        let entries = listed.get(own.folder.as_path()).into_iter().flatten().filter(is_its);
        let mut loads: Vec<_> =
            entries.map(|plugin| (marketplace.entry(plugin), Arc::clone(&plugin.contents))).collect();
        if loads.is_empty() && (has_manifest || !(at_root || own.folder.ends_with(FOLDER))) {
            loads.push((None, Arc::new(plugin::load_within(&fleet.disk, &fleet.root, &folder, None))));
        }
        let described = |(entry, contents): (Option<Declared>, Arc<Contents>)| {
            let plugin = Plugin {
                namespace: contents.namespace.clone(),
                assets: AssetReader::new(&fleet.disk, &folder, entry, &contents).callable(),
                folder: Some(own.folder.clone()),
                ..Plugin::new(&own.name, PluginState::Enabled, None)
            };
            (plugin, contents)
        };
        loads.into_iter().map(described).collect::<Vec<_>>()
    };
    fleet.plugins.par_iter().flat_map_iter(load).collect()
}

/// A repository with no plugin at its root is installed by copying. Elsewhere only what the installer offers is.
fn copied_or_unreached<'a>(
    fleet: &Fleet,
    marketplace: &Marketplace,
    plugins: &[Plugin],
    rest: impl Iterator<Item = &'a Component>,
) -> Vec<Loaded> {
    let in_plugins: FxHashSet<&str> = plugins.iter().map(|plugin| plugin.id.as_str()).collect();
    let offered = LazyCell::new(|| {
        let search = installer::search(fleet, marketplace.manifest.as_deref(), Mode::Default);
        let offered = search.visits.iter().filter(|visit| visit.is_offered());
        offered.map(|visit| fleet.disk.real(&fleet.root.join(&visit.file))).collect::<FxHashSet<_>>()
    });
    let place = |Component { id, file, .. }: &Component| {
        let is_copied = !(in_plugins.contains(id.plugin.as_str()) || project_of(&file.path).is_some())
            || (id.kind == Kind::Skill && offered.contains(&file.real));
        let origin = Origin { level: Level::Repository, source: id.plugin.clone() };
        let copied = loose::admit(file.clone(), origin.clone(), id.name.clone()).ok().filter(|_| is_copied);
        let unreached = || Loaded {
            status: LoadStatus::Unreached,
            ..Loaded::new(file.clone(), origin, id.name.clone(), Vec::new())
        };
        Loaded { component: Some(id.clone()), ..copied.unwrap_or_else(unreached) }
    };
    rest.map(place).collect()
}

/// The fleet's components that no loader has reached so far.
struct Unclaimed<'a> {
    fleet: &'a Fleet,
    /// By plugin and path, a copy's path too.
    positions: FxHashMap<(&'a str, &'a OsStr), usize>,
    is_claimed: Vec<bool>,
}

impl<'a> Unclaimed<'a> {
    fn of(fleet: &'a Fleet) -> Unclaimed<'a> {
        let paths = fleet.components.iter().enumerate().flat_map(|(index, one)| {
            let paths = one.copies.iter().chain([&one.file.path]);
            paths.map(move |path| ((one.id.plugin.as_str(), path.as_os_str()), index))
        });
        Unclaimed { fleet, positions: paths.collect(), is_claimed: vec![false; fleet.components.len()] }
    }

    /// `files` less the ignored, each with its id in the store, and in the order of those.
    fn claim(&mut self, files: impl Iterator<Item = Loaded>, plugin: &str) -> Vec<Loaded> {
        let mut files: Vec<Loaded> = files.filter(|one| !self.fleet.ignore.covers(&one.file.path)).collect();
        for one in &mut files {
            if let Some(&index) = self.positions.get(&(plugin, one.file.path.as_os_str())) {
                self.is_claimed[index] = true;
                one.component = Some(self.fleet.components[index].id.clone());
            }
        }
        files.sort_by(|a, b| a.component.cmp(&b.component));
        files
    }

    fn rest(&self) -> impl Iterator<Item = &'a Component> {
        let components = self.fleet.components.iter().zip(&self.is_claimed);
        components.filter_map(|(one, is_claimed)| (!is_claimed).then_some(one))
    }
}
