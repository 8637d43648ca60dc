//! A docs site on the loopback interface.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread;

use crate::support::{Run, Tree};

/// Its links name a host that is never asked: pages come from the address that skillvet was given.
pub const INDEX: &str = "# Docs

> A summary.

## Guides

- [Commands](https://docs.invalid/docs/en/commands.md): All of them.
- [Teapots & `kettles`](https://docs.invalid/docs/en/kitchen/teapots.md): Brewing.
- [Samovars](https://docs.invalid/docs/en/samovars.md)

## Indexes

- [Deutsch](https://docs.invalid/docs/_llms/de.md)
";

pub enum Answer {
    Page(String),
    Status(u16),
    Moved(&'static str),
    /// Redirects to this address.
    Elsewhere(String),
    /// Asks to be asked again at once.
    Busy,
    /// Starts a page and never finishes it.
    Stall,
    /// Closes the connection without a word.
    Drop,
}

pub fn page(text: &str) -> Answer {
    Answer::Page(text.to_owned())
}

/// Serves `answers` by their paths under `/docs/`, until the tests end. Returns the base address.
pub fn serve(answers: Vec<(&'static str, Answer)>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let base = format!("http://{}/docs", listener.local_addr().unwrap());
    thread::spawn(move || {
        let mut stalled = Vec::new();
        for mut stream in listener.incoming().flatten() {
            let head: Vec<String> = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect();
            let path = head.first().and_then(|line| line.split(' ').nth(1)?.strip_prefix("/docs/"));
            let answer = answers
                .iter()
                .find(|(own, _)| Some(*own) == path)
                .map_or(&Answer::Status(404), |(_, answer)| answer);
            let (status, header, body) = match answer {
                Answer::Page(text) => (200, format!("Content-Length: {}", text.len()), text.as_str()),
                Answer::Status(status) => (*status, "Content-Length: 0".into(), ""),
                Answer::Moved(to) => (307, format!("Content-Length: 0\r\nLocation: /docs/{to}"), ""),
                Answer::Elsewhere(to) => (302, format!("Content-Length: 0\r\nLocation: {to}"), ""),
                Answer::Busy => (503, "Content-Length: 0\r\nRetry-After: 0".into(), ""),
                Answer::Stall => (200, "Content-Length: 100".into(), "# Do"),
                Answer::Drop => continue,
            };
            let _ = write!(stream, "HTTP/1.1 {status} -\r\nConnection: close\r\n{header}\r\n\r\n{body}");
            if matches!(answer, Answer::Stall) {
                stalled.push(stream);
            }
        }
    });
    base
}

pub fn run(base: &str, args: &[&str]) -> Run {
    Tree::new().run(&[args, &["--docs-url", base]].concat())
}
