//! All that a tab or a dialog can see and do, and what the screen asks of a dialog in turn.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use color_eyre::Result;
use ratatui::layout::Rect;
use rustc_hash::FxHashSet;

use super::action::Action;
use super::drafts::Drafts;
use super::events::{Input, Message};
use super::frame::Frame;
use super::jobs::{JobStatus, Jobs};
use super::keymap::Keymap;
use super::ranking::Scorers;
use super::theme::Theme;
use super::usage::UsageReader;
use crate::host::claude::Locations;
use crate::model::{Pair, Phrase, Place, Row, Tone, Version};
use crate::ops::{History, Workspace};

pub type Callback = Box<dyn FnOnce(&mut Context) -> Result<()>>;

/// What a dialog does with its answer.
pub type Handler<T> = Box<dyn FnMut(&T, &mut Context) -> Result<()>>;

/// What takes the help of the loop, which owns the terminal.
pub enum LoopRequest {
    Quit,
    Suspend,
    Redraw,
    /// Work that runs another program on the terminal, and the line to print before it.
    Outside(&'static str, Callback),
    /// Opens $EDITOR on a file, perhaps at a line, and then reads everything again.
    EditFile(PathBuf, Option<usize>),
    EditText(String),
}

/// Looks whether its job has ended, and if so acts on the result.
type OnDone = Box<dyn FnMut(&mut Context) -> Option<Result<()>>>;

/// What one run of the screen remembers.
#[derive(Default)]
pub struct Session {
    /// Pairs that the person put in the queue.
    pub added: Vec<Pair>,
    pub skipped: FxHashSet<Pair>,
    /// The reasons given for dismissals, oldest first.
    pub reasons: Vec<String>,
    /// The version of the installed Claude Code, once it has answered.
    pub installed: Option<Version>,
    /// Plugins whose skills we have changed since their version last did.
    pub unreleased: Vec<String>,
    /// The message of a commit that git refused.
    pub refused_message: Option<String>,
}

pub struct Context {
    /// Change it only through the methods in `changes`, so that undo and every tab keep up.
    pub workspace: Workspace,
    /// What is shown when the screen is on what is installed.
    pub machine: Locations,
    pub history: History,
    pub keymap: Keymap,
    pub theme: Theme,
    pub drafts: Drafts,
    /// Goes up whenever the workspace changes.
    pub revision: u64,
    pub ranking: Scorers,
    usage: UsageReader,
    pub session: Session,
    /// The status line, which stays until the next key.
    pub message: Option<Phrase>,
    /// A pair to show on whichever tab holds it.
    pub jump: Option<Pair>,
    pub opened: Vec<Box<dyn Dialog>>,
    pub jobs: Jobs,
    /// What the loop is to do next.
    pub request: Option<LoopRequest>,
    on_done: Vec<OnDone>,
}

impl Context {
    pub fn new(
        mut workspace: Workspace,
        machine: Locations,
        keymap: Keymap,
        theme: Theme,
        wake: Sender<Message>,
    ) -> Context {
        workspace.read_other_store();
        Context {
            drafts: Drafts::open(&workspace.settings.folders.data, &workspace.settings.repo),
            history: History::default(),
            jobs: Jobs::new(wake),
            revision: 0,
            ranking: Scorers::new(&workspace.settings),
            usage: UsageReader::default(),
            session: Session::default(),
            message: None,
            jump: None,
            opened: Vec::new(),
            on_done: Vec::new(),
            request: None,
            workspace,
            machine,
            keymap,
            theme,
        }
    }

    /// Shows `dialog` above whatever is open.
    pub fn open(&mut self, dialog: impl Dialog + 'static) {
        self.opened.push(Box::new(dialog));
    }

    pub fn say(&mut self, message: impl Into<Phrase>) {
        self.message = Some(message.into());
    }

    pub fn row(&self, pair: &Pair) -> Option<&Row> {
        self.workspace.store.as_ref()?.row(pair)
    }

    pub fn is_installed(&self) -> bool {
        self.workspace.installed.is_some()
    }

    pub fn has_changes(&self) -> bool {
        self.history.summaries().next().is_some()
    }

