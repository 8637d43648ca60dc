//! One scan of a repository: its plugins, its components, and what could not be read.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::layout::Layout;
use super::manifest::Manifest;
use super::walk::{Found, Walk};
use super::{Documents, Ignore, Plugin, frontmatter};
use crate::model::{Component, ComponentId, Document, Facts, Finding, Flaw, Kind};
use crate::repo::rules;
use crate::sys::git::GitError;
use crate::sys::{Encoding, limits, text, text_file};

#[derive(Debug, thiserror::Error)]
pub enum ScanError {
    #[error("{}: past the limit of {} files in one scan; add folders to `ignore` in .skillvet.toml", .0.display(), limits::ENTRIES)]
    TooManyFiles(PathBuf),
    #[error("{}: its components are past the limit of {} MiB together; add folders to `ignore` in .skillvet.toml", .0.display(), limits::FLEET_BYTES >> 20)]
    TooMuchText(PathBuf),
    #[error(transparent)]
    Git(#[from] GitError),
}

#[derive(Debug, thiserror::Error)]
pub enum LookupError {
    #[error("this repository has no component `{name}`{}", hint(.near))]
    Unknown { name: String, near: Vec<String> },
    #[error("`{name}` fits {}; add --kind, or give the file's path instead", .fits.join(" and "))]
    Ambiguous { name: String, fits: Vec<String> },
}

fn hint(near: &[String]) -> String {
    match near {
        [] => "; write it as PLUGIN:NAME, as `skillvet report` lists it".to_owned(),
        _ => format!("; did you mean {}?", near.join(" or ")),
    }
}

#[derive(Clone, Debug, Default)]
pub struct Fleet {
    /// Absolute, with no links in it.
    pub root: PathBuf,
    pub ignore: Ignore,
    pub marketplace: Option<Manifest>,
    pub plugins: Vec<Plugin>,
    /// Sorted by id.
    pub components: Vec<Component>,
    /// What could not be read.
    pub findings: Vec<Finding>,
    /// By `root.join(path)`.
    pub documents: Documents,
}

impl Fleet {
    pub fn scan(root: &Path, ignore: &Ignore) -> Result<Fleet, ScanError> {
        let mut walk = Walk::new(root, ignore);
        let layout = Layout::find(&mut walk)?;
        let documents = Documents::default();

        let files: Vec<(&Plugin, &Found)> = layout
            .plugins
            .iter()
            .flat_map(|(plugin, found)| found.iter().map(move |one| (plugin, one)))
            .collect();
        let bytes = AtomicU64::new(0);
        let read_one = |(_, found): &(&Plugin, &Found)| {
            let read = documents.read(&root.join(&found.file.path));
            let size = read.as_ref().map_or(0, |document| document.text.len() as u64);
            (bytes.fetch_add(size, Ordering::Relaxed) <= limits::FLEET_BYTES).then_some(read)
        };
        let read: Option<Vec<_>> = files.par_iter().map(read_one).collect();
        let read = read.ok_or_else(|| ScanError::TooMuchText(root.to_owned()))?;

        let mut readable = Vec::with_capacity(files.len());
        for ((plugin, found), document) in files.into_iter().zip(read) {
            match document {
                Ok(document) => readable.push((plugin, found, document)),
                Err(error) => walk.unreadable(&found.file.path, &error),
            }
        }
        let components = merge(readable);
        let mut findings = walk.findings;
        findings.extend(components.iter().filter_map(reading_finding));
        findings.extend(components.iter().filter_map(|component| {
            rules::conflict_markers(|| component.id.label(), &component.path, &component.document.text)
        }));
        if components.is_empty() {
            let detail = format!(
                "No skill, agent or command was found in {}, so nothing was audited.",
                root.display()
            );
            findings.push(Finding::new(&rules::NO_COMPONENTS, "repository", Facts::none(), detail));
        }
        Ok(Fleet {
            root: root.to_owned(),
            ignore: ignore.clone(),
            marketplace: layout.marketplace,
            plugins: layout.plugins.into_iter().map(|(plugin, _)| plugin).collect(),
            components,
            findings,
            documents,
        })
    }

    /// The index of the component that a stored id means. A path counts only where it has to.
    pub fn position(&self, id: &ComponentId) -> Option<usize> {
        let start = self.components.partition_point(|component| key(&component.id) < key(id));
        let namesakes = self.components[start..].iter().take_while(|component| key(&component.id) == key(id));
        let found = match &id.path {
            Some(path) if namesakes.clone().count() > 1 => {
                namesakes.clone().position(|one| one.id.path.as_ref() == Some(path))
            }
            _ => (namesakes.count() > 0).then_some(0),
        };
        found.map(|offset| start + offset)
    }

    pub fn component(&self, id: &ComponentId) -> Option<&Component> {
        self.position(id).map(|index| &self.components[index])
    }

    pub fn plugin(&self, name: &str) -> Option<&Plugin> {
        self.plugins.iter().find(|plugin| plugin.name == name)
    }

