//! Writes a home and a project, full of marked files whose names collide.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::differential::pick;
use crate::differential::table::Mutation;
use crate::marks::MARK;
use crate::support::Tree;

const OWN_NAMES: [&str; 4] = ["menu", "wine", "tea", "Tea"];
/// Bundled skills, an alias, a bundled workflow and built-in commands.
const NATIVE_NAMES: [&str; 7] =
    ["debug", "simplify", "claude-api", "review", "deep-research", "context", "init"];
const KINDS: [&str; 4] = ["skill", "command", "agent", "workflow"];
const PLUGINS: [&str; 2] = ["alpha", "beta"];
/// A workflow shows only its description when it is typed, so that is marked as a body is.
const WORKFLOW: &str = "export const meta = { name: 'NAME', description: 'MARK' };\n";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Start {
    Root,
    Subfolder,
    Worktree,
    WorktreeInsideMain,
    SubfolderWithoutGit,
}

pub struct Layout {
    /// Its `repo` is the folder in which the session starts.
    pub tree: Tree,
    pub start: Start,
    pub trusted: Option<PathBuf>,
    /// Names that are worth typing, the mutated file's last.
    pub names: Vec<String>,
    /// Each mark's file.
    pub files: BTreeMap<String, PathBuf>,
    /// Marks of files that the user cannot invoke, which the roster leaves out even when they load.
    pub hidden: BTreeSet<String>,
    /// Marks of mutated files whose names nothing else holds.
    pub probes: Vec<String>,
    /// Marks of what the mutated settings file turns off, if it counts.
    pub witnesses: Vec<String>,
    pool: Vec<&'static str>,
    rng: Rng,
}

impl Layout {
    pub fn write(mutations: &[&Mutation], mut rng: Rng) -> Layout {
        use Start::*;
        let starts =
            [Root, Root, Root, Subfolder, Subfolder, Worktree, WorktreeInsideMain, SubfolderWithoutGit];
        let pool = [rng.choose_multiple(OWN_NAMES, 3), rng.choose_multiple(NATIVE_NAMES, 2)].concat();
        let mut layout = Layout {
            tree: Tree::new(),
            start: pick(&mut rng, &starts),
            trusted: None,
            names: pool.iter().map(|name| name.to_string()).collect(),
            files: BTreeMap::new(),
            hidden: BTreeSet::new(),
            probes: Vec::new(),
            witnesses: Vec::new(),
            pool,
            rng,
        };
        let main = layout.tree.repo.clone();
        layout.move_to_start();
        let (home, here) = (layout.tree.home.clone(), layout.tree.repo.clone());
        let folders =
            [home.clone(), layout.tree.top.clone(), main.clone(), here.clone(), here.join("nested")];
        for folder in BTreeSet::from(folders) {
            layout.fill(&folder.join(".claude"));
        }
        layout.trust(&[&main, &main, &here]);
        layout.write_settings(&main, mutations);
        for (number, mutation) in mutations.iter().enumerate().rev() {
            layout.write_mutated(number, mutation, &main);
        }
        layout
    }

    fn move_to_start(&mut self) {
        let tree = &mut self.tree;
        if self.start != Start::SubfolderWithoutGit {
            tree.commit();
        }
        let here = match self.start {
            Start::Root => tree.repo.clone(),
            Start::Subfolder | Start::SubfolderWithoutGit => tree.path("app/web"),
            Start::Worktree => tree.top.join("linked"),
            Start::WorktreeInsideMain => tree.path(".claude/worktrees/linked"),
        };
        if matches!(self.start, Start::Worktree | Start::WorktreeInsideMain) {
            tree.git(&["worktree", "add", "--quiet", "--detach", here.to_str().unwrap()]);
        }
        fs::create_dir_all(&here).unwrap();
        tree.repo = here;
    }

