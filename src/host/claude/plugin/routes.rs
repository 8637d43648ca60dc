//! Which files and folders are searched: declared paths add to the default folders, or replace them.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::contents::{BadPath, Contents, Declarer, Fault, FaultCost, PathFault, Site};
use crate::host::claude::workflow::FOLDER as WORKFLOWS;
use crate::model::{Kind, SKILL_FILE};
use crate::repo::manifest::{self, Declared, Manifest};
use crate::sys::{Disk, FileKind, path, text};

pub struct Route {
    pub kind: Kind,
    pub path: PathBuf,
    pub form: RouteForm,
}

pub enum RouteForm {
    Default,
    Declared {
        declarer: Declarer,
        written: String,
    },
    /// A workflow's script, or a folder of them.
    Scripts,
    /// A command from a map of names, in a file of its own or with this text.
    Named {
        name: String,
        content: Option<String>,
    },
}

/// In the order in which their files claim names. Sets the `bad_paths` of `plugin`, and whether it is `curated`.
pub fn find(disk: &Disk, folder: &Path, entry: Option<Declared>, plugin: &mut Contents) -> Vec<Route> {
    let own = plugin.manifest.as_deref().map(Manifest::declared);
    let mut routes = Vec::new();
    // A marketplace entry's `workflows` are not read.
    let scripts = own.filter(|own| own.0.get(WORKFLOWS).is_some()).map(|own| own.list(WORKFLOWS));
    routes.extend(scripts.is_none().then(|| folder.join(WORKFLOWS)).map(scripts_at));
    for written in scripts.into_iter().flatten() {
        let fault = |fault| BadPath { declarer: Declarer::Manifest, written: written.to_owned(), fault };
        let path = resolve(disk, folder, Kind::Command, written)
            .map_err(|cause| plugin.bad_paths.push(fault(cause)));
        routes.extend(path.map(scripts_at));
    }
    for kind in [Kind::Command, Kind::Skill, Kind::Agent] {
        let key = manifest::folder_of(kind);
        let from_manifest = declared(disk, folder, kind, own, Declarer::Manifest, &mut plugin.bad_paths);
        let from_entry = declared(disk, folder, kind, entry, Declarer::Entry, &mut plugin.bad_paths);
        let in_manifest = own.is_some_and(|own| own.0.get(key).is_some());
        let default = |path| Route { kind, path, form: RouteForm::Default };
        let usual = folder.join(key);
        if kind == Kind::Skill && !from_entry.is_empty() && entry.is_some_and(shares_the_root) {
            // Listing the root itself keeps its `skills/`.
            plugin.curated = from_entry.iter().all(|route| route.path != folder);
            routes.extend((!plugin.curated).then(|| default(usual)));
            routes.extend(from_entry);
            continue;
        }
        if kind == Kind::Skill && !in_manifest && from_entry.is_empty() && !disk.exists(&usual) {
            routes.extend(disk.is_file(&folder.join(SKILL_FILE)).then(|| default(folder.to_owned())));
        } else if kind == Kind::Skill || !in_manifest {
            routes.push(default(usual));
        } else {
            let listed = || from_manifest.iter().chain(&from_entry);
            let files = disk.children(&usual).unwrap_or_default().into_iter();
            let left_out = files.filter(|(name, file)| {
                name.ends_with(".md")
                    && name != "README.md"
                    && listed().all(|route| !file.starts_with(&route.path))
            });
            plugin.faults.extend(unlisted(key, left_out.map(|(name, _)| name).collect()));
        }
        routes.extend(from_manifest.into_iter().chain(from_entry));
    }
    routes
}

fn unlisted(key: &str, files: Vec<String>) -> Option<Fault> {
    (!files.is_empty()).then(|| Fault {
        site: Site::File(manifest::PLUGIN.into()),
        key: key.to_owned(),
        cost: FaultCost::Unlisted,
        cause: format!("`{key}` takes the place of the folder {key}/, and lacks {}", text::quoted(files)),
        fix: format!("Add them to `{key}`, or remove that key from plugin.json."),
    })
}

fn scripts_at(path: PathBuf) -> Route {
    Route { kind: Kind::Command, path, form: RouteForm::Scripts }
}

fn declared(
    disk: &Disk,
    folder: &Path,
    kind: Kind,
    by: Option<Declared>,
    declarer: Declarer,
    bad_paths: &mut Vec<BadPath>,
) -> Vec<Route> {
    let Some(by) = by else { return Vec::new() };
    let mut routes = Vec::new();
    let mut follow = |written: &str| {
        let fault = |fault| BadPath { declarer, written: written.to_owned(), fault };
        resolve(disk, folder, kind, written).map_err(|cause| bad_paths.push(fault(cause))).ok()
    };
    for written in by.paths(kind) {
        let form = RouteForm::Declared { declarer, written: written.to_owned() };
        routes.extend(follow(written).map(|path| Route { kind, path, form }));
    }
    for (name, command) in by.0[manifest::folder_of(kind)].as_object().into_iter().flatten() {
        let content = command.get("content").and_then(Value::as_str).map(str::to_owned);
        let path = match command["source"].as_str() {
            Some(written) => follow(written),
            // Only a `plugin.json` can hold a command's text.
            None => {
                (content.is_some() && declarer == Declarer::Manifest).then(|| folder.join(manifest::PLUGIN))
            }
        };
        let form = RouteForm::Named { name: name.clone(), content };
        routes.extend(path.map(|path| Route { kind, path, form }));
    }
    routes
}

fn shares_the_root(entry: Declared) -> bool {
    let source = entry.text("source").and_then(|source| path::within(Path::new(""), source));
    source.is_some_and(|path| path.as_os_str().is_empty())
}

fn resolve(disk: &Disk, folder: &Path, kind: Kind, written: &str) -> Result<PathBuf, PathFault> {
    let inside =
        path::within(Path::new(""), written).filter(|_| !written.contains('\\')).ok_or(PathFault::Escapes)?;
    let path: PathBuf = folder.components().chain(inside.components()).collect();
    match disk.resolve(&path) {
        Err(_) => Err(PathFault::Missing),
        Ok(found) if kind == Kind::Skill && found.kind != FileKind::Folder => Err(PathFault::NotAFolder),
        Ok(_) => Ok(path),
    }
}
