//! A home and a project, with plugins installed the way Claude Code records them.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{Run, Tree, skill_text};

pub const INDEX: &str = ".claude/plugins/installed_plugins.json";
pub const SETTINGS: &str = ".claude/settings.json";
pub const CLONE: &str = ".claude/plugins/marketplaces/shop";

pub trait Machine {
    fn at_home(&self, path: &str) -> PathBuf;
    /// Writes `FOLDER/SKILL.md`, named after the folder.
    fn skill_at(&self, folder: impl AsRef<Path>, description: &str) -> &Self;
    fn personal(&self, name: &str, description: &str) -> &Self;
    fn project(&self, name: &str, description: &str) -> &Self;
    /// Changes a JSON file, which starts out empty.
    fn edit(&self, path: impl AsRef<Path>, change: impl FnOnce(&mut Value)) -> &Self;
    /// Installs and enables an empty plugin for the user, and returns its folder.
    fn install(&self, id: &str) -> PathBuf;
    /// Runs `collisions` on this home and project.
    fn collisions(&self, more: &[&str]) -> Run;
    /// The same, as JSON.
    fn audit(&self) -> Run;
}

impl Machine for Tree {
    fn at_home(&self, path: &str) -> PathBuf {
        self.home.join(path)
    }

    fn skill_at(&self, folder: impl AsRef<Path>, description: &str) -> &Tree {
        let name = folder.as_ref().file_name().unwrap().to_str().unwrap();
        self.write(folder.as_ref().join("SKILL.md"), skill_text(name, description))
    }

    fn personal(&self, name: &str, description: &str) -> &Tree {
        self.skill_at(self.at_home(".claude/skills").join(name), description)
    }

    fn project(&self, name: &str, description: &str) -> &Tree {
        self.skill_at(Path::new(".claude/skills").join(name), description)
    }

    fn edit(&self, path: impl AsRef<Path>, change: impl FnOnce(&mut Value)) -> &Tree {
        let mut value = if self.path(&path).exists() { self.json(&path) } else { json!({}) };
        change(&mut value);
        self.write_json(path, &value)
    }

    fn install(&self, id: &str) -> PathBuf {
        let (name, marketplace) = id.split_once('@').unwrap();
        let folder = self.at_home(&format!(".claude/plugins/cache/{marketplace}/{name}/1.0.0"));
        self.write_json(
            folder.join(".claude-plugin/plugin.json"),
            &json!({ "name": name, "version": "1.0.0" }),
        );
        self.edit(self.at_home(INDEX), |index| {
            index["version"] = json!(2);
            index["plugins"][id] = json!([{ "scope": "user", "installPath": folder, "version": "1.0.0" }]);
        });
        self.edit(self.at_home(SETTINGS), |settings| settings["enabledPlugins"][id] = json!(true));
        folder
    }

    fn collisions(&self, more: &[&str]) -> Run {
        self.run(&[&["collisions", "--home", self.home.to_str().unwrap(), "--project", "."], more].concat())
    }

    fn audit(&self) -> Run {
        self.collisions(&["--json"])
    }
}

pub trait Findings {
    /// The one finding of the run, which has to have this rule.
    fn only(&self, rule: &str) -> Value;
    /// Fails if there is any finding, a note included.
    fn is_clean(&self);
    fn plugin(&self, id: &str) -> Value;
}

impl Findings for Run {
    #[track_caller]
    fn only(&self, rule: &str) -> Value {
        let findings = self.json()["findings"].clone();
        assert!(findings.as_array().unwrap().len() == 1 && findings[0]["rule"] == rule, "{findings:#}");
        findings[0].clone()
    }

    #[track_caller]
    fn is_clean(&self) {
        assert_eq!((self.code, &self.json()["findings"]), (Some(0), &json!([])));
    }

    #[track_caller]
    fn plugin(&self, id: &str) -> Value {
        self.json()["plugins"].as_array().unwrap().iter().find(|plugin| plugin["id"] == id).unwrap().clone()
    }
}

/// Fails unless this JSON string holds `text`.
#[track_caller]
pub fn holds(value: &Value, text: &str) {
    assert!(value.as_str().unwrap().contains(text), "{value} lacks {text:?}");
}

/// A command or an agent.
pub fn described(name: &str, description: &str) -> String {
    format!("---\nname: {name}\ndescription: {description}\n---\n\nGo.\n")
}
