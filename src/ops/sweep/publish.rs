//! Puts the open unit on a branch of its own and opens its pull request.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use color_eyre::Result;
use color_eyre::eyre::WrapErr;

use super::gh::Gh;
use super::local;
use super::state::{Unit, started};
use crate::bake::{self, Destination, release};
use crate::ops::{Workspace, apply};
use crate::sys::git::{Git, GitError};
use crate::sys::text_file;

/// The local branches of sweeps; none outside git.
pub fn branches(repo: &Path) -> Result<Vec<String>, GitError> {
    let Some(git) = Git::of_work_tree(repo) else { return Ok(Vec::new()) };
    let listed = git.run(&["for-each-ref", "--format=%(refname:short)", "refs/heads/skillvet/"])?;
    Ok(listed.lines().map(str::to_owned).collect())
}

/// Returns the pull request's address. A step that is already done is skipped, so a failed run can be repeated.
pub fn open_pull_request(workspace: &Workspace) -> Result<String> {
    let (sweep, repo) = (started(workspace)?, &workspace.settings.repo);
    let unit = &sweep.open_unit()?;
    let (gh, branch) = (Gh::find(repo)?, unit.branch(&sweep));
    let written = Vec::from_iter(apply::rows_of(workspace, &unit.plugin).filter(|row| row.baked.any()));
    let title = apply::summary::of_writing(&unit.plugin, written.into_iter(), unit.version.as_deref());
    let (body, words) = local::body_file(workspace, unit);
    if !body.exists() {
        text_file::replace(&body, &words)
            .wrap_err_with(|| format!("{}: cannot be written", body.display()))?;
    }

    let git = Git::at(repo)?;
    let uncommitted = git.uncommitted(&own_files(workspace, unit)?)?;
    git.check_ready(&uncommitted)?;
    if git.run(&["branch", "--show-current"])?.trim() != branch {
        git.run_on_terminal(&["switch", "--quiet", "--create", &branch])?;
    }
    if !uncommitted.files.is_empty() {
        git.commit_only(&uncommitted, &title)?;
    }
    let remotes = git.run(&["remote"])?;
    if let Some(remote) = remotes.lines().find(|&remote| remote == "origin").or(remotes.lines().next()) {
        git.run_on_terminal(&["push", "--quiet", "--set-upstream", "--", remote, &branch])?;
    }
    Ok(gh.create(&branch, &title, &body)?)
}

/// The files that skillvet writes. Other plugins' skills are among them: a
/// ruling that is in the store needs its Boundary section for the self-check to pass.
fn own_files(workspace: &Workspace, unit: &Unit) -> Result<BTreeSet<PathBuf>> {
    let (settings, fleet) = (&workspace.settings, &workspace.fleet);
    let plugin = apply::plugin(fleet, &unit.plugin)?;
    let mut ours: Vec<PathBuf> =
        [&settings.store, &settings.view, &settings.pin].map(|path| settings.shown(path).to_owned()).into();
    ours.extend(release::manifests(plugin));
    ours.push(settings.shown(&release::changelog_path(fleet, plugin)).to_owned());
    for row in apply::store(workspace)?.rows().filter(|row| !row.baked_text.is_empty()) {
        let Some(component) = fleet.component(&row.component) else { continue };
        if let Destination::Source(source, _) =
            Destination::of(&fleet.disk, &fleet.root, component, &settings.bake)
        {
            ours.push(settings.shown(&fleet.disk.real(&fleet.root.join(source))).to_owned());
        }
        for skill in component.copies.iter().chain([&component.file.path]) {
            // Baking writes through a link, and git knows the file only by its real path.
            let real = fleet.disk.real(&fleet.root.join(skill));
            let skill = settings.shown(&real);
            ours.push(skill.to_owned());
            ours.extend(bake::reference_file(row).map(|name| skill.with_file_name(name)));
        }
    }
    Ok(ours.into_iter().collect())
}
