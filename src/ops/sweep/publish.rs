//! Puts the open unit on a branch of its own and opens its pull request.

use std::path::{Path, PathBuf};

use super::gh::Gh;
use super::{State, SweepError, Unit, body, local, started};
use crate::bake::{self, release};
use crate::fleet::git;
use crate::model::text;
use crate::ops::{Workspace, apply};

/// The local branches of sweeps; none outside git.
pub fn branches(repo: &Path) -> Vec<String> {
    let listed = git::run(repo, &["for-each-ref", "--format=%(refname:short)", "refs/heads/skillvet/"]);
    listed.unwrap_or_default().lines().map(str::to_owned).collect()
}

/// Returns the pull request's address. A step that is already done is skipped, so a failed run can be repeated.
pub fn open_pull_request(workspace: &Workspace) -> Result<String, SweepError> {
    let (sweep, repo) = (started(workspace)?, &workspace.settings.repo);
    let unit = sweep.first(State::Open).ok_or(SweepError::NoOpenUnit)?;
    let (gh, branch, title) = (Gh::find(repo)?, unit.branch(&sweep), body::title(unit));
    let mut body = local::body_path(&workspace.settings, unit);
    if !body.exists() {
        body = local::write_body(workspace, unit)?;
    }

    if git::run(repo, &["branch", "--show-current"])?.trim() != branch {
        git::run(repo, &["switch", "--quiet", "--create", &branch])?;
    }
    let files = changed_files(workspace, unit)?;
    let on_files = |command: &[&str]| {
        let paths = files.iter().map(String::as_str);
        git::run(
            repo,
            &["--literal-pathspecs"]
                .into_iter()
                .chain(command.iter().copied())
                .chain(paths)
                .collect::<Vec<_>>(),
        )
    };
    if !files.is_empty() {
        on_files(&["add", "--all", "--"])?;
        on_files(&["commit", "--quiet", "--only", "--message", &title, "--"])?;
    }
    let remotes = git::run(repo, &["remote"])?;
    if let Some(remote) = remotes.lines().find(|&remote| remote == "origin").or(remotes.lines().next()) {
        git::run(repo, &["push", "--quiet", "--set-upstream", "--", remote, &branch])?;
    }
    Ok(gh.create(&branch, &title, &body)?)
}

/// What differs from the last commit among the files that skillvet writes. Other plugins' skills
/// are among them: a ruling that is in the store needs its Boundary section for the self-check to pass.
fn changed_files(workspace: &Workspace, unit: &Unit) -> Result<Vec<String>, SweepError> {
    let (settings, fleet) = (&workspace.settings, &workspace.fleet);
    let plugin = apply::plugin(fleet, &unit.plugin)?;
    let mut ours: Vec<PathBuf> =
        [&settings.store, &settings.view, &settings.pin].map(|path| settings.shown(path).to_owned()).into();
    ours.extend(release::manifests(plugin));
    ours.push(settings.shown(&release::changelog_path(&fleet.root.join(&plugin.folder))).to_owned());
    for row in apply::store(workspace)?.rows().filter(|row| !row.baked_text.is_empty()) {
        for skill in fleet
            .component(&row.component)
            .into_iter()
            .flat_map(|skill| skill.copies.iter().chain([&skill.path]))
        {
            ours.push(skill.clone());
            ours.extend(bake::reference_file(row).map(|name| skill.with_file_name(name)));
        }
    }
    let untracked = git::run(&settings.repo, &["ls-files", "-z", "--others", "--exclude-standard"])?;
    let modified =
        git::run(&settings.repo, &["diff", "-z", "--name-only", "--no-renames", "--relative", "HEAD"])?;
    let ours: Vec<String> = ours.iter().map(|path| text::slashed(path)).collect();
    Ok(untracked
        .split('\0')
        .chain(modified.split('\0'))
        .map(str::to_owned)
        .filter(|path| ours.contains(path))
        .collect())
}
