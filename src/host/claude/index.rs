//! `installed_plugins.json` in each of its shapes, and the marketplaces that the plugins came from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;

use super::plugin::PluginSource;
use super::settings::{HostSettings, Scope};
use crate::repo::manifest::{self, Declared, Manifest};
use crate::sys::text_file::{Cause, or_note};
use crate::sys::{Disk, ReadError, json};

pub const INDEX_FILE: &str = "installed_plugins.json";
const NEWEST_VERSION: u64 = 2;

/// One install of one plugin.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Install {
    scope: Option<String>,
    pub project_path: Option<PathBuf>,
    pub install_path: Option<PathBuf>,
    pub version: Option<String>,
    /// For a dependency, the version of the git tag that was fetched.
    pub resolved_version: Option<String>,
    pub git_commit_sha: Option<String>,
}

impl Install {
    /// The first format had no scopes.
    pub fn scope(&self) -> Scope {
        self.scope.as_deref().and_then(|scope| scope.parse().ok()).unwrap_or(Scope::User)
    }
}

/// The installs of each `name@marketplace`. With no index, the newest cached version of each plugin.
pub fn read(
    disk: &Disk,
    root: &Path,
    unreadable: &mut Vec<ReadError>,
) -> Result<BTreeMap<String, Vec<Install>>, ReadError> {
    let path = root.join(INDEX_FILE);
    let Some(index) = json::read_optional::<Value>(&path)? else { return Ok(cached(disk, root, unreadable)) };
    let wrong = |what: String| ReadError::new(&path, Cause::Shape(what));
    let misshapen = |what: &str| wrong(format!("{what}; restore the file, or remove it and install again"));
    if let Some(version) = index["version"].as_u64().filter(|&version| version > NEWEST_VERSION) {
        return Err(wrong(format!("version {version} is newer than this skillvet reads; update skillvet")));
    }
    let listed: Vec<(&str, &Value)> = match index.get("plugins").unwrap_or(&index) {
        Value::Object(plugins) => {
            let listed = plugins.iter().map(|(id, value)| (id.as_str(), value));
            listed.filter(|&(id, _)| id != "version").collect()
        }
        Value::Array(entries) => {
            let named = entries.iter().map(|entry| Some((entry["name"].as_str()?, entry)));
            named.collect::<Option<_>>().ok_or_else(|| misshapen("an entry has no `name`"))?
        }
        _ => return Err(misshapen("`plugins` is neither an object nor a list")),
    };
    let mut installs: BTreeMap<String, Vec<Install>> = BTreeMap::new();
    for (id, value) in listed {
        for entry in json::one_or_many(value) {
            let mut install =
                Install::deserialize(entry).map_err(|error| misshapen(&format!("`{id}`: {error}")))?;
            // A path that is not absolute can only be meant from the index's folder, or from here.
            install.install_path =
                install.install_path.map(|path| if disk.exists(&path) { path } else { root.join(path) });
            installs.entry(id.to_owned()).or_default().push(install);
        }
    }
    Ok(installs)
}

fn cached(disk: &Disk, root: &Path, unreadable: &mut Vec<ReadError>) -> BTreeMap<String, Vec<Install>> {
    let numbers =
        |version: &str| version.split('.').map(|part| part.parse().ok()).collect::<Vec<Option<u64>>>();
    let mut children = |folder: &Path| or_note(disk.children(folder), unreadable).unwrap_or_default();
    let mut installs = BTreeMap::new();
    for (marketplace, folder) in children(&root.join("cache")) {
        for (plugin, folder) in children(&folder) {
            let versions = children(&folder).into_iter();
            let live =
                versions.filter(|(_, path)| disk.is_folder(path) && !disk.exists(&path.join(".orphaned_at")));
            if let Some((version, path)) = live.max_by_key(|(version, _)| numbers(version)) {
                let install =
                    Install { install_path: Some(path), version: Some(version), ..Install::default() };
                installs.insert(format!("{plugin}@{marketplace}"), vec![install]);
            }
        }
    }
    installs
}

/// A marketplace that has been added on this machine.
#[derive(Clone, Debug)]
pub struct KnownMarketplace {
    pub folder: PathBuf,
    /// A folder on this machine, whose plugins Claude Code reads where they are.
    pub in_place: bool,
    pub manifest: Option<Arc<Manifest>>,
    /// The place of the first entry of each name.
    positions: FxHashMap<String, usize>,
}

impl KnownMarketplace {
    pub fn entry(&self, name: &str) -> Option<Declared<'_>> {
        Some(Declared(&self.manifest.as_ref()?.value["plugins"][*self.positions.get(name)?]))
    }

    /// The marketplace's own copy of a plugin, unless the entry points somewhere else.
    pub fn copy_of(&self, entry: Declared) -> Option<PathBuf> {
        let source = PluginSource::of(self.manifest.as_ref()?, entry);
        Some(self.folder.join(source.folder()?).components().collect())
    }
}

/// Those of `names` that Claude Code has been told of. With no list of them, none can be called unknown.
pub fn marketplaces(
    disk: &Disk,
    root: &Path,
    names: Vec<String>,
    settings: &HostSettings,
    unreadable: &mut Vec<ReadError>,
) -> FxHashMap<String, KnownMarketplace> {
    let known = json::read_optional::<Value>(&root.join("known_marketplaces.json"));
    let known = or_note(known, unreadable).flatten();
    let open = |name: String| {
        let listed = known.as_ref().and_then(|known| known.get(&name));
        let record = match listed.or_else(|| settings.member("extraKnownMarketplaces", &name)) {
            None if known.is_some() => return None,
            record => record.unwrap_or(&Value::Null),
        };
        let location = record["installLocation"].as_str().or(record["source"]["path"].as_str());
        let folder = location.map_or_else(|| root.join("marketplaces").join(&name), PathBuf::from);
        // A marketplace added by URL is the one file, with no copies beside it.
        let file = if disk.is_file(&folder) { folder.clone() } else { folder.join(manifest::MARKETPLACE) };
        let manifest = or_note(Manifest::read(disk, &file), unreadable).flatten();
        let mut positions = FxHashMap::default();
        for (position, entry) in manifest.iter().flat_map(|manifest| manifest.entries()).enumerate() {
            positions.entry(entry.text("name").unwrap_or_default().to_owned()).or_insert(position);
        }
        let in_place = record["source"]["source"] == "directory";
        Some((name, KnownMarketplace { folder, in_place, manifest, positions }))
    };
    names.into_iter().filter_map(open).collect()
}
