//! Each plugin as its users have it: as it was in the commit that gave it its version.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::rows_of;
use crate::bake::release;
use crate::model::Row;
use crate::ops::Workspace;
use crate::repo::{Fleet, PluginFolder};
use crate::sys::git::history::{Ancestry, CommittedFiles};
use crate::sys::git::{self, Git, GitError};
use crate::sys::json;

const MANIFESTS: &str = "**/.claude-plugin/*.json";

#[derive(Clone, Debug)]
pub struct Released {
    pub plugin: PluginFolder,
    pub rows: Vec<Row>,
    pub version: Option<String>,
}

impl Released {
    /// The plugin as it is in this workspace.
    pub fn as_it_is(workspace: &Workspace, plugin: &PluginFolder) -> Released {
        let rows = rows_of(workspace, &plugin.name).cloned().collect();
        Released { plugin: plugin.clone(), rows, version: release::version_as_read(&workspace.fleet, plugin) }
    }

    /// As `of`, but with no history in git, a ruling that the changelog does not name is new.
    pub fn before_bump(workspace: &Workspace, plugin: &PluginFolder) -> Result<Released, GitError> {
        if let Some(mut history) = ReleaseHistory::open(workspace)? {
            return history.released(plugin);
        }
        let mut released = Released::as_it_is(workspace, plugin);
        release::keep_logged(&workspace.fleet, plugin, &mut released.rows);
        Ok(released)
    }

    /// With no history, the plugin as it is.
    pub fn of(workspace: &Workspace, plugin: &PluginFolder) -> Result<Released, GitError> {
        let history = ReleaseHistory::open(workspace)?;
        history.map_or_else(|| Ok(Released::as_it_is(workspace, plugin)), |mut it| it.released(plugin))
    }
}

pub struct ReleaseHistory {
    fleet: Arc<Fleet>,
    files: CommittedFiles,
    manifests: Ancestry,
    store: PathBuf,
    has_store: FxHashMap<String, bool>,
    /// By commit and plugin. Many plugins are released by one commit.
    rows: FxHashMap<String, BTreeMap<String, Vec<Row>>>,
}

impl ReleaseHistory {
    /// The last commit, where git can say anything about the store.
    pub fn head(Workspace { settings, .. }: &Workspace) -> Result<Option<String>, GitError> {
        let git = Git::of_work_tree(&settings.repo).filter(|_| settings.shown(&settings.store).is_relative());
        Ok(git.map(|git| git.head()).transpose()?.flatten())
    }

    pub fn open(workspace: &Workspace) -> Result<Option<ReleaseHistory>, GitError> {
        if ReleaseHistory::head(workspace)?.is_none() {
            return Ok(None);
        }
        let (settings, git) = (&workspace.settings, Git::at(&workspace.settings.repo)?);
        Ok(Some(ReleaseHistory {
            fleet: Arc::clone(&workspace.fleet),
            files: git.committed_files()?,
            manifests: git.ancestry(MANIFESTS)?,
            store: settings.shown(&settings.store).to_owned(),
            has_store: FxHashMap::default(),
            rows: FxHashMap::default(),
        }))
    }

    /// A plugin with no version is released by every commit.
    pub fn released(&mut self, plugin: &PluginFolder) -> Result<Released, GitError> {
        let version = self.version("HEAD", plugin)?;
        let commit = match (&version, self.manifests.newest.clone()) {
            (Some(_), Some(newest)) => self.first_with(&version, plugin, newest)?,
            _ => "HEAD".to_owned(),
        };
        let rows = self.rows(&commit)?.get(&plugin.name).cloned().unwrap_or_default();
        // No commit of this repository holds the manifest of a plugin in a submodule.
        let root = &self.fleet.root;
        let is_in_submodule = git::work_tree(&root.join(&plugin.folder)) != git::work_tree(root);
        let version = if is_in_submodule { release::version_as_read(&self.fleet, plugin) } else { version };
        Ok(Released { plugin: plugin.clone(), rows, version })
    }

    /// Goes back from `commit` for as long as the version stays. Before the store, any commit will do.
    fn first_with(
        &mut self,
        version: &Option<String>,
        plugin: &PluginFolder,
        mut commit: String,
    ) -> Result<String, GitError> {
        'back: while self.has_store(&commit)? {
            for parent in self.manifests.parents(&commit).to_vec() {
                if self.version(&parent, plugin)? == *version {
                    commit = parent;
                    continue 'back;
                }
            }
            break;
        }
        Ok(commit)
    }

    fn version(&mut self, commit: &str, plugin: &PluginFolder) -> Result<Option<String>, GitError> {
        for path in release::manifests(plugin) {
            let version =
                self.files.text(commit, &path)?.and_then(|text| release::in_manifest(&text, plugin));
            if version.is_some() {
                return Ok(version);
            }
        }
        Ok(None)
    }

    fn has_store(&mut self, commit: &str) -> Result<bool, GitError> {
        if !self.has_store.contains_key(commit) {
            self.has_store.insert(commit.to_owned(), self.files.text(commit, &self.store)?.is_some());
        }
        Ok(self.has_store[commit])
    }

    fn rows(&mut self, commit: &str) -> Result<&BTreeMap<String, Vec<Row>>, GitError> {
        if !self.rows.contains_key(commit) {
            let text = self.files.text(commit, &self.store)?.unwrap_or_default();
            self.rows.insert(commit.to_owned(), rows_by_plugin(&self.store, &text));
        }
        Ok(&self.rows[commit])
    }
}

/// A row that is too old or too damaged to read this way has no text of ours.
fn rows_by_plugin(store: &Path, text: &str) -> BTreeMap<String, Vec<Row>> {
    let stored: Map<String, Value> = json::parse(store, text).unwrap_or_default();
    let entries = stored.values().filter_map(Value::as_array).flatten();
    let mut rows: BTreeMap<String, Vec<Row>> = BTreeMap::new();
    for row in entries.filter_map(|entry| serde_json::from_value::<Row>(entry.clone()).ok()) {
        rows.entry(row.component.plugin.clone()).or_default().push(row);
    }
    rows
}
