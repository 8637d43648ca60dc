//! One queue for keys, signals, finished jobs and the worker's replies, so that the loop sleeps until there is work.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;
use std::{io, thread};

use crossterm::event::{Event as TerminalEvent, KeyEventKind, MouseButton, MouseEventKind};
use ratatui::layout::Position;

use super::keymap::Key;
use super::paste::{self, PasteJoiner};
use super::platform::Platform;
use super::turn::Reply;
use crate::sys::process;

/// How long one look at the keyboard lasts during a slow turn.
const GLANCE: Duration = Duration::from_millis(50);

/// What a person did.
#[derive(Clone, Debug)]
pub enum Input {
    Key(Key),
    Paste(String),
    Click(Position),
    /// Lines to scroll by; positive is down.
    Wheel(Position, isize),
    Resize,
}

pub enum Event {
    Input(Input),
    /// A job has finished, or has progress to show.
    Wake,
    Reply(Reply),
    /// Back from being stopped by another process.
    #[cfg_attr(not(unix), expect(dead_code))]
    Resumed,
    /// A signal to end, a terminal that has gone, or a worker that has quit.
    Ended,
}

/// What the input thread is doing.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reader {
    Rests,
    Glances,
    Listens,
}

/// What the other threads send.
pub enum Message {
    Event(Event),
    /// The reader's answer, after which it waits to be asked again. `None` if nothing was typed in time.
    Read(io::Result<Option<Input>>),
    /// Ctrl-C or Ctrl-\ as a signal, which may have been meant for another program.
    #[cfg(unix)]
    Interrupt,
}

pub struct Events {
    sender: Sender<Message>,
    queue: Receiver<Message>,
    /// Asks the input thread for one input, with a limit on how long it waits.
    read_on: Sender<Option<Duration>>,
    reader: Reader,
    /// What arrived while `lend` waited for the reader.
    held: VecDeque<Event>,
    /// Set in the signal handler itself, so that `lend` can clear it before any thread has acted.
    interrupted: Arc<AtomicBool>,
}

impl Events {
    pub fn start() -> io::Result<Events> {
        let (sender, queue) = mpsc::channel();
        let (read_on, asked) = mpsc::channel();
        let inputs = sender.clone();
        // It reads one input at a time and only when told to, so it never takes a key meant for $EDITOR.
        thread::Builder::new().name("input".into()).spawn(move || {
            let mut terminal = PasteJoiner::new(paste::from_terminal, Platform::HERE);
            for patience in asked {
                let _ = inputs.send(Message::Read(read(|| terminal.next(patience))));
            }
        })?;
        let interrupted = Arc::default();
        process::leave_signals_to_caller();
        #[cfg(unix)]
        forward_signals(sender.clone(), &interrupted)?;
        Ok(Events { sender, queue, read_on, reader: Reader::Rests, held: VecDeque::new(), interrupted })
    }

    pub fn sender(&self) -> Sender<Message> {
        self.sender.clone()
    }

    /// Lets one more input be read, however long it is in coming.
    pub fn listen(&mut self) {
        self.ask_reader(Reader::Listens);
    }

    /// Lets one more input be read if it comes at once, which leaves the terminal free to be lent.
    pub fn glance(&mut self) {
        self.ask_reader(Reader::Glances);
    }

    /// Sleeps until something happens. `None` once `patience` is over, or after a glance that saw nothing.
    pub fn next(&mut self, patience: Option<Duration>) -> Option<Event> {
        self.held.pop_front().or_else(|| self.receive(patience))
    }

    /// Runs `work`, which puts another program on the terminal. A Ctrl-C meanwhile is that program's.
    pub fn lend<T>(&mut self, work: impl FnOnce() -> T) -> T {
        while self.reader == Reader::Glances {
            let Some(event) = self.receive(None) else { continue };
            // On a closed terminal the reader never answers.
            let has_ended = matches!(event, Event::Ended);
            self.held.push_back(event);
            if has_ended {
                break;
            }
        }
        let result = work();
        self.interrupted.store(false, Ordering::SeqCst);
        result
    }

    fn ask_reader(&mut self, task: Reader) {
        if self.reader == Reader::Rests && self.held.is_empty() {
            self.reader = task;
            let _ = self.read_on.send((task == Reader::Glances).then_some(GLANCE));
        }
    }

    fn receive(&mut self, patience: Option<Duration>) -> Option<Event> {
        let message = match patience {
            Some(patience) => self.queue.recv_timeout(patience).ok()?,
            None => self.queue.recv().unwrap_or(Message::Event(Event::Ended)),
        };
        match message {
            Message::Event(event) => Some(event),
            Message::Read(read) => {
                self.reader = Reader::Rests;
                read.map_or(Some(Event::Ended), |input| input.map(Event::Input))
            }
            #[cfg(unix)]
            Message::Interrupt => self.interrupted.load(Ordering::SeqCst).then_some(Event::Ended),
        }
    }
}

/// Never call this on the drawing thread: once the terminal is closed, crossterm does not return.
fn read(mut next: impl FnMut() -> io::Result<Option<TerminalEvent>>) -> io::Result<Option<Input>> {
    while let Some(event) = next()? {
        if let Some(input) = meaning(event) {
            return Ok(Some(input));
        }
    }
    Ok(None)
}

fn meaning(event: TerminalEvent) -> Option<Input> {
    match event {
        TerminalEvent::Key(key) if key.kind != KeyEventKind::Release => {
            Some(Input::Key(Key::pressed(key, Platform::HERE)))
        }
        TerminalEvent::Paste(text) => Some(Input::Paste(text)),
        TerminalEvent::Resize(..) => Some(Input::Resize),
        TerminalEvent::Mouse(mouse) => {
            let at = Position::new(mouse.column, mouse.row);
            match mouse.kind {
                MouseEventKind::Down(MouseButton::Left) => Some(Input::Click(at)),
                MouseEventKind::ScrollDown => Some(Input::Wheel(at, 1)),
                MouseEventKind::ScrollUp => Some(Input::Wheel(at, -1)),
                _ => None,
            }
        }
        _ => None,
    }
}

#[cfg(unix)]
fn forward_signals(messages: Sender<Message>, interrupted: &Arc<AtomicBool>) -> io::Result<()> {
    use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    for signal in [SIGINT, SIGQUIT] {
        signal_hook::flag::register(signal, Arc::clone(interrupted))?;
    }
    let mut signals = signal_hook::iterator::Signals::new([SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    thread::Builder::new().name("signals".into()).spawn(move || {
        for signal in signals.forever() {
            let _ = messages.send(match signal {
                SIGCONT => Message::Event(Event::Resumed),
                SIGINT | SIGQUIT => Message::Interrupt,
                _ => Message::Event(Event::Ended),
            });
            // The loop may be waiting for an editor or for git, and hears nothing until that ends.
            if [SIGHUP, SIGTERM].contains(&signal) {
                process::stop_running();
            }
        }
    })?;
    Ok(())
}
