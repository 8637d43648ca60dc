//! The one way from the screen to the disk: show every file's diff, ask, commit, remember for undo.

use std::sync::Arc;

use color_eyre::Result;

use super::dialogs::{Confirm, Picker};
use super::widgets::{Choice, Doc, Phrase};
use super::{Action, Context, Tone};
use crate::bake::Skip;
use crate::model::text;
use crate::native::Inventory;
use crate::ops::inventory::{self, Capture};
use crate::ops::{Edit, EditError, Ledger, Prepared};

const GATE_NOTE: &str = "With a store, the queue also lists every pair that would fail the gate in CI, however many \
    one surface has. `skillvet init --backlog` puts today's in a backlog instead.";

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
        let prepared = self.workspace.prepare(edit.clone())?;
        if prepared.edited.is_empty() {
            self.review(prepared, preface, then);
            return Ok(());
        }
        let places = prepared.edited.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ");
        let choices = vec![
            Choice::new("Leave their words as they are", false).about(&places),
            Choice::new("Replace their words", true).about(&places),
        ];
        self.open(Picker::new(
            "Someone has edited text that was baked for this ruling",
            choices,
            move |&replace, cx| {
                let prepared =
                    if replace { cx.workspace.prepare_overwriting(edit.clone())? } else { prepared.clone() };
                cx.review(prepared, preface.clone(), then.clone());
                Ok(())
            },
        ));
        Ok(())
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
        let verb = if prepared.creates_store { "create the store and write this" } else { "write this" };
        let doc = self.describe(&prepared, preface);
        self.open(Confirm::review("Write this?", doc, verb, move |cx| {
            cx.commit(prepared).and_then(|()| then(cx))
        }));
    }

    pub fn undo(&mut self) -> Result<()> {
        let undone = self.history.undo(&mut self.workspace);
        self.stepped(undone, "Undone", Action::Redo)
    }

    pub fn redo(&mut self) -> Result<()> {
        let redone = self.history.redo(&mut self.workspace);
        self.stepped(redone, "Redone", Action::Undo)
    }

    /// Reads every file again, and ranks again if either side has changed.
    pub fn reload(&mut self) -> Result<()> {
        let reopened = self.workspace.reopened(Capture::CachedOnly)?;
        let earlier = std::mem::replace(&mut self.workspace, reopened);
        let same = earlier.fleet.components == self.workspace.fleet.components
            && earlier.inventory.surfaces == self.workspace.inventory.surfaces;
        if !same || self.ranking.has_failed() {
            self.ranking.forget();
        }
        self.revision += 1;
        Ok(())
    }

    pub fn set_inventory(&mut self, inventory: Inventory) {
        if inventory.surfaces != self.workspace.inventory.surfaces {
            self.ranking.forget();
        }
        self.workspace.inventory = Arc::new(inventory);
        self.revision += 1;
    }

    fn commit(&mut self, prepared: Prepared) -> Result<()> {
        // Even a refused commit may have read someone else's rulings.
        self.revision += 1;
        let done = self.workspace.commit(prepared)?;
        let files = text::count(done.plan.changes.len(), "file");
        let undo =
            Tone::Dim.of(format_args!(" · {files} · ")) + self.key(Action::Undo) + Tone::Dim.of(" undoes it");
        let recovered = done
            .recovered
            .as_ref()
            .map(|_| Tone::Caution.of(" · an interrupted change was cleared up first"));
        self.say(Tone::Good.of("✓ ") + &done.summary + recovered.unwrap_or(undo));
        let pinned = done.plan.changes.iter().any(|change| change.path == self.workspace.settings.pin);
        self.history.record(&self.workspace, done);
        if pinned { self.follow_pin() } else { Ok(()) }
    }

    fn stepped(&mut self, step: Result<String, EditError>, what: &str, back: Action) -> Result<()> {
        match step {
            Ok(summary) => self.say(
                Tone::Good.of(format_args!("{what}: "))
                    + summary
                    + Tone::Dim.of(" · ")
                    + self.key(back)
                    + Tone::Dim.of(format_args!(" to {back}")),
            ),
            Err(EditError::Refused(why)) => self.say(Tone::Caution.of(why)),
            Err(error) => return Err(error.into()),
        }
        self.follow_pin()
    }

    fn follow_pin(&mut self) -> Result<()> {
        self.set_inventory(inventory::load(&self.workspace.settings, Capture::CachedOnly)?);
        Ok(())
    }

    fn describe(&self, prepared: &Prepared, preface: Doc) -> Doc {
        let (settings, mut doc) = (&self.workspace.settings, Doc::from(Tone::Strong.of(&prepared.summary)));
        doc.gap();
        if prepared.creates_store {
            let store = settings.shown(&settings.store).display();
            doc.text(
                Tone::Caution
                    .of(format_args!("This repository has no store yet. Going ahead creates {store}.")),
            )
            .text(Tone::Dim.of(GATE_NOTE))
            .gap();
        }
        if prepared.ledger == Ledger::Private {
            doc.text(Tone::Dim.of("This is about your own machine, so it is kept outside the repository."))
                .gap();
        }
        doc.append(preface).gap();
        for skipped in &prepared.skipped {
            let lead = if matches!(skipped.why, Skip::NotOurs(_)) { "Note: " } else { "Not baked: " };
            doc.hanging(Tone::Caution.of(lead), skipped.to_string());
        }
        let diffs: Vec<String> =
            prepared.plan.changes.iter().map(|change| change.diff(&settings.repo)).collect();
        for (change, diff) in prepared.plan.changes.iter().zip(&diffs) {
            let count = |sign: char| diff.lines().skip(2).filter(|line| line.starts_with(sign)).count();
            let counts = Tone::Added.of(format_args!("+{}", count('+')))
                + " "
                + Tone::Removed.of(format_args!("-{}", count('-')));
            doc.hanging(counts.padded(11), Phrase::from(text::slashed(settings.shown(&change.path))));
        }
        diffs.iter().for_each(|diff| _ = doc.diff(diff));
        doc
    }
}
