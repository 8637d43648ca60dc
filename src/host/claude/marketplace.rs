//! What Claude Code loads for each entry of a repository's marketplace.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::plugin::{self, Contents, Declarer, PluginSource, Refusal};
use crate::host::loaded::Loaded;
use crate::model::{Explained, Kind};
use crate::repo::Fleet;
use crate::repo::manifest::{self, Declared, Manifest};
use crate::sys::path;

#[derive(Clone, Debug)]
pub struct ListedPlugin {
    /// What a user installs it as.
    pub name: String,
    /// Its place in the marketplace. `None` for a repository that is one plugin and lists no other.
    pub entry: Option<usize>,
    pub source: PluginSource,
    /// As if it alone were installed. Empty for a remote plugin.
    pub contents: Arc<Contents>,
    /// Whether its manifests pick skills by path, so that leaving one out may be meant.
    pub picks_skills: bool,
}

impl ListedPlugin {
    /// From the root.
    pub fn folder(&self) -> Option<&Path> {
        self.source.folder()
    }

    /// What it loads of one kind, sorted and without the namespace.
    pub fn names(&self, kind: Kind) -> Vec<&str> {
        let mut names: Vec<&str> = self.contents.of_kind(kind).map(Loaded::short_name).collect();
        names.sort_unstable();
        names
    }
}

#[derive(Clone, Debug, Default)]
pub struct Marketplace {
    pub manifest: Option<Arc<Manifest>>,
    /// Why Claude Code would not add it, with the line.
    pub refusal: Option<(Explained, Option<usize>)>,
    /// What each would load, even while the marketplace is refused.
    pub plugins: Vec<ListedPlugin>,
}

impl Marketplace {
    pub fn load(fleet: &Fleet) -> Marketplace {
        let mut marketplace = match Manifest::read(&fleet.disk, &fleet.root.join(manifest::MARKETPLACE)) {
            Ok(None) => Marketplace::default(),
            Ok(Some(manifest)) => Marketplace {
                refusal: plugin::marketplace_fault(&manifest).map(|fault| (fault, None)),
                plugins: listed(fleet, &manifest),
                manifest: Some(manifest),
            },
            Err(error) => {
                let refusal = Some((error.cause.explained(), error.line()));
                Marketplace { refusal, ..Marketplace::default() }
            }
        };
        if marketplace.local().next().is_none() && fleet.disk.exists(&fleet.root.join(manifest::PLUGIN)) {
            let root = PluginSource::Local(PathBuf::new());
            marketplace.plugins.push(load_one(fleet, root, None, &FxHashSet::default()));
        }
        marketplace
    }

    pub fn local(&self) -> impl Iterator<Item = &ListedPlugin> {
        self.plugins.iter().filter(|plugin| plugin.folder().is_some())
    }

    pub fn remote(&self) -> impl Iterator<Item = &ListedPlugin> {
        self.plugins.iter().filter(|plugin| plugin.source == PluginSource::Remote)
    }

    pub fn entry(&self, plugin: &ListedPlugin) -> Option<Declared<'_>> {
        Some(Declared(&self.manifest.as_ref()?.value["plugins"][plugin.entry?]))
    }

    /// The line of marketplace.json on which this key or string is first written.
    pub fn line_of(&self, text: &str) -> Option<usize> {
        self.manifest.as_ref()?.line_of(text)
    }
}

fn listed(fleet: &Fleet, marketplace: &Manifest) -> Vec<ListedPlugin> {
    let entries: Vec<Declared> = marketplace.entries().collect();
    let names: FxHashSet<&str> = entries.iter().filter_map(|entry| entry.text("name")).collect();
    let load = |(index, &entry): (usize, &Declared)| {
        load_one(fleet, PluginSource::of(marketplace, entry), Some((index, entry)), &names)
    };
    entries.par_iter().enumerate().map(load).collect()
}

/// The plugins that it needs from its own marketplace.
fn dependencies(declared: Declared<'_>) -> impl Iterator<Item = &str> {
    let items = declared.0["dependencies"].as_array().into_iter().flatten();
    let nearby = items.filter(|item| item.get("marketplace").is_none());
    nearby.filter_map(|item| item.as_str().or(item["name"].as_str())).filter(|name| !name.contains('@'))
}

/// `listed` is its entry and that entry's place, and `names` are those of every entry.
fn load_one(
    fleet: &Fleet,
    source: PluginSource,
    listed: Option<(usize, Declared)>,
    names: &FxHashSet<&str>,
) -> ListedPlugin {
    let (index, entry) = listed.unzip();
    let mut contents = match &source {
        PluginSource::Local(folder) => {
            plugin::load_within(&fleet.disk, &fleet.root, &fleet.root.join(folder), entry)
        }
        PluginSource::Remote => Contents::default(),
        PluginSource::Invalid => {
            let expected = "a path inside the marketplace that starts with `./`";
            let refusal = Refusal::Field { declarer: Declarer::Entry, key: "source", expected };
            Contents { refusal: Some(refusal), ..Contents::default() }
        }
    };
    let manifests = contents.declared().into_iter().chain(entry);
    let missing =
        manifests.clone().flat_map(dependencies).find(|name| !names.contains(name)).map(str::to_owned);
    let picks_skills = manifests
        .flat_map(|declared| declared.paths(Kind::Skill))
        .any(|written| path::within(Path::new(""), written).is_some_and(|path| path != Path::new("skills")));
    if let (Some(name), PluginSource::Local(_), Some(_)) = (missing, &source, entry) {
        contents.components.clear();
        contents.refusal.get_or_insert(Refusal::Dependency(name));
    }
    let name = match listed {
        Some((index, entry)) => entry.text("name").map_or_else(|| format!("plugins[{index}]"), str::to_owned),
        None => contents.namespace.clone(),
    };
    ListedPlugin { name, entry: index, source, contents: Arc::new(contents), picks_skills }
}
