//! Choosing the native inventory for a run, and pinning it.

mod pin;
mod release;
mod upstream;

pub use pin::{Pinning, pin_change, plan_pin, write_pin};
pub use release::{Release, Tie, Touch};
pub use upstream::{Claim, upstream, with_docs};

use super::Settings;
use crate::model::Version;
use crate::native::capture::{CaptureError, Claude};
use crate::native::{Inventory, Origin};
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
    match named(settings)? {
        Some(named) => Ok(named),
        None => Ok(pin(settings)?.unwrap_or_else(|| fresh(settings, capture))),
    }
}

/// The file given as `--inventory`.
pub fn named(settings: &Settings) -> Result<Option<Inventory>, ReadError> {
    let path = settings.inventory.as_deref();
    path.map(|path| Inventory::read(path, Origin::Named(settings.shown(path).to_owned()))).transpose()
}

pub fn pin(settings: &Settings) -> Result<Option<Inventory>, ReadError> {
    text_file::optional(Inventory::read(&settings.pin, Origin::Pin(settings.shown(&settings.pin).to_owned())))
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
