//! Which changes to its skills a plugin's users have yet to receive, and the bump that brings them.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use super::released::ReleaseHistory;
pub use super::released::Released;
use super::{ApplyError, rows_of};
use crate::bake::release::{self, VersionBump};
use crate::model::{Component, Kind};
use crate::ops::{Prepared, Settings, Workspace};
use crate::repo::{Fleet, PluginFolder};
use crate::store::Plan;
use crate::sys::git::GitError;
use crate::sys::text;

/// The most plugins that a summary names.
const NAMED: usize = 2;

impl Released {
    /// Adds to `plan` the bump and the changelog entry that `now` still lacks.
    pub fn bump(&self, now: &Workspace, plan: &mut Plan) -> Result<VersionBump, ApplyError> {
        let (version, notes) = (self.version.as_deref(), self.notes(now));
        if notes.is_empty() {
            return Ok(VersionBump::default());
        }
        Ok(release::plan(&now.fleet, &self.plugin, version, notes, now.settings.today, plan)?)
    }

    /// Whether its skills have changed under the version that its users already have.
    pub fn is_owed_a_bump(&self, now: &Workspace) -> bool {
        !self.notes(now).is_empty() && self.has_its_version(now)
    }

    /// Whether the plugin is installed by version, and still has the one that its users have.
    pub fn has_its_version(&self, now: &Workspace) -> bool {
        self.version.is_some() && release::version_on_disk(&now.fleet, &self.plugin) == self.version
    }

    /// For a person who asked for a bump, where none is owed.
    pub fn why_no_bump(&self, now: &Workspace) -> String {
        let name = &self.plugin.name;
        match release::version_on_disk(&now.fleet, &self.plugin) {
            None if self.plugin.manifest.is_none() => format!(
                "{name} has no plugin manifest (.claude-plugin/plugin.json), so there is no version to bump; its users get what you commit"
            ),
            None => format!("{name} has no version to bump; its users get what you commit"),
            Some(new) if self.version.as_ref() != Some(&new) => {
                format!("{name} already has a new version, {new}, which is not committed yet")
            }
            Some(version) => {
                format!("git shows no ruling written into {name} since its version became {version}")
            }
        }
    }

    fn notes(&self, now: &Workspace) -> Vec<String> {
        let rows = Vec::from_iter(rows_of(now, &self.plugin.name));
        release::notes(&Vec::from_iter(&self.rows), &rows, &now.fleet)
    }
}

/// The plugins with a component that `plan` edits or moves. `fleet` was read before it.
pub fn edited_plugins<'a>(fleet: &'a Fleet, settings: &Settings, plan: &Plan) -> Vec<&'a PluginFolder> {
    let edits = plan.changes.iter().filter(|change| !settings.is_generated(&change.path));
    let edits: Vec<PathBuf> = edits.map(|change| fleet.root.join(&change.path)).collect();
    let is_edited = |one: &&Component| {
        [&fleet.root.join(&one.file.path), &one.file.real].into_iter().any(|file| {
            let own = file.parent().filter(|_| one.id.kind == Kind::Skill).unwrap_or(file);
            let moves = file.strip_prefix(&fleet.root).is_ok_and(|it| plan.relocation.destination(it) != it);
            moves || edits.iter().any(|edit| edit.starts_with(own))
        })
    };
    let names = BTreeSet::from_iter(fleet.components.iter().filter(is_edited).map(|one| &one.id.plugin));
    names.into_iter().filter_map(|name| fleet.plugin(name)).collect()
}

/// What the users of every plugin have, for a caller that asks again after each change.
#[derive(Clone)]
pub struct Releases {
    /// Stands in for the history where git has none.
    opening: Workspace,
    read: Arc<Mutex<Option<ReadAtCommit>>>,
}

struct ReadAtCommit {
    head: String,
    plugins: Arc<[Released]>,
}

/// One plan that bumps several plugins.
pub struct Bumping {
    pub prepared: Prepared,
    pub plugins: Vec<PluginBump>,
}

