//! A program that does not end by itself, not even when its terminal closes: it reads a pipe that
//! the test holds open.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use crate::pty::PATIENCE;
use crate::support::{Run, Tree};

pub struct Hanging {
    pipe: PathBuf,
}

pub struct Running(File);

impl Hanging {
    pub fn on_path(tree: &Tree, name: &str) -> Hanging {
        let pipe = tree.top.join("pipe");
        Run::of(Command::new("mkfifo").arg(&pipe)).exits(0);
        tree.program(name, &format!("trap '' HUP; exec cat '{}' > /dev/null 2>&1", pipe.display()));
        Hanging { pipe }
    }

    /// Opening a pipe waits for its reader.
    #[track_caller]
    pub fn starts(self) -> Running {
        let (sender, opened) = std::sync::mpsc::channel();
        std::thread::spawn(move || sender.send(File::options().write(true).open(self.pipe).unwrap()));
        Running(opened.recv_timeout(PATIENCE).expect("the program did not start"))
    }
}

impl Running {
    /// Writing to a pipe fails once its reader has gone.
    #[track_caller]
    pub fn ends(mut self) {
        let deadline = Instant::now() + PATIENCE;
        while self.0.write_all(&[0; 4096]).is_ok() {
            assert!(Instant::now() < deadline, "the program runs on");
        }
    }
}
