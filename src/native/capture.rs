//! Asks an installed Claude Code for its roster, once for each executable.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::Roster;
use super::roster::NoRoster;
use crate::host::claude::session::{self, Inquiry};
use crate::model::Version;
use crate::sys::sandbox::Sandbox;
use crate::sys::shim::Shim;
use crate::sys::timed::{Finished, RunError};
use crate::sys::{json, process, text, text_file};

const TIMEOUT: Duration = Duration::from_secs(15);
/// A file this small only launches Claude Code, and stays the same when that is updated.
const LAUNCHER_BYTES: u64 = 1 << 20;
const LAUNCHER_LIFE: Duration = Duration::from_hours(1);

#[derive(Debug, thiserror::Error)]
pub enum CaptureError {
    #[error("{} is not a program that can be run; check --claude", .0.display())]
    NotFound(PathBuf),
    #[error("{} {cause}; check that it runs, or pass --no-capture", program.display())]
    Run { program: PathBuf, cause: RunError },
    #[error("{} {cause} ({ending}); check that it is Claude Code, or pass --no-capture", program.display())]
    Answer { program: PathBuf, cause: NoRoster, ending: String },
    #[error("{} {}, or pass --no-capture", program.display(), shim.advice(ending, "claude"))]
    Shim { program: PathBuf, shim: Shim, ending: String },
}

/// An installed Claude Code.
pub struct Claude {
    program: PathBuf,
    cache_file: PathBuf,
}

/// What tells one executable from the next at the same path, without reading it.
#[derive(PartialEq, Serialize, Deserialize)]
struct Stamp {
    skillvet: String,
    target: PathBuf,
    bytes: u64,
    modified: Option<SystemTime>,
    created: Option<SystemTime>,
}

#[derive(Serialize, Deserialize)]
struct Cached {
    stamp: Stamp,
    captured: SystemTime,
    roster: Roster,
}

impl Claude {
    /// The program `named`, which has to exist; else `claude` on PATH, if it is there.
    pub fn find(named: Option<&Path>, cache: &Path) -> Result<Option<Claude>, CaptureError> {
        let program = process::find(named.unwrap_or(Path::new("claude")));
        if let (Some(named), None) = (named, &program) {
            return Err(CaptureError::NotFound(named.to_owned()));
        }
        Ok(program.map(|program| {
            let key = text::digest(program.as_os_str().as_encoded_bytes());
            Claude { cache_file: cache.join("captures").join(format!("{}.json", &key[..16])), program }
        }))
    }

    /// A damaged or outdated cache file is a miss, and the next capture replaces it.
    pub fn cached_roster(&self) -> Option<Roster> {
        let cached: Cached = json::read(&self.cache_file).ok()?;
        let young = || cached.captured.elapsed().is_ok_and(|age| age < LAUNCHER_LIFE);
        (cached.stamp == self.stamp()?
            && ((cached.stamp.bytes > LAUNCHER_BYTES && Shim::of(&self.program).is_none()) || young()))
        .then_some(cached.roster)
    }

    pub fn roster(&self) -> Result<Roster, CaptureError> {
        if let Some(roster) = self.cached_roster() {
            return Ok(roster);
        }
        let stamp = self.stamp();
        let answers = session::ask(Inquiry::Shipped, |arguments, input| self.run(arguments, input));
        let answers = answers.map_err(|cause| self.failed(cause))?;
        let roster = Roster::of(&answers).map_err(|cause| self.no_answer(cause, answers.ending))?;
        if let Some(stamp) = stamp {
            let cached = Cached { stamp, captured: SystemTime::now(), roster: roster.clone() };
            // With no cache the next run is slower, and no less right.
            let _ = serde_json::to_vec(&cached).map(|bytes| text_file::replace(&self.cache_file, &bytes));
        }
        Ok(roster)
    }

    /// The build's version, which is quicker to ask for than its roster.
    pub fn version(&self) -> Result<Version, CaptureError> {
        if let Some(roster) = self.cached_roster() {
            return Ok(roster.version);
        }
        let finished = self.run(&["--version"], "").map_err(|cause| self.failed(cause))?;
        Version::find(&finished.stdout).ok_or_else(|| self.no_answer(NoRoster::Version, finished.ending()))
    }

    fn run(&self, arguments: &[&str], input: &str) -> Result<Finished, RunError> {
        Sandbox::new()?.run(&self.program, arguments, input, TIMEOUT)
    }

    fn failed(&self, cause: RunError) -> CaptureError {
        CaptureError::Run { program: self.program.clone(), cause }
    }

    fn no_answer(&self, cause: NoRoster, ending: String) -> CaptureError {
        let program = self.program.clone();
        match Shim::of(&program) {
            Some(shim) => CaptureError::Shim { program, shim, ending },
            None => CaptureError::Answer { program, cause, ending },
        }
    }

    fn stamp(&self) -> Option<Stamp> {
        let file = fs::metadata(&self.program).ok()?;
        Some(Stamp {
            skillvet: env!("CARGO_PKG_VERSION").to_owned(),
            target: fs::canonicalize(&self.program).ok()?,
            bytes: file.len(),
            modified: file.modified().ok(),
            created: file.created().ok(),
        })
    }
}
