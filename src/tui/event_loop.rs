//! The drawing thread: it gives the worker one input at a time, and shows the frames that come back.

use std::collections::VecDeque;
use std::io;
use std::time::{Duration, Instant};

use color_eyre::Result;
use color_eyre::eyre::{WrapErr, eyre};

use super::app::{App, Wanted};
use super::context::Context;
use super::events::{Event, Events, Input};
use super::frame::Frame;
use super::keymap::{Key, Keymap};
use super::progress::{Progress, TICK};
use super::terminal::Terminal;
use super::theme::Theme;
use super::turn::{Outcome, Reply};
use super::worker::{TYPING_FRAME, Turn, Worker};
use crate::host::claude::Locations;
use crate::ops::Workspace;
use crate::sys::process;

/// A turn that takes longer shows its progress. This leaves time to draw that within a sixtieth of a second.
const QUICK: Duration = Duration::from_millis(10);

/// Runs the screen until the person leaves it, and returns the summary of their session.
/// `machine` is what one key switches to from a repository.
pub fn run(workspace: Workspace, machine: Locations, wanted: &Wanted) -> Result<Vec<String>> {
    let settings = &workspace.settings;
    let in_config =
        |cause: &dyn std::error::Error| eyre!("{}: {cause}", settings.folders.config_file().display());
    let keymap = Keymap::new(&settings.keys).map_err(|cause| in_config(&cause))?;
    let theme = Theme::new(&settings.theme).map_err(|cause| in_config(&cause))?;

    let events = Events::start().wrap_err("could not listen to the terminal")?;
    let (wake, own_theme, wanted) = (events.sender(), theme.clone(), wanted.clone());
    let app = move || App::new(Context::new(workspace, machine, keymap, own_theme, wake), &wanted);
    let worker = Worker::spawn(app, events.sender()).wrap_err("could not start the screen")?;
    let ended = Terminal::take(worker.id()).wrap_err("could not set the terminal up").and_then(|terminal| {
        let ((frame, inputs, is_stale), drawn) = (Default::default(), Instant::now());
        let served =
            EventLoop { terminal, events, worker: &worker, theme, frame, drawn, inputs, is_stale }.serve();
        served.wrap_err("lost the terminal; every ruling made so far is saved")
    });
    let summary = worker.finish();
    process::stop_all();
    ended.map(|()| summary)
}

struct EventLoop<'a> {
    terminal: Terminal,
    events: Events,
    worker: &'a Worker,
    theme: Theme,
    /// The last that the worker made, and when it was shown.
    frame: Frame,
    drawn: Instant,
    /// What waits for its turn, in the order in which it was typed.
    inputs: VecDeque<Input>,
    /// Whether a turn is due even with no input.
    is_stale: bool,
}

/// Why the loop stops.
enum Stop {
    Ended,
    Lost(io::Error),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Stop {
        Stop::Lost(error)
    }
}

impl EventLoop<'_> {
    fn serve(mut self) -> io::Result<()> {
        let mut takes_keys = false;
        loop {
            let input = self.inputs.pop_front_if(|_| takes_keys);
            match self.turn(input).and_then(|outcome| self.rest(outcome)) {
                Ok(listens) => takes_keys = listens,
                Err(Stop::Ended) => return Ok(()),
                Err(Stop::Lost(error)) => return Err(error),
            }
        }
    }

    /// Keeps the screen alive until the worker has dealt with `input`.
    fn turn(&mut self, input: Option<Input>) -> Result<Outcome, Stop> {
        self.is_stale = false;
        let is_in_burst = self.drawn.elapsed() < if self.inputs.is_empty() { TYPING_FRAME } else { TICK };
        self.worker.begin(Turn { input, area: self.terminal.area()?, is_in_burst });
        let mut started = Instant::now();
        // Progress is drawn soon after the start or an event, and otherwise as the spinner turns.
        let (mut shown, mut pause) = (started, QUICK);
        loop {
            if shown.elapsed() >= pause {
                self.show_progress(started.elapsed())?;
                (shown, pause) = (Instant::now(), TICK);
            }
            if started.elapsed() >= QUICK {
                self.events.glance();
            }
            match self.events.next(Some(pause.saturating_sub(shown.elapsed()))) {
                Some(Event::Reply(Reply::Done(outcome))) => return Ok(outcome),
                Some(Event::Reply(Reply::Redraw)) => self.terminal.enter()?,
                Some(Event::Reply(Reply::Borrow(loan))) => {
                    self.terminal.lend(|| self.events.lend(|| loan.grant()))?;
                    (started, shown) = (Instant::now(), Instant::now());
                }
                Some(event) => self.take_in(event)?,
                None => continue,
            }
            pause = QUICK;
        }
    }

    fn show_progress(&mut self, elapsed: Duration) -> Result<(), Stop> {
        let progress = Progress {
            elapsed,
            waits_for_lock: self.worker.waits_for_lock(),
            keys: self.inputs.iter().filter(|input| matches!(input, Input::Key(_))).count(),
            is_quitting: self.inputs.iter().any(|input| matches!(input, Input::Key(Key::INTERRUPT))),
        };
        // Any other work ends by itself, so Ctrl-C keeps its place behind the keys before it.
        if progress.is_quitting && progress.waits_for_lock {
            return Err(Stop::Ended);
        }
        Ok(self.terminal.draw(|area| {
            let mut frame = self.frame.fitted(area);
            progress.draw(&mut frame, &self.theme);
            frame
        })?)
    }

    /// Shows what a turn led to, and sleeps until another is due. Says whether that may take an input.
    fn rest(&mut self, Outcome { frame, again_in, takes_keys }: Outcome) -> Result<bool, Stop> {
        if let Some(frame) = frame {
            self.frame = frame;
            self.terminal.draw(|area| self.frame.fitted(area))?;
            self.drawn = Instant::now();
        }
        let due = again_in.map(|wait| Instant::now() + wait);
        while !self.is_stale && (self.inputs.is_empty() || !takes_keys) {
            if takes_keys {
                self.events.listen();
            }
            match self.events.next(due.map(|due| due.saturating_duration_since(Instant::now()))) {
                Some(event) => self.take_in(event)?,
                None => self.is_stale = due.is_some_and(|due| Instant::now() >= due),
            }
        }
        Ok(takes_keys)
    }

    fn take_in(&mut self, event: Event) -> Result<(), Stop> {
        match event {
            Event::Input(input) => self.inputs.push_back(input),
            Event::Wake | Event::Reply(_) => self.is_stale = true,
            Event::Resumed => self.terminal.enter().map(|()| self.is_stale = true)?,
            Event::Ended => return Err(Stop::Ended),
        }
        Ok(())
    }
}
