//! What one plugin ships beside its components: hooks and MCP servers, and how many there are of each.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;
use serde_json::Value;
use strum::VariantArray;

use super::folders::FolderSearch;
use super::hooks::{Hook, HookSource};
use super::plugin::{Contents, Refusal};
use super::strays::Stray;
use crate::host::loaded::{Level, Origin};
use crate::model::Kind;
use crate::repo::manifest::{self, Declared, Manifest};
use crate::sys::{Disk, ReadError, json, limits, path, text, text_file};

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
    /// The names of its scripts in `workflows/`, which are called like skills.
    pub workflows: Vec<String>,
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
        self.workflows();
        self.strays();
        Kind::VARIANTS.iter().for_each(|&kind| self.count(kind));
        (self.assets, self.unreadable)
    }

    /// Only its keywords, and what a skill can call: its servers and its workflows.
    pub fn callable(mut self) -> Assets {
        self.servers();
        self.workflows();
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
        self.assets.hooks =
            maps.iter().flat_map(|(file, map)| Hook::all_in(map, &source, file, &folders)).collect();
        let is_there = !maps.is_empty() || self.disk.is_folder(&self.folder.join("hooks"));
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

    /// A workflow goes by the `name` in its script's `meta`. The script is only searched, never run.
    fn workflows(&mut self) {
        static NAME: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"(?s)\bmeta\s*=.*?\bname["']?\s*:\s*["'`]([^"'`\n]+)"#)
                .expect("the pattern is fixed")
        });
        let declared = self.declarers.iter().flat_map(|by| by.0.get("workflows")).flat_map(json::one_or_many);
        let written = declared.filter_map(Value::as_str).chain(["workflows"]);
        let paths =
            written.filter_map(|written| Some(self.folder.join(path::within(Path::new(""), written)?)));
        let files =
            paths.filter(|path| self.disk.exists(path)).flat_map(|path| match self.disk.children(&path) {
                Ok(children) => children.into_iter().map(|(_, file)| file).collect(),
                Err(_) => vec![path],
            });
        let named = |file: PathBuf| {
            let stem = text::file_name(&file).strip_suffix(".js")?.to_owned();
            let script = text_file::read(&file, limits::TEXT_BYTES).ok()?;
            Some(NAME.captures(&script.text).map_or(stem, |found| found[1].to_owned()))
        };
        self.assets.workflows = files.filter_map(named).collect();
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
