//! One queue for keys, signals and finished jobs, so that the loop sleeps until there is work.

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
use crate::sys::process;

/// How long one look at the keyboard lasts during a wait.
const GLANCE: Duration = Duration::from_millis(10);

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
    /// Back from being stopped by another process.
    Resumed,
    /// A signal to end, or a terminal that has gone.
    Ended,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Waited {
    Over,
    Quit,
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
    reader_waits: bool,
    /// What arrived during `wait_while`.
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
        Ok(Events { sender, queue, read_on, reader_waits: true, held: VecDeque::new(), interrupted })
    }

    pub fn sender(&self) -> Sender<Message> {
        self.sender.clone()
    }

    /// Lets one more input be read.
    pub fn listen(&mut self) {
        if self.held.is_empty() {
            self.ask_reader(None);
        }
    }

    /// Sleeps until something happens, or until `patience` is over.
    pub fn next(&mut self, patience: Option<Duration>) -> Event {
        self.held.pop_front().unwrap_or_else(|| self.receive(patience))
    }

    /// Waits, and still hears Ctrl-C. Whatever else is typed comes afterwards, in its order.
    pub fn wait_while(&mut self, must_wait: impl Fn() -> bool) -> Waited {
        while must_wait() {
            self.ask_reader(Some(GLANCE));
            match self.receive(Some(GLANCE)) {
                Event::Input(Input::Key(Key::INTERRUPT)) | Event::Ended => return Waited::Quit,
                Event::Wake => {}
                event => self.held.push_back(event),
            }
        }
        Waited::Over
    }

    /// Runs `work`, which puts another program on the terminal. A Ctrl-C meanwhile is that program's.
    pub fn lend<T>(&self, work: impl FnOnce() -> T) -> T {
        let result = work();
        self.interrupted.store(false, Ordering::SeqCst);
        result
    }

    fn ask_reader(&mut self, patience: Option<Duration>) {
        if std::mem::take(&mut self.reader_waits) {
            let _ = self.read_on.send(patience);
        }
    }

    fn receive(&mut self, patience: Option<Duration>) -> Event {
        let message = match patience {
            Some(patience) => self.queue.recv_timeout(patience).unwrap_or(Message::Event(Event::Wake)),
            None => self.queue.recv().unwrap_or(Message::Event(Event::Ended)),
        };
        match message {
            Message::Event(event) => event,
            Message::Read(read) => {
                self.reader_waits = true;
                read.map_or(Event::Ended, |input| input.map_or(Event::Wake, Event::Input))
            }
            #[cfg(unix)]
            Message::Interrupt if self.interrupted.load(Ordering::SeqCst) => Event::Ended,
            #[cfg(unix)]
            Message::Interrupt => Event::Wake,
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
