//! A stand-in for Claude Code that speaks its roster protocol, in words of our own.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::Tree;

pub struct Build {
    version: &'static str,
    commands: Vec<Value>,
    skills: Vec<Value>,
    tools: Vec<&'static str>,
}

impl Build {
    pub fn new(version: &'static str) -> Build {
        let build = Build { version, commands: Vec::new(), skills: Vec::new(), tools: vec!["Task", "Bash"] };
        build.command("clear", "Wipe the slate", &["reset", "new"])
    }

    pub fn command(mut self, name: &str, description: &str, aliases: &[&str]) -> Build {
        self.commands.push(json!({ "name": name, "description": description, "argumentHint": "", "aliases": aliases, "builtin": true }));
        self
    }

    /// One that both a user and the model can invoke.
    pub fn skill(self, name: &str, description: &str) -> Build {
        self.command(name, description, &[]).model_only(name, description)
    }

    pub fn model_only(mut self, name: &str, description: &str) -> Build {
        self.skills.push(json!({ "name": name, "description": description, "builtin": true }));
        self
    }

    /// One that an administrator installed for everybody.
    pub fn managed(mut self, name: &str) -> Build {
        self.commands.push(json!({ "name": name, "description": "House rules" }));
        self
    }

    pub fn tool(mut self, name: &'static str) -> Build {
        self.tools.push(name);
        self
    }

    /// Puts it on PATH. It notes each start, its folder and its environment beside the repository.
    pub fn install(&self, tree: &Tree) -> PathBuf {
        let reply = |id, payload| json!({ "type": "control_response", "response": { "request_id": id, "response": payload } });
        let skills: Vec<_> = self.skills.iter().map(|skill| &skill["name"]).collect();
        let agents = json!([{ "name": "Explore", "description": "Look around" }]);
        let lines = [
            reply("2", json!({ "skills": self.skills })),
            json!({ "type": "system", "subtype": "init", "claude_code_version": self.version, "skills": skills, "tools": self.tools }),
            reply("1", json!({ "commands": self.commands, "agents": agents })),
        ];
        let [first, second, third] = lines;
        let top = tree.top.display();
        let notes = format!("echo >> '{top}/starts'; env > '{top}/env'; {{ pwd; ls -A; }} > '{top}/folder'");
        tree.program("claude", &format!("{notes}\ncat <<'END'\nnot JSON\n{first}\n{second}\n{third}\nEND"))
    }
}

pub fn starts(tree: &Tree) -> usize {
    std::fs::read_to_string(tree.top.join("starts")).map_or(0, |starts| starts.lines().count())
}
