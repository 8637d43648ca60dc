//! A machine to turn skills and plugins off on, and the check that each switch can be undone.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::machine::{CLONE, Machine, SETTINGS};
use crate::support::{Run, Tree};

pub const LOCAL: &str = ".claude/settings.local.json";

/// A personal skill `tidy` and a project skill `deploy`, with no settings at all.
pub fn machine() -> Tree {
    let tree = Tree::new();
    tree.personal("tidy", "Tidies the imports.").project("deploy", "Ships the site.");
    tree
}

pub trait Switches {
    /// Runs the words of `line`.
    fn typed(&self, line: &str) -> Run;
    /// Runs `line` with `--yes`, which has to succeed.
    fn switch(&self, line: &str) -> Run;
    /// Runs `line`, then the command that it prints to undo it, which has to bring back every byte.
    fn undoes(&self, line: &str) -> Run;
    fn user_settings(&self) -> Value;
    /// Installs a plugin with one skill, `sweep`, from a marketplace that Claude Code knows.
    fn plugin(&self, id: &str) -> PathBuf;
    /// Every file and link outside git's folder and our own.
    fn everything(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>>;
}

impl Switches for Tree {
    fn typed(&self, line: &str) -> Run {
        self.run(&Vec::from_iter(line.split(' ')))
    }

    #[track_caller]
    fn switch(&self, line: &str) -> Run {
        self.typed(&format!("{line} --yes")).exits(0)
    }

    #[track_caller]
    fn undoes(&self, line: &str) -> Run {
        let before = self.everything();
        let run = self.switch(line);
        assert_ne!(self.everything(), before, "{run}");
        let undo = run.stdout.lines().find_map(|line| line.strip_prefix("to undo: skillvet "));
        let mut words = shlex::split(undo.unwrap_or_else(|| panic!("no undo{run}"))).unwrap();
        words.insert(1, "--yes".into());
        let undone = self.run(&Vec::from_iter(words.iter().map(String::as_str))).exits(0);
        assert!(self.everything() == before, "{run}{undone}");
        run
    }

    fn user_settings(&self) -> Value {
        self.json(self.at_home(SETTINGS))
    }

    fn plugin(&self, id: &str) -> PathBuf {
        let (name, marketplace) = id.split_once('@').unwrap();
        let clone = self.at_home(CLONE).with_file_name(marketplace);
        let source = json!({ "source": "github", "repo": "someone/plugins" });
        self.edit(self.at_home(".claude/plugins/known_marketplaces.json"), |known| {
            known[marketplace] = json!({ "source": source, "installLocation": clone });
        });
        self.edit(clone.join(".claude-plugin/marketplace.json"), |listing| {
            let mut plugins = listing["plugins"].as_array().cloned().unwrap_or_default();
            plugins.push(json!({ "name": name, "source": source }));
            *listing = json!({ "name": marketplace, "owner": { "name": "Test" }, "plugins": plugins });
        });
        let folder = self.install(id);
        self.skill_at(folder.join("skills/sweep"), "Sweeps the floor.");
        folder
    }

    fn everything(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let is_read = |entry: &walkdir::DirEntry| entry.file_name() != ".git" && entry.path() != self.bin;
        let all = walkdir::WalkDir::new(&self.top).into_iter().filter_entry(is_read).map(Result::unwrap);
        all.filter(|entry| !entry.file_type().is_dir())
            .map(|entry| {
                (
                    entry.path().to_owned(),
                    entry.file_type().is_file().then(|| fs::read(entry.path()).unwrap()),
                )
            })
            .collect()
    }
}
