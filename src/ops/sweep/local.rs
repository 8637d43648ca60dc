//! What a unit leaves in the user's data folder: it belongs to this checkout, and in no commit.

use std::path::PathBuf;

use color_eyre::Result;
use color_eyre::eyre::WrapErr;
use serde::{Deserialize, Serialize};

use super::body;
use super::state::Unit;
use crate::ops::{Settings, Workspace, apply};
use crate::store::{Change, Plan, Store};
use crate::sys::{ReadError, json, limits, text, text_file};

/// A file's path, and its content before and after.
type Kept = (PathBuf, Option<Content>, Option<Content>);

/// Text where it is UTF-8, which takes a quarter of the room. 0.1.0 kept every file as bytes.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    Bytes(Vec<u8>),
}

impl Content {
    fn of(bytes: Vec<u8>) -> Content {
        String::from_utf8(bytes).map_or_else(|error| Content::Bytes(error.into_bytes()), Content::Text)
    }

    fn into_bytes(self) -> Vec<u8> {
        match self {
            Content::Text(text) => text.into_bytes(),
            Content::Bytes(bytes) => bytes,
        }
    }
}

/// Whether an open unit's edits can be taken back.
pub enum Undo {
    /// By this plan, which leads to this workspace.
    Exact(Plan, Box<Workspace>),
    FilesChanged,
    /// It was opened in another checkout, or by someone else.
    NoRecord,
}

fn path(settings: &Settings, unit: &Unit, extension: &str) -> PathBuf {
    let checkout = &text::digest(settings.repo.as_os_str().as_encoded_bytes())[..12];
    settings.folders.data.join("sweeps").join(checkout).join(format!("{}.{extension}", unit.slug()))
}

/// The body of the unit's pull request, which the person may edit before `pr`.
pub fn body_path(settings: &Settings, unit: &Unit) -> PathBuf {
    path(settings, unit, "md")
}

pub fn body_file(workspace: &Workspace, unit: &Unit) -> (PathBuf, Vec<u8>) {
    let body = body::render(unit, apply::rows_of(workspace, &unit.plugin));
    (body_path(&workspace.settings, unit), body.into_bytes())
}

/// The record from which `undo` takes `plan` back.
pub fn undo_file(settings: &Settings, unit: &Unit, plan: &Plan) -> (PathBuf, Vec<u8>) {
    let keep = |Change { path, before, after }| {
        (PathBuf::from(path.to_string_lossy().as_ref()), before.map(Content::of), after.map(Content::of))
    };
    let kept: Vec<Kept> = plan.changes.iter().cloned().map(keep).collect();
    (path(settings, unit, "json"), serde_json::to_vec(&kept).expect("every path is UTF-8"))
}

pub fn undo(workspace: &Workspace, unit: &Unit) -> Result<Undo> {
    let settings = &workspace.settings;
    let kept = read(path(settings, unit, "json")).wrap_err("nothing was changed, as the record of the sweep's edits cannot be read; delete it to give the plugin up with its edits left in")?;
    let Some(kept) = kept else { return Ok(Undo::NoRecord) };
    let mut plan = Plan::default();
    for (path, before, after) in kept {
        let change = Change::to(&path, before.map(Content::into_bytes))?;
        if change.before != after.map(Content::into_bytes) {
            return Ok(Undo::FilesChanged);
        }
        plan.push(change);
    }
    let restored = plan.changes.iter().find(|change| change.path == settings.store);
    // The unit may have been opened with another `--store`.
    let Some(bytes) = restored.and_then(|change| change.after.clone()) else { return Ok(Undo::NoRecord) };
    let store = Some(Store::parse(&settings.store, bytes)?);
    Ok(Undo::Exact(plan, Workspace { store, ..workspace.clone() }.into()))
}

/// The record holds the store and the view twice over, so one file's limit would be too small.
fn read(path: PathBuf) -> Result<Option<Vec<Kept>>, ReadError> {
    let file = text_file::optional(text_file::read(&path, limits::FLEET_BYTES))?;
    file.map(|file| json::parse(&path, file.exact(&path)?)).transpose()
}
