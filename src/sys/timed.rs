//! Runs an outside program for a limited time, and keeps what it prints.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

use super::process::{self, Group};
use super::text;

const OUTPUT_BYTES: u64 = 32 << 20;
/// How often the size of the output is looked at.
const WATCH: Duration = Duration::from_millis(100);

/// Each message is worded to follow the program's name.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error("could not be given a scratch folder ({0})")]
    Scratch(io::Error),
    #[error("could not be started ({0})")]
    Start(io::Error),
    #[error("did not finish within {} s, so it timed out and was stopped", .0.as_secs_f64())]
    TimedOut(Duration),
    #[error("printed more than {} MiB and was stopped", OUTPUT_BYTES >> 20)]
    Flooded,
}

#[derive(Debug)]
pub struct Finished {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    /// How it ended and its last words, for a message about a run that was of no use.
    pub fn ending(&self) -> String {
        let said = self.stderr.lines().rfind(|line| !line.trim().is_empty());
        let said = said.map(|said| text::one_line(said).chars().take(200).collect::<String>());
        said.map_or_else(|| self.status.to_string(), |said| format!("{}: {said}", self.status))
    }
}

/// Runs `command` on `input`. Nothing that it started is left running afterwards.
pub fn run(command: &mut Command, input: &str, timeout: Duration) -> Result<Finished, RunError> {
    run_until(command, input, None, timeout)
}

/// The same, but a short `input` is kept open until what the program has printed passes `is_done`.
pub fn converse(
    command: &mut Command,
    input: &str,
    is_done: &dyn Fn(&str) -> bool,
    timeout: Duration,
) -> Result<Finished, RunError> {
    run_until(command, input, Some(is_done), timeout)
}

fn run_until(
    command: &mut Command,
    input: &str,
    is_done: Option<&dyn Fn(&str) -> bool>,
    timeout: Duration,
) -> Result<Finished, RunError> {
    // Files and not pipes: a pipe fills up, and a grandchild can hold one open for ever.
    let folder = tempfile::Builder::new().prefix("skillvet-").tempdir().map_err(RunError::Scratch)?;
    let [stdin, stdout, stderr] = ["stdin", "stdout", "stderr"].map(|name| folder.path().join(name));
    let mut connect = || -> io::Result<()> {
        fs::write(&stdin, input)?;
        let source = if is_done.is_some() { Stdio::piped() } else { File::open(&stdin)?.into() };
        command.stdin(source).stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
        Ok(())
    };
    connect().map_err(RunError::Scratch)?;
    let (mut child, _watched) = process::start(command, Group::Background).map_err(RunError::Start)?;
    let mut pipe = child.stdin.take();
    // A program that has already ended takes no input, and its status says why.
    pipe.iter_mut().for_each(|pipe| _ = pipe.write_all(input.as_bytes()));
    let read = |path| Ok(String::from_utf8_lossy(&fs::read(path).map_err(RunError::Scratch)?).into_owned());
    let close_when_done =
        || _ = pipe.take_if(|_| read(&stdout).is_ok_and(|said| is_done.is_some_and(|it| it(&said))));
    let status = wait(&mut child, process::timeout(timeout), [&stdout, &stderr], close_when_done);
    stop(&mut child);
    Ok(Finished { status: status?, stdout: read(&stdout)?, stderr: read(&stderr)? })
}

fn wait(
    child: &mut Child,
    timeout: Duration,
    outputs: [&Path; 2],
    mut meanwhile: impl FnMut(),
) -> Result<ExitStatus, RunError> {
    let started = Instant::now();
    loop {
        let status = child.wait_timeout(WATCH).map_err(RunError::Start)?;
        if outputs.iter().any(|path| fs::metadata(path).is_ok_and(|file| file.len() > OUTPUT_BYTES)) {
            return Err(RunError::Flooded);
        }
        match status {
            Some(status) => return Ok(status),
            None if started.elapsed() >= timeout => return Err(RunError::TimedOut(timeout)),
            None => meanwhile(),
        }
    }
}

/// Each step fails harmlessly where there is nothing left to stop.
fn stop(child: &mut Child) {
    // On Unix a program's group outlives it. On Windows its id may by then be another's.
    if cfg!(unix) || matches!(child.try_wait(), Ok(None)) {
        process::stop(child.id(), Group::Background);
    }
    let _ = child.kill();
    let _ = child.wait();
}
