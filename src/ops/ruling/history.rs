//! What one sitting has changed: for undo, redo, the closing summary and a git commit.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::{Done, EditError, Ledger, Prepared, refuse};
use crate::fleet::git;
use crate::model::text;
use crate::ops::Workspace;
use crate::store::Plan;

/// Each step holds whole files, so the oldest steps stop being undoable past this.
const UNDO_BYTES: usize = 256 << 20;

#[derive(Debug)]
struct Step {
    summary: String,
    ledger: Ledger,
    /// `None` once it has been let go.
    plan: Option<Plan>,
    in_git: bool,
}

#[derive(Debug, Default)]
pub struct History {
    done: Vec<Step>,
    undone: Vec<Step>,
    /// Files of the repository written since the last git commit, from its root.
    written: BTreeSet<PathBuf>,
}

impl History {
    pub fn record(&mut self, workspace: &Workspace, done: Done) {
        if done.plan.is_empty() {
            return;
        }
        self.note_files(workspace, &done);
        self.undone.clear();
        self.done.push(Step {
            summary: done.summary,
            ledger: done.ledger,
            plan: Some(done.plan),
            in_git: false,
        });
        let mut held = 0;
        for step in self.done.iter_mut().rev().skip(1) {
            let sides = step
                .plan
                .iter()
                .flat_map(|plan| &plan.changes)
                .flat_map(|change| [&change.before, &change.after]);
            held += sides.flatten().map(Vec::len).sum::<usize>();
            step.plan.take_if(|_| held > UNDO_BYTES);
        }
    }

    /// Takes back the last step, unless one of its files has changed since. Returns its summary.
    pub fn undo(&mut self, workspace: &mut Workspace) -> Result<String, EditError> {
        let Some((step, plan)) = self.done.last().and_then(|step| Some((step, step.plan.as_ref()?))) else {
            return refuse("there is nothing to undo");
        };
        let done = workspace
            .commit(Prepared { ledger: step.ledger, ..Prepared::of_plan(&step.summary, plan.inverse()) })?;
        self.note_files(workspace, &done);
        self.undone.extend(self.done.pop());
        Ok(done.summary)
    }

    pub fn redo(&mut self, workspace: &mut Workspace) -> Result<String, EditError> {
        let Some((step, plan)) = self.undone.last().and_then(|step| Some((step, step.plan.clone()?))) else {
            return refuse("there is nothing to redo");
        };
        let done =
            workspace.commit(Prepared { ledger: step.ledger, ..Prepared::of_plan(&step.summary, plan) })?;
        self.note_files(workspace, &done);
        self.done.extend(self.undone.pop());
        Ok(done.summary)
    }

    /// What stands of this sitting, oldest first.
    pub fn summaries(&self) -> impl Iterator<Item = &str> {
        self.done.iter().map(|step| step.summary.as_str())
    }

    /// The files that this sitting wrote and that differ from git's last commit, from the repository's root.
    pub fn uncommitted(&self, workspace: &Workspace) -> Result<Vec<String>, EditError> {
        let written: Vec<String> = self.written.iter().map(|path| text::slashed(path)).collect();
        if written.is_empty() {
            return Ok(written);
        }
        let status = [
            "--literal-pathspecs",
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            "--untracked-files=all",
            "--",
        ];
        let listed = git::run(&workspace.settings.repo, &arguments(&status, &written))?;
        // Git names files from the top of its work tree, which may be above the repository.
        let prefix = git::run(&workspace.settings.repo, &["rev-parse", "--show-prefix"])?;
        let from_root =
            |entry: &str| Some(entry.get(3..)?.strip_prefix(prefix.trim_end_matches('\n'))?.to_owned());
        Ok(listed.split('\0').filter_map(from_root).collect())
    }

    /// A message for a person to start from.
    pub fn message(&self) -> String {
        let made = self.done.iter().filter(|step| !step.in_git).map(|step| (step, step.summary.clone()));
        let taken_back = self
            .undone
            .iter()
            .filter(|step| step.in_git)
            .map(|step| (step, format!("Undo: {}", step.summary)));
        let shared = made.chain(taken_back).filter(|(step, _)| step.ledger == Ledger::Repository);
        match &shared.map(|(_, line)| line).collect::<Vec<_>>()[..] {
            [one] => one.clone(),
            lines => {
                let list: String = lines.iter().map(|line| format!("\n- {line}")).collect();
                format!("Record {} on skills\n{list}", text::count(lines.len(), "ruling"))
            }
        }
    }

    /// Commits this sitting's files and no others, whatever else is staged. Returns the short commit id.
    pub fn git_commit(&mut self, workspace: &Workspace, message: &str) -> Result<String, EditError> {
        let (repo, files) = (&workspace.settings.repo, self.uncommitted(workspace)?);
        if files.is_empty() {
            return refuse("nothing that this sitting changed is left to commit");
        }
        if message.trim().is_empty() {
            return refuse("the commit message is blank");
        }
        git::run(repo, &arguments(&["--literal-pathspecs", "add", "--all", "--"], &files))?;
        git::run(
            repo,
            &arguments(
                &["--literal-pathspecs", "commit", "--quiet", "--only", "--message", message, "--"],
                &files,
            ),
        )?;
        self.written.clear();
        self.done.iter_mut().for_each(|step| step.in_git = true);
        self.undone.iter_mut().for_each(|step| step.in_git = false);
        Ok(git::run(repo, &["rev-parse", "--short", "HEAD"])?.trim().to_owned())
    }

    fn note_files(&mut self, workspace: &Workspace, done: &Done) {
        let paths = done.plan.changes.iter().map(|change| workspace.settings.shown(&change.path));
        self.written.extend(
            paths.filter(|path| done.ledger == Ledger::Repository && path.is_relative()).map(PathBuf::from),
        );
    }
}

fn arguments<'a>(command: &[&'a str], files: &'a [String]) -> Vec<&'a str> {
    command.iter().copied().chain(files.iter().map(String::as_str)).collect()
}
