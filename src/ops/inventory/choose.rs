//! Which inventory a run uses.

use crate::model::Version;
use crate::native::capture::{CaptureError, Claude};
use crate::native::{Inventory, InventoryOrigin};
use crate::ops::Settings;
use crate::sys::{ReadError, text_file};

/// How far a run may go to learn what the installed Claude Code ships.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Capture {
    /// Start it, unless its roster is cached.
    Run,
    /// Never wait for it: for the screen's first frame.
    CachedOnly,
    /// Ignore it: for a gate, whose answer must be the same on every machine.
    Never,
}

/// `--inventory`, else the pin, else a fresh one.
pub fn load(settings: &Settings, capture: Capture) -> Result<Inventory, ReadError> {
    if settings.inventory.is_some() {
        return current(settings);
    }
    let pin = Inventory::read(&settings.pin, InventoryOrigin::Pin(settings.shown(&settings.pin).to_owned()));
    Ok(text_file::optional(pin)?.unwrap_or_else(|| fresh(settings, capture)))
}

/// `--inventory`, else a fresh one, even where there is a pin.
pub fn current(settings: &Settings) -> Result<Inventory, ReadError> {
    unpinned(settings, Capture::Run)
}

/// As `current`, for a caller that may not wait for Claude Code.
pub fn unpinned(settings: &Settings, capture: Capture) -> Result<Inventory, ReadError> {
    match &settings.inventory {
        Some(path) => Inventory::read(path, InventoryOrigin::Named(settings.shown(path).to_owned())),
        None => Ok(fresh(settings, capture)),
    }
}

/// The catalogue, with a capture where there is a Claude Code to ask. Having none is no fault;
/// one that fails degrades the result, and `integrity.advisories` says why.
pub fn fresh(settings: &Settings, capture: Capture) -> Inventory {
    let roster = match capture {
        Capture::Run => claude(settings).and_then(|claude| claude.as_ref().map(Claude::roster).transpose()),
        Capture::CachedOnly => claude(settings).map(|claude| claude?.cached_roster()),
        Capture::Never => Ok(None),
    };
    match roster {
        Ok(Some(roster)) => Inventory::captured(&roster),
        Ok(None) => Inventory::catalogue(),
        Err(error) => Inventory::catalogue()
            .degraded(format!("the capture failed, so this is the catalogue alone: {error}")),
    }
}

/// `None` with no Claude Code on PATH, or with `--no-capture`. At most `claude --version` is run.
pub fn installed_version(settings: &Settings) -> Result<Option<Version>, CaptureError> {
    claude(settings)?.as_ref().map(Claude::version).transpose()
}

fn claude(settings: &Settings) -> Result<Option<Claude>, CaptureError> {
    if !settings.capture {
        return Ok(None);
    }
    Claude::find(settings.claude.as_deref(), &settings.folders.cache)
}
