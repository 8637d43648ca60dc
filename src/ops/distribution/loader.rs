//! Has the real Claude Code validate the repository, and add, install, list and load a defused copy of it.

use std::collections::BTreeSet;
use std::path::Path;

use rustc_hash::FxHashSet;
use serde_json::{Map, Value, json};

use super::stage::{self, Stage};
use super::tool::{Comparison, NoAnswer, Tool, differences};
use crate::audit::distribution::{Remark, Testimony, rules};
use crate::host::claude::session::{self, Answers, Inquiry};
use crate::host::claude::{self, ListedPlugin, Marketplace};
use crate::model::{Explained, Facts, Finding, Kind, SkillFile};
use crate::sys::json::{items, strings};
use crate::sys::text;
use crate::sys::timed::Finished;

/// Where in the scratch home the copy is.
const COPY: &str = "marketplace";

pub fn compare(claude: &Tool, root: &Path, marketplace: &Marketplace, findings: &[Finding]) -> Comparison {
    let mut trial = LoaderTrial { claude, marketplace, said: Testimony::default() };
    trial.validate(root, findings)?;
    let stage = Stage::copy(root, &claude.sandbox.home().join(COPY), marketplace)?;
    let shop = trial.add(&stage)?;
    // What a plugin needs from elsewhere is not in the copy.
    let is_whole = |plugin: &&ListedPlugin| {
        let is_remote = |name: &str| marketplace.remote().any(|other| other.name == name);
        let mut needs = plugin.contents.dependencies.iter();
        needs.all(|it| it.marketplace.as_ref().is_none_or(|other| *other == shop) && !is_remote(&it.name))
    };
    let mut names = FxHashSet::default();
    let plugins: Vec<&ListedPlugin> =
        marketplace.local().filter(|it| names.insert(&it.name)).filter(is_whole).collect();
    let installed = trial.install(&plugins, &shop)?;
    if !installed.is_empty() {
        trial.load(&installed, &shop)?;
    }
    Ok(trial.said)
}

struct LoaderTrial<'a> {
    claude: &'a Tool,
    marketplace: &'a Marketplace,
    said: Testimony,
}

