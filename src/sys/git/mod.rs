//! The one place that starts git.
//!
//! Outside a work tree, or with no git installed, a caller goes on without it. Whatever else git
//! objects to is an error in git's own words.

pub mod commit;
pub mod history;

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, thread};

use super::process::{self, Group};
use super::{limits, text, text_file};

/// Git sets these for a hook. They describe the hook's folder, and mislead a git started in another.
const HOOK_VARIABLES: [&str; 6] =
    ["GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"];
/// These would change what the paths that we give to git mean.
const PATHSPEC_VARIABLES: [&str; 4] =
    ["GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"];
/// How long git's last words may take to arrive. A hook's background job can hold the pipe for ever.
const LAST_WORDS: Duration = Duration::from_millis(200);

#[derive(Debug, thiserror::Error)]
pub enum GitError {
    #[error("there is no git on PATH outside this repository; install it, or put it on PATH")]
    NotInstalled,
    #[error("could not start git: {0}")]
    Start(io::Error),
    #[error("`git {command}` failed in {}: {message}", folder.display())]
    Failed { command: String, folder: PathBuf, message: String },
    #[error(
        "{0}: git has it as unmerged, so nothing was committed; resolve the conflict and `git add` it first"
    )]
    Unmerged(String),
    #[error("{path}:{line}: a merge-conflict marker, so nothing was committed; resolve the conflict first")]
    ConflictMarkers { path: String, line: usize },
    #[error("nothing was committed, as only a commit inside their submodule can take these; make that one first: {}", text::list(.0))]
    InSubmodule(Vec<String>),
}

/// Git, as run in one folder.
#[derive(Clone, Debug)]
pub struct Git {
    program: PathBuf,
    folder: PathBuf,
}

impl Git {
    /// `folder` is a real path. A program inside the audited tree is never taken for git.
    pub fn at(folder: &Path) -> Result<Git, GitError> {
        let audited = audited_tree(folder);
        let found = which::which_in_global("git", process::search_path_outside(&audited));
        let program = found.into_iter().flatten().find(|program| !process::is_inside(program, &audited));
        Ok(Git { program: program.ok_or(GitError::NotInstalled)?, folder: folder.to_owned() })
    }

    /// `None` outside a work tree, or with no git to ask.
    pub fn of_work_tree(folder: &Path) -> Option<Git> {
        // In a linked worktree or a submodule, `.git` is a file. An empty folder of that name is nothing to git.
        let is_top = |above: &Path| above.join(".git").is_file() || above.join(".git/HEAD").exists();
        folder.ancestors().any(is_top).then(|| Git::at(folder).ok()).flatten()
    }