pub struct PluginBump {
    pub plugin: String,
    /// The old version and the new one; `None` where only the changelog is added to.
    pub versions: Option<[String; 2]>,
}

impl Releases {
    pub fn new(opening: Workspace) -> Releases {
        Releases { opening, read: Arc::default() }
    }

    /// The plugins that are owed a bump.
    pub fn owed(&self, now: &Workspace) -> Result<Vec<String>, GitError> {
        let plugins = self.plugins(now)?;
        Ok(plugins.iter().filter(|one| one.is_owed_a_bump(now)).map(|one| one.plugin.name.clone()).collect())
    }

    /// `only` that plugin, or else all.
    pub fn bump(&self, now: &Workspace, only: Option<&str>) -> color_eyre::Result<Bumping> {
        let (mut plan, mut plugins) = (Plan::default(), Vec::new());
        for released in
            self.plugins(now)?.iter().filter(|one| only.is_none_or(|name| one.plugin.name == name))
        {
            let VersionBump { version, is_logged, .. } = released.bump(now, &mut plan)?;
            let versions = released.version.clone().zip(version).filter(|_| released.is_owed_a_bump(now));
            if versions.is_some() || is_logged {
                plugins.push(PluginBump {
                    plugin: released.plugin.name.clone(),
                    versions: versions.map(Into::into),
                });
            }
        }
        Ok(Bumping { prepared: Prepared::of_plan(summary(&plugins), plan), plugins })
    }

    /// Why `bump` found nothing to do: for the plugin, or else for the repository.
    pub fn why_no_bump(&self, now: &Workspace, plugin: Option<&str>) -> Result<String, GitError> {
        let plugins = self.plugins(now)?;
        let has_versions = plugins.iter().any(|one| one.version.is_some());
        Ok(match plugins.iter().find(|one| Some(one.plugin.name.as_str()) == plugin) {
            _ if !has_versions && plugins.iter().all(|one| one.plugin.manifest.is_none()) => {
                "this repository has no plugin manifest, so there is no version to bump".to_owned()
            }
            Some(released) => released.why_no_bump(now),
            None => "no plugin needs a new version".to_owned(),
        })
    }

    fn plugins(&self, now: &Workspace) -> Result<Arc<[Released]>, GitError> {
        let as_opened = || {
            let plugins = self.opening.fleet.plugins.iter();
            plugins.map(|plugin| Released::as_it_is(&self.opening, plugin)).collect()
        };
        let Some(head) = ReleaseHistory::head(now)? else { return Ok(as_opened()) };
        let mut read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        let is_current = |read: &&ReadAtCommit| {
            let folders = read.plugins.iter().map(|one| (&one.plugin.name, &one.plugin.folder));
            read.head == head
                && folders.eq(now.fleet.plugins.iter().map(|plugin| (&plugin.name, &plugin.folder)))
        };
        if let Some(read) = read.as_ref().filter(is_current) {
            return Ok(Arc::clone(&read.plugins));
        }
        let Some(mut history) = ReleaseHistory::open(now)? else { return Ok(as_opened()) };
        let plugins: Arc<[Released]> =
            now.fleet.plugins.iter().map(|plugin| history.released(plugin)).collect::<Result<_, _>>()?;
        *read = Some(ReadAtCommit { head, plugins: Arc::clone(&plugins) });
        Ok(plugins)
    }
}

/// As in "Bump garden to 1.2.10 and kitchen to 0.3.1".
fn summary(plugins: &[PluginBump]) -> String {
    let step = |bump: &PluginBump| bump.versions.as_ref().map(|[_, new]| format!("{} to {new}", bump.plugin));
    match Vec::from_iter(plugins.iter().filter_map(step)) {
        steps if steps.is_empty() => {
            format!(
                "Add to the changelog of {}",
                text::list_first(NAMED, plugins.iter().map(|one| &one.plugin))
            )
        }
        steps => format!("Bump {}", text::list_first(NAMED, steps)),
    }
}
