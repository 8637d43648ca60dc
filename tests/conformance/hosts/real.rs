//! Installs for the real hosts, and asks them what they load. It shares no code with `--verify`.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::outside;
use crate::support::{Run, Tree};

pub const HOSTS: [&str; 4] = ["codex", "copilot", "gemini", "opencode"];
pub const WITH_PLUGINS: [&str; 2] = ["codex", "copilot"];

#[derive(Debug)]
pub struct Skill {
    pub name: String,
    /// Of its file; for Copilot, of its folder.
    pub path: PathBuf,
    pub is_builtin: bool,
}

/// A user of the hosts, with the tree's home, who starts them in `folder`.
pub struct User<'a> {
    pub tree: &'a Tree,
    pub folder: PathBuf,
    pub variables: Vec<(&'static str, PathBuf)>,
}

impl User<'_> {
    pub fn in_empty_project<'a>(tree: &'a Tree, name: &str) -> User<'a> {
        let folder = tree.top.join(name);
        tree.git(&["init", "--quiet", folder.to_str().unwrap()]);
        User { tree, folder, variables: Vec::new() }
    }

    pub fn command(&self, host: &str, args: &[&str]) -> Command {
        let installed = outside::path("HOSTS");
        let mut command = outside::offline(self.tree, &installed.join("bin").join(host), args);
        command
            .current_dir(&self.folder)
            .env("GEMINI_CLI_TRUST_WORKSPACE", "true")
            .envs(self.variables.clone());
        if host == "copilot" {
            command.env("XDG_CACHE_HOME", installed.join("cache"));
        }
        command
    }

    /// Output goes to a file, as some of these programs exit before a pipe has drained.
    pub fn output(&self, command: &mut Command) -> String {
        let file = self.tree.top.join("output.txt");
        Run::of(command.stdout(File::create(&file).unwrap())).exits(0);
        String::from_utf8_lossy(&fs::read(file).unwrap()).into_owned()
    }

    /// Installs all that the tree's repository offers, with the real installer.
    pub fn add_skills(&self, flags: &[&str]) {
        let args = [&["add", self.tree.repo.to_str().unwrap(), "--skill", "*", "--yes"], flags].concat();
        self.output(outside::offline(self.tree, &outside::path("SKILLS"), &args).current_dir(&self.folder));
    }

    /// Adds the tree's marketplace, and installs each of these plugins that the host will take.
    pub fn add_plugins(&self, host: &str, ids: &[String]) {
        let succeeds = |args: &[&str]| self.command(host, args).output().unwrap().status.success();
        if succeeds(&["plugin", "marketplace", "add", self.tree.repo.to_str().unwrap()]) {
            ids.iter().for_each(|id| {
                _ = succeeds(&["plugin", if host == "codex" { "add" } else { "install" }, id])
            });
        }
    }

    pub fn names(&self, host: &str) -> BTreeSet<String> {
        self.list(host).into_iter().filter(|skill| !skill.is_builtin).map(|skill| skill.name).collect()
    }

    /// The skills that are enabled.
    pub fn list(&self, host: &str) -> Vec<Skill> {
        let from_json = |skills: &Value, path: &str, (key, builtin): (&str, &str)| {
            let enabled = skills.as_array().unwrap().iter().filter(|skill| skill["enabled"] != false);
            let skill = |skill: &Value| Skill {
                name: skill["name"].as_str().unwrap().to_owned(),
                path: skill[path].as_str().unwrap().into(),
                is_builtin: skill[key] == builtin,
            };
            enabled.map(skill).collect()
        };
        let ask = |args: &[&str]| self.output(&mut self.command(host, args));
        let parse = |said: String| serde_json::from_str::<Value>(&said).unwrap();
        match host {
            "codex" => {
                from_json(&self.ask_codex()["result"]["data"][0]["skills"], "path", ("scope", "system"))
            }
            "copilot" => from_json(&parse(ask(&["skill", "list", "--json"])), "path", ("source", "builtin")),
            "opencode" => {
                from_json(&parse(ask(&["debug", "skill", "--pure"])), "location", ("location", "<built-in>"))
            }
            _ => from_gemini(&ask(&["skills", "list", "--all"])),
        }
    }

    fn ask_codex(&self) -> Value {
        let mut command = self.command("codex", &["app-server"]);
        let mut server =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        for question in [
            json!({ "id": 1, "method": "initialize", "params": { "clientInfo": { "name": "test", "version": "0" } } }),
            json!({ "method": "initialized" }),
            json!({ "id": 2, "method": "skills/list", "params": { "cwds": [self.folder], "forceReload": true } }),
        ] {
            writeln!(server.stdin.as_mut().unwrap(), "{question}").unwrap();
        }
        let lines = BufReader::new(server.stdout.take().unwrap()).lines();
        let reply =
            lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap()).find(|it| it["id"] == 2);
        server.wait().unwrap();
        reply.unwrap()
    }
}

fn from_gemini(said: &str) -> Vec<Skill> {
    let entries = regex::Regex::new(
        r"(?ms)^([^\n]*) \[(Enabled|Disabled)\]( \[Built-in\])?\n.*?^  Location: +([^\n]*)",
    )
    .unwrap();
    let enabled = entries.captures_iter(said).filter(|entry| &entry[2] == "Enabled");
    enabled
        .map(|it| Skill {
            name: it[1].to_owned(),
            path: Path::new(&it[4]).into(),
            is_builtin: it.get(3).is_some(),
        })
        .collect()
}
