//! The plugin channel: what Claude Code loads for each entry of the marketplace.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::host::claude::plugin::{self, Declarer, LoadedPlugin, Refusal, Source};
use crate::model::{Explained, Kind};
use crate::repo::Fleet;
use crate::repo::manifest::{self, Declared, Manifest};

#[derive(Clone, Debug)]
pub struct Plugin {
    /// What a user installs it as.
    pub name: String,
    /// Its place in the marketplace. `None` for a repository that is one plugin and lists no other.
    pub entry: Option<usize>,
    pub source: Source,
    /// As if it alone were installed. Empty for a remote plugin.
    pub loaded: LoadedPlugin,
    /// Whether its manifests pick skills by path, so that leaving one out may be meant.
    pub picks_skills: bool,
}

impl Plugin {
    /// From the root.
    pub fn folder(&self) -> Option<&Path> {
        match &self.source {
            Source::Local(folder) => Some(folder),
            Source::Remote | Source::Invalid => None,
        }
    }

    /// What it loads of one kind, sorted and without the namespace.
    pub fn names(&self, kind: Kind) -> Vec<&str> {
        let mut names: Vec<&str> = self.loaded.of_kind(kind).map(|loaded| loaded.name.as_str()).collect();
        names.sort_unstable();
        names
    }
}

#[derive(Clone, Debug, Default)]
pub struct Marketplace {
    pub manifest: Option<Manifest>,
    /// Why Claude Code would not add it, with the line.
    pub refusal: Option<(Explained, Option<usize>)>,
    /// What each would load, even while the marketplace is refused.
    pub plugins: Vec<Plugin>,
}

impl Marketplace {
    pub(super) fn load(fleet: &Fleet) -> Marketplace {
        let read = || Manifest::read(&fleet.root.join(manifest::MARKETPLACE));
        let mut marketplace = match fleet.marketplace.clone().map_or_else(read, |known| Ok(Some(known))) {
            Ok(None) => Marketplace::default(),
            Ok(Some(manifest)) => Marketplace {
                refusal: plugin::marketplace_fault(&manifest).map(|fault| (fault, None)),
                plugins: listed(fleet, &manifest),
                manifest: Some(manifest),
            },
            Err(error) => Marketplace {
                refusal: Some((error.cause.explained(), error.line())),
                ..Marketplace::default()
            },
        };
        if marketplace.local().next().is_none() && fleet.root.join(manifest::PLUGIN).exists() {
            marketplace.plugins.push(plugin(fleet, Source::Local(PathBuf::new()), None));
        }
        marketplace
    }

    pub fn local(&self) -> impl Iterator<Item = &Plugin> {
        self.plugins.iter().filter(|plugin| plugin.folder().is_some())
    }

    pub fn remote(&self) -> impl Iterator<Item = &Plugin> {
        self.plugins.iter().filter(|plugin| plugin.source == Source::Remote)
    }

    pub fn entry(&self, plugin: &Plugin) -> Option<Declared<'_>> {
        Some(Declared(&self.manifest.as_ref()?.value["plugins"][plugin.entry?]))
    }

    /// The line of marketplace.json on which this key or string is first written.
    pub fn line_of(&self, text: &str) -> Option<usize> {
        self.manifest.as_ref()?.line_of(text)
    }
}

fn listed(fleet: &Fleet, marketplace: &Manifest) -> Vec<Plugin> {
    let entries: Vec<Declared> = marketplace.entries().collect();
    let names: FxHashSet<&str> = entries.iter().filter_map(|entry| entry.text("name")).collect();
    let load = |(index, &entry): (usize, &Declared)| {
        let mut plugin = plugin(fleet, plugin::source(marketplace, entry), Some((index, entry)));
        let manifests = plugin.loaded.manifest.as_ref().map(Manifest::declared).into_iter().chain([entry]);
        let missing = manifests.flat_map(dependencies).find(|name| !names.contains(name)).map(str::to_owned);
        if let (Some(name), Source::Local(_)) = (missing, &plugin.source) {
            plugin.loaded.components.clear();
            plugin.loaded.refusal.get_or_insert(Refusal::Dependency(name));
        }
        plugin
    };
    entries.par_iter().enumerate().map(load).collect()
}

/// The plugins that it needs from its own marketplace.
fn dependencies(declared: Declared<'_>) -> impl Iterator<Item = &str> {
    let items = declared.0["dependencies"].as_array().into_iter().flatten();
    let nearby = items.filter(|item| item.get("marketplace").is_none());
    nearby.filter_map(|item| item.as_str().or(item["name"].as_str())).filter(|name| !name.contains('@'))
}

fn plugin(fleet: &Fleet, source: Source, listed: Option<(usize, Declared)>) -> Plugin {
    let (index, entry) = listed.unzip();
    let loaded = match &source {
        Source::Local(folder) => {
            plugin::load_within(&fleet.root, &fleet.root.join(folder), entry, &fleet.documents)
        }
        Source::Remote => LoadedPlugin::default(),
        Source::Invalid => {
            let expected = "a path inside the marketplace that starts with `./`";
            let refusal = Refusal::Field { declarer: Declarer::Entry, key: "source", expected };
            LoadedPlugin { refusal: Some(refusal), ..LoadedPlugin::default() }
        }
    };
    let manifests = loaded.manifest.as_ref().map(Manifest::declared).into_iter().chain(entry);
    let picks_skills = manifests.flat_map(|declared| declared.paths(Kind::Skill)).any(|written| {
        manifest::within(Path::new(""), written).is_some_and(|path| path != Path::new("skills"))
    });
    let name = match listed {
        Some((index, entry)) => entry.text("name").map_or_else(|| format!("plugins[{index}]"), str::to_owned),
        None => loaded.namespace.clone(),
    };
    Plugin { name, entry: index, source, loaded, picks_skills }
}
