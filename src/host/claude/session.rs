//! Asks a running Claude Code what it has, as lines of JSON. The protocol is observed, not promised,
//! so unknown lines and fields are passed over. Confirmed on 2.1.284 and 2.1.358.

use serde_json::Value;

use crate::sys::timed::{Finished, RunError};

const FLAGS: &str =
    "-p --input-format stream-json --output-format stream-json --verbose --no-session-persistence";
const REQUESTS: &str = r#"{"type":"control_request","request_id":"1","request":{"subtype":"initialize"}}
{"type":"control_request","request_id":"2","request":{"subtype":"reload_skills"}}
"#;
const CONTEXT: &str =
    r#"{"type":"control_request","request_id":"3","request":{"subtype":"get_context_usage"}}"#;
/// `/usage` is answered with no model call, and makes the build print its `init` line.
const USAGE: &str = r#"{"type":"user","message":{"role":"user","content":"/usage"}}"#;

#[derive(Clone, Copy)]
pub enum Inquiry {
    /// What the build itself ships, with no settings read.
    Shipped,
    /// What it loads from the enabled plugins. No user message is sent, so no skill is expanded.
    Plugins,
}

/// Each value is null where the build did not give it.
pub struct Answers {
    /// What a user can type.
    pub commands: Value,
    pub agents: Value,
    /// What the model can invoke. An old build does not say.
    pub skills: Value,
    /// The models to choose from, each with its alias.
    pub models: Value,
    /// The session's model, its window, and the tokens of each entry of the skill listing.
    pub context: Value,
    /// The line that opens a conversation, with the version, tools and plugins.
    pub init: Value,
    /// Both requests got a reply, if only a refusal.
    pub is_complete: bool,
    /// How the program ended, for a message about answers that are of no use.
    pub ending: String,
}

/// `run` starts Claude Code with the arguments and the input that it is given.
pub fn ask(
    inquiry: Inquiry,
    run: impl FnOnce(&[&str], &str) -> Result<Finished, RunError>,
) -> Result<Answers, RunError> {
    let (flags, input): (&[&str], _) = match inquiry {
        Inquiry::Shipped => (&["--setting-sources", ""], format!("{REQUESTS}{CONTEXT}\n{USAGE}\n")),
        Inquiry::Plugins => (&["--strict-mcp-config"], REQUESTS.to_owned()),
    };
    let finished = run(&Vec::from_iter(FLAGS.split(' ').chain(flags.iter().copied())), &input)?;
    let lines: Vec<Value> =
        finished.stdout.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    let reply = |id: &str| lines.iter().map(|line| &line["response"]).find(|reply| reply["request_id"] == id);
    let list = |id, key: &str| reply(id).map_or(Value::Null, |reply| reply["response"][key].clone());
    let init = lines.iter().find(|line| line["type"] == "system" && line["subtype"] == "init");
    Ok(Answers {
        commands: list("1", "commands"),
        agents: list("1", "agents"),
        skills: list("2", "skills"),
        models: list("1", "models"),
        context: reply("3").map_or(Value::Null, |reply| reply["response"].clone()),
        init: init.cloned().unwrap_or_default(),
        is_complete: reply("1").and(reply("2")).is_some(),
        ending: finished.ending(),
    })
}
