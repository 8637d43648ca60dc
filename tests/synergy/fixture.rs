//! Small plugins, and the pairs that the binary finds among them.

use serde_json::{Value, json};

use crate::support::{Tree, assert_fits_schema};

pub trait Fixture {
    /// Writes a skill `plugin:name`. Its description is on line 3; with no `fields`, its body starts on line 5.
    fn put_with(&self, label: &str, description: &str, fields: &str, body: &str) -> &Self;

    fn put(&self, label: &str, description: &str, body: &str) -> &Self {
        self.put_with(label, description, "", body)
    }

    /// Writes an agent `plugin:name`, with `fields` from line 4.
    fn agent(&self, label: &str, fields: &str) -> &Self;

    /// `tea:brew`, which calls `cups:pour`.
    fn caller_and_callee(&self) -> &Self {
        self.put("tea:brew", "Steep loose leaves.", "Then invoke `cups:pour`.").put(
            "cups:pour",
            "Fill mugs.",
            "",
        )
    }

    /// Installs the repository's plugins in the home folder, each enabled or not.
    fn install(&self, plugins: &[(&str, bool)]) -> &Self;

    /// The JSON report, checked against its schema.
    fn scan(&self, args: &[&str]) -> Value;

    fn scan_repository(&self) -> Value {
        self.scan(&["--repo", "."])
    }
}

impl Fixture for Tree {
    fn put_with(&self, label: &str, description: &str, fields: &str, body: &str) -> &Tree {
        let (plugin, name) = label.split_once(':').unwrap();
        let text = format!("---\nname: {name}\ndescription: {}\n{fields}---\n{body}\n", json!(description));
        self.write(format!("plugins/{plugin}/skills/{name}/SKILL.md"), text)
    }

    fn agent(&self, label: &str, fields: &str) -> &Tree {
        let (plugin, name) = label.split_once(':').unwrap();
        let text = format!("---\nname: {name}\ndescription: The {name}.\n{fields}---\n");
        self.write(format!("plugins/{plugin}/agents/{name}.md"), text)
    }

    fn install(&self, plugins: &[(&str, bool)]) -> &Tree {
        let (mut index, mut enabled) = (json!({}), json!({}));
        for (name, on) in plugins {
            let id = format!("{name}@market");
            index[&id] = json!([{ "scope": "user", "installPath": self.path(format!("plugins/{name}")) }]);
            enabled[&id] = json!(on);
        }
        let index = json!({ "version": 2, "plugins": index });
        self.write_json(self.home.join(".claude/plugins/installed_plugins.json"), &index)
            .write_json(self.home.join(".claude/settings.json"), &json!({ "enabledPlugins": enabled }))
    }

    fn scan(&self, args: &[&str]) -> Value {
        let report = self.run(&[&["synergy", "--json"], args].concat()).exits(0).json();
        assert_fits_schema("synergy", &report);
        report
    }
}

fn each(list: &Value, line: impl Fn(&dyn Fn(&str) -> String) -> String) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    list.as_array().unwrap().iter().map(|item| line(&|key| text(&item[key]))).collect()
}

/// Each pair as `GRADE a b`.
pub fn pairs(report: &Value) -> Vec<String> {
    each(&report["pairs"], |get| format!("{} {} {}", get("grade"), get("a"), get("b")))
}

/// The evidence of the first pair, as `kind path:line`.
pub fn evidence(report: &Value) -> Vec<String> {
    each(&report["pairs"][0]["evidence"], |get| format!("{} {}:{}", get("kind"), get("path"), get("line")))
}

/// Each open finding as `severity rule name`.
pub fn findings(report: &Value) -> Vec<String> {
    each(&report["findings"], |get| format!("{} {} {}", get("severity"), get("rule"), get("name")))
}

pub const NONE: [&str; 0] = [];
