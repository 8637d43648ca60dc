//! What the screen opens on when nobody has said: the repository here if it ships skills, else what is installed.

use std::path::Path;

use color_eyre::Result;
use color_eyre::eyre::ensure;

use super::inventory::Capture;
use super::{Flags, Settings, Target, Workspace};
use crate::host::claude::{self, Locations};
use crate::model::Component;
use crate::repo::{Fleet, manifest};
use crate::sys::{git, process};

/// Where `npx skills add` keeps what it installs.
const SHARED_FOLDER: &str = ".agents";

pub fn usual(mut settings: Settings, machine: &Locations) -> Result<Workspace> {
    let open = |settings, target: &Target| Workspace::open_on(settings, target, Capture::CachedOnly);
    if !is_home(&settings.repo, &settings) && (settings.store.exists() || settings.config_file().exists()) {
        return open(settings, &Target::Repository);
    }
    let config = machine.config_folder().and_then(|folder| dunce::canonicalize(folder).ok());
    let top = git::work_tree(&settings.repo).filter(|top| *top != settings.repo);
    for folder in [settings.repo.clone()].into_iter().chain(top) {
        if is_home(&folder, &settings) || config.as_ref().is_some_and(|it| folder.starts_with(it)) {
            break;
        }
        settings = Settings::resolve(Flags { repo: Some(folder), ..settings.flags })?;
        let workspace = open(settings.clone(), &Target::Repository)?;
        if workspace.fleet.marketplace.is_some()
            || workspace.fleet.components.iter().any(|one| is_shipped(one, &workspace.fleet))
        {
            return Ok(workspace);
        }
    }
    open(settings, &Target::Installed(machine.clone()))
}

/// What is installed in place of the repository, or the other way round.
pub fn other(workspace: &Workspace, machine: &Locations) -> Result<Workspace> {
    let settings = workspace.settings.reread()?;
    if workspace.installed.is_none() {
        return Workspace::open_on(settings, &Target::Installed(machine.clone()), Capture::CachedOnly);
    }
    let is_a_repository = !is_home(&settings.repo, &settings) || settings.flags.name_a_repository();
    ensure!(
        is_a_repository,
        "your home folder is no repository of skills; start skillvet in one, or name it with --repo"
    );
    Workspace::open(settings, Capture::CachedOnly)
}

/// A home holds what its owner installed, even where it is a git repository or has a store. So do the folders above it.
fn is_home(folder: &Path, settings: &Settings) -> bool {
    process::is_inside(&settings.folders.home, folder)
}

/// Not what is only used here, nor what lies in somebody's checkout in this folder.
fn is_shipped(Component { file, .. }: &Component, Fleet { root, disk, .. }: &Fleet) -> bool {
    let first = root.join(file.path.iter().next().unwrap_or_default());
    let is_checkout = [".git", manifest::MARKETPLACE].iter().any(|sign| disk.exists(&first.join(sign)));
    !is_checkout && !file.path.iter().any(|folder| folder == claude::FOLDER || folder == SHARED_FOLDER)
}
