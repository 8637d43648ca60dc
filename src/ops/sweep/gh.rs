//! The GitHub command line, run as the user: it needs their login, so it gets their environment.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde::Deserialize;

use crate::sys::timed::{self, RunError};
use crate::sys::{git, json, process, text};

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
    #[error("the unit stays open: its pull request {url} is {fault}")]
    NotDone { url: String, fault: String },
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PullRequest {
    /// `OPEN`, `CLOSED` or `MERGED`.
    state: String,
    #[serde(default)]
    url: String,
    /// Required, so that a missing list is never taken for a green one.
    #[serde(deserialize_with = "Option::deserialize")]
    status_check_rollup: Option<Vec<StatusCheck>>,
}

/// A check run has `name` and `conclusion`; a commit status has `context` and `state`.
#[derive(Debug, Deserialize)]
struct StatusCheck {
    name: Option<String>,
    context: Option<String>,
    conclusion: Option<String>,
    state: Option<String>,
}

impl StatusCheck {
    /// The check's name and result, unless it has passed.
    fn failure(&self) -> Option<String> {
        let conclusion = self.conclusion.as_deref().filter(|result| !result.is_empty());
        let result = conclusion.or(self.state.as_deref()).unwrap_or("PENDING");
        let name = self.name.as_deref().or(self.context.as_deref()).unwrap_or("a check");
        (!["SUCCESS", "NEUTRAL", "SKIPPED"].contains(&result))
            .then(|| format!("{name} ({})", result.to_lowercase()))
    }
}

impl PullRequest {
    /// Returns the words for the unit's note.
    pub fn merged_and_green(self) -> Result<String, GhError> {
        let (url, checks) = (self.url, self.status_check_rollup.unwrap_or_default());
        let failures = text::list(checks.iter().filter_map(StatusCheck::failure));
        let fault = match checks.len() {
            _ if self.state != "MERGED" => format!("{}, not merged", self.state.to_lowercase()),
            _ if !failures.is_empty() => format!("merged but not green: {failures}"),
            0 => return Ok(format!("{url} merged, with no checks to pass")),
            count => return Ok(format!("{url} merged, with {} green", text::count(count, "check"))),
        };
        Err(GhError::NotDone { url, fault })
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
        command.env("GH_PROMPT_DISABLED", "1").env("NO_COLOR", "1");
        command.env_remove("CLICOLOR_FORCE").env_remove("GH_FORCE_TTY");
        // gh starts git, which it must not find in the audited tree either.
        command.envs(process::search_path_outside(&git::audited_tree(self.repo)).map(|path| ("PATH", path)));
        let finished = timed::run(&mut command, "", PATIENCE).map_err(GhError::Run)?;
        if !finished.status.success() {
            return Err(GhError::Failed { verb, ending: finished.ending() });
        }
        Ok(finished.stdout)
    }
}
