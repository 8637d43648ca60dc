//! One scan of a repository: its plugins, its components, and what could not be read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Ignore;
use super::layout::{Layout, PluginFolder};
use super::manifest::Manifest;
use super::walk::{self, Found, ScanError, Walk};
use crate::model::{Component, ComponentId, Counts, Document, Facts, Finding, Flaw, Kind, SkillFile};
use crate::repo::rules;
use crate::sys::link::TextLink;
use crate::sys::{Disk, Encoding, text};

#[derive(Debug, thiserror::Error)]
pub enum LookupError {
    #[error("{} has no component `{name}`{}", .origin.holder(), hint(.near))]
    Unknown { name: String, near: Vec<String>, origin: FleetOrigin },
    #[error("`{name}` fits {}; add --kind, or give the file's path instead", .fits.join(" and "))]
    Ambiguous { name: String, fits: Vec<String> },
}

fn hint(near: &[String]) -> String {
    match near {
        [] => "; write it as PLUGIN:NAME, as `skillvet report` lists it".to_owned(),
        _ => format!("; did you mean {}?", near.join(" or ")),
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FleetOrigin {
    #[default]
    Repository,
    /// What Claude Code loads on a machine, with this many plugins enabled. It has components and nothing else.
    Installed { plugins: usize },
}

impl FleetOrigin {
    /// The subject of a sentence about what the fleet has.
    pub fn holder(self) -> &'static str {
        if self == FleetOrigin::Repository { "this repository" } else { "this install" }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Fleet {
    pub origin: FleetOrigin,
    /// Absolute, with no links in it.
    pub root: PathBuf,
    pub ignore: Ignore,
    pub marketplace: Option<Arc<Manifest>>,
    pub plugins: Vec<PluginFolder>,
    /// Sorted by id.
    pub components: Vec<Component>,
    /// What could not be read.
    pub findings: Vec<Finding>,
    /// What has been read so far, for whoever looks further.
    pub disk: Disk,
}

impl Fleet {
    /// `root` is a real path, and `host_folder` is where the host looks for a project's own components.
    pub fn scan(disk: &Disk, root: &Path, ignore: &Ignore, host_folder: &str) -> Result<Fleet, ScanError> {
        let mut walk = Walk::new(disk, root, ignore);
        let layout = Layout::find(&mut walk, host_folder)?;
        let paths: Vec<&Path> = layout.files().map(|(_, found)| found.file.path.as_path()).collect();
        let read = walk::read_all(disk, root, &paths)?;

        let mut readable = Vec::with_capacity(paths.len());
        for ((plugin, found), document) in layout.files().zip(read) {
            match document {
                Ok(document) => readable.push((plugin, found, document)),
                Err(error) => walk.unreadable(&found.file.path, &error),
            }
        }
        let (mut findings, mut links) = (walk.findings, walk.text_links);
        links.extend(readable.iter().filter_map(|(_, found, document)| {
            TextLink::holding(disk, &root.join(&found.file.path), &document.text)
        }));
        findings.extend(rules::links_as_text(&from_the_root(links, root)));
        let components = merge(root, readable);
        findings.extend(components.iter().filter_map(reading_finding));
        findings.par_extend(components.par_iter().filter_map(|Component { id, file, .. }| {
            rules::conflict_markers(|| id.label(), &file.path, &file.document.text)
        }));
        if components.is_empty() {
            let root = root.display();
            let detail = format!("No skill, agent or command was found in {root}, so nothing was audited.");
            findings.push(Finding::new(&rules::NO_COMPONENTS, "repository", Facts::none(), detail));
        }
        Ok(Fleet {
            origin: FleetOrigin::Repository,
            root: root.to_owned(),
            ignore: ignore.clone(),
            marketplace: layout.marketplace,
            plugins: layout.plugins.into_iter().map(|(plugin, _)| plugin).collect(),
            components,
            findings,
            disk: disk.clone(),
        })
    }

    /// The index of the component that a stored id means. A path counts only where it has to.
    pub fn position(&self, id: &ComponentId) -> Option<usize> {
        let start = self.components.partition_point(|component| key(&component.id) < key(id));
        let end = self.components.partition_point(|component| key(&component.id) <= key(id));
        if id.path.is_some() && end - start > 1 {
            return self.components.binary_search_by(|component| component.id.cmp(id)).ok();
        }
        (start < end).then_some(start)
    }

    pub fn component(&self, id: &ComponentId) -> Option<&Component> {
        self.position(id).map(|index| &self.components[index])
    }

    pub fn plugin(&self, name: &str) -> Option<&PluginFolder> {
        self.plugins.iter().find(|plugin| plugin.name == name)
    }

    /// The component that a person means by `plugin:name` or by a path. With no kind, a skill comes first.
    pub fn lookup(&self, typed: &str, kind: Option<Kind>) -> Result<&Component, LookupError> {
        let path = Path::new(typed.trim_start_matches("./"));
        let fits = |one: &&Component| {
            // Outside plugins, an installed component goes by its bare name.
            let named = typed.split_once(':') == Some((&one.id.plugin, &one.id.name))
                || (self.is_installed() && typed == one.id.name);
            let at_path =
                one.file.path == path || (one.id.kind == Kind::Skill && one.file.path.parent() == Some(path));
            (named || at_path) && kind.is_none_or(|kind| kind == one.id.kind)
        };
        let mut found: Vec<&Component> = self.components.iter().filter(fits).collect();
        if found.iter().any(|one| one.id.kind == Kind::Skill) {
            found.retain(|one| one.id.kind == Kind::Skill);
        }
        let name = typed.to_owned();
        match found[..] {
            [one] => Ok(one),
            [] => {
                let bare = typed.rsplit(':').next().unwrap_or(typed);
                let near = self.components.iter().filter(|one| one.id.name.eq_ignore_ascii_case(bare));
                let near = near.take(3).map(|one| one.id.label()).collect();
                Err(LookupError::Unknown { name, near, origin: self.origin })
            }
            _ => {
                let fits = found.iter().map(|one| text::slashed(&one.file.path)).collect();
                Err(LookupError::Ambiguous { name, fits })
            }
        }
    }

    /// The fleet as it is once these files have this content. `None` where it has read none of them.
    pub fn after<'a>(&self, files: impl IntoIterator<Item = (&'a Path, &'a [u8])>) -> Option<Fleet> {
        let mut disk = self.disk.clone();
        let replace = |(path, bytes): (&Path, &[u8])| disk.replace(&self.root.join(path), bytes);
        let changed: FxHashSet<PathBuf> = files.into_iter().filter_map(replace).collect();
        let mut fleet = (!changed.is_empty()).then(|| Fleet { disk, ..self.clone() })?;
        let is_changed = |component: &&mut Component| changed.contains(&component.file.real);
        for component in fleet.components.iter_mut().filter(is_changed) {
            component.file.document = fleet.disk.read(&component.file.real).ok()?;
            component.description = component.file.document.description();
        }
        Some(fleet)
    }

    pub fn is_installed(&self) -> bool {
        self.origin != FleetOrigin::Repository
    }

    pub fn plugin_count(&self) -> usize {
        if let FleetOrigin::Installed { plugins } = self.origin { plugins } else { self.plugins.len() }
    }

    pub fn counts(&self) -> Counts {
        self.components.iter().map(|component| component.id.kind).collect()
    }

    /// What was read, for the head of a report: `14 skills, 1 agent and 3 commands in 1 plugin`.
    pub fn summary(&self) -> String {
        match self.origin {
            FleetOrigin::Repository => {
                format!("{} in {}", self.counts(), text::count(self.plugins.len(), "plugin"))
            }
            FleetOrigin::Installed { .. } => format!("{} installed here", self.counts()),
        }
    }
}

fn from_the_root(mut links: Vec<TextLink>, root: &Path) -> Vec<TextLink> {
    for link in &mut links {
        link.path = link.path.strip_prefix(root).unwrap_or(&link.path).to_owned();
    }
    links.sort_by(|a, b| a.path.cmp(&b.path));
    links.dedup();
    links
}

fn key(id: &ComponentId) -> (&str, &str, Kind) {
    (&id.plugin, &id.name, id.kind)
}

/// Folds links and identical copies within a plugin, and tells the remaining namesakes apart by path.
fn merge(root: &Path, mut files: Vec<(&PluginFolder, &Found, Arc<Document>)>) -> Vec<Component> {
    // A real file stands for its links, so that edits go to it.
    files.sort_by_key(|(_, found, _)| found.file.path != found.file.real);
    let mut components: Vec<Component> = Vec::with_capacity(files.len());
    let mut by_file = FxHashMap::default();
    let mut by_text = FxHashMap::default();
    for (plugin, found, document) in &files {
        let (path, kind, next) = (&found.file.path, found.kind, components.len());
        let name = match document.fields.text("name") {
            // A skill at a plugin's root has no folder of its own to be named after.
            Some(name) if path.parent() == Some(&plugin.folder) && kind == Kind::Skill => name,
            _ if found.name.is_empty() => plugin.name.clone(),
            _ => found.name.clone(),
        };
        let namesakes: &mut Vec<usize> = by_text.entry((&plugin.name, name.clone(), kind)).or_default();
        let copy_of =
            namesakes.iter().copied().find(|&index| components[index].file.document.text == document.text);
        let index = *by_file.entry((&plugin.name, &found.file.real)).or_insert(copy_of.unwrap_or(next));
        match components.get_mut(index) {
            Some(first) if first.file.path == *path || first.copies.contains(path) => {}
            Some(first) => first.copies.push(path.clone()),
            None => {
                namesakes.push(next);
                let real = root.join(&found.file.real);
                components.push(Component {
                    id: ComponentId { plugin: plugin.name.clone(), name, kind, path: None },
                    file: SkillFile { kind, path: path.clone(), real, document: Arc::clone(document) },
                    copies: Vec::new(),
                    description: document.description(),
                });
            }
        }
    }
    for &index in by_text.values().filter(|namesakes| namesakes.len() > 1).flatten() {
        components[index].id.path = Some(text::slashed(&components[index].file.path));
    }
    components.sort_by(|a, b| a.id.cmp(&b.id));
    components
}

fn reading_finding(Component { id, file, .. }: &Component) -> Option<Finding> {
    let Document { text, encoding, strict, .. } = &*file.document;
    let finding = |rule, code: &str, detail: &str| {
        Finding::new(rule, id.label(), Facts::of([code]), detail).at(&file.path, 1)
    };
    let (code, detail) = match (encoding, strict) {
        (Encoding::Utf16Le | Encoding::Utf16Be, _) => {
            ("utf-16", "It is saved as UTF-16: Claude Code loads it as garbage, and the installer skips it.")
        }
        (Encoding::Invalid, _) => {
            ("not-utf-8", "It holds bytes that are not UTF-8, which reach the model as replacement marks.")
        }
        _ if text.starts_with("---\r") && !text.starts_with("---\r\n") => (
            "bare-cr",
            "Its lines end in a bare carriage return, so neither Claude Code nor the installer finds its frontmatter.",
        ),
        (_, Err(flaw @ Flaw::PastLimit(_))) => {
            let detail = format!("Its fields were not read, as {flaw}.");
            return Some(finding(&rules::UNREADABLE_FILE, "past-limit", &detail));
        }
        _ => return None,
    };
    Some(finding(&rules::FILE_ENCODING, code, detail))
}
