//! A model hub on the loopback interface.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use crate::support::{Run, Tree};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    pub file: String,
    /// The first byte asked for.
    pub from: usize,
    pub token: Option<String>,
}

pub enum Answer {
    /// The file from the byte asked for, with the connection closed at byte `cut`, if any.
    File {
        bytes: Vec<u8>,
        cut: Option<usize>,
    },
    /// The whole file, whatever was asked for.
    Whole(Vec<u8>),
    Status(u16),
    /// A status, and one line of the head.
    Header(u16, String),
}

pub struct Hub {
    pub endpoint: String,
    requests: Receiver<Request>,
}

impl Hub {
    pub fn serve(mut answer: impl FnMut(&Request) -> Answer + Send + 'static) -> Hub {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}/", listener.local_addr().unwrap());
        let (log, requests) = mpsc::channel();
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let request = parse(&lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>());
                let _ = log.send(request.clone());
                let _ = stream.write_all(&response(answer(&request), request.from));
            }
        });
        Hub { endpoint, requests }
    }

    pub fn fetch(&self, tree: &Tree, extra: &[&str]) -> Run {
        Run::of(self.command(tree).args(extra))
    }

    pub fn command(&self, tree: &Tree) -> Command {
        let mut command = tree.command(&["model", "fetch"]);
        command.env("HF_ENDPOINT", &self.endpoint);
        command
    }

    /// The requests since the last call, each as `file@from`, and ` as TOKEN` if it had one.
    pub fn requests(&self) -> Vec<String> {
        let shown = |Request { file, from, token }| {
            format!("{file}@{from}{}", token.map_or(String::new(), |token| format!(" as {token}")))
        };
        self.requests.try_iter().map(shown).collect()
    }
}

fn parse(head: &[String]) -> Request {
    let file = head[0].split(' ').nth(1).unwrap().rsplit('/').next().unwrap().to_owned();
    let range =
        |line: &String| line.to_lowercase().strip_prefix("range: bytes=")?.trim_end_matches('-').parse().ok();
    let token = |line: &String| Some(line.to_lowercase().strip_prefix("authorization: bearer ")?.to_owned());
    Request { file, from: head.iter().find_map(range).unwrap_or(0), token: head.iter().find_map(token) }
}

fn response(answer: Answer, from: usize) -> Vec<u8> {
    let (status, length, body) = match &answer {
        Answer::File { bytes, cut } => {
            (if from > 0 { 206 } else { 200 }, bytes.len() - from, &bytes[from..cut.unwrap_or(bytes.len())])
        }
        Answer::Whole(bytes) => (200, bytes.len(), &bytes[..]),
        Answer::Status(status) | Answer::Header(status, _) => (*status, 0, &[][..]),
    };
    let line = if let Answer::Header(_, line) = &answer { format!("{line}\r\n") } else { String::new() };
    [
        format!("HTTP/1.1 {status} -\r\n{line}Connection: close\r\nContent-Length: {length}\r\n\r\n")
            .as_bytes(),
        body,
    ]
    .concat()
}

/// The file of this name anywhere in the tree's home.
pub fn cached(tree: &Tree, name: &str) -> Option<PathBuf> {
    let mut all = walkdir::WalkDir::new(&tree.home).into_iter().map(|entry| entry.unwrap().into_path());
    all.find(|path| path.ends_with(name))
}
