//! Invented transcripts, in the shapes that Claude Code 2.1.358 writes.
// Each test binary uses its own part of this.
#![allow(dead_code)]

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::support::Tree;

/// A clone that is saved is a fork: it has the same rows under the same ids.
#[derive(Clone)]
pub struct Transcript {
    pub rows: Vec<Value>,
    /// The subagents' rows, by their ids.
    subagents: Vec<(String, Vec<Value>)>,
    agent: Option<String>,
    working_folder: PathBuf,
    day: String,
    prompt: String,
}

fn new_id() -> String {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    format!("00000000-0000-4000-8000-{:012}", NEXT.fetch_add(1, Ordering::Relaxed))
}

/// A skill's text. That of a built-in or a command file names no folder.
fn body(folder: Option<&Path>) -> String {
    let base = folder.map(|folder| format!("Base directory for this skill: {}\n\n", folder.display()));
    base.unwrap_or_default() + "Do the work."
}

impl Transcript {
    pub fn new(working_folder: impl Into<PathBuf>) -> Transcript {
        Transcript {
            rows: Vec::new(),
            subagents: Vec::new(),
            agent: None,
            working_folder: working_folder.into(),
            day: "2026-03-01".into(),
            prompt: new_id(),
        }
    }

    /// The day of the rows that follow. Their time is about noon in UTC.
    pub fn on(self, day: &str) -> Transcript {
        Transcript { day: day.into(), ..self }
    }

    /// A row of this type, with `fields` and what every row has.
    pub fn row(mut self, kind: &str, fields: Value) -> Transcript {
        let mut row = json!({ "parentUuid": null, "isSidechain": self.agent.is_some() });
        row.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        if kind == "user" {
            row["promptId"] = json!(self.prompt);
        }
        if let Some(agent) = &self.agent {
            row["agentId"] = json!(agent);
        }
        row["type"] = json!(kind);
        row["uuid"] = json!(new_id());
        row["timestamp"] = json!(format!("{}T11:00:00.{:03}Z", self.day, self.rows.len().min(999)));
        row["cwd"] = json!(self.working_folder);
        self.rows.push(row);
        self
    }

    /// A `user` row that holds `content`, with `more` fields.
    pub fn user(self, content: Value, mut more: Value) -> Transcript {
        more["message"] = json!({ "role": "user", "content": content });
        self.row("user", more)
    }

    pub fn request(self, text: &str) -> Transcript {
        self.next_prompt()
            .user(json!(text), json!({ "promptSource": "typed", "origin": { "kind": "human" } }))
    }

    /// The skills on offer: those with a description, and those with only a name.
    pub fn listing(self, described: &[&str], name_only: &[&str]) -> Transcript {
        let entries = described.iter().map(|name| format!("- {name}: Does a job.\nUse it when: asked."));
        let content =
            Vec::from_iter(entries.chain(name_only.iter().map(|name| format!("- {name}")))).join("\n");
        let names = [described, name_only].concat();
        self.row(
            "attachment",
            json!({ "attachment": { "type": "skill_listing", "content": content, "names": names } }),
        )
    }

    pub fn agent_listing(self, own: &[&str], built_in: &[&str]) -> Transcript {
        let all = [own, built_in].concat();
        let attachment =
            json!({ "type": "agent_listing_delta", "addedTypes": all, "builtInTypes": built_in });
        self.row("attachment", json!({ "attachment": attachment }))
    }

    /// A call of any tool, and its result. `block` and `more` are fields of the result's block and of its row.
    pub fn tool(self, name: &str, input: Value, mut block: Value, more: Value) -> Transcript {
        let id = new_id();
        let call = json!([{ "type": "tool_use", "id": id, "name": name, "input": input }]);
        (block["type"], block["tool_use_id"]) = (json!("tool_result"), json!(id));
        self.row("assistant", json!({ "message": { "content": call } })).user(json!([block]), more)
    }

    /// The model calls a skill by this spelling, and the skill in `folder` runs.
    pub fn call(self, spelling: &str, folder: Option<&Path>) -> Transcript {
        let result = json!({ "toolUseResult": { "success": true, "commandName": spelling } });
        let called =
            self.tool("Skill", json!({ "skill": spelling }), json!({ "content": "Launching" }), result);
        let id = called.rows.last().unwrap()["message"]["content"][0]["tool_use_id"].clone();
        called.user(
            json!([{ "type": "text", "text": body(folder) }]),
            json!({ "isMeta": true, "sourceToolUseID": id }),
        )
    }

