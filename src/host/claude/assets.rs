//! What one plugin ships: components, hooks and MCP servers.

use crate::host::loaded::Origin;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;
use strum::VariantArray;

use super::folders::{Search, Stray};
use super::hooks::{Declaration, Hook, HookSource};
use super::installs::{InstalledPlugin, PluginState};
use crate::host::claude::plugin::{self, Loaded, Refusal};
use crate::host::loaded::{InstalledComponent, Level, Status};
use crate::model::Kind;
use crate::repo::Documents;
use crate::repo::manifest::{self, Declared, Manifest};
use crate::sys::{ReadError, json};

const HOOKS_FILE: &str = "hooks/hooks.json";
const SERVERS_FILE: &str = ".mcp.json";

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
}

#[derive(Clone, Debug, Default)]
pub struct Assets {
    pub description: Option<String>,
    /// The manifest's, then the marketplace entry's keywords and tags.
    pub keywords: Vec<String>,
    pub hooks: Vec<Hook>,
    pub servers: Vec<Server>,
    pub refusal: Option<Refusal>,
    /// Skills in its `skills` folder that it surely meant to load, and does not.
    pub strays: Vec<Stray>,
    presence: BTreeMap<AssetClass, Presence>,
}

impl Assets {
    pub fn presence(&self, class: AssetClass) -> Presence {
        self.presence.get(&class).copied().unwrap_or(Presence::NotRead)
    }
}

/// Fills in `plugin`, which is at `index`, and returns its components and what could not be read.
pub(super) fn load(
    index: usize,
    plugin: &mut InstalledPlugin,
    documents: &Documents,
) -> (Vec<InstalledComponent>, Vec<ReadError>) {
    let Some(folder) = &plugin.folder else { return Default::default() };
    let entry = plugin.entry.as_ref().map(Declared);
    let loaded = plugin::load(folder, entry, documents);
    if loaded.manifest.is_some() {
        plugin.namespace.clone_from(&loaded.namespace);
    }
    if loaded.refusal.is_some() {
        plugin.state = if plugin.is_enabled() { PluginState::Refused } else { plugin.state };
        plugin.assets.refusal = loaded.refusal;
        return Default::default();
    }

    let declarers: Vec<Declared> = loaded.manifest.iter().map(Manifest::declared).chain(entry).collect();
    let mut reader =
        Reader { folder, declarers: &declarers, assets: Assets::default(), unreadable: Vec::new() };
    reader.describe();
    reader.hooks(&plugin.namespace);
    reader.servers();
    reader.strays();
    let displaced = loaded.displaced.iter().map(|displaced| &displaced.loser);
    let files: Vec<&Loaded> = loaded.components.iter().chain(displaced).collect();
    for &kind in Kind::VARIANTS {
        reader.count(kind, files.iter().filter(|file| file.kind == kind).count());
    }
    let Reader { assets, mut unreadable, .. } = reader;
    unreadable.extend(loaded.unreadable.into_iter().filter_map(std::sync::Arc::into_inner));
    plugin.assets = assets;

    let displaced = loaded.displaced.into_iter().map(|displaced| displaced.loser);
    let files = loaded.components.into_iter().chain(displaced);
    // A plugin in the `skills` folder has had its own SKILL.md read as a personal skill.
    let is_personal = |file: &Loaded| plugin.is_in_skills_folder() && file.path.parent() == Some(folder);
    (files.filter(|file| !is_personal(file)).map(|file| component(file, index, plugin)).collect(), unreadable)
}

/// The MCP servers of the plugin in `folder`, given its manifest and its marketplace entry.
pub fn servers(folder: &Path, declarers: &[Declared]) -> Vec<Server> {
    let mut reader = Reader { folder, declarers, assets: Assets::default(), unreadable: Vec::new() };
    reader.servers();
    reader.assets.servers
}

