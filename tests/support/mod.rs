//! A temporary repository and home, and the real binary run inside them.
// Each test binary uses its own part of this.
#![allow(dead_code)]

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_skillvet");
pub const STORE: &str = "docs/native-surfaces/records.json";
pub const VIEW: &str = "docs/native-surfaces.md";
pub const PAIRS: &str = "docs/native-surfaces/pairs.json";
pub const PIN: &str = "docs/native-surfaces/inventory.json";

pub struct Tree {
    _folder: TempDir,
    /// Holds the other three.
    pub top: PathBuf,
    pub repo: PathBuf,
    pub home: PathBuf,
    /// All of PATH: git, and whatever `program` puts there.
    pub bin: PathBuf,
}

impl Tree {
    pub fn new() -> Tree {
        let folder = TempDir::new().unwrap();
        let top = dunce::canonicalize(folder.path()).unwrap();
        let [repo, home, bin] = ["repo", "home", "bin"].map(|name| top.join(name));
        [&repo, &home, &bin].into_iter().for_each(|folder| fs::create_dir(folder).unwrap());
        #[cfg(unix)]
        std::os::unix::fs::symlink(which::which("git").unwrap(), bin.join("git")).unwrap();
        Tree { _folder: folder, top, repo, home, bin }
    }

    /// From the repository's root; an absolute path stands as it is.
    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.repo.join(path)
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Tree {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn write_json(&self, path: impl AsRef<Path>, value: &Value) -> &Tree {
        self.write(path, format!("{value:#}\n"))
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        let path = self.path(path);
        fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    }

    pub fn json(&self, path: impl AsRef<Path>) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    /// Writes `plugins/PLUGIN/skills/NAME/SKILL.md`.
    pub fn skill(&self, plugin: &str, name: &str, description: &str) -> &Tree {
        self.write(format!("plugins/{plugin}/skills/{name}/SKILL.md"), skill_text(name, description))
    }

    #[cfg(unix)]
    pub fn link(&self, path: impl AsRef<Path>, target: impl AsRef<Path>) -> &Tree {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, path).unwrap();
        self
    }

    /// Puts a shell script on PATH. It finds the usual tools itself.
    #[cfg(unix)]
    pub fn program(&self, name: &str, script: &str) -> PathBuf {
        // Written by a child: a file that this process holds open while another test forks cannot be run.
        let path = self.bin.join(name);
        let text = format!("#!/bin/sh\nPATH=\"$PATH:/usr/bin:/bin\"\n{script}\n");
        let write = r#"printf %s "$1" > "$0" && chmod +x "$0""#;
        assert!(Command::new("sh").args(["-c", write]).arg(&path).arg(text).status().unwrap().success());
        path
    }

    /// For git, which starts skillvet by name as a merge driver and from hooks.
    pub fn put_skillvet_on_path(&self) -> &Tree {
        #[cfg(unix)]
        self.link(self.bin.join("skillvet"), BINARY);
        #[cfg(not(unix))]
        fs::copy(BINARY, self.bin.join("skillvet.exe")).unwrap();
        self
    }

    /// The whole environment of anything run in this tree.
    pub fn environment(&self) -> Vec<(&'static str, PathBuf)> {
        vec![
            ("HOME", self.home.clone()),
            ("PATH", self.bin.clone()),
            ("GIT_CONFIG_NOSYSTEM", "1".into()),
            ("GIT_AUTHOR_NAME", "Test".into()),
            ("GIT_AUTHOR_EMAIL", "test@example.com".into()),
            ("GIT_COMMITTER_NAME", "Test".into()),
            ("GIT_COMMITTER_EMAIL", "test@example.com".into()),
        ]
    }

    pub fn command(&self, args: &[&str]) -> Command {
        self.start(BINARY, args)
    }

    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args))
    }

    /// Runs git in the repository, and fails the test if git fails.
    pub fn git(&self, args: &[&str]) -> String {
        Run::of(&mut self.start(which::which("git").unwrap(), args)).exits(0).stdout
    }

    /// Commits everything, starting a git repository if there is none.
    pub fn commit(&self) -> &Tree {
        self.git(&["init", "--quiet", "--initial-branch=main"]);
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--allow-empty", "--message=Change"]);
        self
    }

    /// Every file of the repository, to show that a command changed nothing.
    pub fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let walk =
            walkdir::WalkDir::new(&self.repo).into_iter().filter_entry(|entry| entry.file_name() != ".git");
        let files = walk.map(Result::unwrap).filter(|entry| entry.file_type().is_file());
        files
            .map(|file| {
                (file.path().strip_prefix(&self.repo).unwrap().to_owned(), fs::read(file.path()).unwrap())
            })
            .collect()
    }

    /// Any program, in this tree's folder and environment.
    pub fn start(&self, program: impl AsRef<Path>, args: &[&str]) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(args).current_dir(&self.repo).env_clear().envs(self.environment()).stdin(Stdio::null());
        command
    }
}

pub fn skill_text(name: &str, description: &str) -> String {
    format!("---\nname: {name}\ndescription: {}\n---\n\n# {name}\n\nDo the work.\n", Value::from(description))
}

/// Fails the test unless `value` fits `reference/schemas/NAME.schema.json`.
#[track_caller]
pub fn assert_fits_schema(name: &str, value: &Value) {
    let path = format!("{}/reference/schemas/{name}.schema.json", env!("CARGO_MANIFEST_DIR"));
    let schema: Value = serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap();
    let validator = jsonschema::validator_for(&schema).unwrap();
    let errors: Vec<String> =
        validator.iter_errors(value).map(|e| format!("{}: {e}", e.instance_path())).collect();
    assert!(errors.is_empty(), "not a {name}: {errors:#?}");
}

#[derive(Debug)]
pub struct Run {
    /// `None` after a signal.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Run {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Run { code: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Run {
        assert_eq!(self.code, Some(code), "{self}");
        self
    }

    /// Fails unless stdout holds `text`.
    #[track_caller]
    pub fn prints(self, text: &str) -> Run {
        assert!(self.stdout.contains(text), "stdout lacks {text:?}{self}");
        self
    }

    /// Fails unless stderr holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Run {
        assert!(self.stderr.contains(text), "stderr lacks {text:?}{self}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}{self}"))
    }

    /// The `findings[]` of JSON output that have this rule.
    #[track_caller]
    pub fn findings(&self, rule: &str) -> Vec<Value> {
        self.json()["findings"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|finding| finding["rule"] == rule)
            .cloned()
            .collect()
    }
}

impl std::fmt::Display for Run {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "\n--- stdout\n{}--- stderr\n{}", self.stdout, self.stderr)
    }
}
