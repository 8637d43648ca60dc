//! Hooks, and which of them fire on the same call. None is ever run.

use std::path::{Path, PathBuf};

use fancy_regex::Regex;
use serde_json::Value;

use super::schema;
use super::settings::Scope;
use crate::model::Facts;
use crate::sys::text_file::TextFile;
use crate::sys::{Disk, json};

/// The events whose matcher is tried against a tool's name.
const TOOL_EVENTS: [&str; 5] =
    ["PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied"];
/// The events in which a hook's `updatedInput` counts.
const REWRITING_EVENTS: [&str; 2] = ["PreToolUse", "PermissionRequest"];
const REWRITE_KEY: &str = "updatedInput";

#[derive(Clone, Debug)]
pub enum Matcher {
    Everything,
    Names(Vec<String>),
    /// `None` for one that does not compile.
    Pattern(Option<Regex>),
}

impl Matcher {
    pub fn new(written: &str) -> Matcher {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_- ,|".contains(c);
        if matches!(written, "" | "*") {
            Matcher::Everything
        } else if written.chars().all(is_plain) {
            let names = written.split(['|', ',']).map(str::trim).filter(|name| !name.is_empty());
            Matcher::Names(names.map(str::to_owned).collect())
        } else {
            Matcher::Pattern(Regex::new(written).ok())
        }
    }

    pub fn matches(&self, tool: &str) -> bool {
        match self {
            Matcher::Everything => true,
            Matcher::Names(names) => names.iter().any(|name| name == tool),
            Matcher::Pattern(pattern) => {
                pattern.as_ref().is_some_and(|pattern| pattern.is_match(tool).unwrap_or(false))
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, strum::Display)]
pub enum HookSource {
    #[strum(to_string = "the {0} settings")]
    Settings(Scope),
    #[strum(to_string = "plugin {0}")]
    Plugin(String),
    #[strum(to_string = "skill {0}")]
    Skill(String),
}

/// One handler.
#[derive(Clone, Debug)]
pub struct Hook {
    pub source: HookSource,
    pub file: PathBuf,
    pub event: String,
    /// The matcher as written.
    pub written: String,
    pub matcher: Matcher,
    pub handler: Value,
    /// The text that shows it may rewrite a tool's input: its own, or that of a script it names.
    pub rewriting: Option<String>,
    folders: Vec<Variable>,
}

/// A variable that a command may use, and the folder that it stands for.
type Variable = (&'static str, PathBuf);

impl Hook {
    /// The handlers in a map of events, with or without the `hooks` wrapper.
    pub(super) fn all_in(map: &Value, source: &HookSource, file: &Path, folders: &[Variable]) -> Vec<Hook> {
        let mut hooks = Vec::new();
        for (event, groups) in map.get("hooks").unwrap_or(map).as_object().into_iter().flatten() {
            for group in json::items(groups) {
                let written = group["matcher"].as_str().unwrap_or_default();
                let handlers = json::items(&group["hooks"]);
                hooks.extend(handlers.filter(|handler| schema::hooks::is_sound(event, handler)).map(
                    |handler| Hook {
                        source: source.clone(),
                        file: file.to_owned(),
                        event: event.clone(),
                        written: written.to_owned(),
                        matcher: Matcher::new(written),
                        handler: handler.clone(),
                        rewriting: None,
                        folders: folders.to_vec(),
                    },
                ));
            }
        }
        hooks
    }

    /// Who declares it, and what it does.
    pub fn facts(&self) -> Facts {
        let (kind, source) = match &self.source {
            HookSource::Settings(scope) => ("settings", scope.to_string()),
            HookSource::Plugin(name) => ("plugin", name.clone()),
            HookSource::Skill(name) => ("skill", name.clone()),
        };
        Facts::of([kind, &source, &self.handler.to_string()])
    }

    pub fn is_on_tools(&self) -> bool {
        TOOL_EVENTS.contains(&self.event.as_str())
    }

    pub fn is_from_settings(&self) -> bool {
        matches!(self.source, HookSource::Settings(_))
    }

    /// What it runs, for a person to recognise.
    pub fn action(&self) -> &str {
        let keys = ["command", "url", "tool", "prompt", "type"];
        keys.into_iter().find_map(|key| self.handler[key].as_str()).unwrap_or_default()
    }

    pub(super) fn look_for_rewriting(&mut self, disk: &Disk) {
        if REWRITING_EVENTS.contains(&self.event.as_str()) && self.handler["async"] != true {
            let scripts = self.named_files().into_iter().filter_map(|path| disk.read::<TextFile>(&path).ok());
            let mut texts =
                [self.handler.to_string()].into_iter().chain(scripts.map(|file| file.text.clone()));
            self.rewriting = texts.find(|text| text.contains(REWRITE_KEY));
        }
    }

    fn named_files(&self) -> Vec<PathBuf> {
        let command = self.handler["command"].as_str().unwrap_or_default();
        let mut words = shlex::split(command).unwrap_or_default();
        words.extend(json::strings(&self.handler["args"]).map(str::to_owned));
        let mut paths = Vec::new();
        for word in words {
            let word = word.replacen("~/", "$HOME/", 1).replace(['{', '}'], "");
            let word = word.trim_end_matches(';');
            for (variable, folder) in &self.folders {
                let rest = word.strip_prefix('$').and_then(|word| word.strip_prefix(variable));
                paths.push(folder.join(rest.map_or(word, |rest| rest.trim_start_matches('/'))));
            }
        }
        paths.dedup();
        paths
    }
}
