//! Every key of every JSON output is still there, with its type.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::release::Release;
use crate::server;
use crate::support::Tree;

/// One command, and a tree to run it in.
pub struct Sample {
    pub tree: Tree,
    pub command: String,
}

impl Sample {
    /// From `SCENARIO ruled|unruled COMMAND`. `None` where this system cannot unpack the scenario.
    pub fn new(release: &Release, heading: &str) -> Option<Sample> {
        let [name, state, command] = heading.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            panic!("{heading}")
        };
        let scenario = Some(release.scenario(name)).filter(|scenario| scenario.runs_here())?;
        let tree = if state == "ruled" { scenario.unpack() } else { scenario.unpack_unruled() };
        let mut command = command.to_owned();
        if command.starts_with("upstream") {
            let pages = [("llms.txt", server::INDEX), ("en/samovars.md", "# Samovars\n\nThey boil water.\n")];
            let site = server::serve(pages.map(|(path, text)| (path, server::page(text))).into());
            command += &format!(" --docs-url {site}");
        }
        Some(Sample { tree, command })
    }
}

/// Each path in `document`, as in `.findings[].rule`, and again with its type where that is not null.
pub fn keys(document: &Value) -> BTreeSet<String> {
    let mut keys = BTreeSet::new();
    let mut pending = vec![(String::new(), document)];
    while let Some((path, value)) = pending.pop() {
        let kind = match value {
            Value::Null => None,
            Value::Bool(_) => Some("boolean"),
            Value::Number(_) => Some("number"),
            Value::String(_) => Some("string"),
            Value::Array(items) => {
                pending.extend(items.iter().map(|item| (format!("{path}[]"), item)));
                Some("array")
            }
            Value::Object(members) => {
                pending.extend(members.iter().map(|(key, member)| (format!("{path}.{key}"), member)));
                Some("object")
            }
        };
        if !path.is_empty() {
            keys.extend(kind.map(|kind| format!("{path}: {kind}")));
            keys.insert(path);
        }
    }
    keys
}

#[test]
fn every_json_key_is_still_printed_with_its_type() {
    let mut lost = Vec::new();
    for release in Release::all() {
        for output in release.listing("outputs.txt") {
            let Some(sample) = Sample::new(&release, &output.heading) else { continue };
            let printed = keys(&sample.tree.run_line(&sample.command).json());
            let missing = output.lines.iter().filter(|key| !printed.contains(*key));
            lost.extend(missing.map(|key| format!("{}: {key}", output.heading)));
        }
    }
    assert!(lost.is_empty(), "{lost:#?}");
}
