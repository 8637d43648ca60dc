//! Finds component files below a folder, following links only inside the repository.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Ignore, rules};
use crate::model::{Document, Facts, Finding, Kind, SKILL_FILE};
use crate::sys::link::TextLink;
use crate::sys::text_file::{self, Cause};
use crate::sys::{DirEntry, Disk, FileKind, ReadError, limits, text};

pub const NEVER_ENTERED: [&str; 3] = [".git", "node_modules", "__pycache__"];
const NOT_COMPONENTS: [&str; 4] = ["README.md", "CLAUDE.md", "AGENTS.md", ".md"];

#[derive(Debug, thiserror::Error)]
pub enum ScanError {
    #[error("{}: past the limit of {} files in one scan; add folders to `ignore` in .skillvet.toml", .0.display(), limits::ENTRIES)]
    TooManyFiles(PathBuf),
    #[error("{}: its components are past the limit of {} MiB together; add folders to `ignore` in .skillvet.toml", .0.display(), limits::FLEET_BYTES >> 20)]
    TooMuchText(PathBuf),
}

/// Reads these files of the repository at `root`, on every core, unless together they are past the limit.
pub fn read_all(
    disk: &Disk,
    root: &Path,
    paths: &[&Path],
) -> Result<Vec<Result<Arc<Document>, ReadError>>, ScanError> {
    let bytes = AtomicU64::new(0);
    let read_one = |path: &&Path| {
        let read = disk.read::<Document>(&root.join(path));
        let size = read.as_ref().map_or(0, |document| document.text.len() as u64);
        (bytes.fetch_add(size, Ordering::Relaxed) <= limits::FLEET_BYTES).then_some(read)
    };
    let read: Option<_> = paths.par_iter().map(read_one).collect();
    read.ok_or_else(|| ScanError::TooMuchText(root.to_owned()))
}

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
    pub disk: &'a Disk,
    pub root: &'a Path,
    pub ignore: &'a Ignore,
    listed: usize,
    reported: FxHashSet<(String, String)>,
    pub findings: Vec<Finding>,
    /// Met where a folder was looked for. Their paths are absolute.
    pub text_links: Vec<TextLink>,
}

