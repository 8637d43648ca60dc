//! Links give one file several paths, and each channel may reach it by a different one.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::gap::PluginGap;
use super::installer::{Outcome, Visit};
use super::skill::Load;
use super::tree::Tree;
use super::{Aside, Distribution, Plugin};
use crate::model::Kind;
use crate::repo::Fleet;

/// What is known of one real file, by however many paths it is reached.
#[derive(Default)]
pub struct Sightings<'a> {
    /// A path for it inside the repository.
    pub path: Option<&'a Path>,
    pub visit: Option<&'a Visit>,
    pub offered_at_full_depth: bool,
    pub loads: Vec<Load>,
    pub loss: Option<PluginGap>,
}

/// Joins the tree, both searches and the plugins by the real path of each file.
pub fn sightings<'a>(
    fleet: &Fleet,
    tree: &'a Tree,
    found: &'a Distribution,
) -> FxHashMap<PathBuf, Sightings<'a>> {
    let linked: FxHashSet<&Path> = tree.links.iter().map(|link| link.path.as_path()).collect();
    let real = |path: &Path| {
        let through_link = !linked.is_empty() && path.ancestors().any(|part| linked.contains(part));
        through_link.then(|| tree.real(path)).flatten().unwrap_or_else(|| path.to_owned())
    };
    let is_offered = |visit: &Visit| matches!(visit.outcome, Outcome::Offered(_));
    let inside = |path: &'a Path| path.strip_prefix(&fleet.root).unwrap_or(path);
    let mut files: FxHashMap<PathBuf, Sightings> = FxHashMap::default();

    for file in &tree.skill_files {
        let seen = files.entry(real(file)).or_default();
        let is_better = seen.path.is_none_or(|known| known.parent().and_then(Aside::of_folder).is_some());
        seen.path = seen.path.filter(|_| !is_better).or(Some(file));
    }
    for visit in &found.search.visits {
        let seen = files.entry(real(&visit.file)).or_default();
        seen.visit = seen.visit.filter(|_| !is_offered(visit)).or(Some(visit));
    }
    for visit in found.full_depth.visits.iter().filter(|visit| is_offered(visit)) {
        files.entry(real(&visit.file)).or_default().offered_at_full_depth = true;
    }
    for (index, Plugin { loaded: plugin, .. }) in found.marketplace.plugins.iter().enumerate() {
        for loaded in &plugin.components {
            // A command may be a folder with a SKILL.md, which the installer takes for a skill.
            if loaded.kind == Kind::Skill || files.contains_key(inside(&loaded.real)) {
                let seen = files.entry(inside(&loaded.real).to_owned()).or_default();
                seen.path.get_or_insert(inside(&loaded.path));
                seen.loads
                    .push(Load { plugin: index, spelling: format!("{}:{}", plugin.namespace, loaded.name) });
            }
        }
        let beaten = plugin.displaced.iter().filter_map(|displaced| {
            let winner = plugin.components.get(displaced.winner)?;
            let gap = PluginGap::Beaten(winner.kind, inside(&winner.path).to_owned());
            Some((inside(&displaced.loser.real).to_owned(), gap))
        });
        let unreadable = plugin
            .unreadable
            .iter()
            .map(|error| (real(inside(&error.path)), PluginGap::Unreadable(error.cause.explained())));
        for (file, gap) in beaten.chain(unreadable) {
            files.entry(file).and_modify(|seen| seen.loss = Some(gap));
        }
    }
    files
}
