//! The real binary in a real pseudo-terminal, and the screen that a person would see.
//!
//! Include it beside `support` with `#[path = "../support/pty.rs"] mod pty;`.
// Each test binary uses its own part of this.
#![allow(dead_code)]

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, ExitStatus, MasterPty, PtySize, native_pty_system};

use crate::support::{BINARY, Tree};

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Escape as its own sequence, so that a key sent straight after it is not read as Alt and that key.
pub const ESC: &str = "\x1b[27u";
pub const ENTER: &str = "\r";
pub const TAB: &str = "\t";
pub const SHIFT_TAB: &str = "\x1b[Z";
pub const BACKSPACE: &str = "\x7f";
pub const UP: &str = "\x1b[A";
pub const DOWN: &str = "\x1b[B";
pub const RIGHT: &str = "\x1b[C";
pub const LEFT: &str = "\x1b[D";
pub const CTRL_C: &str = "\x03";
pub const CTRL_O: &str = "\x0f";
pub const CTRL_P: &str = "\x10";
pub const CTRL_R: &str = "\x12";
pub const CTRL_S: &str = "\x13";
pub const CTRL_U: &str = "\x15";

/// Some of what the program wrote.
struct Output {
    bytes: Vec<u8>,
    /// When it was read, if it ends a frame.
    frame_ended: Option<Instant>,
}

pub struct Screen {
    child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Output>,
    parser: vt100::Parser,
}

impl Screen {
    /// Runs skillvet with `args` at 140x40, and waits for its first frame.
    #[track_caller]
    pub fn open(tree: &Tree, args: &[&str]) -> Screen {
        let mut screen = Screen::start(Screen::command(tree, args), 140, 40);
        screen.sees("Queue");
        screen
    }

    /// The command that `open` runs, to add to before `start`.
    pub fn command(tree: &Tree, args: &[&str]) -> CommandBuilder {
        let mut command = CommandBuilder::new(BINARY);
        command.args(args);
        Screen::within(tree, command)
    }

    /// Any command, in the folder and environment of `tree`.
    pub fn within(tree: &Tree, mut command: CommandBuilder) -> CommandBuilder {
        command.cwd(&tree.repo);
        command.env_clear();
        command.env("TERM", "xterm-256color");
        tree.environment().into_iter().for_each(|(name, value)| command.env(name, value));
        command
    }

    pub fn start(command: CommandBuilder, cols: u16, rows: u16) -> Screen {
        let pair = native_pty_system().openpty(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        let child = pair.slave.spawn_command(command).unwrap();
        let reader = pair.master.try_clone_reader().unwrap();
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || read_frames(reader, &sender));
        let keyboard = pair.master.take_writer().unwrap();
        Screen { child, master: pair.master, keyboard, output, parser: vt100::Parser::new(rows, cols, 0) }
    }

    /// Types `keys`: text, or the constants above.
    pub fn press(&mut self, keys: &str) -> &mut Screen {
        self.keyboard.write_all(keys.as_bytes()).and_then(|()| self.keyboard.flush()).unwrap();
        self
    }

    pub fn paste(&mut self, text: &str) -> &mut Screen {
        self.press(&format!("\x1b[200~{text}\x1b[201~"))
    }

    /// Clicks the first place where `text` shows.
    #[track_caller]
    pub fn click(&mut self, text: &str) -> &mut Screen {
        let (row, column) = self.sees(text).find(text).unwrap();
        self.press(&format!("\x1b[<0;{0};{1}M\x1b[<0;{0};{1}m", column + 1, row + 1))
    }

    /// Goes to the tab with this title.
    #[track_caller]
    pub fn tab(&mut self, title: &str) -> &mut Screen {
        // Counts move the titles as they come in, so only the first can be clicked safely.
        let bar = self.sees(title).head();
        let steps = bar
            .split_whitespace()
            .filter(|word| word.starts_with(char::is_alphabetic))
            .position(|word| title.starts_with(word));
        self.click("Queue").press(&TAB.repeat(steps.unwrap()))
    }

    pub fn resize(&mut self, cols: u16, rows: u16) -> &mut Screen {
        self.parser.set_size(rows, cols);
        self.master.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        self
    }

    /// Waits until one line of the screen holds `text`.
    #[track_caller]
    pub fn sees(&mut self, text: &str) -> &mut Screen {
        self.until(&format!("{text:?} to show"), |screen| screen.text().contains(text))
    }

    /// Waits until the screen holds `sentence`, wherever a box has wrapped it.
    #[track_caller]
    pub fn reads(&mut self, sentence: &str) -> &mut Screen {
        self.until(&format!("{sentence:?} to show"), |screen| screen.prose().contains(sentence))
    }