impl<'a> Walk<'a> {
    pub fn new(disk: &'a Disk, root: &'a Path, ignore: &'a Ignore) -> Walk<'a> {
        let (reported, findings, text_links) = Default::default();
        Walk { disk, root, ignore, listed: 0, reported, findings, text_links }
    }

    /// What is at `path`, unless it is missing, ignored or outside the repository.
    pub fn node(&mut self, path: &Path) -> Option<Node> {
        if path.as_os_str().len() > limits::PATH_BYTES || self.ignore.covers(path) {
            return None;
        }
        let found = text_file::optional(self.disk.resolve(&self.root.join(path)));
        let found = found.map_err(|error| self.unreadable(path, &error)).ok()??;
        let Ok(inside) = found.real.strip_prefix(self.root) else {
            self.outside(path, WayOut::Link);
            return None;
        };
        let is_folder = found.kind == FileKind::Folder;
        Some(Node { path: path.to_owned(), real: inside.to_owned(), is_folder })
    }

    pub fn folder(&mut self, path: &Path) -> Option<Node> {
        self.node(path).filter(|node| self.is_folder(node))
    }

    /// For a place where a folder is expected, so that a file there may be what is left of a link to one.
    pub fn is_folder(&mut self, node: &Node) -> bool {
        if !node.is_folder && !node.name().ends_with(".md") {
            self.text_links.extend(TextLink::at(self.disk, &self.root.join(&node.path)));
        }
        node.is_folder
    }

    /// The entries of a folder in byte order.
    pub fn children(&mut self, folder: &Node) -> Result<Vec<Node>, ScanError> {
        let absolute = self.root.join(&folder.path);
        let listing = self.disk.list(&absolute).map_err(|error| self.unreadable(&folder.path, &error));
        let listing = listing.unwrap_or_default();
        self.listed += listing.len();
        if self.listed > limits::ENTRIES {
            return Err(ScanError::TooManyFiles(absolute));
        }
        let mut children = Vec::new();
        for entry in listing.iter() {
            let (name, kind) = (&entry.name, entry.kind);
            let path = folder.path.join(name);
            if self.ignore.covers(&path) || NEVER_ENTERED.iter().any(|never| name == *never) {
                continue;
            }
            if name.to_str().is_none() {
                self.unreadable(&path, &ReadError::new(&path, Cause::Shape("its name is not UTF-8".into())));
            } else if kind == FileKind::Link {
                // A link to a folder above itself would be walked for ever.
                children.extend(self.node(&path).filter(|node| !folder.real.starts_with(&node.real)));
            } else {
                let is_folder = kind == FileKind::Folder;
                children.push(Node { path, real: folder.real.join(name), is_folder });
            }
        }

        Ok(children)
    }

    /// Lists `folder` and those down to `depth` below it on every core, for a walk that would list them on one.
    pub fn list_ahead(&self, folder: &Path, depth: usize) {
        let Some(below) = depth.checked_sub(1) else { return drop(self.disk.list(&self.root.join(folder))) };
        let entries = self.disk.list(&self.root.join(folder)).unwrap_or_default();
        let is_skill = entries.iter().any(|entry| entry.name == SKILL_FILE);
        let is_entered = |entry: &&DirEntry| {
            entry.kind == FileKind::Folder
                && !is_skill
                && NEVER_ENTERED.iter().all(|never| entry.name != *never)
        };
        let folders = entries.par_iter().filter(is_entered).map(|entry| folder.join(&entry.name));
        folders.filter(|path| !self.ignore.covers(path)).for_each(|path| self.list_ahead(&path, below));
    }

    pub fn subfolders(&mut self, folder: &Node) -> Result<Vec<Node>, ScanError> {
        Ok(self.children(folder)?.into_iter().filter(|child| child.is_folder).collect())
    }

    /// The skill that `folder` is, if it holds a `SKILL.md`.
    pub fn skill_in(&mut self, folder: &Node) -> Option<Found> {
        let file = self.node(&folder.path.join(SKILL_FILE))?;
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
            if !self.is_folder(&node) {
                let name = match kind {
                    Kind::Skill if depth == 0 && node.name() == SKILL_FILE => {
                        node.path.parent().map(text::file_name).filter(|name| !name.is_empty())
                    }
                    Kind::Skill => None,
                    _ if NOT_COMPONENTS.contains(&node.name()) => None,
                    _ => namespaced().strip_suffix(".md").map(str::to_owned),
                };
                found.extend(name.map(|name| Found { name, kind, file: node.clone() }));
                continue;
            }
            if kind != Kind::Agent
                && let Some(skill) = self.skill_in(&node)
            {
                let name = if kind == Kind::Skill { skill.name } else { namespaced() };
                found.push(Found { name, kind, file: skill.file });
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
        self.report(rules::unreadable(path, error));
    }

    pub fn outside(&mut self, path: &Path, way: WayOut) {
        let names =
            |what: &str, written: &str| format!("names {what}`{written}`, which is outside the repository");
        let (how, code, written) = match way {
            WayOut::Link => ("is a link that leads out of the repository".to_owned(), "link", None),
            WayOut::Path(written) => (names("", written), "path", Some(written)),
            WayOut::Source(written) => (names("the source ", written), "source", Some(written)),
        };
        let (name, facts) = (text::slashed(path), Facts::of([code].into_iter().chain(written)));
        let detail = format!("{name} {how}, so it was not read and a clone will not have it.");
        let finding = Finding::new(&rules::OUTSIDE_REPOSITORY, name, facts, detail).at(path, None);
        self.report(finding.told_apart_by(written.unwrap_or(code)));
    }

    fn report(&mut self, finding: Finding) {
        if self.reported.insert((finding.name.clone(), finding.detail.clone())) {
            self.findings.push(finding);
        }
    }
}
