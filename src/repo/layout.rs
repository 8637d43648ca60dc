//! Which folders of a repository are plugins, and which files are each one's components.
//!
//! This is generous on purpose: it finds what the author meant to ship. What each channel
//! really delivers is the distribution audit's question.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use strum::VariantArray;

use super::manifest::{self, Declared, Manifest};
use super::walk::{Found, Node, Walk, WayOut};
use super::{ScanError, nested};
use crate::model::Kind;
use crate::sys::{path, text};

/// How far below `plugins/` a plugin may sit in category folders.
const CATEGORY_DEPTH: usize = 2;
/// How far below `plugins/` a skill's folder usually is.
const SKILL_DEPTH: usize = 3;

/// A folder whose components the store files under one name.
#[derive(Clone, Debug)]
pub struct PluginFolder {
    /// Its folder under `plugins/`, else its manifest name, else `project`, `project-PACKAGE` or `repo`.
    pub name: String,
    /// From the repository's root.
    pub folder: PathBuf,
    pub manifest: Option<Arc<Manifest>>,
}

#[derive(Default)]
pub struct Layout {
    pub marketplace: Option<Arc<Manifest>>,
    pub plugins: Vec<(PluginFolder, Vec<Found>)>,
    /// The plugins in each folder, by name. Only the root can have several.
    known: FxHashMap<PathBuf, FxHashMap<String, usize>>,
}

impl Layout {
    /// `host_folder` is where the host looks for a project's own components.
    pub fn find(walk: &mut Walk, host_folder: &str) -> Result<Layout, ScanError> {
        let marketplace = read_manifest(walk, Path::new(manifest::MARKETPLACE));
        let mut layout = Layout::default();
        let root = Node { is_folder: true, ..Node::default() };

        if let Some(plugins) = walk.folder(Path::new("plugins")) {
            walk.list_ahead(&plugins.path, SKILL_DEPTH);
            layout.add_plugins_below(walk, &plugins, 0)?;
        }
        for entry in marketplace.iter().flat_map(|marketplace| marketplace.entries()) {
            let plugin_root = marketplace.as_deref().and_then(Manifest::plugin_root);
            if let Some(folder) = source_folder(walk, entry, plugin_root) {
                let index = layout.add(walk, &folder, entry.text("name"), Some(entry))?;
                layout.add_declared(walk, index, entry, Path::new(manifest::MARKETPLACE))?;
            }
        }
        let index = layout.add(walk, &root, None, None)?;
        let claimed: FxHashSet<PathBuf> = layout.files().map(|(_, found)| found.file.path.clone()).collect();
        let mut loose = default_components(walk, &root)?;
        for child in walk.subfolders(&root)?.iter().filter(|child| child.name() != host_folder) {
            if walk.disk.exists(&walk.root.join(&child.path).join(manifest::PLUGIN)) {
                layout.add(walk, child, None, None)?;
            } else if !layout.known.contains_key(&child.path) {
                loose.extend(walk.skill_in(child));
            }
        }
        layout.plugins[index].1.extend(loose.into_iter().filter(|found| !claimed.contains(&found.file.path)));
        if let Some(project) = walk.folder(Path::new(host_folder)) {
            layout.add(walk, &project, Some("project"), None)?;
        }
        for package in nested::packages(walk.disk, walk.root, walk.ignore, host_folder) {
            let Some(project) = walk.folder(&package.join(host_folder)) else { continue };
            let path = text::slashed(&package).replace(|c: char| !c.is_ascii_alphanumeric(), "-");
            layout.add(walk, &project, Some(&format!("project-{path}")), None)?;
        }

        layout.plugins.retain(|(plugin, found)| plugin.manifest.is_some() || !found.is_empty());
        layout.marketplace = marketplace;
        Ok(layout)
    }

    pub fn files(&self) -> impl Iterator<Item = (&PluginFolder, &Found)> {
        self.plugins.iter().flat_map(|(plugin, found)| found.iter().map(move |one| (plugin, one)))
    }

