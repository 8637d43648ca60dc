//! Finds component files below a folder, following links only inside the repository.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Ignore, ScanError, rules};
use crate::model::{Facts, Finding, Kind};
use crate::sys::text_file::{self, Cause};
use crate::sys::{ReadError, limits, text};

const SKILL_FILE: &str = "SKILL.md";
const NEVER_ENTERED: [&str; 3] = [".git", "node_modules", "__pycache__"];
const NOT_COMPONENTS: [&str; 4] = ["README.md", "CLAUDE.md", "AGENTS.md", ".md"];

/// A file or folder, by the path that reached it and the path that it really has. Both are from the root.
#[derive(Clone, Debug, Default)]
pub struct Node {
    pub path: PathBuf,
    pub real: PathBuf,
    pub is_folder: bool,
}

impl Node {
    pub fn name(&self) -> &str {
        self.path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }
}

/// A component's file, not yet read.
#[derive(Clone, Debug)]
pub struct Found {
    pub name: String,
    pub kind: Kind,
    pub file: Node,
}

/// How a file leads out of the repository.
#[derive(Clone, Copy)]
pub enum WayOut<'a> {
    Link,
    /// A manifest's path to components, as written.
    Path(&'a str),
    /// A marketplace entry's source, as written.
    Source(&'a str),
}

pub struct Walk<'a> {
    pub root: &'a Path,
    ignore: &'a Ignore,
    listed: usize,
    /// The real path of each folder resolved so far.
    folders: FxHashMap<OsString, PathBuf>,
    pub findings: Vec<Finding>,
}

