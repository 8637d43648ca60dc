//! What Claude Code loads for each entry of a repository's marketplace.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::dependencies;
use super::plugin::{self, Contents, Declarer, Dependency, PluginSource, Refusal, Unmet};
use super::renames::{self, Successor};
use super::schema::Mismatch;
use super::schema::marketplace::{MARKETPLACE, RENAMES};
use super::schema::reserved::{self, Reservation};
use crate::host::loaded::Loaded;
use crate::model::{Explained, Facts, Kind};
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

    pub fn workflows(&self) -> Vec<&str> {
        self.contents.components.iter().filter(|one| one.file.is_workflow()).map(Loaded::short_name).collect()
    }
}

/// Why Claude Code would not add a marketplace.
#[derive(Clone, Debug, thiserror::Error)]
pub enum MarketplaceRefusal {
    #[error("{cause}")]
    Unreadable { line: Option<usize>, cause: Explained },
    #[error("{0}")]
    Field(Mismatch),
    #[error("the name `{0}` {1}")]
    Name(String, Reservation),
    #[error("it reads {}, and not {}", manifest::MARKETPLACE, .0)]
    Misplaced(&'static str),
}

impl MarketplaceRefusal {
    fn of(marketplace: &Manifest) -> Option<MarketplaceRefusal> {
        let name = marketplace.declared().text("name").unwrap_or_default();
        let reserved = reserved::marketplace(name).map(|why| MarketplaceRefusal::Name(name.to_owned(), why));
        reserved.or_else(|| MARKETPLACE.check(&marketplace.value).err().map(MarketplaceRefusal::Field))
    }

    /// One that lists only remote plugins can be added by its URL, wherever it lies.
    fn misplaced(Fleet { disk, root, .. }: &Fleet) -> Option<MarketplaceRefusal> {
        let lists_folders = |file: &&str| {
            let found = Manifest::read(disk, &root.join(file)).ok().flatten();
            found.is_some_and(|it| {
                it.value["owner"].is_object() && it.entries().any(|one| one.text("source").is_some())
            })
        };
        let places = [
            "marketplace.json",
            ".claude/marketplace.json",
            ".claude-plugins/marketplace.json",
            "claude-plugin/marketplace.json",
        ];
        places.into_iter().find(lists_folders).map(MarketplaceRefusal::Misplaced)
    }

