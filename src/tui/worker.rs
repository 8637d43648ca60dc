//! The thread that has the `App`. Whatever a key does, and however long that takes, it happens here.
//!
//! A turn takes in one input and ends with the frame that results. So each key meets the state that the
//! key before it left, and a diff is on the screen before a `y` can reach it.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle, ThreadId};
use std::time::{Duration, Instant};

use color_eyre::Result;
use ratatui::layout::Rect;

use super::app::App;
use super::context::LoopRequest;
use super::events::{Event, Input, Message};
use super::frame::Frame;
use super::progress::TICK;
use super::turn::{Loan, Outcome, Reply};
use super::{external, screen, summary};
use crate::store::LockWatch;

/// Text that arrives faster than this shares a frame, so that a Ctrl-C behind a burst of it is soon heard.
pub const TYPING_FRAME: Duration = Duration::from_millis(6);
/// Keys typed before the queue is there are meant for it, so they wait for it this long.
const FIRST_RANKING: Duration = Duration::from_secs(1);
/// As much as the main thread has, on which the commands do the same work.
const STACK_BYTES: usize = 8 << 20;

pub struct Turn {
    pub input: Option<Input>,
    pub area: Rect,
    /// Whether a frame was drawn a moment ago, so that typed text can do without its own.
    pub is_in_burst: bool,
}

pub struct Worker {
    turns: Sender<Turn>,
    lock: Arc<LockWatch>,
    thread: JoinHandle<Vec<String>>,
}

impl Worker {
    pub fn spawn(app: impl FnOnce() -> App + Send + 'static, replies: Sender<Message>) -> io::Result<Worker> {
        let ((turns, asked), lock) = (mpsc::channel(), Arc::<LockWatch>::default());
        let watch = Arc::clone(&lock);
        let thread =
            thread::Builder::new().name("worker".into()).stack_size(STACK_BYTES).spawn(move || {
                watch.attach();
                let (link, mut app) = (Link(replies), app());
                serve(&mut app, &asked, link);
                summary::of(&app.cx)
            })?;
        Ok(Worker { turns, lock, thread })
    }

    pub fn id(&self) -> ThreadId {
        self.thread.thread().id()
    }

    pub fn begin(&self, turn: Turn) {
        let _ = self.turns.send(turn);
    }

    pub fn waits_for_lock(&self) -> bool {
        self.lock.is_waiting()
    }

    /// Lets the turn in hand end, so that no write is cut short, and returns the summary of the session.
    pub fn finish(self) -> Vec<String> {
        self.lock.call_off();
        drop(self.turns);
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

/// The way back to the loop, which ends when this is dropped, as by a panic.
struct Link(Sender<Message>);

impl Link {
    fn reply(&self, reply: Reply) {
        let _ = self.0.send(Message::Event(Event::Reply(reply)));
    }

    /// Runs `work` with the terminal as the shell had it. Fails at once if the screen is closing.
    fn with_terminal<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let ((granted, is_granted), (_in_use, returned)) = (mpsc::channel(), mpsc::channel());
        self.reply(Reply::Borrow(Loan { granted, returned }));
        is_granted.recv()?;
        work()
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        let _ = self.0.send(Message::Event(Event::Ended));
    }
}

fn serve(app: &mut App, turns: &Receiver<Turn>, link: Link) {
    let (started, mut takes_keys) = (Instant::now(), false);
    for Turn { input, area, is_in_burst } in turns {
        let was_typing = input.is_some() && app.takes_text();
        input.into_iter().for_each(|input| app.handle(input));
        if app.cx.request.take().is_some_and(|request| carry_out(request, app, &link).is_break()) {
            return;
        }
        app.refresh();
        let shares_a_frame = is_in_burst && was_typing && app.takes_text();
        let frame = (!shares_a_frame).then(|| {
            let mut frame = Frame::blank(area);
            screen::draw(&mut frame, app);
            frame
        });
        takes_keys |= app.cx.is_ranked() || started.elapsed() > FIRST_RANKING;
        // With no job running, nothing but an event starts a turn.
        let is_changing = app.cx.jobs.doing().is_some() || !takes_keys;
        let again_in = shares_a_frame.then_some(TYPING_FRAME).or(is_changing.then_some(TICK));
        link.reply(Reply::Done(Outcome { frame, again_in, takes_keys }));
    }
}

fn carry_out(request: LoopRequest, app: &mut App, link: &Link) -> ControlFlow<()> {
    match request {
        LoopRequest::Quit => return ControlFlow::Break(()),
        #[cfg(unix)]
        LoopRequest::Suspend => app.report(link.with_terminal(|| Ok(super::terminal::suspend()?))),
        #[cfg(not(unix))]
        LoopRequest::Suspend => {}
        LoopRequest::Redraw => link.reply(Reply::Redraw),
        LoopRequest::Outside(doing, work) => {
            let done = link.with_terminal(|| {
                let _ = writeln!(io::stdout(), "{doing}…");
                work(&mut app.cx)
            });
            app.report(done);
        }
        LoopRequest::EditFile(path, line) => {
            let edited = link.with_terminal(|| external::edit_file(&path, line));
            let reloaded = app.cx.reload();
            app.report(edited.and(reloaded));
        }
        LoopRequest::EditText(text) => app.edited_text(link.with_terminal(|| external::edit_text(&text))),
    }
    ControlFlow::Continue(())
}
