//! Which baked changes a plugin's users have yet to receive.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Map, Value};

use super::{ApplyError, rows_of};
use crate::bake::release::{self, VersionBump};
use crate::model::Row;
use crate::ops::{Prepared, Workspace};
use crate::repo::PluginFolder;
use crate::store::{Plan, Store};
use crate::sys::git::{Git, GitError};
use crate::sys::{json, text, text_file};

/// One plugin as its users have it.
#[derive(Clone, Debug)]
pub struct Baseline {
    plugin: PluginFolder,
    rows: Vec<Row>,
    version: Option<String>,
}

impl Baseline {
    /// The plugin as it is in this workspace.
    pub fn of(workspace: &Workspace, plugin: &PluginFolder) -> Baseline {
        let rows = rows_of(workspace, &plugin.name).cloned().collect();
        Baseline { plugin: plugin.clone(), rows, version: release::version_of(&workspace.fleet, plugin) }
    }

    /// The plugin in git's last commit, so that rulings made since count too. With no commit, as it is.
    pub fn committed(workspace: &Workspace, plugin: &PluginFolder) -> Result<Baseline, GitError> {
        let now = Baseline::of(workspace, plugin);
        let store = workspace.settings.shown(&workspace.settings.store);
        let Some(git) = Git::of_work_tree(&workspace.settings.repo).filter(|_| store.is_relative()) else {
            return Ok(now);
        };
        if git.head()?.is_none() {
            return Ok(now);
        }
        let show = |path: &Path| Ok(git.committed(path)?.map(|bytes| text_file::decode(&bytes).text));
        let manifests: Vec<Option<String>> =
            release::manifests(plugin).iter().map(|path| show(path)).collect::<Result<_, GitError>>()?;
        let version = manifests.iter().flatten().find_map(|text| release::in_manifest(text, plugin));
        let stored =
            show(store)?.and_then(|text| json::parse::<Value>(store, &text).ok()).unwrap_or_default();
        // A row that is too old to read this way has no text of ours.
        let lists = stored.as_object().into_iter().flat_map(Map::values).filter_map(Value::as_array);
        let own = lists.flatten().filter(|row| row["component"]["plugin"] == *plugin.name);
        let rows = own.filter_map(|row| serde_json::from_value(row.clone()).ok());
        Ok(Baseline { rows: rows.collect(), version: version.or(now.version), ..now })
    }

    pub fn version(&self) -> Option<&str> {
        self.version.as_deref()
    }

    /// Adds to `plan` the bump and the changelog entry that `now` still lacks.
    pub fn release(&self, now: &Workspace, plan: &mut Plan) -> Result<VersionBump, ApplyError> {
        let after = Vec::from_iter(rows_of(now, &self.plugin.name));
        let notes = release::notes(&Vec::from_iter(&self.rows), &after);
        if notes.is_empty() {
            return Ok(VersionBump::default());
        }
        Ok(release::plan(&now.fleet, &self.plugin, self.version(), notes, now.settings.today, plan)?)
    }

    /// Whether there is anything to release. A release that cannot be planned counts, so that it is not hidden.
    pub fn is_behind(&self, now: &Workspace) -> bool {
        let mut plan = Plan::default();
        self.release(now, &mut plan).is_err() || !plan.is_empty()
    }
}

/// The plugins whose baked text differs between two states of the repository, with no release for it.
pub fn unreleased(earlier: &Workspace, now: &Workspace) -> Vec<String> {
    let differing = |one: &Workspace, other: &Workspace| -> Vec<String> {
        let twin = |row: &Row| other.store.as_ref()?.row(&row.pair());
        let baked = one.store.iter().flat_map(Store::rows).filter(|row| !row.baked_text.is_empty());
        let changed = baked.filter(|row| twin(row).is_none_or(|twin| twin.baked_text != row.baked_text));
        changed.map(|row| row.component.plugin.clone()).collect()
    };
    let changed: BTreeSet<String> =
        differing(earlier, now).into_iter().chain(differing(now, earlier)).collect();
    let is_behind = |name: &String| {
        earlier.fleet.plugin(name).is_some_and(|plugin| Baseline::of(earlier, plugin).is_behind(now))
    };
    changed.into_iter().filter(is_behind).collect()
}

pub struct PluginBump {
    pub plugin: String,
    /// The old version and the new one; `None` for a plugin that has no version.
    pub versions: Option<[String; 2]>,
}

/// One plan that releases every plugin that is `unreleased`.
pub fn release_all(earlier: &Workspace, now: &Workspace) -> Result<(Prepared, Vec<PluginBump>), ApplyError> {
    let (mut plan, mut bumps) = (Plan::default(), Vec::new());
    for plugin in unreleased(earlier, now).iter().filter_map(|name| earlier.fleet.plugin(name)) {
        let baseline = Baseline::of(earlier, plugin);
        let new = baseline.release(now, &mut plan)?.version;
        let versions = baseline.version.zip(new).map(Into::into);
        bumps.push(PluginBump { plugin: plugin.name.clone(), versions });
    }
    let which = match &bumps[..] {
        [one] => one.plugin.clone(),
        many => text::count(many.len(), "plugin"),
    };
    Ok((Prepared::of_plan(format!("Release {which}"), plan), bumps))
}
