//! The one way from the screen to the disk: show the preview, ask, commit, remember for undo.

use std::fmt::Display;
use std::rc::Rc;
use std::sync::Arc;

use color_eyre::Result;

use super::action::Action;
use super::context::Context;
use super::dialogs::{Confirm, Menu, Pager, Shortcut};
use super::preview::Preview;
use super::setup;
use crate::bake::Edited;
use crate::model::{Doc, Tone};
use crate::native::Inventory;
use crate::ops::inventory::{self, Capture};
use crate::ops::{Done, Edit, EditError, Prepared, Setup, StoreKind, Workspace, opening};
use crate::sys::text;

impl Context {
    /// Shows what `edit` would change, and commits it on `y`.
    pub fn propose(&mut self, edit: Edit) -> Result<()> {
        self.propose_then(edit, Doc::new(), |_| Ok(()))
    }

    /// The same with `preface` above the diff, and something to do once it is committed.
    pub fn propose_then(
        &mut self,
        edit: Edit,
        preface: Doc,
        then: impl Fn(&mut Context) -> Result<()> + Clone + 'static,
    ) -> Result<()> {
        let is_first = self.workspace.store_kind_for(&edit) == StoreKind::Repository
            && !self.is_installed()
            && self.workspace.store.is_none()
            && self.workspace.is_current(&StoreKind::Repository);
        if !is_first {
            return self.show_plan(move |overwrite, cx| cx.prepare(&edit, overwrite), preface, then);
        }
        let answered = move |setup: &Setup, cx: &mut Context| {
            let settings = Arc::new(cx.workspace.settings.set_up(setup)?);
            let (edit, workspace) = (edit.clone(), Workspace { settings, ..cx.workspace.clone() });
            let prepare =
                move |overwrite, _: &mut Context| Ok(workspace.clone().prepare(&edit, overwrite)?);
            cx.show_plan(prepare, preface.clone(), then.clone())
        };
        setup::ask(Rc::new(answered), self)
    }

    /// `prepare` is told whether to replace what a person has edited.
    fn show_plan(
        &mut self,
        prepare: impl Fn(bool, &mut Context) -> Result<Prepared> + 'static,
        preface: Doc,
        then: impl Fn(&mut Context) -> Result<()> + Clone + 'static,
    ) -> Result<()> {
        let prepared = prepare(false, self)?;
        if prepared.edited.is_empty() {
            self.review(prepared, preface, then);
            return Ok(());
        }
        self.ask_to_overwrite(&prepared.edited, move |&overwrite, cx| {
            let prepared = prepare(overwrite, cx)?;
            cx.review(prepared, preface.clone(), then.clone());
            Ok(())
        });
        Ok(())
    }

    /// Asks whether baked text is to be replaced where a person has edited it.
    pub fn ask_to_overwrite(
        &mut self,
        edited: &[Edited],
        answered: impl FnMut(&bool, &mut Context) -> Result<()> + 'static,
    ) {
        let mut places = Doc::new();
        edited.iter().for_each(|place| _ = places.bullet(place.to_string()));
        let choices =
            Shortcut::numbered([("Leave their words as they are", false), ("Replace their words", true)]);
        let title = Tone::Heading.of("Someone has edited text that was baked here");
        self.open(Menu::new(title, places, choices, answered));
    }

    /// Shows any plan, commits it on `y`, and then runs `then`. It can be undone like a ruling.
    pub fn review(
        &mut self,
        prepared: Prepared,
        preface: Doc,
        then: impl FnOnce(&mut Context) -> Result<()> + 'static,
    ) {
        if prepared.plan.is_empty() {
            return self.say("That changes nothing.");
        }
        let Preview { doc, folded } = Preview::of(&prepared, preface, self);
        let confirm = Confirm::ask("Write this?", doc, "write this", move |cx| {
            cx.commit(prepared)?;
            then(cx).unwrap_or_else(|error| cx.warn_after_writing(&error));
            Ok(())
        });
        let (confirm, repo) = (confirm.full_screen(), self.workspace.settings.repo.clone());
        if folded.is_empty() {
            return self.open(confirm);
        }
        self.open(confirm.with_details(move || std::mem::take(Doc::new().diff(&folded.diff(&repo)))));
    }

    pub fn undo(&mut self) -> Result<()> {
        let step = self.history.last_step();
        let undone = self.history.undo(&mut self.workspace);
        if let Ok(done) = &undone {
            self.drafts.refund(step);
            let is_shown = done.store_kind == self.workspace.store_kind();
            self.jump = done.decided.first().filter(|_| is_shown).map(|first| first.pair.clone());
        }
        self.stepped(undone, "Undone", Action::Redo)
    }

