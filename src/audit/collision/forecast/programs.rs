//! The hooks and MCP servers that an install would bring. None is ever run.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::installs::BeforeAndAfter;
use crate::host::Loadout;
use crate::host::claude::Hook;
use crate::sys::{json, text};

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct PackHook {
    pub event: String,
    /// As written; empty for every call.
    pub matcher: String,
    pub runs: String,
    /// The plugin or the skill that declares it.
    source: String,
    path: String,
    /// False if what the pack replaces declares the same. The script that it names may differ.
    pub new: bool,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct PackServer {
    pub name: String,
    /// Its command or address; empty for a bundle.
    pub runs: String,
    plugin: String,
    path: String,
    /// False if what the pack replaces declares the same.
    pub new: bool,
}

/// The new ones first.
pub fn hooks(BeforeAndAfter { before, after, addition }: BeforeAndAfter) -> Vec<PackHook> {
    let today = addition.hooks(before);
    let is_same = |one: &Hook, other: &Hook| {
        (&one.source, &one.event, &one.written, &one.handler)
            == (&other.source, &other.event, &other.written, &other.handler)
    };
    let describe = |hook: &Hook| PackHook {
        event: hook.event.clone(),
        matcher: hook.written.clone(),
        runs: with_arguments(hook.action(), &hook.handler),
        source: hook.source.to_string(),
        path: text::slashed(&hook.file),
        new: !today.iter().any(|old| is_same(old, hook)),
    };
    let mut hooks = Vec::from_iter(addition.hooks(after).iter().map(describe));
    hooks.sort_by_key(|hook| !hook.new);
    hooks
}

/// The new ones first.
pub fn servers<'a>(BeforeAndAfter { before, after, addition }: BeforeAndAfter<'a>) -> Vec<PackServer> {
    let declared = |loadout: &'a Loadout| {
        let plugins = loadout.enabled_plugins().filter(|plugin| addition.covers_plugin(plugin));
        plugins.flat_map(|plugin| plugin.assets.servers.iter().map(move |server| (&plugin.id, server)))
    };
    let mut servers = Vec::from_iter(declared(after).map(|(plugin, server)| {
        let program = ["command", "url"].into_iter().find_map(|key| server.config[key].as_str());
        PackServer {
            name: server.name.clone(),
            runs: with_arguments(program.unwrap_or_default(), &server.config),
            plugin: plugin.clone(),
            path: text::slashed(&server.file),
            new: !declared(before)
                .any(|(id, old)| (id, &old.name, &old.config) == (plugin, &server.name, &server.config)),
        }
    }));
    servers.sort_by_key(|server| !server.new);
    servers
}

fn with_arguments(program: &str, config: &Value) -> String {
    let arguments = json::strings(&config["args"]);
    Vec::from_iter([program].into_iter().chain(arguments)).join(" ")
}
