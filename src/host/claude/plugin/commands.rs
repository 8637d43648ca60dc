//! The files of its own that a plugin's hooks and servers run.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

/// A command with one of these may test for the file, make it, or do without it.
const CAUTIONS: [&str; 6] = ["[ ", "test ", "||", "&&", ";", "node_modules"];

/// The program of each `command` below `value` or its first argument, from the plugin's folder.
pub fn own_files(value: &Value) -> Vec<String> {
    static SCRIPT: LazyLock<Regex> = LazyLock::new(|| {
        // `\w` for all of Unicode would take milliseconds to compile.
        let pattern = r#"^(?:[\w.]+ +)?["']?\$\{CLAUDE_PLUGIN_ROOT\}"?/([\w./-]+\.[\w]+)(?:["' ]|$)"#;
        Regex::new(&pattern.replace(r"\w", "[:word:][:^ascii:]")).expect("the pattern is fixed")
    });
    match value {
        Value::Object(_) if value["command"].is_string() => {
            let words = [&value["command"], &value["args"][0]].into_iter().filter_map(Value::as_str);
            let line = Vec::from_iter(words).join(" ");
            let is_plain = line.contains("PLUGIN_ROOT") && !CAUTIONS.iter().any(|sign| line.contains(sign));
            let script = is_plain.then(|| SCRIPT.captures(&line)).flatten();
            Vec::from_iter(script.map(|found| found[1].to_owned()))
        }
        Value::Object(fields) => fields.values().flat_map(own_files).collect(),
        Value::Array(items) => items.iter().flat_map(own_files).collect(),
        _ => Vec::new(),
    }
}