    pub fn failed_call(self, spelling: &str, error: &str) -> Transcript {
        let block =
            json!({ "content": format!("<tool_use_error>{error}</tool_use_error>"), "is_error": true });
        self.tool(
            "Skill",
            json!({ "skill": spelling }),
            block,
            json!({ "toolUseResult": format!("Error: {error}") }),
        )
    }

    pub fn typed(self, name: &str, arguments: &str, folder: Option<&Path>) -> Transcript {
        let tags = format!(
            "<command-message>{name}</command-message>\n<command-name>/{name}</command-name>\n\
             <command-args>{arguments}</command-args>"
        );
        let text = json!([{ "type": "text", "text": body(folder) }]);
        self.next_prompt().user(json!(tags), json!({})).user(text, json!({ "isMeta": true }))
    }

    /// A typed skill that has `context: fork`.
    pub fn typed_fork(self, name: &str, folder: Option<&Path>) -> Transcript {
        self.next_prompt()
            .user(json!(format!("/{name}")), json!({}))
            .subagent(new_id(), |fork| fork.user(json!(body(folder)), json!({ "isMeta": true })))
            .output(json!({}))
    }

    /// A command that the host runs itself, such as `/usage`. `outcome` has fields of its output's row.
    pub fn local_command(self, name: &str, outcome: Value) -> Transcript {
        let tags =
            format!("<command-name>/{name}</command-name>\n    <command-message>{name}</command-message>");
        self.next_prompt().user(json!(tags), json!({})).output(outcome)
    }

    /// The model dispatches an agent, which does `work` in a file of its own.
    pub fn dispatch(self, agent: &str, work: impl FnOnce(Transcript) -> Transcript) -> Transcript {
        let id = new_id();
        let block = json!({ "content": [{ "type": "text", "text": "Launched" }] });
        self.tool(
            "Agent",
            json!({ "subagent_type": agent }),
            block,
            json!({ "toolUseResult": { "agentId": id } }),
        )
        .subagent(id, |subagent| work(subagent.user(json!("Polish it for me."), json!({}))))
    }

    /// In a subagent: a skill of its `skills` list.
    pub fn preload(self, name: &str, folder: Option<&Path>) -> Transcript {
        let tags = format!(
            "<command-message>{name}</command-message>\n<command-name>{name}</command-name>\n\
             <skill-format>true</skill-format>"
        );
        let blocks = [tags, body(folder)].map(|text| json!({ "type": "text", "text": text }));
        self.user(json!(blocks), json!({ "isMeta": true }))
    }

    /// The main file's text.
    pub fn text(&self) -> String {
        lines(&self.rows)
    }

    /// Writes it into the tree's home as a new session, and returns the main file.
    pub fn save(&self, tree: &Tree) -> PathBuf {
        let slug = self.working_folder.to_str().unwrap().replace(|c: char| !c.is_alphanumeric(), "-");
        let session = tree.home.join(".claude/projects").join(slug).join(new_id());
        for (id, rows) in &self.subagents {
            tree.write(session.join(format!("subagents/agent-{id}.jsonl")), lines(rows));
        }
        let path = session.with_extension("jsonl");
        tree.write(&path, self.text());
        path
    }

    fn next_prompt(self) -> Transcript {
        Transcript { prompt: new_id(), ..self }
    }

    fn output(self, mut fields: Value) -> Transcript {
        fields["subtype"] = json!("local_command");
        fields["content"] = json!("<local-command-stdout>Done</local-command-stdout>");
        self.row("system", fields)
    }

    fn subagent(mut self, id: String, work: impl FnOnce(Transcript) -> Transcript) -> Transcript {
        let start =
            Transcript { rows: Vec::new(), subagents: Vec::new(), agent: Some(id.clone()), ..self.clone() };
        let done = work(start);
        self.subagents.extend(done.subagents);
        self.subagents.push((id, done.rows));
        self
    }
}

fn lines(rows: &[Value]) -> String {
    rows.iter().map(|row| format!("{row}\n")).collect()
}
