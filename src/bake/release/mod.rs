//! A plugin's version bump and changelog entry. Users receive an edit only when the version changes.

mod changelog;
mod notes;
mod version;

use std::path::{Path, PathBuf};

use jiff::civil::Date;

pub use notes::notes;
pub use version::{in_manifest, manifests};

use self::changelog::{Changelog, ChangelogEntry};
use crate::model::{Row, markdown};
use crate::repo::{Fleet, PluginFolder};
use crate::store::{Change, Plan};
use crate::sys::{ReadError, limits, text_file};

#[derive(Debug, thiserror::Error)]
pub enum ReleaseError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("{}: the version `{version}` has no number to raise; change it by hand first", path.display())]
    Unnumbered { path: PathBuf, version: String },
}

#[derive(Clone, Debug, Default)]
pub struct VersionBump {
    /// `None` for a plugin with no version, whose users follow its commits.
    pub version: Option<String>,
    /// One line for each skill that changed.
    pub notes: Vec<String>,
    /// Whether a changelog was added to.
    pub is_logged: bool,
}

/// Keeps the rows that the plugin's changelog has a note on.
pub fn keep_logged(fleet: &Fleet, plugin: &PluginFolder, rows: &mut Vec<Row>) {
    let file = text_file::read(&changelog_path(fleet, plugin), limits::JSON_BYTES);
    let log = file.map(|file| file.text).unwrap_or_default();
    rows.retain(|row| {
        let names = [&row.component.name, &row.native.name].map(|name| markdown::code(name));
        log.lines().any(|line| names.iter().all(|name| line.contains(name)))
    });
}

pub fn changelog_path(fleet: &Fleet, plugin: &PluginFolder) -> PathBuf {
    Changelog::of(fleet, plugin).path
}

/// The version that Claude Code goes by: the manifest's, else the marketplace entry's.
pub fn version_as_read(fleet: &Fleet, plugin: &PluginFolder) -> Option<String> {
    plugin.manifest.iter().chain(&fleet.marketplace).find_map(|it| in_manifest(&it.file.text, plugin))
}

/// The same from the files as they are now, since a bump leaves the fleet as it was read.
pub fn version_on_disk(fleet: &Fleet, plugin: &PluginFolder) -> Option<String> {
    version::files(fleet, plugin).ok()?.into_iter().next().map(|(_, version)| version)
}

/// Raises the version unless it has moved on from `released`, and logs the notes that its entry lacks.
pub fn plan(
    fleet: &Fleet,
    plugin: &PluginFolder,
    released: Option<&str>,
    notes: Vec<String>,
    today: Date,
    plan: &mut Plan,
) -> Result<VersionBump, ReleaseError> {
    let files = version::files(fleet, plugin)?;
    // Skills in `.claude/` or loose in a repository are not installed by version.
    let is_published = plugin.manifest.is_some() || !files.is_empty();
    if notes.is_empty() || !is_published {
        return Ok(VersionBump { version: None, notes, is_logged: false });
    }
    let version = match files.first().cloned() {
        Some((path, version)) if released == Some(&version) => {
            Some(version::raised(&version).ok_or(ReleaseError::Unnumbered { path, version })?)
        }
        file => file.map(|(_, version)| version),
    };
    for (path, version) in files.iter().filter_map(|(path, _)| Some((path, version.as_ref()?))) {
        edit(plan, path, |text| version::set(text, plugin, version))?;
    }
    let entry = ChangelogEntry { version: version.as_deref(), today, notes: &notes };
    let (changelog, mut is_logged) = (Changelog::of(fleet, plugin), false);
    edit(plan, &changelog.path, |text| {
        let is_own = !changelog.is_shared || changelog::follows(text, fleet, [released, entry.version]);
        let logged = if is_own { entry.add_to(text) } else { entry.add_to_shared(text, &plugin.name) };
        is_logged = logged != text;
        logged
    })?;
    Ok(VersionBump { version, notes, is_logged })
}

/// Changes a file's text as `plan` leaves it, since plugins share the marketplace. A missing file counts as empty.
fn edit(plan: &mut Plan, path: &Path, change: impl FnOnce(&str) -> String) -> Result<(), ReadError> {
    let before = match plan.changes.iter().find(|planned| planned.path == path) {
        Some(planned) => planned.after.clone(),
        None => text_file::read_optional(path, limits::JSON_BYTES)?,
    };
    let after = text_file::edited(path, before.as_deref(), change)?;
    plan.push(Change { path: path.to_owned(), before, after: Some(after) });
    Ok(())
}
