//! Takes the terminal over, and gives it back however the program ends.

use std::io::{self, BufWriter, Stdout, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::ThreadId;
use std::{panic, thread};

use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use ratatui::backend::CrosstermBackend;
use ratatui::layout::Rect;

use super::frame::Frame;

/// Large enough that a frame is one write, which a terminal shows without tearing.
const FRAME_BYTES: usize = 1 << 16;

/// Static, because the panic hook has to know too.
static TAKEN: AtomicBool = AtomicBool::new(false);

pub struct Terminal {
    frames: ratatui::Terminal<CrosstermBackend<BufWriter<GuardedStdout>>>,
}

impl Terminal {
    /// A panic on this thread or on `worker` ends the screen.
    pub fn take(worker: ThreadId) -> io::Result<Terminal> {
        let report = panic::take_hook();
        let drawing = thread::current().id();
        panic::set_hook(Box::new(move |panic| {
            // A job's panic reaches the worker as an error, and the screen goes on.
            if [drawing, worker].contains(&thread::current().id()) {
                leave();
                report(panic);
            }
        }));
        let output = BufWriter::with_capacity(FRAME_BYTES, GuardedStdout(io::stdout()));
        let frames = ratatui::Terminal::new(CrosstermBackend::new(output))?;
        let mut terminal = Terminal { frames };
        terminal.enter()?;
        Ok(terminal)
    }

    /// Sets the terminal up afresh, whatever another program left it as.
    pub fn enter(&mut self) -> io::Result<()> {
        TAKEN.store(true, Ordering::SeqCst);
        terminal::disable_raw_mode()?;
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture)?;
        // On Windows this may fail, and a paste comes as keys either way; `PasteJoiner` joins them.
        let _ = execute!(io::stdout(), EnableBracketedPaste);
        self.frames.clear()
    }

    pub fn area(&self) -> io::Result<Rect> {
        self.frames.size().map(|size| Rect::new(0, 0, size.width, size.height))
    }

    /// `render` is told the terminal's area as it is now, and returns a frame of that size.
    pub fn draw(&mut self, render: impl FnOnce(Rect) -> Frame) -> io::Result<()> {
        self.frames.draw(|target| render(target.area()).copy_to(target)).map(drop)
    }

    /// Hands the terminal to `work`, which runs another program on it.
    pub fn lend<T>(&mut self, work: impl FnOnce() -> T) -> io::Result<T> {
        leave();
        let result = work();
        self.enter().map(|()| result)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        leave();
    }
}

/// Returns when the shell brings the program back.
#[cfg(unix)]
pub fn suspend() -> io::Result<()> {
    use rustix::process::{Signal, getpgrp, getpid, kill_process};

    // Under npx or uvx the shell waits on the job's leader, so that stops too. The whole group must not:
    // a child that stops before its exec blocks the thread that starts it, and the shell never hears.
    if getpgrp() != getpid() {
        let _ = kill_process(getpgrp(), Signal::TSTP);
    }
    signal_hook::low_level::raise(signal_hook::consts::SIGTSTP)
}

/// Each step is tried whatever became of the last: the terminal may be gone.
fn leave() {
    if TAKEN.swap(false, Ordering::SeqCst) {
        let _ = execute!(io::stdout(), DisableBracketedPaste);
        let _ = execute!(io::stdout(), DisableMouseCapture, LeaveAlternateScreen, cursor::Show);
        let _ = terminal::disable_raw_mode();
    }
}

/// Standard output while the terminal is ours. Afterwards it takes writes and drops them: ratatui
/// writes once more as it goes, and panics if a closed terminal refuses that.
struct GuardedStdout(Stdout);

impl Write for GuardedStdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if TAKEN.load(Ordering::SeqCst) { self.0.write(bytes) } else { Ok(bytes.len()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        if TAKEN.load(Ordering::SeqCst) { self.0.flush() } else { Ok(()) }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Read;

    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    use super::*;

    const IN_TERMINAL: &str = "SKILLVET_TEST_IN_TERMINAL";

    /// No input makes the program panic, so this test runs itself again in a terminal and panics there.
    #[test]
    fn the_terminal_is_given_back_before_a_panic_is_reported() {
        if std::env::var_os(IN_TERMINAL).is_some() {
            let mut terminal = Terminal::take(thread::current().id()).unwrap();
            terminal.draw(|_| panic!("a bug in drawing")).unwrap();
        }
        let mut again = CommandBuilder::new(std::env::current_exe().unwrap());
        again.args(["--nocapture", "--exact", thread::current().name().unwrap()]);
        again.env(IN_TERMINAL, "1");
        again.env("RUST_BACKTRACE", "0");
        let pty = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut child = pty.slave.spawn_command(again).unwrap();
        drop(pty.slave);
        let mut written = Vec::new();
        let _ = pty.master.try_clone_reader().unwrap().read_to_end(&mut written);
        assert!(!child.wait().unwrap().success());

        let mut shown = vt100::Parser::default();
        shown.process(&written);
        assert!(!shown.screen().alternate_screen() && shown.screen().contents().contains("a bug in drawing"));
        assert!(format!("{:?}", pty.master.get_termios().unwrap().local_flags).contains("ICANON"));
    }
}