    /// Returns what git printed.
    pub fn run(&self, args: &[&str]) -> Result<String, GitError> {
        let output = self.output(args)?;
        if !output.status.success() {
            return Err(self.failure(args, &output.stderr));
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// For a command that exits 1 to say no, which gives `None`.
    pub fn ask(&self, args: &[&str]) -> Result<Option<String>, GitError> {
        let output = self.output(args)?;
        match output.status.code() {
            Some(0) => Ok(Some(String::from_utf8_lossy(&output.stdout).trim_end().to_owned())),
            Some(1) => Ok(None),
            _ => Err(self.failure(args, &output.stderr)),
        }
    }

    /// The paths that a command with `-z` lists.
    pub fn paths(&self, args: &[&str]) -> Result<Vec<PathBuf>, GitError> {
        Ok(self.run(args)?.split_terminator('\0').map(PathBuf::from).collect())
    }

    /// The submodules below this folder, checked out or not.
    pub fn submodules(&self) -> Result<Vec<PathBuf>, GitError> {
        let index = self.run(&["ls-files", "-z", "--stage"])?;
        let links = index.split('\0').filter_map(|entry| entry.strip_prefix("160000 ")?.split_once('\t'));
        Ok(links.map(|(_, path)| path.into()).collect())
    }

    /// For a command that may run a hook or ask for a passphrase. What it says is shown as it comes,
    /// and the person can answer.
    pub fn run_on_terminal(&self, args: &[&str]) -> Result<(), GitError> {
        let mut command = self.command(args);
        command.stdin(Stdio::inherit()).stdout(io::stderr()).stderr(Stdio::piped());
        let (mut child, _watched) =
            process::start(&mut command, Group::Foreground).map_err(GitError::Start)?;
        let (heard, said) = mpsc::channel();
        if let Some(mut stderr) = child.stderr.take() {
            thread::spawn(move || {
                let mut buffer = [0; 4096];
                while let Ok(length @ 1..) = stderr.read(&mut buffer) {
                    let _ = io::stderr().write_all(&buffer[..length]);
                    let _ = heard.send(buffer[..length].to_vec());
                }
            });
        }
        let status = child.wait().map_err(GitError::Start)?;
        let deadline = Instant::now() + LAST_WORDS;
        let next = || said.recv_timeout(deadline.checked_duration_since(Instant::now())?).ok();
        let said: Vec<u8> = std::iter::from_fn(next).flatten().collect();
        if status.success() { Ok(()) } else { Err(self.failure(args, &said)) }
    }

    /// The short id of the last commit; `None` before the first.
    pub fn head(&self) -> Result<Option<String>, GitError> {
        self.ask(&["rev-parse", "--verify", "--quiet", "--short", "HEAD"])
    }

    /// Whether git would leave `path` out of every commit. A tracked file is never ignored.
    pub fn ignores(&self, path: &Path) -> Result<bool, GitError> {
        Ok(self.ask(&["check-ignore", "--quiet", "--", &path.to_string_lossy()])?.is_some())
    }

    /// Whether the index holds this file as it is on disk, as it does after `git add` or a commit.
    pub fn has_recorded(&self, path: &Path) -> Result<bool, GitError> {
        let path = path.to_string_lossy();
        let is_tracked = !self.run(&["--literal-pathspecs", "ls-files", "--", &path])?.is_empty();
        Ok(is_tracked && self.ask(&["--literal-pathspecs", "diff", "--quiet", "--", &path])?.is_some())
    }

    fn output(&self, args: &[&str]) -> Result<Output, GitError> {
        let mut command = self.command(args);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (child, _watched) = process::start(&mut command, Group::Foreground).map_err(GitError::Start)?;
        child.wait_with_output().map_err(GitError::Start)
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(&self.program);
        // A repository's config could otherwise name a program for a mere listing to run.
        command.args(["-c", "core.fsmonitor=false", "--no-optional-locks"]).args(args);
        command.current_dir(&self.folder).envs(process::search_path().map(|path| ("PATH", path)));
        HOOK_VARIABLES.iter().chain(&PATHSPEC_VARIABLES).for_each(|name| _ = command.env_remove(name));
        command
    }

    fn failure(&self, args: &[&str], said: &[u8]) -> GitError {
        let said = String::from_utf8_lossy(said).trim().to_owned();
        GitError::Failed {
            command: args.iter().find(|arg| !arg.starts_with('-')).copied().unwrap_or_default().to_owned(),
            folder: self.folder.clone(),
            message: if said.is_empty() { "it gave no reason".to_owned() } else { said },
        }
    }
}

/// The top of the work tree that holds `folder`, found without starting git. Any `.git` counts here, even an
/// empty folder, which `Git::of_work_tree` passes over.
pub fn work_tree(folder: &Path) -> Option<PathBuf> {
    folder.ancestors().find(|above| above.join(".git").exists()).map(Path::to_owned)
}

/// The main checkout of the linked worktree whose top is `top`, found without starting git.
pub fn main_checkout(top: &Path) -> Option<PathBuf> {
    let read = |path: PathBuf| text_file::read(&path, limits::TEXT_BYTES).ok().map(|file| file.text);
    let own = top.join(read(top.join(".git"))?.strip_prefix("gitdir:")?.trim());
    let common = dunce::canonicalize(own.join(read(own.join("commondir"))?.trim())).ok()?;
    common.parent().filter(|_| common.ends_with(".git")).map(Path::to_owned)
}

/// The tree whose files are not to be run: the work tree around `folder`, unless that is a
/// repository of dotfiles, which holds the user's own programs.
pub fn audited_tree(folder: &Path) -> PathBuf {
    let holds_home = |top: &PathBuf| env::home_dir().is_some_and(|home| process::is_inside(&home, top));
    work_tree(folder).filter(|top| !holds_home(top)).unwrap_or_else(|| folder.to_owned())
}

/// Whether git started this process, by way of a hook, for a commit that is being made.
pub fn is_committing() -> bool {
    env::var_os("GIT_INDEX_FILE").is_some()
}
