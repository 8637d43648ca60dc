//! Puts the open unit on a branch of its own and opens its pull request.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use color_eyre::Result;
use color_eyre::eyre::{WrapErr, ensure, eyre};

use super::gh::{Gh, GhError, RequestState};
use super::state::{BRANCH_PREFIX, Sweep, Unit, started};
use super::{local, target};
use crate::bake::{self, Destination, release};
use crate::ops::{Workspace, WrongCall, apply};
use crate::sys::git::{Git, GitError};
use crate::sys::{text, text_file};

const CHANGE_BASE: &str = "`skillvet sweep pr --base BRANCH` chooses the branch that it is for";

/// The local branches of sweeps; none outside git.
pub fn branches(repo: &Path) -> Result<Vec<String>, GitError> {
    let Some(git) = Git::of_work_tree(repo) else { return Ok(Vec::new()) };
    let listed =
        git.run(&["for-each-ref", "--format=%(refname:short)", &format!("refs/heads/{BRANCH_PREFIX}")])?;
    Ok(listed.lines().map(str::to_owned).collect())
}

/// What `open_pull_request` did.
pub struct Publication {
    /// A clause that holds the pull request's address.
    pub outcome: String,
    pub warnings: Vec<String>,
}

/// A step that is already done is skipped, so any run can be repeated. `asked_base` overrules the sweep's.
pub fn open_pull_request(workspace: &Workspace, asked_base: Option<&str>) -> Result<Publication> {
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
    if let Some(base) = asked_base {
        let is_name = git.ask(&["check-ref-format", &format!("refs/heads/{base}")])?.is_some();
        ensure!(is_name, WrongCall(format!("`{base}` is not a branch's name; correct --base")));
    }
    let mut warnings = Vec::new();
    let base = match asked_base.map(str::to_owned).or(target::remembered_base(&git, &branch)?) {
        None => usual_base(&git, &sweep, &mut warnings)?,
        chosen => chosen,
    };
    let remote = target::push_remote(&git, &branch, base.as_deref())?;
    let head = target::head(&git, &gh, remote.as_deref(), &branch)?;

    let is_repeated = target::current_branch(&git)?.as_ref() == Some(&branch);
    let earlier = if is_repeated { gh.requests_from(&branch)? } else { Vec::new() };
    let earlier = earlier.into_iter().find(|request| request.is_from(&head));
    // A push would bring back a branch that the merge has deleted.
    if let Some(merged) =
        earlier.as_ref().filter(|it| it.state == RequestState::Merged && uncommitted.files.is_empty())
    {
        let outcome = format!("found {} already merged; `skillvet sweep close` is next", merged.url);
        return Ok(Publication { outcome, warnings: Vec::new() });
    }
    if !is_repeated {
        if let Some(base) = &base
            && let others @ 1.. = target::commits_beyond(&git, base)?
        {
            let others = text::count(others, "other commit");
            warnings.push(format!("the pull request also carries {others} that {base} lacks; {CHANGE_BASE}"));
        }
        git.run_on_terminal(&["switch", "--quiet", "--no-track", "--create", &branch])?;
    }
    if let Some(base) = &base {
        target::remember_base(&git, &branch, base)?;
    }
    if !uncommitted.files.is_empty() {
        git.commit_only(&uncommitted, &title)?;
    }
    if let Some(remote) = &remote {
        git.run_on_terminal(&["push", "--quiet", "--set-upstream", "--", remote, &branch])?;
    }

    let Some(open) = earlier.filter(|request| request.state == RequestState::Open) else {
        let url = gh.create(&head, base.as_deref(), &title, &body).map_err(|error| match &error {
            GhError::Failed { said, .. } if said.contains("Base ref") => eyre!("{error}\n{CHANGE_BASE}"),
            _ => error.into(),
        })?;
        return Ok(Publication { outcome: format!("opened {url}"), warnings });
    };
    // A base that was changed on GitHub stays, unless another is asked for.
    let outcome = match asked_base.filter(|&base| base != open.base_ref_name) {
        Some(base) => {
            gh.change_base(&open.url, base).map(|()| format!("changed the base of {} to {base}", open.url))?
        }
        None => format!("found {} already open, for {}", open.url, open.base_ref_name),
    };
    Ok(Publication { outcome, warnings: Vec::new() })
}

/// The branch that the sweep was started from, else the one that is checked out. GitHub takes neither
/// if it was never pushed, or is deleted.
fn usual_base(git: &Git, sweep: &Sweep, warnings: &mut Vec<String>) -> Result<Option<String>> {
    let candidates = Vec::from_iter(sweep.base.clone().into_iter().chain(target::base_here(git)?));
    for base in &candidates {
        if target::may_be_shared(git, base)? {
            return Ok(Some(base.clone()));
        }
    }
    let fallback =
        |base| format!("no remote has {base}, so the pull request is for the default branch; {CHANGE_BASE}");
    warnings.extend(candidates.first().map(fallback));
    Ok(None)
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