    fn add_plugins_below(&mut self, walk: &mut Walk, parent: &Node, depth: usize) -> Result<(), ScanError> {
        for folder in &walk.children(parent)? {
            if !walk.is_folder(folder) {
                continue;
            }
            let marks = [manifest::PLUGIN, "skills", "agents", "commands", "SKILL.md"];
            let mut marks = marks.iter().map(|mark| walk.root.join(&folder.path).join(mark));
            if marks.any(|mark| walk.disk.exists(&mark) || mark.is_symlink()) {
                self.add(walk, folder, None, None)?;
            } else if depth < CATEGORY_DEPTH {
                self.add_plugins_below(walk, folder, depth + 1)?;
            }
        }
        Ok(())
    }

    /// Adds the plugin in `folder` unless it is known, and returns its index.
    fn add(
        &mut self,
        walk: &mut Walk,
        folder: &Node,
        fallback_name: Option<&str>,
        entry: Option<Declared>,
    ) -> Result<usize, ScanError> {
        let at_root = folder.path.as_os_str().is_empty();
        // Several entries may share the root, each with its own list of skills.
        let shares_root = at_root && entry.is_some_and(|entry| !entry.paths(Kind::Skill).is_empty());
        let known = self.known.get(&folder.path).filter(|_| !at_root);
        if let Some(&index) = known.and_then(|names| names.values().next()) {
            return Ok(index);
        }
        let manifest_path = folder.path.join(manifest::PLUGIN);
        let manifest = read_manifest(walk, &manifest_path);
        let own_name = manifest.as_ref().and_then(|manifest| manifest.declared().text("name"));
        let name = match own_name.or(fallback_name) {
            _ if folder.path.starts_with("plugins") && !folder.name().starts_with('.') => folder.name(),
            Some(name) => name,
            None if at_root => "repo",
            None => folder.name(),
        };
        let next = self.plugins.len();
        let index =
            *self.known.entry(folder.path.clone()).or_default().entry(name.to_owned()).or_insert(next);
        if index != next {
            return Ok(index);
        }
        // The root's own folders go to whoever has not claimed them by the end.
        let takes_defaults = !at_root || (entry.is_some() && !shares_root);
        let found = if takes_defaults { default_components(walk, folder)? } else { Vec::new() };
        let plugin =
            PluginFolder { name: name.to_owned(), folder: folder.path.clone(), manifest: manifest.clone() };
        self.plugins.push((plugin, found));

        if let Some(manifest) = &manifest {
            self.add_declared(walk, index, manifest.declared(), &manifest_path)?;
        }
        Ok(index)
    }

    fn add_declared(
        &mut self,
        walk: &mut Walk,
        index: usize,
        declared: Declared,
        file: &Path,
    ) -> Result<(), ScanError> {
        let (plugin, found) = &mut self.plugins[index];
        for &kind in Kind::VARIANTS {
            for written in declared.paths(kind) {
                let Some(path) = path::within(&plugin.folder, written) else {
                    walk.outside(file, WayOut::Path(written));
                    continue;
                };
                let Some(node) = walk.node(&path) else { continue };
                // Walking the plugin's whole folder would take fixtures and docs for components.
                if path != plugin.folder {
                    found.extend(walk.components(&node, kind)?);
                } else if kind == Kind::Skill {
                    let folders = walk.subfolders(&node)?.into_iter().chain([node]);
                    found.extend(folders.filter_map(|folder| walk.skill_in(&folder)));
                }
            }
        }
        Ok(())
    }
}

fn read_manifest(walk: &mut Walk, path: &Path) -> Option<Arc<Manifest>> {
    walk.node(path)?;
    Manifest::read(walk.disk, &walk.root.join(path)).map_err(|error| walk.unreadable(path, &error)).ok()?
}

/// A local source, with `pluginRoot` in front where that leads somewhere.
fn source_folder(walk: &mut Walk, entry: Declared, plugin_root: Option<&str>) -> Option<Node> {
    let source = entry.text("source")?;
    if path::within(Path::new(""), source).is_none() {
        walk.outside(Path::new(manifest::MARKETPLACE), WayOut::Source(source));
    }
    plugin_root.into_iter().chain([""]).find_map(|base| walk.folder(&path::within(Path::new(base), source)?))
}

fn default_components(walk: &mut Walk, folder: &Node) -> Result<Vec<Found>, ScanError> {
    let mut found: Vec<Found> = walk.skill_in(folder).into_iter().collect();
    for &kind in Kind::VARIANTS {
        if let Some(start) = walk.folder(&folder.path.join(manifest::folder_of(kind))) {
            found.extend(walk.components(&start, kind)?);
        }
    }
    Ok(found)
}
