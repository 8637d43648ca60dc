//! Runs an outside program where it finds none of the user's settings, and cannot outstay a timeout.
//!
//! This keeps a well-meaning program from loading hooks, servers and accounts. It is no defence
//! against a hostile one: the file system and the network are as open to it as to us.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{env, io};

use tempfile::TempDir;
use wait_timeout::ChildExt;

use super::process::{self, Group};
use super::text;

const OUTPUT_BYTES: u64 = 32 << 20;
/// How often the size of the output is looked at.
const WATCH: Duration = Duration::from_millis(100);
const HOME_VARIABLES: [&str; 8] =
    ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP", "XDG_RUNTIME_DIR"];
/// Nothing starts on Windows without these.
const INHERITED: [&str; 3] = ["SYSTEMROOT", "COMSPEC", "PATHEXT"];
const QUIET: [&str; 5] = [
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "DISABLE_AUTOUPDATER",
    "DISABLE_TELEMETRY",
    "DO_NOT_TRACK",
    "NO_COLOR",
];

/// Each reads on from the program's name.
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
        match self.stderr.lines().rfind(|line| !line.trim().is_empty()) {
            Some(said) => {
                format!("{}: {}", self.status, text::one_line(said).chars().take(200).collect::<String>())
            }
            None => self.status.to_string(),
        }
    }
}

/// A scratch home that lasts as long as this value.
pub struct Sandbox {
    folder: TempDir,
}

impl Sandbox {
    pub fn new() -> Result<Sandbox, RunError> {
        let folder = tempfile::Builder::new().prefix("skillvet-").tempdir().map_err(RunError::Scratch)?;
        let sandbox = Sandbox { folder };
        fs::create_dir_all(sandbox.work()).map_err(RunError::Scratch)?;
        Ok(sandbox)
    }

    pub fn home(&self) -> PathBuf {
        self.folder.path().join("home")
    }

    /// The empty working folder. It is inside the home, where a search for project settings stops.
    pub fn work(&self) -> PathBuf {
        self.home().join("work")
    }

    /// `program`, as `process::find` gave it, with a cleared environment and telemetry off. Add its arguments, then `run` it.
    pub fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.work()).env_clear().envs(process::search_path().map(|path| ("PATH", path)));
        command.envs(HOME_VARIABLES.map(|name| (name, self.home())));
        command.envs(INHERITED.into_iter().filter_map(|name| Some((name, env::var_os(name)?))));
        command.envs(QUIET.map(|name| (name, "1")));
        command
    }

    /// Runs `command` on `input`. Nothing that it started is left running afterwards.
    pub fn run(&self, command: &mut Command, input: &str, timeout: Duration) -> Result<Finished, RunError> {
        // Files and not pipes: a pipe fills up, and a grandchild can hold one open for ever.
        let [stdin, stdout, stderr] = ["stdin", "stdout", "stderr"].map(|name| self.folder.path().join(name));
        let mut connect = || -> io::Result<()> {
            fs::write(&stdin, input)?;
            command.stdin(File::open(&stdin)?).stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
            Ok(())
        };
        connect().map_err(RunError::Scratch)?;
        let (mut child, _watched) = process::start(command, Group::Background).map_err(RunError::Start)?;
        let status = wait(&mut child, timeout, [&stdout, &stderr]);
        stop(&mut child);
        let read = |path| {
            fs::read(path)
                .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
                .map_err(RunError::Scratch)
        };
        Ok(Finished { status: status?, stdout: read(stdout)?, stderr: read(stderr)? })
    }
}

fn wait(child: &mut Child, timeout: Duration, outputs: [&Path; 2]) -> Result<ExitStatus, RunError> {
    let started = Instant::now();
    loop {
        let status = child.wait_timeout(WATCH).map_err(RunError::Start)?;
        if outputs.iter().any(|path| fs::metadata(path).is_ok_and(|file| file.len() > OUTPUT_BYTES)) {
            return Err(RunError::Flooded);
        }
        match status {
            Some(status) => return Ok(status),
            None if started.elapsed() >= timeout => return Err(RunError::TimedOut(timeout)),
            None => {}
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
