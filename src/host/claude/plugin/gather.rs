//! Reads the files on each route and names them.

use std::fs::{self, FileType};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::routes::{Form, Route, Routes};
use super::{BadPath, Displaced, Loaded, LoadedPlugin, PathFault};
use crate::model::{Document, Kind};
use crate::repo::{Documents, frontmatter};
use crate::sys::text_file::{self, Cause};
use crate::sys::{ReadError, limits};

/// Claude Code passes over a larger component.
const LARGEST_FILE: u64 = 1 << 20;

pub fn gather(plugin: &mut LoadedPlugin, routes: Routes, boundary: &Path, documents: &Documents) {
    (plugin.bad_paths, plugin.curated) = (routes.bad_paths, routes.curated);
    let mut gatherer =
        Gatherer { plugin, boundary, documents, files: FxHashSet::default(), names: FxHashMap::default() };
    routes.routes.into_iter().for_each(|route| gatherer.follow(route));
}

/// A file or folder, with the path that it really has.
struct Spot {
    path: PathBuf,
    real: PathBuf,
}

impl Spot {
    fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The entries of this folder in byte order. Links are not resolved.
    fn entries(&self) -> Vec<(Spot, FileType)> {
        let listing = fs::read_dir(&self.path).into_iter().flatten().flatten().take(limits::ENTRIES);
        let mut entries: Vec<(Spot, FileType)> = listing
            .filter_map(|entry| {
                let spot = Spot { path: entry.path(), real: self.real.join(entry.file_name()) };
                Some((spot, entry.file_type().ok()?))
            })
            .collect();
        entries.sort_by(|(a, _), (b, _)| a.path.as_os_str().cmp(b.path.as_os_str()));
        entries
    }
}

struct Gatherer<'a> {
    plugin: &'a mut LoadedPlugin,
    boundary: &'a Path,
    documents: &'a Documents,
    files: FxHashSet<(Kind, PathBuf)>,
    /// Agents have names of their own; skills and commands share theirs.
    names: FxHashMap<(bool, String), usize>,
}

impl Gatherer<'_> {
    fn follow(&mut self, Route { kind, path, form }: Route) {
        if let Form::Named { name, content: Some(content) } = form {
            let document = Arc::new(frontmatter::parse(text_file::decode(content.as_bytes())));
            return self.claim(Loaded { kind, name, alias: None, real: path.clone(), path, document });
        }
        let Some(spot) = self.resolve(path) else { return };
        match form {
            Form::Named { name, .. } => self.add(kind, spot, |_| name),
            form if kind == Kind::Skill => {
                if let (false, Form::Declared { declarer, written }) = (self.skills_in(&spot), form) {
                    self.plugin.bad_paths.push(BadPath { declarer, kind, written, fault: PathFault::Empty });
                }
            }
            _ if spot.real.is_dir() => self.files_below(kind, &spot, &[]),
            _ => self.file(kind, spot, ""),
        }
    }

    fn resolve(&self, path: PathBuf) -> Option<Spot> {
        let real = dunce::canonicalize(&path).ok().filter(|real| real.starts_with(self.boundary))?;
        Some(Spot { path, real })
    }

    fn skill_file(&self, folder: &Spot) -> Option<Spot> {
        let path = folder.path.join("SKILL.md");
        match path.symlink_metadata().ok()? {
            file if file.is_symlink() => self.resolve(path).filter(|spot| spot.real.is_file()),
            file => file.is_file().then(|| Spot { path, real: folder.real.join("SKILL.md") }),
        }
    }

    /// Loads the skill that `folder` is, else those one level down. Says whether there was any.
    fn skills_in(&mut self, folder: &Spot) -> bool {
        if let Some(file) = self.skill_file(folder) {
            let prefix = format!("{}:", self.plugin.namespace);
            self.add(Kind::Skill, file, |document| {
                let own = document.fields.text("name").unwrap_or_else(|| folder.name());
                slug(own.strip_prefix(&prefix).unwrap_or(&own))
            });
            return true;
        }
        let mut any = false;
        for (child, kind) in folder.entries() {
            let child = if kind.is_symlink() { self.resolve(child.path) } else { Some(child) };
            let Some((file, child)) = child.and_then(|child| Some((self.skill_file(&child)?, child))) else {
                continue;
            };
            self.add(Kind::Skill, file, |_| slug(&child.name()));
            any = true;
        }
        any
    }

    /// Loads the agents or commands at any depth of `folder`. Links met on the way are passed over.
    fn files_below(&mut self, kind: Kind, folder: &Spot, above: &[String]) {
        let mut entries = folder.entries();
        let is_skill =
            |(spot, file): &(Spot, FileType)| file.is_file() && spot.name().eq_ignore_ascii_case("SKILL.md");
        if let Some(index) = entries.iter().position(is_skill).filter(|_| kind == Kind::Command) {
            let name = if above.is_empty() { folder.name() } else { above.join(":") };
            return self.add(kind, entries.swap_remove(index).0, |_| name);
        }
        let prefix: String = above.iter().flat_map(|name| [name, ":"]).collect();
        for (child, file) in entries {
            if file.is_file() {
                self.file(kind, child, &prefix);
            } else if file.is_dir() && above.len() < limits::FOLDER_DEPTH {
                self.files_below(kind, &child, &[above, &[child.name()]].concat());
            }
        }
    }

    fn file(&mut self, kind: Kind, file: Spot, prefix: &str) {
        let name = file.name();
        if name.to_ascii_lowercase().ends_with(".md") {
            self.add(kind, file, |document| {
                let own = document.fields.text("name").filter(|_| kind == Kind::Agent);
                format!("{prefix}{}", own.as_deref().unwrap_or(name.strip_suffix(".md").unwrap_or(&name)))
            });
        }
    }

    fn add(&mut self, kind: Kind, Spot { path, real }: Spot, name: impl FnOnce(&Document) -> String) {
        if !self.files.insert((kind, real.clone())) {
            return;
        }
        match self.documents.read(&path) {
            Ok(document) if document.text.len() as u64 > LARGEST_FILE => {
                self.plugin.unreadable.push(Arc::new(ReadError::new(&path, Cause::TooLarge(LARGEST_FILE))));
            }
            Ok(document) => {
                let typeable = |name: &String| kind != Kind::Agent && !name.contains(char::is_whitespace);
                let alias = document.fields.text("name").filter(typeable);
                self.claim(Loaded { kind, name: name(&document), alias, path, real, document });
            }
            Err(error) => self.plugin.unreadable.push(Arc::new(error)),
        }
    }

    fn claim(&mut self, mut loaded: Loaded) {
        let next = self.plugin.components.len();
        let winner = *self.names.entry((loaded.kind == Kind::Agent, loaded.name.clone())).or_insert(next);
        if winner == next {
            self.plugin.components.push(loaded);
        } else {
            if loaded.kind == Kind::Agent {
                std::mem::swap(&mut loaded, &mut self.plugin.components[winner]);
            }
            self.plugin.displaced.push(Displaced { loser: loaded, winner });
        }
    }
}

/// A plugin skill's name: each UTF-16 unit outside letters, digits, `_` and `-` becomes a hyphen.
fn slug(name: &str) -> String {
    let keep =
        |unit: u16| u8::try_from(unit).ok().filter(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    name.encode_utf16().map(|unit| keep(unit).map_or('-', char::from)).collect()
}