impl LoaderTrial<'_> {
    fn remark(&mut self, command: &'static str, is_error: bool, words: String) {
        self.said.remarks.push(Remark { command, is_error, words: text::one_line(&words) });
    }

    fn differs(&mut self, step: &str, subject: &str, words: String) {
        self.said.differences.push(Explained { words, facts: Facts::of([step, "differs", subject]) });
    }

    /// `claude plugin validate` only reads, so it is given the repository itself.
    fn validate(&mut self, root: &Path, findings: &[Finding]) -> Result<(), NoAnswer> {
        let finished = self.claude.run(&["plugin", "validate", &root.to_string_lossy(), "--json"], "")?;
        let report: Value = serde_json::from_str(&finished.stdout).unwrap_or_default();
        report["success"].as_bool().ok_or_else(|| NoAnswer::Unreadable(finished.ending()))?;
        let (mut fields, mut unforeseen) = (Vec::new(), Vec::new());
        for checked in [&report["manifest"]].into_iter().chain(items(&report["contents"])) {
            let file = Path::new(checked["file"].as_str().unwrap_or_default());
            let file = file.strip_prefix(root).unwrap_or(file);
            for (key, is_error) in [("errors", true), ("warnings", false)] {
                for item in items(&checked[key]) {
                    let [field, message] =
                        ["path", "message"].map(|key| item[key].as_str().unwrap_or_default());
                    self.remark(
                        "claude plugin validate",
                        is_error,
                        format!("{}: {field}: {message}", text::slashed(file)),
                    );
                    if is_error && !self.foretells(file, field, findings) {
                        fields.push(field);
                        unforeseen.push(format!("{field}: {message}"));
                    }
                }
            }
        }
        if !unforeseen.is_empty() {
            let words = format!(
                "`claude plugin validate` fails, which was not predicted: {}.",
                text::quoted(&unforeseen)
            );
            let facts =
                unforeseen.iter().fold(Facts::of(["validate", "fails", &fields.join("\n")]), Facts::beside);
            self.said.differences.push(Explained { words, facts });
        }
        Ok(())
    }

    /// Whether the prediction has something against the plugin, or the file, that the validator objects to.
    fn foretells(&self, file: &Path, field: &str, findings: &[Finding]) -> bool {
        let Marketplace { plugins, refusal, .. } = self.marketplace;
        let entry = field
            .strip_prefix("plugins")
            .and_then(|rest| rest.split(|c: char| !c.is_ascii_digit()).nth(1)?.parse().ok());
        let is_about = |plugin: &&ListedPlugin| match entry {
            Some(_) => plugin.entry == entry,
            None => plugin.folder().is_some_and(|folder| file.starts_with(folder)),
        };
        let is_on_frontmatter =
            |it: &&Finding| [rules::REJECTED_FRONTMATTER, rules::LOST_FIELDS].contains(it.rule);
        refusal.is_some()
            || (field.starts_with("renames") && !self.marketplace.rename_faults().is_empty())
            || plugins
                .iter()
                .filter(is_about)
                .any(|plugin| plugin.contents.is_faulty() || self.has_a_namesake(plugin))
            || findings
                .iter()
                .filter(is_on_frontmatter)
                .any(|it| it.places.iter().any(|place| place.path == file))
    }

    fn has_a_namesake(&self, plugin: &ListedPlugin) -> bool {
        self.marketplace.plugins.iter().any(|other| other.name == plugin.name && other.entry != plugin.entry)
    }

    /// Returns the name that it was added under. If its own is refused, its plugins are tried under another.
    fn add(&mut self, stage: &Stage) -> Result<String, NoAnswer> {
        let claude = self.claude;
        let add = || claude.run(&["plugin", "marketplace", "add", &stage.folder.to_string_lossy()], "");
        if let Some(own) = &self.marketplace.manifest {
            stage.list_under(&own.value)?;
            let (added, is_foretold) = (add()?, self.marketplace.refusal.is_some());
            if added.status.success() && is_foretold {
                let words =
                    "`claude plugin marketplace add` takes a marketplace predicted to fail.".to_owned();
                // Stored rulings rest on these facts, whichever command shows that it passes.
                self.said.differences.push(Explained { words, facts: Facts::of(["validate", "passes", ""]) });
            } else if !added.status.success() && !is_foretold {
                self.differs(
                    "add",
                    "",
                    "`claude plugin marketplace add` fails, which was not predicted.".into(),
                );
            }
            if added.status.success() {
                return Ok(self.marketplace.name().unwrap_or_default().to_owned());
            }
            self.remark("claude plugin marketplace add", true, complaint(&added));
        }
        stage.list_under(&json!({ "name": stage::NAME, "owner": { "name": stage::NAME }, "plugins": [] }))?;
        let added = add()?;
        if added.status.success() {
            Ok(stage::NAME.to_owned())
        } else {
            Err(NoAnswer::Unreadable(added.ending()))
        }
    }

    /// Returns those that were installed.
    fn install<'a>(
        &mut self,
        plugins: &[&'a ListedPlugin],
        shop: &str,
    ) -> Result<Vec<&'a ListedPlugin>, NoAnswer> {
        let mut installed = Vec::new();
        for &plugin in plugins {
            let (name, refusal) = (&plugin.name, plugin.contents.refusal.as_ref());
            let finished = self.claude.run(&["plugin", "install", "--", &format!("{name}@{shop}")], "")?;
            match (finished.status.success(), refusal) {
                (true, _) => installed.push(plugin),
                (false, Some(_)) => self.remark("claude plugin install", true, complaint(&finished)),
                (false, None) => {
                    self.remark("claude plugin install", true, complaint(&finished));
                    self.differs(
                        "install",
                        name,
                        format!("`claude plugin install` fails for `{name}`, which was not predicted."),
                    );
                }
            }
        }
        Ok(installed)
    }

    fn load(&mut self, plugins: &[&ListedPlugin], shop: &str) -> Result<(), NoAnswer> {
        let id = |plugin: &ListedPlugin| format!("{}@{shop}", plugin.name);
        let enabled: Map<String, Value> =
            plugins.iter().map(|plugin| (id(plugin), Value::Bool(true))).collect();
        let settings = json!({ "disableAllHooks": true, "enabledPlugins": enabled });
        stage::write(
            &self.claude.sandbox.home().join(claude::FOLDER).join("settings.json"),
            &settings.to_string(),
        )?;

        let finished = self.claude.run(&["plugin", "list", "--json"], "")?;
        let listed: Vec<Value> = serde_json::from_str(&finished.stdout).unwrap_or_else(|_| {
            self.remark(
                "claude plugin list",
                false,
                format!("no list, so no load errors are known: {}", finished.ending()),
            );
            Vec::new()
        });
        let copy = text::slashed(&self.claude.sandbox.home().join(COPY)) + "/";
        for (&plugin, record) in
            plugins.iter().filter_map(|it| Some((it, listed.iter().find(|one| one["id"] == id(it))?)))
        {
            let name = &plugin.name;
            for (key, is_error) in [("errors", true), ("notes", false)] {
                for words in strings(&record[key]) {
                    self.remark(
                        "claude plugin list",
                        is_error,
                        format!("{name}: {}", words.replace(&copy, "")),
                    );
                }
            }
            if items(&record["errors"]).next().is_some() && !plugin.contents.is_faulty() {
                self.differs(
                    "list",
                    name,
                    format!("`claude plugin list` has an error for `{name}`, which was not predicted."),
                );
            }
        }
        let answers = session::ask(Inquiry::Plugins, |arguments, input| self.claude.run(arguments, input))?;
        let real = names(&answers).ok_or(NoAnswer::Unreadable(answers.ending))?;
        self.said.differences.extend(compare_names(&real, plugins));
        Ok(())
    }
}

