//! All that a tab or a dialog can see and do.

use std::path::PathBuf;
use std::sync::mpsc::Sender;

use color_eyre::Result;

use super::action::Action;
use super::dialogs::{Dialog, Pager};
use super::drafts::Drafts;
use super::events::Message;
use super::jobs::{Jobs, Progress, Task};
use super::keymap::Keymap;
use super::ranking::Ranking;
use super::sitting::Sitting;
use super::theme::Theme;
use crate::model::{Doc, Pair, Phrase, Place, Tone};
use crate::ops::{History, Workspace};

pub type Callback = Box<dyn FnOnce(&mut Context) -> Result<()>>;

/// What only the loop, which owns the terminal, can do.
pub enum Request {
    Quit,
    Suspend,
    Redraw,
    /// Work that runs another program on the terminal.
    Outside(Callback),
    EditText(String),
}

/// Looks whether its job has ended, and if so acts on the result.
type Sequel = Box<dyn FnMut(&mut Context) -> Option<Result<()>>>;

pub struct Context {
    /// Change it only through the methods in `changes`, so that undo and every tab keep up.
    pub workspace: Workspace,
    pub history: History,
    pub keymap: Keymap,
    pub theme: Theme,
    pub drafts: Drafts,
    /// Goes up whenever the workspace changes.
    pub revision: u64,
    pub ranking: Ranking,
    pub sitting: Sitting,
    /// Stays until the next key.
    pub message: Option<Phrase>,
    /// A pair to show on whichever tab holds it.
    pub jump: Option<Pair>,
    pub(super) opened: Vec<Box<dyn Dialog>>,
    jobs: Jobs,
    sequels: Vec<Sequel>,
    request: Option<Request>,
}

impl Context {
    pub fn new(mut workspace: Workspace, keymap: Keymap, theme: Theme, wake: Sender<Message>) -> Context {
        workspace.read_private_store();
        Context {
            drafts: Drafts::open(&workspace.settings.folders.data, &workspace.settings.repo),
            history: History::default(),
            jobs: Jobs::new(wake),
            revision: 0,
            ranking: Ranking::new(&workspace.settings),
            sitting: Sitting::default(),
            message: None,
            jump: None,
            opened: Vec::new(),
            sequels: Vec::new(),
            request: None,
            workspace,
            keymap,
            theme,
        }
    }

    /// Shows `dialog` above whatever is open.
    pub fn open(&mut self, dialog: impl Dialog + 'static) {
        self.opened.push(Box::new(dialog));
    }

    /// One line, until the next key.
    pub fn say(&mut self, message: impl Into<Phrase>) {
        self.message = Some(message.into());
    }

    /// Shows a failure in full. Returning the error from `act` or a callback does the same.
    pub fn fail(&mut self, error: &color_eyre::Report) {
        self.open(Pager::notice(Tone::Bad.of("That did not work"), Doc::from(format!("{error:#}"))));
    }

    /// The same, but not while a person is typing.
    pub fn fail_later(&mut self, error: color_eyre::Report) {
        let mut error = Some(error);
        self.sequels.push(Box::new(move |_| error.take().map(Err)));
    }

    pub fn has_changes(&self) -> bool {
        self.history.summaries().next().is_some()
    }

    /// Lists `pair` for this sitting unless it has a ruling, and goes to it either way.
    pub fn add_to_queue(&mut self, pair: Pair) {
        self.sitting.added.push(pair.clone());
        self.jump = Some(pair);
    }

    /// The file that a report names, from the repository's root or from `~`.
    pub fn locate(&self, place: &Place) -> PathBuf {
        let settings = &self.workspace.settings;
        place
            .path
            .strip_prefix("~")
            .map_or_else(|_| settings.repo.join(&place.path), |rest| settings.folders.home.join(rest))
    }

    /// The key of `action`, to put in a sentence.
    pub fn key(&self, action: Action) -> Phrase {
        Tone::Key.of(self.keymap.name(action))
    }

    /// Starts a job whose result the caller will take in `Tab::refresh`.
    pub fn spawn<T: Send + 'static>(
        &mut self,
        doing: &str,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
    ) -> Task<T> {
        self.jobs.spawn(doing, work)
    }

    /// Starts a job. `then` runs once it has ended and no dialog is open; a failure is shown.
    pub fn spawn_then<T: Send + 'static>(
        &mut self,
        doing: &str,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
        then: impl FnOnce(T, &mut Context) -> Result<()> + 'static,
    ) {
        let (task, mut then) = (self.spawn(doing, work), Some(then));
        self.sequels.push(Box::new(move |cx| {
            let (result, then) = (task.take()?, then.take()?);
            Some(result.and_then(|value| then(value, cx)))
        }));
    }

    pub fn doing(&self) -> Option<String> {
        self.jobs.doing()
    }

    pub fn request(&mut self, request: Request) {
        self.request = Some(request);
    }

    pub(super) fn take_request(&mut self) -> Option<Request> {
        self.request.take()
    }

    pub(super) fn run_sequels(&mut self) {
        for mut sequel in std::mem::take(&mut self.sequels) {
            match sequel(self) {
                None => self.sequels.push(sequel),
                Some(Err(error)) => self.fail(&error),
                Some(Ok(())) => {}
            }
        }
    }
}
