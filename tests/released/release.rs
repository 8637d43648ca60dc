//! A frozen release and its scenarios.
//!
//! A scenario is two archives. `NAME.given.txt` holds invented files, and its preamble names the audits
//! whose findings were accepted. `NAME.written.txt` holds each file that the release then wrote or
//! changed, and its preamble lists the acceptances that each audit showed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::archive::{Archive, ArchivedFile};
use crate::listing::{self, Section};
use crate::placeholders;
use crate::support::{Run, Tree};

pub struct Release {
    pub folder: PathBuf,
}

impl Release {
    pub fn named(version: &str) -> Release {
        Release { folder: releases_folder().join(version) }
    }

    pub fn all() -> Vec<Release> {
        let names = names_in(&releases_folder());
        let versions = names.iter().filter(|name| name.starts_with(|c: char| c.is_ascii_digit()));
        versions.map(|version| Release::named(version)).collect()
    }

    pub fn file_names(&self) -> Vec<String> {
        names_in(&self.folder)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.join(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn listing(&self, name: &str) -> Vec<Section> {
        listing::parse(&self.read(name))
    }

    pub fn acceptable_rules(&self) -> Vec<String> {
        self.listing("rules.txt").into_iter().find(|group| group.heading == "acceptable").unwrap().lines
    }

    pub fn scenario_names(&self) -> Vec<String> {
        self.file_names().iter().filter_map(|name| name.strip_suffix(".given.txt")).map(Into::into).collect()
    }

    pub fn scenario(&self, name: &str) -> Scenario {
        let archive = |part| Archive::parse(&self.read(&format!("{name}.{part}.txt")));
        Scenario { name: name.to_owned(), given: archive("given"), written: archive("written") }
    }

    /// Every scenario, including those that this system cannot unpack.
    pub fn scenarios(&self) -> Vec<Scenario> {
        self.scenario_names().iter().map(|name| self.scenario(name)).collect()
    }
}

pub struct Scenario {
    pub name: String,
    pub given: Archive,
    pub written: Archive,
}

impl Scenario {
    /// The scenario of this name in each release.
    pub fn each(name: &str) -> Vec<Scenario> {
        Release::all().iter().map(|release| release.scenario(name)).collect()
    }

    /// Every scenario of every release that this system can unpack.
    pub fn all() -> Vec<Scenario> {
        Release::all().iter().flat_map(Release::scenarios).filter(Scenario::runs_here).collect()
    }

    pub fn runs_here(&self) -> bool {
        match self.given.preamble.lines().find_map(|line| line.strip_prefix("needs: ")) {
            None => true,
            Some("unix") => cfg!(unix),
            Some("linux") => cfg!(target_os = "linux"),
            Some(other) => panic!("{}: `{other}` is no system", self.name),
        }
    }

    /// A tree as the release left it.
    pub fn unpack(&self) -> Tree {
        self.unpack_with(|_| true)
    }

    /// A tree with the given files and the pins, in which every finding is open.
    pub fn unpack_unruled(&self) -> Tree {
        self.unpack_with(|file| file.path.ends_with("inventory.json"))
    }

    fn unpack_with(&self, is_wanted: impl Fn(&&ArchivedFile) -> bool) -> Tree {
        let tree = Tree::new();
        self.given.unpack(&tree);
        self.written.files.iter().filter(is_wanted).for_each(|file| file.unpack(&tree));
        tree
    }

    /// Each audit's command line, over the acceptances that it showed as `RULE: REASON`.
    pub fn audits(&self) -> Vec<Section> {
        listing::parse(&self.written.preamble)
    }

    /// The `--repo` flag of each repository that has a store.
    pub fn repositories(&self) -> Vec<String> {
        self.audits()
            .iter()
            .filter_map(|audit| audit.heading.strip_prefix("check "))
            .map(Into::into)
            .collect()
    }

    /// The entries under `key` in all its stores, the private one included.
    pub fn stored(&self, key: &str) -> Vec<Value> {
        let is_store = |file: &&ArchivedFile| {
            file.path.ends_with("/records.json") || file.path == "{{data}}/rulings.json"
        };
        let stores = self.written.files.iter().filter(is_store);
        stores.flat_map(|file| items(&serde_json::from_str(&file.text).unwrap(), key)).collect()
    }
}

impl Tree {
    /// Runs a command line that may hold quotes and placeholders.
    pub fn run_line(&self, line: &str) -> Run {
        Run::of(self.command(&[]).args(placeholders::arguments(line, self)))
    }

    /// Every file below the top folder, but for git's own and the cache.
    pub fn snapshot(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let is_kept = |entry: &walkdir::DirEntry| {
            [".git", ".cache", "Caches"].iter().all(|name| entry.file_name() != *name)
        };
        let entries = walkdir::WalkDir::new(&self.top).into_iter().filter_entry(is_kept).map(Result::unwrap);
        let files = entries.filter(|entry| entry.file_type().is_file());
        files.map(|file| (file.path().to_owned(), fs::read(file.path()).unwrap())).collect()
    }

    /// The files that were added, removed or changed since `snapshot`, from the top folder.
    pub fn changed_since(&self, snapshot: &BTreeMap<PathBuf, Vec<u8>>) -> Vec<String> {
        let now = self.snapshot();
        let added = now.keys().filter(|path| !snapshot.contains_key(*path));
        let others = snapshot.keys().filter(|path| now.get(*path) != snapshot.get(*path));
        let shown =
            |path: &PathBuf| path.strip_prefix(&self.top).unwrap().to_string_lossy().replace('\\', "/");
        added.chain(others).map(shown).collect()
    }
}

/// The list under `key`, which may be absent.
pub fn items(object: &Value, key: &str) -> Vec<Value> {
    object[key].as_array().cloned().unwrap_or_default()
}

#[track_caller]
pub fn text<'a>(object: &'a Value, key: &str) -> &'a str {
    object[key].as_str().unwrap_or_else(|| panic!("no text under `{key}` in {object}"))
}

fn releases_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released")
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<String> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}