    /// Lists `pair` for this session unless it has a ruling, and goes to it either way.
    pub fn add_to_queue(&mut self, pair: Pair) {
        self.session.added.push(pair.clone());
        self.jump = Some(pair);
    }

    /// The file that a report names, from the repository's root or from `~`.
    pub fn locate(&self, place: &Place) -> PathBuf {
        let settings = &self.workspace.settings;
        let in_home = place.path.strip_prefix("~").map(|rest| settings.folders.home.join(rest));
        in_home.unwrap_or_else(|_| settings.repo.join(&place.path))
    }

    /// `place` with `~` for the home folder, which leaves room in a title for the end of its path.
    pub fn abridged(&self, place: Place) -> Place {
        let in_home = place
            .path
            .strip_prefix(&self.workspace.settings.folders.home)
            .map(|rest| Path::new("~").join(rest));
        Place { path: in_home.unwrap_or(place.path), ..place }
    }

    /// The key of `action`, to put in a sentence.
    pub fn key(&self, action: Action) -> Phrase {
        Tone::Key.of(self.keymap.name(action))
    }

    /// Starts a job. `then` runs once it has ended and no dialog is open; a failure is shown.
    pub fn spawn_then<T: Send + 'static>(
        &mut self,
        doing: &str,
        work: impl FnOnce(&JobStatus) -> Result<T> + Send + 'static,
        then: impl FnOnce(T, &mut Context) -> Result<()> + 'static,
    ) {
        let (task, mut then) = (self.jobs.spawn(doing, work), Some(then));
        self.on_done.push(Box::new(move |cx| {
            let (result, then) = (task.take()?, then.take()?);
            Some(result.and_then(|value| then(value, cx)))
        }));
    }

    pub fn request(&mut self, request: LoopRequest) {
        self.request = Some(request);
    }

    /// Takes in the scores that are ready. A failure waits, like a job's, until no one is typing.
    pub(super) fn refresh_ranking(&mut self) {
        let mut failure = self.ranking.refresh(&self.workspace, &mut self.jobs).err();
        if failure.is_some() {
            self.on_done.push(Box::new(move |_| failure.take().map(Err)));
        }
    }

    pub(super) fn refresh_usage(&mut self) {
        match self.usage.poll(&self.workspace, &mut self.jobs) {
            Some(Ok(usage)) => (self.workspace.usage, self.revision) = (usage, self.revision + 1),
            Some(Err(error)) => self.say(Tone::Caution.of(format_args!("Use is unknown: {error:#}"))),
            None => {}
        }
    }

    /// Whether the queue has all that orders it: scores, and for what is installed the counts of use.
    pub(super) fn is_ranked(&self) -> bool {
        self.ranking.scored().is_some() && self.is_installed() == self.workspace.usage.is_some()
    }

    /// Acts on the jobs that have ended, and returns how each went.
    pub(super) fn run_on_done(&mut self) -> Vec<Result<()>> {
        let mut ended = Vec::new();
        for mut waiting in std::mem::take(&mut self.on_done) {
            match waiting(self) {
                None => self.on_done.push(waiting),
                Some(result) => ended.push(result),
            }
        }
        ended
    }
}

pub enum Flow {
    Stay,
    /// Close this dialog, and show the one beneath as it was left.
    Back,
    /// The task is done: close this dialog and all beneath it.
    Done,
}

impl Flow {
    /// After a callback: a dialog that it opened is the next step, to come back from; else all is done.
    pub fn after_callback(cx: &Context) -> Flow {
        if cx.opened.is_empty() { Flow::Done } else { Flow::Stay }
    }
}

pub trait Dialog {
    /// An error closes this dialog alone, and is shown.
    fn handle(&mut self, input: &Input, cx: &mut Context) -> Result<Flow>;

    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context);

    /// For the foot of the screen, the most needed first.
    fn hints(&self) -> Vec<(Action, String)>;

    /// Whether it hides all of the tab.
    fn covers(&self) -> bool {
        false
    }

    /// Whether keys go into a text field.
    fn takes_text(&self) -> bool {
        false
    }

    /// The text that came back from `LoopRequest::EditText`.
    fn edited(&mut self, _text: &str, _cx: &mut Context) {}

    /// Runs when the dialog closes with its task done.
    fn finish(&mut self, _cx: &mut Context) {}
}