    /// The component that a person means by `plugin:name` or by a path. With no kind, a skill comes first.
    pub fn lookup(&self, typed: &str, kind: Option<Kind>) -> Result<&Component, LookupError> {
        let path = Path::new(typed.trim_start_matches("./"));
        let fits = |one: &&Component| {
            let named = typed.split_once(':') == Some((&one.id.plugin, &one.id.name));
            let at_path = one.path == path || (one.id.kind == Kind::Skill && one.path.parent() == Some(path));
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
                Err(LookupError::Unknown { name, near: near.take(3).map(|one| one.id.label()).collect() })
            }
            _ => Err(LookupError::Ambiguous {
                name,
                fits: found.iter().map(|one| text::slashed(&one.path)).collect(),
            }),
        }
    }

    /// Whether the file at this absolute path is a component's.
    pub fn holds(&self, path: &Path) -> bool {
        let relative = path.strip_prefix(&self.root).map(Path::as_os_str);
        relative.is_ok_and(|relative| {
            self.components.iter().any(|component| component.path.as_os_str() == relative)
        })
    }

    /// Takes `bytes` as the new content of the file at this absolute path, if it is a component's.
    pub fn replace(&mut self, path: &Path, bytes: &[u8]) {
        let Ok(relative) = path.strip_prefix(&self.root) else { return };
        for component in self.components.iter_mut().filter(|component| component.path == relative) {
            component.document = Arc::new(frontmatter::parse(text_file::decode(bytes)));
            component.description = component.document.description();
            self.documents.insert(path, Arc::clone(&component.document));
        }
    }

    pub fn count(&self, kind: Kind) -> usize {
        self.components.iter().filter(|component| component.id.kind == kind).count()
    }

    /// What was read, for the head of a report: `14 skills, 1 agent and 3 commands in 1 plugin`.
    pub fn summary(&self) -> String {
        let [skills, agents, commands] = [Kind::Skill, Kind::Agent, Kind::Command]
            .map(|kind| text::count(self.count(kind), &kind.to_string()));
        format!("{skills}, {agents} and {commands} in {}", text::count(self.plugins.len(), "plugin"))
    }
}

fn key(id: &ComponentId) -> (&str, &str, Kind) {
    (&id.plugin, &id.name, id.kind)
}

/// Folds links and identical copies within a plugin, and tells the remaining namesakes apart by path.
fn merge(mut files: Vec<(&Plugin, &Found, Arc<Document>)>) -> Vec<Component> {
    // A real file stands for its links, so that edits go to it.
    files.sort_by_key(|(_, found, _)| found.file.path != found.file.real);
    let mut components: Vec<Component> = Vec::with_capacity(files.len());
    let mut by_file = FxHashMap::default();
    let mut by_text = FxHashMap::default();
    for (plugin, found, document) in &files {
        let (path, next) = (&found.file.path, components.len());
        let name = match document.fields.text("name") {
            // A skill at a plugin's root has no folder of its own to be named after.
            Some(name) if path.parent() == Some(&plugin.folder) && found.kind == Kind::Skill => name,
            _ if found.name.is_empty() => plugin.name.clone(),
            _ => found.name.clone(),
        };
        let namesakes: &mut Vec<usize> = by_text.entry((&plugin.name, name.clone(), found.kind)).or_default();
        let copy_of =
            namesakes.iter().copied().find(|&index| components[index].document.text == document.text);
        let index = *by_file.entry((&plugin.name, &found.file.real)).or_insert(copy_of.unwrap_or(next));
        match components.get_mut(index) {
            Some(first) if first.path == *path || first.copies.contains(path) => {}
            Some(first) => first.copies.push(path.clone()),
            None => {
                namesakes.push(next);
                components.push(Component {
                    id: ComponentId { plugin: plugin.name.clone(), name, kind: found.kind, path: None },
                    path: path.clone(),
                    copies: Vec::new(),
                    description: document.description(),
                    document: Arc::clone(document),
                });
            }
        }
    }
    for &index in by_text.values().filter(|namesakes| namesakes.len() > 1).flatten() {
        components[index].id.path = Some(text::slashed(&components[index].path));
    }
    components.sort_by(|a, b| a.id.cmp(&b.id));
    components
}

fn reading_finding(component: &Component) -> Option<Finding> {
    let (rule, code, detail) = match (component.document.encoding, &component.document.strict) {
        (Encoding::Utf16Le | Encoding::Utf16Be, _) => (
            &rules::FILE_ENCODING,
            "utf-16",
            "It is saved as UTF-16: Claude Code loads it as garbage, and the installer skips it.".to_owned(),
        ),
        (Encoding::Invalid, _) => (
            &rules::FILE_ENCODING,
            "not-utf-8",
            "It holds bytes that are not UTF-8, which reach the model as replacement marks.".to_owned(),
        ),
        _ if component.document.text.starts_with("---\r") && !component.document.text.starts_with("---\r\n") => (
            &rules::FILE_ENCODING,
            "bare-cr",
            "Its lines end in a bare carriage return, so neither Claude Code nor the installer finds its frontmatter.".to_owned(),
        ),
        (_, Err(flaw @ Flaw::PastLimit(_))) => {
            (&rules::UNREADABLE_FILE, "past-limit", format!("Its fields were not read, as {flaw}."))
        }
        _ => return None,
    };
    Some(Finding::new(rule, component.id.label(), Facts::of([code]), detail).at(&component.path, 1))
}
