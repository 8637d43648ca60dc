//! Follows the fix that a finding prints, then looks at what that did.
// The conformance suite uses its own part of this.
#![allow(dead_code)]

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::support::{Run, STORE, Tree};

/// Makes a test of each function, and lists their rules as `RULES`.
macro_rules! cases {
    ($(#[rule = $id:literal] $(#[$attribute:meta])* fn $name:ident($rule:ident: Rule) $body:block)*) => {
        pub const RULES: &[&str] = &[$($id),*];
        $(
            #[test]
            $(#[$attribute])*
            fn $name() {
                let $rule = Rule($id);
                $body
            }
        )*
    };
}
pub(crate) use cases;

pub const CHECK: &str = "check";
pub const MACHINE: &str = "collisions --home ../home --project .";

#[derive(Clone, Copy)]
pub struct Rule(pub &'static str);

impl Rule {
    /// Runs `skillvet AUDIT --json`, which has to report this rule.
    #[track_caller]
    pub fn found(self, tree: Tree, audit: &str) -> Case {
        tree.put_skillvet_on_path();
        let before = State::of(&tree, audit);
        let finding = before.findings.iter().find(|finding| finding["rule"] == self.0);
        let Some(finding) = finding else { panic!("no {} in {:#?}", self.0, summary(&before.findings)) };
        let fix = text(&finding["fix"]).to_owned();
        Case {
            tree,
            rule: self.0,
            audit: audit.to_owned(),
            fix,
            before,
            removed: Vec::new(),
            expected: None,
            leaves_a_note: false,
            shell,
        }
    }
}

/// A finding whose fix is being followed. Each edit first takes the `words` of the fix that ask for it.
#[must_use = "nothing is checked until `works`"]
pub struct Case {
    tree: Tree,
    rule: &'static str,
    audit: String,
    fix: String,
    before: State,
    removed: Vec<String>,
    expected: Option<&'static str>,
    leaves_a_note: bool,
    shell: fn(&Tree, &str) -> Command,
}

impl Case {
    /// Puts a person's choice in place of a placeholder of the fix.
    #[track_caller]
    pub fn filling(self, placeholder: &str, choice: &str) -> Case {
        Case { fix: self.fix.replace(placeholder, choice), ..self.says(placeholder) }
    }

    /// Pastes the command that the fix has between backticks and that begins with `start`.
    #[track_caller]
    pub fn run(self, start: &str) -> Case {
        self.paste(self.quoted(start)).exits(0);
        self
    }

    /// As `run`, for a command that asks first: `--yes` stands in for the person at the terminal.
    #[track_caller]
    pub fn run_and_agree(self, start: &str) -> Case {
        self.paste(self.quoted(start)).exits(2).says("pass --yes");
        self.paste(&format!("{} --yes", self.quoted(start))).exits(0);
        self
    }

    #[track_caller]
    pub fn edit(self, words: &str, edit: impl FnOnce(&Tree)) -> Case {
        edit(&self.tree);
        self.says(words)
    }

    #[track_caller]
    pub fn replace(self, words: &str, path: impl AsRef<Path>, old: &str, new: &str) -> Case {
        self.edit(words, |tree| replace(tree, path, old, new))
    }

    #[track_caller]
    pub fn edit_json(self, words: &str, path: &str, change: impl FnOnce(&mut Value)) -> Case {
        let mut value = self.tree.json(path);
        change(&mut value);
        self.write(words, path, &format!("{value:#}\n"))
    }

    #[track_caller]
    pub fn write(self, words: &str, path: &str, content: &str) -> Case {
        self.tree.write(path, content);
        self.says(words)
    }

    #[track_caller]
    pub fn rename(self, words: &str, from: &str, to: &str) -> Case {
        self.edit(words, |tree| rename(tree, from, to))
    }

    #[track_caller]
    pub fn delete(self, words: &str, path: &str) -> Case {
        let path = self.tree.path(path);
        fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path)).unwrap();
        self.says(words)
    }

    /// For a fix that is a flag of the audit itself.
    #[track_caller]
    pub fn pass(self, flag: &str, value: &str) -> Case {
        Case { audit: format!("{} {flag} {value}", self.audit), ..self.says(&format!("`{flag}`")) }
    }

    /// Names the components (`plugin:name`) and rulings (`native -> plugin:name`) that the fix is meant to remove.
    pub fn removing(mut self, names: &[&str]) -> Case {
        self.removed.extend(names.iter().map(ToString::to_string));
        self
    }

    /// Whatever was there under a name that ends in `old` has to be there under `new`.
    pub fn renaming(mut self, old: &str, new: &str) -> Case {
        let renamed = |(place, name): (String, String)| {
            (place, name.strip_suffix(old).map_or(name.clone(), |start| format!("{start}{new}")))
        };
        self.before.held = self.before.held.into_iter().map(renamed).collect();
        self
    }

    /// Names a rule whose finding rightly comes up once this one is out of the way.
    pub fn uncovering(self, rule: &'static str) -> Case {
        Case { expected: Some(rule), ..self }
    }

    /// For a fix that says that the finding does not matter here.
    pub fn leaving_a_note(self) -> Case {
        Case { leaves_a_note: true, ..self }
    }

    /// Pastes commands into another shell than the tree's own.
    pub fn through(self, shell: fn(&Tree, &str) -> Command) -> Case {
        Case { shell, ..self }
    }

    /// Fails unless the finding is gone, no error or warning is new, and only what was named is lost.
    #[track_caller]
    pub fn works(self) -> Tree {
        let (Case { before, fix, .. }, after) = (&self, State::of(&self.tree, &self.audit));
        let is_left =
            |it: &&Value| it["rule"] == self.rule && !(self.leaves_a_note && it["severity"] == "note");
        let left = summary(after.findings.iter().filter(is_left));
        assert!(left.is_empty(), "after {fix:?}, these are left: {left:#?}");

        let is_old = |new: &Value| {
            before.all().any(|old| ["rule", "name", "severity"].iter().all(|key| old[key] == new[key]))
        };
        // Components are counted by name below, and a case may remove the last one.
        let is_allowed = |it: &Value| {
            it["severity"] == "note" || it["rule"] == "no-components" || it["rule"].as_str() == self.expected
        };
        let new = summary(after.all().filter(|it| !is_old(it) && !is_allowed(it)));
        assert!(new.is_empty(), "after {fix:?}, these are new: {new:#?}");

        let lost = Vec::from_iter(before.held.difference(&after.held));
        let names = BTreeSet::from_iter(lost.iter().map(|(_, name)| name));
        assert_eq!(names, BTreeSet::from_iter(&self.removed), "after {fix:?}, these are lost: {lost:?}");
        self.tree
    }

    #[track_caller]
    fn says(self, words: &str) -> Case {
        assert!(self.fix.contains(words), "{:?} lacks {words:?}", self.fix);
        self
    }

    #[track_caller]
    fn quoted(&self, start: &str) -> &str {
        let command = self.fix.split('`').skip(1).step_by(2).find(|quoted| quoted.starts_with(start));
        command.unwrap_or_else(|| panic!("{:?} gives no `{start}`", self.fix))
    }

    fn paste(&self, command: &str) -> Run {
        println!("$ {command}");
        Run::of(&mut (self.shell)(&self.tree, command))
    }
}

fn shell(tree: &Tree, command: &str) -> Command {
    let mut shell = tree.start("/bin/sh", &["-c", command]);
    shell.env("PATH", format!("{}:/usr/bin:/bin", tree.bin.display()));
    shell
}

struct State {
    /// Of the case's own audit.
    findings: Vec<Value>,
    /// Of the audits that a fix could upset.
    other_findings: Vec<Value>,
    /// Each component and ruling, as where it is and its name.
    held: BTreeSet<(String, String)>,
}

impl State {
    fn of(tree: &Tree, audit: &str) -> State {
        let report = |audit: &str| Run::of(tree.command(&Vec::from_iter(audit.split(' '))).arg("--json"));
        let own = report(audit).json();
        // A damaged store stops the other audits, and then they have nothing to compare.
        let [check, machine, shipped, listing] = [CHECK, MACHINE, "distribution", "budget"]
            .map(|audit| serde_json::from_str(&report(audit).stdout).unwrap_or(Value::Null));
        let store: Value =
            serde_json::from_slice(&fs::read(tree.path(STORE)).unwrap_or_default()).unwrap_or_default();

        let mut held = BTreeSet::new();
        let mut hold = |place: &str, name: &str| held.insert((place.to_owned(), name.to_owned()));
        for one in items(&machine["components"]).filter(|one| one["status"] == "loaded") {
            hold(&format!("loaded {}", text(&one["kind"])), text(&one["name"]));
        }
        let is_shipped_command = |path: &str| !path.ends_with("SKILL.md") && !path.starts_with(".claude/");
        for one in
            items(&listing["entries"]).filter(|one| one["path"].as_str().is_some_and(is_shipped_command))
        {
            hold("shipped command", text(&one["name"]));
        }
        for name in items(&shipped["cli"]["offered"]) {
            hold("offered", text(name));
        }
        for plugin in items(&shipped["marketplace"]) {
            for kind in ["skills", "agents", "commands"] {
                for name in items(&plugin[kind]) {
                    hold(kind, &format!("{}:{}", text(&plugin["namespace"]), text(name)));
                }
            }
        }
        for one in items(&store["rows"]).chain(items(&store["dismissals"])) {
            let [native, plugin, skill] =
                [&one["native"]["name"], &one["component"]["plugin"], &one["component"]["skill"]].map(text);
            hold(
                if one["verdict"].is_null() { "dismissed" } else { "ruled" },
                &format!("{native} -> {plugin}:{skill}"),
            );
        }
        for one in items(&store["accepted"]) {
            hold(text(&one["rule"]), text(&one["name"]));
        }
        let findings = |report: &Value| Vec::from_iter(items(&report["findings"]).cloned());
        State {
            findings: findings(&own),
            other_findings: [findings(&check), findings(&machine)].concat(),
            held,
        }
    }

    fn all(&self) -> impl Iterator<Item = &Value> {
        self.findings.iter().chain(&self.other_findings)
    }
}

fn summary<'a>(findings: impl IntoIterator<Item = &'a Value>) -> BTreeSet<String> {
    findings.into_iter().map(|it| format!("{}: {}", text(&it["rule"]), text(&it["detail"]))).collect()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

#[track_caller]
fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// A new tree, after `build`.
pub fn tree(build: impl FnOnce(&Tree) -> &Tree) -> Tree {
    changed(Tree::new(), build)
}

pub fn changed(tree: Tree, change: impl FnOnce(&Tree) -> &Tree) -> Tree {
    change(&tree);
    tree
}

#[track_caller]
pub fn replace(tree: &Tree, path: impl AsRef<Path>, old: &str, new: &str) {
    let text = tree.read(&path);
    assert!(text.contains(old), "{text:?} lacks {old:?}");
    tree.write(path, text.replace(old, new));
}

pub fn rename(tree: &Tree, from: &str, to: &str) {
    fs::create_dir_all(tree.path(to).parent().unwrap()).unwrap();
    fs::rename(tree.path(from), tree.path(to)).unwrap();
}