    pub fn facts(&self) -> Facts {
        match self {
            MarketplaceRefusal::Unreadable { cause, .. } => cause.facts.clone(),
            MarketplaceRefusal::Field(mismatch) => Facts::of(["needs", mismatch.key()]),
            MarketplaceRefusal::Misplaced(file) => Facts::of(["misplaced", file]),
            MarketplaceRefusal::Name(name, why) => Facts::of([why.as_ref(), name]),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Marketplace {
    pub manifest: Option<Arc<Manifest>>,
    pub refusal: Option<MarketplaceRefusal>,
    /// What each would load, even while the marketplace is refused.
    pub plugins: Vec<ListedPlugin>,
}

impl Marketplace {
    pub fn load(fleet: &Fleet) -> Marketplace {
        let mut marketplace = match Manifest::read(&fleet.disk, &fleet.root.join(manifest::MARKETPLACE)) {
            Ok(None) => {
                Marketplace { refusal: MarketplaceRefusal::misplaced(fleet), ..Marketplace::default() }
            }
            Ok(Some(manifest)) => Marketplace {
                refusal: MarketplaceRefusal::of(&manifest),
                plugins: listed(fleet, &manifest),
                manifest: Some(manifest),
            },
            Err(error) => {
                let (line, cause) = (error.line(), error.cause.explained());
                Marketplace {
                    refusal: Some(MarketplaceRefusal::Unreadable { line, cause }),
                    ..Marketplace::default()
                }
            }
        };
        marketplace.refuse_unmet_dependencies();
        if marketplace.local().next().is_none() && fleet.disk.exists(&fleet.root.join(manifest::PLUGIN)) {
            marketplace.plugins.push(load_one(fleet, PluginSource::Local(PathBuf::new()), None));
        }
        marketplace
    }

    pub fn name(&self) -> Option<&str> {
        self.manifest.as_ref()?.declared().text("name")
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

    /// Where `source` would lead with `metadata.pluginRoot` in front of it.
    pub fn under_plugin_root(&self, source: &str) -> Option<PathBuf> {
        path::within(Path::new(self.manifest.as_ref()?.plugin_root()?), source)
    }

    /// The entry's word goes before the manifest's.
    pub fn is_enabled_by_default(&self, plugin: &ListedPlugin) -> bool {
        let mut declarers = self.entry(plugin).into_iter().chain(plugin.contents.declared());
        declarers.find_map(|by| by.0["defaultEnabled"].as_bool()).unwrap_or(true)
    }

    /// The other marketplace that a dependency comes from.
    pub fn elsewhere<'a>(&self, dependency: &'a Dependency) -> Option<&'a str> {
        dependency.marketplace.as_deref().filter(|&other| Some(other) != self.name())
    }

    /// What is wrong with `renames`: its shape, or each old name that leads to no plugin.
    pub fn rename_faults(&self) -> Vec<Mismatch> {
        let Some(manifest) = &self.manifest else { return Vec::new() };
        if let Err(mismatch) = RENAMES.check_key(&manifest.value, "renames") {
            return vec![mismatch];
        }
        let names: FxHashSet<&str> = self.plugins.iter().map(|plugin| plugin.name.as_str()).collect();
        let old = manifest.value["renames"].as_object().into_iter().flat_map(|renames| renames.keys());
        let lost = old.filter(|old| {
            renames::successor(manifest, old, |name| names.contains(name)) == Some(Successor::Lost)
        });
        lost.map(|old| Mismatch::expected("the name of a listed plugin, or null").under(old).under("renames"))
            .collect()
    }

    /// A plugin that loads nothing takes those that need it with it, so this goes round until none is left.
    fn refuse_unmet_dependencies(&mut self) {
        let places = self.plugins.iter().enumerate().rev();
        let places: FxHashMap<String, usize> =
            places.map(|(index, plugin)| (plugin.name.clone(), index)).collect();
        loop {
            let standing =
                self.plugins.iter().enumerate().filter(|(_, plugin)| plugin.contents.refusal.is_none());
            let refusals = standing.filter_map(|(index, plugin)| {
                let mut dependencies = plugin.contents.dependencies.iter();
                dependencies.find_map(|it| {
                    Some((index, Refusal::Dependency(Box::new(it.clone()), self.unmet(index, it, &places)?)))
                })
            });
            let refusals: Vec<(usize, Refusal)> = refusals.collect();
            if refusals.is_empty() {
                return;
            }
            for (index, refusal) in refusals {
                Arc::make_mut(&mut self.plugins[index].contents).refuse(refusal);
            }
        }
    }

    fn unmet(
        &self,
        dependent: usize,
        dependency: &Dependency,
        places: &FxHashMap<String, usize>,
    ) -> Option<Unmet> {
        if let Some(other) = self.elsewhere(dependency) {
            let allowed = self.manifest.as_ref()?.declared().list("allowCrossMarketplaceDependenciesOn");
            return (!allowed.contains(&other)).then_some(Unmet::NotAllowed);
        }
        let Some(needed) = places.get(&dependency.name).map(|&index| &self.plugins[index]) else {
            return Some(Unmet::Unlisted);
        };
        match &needed.contents.refusal {
            _ if dependency.declarer == Declarer::Entry && self.leads_back(dependent, places) => {
                Some(Unmet::Circle)
            }
            // An install follows the lists of entries from an entry, and those of manifests from a manifest.
            Some(Refusal::Dependency(its, _))
                if !its.is_checked_at_load && dependency.declarer == Declarer::Manifest =>
            {
                None
            }
            _ if dependency.declarer == Declarer::Entry && self.is_left_behind(dependent, needed) => {
                dependency.is_checked_at_load.then_some(Unmet::LeftBehind)
            }
            Some(refusal) if !refusal.installs() => Some(Unmet::NotInstallable),
            Some(_) => dependency.is_checked_at_load.then_some(Unmet::NotLoading),
            None if needed.source == PluginSource::Remote => None,
            None => {
                let declared = needed.contents.declared().or(self.entry(needed));
                dependencies::version_fault(dependency, declared.and_then(|by| by.text("version")))
            }
        }
    }

    /// Whether the manifest of `needed` asks for a plugin that neither its entry nor that of `dependent` brings.
    fn is_left_behind(&self, dependent: usize, needed: &ListedPlugin) -> bool {
        let all =
            || needed.contents.dependencies.iter().chain(&self.plugins[dependent].contents.dependencies);
        let is_brought = |name: &str| all().any(|it| it.declarer == Declarer::Entry && it.name == name);
        let mut own = needed.contents.dependencies.iter();
        needed.contents.refusal.is_none()
            && own.any(|it| it.name != self.plugins[dependent].name && !is_brought(&it.name))
    }

    /// Whether the entries' own lists of dependencies lead from this plugin back to it.
    fn leads_back(&self, start: usize, places: &FxHashMap<String, usize>) -> bool {
        let (mut reached, mut pending) = (FxHashSet::default(), vec![start]);
        while let Some(index) = pending.pop() {
            let own = self.plugins[index].contents.dependencies.iter();
            let own = own.filter(|it| it.declarer == Declarer::Entry && self.elsewhere(it).is_none());
            let needed = own.filter_map(|it| places.get(&it.name).copied());
            pending.extend(needed.filter(|&needed| reached.insert(needed)));
        }
        reached.contains(&start)
    }
}

fn listed(fleet: &Fleet, marketplace: &Manifest) -> Vec<ListedPlugin> {
    let entries: Vec<Declared> = marketplace.entries().collect();
    let load = |(index, &entry): (usize, &Declared)| {
        load_one(fleet, PluginSource::of(marketplace, entry), Some((index, entry)))
    };
    let mut plugins: Vec<ListedPlugin> = entries.par_iter().enumerate().map(load).collect();
    let mut names = FxHashSet::default();
    for plugin in plugins.iter_mut().filter(|plugin| !names.insert(plugin.name.clone())) {
        Arc::make_mut(&mut plugin.contents).refuse(Refusal::Duplicate);
    }
    plugins
}

/// `listed` is its entry and that entry's place.
fn load_one(fleet: &Fleet, source: PluginSource, listed: Option<(usize, Declared)>) -> ListedPlugin {
    let (index, entry) = listed.unzip();
    let contents = match (&source, entry) {
        (PluginSource::Local(folder), _) => {
            plugin::load_within(&fleet.disk, &fleet.root, &fleet.root.join(folder), entry)
        }
        (PluginSource::Remote, Some(entry)) => plugin::unfetched(entry),
        _ => {
            let mismatch =
                Mismatch::expected("a path inside the marketplace that starts with `./`").under("source");
            Contents { refusal: Some(Refusal::Field(Declarer::Entry, mismatch)), ..Contents::default() }
        }
    };
    let picks_skills = (contents.declared().into_iter().chain(entry))
        .flat_map(|declared| declared.paths(Kind::Skill))
        .any(|written| path::within(Path::new(""), written).is_some_and(|path| path != Path::new("skills")));
    let name = match listed {
        Some((index, entry)) => entry.text("name").map_or_else(|| format!("plugins[{index}]"), str::to_owned),
        None => contents.namespace.clone(),
    };
    ListedPlugin { name, entry: index, source, contents: Arc::new(contents), picks_skills }
}
