//! skillvet as git's merge driver for the store and the view.

use std::path::Path;

use color_eyre::Result;

use crate::ops::{Settings, WrongCall};
use crate::store::merge::{self, MergeOutcome, Versions};
use crate::store::{Change, Plan, Recovered, Transaction};
use crate::sys::git::Git;
use crate::sys::{ReadError, limits, text, text_file};

const ATTRIBUTE: &str = "merge=skillvet";
const DRIVER_KEY: &str = "merge.skillvet.driver";
/// After any failure git shows `%A` as the result. Exit 0 or 1 says that skillvet has filled it. After
/// any other, as when it is not on git's PATH, git merges by lines, and marks a file that is no text.
const DRIVER: &str = "skillvet merge %O %A %B %P; s=$?; [ $s -le 1 ] && exit $s; \
    git merge-file -L ours -L base -L theirs %A %O %B; s=$?; \
    [ $s -le 127 ] || echo '<<<<<<< not merged: put skillvet on PATH and merge again' >> %A; [ $s = 0 ]";
const DRIVER_OF_FIRST_RELEASE: &str = "skillvet merge %O %A %B %P";

/// Merges into the file `ours`. `name` is for messages.
pub fn drive(files: Versions<&Path>, name: &Path) -> Result<MergeOutcome> {
    // A store past its own limit is still read, so that neither side of it is left out.
    let bytes = files.try_map(|path| text_file::read_bytes(path, limits::FLEET_BYTES))?;
    let merged = merge::merge(name, bytes.as_ref().map(Vec::as_slice));
    let write = || {
        let path = dunce::canonicalize(files.ours)?;
        let permissions = path.metadata()?.permissions();
        text_file::replace(&path, &merged.bytes)?.set_permissions(permissions)
    };
    // A wrong call exits 2, which makes `DRIVER` fall back on git.
    write().map_err(|cause| {
        let path = files.ours.display();
        WrongCall(format!("{path}: the merge could not be written, so it holds only our side: {cause}; put that right and merge again"))
    })?;
    Ok(merged.outcome)
}

/// Whether the clone around `folder` has a driver with nothing to fall back on.
pub fn has_first_driver(folder: &Path) -> bool {
    let git = dunce::canonicalize(folder).ok().and_then(|here| Git::of_work_tree(&here));
    let driver = git.and_then(|git| git.ask(&["config", DRIVER_KEY]).ok().flatten());
    driver.is_some_and(|driver| driver == DRIVER_OF_FIRST_RELEASE)
}

/// The change that gives the store and the view to the driver in `.gitattributes`. In a clone that
/// has not run `install`, git ignores those lines and merges as usual.
fn attributes(settings: &Settings) -> Result<Change, ReadError> {
    let mut change = Change::to(&settings.repo.join(".gitattributes"), None)?;
    let mut bytes = change.before.clone().unwrap_or_default();
    let had = String::from_utf8_lossy(&bytes).into_owned();
    let newline = text_file::line_end(&had);
    for file in
        [&settings.store, &settings.view].into_iter().filter_map(|it| it.strip_prefix(&settings.repo).ok())
    {
        let pattern = pattern(file);
        let is_set = |line: &str| line.starts_with(&format!("{pattern} ")) && line.contains(ATTRIBUTE);
        if !had.lines().any(is_set) {
            let gap = if bytes.last().is_none_or(|&last| last == b'\n') { "" } else { newline };
            bytes.extend(format!("{gap}{pattern} {ATTRIBUTE}{newline}").bytes());
        }
    }
    change.after = if bytes.is_empty() { change.before.clone() } else { Some(bytes) };
    Ok(change)
}

/// A pattern that matches this path and no other.
fn pattern(file: &Path) -> String {
    let path = text::slashed(file);
    let mut pattern =
        String::from(if path.contains('/') && !path.starts_with(['#', '!', '"']) { "" } else { "/" });
    for c in path.chars() {
        match c {
            c if c.is_ascii_whitespace() => pattern.push_str("[[:space:]]"),
            '*' | '?' | '[' | '\\' => pattern.extend(['\\', c]),
            c => pattern.push(c),
        }
    }
    pattern
}

pub struct DriverSetup {
    pub wrote_attributes: bool,
    pub recovered: Option<Recovered>,
}

/// Registers the driver in this clone's git config and writes the attributes, or does neither.
pub fn install(settings: &Settings) -> Result<DriverSetup> {
    let (git, transaction) = (Git::at(&settings.repo)?, Transaction::begin(&settings.repo)?);
    let plan = Plan::from_iter([attributes(settings)?]);
    transaction.commit(&plan)?;
    if let Err(refusal) = git.run(&["config", "--local", DRIVER_KEY, DRIVER]) {
        transaction.commit(&plan.inverse())?;
        return Err(refusal.into());
    }
    Ok(DriverSetup { wrote_attributes: !plan.is_empty(), recovered: transaction.recovered().cloned() })
}
