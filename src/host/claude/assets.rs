//! What one plugin ships beside its components: hooks and MCP servers, and how many there are of each.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde_json::Value;
use strum::VariantArray;

use super::folders::FolderSearch;
use super::hooks::{Hook, HookSource};
use super::plugin::{BadPath, Contents, Dependency, Fault, HOOKS_FILE, Refusal, SERVERS_FILE, Site};
use super::strays::Stray;
use crate::host::loaded::{Level, Origin};
use crate::model::Kind;
use crate::repo::manifest::{self, Declared, Manifest};
use crate::sys::{Disk, ReadError, json, path, text, text_file};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum AssetClass {
    Skills,
    Agents,
    Commands,
    Mcp,
    Hooks,
}

impl AssetClass {
    pub fn of(kind: Kind) -> AssetClass {
        match kind {
            Kind::Skill => AssetClass::Skills,
            Kind::Agent => AssetClass::Agents,
            Kind::Command => AssetClass::Commands,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// The plugin has no such folder or file, and declares none.
    Absent,
    /// Looked into; it may hold nothing.
    Present(usize),
    Unreadable,
    /// The plugin has no folder, or its manifest is refused.
    NotRead,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Server {
    pub name: String,
    pub file: PathBuf,
    /// As it is declared.
    pub config: Value,
}

#[derive(Clone, Debug, Default)]
pub struct Assets {
    pub description: Option<String>,
    /// The manifest's, then the marketplace entry's keywords and tags.
    pub keywords: Vec<String>,
    pub hooks: Vec<Hook>,
    pub servers: Vec<Server>,
    pub refusal: Option<Refusal>,
    /// What is wrong with it, although it loads.
    pub faults: Vec<Fault>,
    pub bad_paths: Vec<BadPath>,
    pub dependencies: Vec<Dependency>,
    /// As its manifest has it, or with none its entry.
    pub version: Option<String>,
    /// Skills in its `skills` folder that it surely meant to load, and does not.
    pub strays: Vec<Stray>,
    presence: BTreeMap<AssetClass, Presence>,
}

impl Assets {
    pub fn presence(&self, class: AssetClass) -> Presence {
        self.presence.get(&class).copied().unwrap_or(Presence::NotRead)
    }
}

/// Reads the assets of the plugin in one folder.
pub(super) struct AssetReader<'a> {
    disk: &'a Disk,
    folder: &'a Path,
    contents: &'a Contents,
    /// The manifest, then the marketplace entry.
    declarers: Vec<Declared<'a>>,
    assets: Assets,
    unreadable: Vec<ReadError>,
}

impl<'a> AssetReader<'a> {
    pub fn new(
        disk: &'a Disk,
        folder: &'a Path,
        entry: Option<Declared<'a>>,
        contents: &'a Contents,
    ) -> Self {
        let declarers: Vec<Declared> = contents.declared().into_iter().chain(entry).collect();
        let description = declarers.iter().find_map(|by| by.text("description")).map(str::to_owned);
        let keywords = declarers.iter().flat_map(|by| [by.list("keywords"), by.list("tags")]).flatten();
        let assets = Assets { description, keywords: text::distinct(keywords), ..Assets::default() };
        AssetReader { disk, folder, contents, declarers, assets, unreadable: Vec::new() }
    }

    /// All that it ships, and what could not be read.
    pub fn everything(mut self) -> (Assets, Vec<ReadError>) {
        self.hooks();
        self.servers();
        self.strays();
        self.assets.dependencies.clone_from(&self.contents.dependencies);
        self.assets.version = self.declarers.first().and_then(|by| by.text("version")).map(str::to_owned);
        // A file that cannot be read is reported as that, and not as a fault too.
        let is_unread =
            |file: &Path| self.unreadable.iter().any(|error| error.path == self.folder.join(file));
        let faults =
            self.contents.faults.iter().filter(|it| !matches!(&it.site, Site::File(file) if is_unread(file)));
        self.assets.faults = faults.cloned().collect();
        self.assets.bad_paths.clone_from(&self.contents.bad_paths);
        Kind::VARIANTS.iter().for_each(|&kind| self.count(kind));
        (self.assets, self.unreadable)
    }

    /// Only its keywords, and the servers that a skill can call.
    pub fn callable(mut self) -> Assets {
        self.servers();
        self.assets
    }

    fn count(&mut self, kind: Kind) {
        let losers = self.contents.displaced.iter().filter(|displaced| displaced.loser.file.kind == kind);
        let found = self.contents.of_kind(kind).count() + losers.count();
        let key = manifest::folder_of(kind);
        let usual = self.folder.join(key);
        let presence = match found {
            0 if self.disk.exists(&usual) && self.disk.list(&usual).is_err() => Presence::Unreadable,
            0 if !self.disk.exists(&usual) && self.declarers.iter().all(|by| by.0.get(key).is_none()) => {
                Presence::Absent
            }
            _ => Presence::Present(found),
        };
        self.assets.presence.insert(AssetClass::of(kind), presence);
    }

    fn hooks(&mut self) {
        let before = self.unreadable.len();
        let maps = self.maps(HOOKS_FILE, "hooks");
        let source = HookSource::Plugin(self.contents.namespace.clone());
        let folders = [("CLAUDE_PLUGIN_ROOT", self.folder.to_owned())];
        let loads = |file: &Path| {
            file.ends_with(manifest::PLUGIN)
                || self.contents.hook_files.iter().any(|own| self.folder.join(own) == file)
        };
        self.assets.hooks = maps
            .iter()
            .filter(|(file, _)| loads(file))
            .flat_map(|(file, map)| Hook::all_in(map, &source, file, &folders))
            .collect();
        let is_there = !maps.is_empty() || self.disk.is_folder(&self.folder.join("hooks"));
        self.record(AssetClass::Hooks, before, is_there.then_some(self.assets.hooks.len()));
    }

    fn servers(&mut self) {
        let before = self.unreadable.len();
        let maps = self.maps(SERVERS_FILE, "mcpServers");
        for (file, map) in &maps {
            let servers = map.get("mcpServers").unwrap_or(map).as_object().into_iter().flatten();
            for (name, config) in servers.filter(|(_, server)| server.is_object()) {
                self.assets.servers.retain(|known| known.name != *name);
                self.assets.servers.push(Server {
                    name: name.clone(),
                    file: file.clone(),
                    config: config.clone(),
                });
            }
        }
        self.record(AssetClass::Mcp, before, (!maps.is_empty()).then_some(self.assets.servers.len()));
    }

    /// A plugin that lists its skills has chosen which to leave out.
    fn strays(&mut self) {
        if self.declarers.iter().all(|by| by.paths(Kind::Skill).is_empty()) {
            let mut search = FolderSearch::new(self.disk, Path::new(""));
            search.skills(&self.folder.join("skills"), &Origin::of(Level::Plugin));
            self.assets.strays = search.strays;
        }
    }

    fn record(&mut self, class: AssetClass, unreadable_before: usize, found: Option<usize>) {
        let presence = match found {
            _ if self.unreadable.len() > unreadable_before => Presence::Unreadable,
            Some(found) => Presence::Present(found),
            None => Presence::Absent,
        };
        self.assets.presence.insert(class, presence);
    }

    /// The usual file, then each file or inline map declared under `key`, once each.
    fn maps(&mut self, usual: &str, key: &str) -> Vec<(PathBuf, Value)> {
        let usual = Value::from(usual);
        let declared = self.declarers.iter().filter_map(|by| by.0.get(key)).flat_map(json::one_or_many);
        let (mut maps, mut seen) = (Vec::new(), FxHashSet::default());
        for item in [&usual].into_iter().chain(declared) {
            let Some(written) = item.as_str() else {
                maps.push((self.folder.join(manifest::PLUGIN), item.clone()));
                continue;
            };
            let inside = path::within(Path::new(""), written).map(|path| self.folder.join(path));
            let Some(path) = inside.filter(|path| seen.insert(path.clone())) else { continue };
            if !written.ends_with(".json") {
                // A bundle is an archive of one server, named after it.
                let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                maps.push((path, serde_json::json!({ name: {} })));
                continue;
            }
            let read = text_file::or_note(Manifest::read(self.disk, &path), &mut self.unreadable).flatten();
            maps.extend(read.map(|map| (path, map.value.clone())));
        }
        maps
    }
}
