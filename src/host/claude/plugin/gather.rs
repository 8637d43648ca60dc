//! Reads the files on each route and names them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::contents::{BadPath, Contents, Displaced, Fault, FaultCost, PathFault, Site};
use super::routes::{Route, RouteForm};
use crate::host::claude::schema::Mismatch;
use crate::host::claude::workflow::{self, ScriptFault};
use crate::host::loaded::{Level, Loaded, Origin};
use crate::model::{Document, Kind, SKILL_FILE, SkillFile};
use crate::repo::frontmatter;
use crate::sys::text_file::{self, Cause};
use crate::sys::{Disk, FileKind, ReadError, limits, text};

/// Claude Code passes over a larger component.
const LARGEST_FILE: u64 = 1 << 20;

pub fn gather(disk: &Disk, plugin: &mut Contents, routes: Vec<Route>, folder: &Path, boundary: &Path) {
    let mut gatherer =
        Gatherer { disk, plugin, folder, boundary, files: FxHashSet::default(), names: FxHashMap::default() };
    routes.into_iter().for_each(|route| gatherer.follow(route));
}

struct Gatherer<'a> {
    disk: &'a Disk,
    plugin: &'a mut Contents,
    folder: &'a Path,
    boundary: &'a Path,
    files: FxHashSet<(Kind, OsString)>,
    /// Agents have names of their own; skills and commands share theirs.
    names: FxHashMap<(bool, String), usize>,
}

