//! What a command gives back: results on stdout, everything else on stderr, and an exit code.

use std::fmt::Display;
use std::io::{self, BufRead, IsTerminal, Write};
use std::path::Path;

use color_eyre::Result;
use color_eyre::eyre::{WrapErr, bail};

use crate::model::{Doc, Finding};
use crate::native::{Integrity, ReadStatus};
use crate::ops::{Audience, WrongCall};
use crate::report::{Destination, terminal};
use crate::sys::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Ok = 0,
    /// Broken input, or a gate that failed.
    Broken = 1,
    WrongCall = 2,
    /// A pass on knowledge that is stale or partial.
    Degraded = 3,
}

impl Exit {
    pub fn failing_if(fails: bool) -> Exit {
        if fails { Exit::Broken } else { Exit::Ok }
    }
}

/// Where text wraps. A pipe gets whole sentences, which grep can find.
pub fn width() -> usize {
    let size = io::stdout().is_terminal().then(crossterm::terminal::size).and_then(Result::ok);
    size.map_or(usize::MAX, |(columns, _)| usize::from(columns).clamp(40, 110))
}

/// This terminal, for a report on the repository at `repo`.
pub fn destination(repo: &Path, audience: Audience) -> Destination<'_> {
    Destination { width: width(), repo, audience, warn: |notice| say(format_args!("warning: {notice}")) }
}

/// `doc` as text for this terminal.
pub fn drawn(doc: &Doc) -> String {
    terminal::draw(doc, width())
}

/// Prints a finished report. A reader that has gone away is no error, and the exit code stands.
pub fn print(report: &str) -> Result<()> {
    let written = match anstream::AutoStream::choice(&io::stdout()) {
        // Stripped in one piece, a long report takes one write and not one a line.
        anstream::ColorChoice::Never => io::stdout().write_all(plain(report).as_bytes()),
        _ => anstream::stdout().write_all(report.as_bytes()),
    };
    match written.and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.wrap_err("could not write to standard output"),
    }
}

pub fn print_diff(unified: &str) -> Result<()> {
    print(&drawn(&terminal::diff(unified)))
}

/// Prints one line of a result that may hold untrusted text.
pub fn line(line: impl Display) -> Result<()> {
    print(&format!("{}\n", text::printable(&line.to_string())))
}

/// Prints a report on a change that has landed. Failing to print it must not pass for a failed change.
pub fn print_after_writing(report: &str) {
    if let Err(error) = print(report) {
        say(format_args!("warning: {error:#}; the change was made all the same"));
    }
}

/// The same for one line that may hold untrusted text.
pub fn acknowledge(line: impl Display) {
    print_after_writing(&format!("{}\n", text::printable(&line.to_string())));
}

/// Sends a finished report to `--out`, else to stdout.
pub fn emit(out: Option<&Path>, audience: Audience, report: &str) -> Result<()> {
    let Some(path) = out else { return print(report) };
    std::fs::write(audience.admit(path)?, plain(report))
        .wrap_err_with(|| format!("could not write {}; check --out", path.display()))?;
    say(format_args!("wrote {}", path.display()));
    Ok(())
}

fn plain(report: &str) -> String {
    anstream::adapter::strip_str(report).to_string()
}

/// One line on stderr.
pub fn say(line: impl Display) {
    let _ = writeln!(io::stderr(), "{}", text::printable(&line.to_string()));
}

/// Finished text on stderr, in colour where a terminal wants it.
pub fn say_styled(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

/// A finding in one line on stderr, for a command whose result is something else.
pub fn warn(finding: &Finding) {
    say(text::one_line(&format!("warning: {}: {} {}", finding.name, finding.detail, finding.fix)));
}

/// Says on stderr what is wrong with an inventory, if anything. False if it is broken.
pub fn advise(integrity: &Integrity) -> bool {
    let broken = integrity.status == ReadStatus::Broken;
    if let Some(why) = integrity.explanation() {
        say(format_args!("{}: {why}", if broken { "error" } else { "degraded" }));
    }
    !broken
}

/// Asks a person; only `y` or `yes` agrees. With nobody to ask, the error says to use `flag`.
pub fn confirm(question: &str, flag: &str) -> Result<bool> {
    if !io::stdin().is_terminal() {
        let why = format!("nothing was changed, as there is no terminal to ask on; pass {flag} to go ahead");
        bail!(WrongCall(why));
    }
    let _ = write!(io::stderr(), "{} [y/N] ", text::printable(question));
    let mut answer = String::new();
    io::stdin().lock().read_line(&mut answer)?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}