fn complaint(finished: &Finished) -> String {
    const LONGEST: usize = 400;
    finished.stderr.trim_start_matches(|c: char| !c.is_alphanumeric()).chars().take(LONGEST).collect()
}

/// Every namespaced name that the session knows, written as by `marked`.
fn names(Answers { commands, skills, agents, is_complete, .. }: &Answers) -> Option<BTreeSet<String>> {
    let lists = [(Kind::Command, commands), (Kind::Skill, skills), (Kind::Agent, agents)];
    let named = lists.into_iter().flat_map(|(kind, list)| {
        let own = items(list).filter(|item| item["builtin"] != true).filter_map(|item| item["name"].as_str());
        own.filter(|name| name.contains(':')).map(move |name| marked(kind, name))
    });
    is_complete.then(|| named.collect())
}

/// Skills and commands share their names; agents have their own.
fn marked(kind: Kind, name: &str) -> String {
    if kind == Kind::Agent { format!("{name} (agent)") } else { name.to_owned() }
}

/// A component counts as loaded under any of its spellings, as a build may show either.
fn compare_names(real: &BTreeSet<String>, plugins: &[&ListedPlugin]) -> Vec<Explained> {
    let (mut skill_files, mut known, mut missing) = (FxHashSet::default(), FxHashSet::default(), Vec::new());
    for contents in plugins.iter().map(|plugin| &plugin.contents) {
        // With every plugin enabled at once, a skill that several share loads under the first alone.
        let components = contents.components.iter();
        for one in components.filter(|one| one.file.kind != Kind::Skill || skill_files.insert(&one.file.real))
        {
            let spellings: Vec<String> = one.names().map(|name| marked(one.file.kind, name)).collect();
            if is_shown(&one.file) && !spellings.iter().any(|name| real.contains(name)) {
                missing.push(spellings[0].clone());
            }
            known.extend(spellings);
        }
        for loser in contents.displaced.iter().map(|displaced| &displaced.loser) {
            skill_files.extend((loser.file.kind == Kind::Skill).then_some(&loser.file.real));
            known.extend(loser.names().map(str::to_owned));
        }
    }
    let unexpected = real.iter().filter(|name| !known.contains(*name)).map(String::as_str).collect();
    differences("load", "Claude Code loads", unexpected, missing.iter().map(String::as_str).collect())
}

/// A component that neither the user nor the model may invoke is in no list.
fn is_shown(SkillFile { kind, document, .. }: &SkillFile) -> bool {
    let is_described = document.fields.text("description").is_some() || document.when_to_use().is_some();
    *kind == Kind::Agent || document.user_invocable() || (document.model_invocable() && is_described)
}