impl<'a> Walk<'a> {
    pub fn new(root: &'a Path, ignore: &'a Ignore) -> Walk<'a> {
        Walk { root, ignore, listed: 0, folders: FxHashMap::default(), findings: Vec::new() }
    }

    /// What is at `path`, unless it is missing, ignored or outside the repository.
    pub fn node(&mut self, path: &Path) -> Option<Node> {
        if path.as_os_str().len() > limits::PATH_BYTES || self.ignore.covers(path) {
            return None;
        }
        let found = text_file::optional(self.resolve(path).map_err(|error| ReadError::io(path, error)));
        let (real, is_folder) = found.map_err(|error| self.unreadable(path, &error)).ok()??;
        let Ok(inside) = real.strip_prefix(self.root) else {
            self.outside(path, WayOut::Link);
            return None;
        };
        Some(Node { path: path.to_owned(), real: inside.to_owned(), is_folder })
    }

    /// The absolute path with no links in it, and whether it is a folder. Each folder is looked at once.
    fn resolve(&mut self, path: &Path) -> io::Result<(PathBuf, bool)> {
        let Some((parent, name)) = path.parent().zip(path.file_name()) else {
            return Ok((self.root.to_owned(), true));
        };
        if let Some(real) = self.folders.get(path.as_os_str()) {
            return Ok((real.clone(), true));
        }
        let mut real = self.resolve(parent)?.0.join(name);
        let mut metadata = fs::symlink_metadata(&real)?;
        if metadata.is_symlink() {
            real = dunce::canonicalize(&real)?;
            metadata = fs::metadata(&real)?;
        }
        if metadata.is_dir() {
            self.folders.insert(path.into(), real.clone());
        }
        Ok((real, metadata.is_dir()))
    }

    /// The entries of a folder in byte order.
    pub fn children(&mut self, folder: &Node) -> Result<Vec<Node>, ScanError> {
        let absolute = self.root.join(&folder.path);
        let listing = match fs::read_dir(&absolute) {
            Ok(listing) => listing,
            Err(error) => {
                self.unreadable(&folder.path, &ReadError::io(&absolute, error));
                return Ok(Vec::new());
            }
        };
        let mut children = Vec::new();
        for entry in listing.flatten() {
            self.listed += 1;
            if self.listed > limits::ENTRIES {
                return Err(ScanError::TooManyFiles(absolute));
            }
            let (name, Ok(kind)) = (entry.file_name(), entry.file_type()) else { continue };
            let path = folder.path.join(&name);
            if self.ignore.covers(&path) || NEVER_ENTERED.iter().any(|never| name == *never) {
                continue;
            }
            if name.to_str().is_none() {
                self.unreadable(&path, &ReadError::new(&path, Cause::Shape("its name is not UTF-8".into())));
            } else if kind.is_symlink() {
                // A link to a folder above itself would be walked for ever.
                children.extend(self.node(&path).filter(|node| !folder.real.starts_with(&node.real)));
            } else {
                children.push(Node { path, real: folder.real.join(&name), is_folder: kind.is_dir() });
            }
        }
        children.sort_by(|a, b| a.name().cmp(b.name()));
        Ok(children)
    }

    /// The skill that `folder` is, if it holds a `SKILL.md`.
    pub fn skill_in(&mut self, folder: &Node) -> Option<Found> {
        let path = folder.path.join(SKILL_FILE);
        let file = match fs::symlink_metadata(self.root.join(&path)) {
            Ok(file) if !file.is_symlink() && !self.ignore.covers(&path) => {
                Node { path, real: folder.real.join(SKILL_FILE), is_folder: file.is_dir() }
            }
            _ => self.node(&path)?,
        };
        Some(Found { name: folder.name().to_owned(), kind: Kind::Skill, file })
    }

    /// Every component of one kind at or below `start`.
    pub fn components(&mut self, start: &Node, kind: Kind) -> Result<Vec<Found>, ScanError> {
        let mut found = Vec::new();
        let mut entered = FxHashSet::default();
        let mut pending = vec![(start.clone(), 0)];
        while let Some((node, depth)) = pending.pop() {
            let below = node.path.strip_prefix(&start.path).ok().filter(|_| depth > 0);
            let namespaced =
                || below.map_or_else(|| node.name().to_owned(), |path| text::slashed(path).replace('/', ":"));
            if !node.is_folder {
                let name = match kind {
                    Kind::Skill if depth == 0 && node.name() == SKILL_FILE => node
                        .path
                        .parent()
                        .and_then(Path::file_name)
                        .map(|name| name.to_string_lossy().into_owned()),
                    Kind::Skill => None,
                    _ => namespaced()
                        .strip_suffix(".md")
                        .filter(|_| !NOT_COMPONENTS.contains(&node.name()))
                        .map(str::to_owned),
                };
                found.extend(name.map(|name| Found { name, kind, file: node.clone() }));
                continue;
            }
            if kind != Kind::Agent
                && let Some(skill) = self.skill_in(&node)
            {
                found.push(if kind == Kind::Skill {
                    skill
                } else {
                    Found { name: namespaced(), kind, ..skill }
                });
                // A skill's own folders hold its references; only a container's file hides nothing.
                if depth > 0 || node.name() != "skills" {
                    continue;
                }
            }
            if depth < limits::FOLDER_DEPTH && (node.path == node.real || entered.insert(node.real.clone())) {
                pending.extend(self.children(&node)?.into_iter().rev().map(|child| (child, depth + 1)));
            }
        }
        Ok(found)
    }

    pub fn unreadable(&mut self, path: &Path, error: &ReadError) {
        let detail = format!("{}. Whatever it holds is missing from this run.", error.cause);
        self.report(
            Finding::new(&rules::UNREADABLE_FILE, text::slashed(path), error.cause.facts(), detail)
                .at(path, error.line()),
        );
    }

    pub fn outside(&mut self, path: &Path, way: WayOut) {
        let (how, code, written) = match way {
            WayOut::Link => ("is a link that leads out of the repository".to_owned(), "link", None),
            WayOut::Path(written) => {
                (format!("names `{written}`, which is outside the repository"), "path", Some(written))
            }
            WayOut::Source(written) => (
                format!("names the source `{written}`, which is outside the repository"),
                "source",
                Some(written),
            ),
        };
        let (name, facts) = (text::slashed(path), Facts::of([code].into_iter().chain(written)));
        let detail = format!("{name} {how}, so it was not read and a clone will not have it.");
        let finding = Finding::new(&rules::OUTSIDE_REPOSITORY, name, facts, detail).at(path, None);
        self.report(finding.told_apart_by(written.unwrap_or(code)));
    }

    fn report(&mut self, finding: Finding) {
        if !self.findings.contains(&finding) {
            self.findings.push(finding);
        }
    }
}
