//! One queue for keys, signals and finished jobs, so that the loop sleeps until there is work.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;
use std::{io, thread};

use crossterm::event::{self, Event as TerminalEvent, KeyEventKind, MouseButton, MouseEventKind};
use ratatui::layout::Position;

use super::keymap::Key;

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

pub struct Events {
    sender: Sender<Event>,
    queue: Receiver<Event>,
    read_on: Sender<()>,
    reader_waits: bool,
}

impl Events {
    pub fn start() -> io::Result<Events> {
        let (sender, queue) = mpsc::channel();
        let (read_on, allowed) = mpsc::channel();
        let inputs = sender.clone();
        // It reads one input at a time and only when told to, so it never takes a key meant for $EDITOR.
        thread::Builder::new().name("input".into()).spawn(move || {
            while allowed.recv().is_ok() {
                let _ = inputs.send(read().map_or(Event::Ended, Event::Input));
            }
        })?;
        #[cfg(unix)]
        forward_signals(sender.clone())?;
        Ok(Events { sender, queue, read_on, reader_waits: true })
    }

    pub fn sender(&self) -> Sender<Event> {
        self.sender.clone()
    }

    /// Lets one more input be read.
    pub fn listen(&mut self) {
        if std::mem::take(&mut self.reader_waits) {
            let _ = self.read_on.send(());
        }
    }

    /// Sleeps until something happens, or until `patience` is over.
    pub fn next(&mut self, patience: Option<Duration>) -> Event {
        let event = match patience {
            Some(patience) => self.queue.recv_timeout(patience).unwrap_or(Event::Wake),
            None => self.queue.recv().unwrap_or(Event::Ended),
        };
        self.reader_waits |= matches!(event, Event::Input(_));
        event
    }
}

/// Never call this on the drawing thread: once the terminal is closed, crossterm does not return.
fn read() -> io::Result<Input> {
    loop {
        if let Some(input) = meaning(event::read()?) {
            return Ok(input);
        }
    }
}

fn meaning(event: TerminalEvent) -> Option<Input> {
    match event {
        TerminalEvent::Key(key) if key.kind != KeyEventKind::Release => Some(Input::Key(key.into())),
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
fn forward_signals(events: Sender<Event>) -> io::Result<()> {
    use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    thread::Builder::new().name("signals".into()).spawn(move || {
        for signal in signals.forever() {
            let _ = events.send(if signal == SIGCONT { Event::Resumed } else { Event::Ended });
        }
    })?;
    Ok(())
}