    /// Waits until no line holds `text`. Wait for something new first, or this may pass too soon.
    #[track_caller]
    pub fn lacks(&mut self, text: &str) -> &mut Screen {
        self.until(&format!("{text:?} to go"), |screen| !screen.text().contains(text))
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, holds: impl Fn(&Screen) -> bool) -> &mut Screen {
        let deadline = Instant::now() + PATIENCE;
        while !holds(self) {
            match self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(output) => self.parser.process(&output.bytes),
                Err(cause) => panic!("waited for {what} ({cause}); the screen:\n{}", self.text()),
            }
        }
        self
    }

    /// Takes in the next frame and no more. Returns when it arrived, so that reading it is in no measurement.
    pub fn next_frame(&mut self, patience: Duration) -> Option<Instant> {
        loop {
            let output = self.output.recv_timeout(patience).ok()?;
            self.parser.process(&output.bytes);
            if output.frame_ended.is_some() {
                return output.frame_ended;
            }
        }
    }

    /// Takes in all that has been written so far.
    pub fn catch_up(&mut self) -> &mut Screen {
        self.output.try_iter().for_each(|output| self.parser.process(&output.bytes));
        self
    }

    pub fn text(&self) -> String {
        self.cells().rows(0, self.cells().size().1).collect::<Vec<_>>().join("\n")
    }

    /// The words of each box on one line, told from its neighbours by the column of its left border.
    pub fn prose(&self) -> String {
        let mut boxes = BTreeMap::<usize, String>::new();
        for line in self.text().lines() {
            let mut column = 0;
            for part in line.split('│') {
                boxes.entry(column).or_default().extend(part.split_whitespace().flat_map(|word| [word, " "]));
                column += unicode_width::UnicodeWidthStr::width(part) + 1;
            }
        }
        boxes.into_values().collect::<Vec<_>>().join("\n")
    }

    /// The top three lines, which are quicker to get than the whole screen.
    pub fn head(&self) -> String {
        self.cells().rows(0, self.cells().size().1).take(3).collect::<Vec<_>>().join("\n")
    }

    pub fn cells(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    /// The row and column of the first place where `text` shows.
    pub fn find(&self, text: &str) -> Option<(u16, u16)> {
        let column =
            |line: &str| Some(unicode_width::UnicodeWidthStr::width(&line[..line.find(text)?]) as u16);
        self.text().lines().zip(0..).find_map(|(line, row)| Some((row, column(line)?)))
    }

    pub fn process_id(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    /// Sends a signal by its name, as in `TERM`.
    #[cfg(unix)]
    pub fn signal(&mut self, name: &str) -> &mut Screen {
        let kill = format!("kill -s {name} {}", self.process_id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        self
    }

    /// Waits until no job is running.
    #[track_caller]
    pub fn is_idle(&mut self) -> &mut Screen {
        let is_counting =
            |text: &str| text.contains("checking…") || text.lines().take(1).any(|bar| bar.contains(" …"));
        self.until("the jobs to end", |screen| {
            !screen.text().contains(is_spinner) && !is_counting(&screen.text())
        })
    }

    /// Whether the terminal is as a shell expects it.
    pub fn is_restored(&self) -> bool {
        let cells = self.cells();
        #[cfg(unix)]
        if !format!("{:?}", self.master.get_termios().unwrap().local_flags).contains("ICANON") {
            return false;
        }
        let mouse = cells.mouse_protocol_mode() != vt100::MouseProtocolMode::None;
        !(cells.alternate_screen() || cells.hide_cursor() || cells.bracketed_paste() || mouse)
    }

    /// Waits for the program to end, and takes in all that it wrote.
    #[track_caller]
    pub fn ends(&mut self) -> ExitStatus {
        loop {
            match self.output.recv_timeout(PATIENCE) {
                Ok(output) => self.parser.process(&output.bytes),
                Err(mpsc::RecvTimeoutError::Disconnected) => return self.child.wait().unwrap(),
                Err(cause) => panic!("waited for the end ({cause}); the screen:\n{}", self.text()),
            }
        }
    }

    /// Presses `q`, and returns what is left on the terminal after a clean exit.
    #[track_caller]
    pub fn quit(&mut self) -> String {
        let status = self.press("q").ends();
        assert!(status.success() && self.is_restored(), "{status}\n{}", self.text());
        self.text()
    }
}

pub fn is_spinner(c: char) -> bool {
    ('\u{2800}'..='\u{28ff}').contains(&c)
}

/// Every frame ends by showing or hiding the cursor.
fn read_frames(mut reader: impl Read, sender: &Sender<Output>) {
    let (mut buffer, mut last) = (vec![0; 1 << 16], [0; 6]);
    while let Ok(length @ 1..) = reader.read(&mut buffer) {
        let (arrived, mut start) = (Instant::now(), 0);
        for end in 1..=length {
            last.rotate_left(1);
            last[5] = buffer[end - 1];
            let frame_ended = last.starts_with(b"\x1b[?25").then_some(arrived);
            if frame_ended.is_some() || end == length {
                let _ = sender.send(Output { bytes: buffer[start..end].to_vec(), frame_ended });
                start = end;
            }
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}
