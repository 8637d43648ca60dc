//! What one session has changed: for undo, redo, the closing summary and a git commit.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::commit::Done;
use super::decided::{self, Decided};
use super::edit::StoreKind;
use super::error::{EditError, refuse};
use super::prepare::Prepared;
use crate::ops::Workspace;
use crate::store::{Plan, TransactionError};
use crate::sys::git::Git;
use crate::sys::git::commit::Uncommitted;

/// Each step holds whole files, so the oldest steps stop being undoable past this.
const UNDO_BYTES: usize = 256 << 20;

#[derive(Debug)]
struct UndoStep {
    summary: String,
    decided: Vec<Decided>,
    /// No other step of this run has it.
    id: usize,
    store_kind: StoreKind,
    /// `None` once the step is too old to undo.
    plan: Option<Plan>,
    in_git: bool,
}

impl UndoStep {
    /// The plan holds each file as it has to be, so a change to any of them stops it.
    fn replay(&self, plan: Plan, workspace: &mut Workspace) -> Result<Done, EditError> {
        let prepared = Prepared {
            store_kind: self.store_kind.clone(),
            decided: self.decided.clone(),
            ..Prepared::of_plan(&self.summary, plan)
        };
        workspace.under_lock(&self.store_kind, |_| Ok(prepared)).map_err(|error| match error {
            EditError::Transaction(TransactionError::Stale(path)) => EditError::ChangedSinceStep(path),
            other => other,
        })
    }
}

#[derive(Debug, Default)]
pub struct History {
    done: Vec<UndoStep>,
    undone: Vec<UndoStep>,
    recorded: usize,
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
        let Done { summary, store_kind, plan, decided, .. } = done;
        self.recorded += 1;
        self.done.push(UndoStep {
            summary,
            decided,
            id: self.recorded,
            store_kind,
            plan: Some(plan),
            in_git: false,
        });
        let mut held = 0;
        for step in self.done.iter_mut().rev().skip(1) {
            let changes = step.plan.iter().flat_map(|plan| &plan.changes);
            let sides = changes.flat_map(|change| [&change.before, &change.after]);
            held += sides.flatten().map(Vec::len).sum::<usize>();
            step.plan.take_if(|_| held > UNDO_BYTES);
        }
    }

    /// Takes back the last step, unless one of its files has changed since.
    pub fn undo(&mut self, workspace: &mut Workspace) -> Result<Done, EditError> {
        let Some(step @ UndoStep { plan: Some(plan), .. }) = self.done.last() else {
            return refuse("there is nothing to undo");
        };
        let done = step.replay(plan.inverse(), workspace)?;
        self.note_files(workspace, &done);
        self.undone.extend(self.done.pop());
        Ok(done)
    }

    pub fn redo(&mut self, workspace: &mut Workspace) -> Result<Done, EditError> {
        let Some(step @ UndoStep { plan: Some(plan), .. }) = self.undone.last() else {
            return refuse("there is nothing to redo");
        };
        let done = step.replay(plan.clone(), workspace)?;
        self.note_files(workspace, &done);
        self.done.extend(self.undone.pop());
        Ok(done)
    }

    /// Identifies the step that an undo would take back.
    pub fn last_step(&self) -> Option<usize> {
        self.done.last().map(|step| step.id)
    }

    /// The steps that have not been undone, oldest first.
    pub fn summaries(&self) -> impl Iterator<Item = &str> {
        self.done.iter().map(|step| step.summary.as_str())
    }

    /// The files that this session wrote and that differ from git's last commit, from the repository's root.
    pub fn uncommitted(&self, workspace: &Workspace) -> Result<Uncommitted, EditError> {
        match Git::of_work_tree(&workspace.settings.repo).filter(|_| !self.written.is_empty()) {
            Some(git) => Ok(git.uncommitted(&self.written)?),
            None => Ok(Uncommitted::default()),
        }
    }

    /// A commit message for a person to start from.
    pub fn message(&self) -> String {
        let is_shared = |step: &&UndoStep| step.store_kind == StoreKind::Repository;
        let made = self.done.iter().filter(is_shared).filter(|step| !step.in_git);
        let taken_back = self.undone.iter().filter(is_shared).filter(|step| step.in_git);
        let undo_lines = taken_back.map(|step| format!("Undo: {}", step.summary));
        let others = made.clone().filter(|step| step.decided.is_empty()).map(|step| step.summary.clone());
        decided::commit_message(
            made.flat_map(|step| &step.decided),
            &Vec::from_iter(others.chain(undo_lines)),
        )
    }

    /// Commits this session's files and no others, whatever else is staged. Returns the short commit
    /// id, if git then says it.
    pub fn git_commit(&mut self, workspace: &Workspace, message: &str) -> Result<Option<String>, EditError> {
        let (git, uncommitted) = (Git::at(&workspace.settings.repo)?, self.uncommitted(workspace)?);
        if uncommitted.files.is_empty() {
            return refuse("nothing that was changed here is left to commit");
        }
        if message.trim().is_empty() {
            return refuse("the commit message is blank");
        }
        git.commit_only(&uncommitted, message)?;
        self.written.clear();
        self.done.iter_mut().for_each(|step| step.in_git = true);
        self.undone.iter_mut().for_each(|step| step.in_git = false);
        Ok(git.head().ok().flatten())
    }

    fn note_files(&mut self, workspace: &Workspace, done: &Done) {
        let paths = done.plan.changes.iter().map(|change| workspace.settings.shown(&change.path));
        let shared = paths.filter(|path| done.store_kind == StoreKind::Repository && path.is_relative());
        self.written.extend(shared.map(PathBuf::from));
        self.written.extend(done.plan.relocation.files(&workspace.settings.repo));
    }
}