    fn name(&mut self) -> &'static str {
        pick(&mut self.rng, &self.pool)
    }

    /// Writes `text` with a new mark in place of `MARK`, and returns the mark.
    fn marked(&mut self, path: PathBuf, text: &str) -> String {
        let mark = format!("{MARK}{}", self.files.len());
        self.tree.write(&path, text.replace("MARK", &format!("body-{mark}")));
        self.files.insert(mark.clone(), path);
        mark
    }

    fn component(&mut self, folder: &Path, kind: &str, name: &str, mutation: Option<&Mutation>) -> String {
        let path = folder.join(match kind {
            "skill" => format!("skills/{name}/SKILL.md"),
            "command" => format!("commands/{name}.md"),
            "agent" => {
                format!("agents/{}{}.md", pick(&mut self.rng, &["a", "B", "m/", "z"]), self.files.len())
            }
            // One file for a name, since the winner between two in one folder is left to the file system.
            _ => format!("workflows/{name}.js"),
        });
        if kind == "workflow" {
            let text = mutation.and_then(Mutation::text).unwrap_or(WORKFLOW.to_owned());
            return self.marked(path, &text.replace("NAME", name));
        }
        // The roster shows two marked fields, so a file is still known when one of them is mutated.
        let mut fields = match kind {
            "agent" => json!({ "name": name, "description": "MARK", "model": "MARK" }),
            _ => json!({ "description": "MARK", "argument-hint": "MARK" }),
        };
        if kind == "skill" && mutation.is_none() && self.rng.u8(..4) == 0 {
            fields["name"] = json!(self.name());
        }
        mutation.into_iter().for_each(|one| one.apply_to(&mut fields));
        let yaml = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let lines =
            fields.as_object().unwrap().iter().map(|(key, value)| format!("{key}: {}\n", yaml(value)));
        let mark = self.marked(path, &format!("---\n{}---\n\nMARK\n", lines.collect::<String>()));
        let is_true =
            |text: String| ["true", "1", "yes", "on"].contains(&text.to_lowercase().trim_matches('"'));
        if kind != "agent" && fields.get("user-invocable").is_some_and(|value| !is_true(yaml(value))) {
            self.hidden.insert(mark.clone());
        }
        mark
    }

    /// Returns the mark of the plugin's skill.
    fn plugin(&mut self, folder: &Path, manifest: &Value) -> String {
        self.tree.write_json(folder.join(".claude-plugin/plugin.json"), manifest);
        if self.rng.bool() {
            self.marked(folder.join("SKILL.md"), "---\ndescription: MARK\n---\n\nMARK\n");
        }
        let (kind, name) = (pick(&mut self.rng, &KINDS[1..]), self.name());
        self.component(folder, kind, name, None);
        self.component(folder, "skill", "serve", None)
    }

    /// A kind's folder is often absent, which is what lets a worktree read the main checkout's.
    fn fill(&mut self, folder: &Path) {
        for kind in KINDS {
            for _ in 0..pick(&mut self.rng, &[0, 0, 1, 2, 3]) {
                let name = self.name();
                self.component(folder, kind, name, None);
            }
        }
        if self.rng.u8(..3) == 0 {
            let name = pick(&mut self.rng, &PLUGINS);
            let mut manifest = json!({ "name": name });
            if self.rng.u8(..3) == 0 {
                manifest["defaultEnabled"] = json!(self.rng.bool());
            }
            self.plugin(&folder.join(format!("skills/{name}-folder")), &manifest);
            self.names.push(format!("{name}:serve"));
        }
    }

    fn trust(&mut self, candidates: &[&PathBuf]) {
        if self.rng.u8(..3) > 0 {
            let folder = pick(&mut self.rng, candidates);
            let projects = json!({ folder.to_str().unwrap(): { "hasTrustDialogAccepted": true } });
            self.tree.write_json(self.tree.home.join(".claude.json"), &json!({ "projects": projects }));
            self.trusted = Some(folder.clone());
        }
    }

    /// Each file turns off a personal skill and a personal plugin of its own, which shows whether it counted.
    fn write_settings(&mut self, main: &Path, mutations: &[&Mutation]) {
        let (personal, here) = (self.tree.home.join(".claude"), self.tree.path(".claude"));
        let read =
            [personal.join("settings.json"), here.join("settings.json"), here.join("settings.local.json")];
        let mutated = read[self.rng.usize(..read.len())].clone();
        let mutations: Vec<_> = mutations.iter().filter(|one| one.place.starts_with("settings")).collect();
        let in_main = ["settings.json", "settings.local.json"].map(|file| main.join(".claude").join(file));
        for (number, path) in read.into_iter().chain(in_main).collect::<BTreeSet<_>>().iter().enumerate() {
            let is_mutated = *path == mutated && !mutations.is_empty();
            if !is_mutated && self.rng.bool() {
                continue;
            }
            let (skill, plugin) = (format!("witness{number}"), format!("plugin{number}"));
            let witnesses = vec![
                self.component(&personal, "skill", &skill, None),
                self.plugin(&personal.join("skills").join(&plugin), &json!({ "name": plugin })),
            ];
            let mut settings = json!({
                "skillOverrides": { skill: "off" },
                "enabledPlugins": { format!("{plugin}@skills-dir"): false },
            });
            if self.rng.bool() {
                let id = format!("{}@skills-dir", pick(&mut self.rng, &PLUGINS));
                settings["enabledPlugins"][id] = json!(self.rng.bool());
            }
            if self.rng.u8(..3) == 0 {
                let state = pick(&mut self.rng, &["on", "off", "name-only", "user-invocable-only"]);
                settings["skillOverrides"][self.name()] = json!(state);
            }
            let mut template = "{KEYS}".to_owned();
            if is_mutated {
                self.witnesses = witnesses;
                for one in &mutations {
                    match one.place.as_str() {
                        "settings text" => template = one.text().unwrap(),
                        _ => one.apply_to(&mut settings),
                    }
                }
            }
            let text = settings.to_string();
            self.tree.write(path, template.replace("KEYS", &text[1..text.len() - 1]));
        }
    }

    /// A mutated component is written twice: under a name of its own, and under one that collides.
    fn write_mutated(&mut self, number: usize, mutation: &Mutation, main: &Path) {
        let mut folders = [self.tree.home.join(".claude"), self.tree.path(".claude")];
        if self.rng.bool() {
            folders.reverse();
        } else if self.rng.bool() {
            folders[1] = main.join(".claude");
        }
        let own_name = format!("probe{number}");
        let (probe, name) = match mutation.place.as_str() {
            "settings" | "settings text" => return,
            kind @ ("skill folder" | "command file") => {
                let (kind, name) = (kind.split(' ').next().unwrap(), mutation.text().unwrap());
                (self.component(&folders[0], kind, &name, None), name.replace('/', ":"))
            }
            "plugin" => {
                let mut manifest = json!({ "name": own_name });
                mutation.apply_to(&mut manifest);
                // A personal one, since a project's would often not load for want of trust.
                let folder = self.tree.home.join(".claude/skills").join(&own_name);
                let mark = self.plugin(&folder, &manifest);
                (mark, format!("{own_name}:serve"))
            }
            kind => {
                let name = self.name();
                self.component(&folders[1], kind, name, Some(mutation));
                (self.component(&folders[0], kind, &own_name, Some(mutation)), name.to_owned())
            }
        };
        self.probes.push(probe);
        self.names.push(name);
    }
}
