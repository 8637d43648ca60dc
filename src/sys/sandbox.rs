//! Runs an outside program where it finds none of the user's settings, and cannot outstay a timeout.
//!
//! This keeps a well-meaning program from loading hooks, servers and accounts. It is no defence
//! against a hostile one: the file system and the network are as open to it as to us.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use tempfile::TempDir;

use super::timed::{self, Finished, RunError};
use super::{process, shim};

const HOME_VARIABLES: [&str; 8] =
    ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP", "XDG_RUNTIME_DIR"];
/// Nothing starts on Windows without these.
const INHERITED: [&str; 3] = ["SYSTEMROOT", "COMSPEC", "PATHEXT"];
/// Each is set to 1: no telemetry, updates or colour.
const QUIET: [&str; 5] = [
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "DISABLE_AUTOUPDATER",
    "DISABLE_TELEMETRY",
    "DO_NOT_TRACK",
    "NO_COLOR",
];
/// What keeps the hosts besides Claude Code from updating, going online or asking.
const OTHER_HOSTS: [(&str, &str); 5] = [
    ("COPILOT_AUTO_UPDATE", "false"),
    ("COPILOT_OFFLINE", "true"),
    // The only project that Gemini sees is the scratch one.
    ("GEMINI_CLI_TRUST_WORKSPACE", "true"),
    ("OPENCODE_DISABLE_AUTOUPDATE", "1"),
    ("OPENCODE_DISABLE_MODELS_FETCH", "1"),
];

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

    pub fn run(
        &self,
        program: &Path,
        args: &[&str],
        input: &str,
        timeout: Duration,
    ) -> Result<Finished, RunError> {
        timed::run(self.command(program).args(args), input, timeout)
    }

    /// For `program`, as `process::find` gave it, with a cleared environment and telemetry off.
    pub fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.work()).env_clear().envs(process::search_path().map(|path| ("PATH", path)));
        command.envs(HOME_VARIABLES.map(|name| (name, self.home())));
        command.envs(INHERITED.into_iter().filter_map(|name| Some((name, env::var_os(name)?))));
        shim::let_through(&mut command, &self.home());
        command.envs(QUIET.map(|name| (name, "1"))).envs(OTHER_HOSTS);
        command
    }
}
