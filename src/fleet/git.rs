//! The one place that starts git.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

#[derive(Debug, thiserror::Error)]
pub enum GitError {
    #[error("could not start git: {0}; install it, or put it on PATH")]
    Start(io::Error),
    #[error("`git {command}` failed: {message}")]
    Failed { command: String, message: String },
}

/// Runs git in `folder` and returns what it printed.
pub fn run(folder: &Path, args: &[&str]) -> Result<String, GitError> {
    let output = Command::new("git")
        // A repository's config could otherwise name a program for a mere listing to run.
        .args(["-c", "core.fsmonitor=false", "--no-optional-locks"])
        .args(args)
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .map_err(GitError::Start)?;
    if !output.status.success() {
        let said = if output.stderr.is_empty() { &output.stdout } else { &output.stderr };
        return Err(GitError::Failed {
            command: args.iter().find(|arg| !arg.starts_with('-')).copied().unwrap_or_default().to_owned(),
            message: String::from_utf8_lossy(said).trim().to_owned(),
        });
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The top of the work tree that holds `folder`, found without starting git.
pub fn work_tree(folder: &Path) -> Option<PathBuf> {
    folder.ancestors().find(|above| above.join(".git").exists()).map(Path::to_owned)
}

/// Whether git would leave `path` out of every commit. A tracked file is never ignored.
pub fn ignores(folder: &Path, path: &Path) -> bool {
    run(folder, &["check-ignore", "--quiet", "--", &path.to_string_lossy()]).is_ok()
}
