//! The GitHub command line, run as the user: it needs their login, so it gets their environment.

use std::ffi::OsStr;
use std::fmt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::sys::timed::{self, RunError};
use crate::sys::{git, json, process, text};

const PATIENCE: Duration = Duration::from_secs(60);
/// Room for any advice of gh's, and not for a flood.
const MOST_SAID: usize = 2000;

#[derive(Debug, thiserror::Error)]
pub enum GhError {
    #[error(
        "`gh` is not on PATH; install the GitHub CLI, or do this step by hand and close the unit with --merged-green"
    )]
    Missing,
    #[error("`gh` {0}")]
    Run(RunError),
    #[error("`gh {command}` failed: {said}")]
    Failed { command: &'static str, said: String },
    #[error(
        "`gh {0}` did not print the JSON that was asked for; update gh, or do this step by hand and close the unit with --merged-green"
    )]
    Unintelligible(&'static str),
    #[error(
        "the unit stays open: gh finds no pull request from the branch {0}; open one with `skillvet sweep pr`, or name yours with --pr"
    )]
    NoRequest(String),
    #[error("the unit stays open: its pull request {url} is {fault}")]
    NotDone { url: String, fault: String },
}

/// The branch that a pull request comes from.
pub struct Head {
    pub branch: String,
    /// Set if the branch is in a fork.
    pub fork_owner: Option<String>,
}

impl fmt::Display for Head {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.fork_owner {
            Some(owner) => write!(f, "{owner}:{}", self.branch),
            None => f.write_str(&self.branch),
        }
    }
}

#[derive(Debug, Deserialize)]
pub struct Repository {
    pub url: String,
    pub owner: Owner,
}

#[derive(Debug, Deserialize)]
pub struct Owner {
    #[serde(default)]
    pub login: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, strum::Display)]
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "lowercase")]
pub enum RequestState {
    Open,
    Closed,
    Merged,
}

/// A pull request as `gh pr list` gives it.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ListedRequest {
    pub url: String,
    pub state: RequestState,
    pub base_ref_name: String,
    is_cross_repository: bool,
    head_repository_owner: Option<Owner>,
}

impl ListedRequest {
    pub fn is_from(&self, head: &Head) -> bool {
        let fork_owner = self.head_repository_owner.as_ref().filter(|_| self.is_cross_repository);
        self.is_cross_repository == head.fork_owner.is_some()
            && fork_owner.map(|it| &it.login) == head.fork_owner.as_ref()
    }
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct PullRequest {
    state: RequestState,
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
    fn name(&self) -> &str {
        self.name.as_deref().or(self.context.as_deref()).unwrap_or("a check")
    }

    /// The check's name and result, unless it has passed.
    fn failure(&self) -> Option<String> {
        let conclusion = self.conclusion.as_deref().filter(|result| !result.is_empty());
        let result = conclusion.or(self.state.as_deref()).unwrap_or("PENDING");
        (!["SUCCESS", "NEUTRAL", "SKIPPED"].contains(&result))
            .then(|| format!("{} ({})", self.name(), result.to_lowercase()))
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

    /// The repository at `address`, else the one that gh sends pull requests to.
    pub fn repository(&self, address: Option<&str>) -> Result<Repository, GhError> {
        self.json("repo view", address.as_slice(), "url,owner")
    }

    /// Returns the new pull request's address. With no `base`, it is for the default branch.
    pub fn create(
        &self,
        head: &Head,
        base: Option<&str>,
        title: &str,
        body: &Path,
    ) -> Result<String, GhError> {
        let head = head.to_string();
        let base = base.into_iter().flat_map(|base| ["--base", base]);
        let args = ["--head", &head].into_iter().chain(base).chain(["--title", title, "--body-file"]);
        let printed = self.run("pr create", args.map(OsStr::new).chain([body.as_os_str()]))?;
        Ok(printed.lines().last().unwrap_or_default().trim().to_owned())
    }

    pub fn change_base(&self, url: &str, base: &str) -> Result<(), GhError> {
        self.run("pr edit", [url, "--base", base]).map(drop)
    }

    /// The pull requests from a branch of this name, in any fork: the open ones first, then the newest.
    pub fn requests_from(&self, branch: &str) -> Result<Vec<ListedRequest>, GhError> {
        let fields = "url,state,baseRefName,isCrossRepository,headRepositoryOwner";
        let mut listed: Vec<ListedRequest> =
            self.json("pr list", &["--head", branch, "--state", "all"], fields)?;
        listed.sort_by_key(|request| request.state != RequestState::Open);
        Ok(listed)
    }

    /// `which` is a number or an address. Returns the words for the unit's note.
    pub fn merged_and_green(&self, which: &str) -> Result<String, GhError> {
        let PullRequest { state, url, status_check_rollup } =
            self.json("pr view", &[which], "state,url,statusCheckRollup")?;
        if state != RequestState::Merged {
            return Err(GhError::NotDone { url, fault: format!("{state}, not merged") });
        }
        let checks = self.newest_runs(which, status_check_rollup.unwrap_or_default())?;
        let failures = text::list(checks.iter().filter_map(StatusCheck::failure));
        match checks.len() {
            _ if !failures.is_empty() => {
                Err(GhError::NotDone { url, fault: format!("merged but not green: {failures}") })
            }
            0 => Ok(format!("{url} merged, with no checks to pass")),
            count => Ok(format!("{url} merged, with {} green", text::count(count, "check"))),
        }
    }

    /// The rollup has every run of a check. Only `pr checks` knows which event started each, and so
    /// whether a later run takes the place of one that failed.
    fn newest_runs(&self, which: &str, rollup: Vec<StatusCheck>) -> Result<Vec<StatusCheck>, GhError> {
        let ran_again =
            |check: &StatusCheck| rollup.iter().filter(|it| it.name() == check.name()).count() > 1;
        if !rollup.iter().any(|check| check.failure().is_some() && ran_again(check)) {
            return Ok(rollup);
        }
        let newest: Vec<StatusCheck> = self.json("pr checks", &[which], "name,state")?;
        Ok(if newest.is_empty() { rollup } else { newest })
    }

    fn json<T: DeserializeOwned>(
        &self,
        command: &'static str,
        args: &[&str],
        fields: &str,
    ) -> Result<T, GhError> {
        let printed = self.run(command, [args, &["--json", fields]].concat())?;
        json::parse(Path::new("gh"), &printed).map_err(|_| GhError::Unintelligible(command))
    }

    fn run(
        &self,
        name: &'static str,
        args: impl IntoIterator<Item: AsRef<OsStr>>,
    ) -> Result<String, GhError> {
        let mut command = Command::new(&self.program);
        command.args(name.split(' ')).args(args).current_dir(self.repo);
        command.env("GH_PROMPT_DISABLED", "1").env("NO_COLOR", "1");
        command.env_remove("CLICOLOR_FORCE").env_remove("GH_FORCE_TTY");
        // gh starts git, which it must not find in the audited tree either.
        command.envs(process::search_path_outside(&git::audited_tree(self.repo)).map(|path| ("PATH", path)));
        let finished = timed::run(&mut command, "", PATIENCE).map_err(GhError::Run)?;
        if !finished.status.success() {
            let said: String = finished.stderr.trim().chars().take(MOST_SAID).collect();
            let said = if said.is_empty() { finished.status.to_string() } else { said };
            return Err(GhError::Failed { command: name, said });
        }
        Ok(finished.stdout)
    }
}
