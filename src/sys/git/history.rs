//! Files as earlier commits have them, read through one git process.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use rustc_hash::FxHashMap;

use super::{Git, GitError};
use crate::sys::process::{self, Group, Watched};
use crate::sys::{limits, text, text_file};

/// The commits that changed some files, each with the nearest such commits before it.
#[derive(Debug, Default)]
pub struct Ancestry {
    pub newest: Option<String>,
    parents: FxHashMap<String, Vec<String>>,
}

impl Ancestry {
    pub fn parents(&self, commit: &str) -> &[String] {
        self.parents.get(commit).map_or(&[], Vec::as_slice)
    }
}

pub struct CommittedFiles {
    git: Git,
    child: Child,
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
    _watched: Watched,
}

impl Git {
    /// The history of the files that fit `glob`, which is from this folder. Fails before the first commit.
    pub fn ancestry(&self, glob: &str) -> Result<Ancestry, GitError> {
        let pathspec = format!(":(glob){glob}");
        let listed = self.run(&["rev-list", "--parents", "--topo-order", "HEAD", "--", &pathspec])?;
        let mut ancestry = Ancestry::default();
        for mut ids in listed.lines().map(|line| line.split(' ').map(str::to_owned)) {
            let Some(commit) = ids.next() else { continue };
            ancestry.newest.get_or_insert_with(|| commit.clone());
            ancestry.parents.insert(commit, ids.collect());
        }
        Ok(ancestry)
    }

    /// For each file that fits `glob`, the last commit that changed a line of it with `words` in it.
    pub fn last_changes_of(&self, words: &str, glob: &str) -> Result<FxHashMap<PathBuf, String>, GitError> {
        const LOG: &str = "log -z --format=/%H --name-only --relative --no-renames --first-parent -m --no-textconv --no-show-signature";
        let mut last = FxHashMap::default();
        // A partial clone would go to the network for the files of each commit.
        if self.head()?.is_none()
            || self.ask(&["config", "--get-regexp", r"^remote\..*\.promisor$"])?.is_some()
        {
            return Ok(last);
        }
        let (search, pathspec) = (format!("-G{words}"), format!(":(glob){glob}"));
        let listed = self.run(&Vec::from_iter(LOG.split(' ').chain([&search, "HEAD", "--", &pathspec])))?;
        let mut commit = "";
        for field in listed.split('\0').map(|field| field.trim_start_matches('\n')) {
            match field.strip_prefix('/') {
                Some(id) => commit = id,
                None => _ = last.entry(field.into()).or_insert_with(|| commit.to_owned()),
            }
        }
        Ok(last)
    }

    /// The files below this folder that differ between `commit` and the last one.
    pub fn changed_since(&self, commit: &str) -> Result<Vec<PathBuf>, GitError> {
        self.paths(&["diff-tree", "-r", "-z", "--name-only", "--relative", commit, "HEAD"])
    }

    pub fn committed_files(&self) -> Result<CommittedFiles, GitError> {
        let mut command = self.command(&["cat-file", "--batch"]);
        // A partial clone would otherwise go to the network for a file that it lacks.
        command.env("GIT_NO_LAZY_FETCH", "1");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let (mut child, _watched) =
            process::start(&mut command, Group::Foreground).map_err(GitError::Start)?;
        let (requests, answers) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        Ok(CommittedFiles { git: self.clone(), child, requests, answers: BufReader::new(answers), _watched })
    }
}

impl CommittedFiles {
    /// `path` is from git's folder. `None` where the commit has no such file, or one past the limit.
    pub fn text(&mut self, commit: &str, path: &Path) -> Result<Option<String>, GitError> {
        let object = format!("{commit}:./{}", text::slashed(path));
        if object.contains('\n') {
            return Ok(None);
        }
        let bytes = self.read(&object);
        let bytes = bytes
            .map_err(|cause| self.git.failure(&["cat-file"], format!("{object}: {cause}").as_bytes()))?;
        Ok(bytes.map(|bytes| text_file::decode(&bytes).text))
    }

    fn read(&mut self, object: &str) -> io::Result<Option<Vec<u8>>> {
        self.requests.write_all(format!("{object}\n").as_bytes())?;
        let mut header = String::new();
        if self.answers.read_line(&mut header)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        // Either `ID TYPE SIZE`, or the request and a word such as `missing`.
        let size = header.trim_end().rsplit(' ').next().and_then(|size| size.parse::<u64>().ok());
        let Some(size) = size else { return Ok(None) };
        let (mut content, mut bytes) = (self.answers.by_ref().take(size + 1), Vec::new());
        if size > limits::JSON_BYTES {
            return io::copy(&mut content, &mut io::sink()).map(|_| None);
        }
        content.read_to_end(&mut bytes)?;
        bytes.pop();
        Ok(Some(bytes))
    }
}

impl Drop for CommittedFiles {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