impl Gatherer<'_> {
    fn follow(&mut self, Route { kind, path, form }: Route) {
        match form {
            RouteForm::Named { name, content: Some(content) } => {
                let document = Arc::new(frontmatter::parse(text_file::decode(content.as_bytes())));
                self.claim(SkillFile { kind, real: path.clone(), path, document }, name, None);
            }
            _ if !self.is_in_reach(&path) => {}
            // Claude Code takes what follows an `@` for the marketplace, and then finds no such plugin.
            RouteForm::Scripts if self.plugin.namespace.contains('@') => {}
            RouteForm::Scripts => self.scripts(path),
            RouteForm::Named { .. } if self.disk.is_folder(&path) => self.files_below(kind, &path, &[]),
            RouteForm::Named { name, .. } => self.add(kind, path, |_| name),
            form if kind == Kind::Skill => {
                // `./` loses nothing beside a `skills` folder that has loaded.
                let is_idle = path == self.folder && self.plugin.of_kind(Kind::Skill).next().is_some();
                if let (false, RouteForm::Declared { declarer, written }) =
                    (self.skills_in(&path) || is_idle, form)
                {
                    self.plugin.bad_paths.push(BadPath { declarer, written, fault: PathFault::Empty });
                }
            }
            _ if self.disk.is_folder(&path) => self.files_below(kind, &path, &[]),
            _ => self.file(kind, path, ""),
        }
    }

    fn is_in_reach(&self, path: &Path) -> bool {
        self.disk.resolve(path).is_ok_and(|found| found.real.starts_with(self.boundary))
    }

    fn scripts(&mut self, path: PathBuf) {
        let files = match self.disk.is_file(&path) {
            true => vec![(text::file_name(&path), path)],
            false => self.disk.children(&path).unwrap_or_default(),
        };
        for (_, file) in files.into_iter().filter(|(name, _)| workflow::is_script(name)) {
            if !self.is_in_reach(&file) || !self.files.insert((Kind::Command, self.disk.real(&file).into())) {
                continue;
            }
            match workflow::read(self.disk, &file) {
                Ok(Ok((name, script))) => self.claim(script, name, None),
                // A placeholder, of which users lose nothing.
                Ok(Err(ScriptFault::Empty)) => {}
                Ok(Err(fault)) => self.plugin.faults.push(Fault {
                    site: Site::File(file.strip_prefix(self.folder).unwrap_or(&file).to_owned()),
                    key: String::new(),
                    cost: FaultCost::Part("a workflow"),
                    cause: fault.to_string(),
                    fix: fault.remedy().to_owned(),
                }),
                Err(error) => self.plugin.unreadable.push(error),
            }
        }
    }

    fn skill_file(&self, folder: &Path) -> Option<PathBuf> {
        Some(folder.join(SKILL_FILE)).filter(|file| self.disk.is_file(file) && self.is_in_reach(file))
    }

    /// Loads the skill that `folder` is, else those one level down. Says whether there was any.
    fn skills_in(&mut self, folder: &Path) -> bool {
        if let Some(file) = self.skill_file(folder) {
            let prefix = format!("{}:", self.plugin.namespace);
            self.add(Kind::Skill, file, |document| {
                let own = document.fields.text("name").unwrap_or_else(|| text::file_name(folder));
                slug(own.strip_prefix(&prefix).unwrap_or(&own))
            });
            return true;
        }
        let mut any = false;
        let entries = self.disk.list(folder).unwrap_or_default();
        // Of two folders that give one name, that which is spelled so wins.
        let (exact, others): (Vec<_>, Vec<_>) =
            entries.iter().partition(|it| it.name == *slug(&it.name.to_string_lossy()));
        for child in exact.into_iter().chain(others) {
            let Some(file) = self.skill_file(&folder.join(&child.name)) else { continue };
            self.add(Kind::Skill, file, |_| slug(&child.name.to_string_lossy()));
            any = true;
        }
        any
    }

    /// Loads the agents or commands at any depth of `folder`. Links met on the way are passed over.
    fn files_below(&mut self, kind: Kind, folder: &Path, above: &[String]) {
        let entries = self.disk.list(folder).unwrap_or_default();
        let mut files = entries.iter().filter(|entry| entry.kind == FileKind::File);
        let skill = files.find(|entry| entry.name.eq_ignore_ascii_case(SKILL_FILE));
        if let Some(skill) = skill.filter(|_| kind == Kind::Command) {
            let name = if above.is_empty() { text::file_name(folder) } else { above.join(":") };
            return self.add(kind, folder.join(&skill.name), |_| name);
        }
        let prefix: String = above.iter().flat_map(|name| [name, ":"]).collect();
        for entry in entries.iter() {
            let path = folder.join(&entry.name);
            if entry.kind == FileKind::File {
                self.file(kind, path, &prefix);
            } else if entry.kind == FileKind::Folder && above.len() < limits::FOLDER_DEPTH {
                self.files_below(kind, &path, &[above, &[text::file_name(&path)]].concat());
            }
        }
    }

    fn file(&mut self, kind: Kind, file: PathBuf, prefix: &str) {
        let name = text::file_name(&file);
        if name.to_ascii_lowercase().ends_with(".md") {
            self.add(kind, file, |document| {
                let own = document.fields.text("name").filter(|_| kind == Kind::Agent);
                format!("{prefix}{}", own.as_deref().unwrap_or(name.strip_suffix(".md").unwrap_or(&name)))
            });
        }
    }

    fn add(&mut self, kind: Kind, path: PathBuf, name: impl FnOnce(&Document) -> String) {
        let real = self.disk.real(&path);
        if !self.files.insert((kind, real.clone().into())) {
            return;
        }
        match self.disk.read::<Document>(&path) {
            Ok(document) if document.text.len() as u64 > LARGEST_FILE => {
                self.plugin.unreadable.push(ReadError::new(&path, Cause::TooLarge(LARGEST_FILE)))
            }
            Ok(document) => {
                self.check_fields(kind, &path, &document);
                let typeable = |name: &String| kind != Kind::Agent && !name.contains(char::is_whitespace);
                let (name, alias) = (name(&document), document.fields.text("name").filter(typeable));
                self.claim(SkillFile { kind, path, real, document }, name, alias);
            }
            Err(error) => self.plugin.unreadable.push(error),
        }
    }

    /// A skill with such fields is also refused by the installer, which is reported.
    fn check_fields(&mut self, kind: Kind, path: &Path, Document { fields, .. }: &Document) {
        let is_mistyped = |key: &&str| {
            fields.get(key).is_some_and(|value| {
                value.is_array() || value.is_object() || (*key == "name" && value.is_number())
            })
        };
        for key in ["name", "description"].into_iter().filter(|_| kind != Kind::Skill).filter(is_mistyped) {
            let site = Site::File(path.strip_prefix(self.folder).unwrap_or(path).to_owned());
            self.plugin.faults.push(Fault::of_mismatch(
                site,
                FaultCost::Validation,
                &Mismatch::expected("a string").under(key),
            ));
        }
    }

    /// `own` follows the namespace: `dir`, or `sub:leaf` for a file in a subfolder. `alias` is the frontmatter's name.
    fn claim(&mut self, file: SkillFile, own: String, alias: Option<String>) {
        let namespace = &self.plugin.namespace;
        let name = format!("{namespace}:{own}");
        let mut spellings = Vec::new();
        if let Some(alias) = alias {
            let leaf =
                alias.strip_prefix(namespace).and_then(|rest| rest.strip_prefix(':')).unwrap_or(&alias);
            let folders = &own[..own.rfind(':').map_or(0, |colon| colon + 1)];
            spellings
                .extend(Some(format!("{namespace}:{folders}{leaf}")).filter(|spelling| *spelling != name));
            spellings.extend(Some(alias).filter(|alias| !alias.contains(':')));
        }
        let mut loaded =
            Loaded::new(file, Origin { level: Level::Plugin, source: namespace.clone() }, name, spellings);

        let next = self.plugin.components.len();
        let winner = *self.names.entry((loaded.is_agent(), loaded.name.clone())).or_insert(next);
        if winner == next {
            self.plugin.components.push(loaded);
        } else {
            if loaded.is_agent() {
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