fn component(file: Loaded, index: usize, plugin: &InstalledPlugin) -> InstalledComponent {
    let mut spellings = file.spellings(&plugin.namespace);
    InstalledComponent {
        kind: file.kind,
        origin: Origin { level: Level::Plugin, source: plugin.namespace.clone() },
        name: spellings.remove(0),
        spellings,
        path: file.path,
        real: file.real,
        document: file.document,
        plugin: Some(index),
        status: if plugin.is_enabled() { Status::Loaded } else { Status::PluginOff },
    }
}

struct Reader<'a> {
    folder: &'a Path,
    /// The manifest, then the marketplace entry.
    declarers: &'a [Declared<'a>],
    assets: Assets,
    unreadable: Vec<ReadError>,
}

impl Reader<'_> {
    fn describe(&mut self) {
        self.assets.description =
            self.declarers.iter().find_map(|by| by.text("description")).map(str::to_owned);
        for keyword in self.declarers.iter().flat_map(|by| [by.list("keywords"), by.list("tags")]).flatten() {
            if !self.assets.keywords.iter().any(|known| known == keyword) {
                self.assets.keywords.push(keyword.to_owned());
            }
        }
    }

    fn count(&mut self, kind: Kind, found: usize) {
        let key = manifest::folder_of(kind);
        let usual = self.folder.join(key);
        let presence = if found == 0 && usual.exists() && usual.read_dir().is_err() {
            Presence::Unreadable
        } else if found > 0 || usual.exists() || self.declarers.iter().any(|by| by.0.get(key).is_some()) {
            Presence::Present(found)
        } else {
            Presence::Absent
        };
        self.assets.presence.insert(AssetClass::of(kind), presence);
    }

    fn hooks(&mut self, namespace: &str) {
        let before = self.unreadable.len();
        let maps = self.maps(HOOKS_FILE, "hooks");
        for (file, map) in &maps {
            let folders = vec![("CLAUDE_PLUGIN_ROOT", self.folder.to_owned())];
            self.assets.hooks.extend(
                Declaration { source: HookSource::Plugin(namespace.to_owned()), file, folders }.hooks(map),
            );
        }
        let is_there = !maps.is_empty() || self.folder.join("hooks").is_dir();
        self.record(AssetClass::Hooks, before, is_there.then_some(self.assets.hooks.len()));
    }

    fn servers(&mut self) {
        let before = self.unreadable.len();
        let maps = self.maps(SERVERS_FILE, "mcpServers");
        for (file, map) in &maps {
            let servers = map.get("mcpServers").unwrap_or(map).as_object().into_iter().flatten();
            for (name, _) in servers.filter(|(_, server)| server.is_object()) {
                self.assets.servers.retain(|known| known.name != *name);
                self.assets.servers.push(Server { name: name.clone(), file: file.clone() });
            }
        }
        self.record(AssetClass::Mcp, before, (!maps.is_empty()).then_some(self.assets.servers.len()));
    }

    /// A plugin that lists its skills has chosen which to leave out.
    fn strays(&mut self) {
        if self.declarers.iter().all(|by| by.paths(Kind::Skill).is_empty()) {
            let mut search = Search::default();
            search.skills(&self.folder.join("skills"), Level::Plugin);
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
        let declared = self.declarers.iter().filter_map(|by| by.0.get(key));
        let declared =
            declared.flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
        let (mut maps, mut seen) = (Vec::new(), Vec::new());
        for item in [&usual].into_iter().chain(declared) {
            let Some(written) = item.as_str() else {
                maps.push((self.folder.join(manifest::PLUGIN), item.clone()));
                continue;
            };
            let inside = manifest::within(Path::new(""), written);
            let Some(path) = inside.map(|path| self.folder.join(path)).filter(|path| !seen.contains(path))
            else {
                continue;
            };
            seen.push(path.clone());
            if !written.ends_with(".json") {
                // A bundle is an archive of one server, named after it.
                let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                maps.push((path, serde_json::json!({ name: {} })));
                continue;
            }
            match json::read_optional(&path) {
                Ok(map) => maps.extend(map.map(|map| (path, map))),
                Err(error) => self.unreadable.push(error),
            }
        }
        maps
    }
}