    pub fn redo(&mut self) -> Result<()> {
        let redone = self.history.redo(&mut self.workspace);
        if redone.is_ok() {
            self.drafts.spend_again(self.history.last_step());
        }
        self.stepped(redone, "Redone", Action::Undo)
    }

    /// Reads every file again, and ranks again if either side has changed.
    pub fn reload(&mut self) -> Result<()> {
        let (settings, target) = (self.workspace.settings.reread()?, self.workspace.target());
        Workspace::open_on(settings, &target, Capture::CachedOnly).map(|reopened| self.replace(reopened))
    }

    /// Goes from the repository to what is installed, or back. Undo reaches across.
    pub fn switch_source(&mut self) -> Result<()> {
        self.replace(opening::other(&self.workspace, &self.machine)?);
        (self.session.added, self.jump) = Default::default();
        Ok(())
    }

    fn replace(&mut self, mut reopened: Workspace) {
        reopened.read_other_store();
        // The last counts stay until the transcripts have been read again.
        reopened.usage = self.workspace.usage.clone().filter(|_| reopened.installed.is_some());
        let earlier = std::mem::replace(&mut self.workspace, reopened);
        let same = earlier.fleet.components == self.workspace.fleet.components
            && earlier.inventory.surfaces == self.workspace.inventory.surfaces;
        if !same || self.ranking.has_failed() {
            self.ranking.forget();
        }
        self.revision += 1;
    }

    pub fn set_inventory(&mut self, inventory: Inventory) {
        if inventory.surfaces != self.workspace.inventory.surfaces {
            self.ranking.forget();
        }
        self.workspace.inventory = Arc::new(inventory);
        self.revision += 1;
    }

    fn prepare(&mut self, edit: &Edit, overwrite: bool) -> Result<Prepared> {
        self.catching_up(&self.workspace.store_kind_for(edit), |workspace| workspace.prepare(edit, overwrite))
    }

    /// Runs `attempt`. If it finds that someone else has changed the store, the rest is read again too:
    /// their ruling may have baked text, or the branch may be another.
    fn catching_up<T>(
        &mut self,
        store_kind: &StoreKind,
        attempt: impl FnOnce(&mut Workspace) -> Result<T, EditError>,
    ) -> Result<T> {
        let was_current = self.workspace.is_current(store_kind);
        let result = attempt(&mut self.workspace);
        // Whatever stops the reload is in `result` too, or stops the commit.
        if !was_current && self.reload().is_err() {
            self.revision += 1;
        }
        Ok(result?)
    }

    fn commit(&mut self, prepared: Prepared) -> Result<()> {
        let done = self.catching_up(&prepared.store_kind.clone(), |workspace| workspace.commit(prepared))?;
        self.revision += 1;
        let files = text::count(done.plan.changes.len(), "file");
        let undo =
            Tone::Dim.of(format_args!(" · {files} · ")) + self.key(Action::Undo) + Tone::Dim.of(" undoes it");
        self.say(Tone::Good.of("✓ ") + &done.summary + undo);
        self.take_in(&done);
        self.history.record(&self.workspace, done);
        Ok(())
    }

    fn stepped(&mut self, step: Result<Done, EditError>, what: &str, back: Action) -> Result<()> {
        match step {
            Ok(done) => {
                self.revision += 1;
                let back = Tone::Dim.of(" · ") + self.key(back) + Tone::Dim.of(format_args!(" to {back}"));
                self.say(Tone::Good.of(format_args!("{what}: ")) + &done.summary + back);
                self.take_in(&done);
            }
            Err(EditError::Refused(why)) => self.say(Tone::Caution.of(why)),
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }

    /// Follows a change that has landed, and tells of whatever else happened around it.
    fn take_in(&mut self, done: &Done) {
        if let Some(recovered) = &done.recovered {
            let said = Doc::from(format!("Before it wrote this, skillvet {recovered}."));
            self.open(Pager::notice(Tone::Caution.of("An earlier change was interrupted"), said));
            self.reload().unwrap_or_else(|error| self.warn_after_writing(&error));
        }
        done.unread.iter().for_each(|error| self.warn_after_writing(error));
        if done.outdates_scores {
            self.ranking.forget();
        }
        if !self.is_installed()
            && done.plan.changes.iter().any(|change| change.path == self.workspace.settings.pin)
        {
            match inventory::load(&self.workspace.settings, Capture::CachedOnly) {
                Ok(inventory) => self.set_inventory(inventory),
                Err(error) => self.warn_after_writing(&error),
            }
        }
    }

    fn warn_after_writing(&mut self, error: &dyn Display) {
        let title = Tone::Caution.of("That is written, but the step after it did not work");
        self.open(Pager::notice(title, Doc::from(format!("{error:#}"))));
    }
}
