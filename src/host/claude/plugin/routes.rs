//! Which files and folders are searched: declared paths add to the default folders, or replace them.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::contents::PathFault;
use super::{BadPath, Declarer};
use crate::model::{Kind, SKILL_FILE};
use crate::repo::manifest::{self, Declared};
use crate::sys::{Disk, FileKind, path};

pub struct Route {
    pub kind: Kind,
    pub path: PathBuf,
    pub form: Form,
}

pub enum Form {
    Default,
    Declared {
        declarer: Declarer,
        written: String,
    },
    /// A command from a map of names, in a file of its own or with this text.
    Named {
        name: String,
        content: Option<String>,
    },
}

#[derive(Default)]
pub struct Routes {
    /// In the order in which their files claim names.
    pub routes: Vec<Route>,
    pub bad_paths: Vec<BadPath>,
    pub curated: bool,
}

impl Routes {
    pub fn find(disk: &Disk, folder: &Path, own: Option<Declared>, entry: Option<Declared>) -> Routes {
        let mut found = Routes::default();
        for kind in [Kind::Command, Kind::Skill, Kind::Agent] {
            let key = manifest::folder_of(kind);
            let from_manifest = found.declared(disk, folder, kind, own, Declarer::Manifest);
            let from_entry = found.declared(disk, folder, kind, entry, Declarer::Entry);
            let in_manifest = own.is_some_and(|own| own.0.get(key).is_some());
            let default = |path| Route { kind, path, form: Form::Default };
            let usual = folder.join(key);

            if kind == Kind::Skill && !from_entry.is_empty() && entry.is_some_and(shares_the_root) {
                // Listing the root itself keeps its `skills/`.
                found.curated = from_entry.iter().all(|route| route.path != folder);
                found.routes.extend((!found.curated).then(|| default(usual)));
                found.routes.extend(from_entry);
                continue;
            }
            if kind == Kind::Skill && !in_manifest && from_entry.is_empty() && !disk.exists(&usual) {
                found
                    .routes
                    .extend(disk.is_file(&folder.join(SKILL_FILE)).then(|| default(folder.to_owned())));
            } else if kind == Kind::Skill || !in_manifest {
                found.routes.push(default(usual));
            }
            found.routes.extend(from_manifest.into_iter().chain(from_entry));
        }
        found
    }

    fn declared(
        &mut self,
        disk: &Disk,
        folder: &Path,
        kind: Kind,
        by: Option<Declared>,
        declarer: Declarer,
    ) -> Vec<Route> {
        let Some(by) = by else { return Vec::new() };
        let mut routes = Vec::new();
        let mut follow = |written: &str| {
            let fault = |fault| BadPath { declarer, kind, written: written.to_owned(), fault };
            resolve(disk, folder, kind, written).map_err(|cause| self.bad_paths.push(fault(cause))).ok()
        };
        for written in by.paths(kind) {
            let form = Form::Declared { declarer, written: written.to_owned() };
            routes.extend(follow(written).map(|path| Route { kind, path, form }));
        }
        for (name, command) in by.0[manifest::folder_of(kind)].as_object().into_iter().flatten() {
            let content = command.get("content").and_then(Value::as_str).map(str::to_owned);
            let path = match command["source"].as_str() {
                Some(written) => follow(written),
                None => content.is_some().then(|| folder.join(manifest::PLUGIN)),
            };
            routes.extend(path.map(|path| Route {
                kind,
                path,
                form: Form::Named { name: name.clone(), content },
            }));
        }
        routes
    }
}

fn shares_the_root(entry: Declared) -> bool {
    let source = entry.text("source").and_then(|source| path::within(Path::new(""), source));
    source.is_some_and(|path| path.as_os_str().is_empty())
}

fn resolve(disk: &Disk, folder: &Path, kind: Kind, written: &str) -> Result<PathBuf, PathFault> {
    let inside = path::within(Path::new(""), written).ok_or(PathFault::Escapes)?;
    let path: PathBuf = folder.components().chain(inside.components()).collect();
    match disk.resolve(&path) {
        Err(_) => Err(PathFault::Missing),
        Ok(found) if kind == Kind::Skill && found.kind != FileKind::Folder => Err(PathFault::NotAFolder),
        Ok(_) => Ok(path),
    }
}
