//! What a unit leaves in the user's data folder: it belongs to this checkout, and in no commit.

use std::fs;
use std::path::{Path, PathBuf};

use super::{SweepError, Unit, body};
use crate::fleet::json;
use crate::model::text;
use crate::ops::{Settings, Workspace, apply};
use crate::store::{Change, Plan, Store};

/// A file's path, and its bytes before and after.
type Kept = (PathBuf, Option<Vec<u8>>, Option<Vec<u8>>);

fn path(settings: &Settings, unit: &Unit, extension: &str) -> PathBuf {
    let checkout = &text::digest(settings.repo.as_os_str().as_encoded_bytes())[..12];
    settings.folders.data.join("sweeps").join(checkout).join(format!("{}.{extension}", unit.slug()))
}

/// The body of the unit's pull request, which the person may edit before `pr`.
pub fn body_path(settings: &Settings, unit: &Unit) -> PathBuf {
    path(settings, unit, "md")
}

pub fn write_body(workspace: &Workspace, unit: &Unit) -> Result<PathBuf, SweepError> {
    let path = body_path(&workspace.settings, unit);
    write(&path, &body::render(unit, apply::rows_of(workspace, &unit.plugin)))?;
    Ok(path)
}

pub fn keep_plan(workspace: &Workspace, unit: &Unit, plan: &Plan) -> Result<(), SweepError> {
    let kept: Vec<Kept> =
        plan.changes.iter().cloned().map(|change| (change.path, change.before, change.after)).collect();
    write(&path(&workspace.settings, unit, "json"), &serde_json::json!(kept).to_string())
}

/// The plan that takes the unit back, and the workspace that it leads to, if every file is as `next` left it.
pub fn undoing(workspace: &Workspace, unit: &Unit) -> Option<(Plan, Workspace)> {
    let settings = &workspace.settings;
    let kept: Vec<Kept> = json::read(&path(settings, unit, "json")).ok()?;
    let undo =
        |(path, before, after): Kept| Change::to(&path, before).ok().filter(|change| change.before == after);
    let plan: Plan = kept.into_iter().map(undo).collect::<Option<_>>()?;
    let store = plan.changes.iter().find(|change| change.path == settings.store)?.after.clone()?;
    let store = Store::parse(&settings.store, store).ok()?;
    Some((plan, Workspace { store: Some(store), ..workspace.clone() }))
}

fn write(path: &Path, content: &str) -> Result<(), SweepError> {
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, content));
    written.map_err(|cause| SweepError::Write { path: path.to_owned(), cause })
}
