//! The GitHub command line, run as the user: it needs their login, so it gets their environment.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde::Deserialize;

use crate::sys::process::{self, timeout};
use crate::sys::sandbox::{RunError, Sandbox};
use crate::sys::{git, json};

const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Debug, thiserror::Error)]
pub enum GhError {
    #[error(
        "`gh` is not on PATH; install the GitHub CLI, or do this step by hand and close the unit with --merged-green"
    )]
    Missing,
    #[error("`gh` {0}")]
    Run(RunError),
    #[error("`gh pr {verb}` failed ({ending})")]
    Failed { verb: &'static str, ending: String },
    #[error(
        "`gh pr view` did not print the JSON that was asked for; update gh, or close the unit with --merged-green"
    )]
    Unintelligible,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PullRequest {
    /// `OPEN`, `CLOSED` or `MERGED`.
    pub state: String,
    #[serde(default)]
    pub url: String,
    /// Required, so that a missing list is never taken for a green one.
    #[serde(deserialize_with = "Option::deserialize")]
    status_check_rollup: Option<Vec<Check>>,
}

/// A check run has `name` and `conclusion`; a commit status has `context` and `state`.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Check {
    name: Option<String>,
    context: Option<String>,
    conclusion: Option<String>,
    state: Option<String>,
}

impl PullRequest {
    pub fn checks(&self) -> usize {
        self.status_check_rollup.as_ref().map_or(0, Vec::len)
    }

    /// Each check that has not passed, with its result.
    pub fn not_green(&self) -> Vec<String> {
        let unpassed = self.status_check_rollup.iter().flatten().filter_map(|check| {
            let result = check
                .conclusion
                .as_deref()
                .filter(|result| !result.is_empty())
                .or(check.state.as_deref())
                .unwrap_or("PENDING");
            let name = check.name.as_deref().or(check.context.as_deref()).unwrap_or("a check");
            (!["SUCCESS", "NEUTRAL", "SKIPPED"].contains(&result))
                .then(|| format!("{name} ({})", result.to_lowercase()))
        });
        unpassed.collect()
    }
}

pub struct Gh<'a> {
    program: std::path::PathBuf,
    repo: &'a Path,
}

impl<'a> Gh<'a> {
    pub fn find(repo: &'a Path) -> Result<Gh<'a>, GhError> {
        Ok(Gh { program: process::find(Path::new("gh")).ok_or(GhError::Missing)?, repo })
    }

    /// Returns the new pull request's address.
    pub fn create(&self, branch: &str, title: &str, body: &Path) -> Result<String, GhError> {
        let args = ["--head", branch, "--title", title, "--body-file"].map(OsStr::new);
        let printed = self.run("create", &[&args[..], &[body.as_os_str()]].concat())?;
        Ok(printed.lines().last().unwrap_or_default().trim().to_owned())
    }

    /// `which` is a branch, a number or an address.
    pub fn view(&self, which: &str) -> Result<PullRequest, GhError> {
        let printed = self.run("view", &[which, "--json", "state,url,statusCheckRollup"].map(OsStr::new))?;
        json::parse(Path::new("gh"), &printed).map_err(|_| GhError::Unintelligible)
    }

    fn run(&self, verb: &'static str, args: &[&OsStr]) -> Result<String, GhError> {
        let mut command = Command::new(&self.program);
        command.args(["pr", verb]).args(args).current_dir(self.repo);
        command
            .env("GH_PROMPT_DISABLED", "1")
            .env("NO_COLOR", "1")
            .env_remove("CLICOLOR_FORCE")
            .env_remove("GH_FORCE_TTY");
        // gh starts git, which it must not find in the audited tree either.
        command.envs(process::search_path_outside(&git::audited_tree(self.repo)).map(|path| ("PATH", path)));
        let finished = Sandbox::new()
            .and_then(|scratch| scratch.run(&mut command, "", timeout(PATIENCE)))
            .map_err(GhError::Run)?;
        match finished.status.success() {
            true => Ok(finished.stdout),
            false => Err(GhError::Failed { verb, ending: finished.ending() }),
        }
    }
}
