//! Gemini CLI.

use serde_json::Value;

use super::dialects;
use super::table::*;
use super::walk::Walk;
use crate::host::shape::{Shape, TEXT};
use crate::model::{Document, Flaw, Host, Kind};
use crate::sys::{ReadError, json};

#[rustfmt::skip]
pub static TABLE: HostTable = HostTable {
    host: Host::Gemini,
    version: "0.72.0",
    folders: &[
        Folder::project(".agents/skills"), Folder::project(".gemini/skills"),
        Folder::home(".agents/skills"), Folder::home(".gemini/skills"),
    ],
    moved_by: ("GEMINI_CLI_HOME", ""),
    climb: Climb::Never,
    asks_for_trust: true,
    walk: Walk { depth: 1, enters_dot_folders: false, skipped: &["node_modules"], ..Walk::EVERYWHERE },
    refused_encodings: &[],
    largest_file: None,
    frontmatter,
    names_by_folder: false,
    fields: Shape::Object(&[("name", TEXT), ("description", TEXT)], &[]),
    identity: |name| name.replace([':', '\\', '/', '<', '>', '*', '?', '"', '|'], "-"),
    has_namespaces: false,
    namesakes: Namesakes::FirstWins,
    user_only: UserOnly::Nothing,
    listing: Listing::Descriptions,
    sigil: '/',
    builtin_skills: &["antigravity-support", "skill-creator"],
    builtin_commands: &[
        "about", "agents", "auth", "bug", "chat", "clear", "commands", "compress", "copy", "directory", "docs", "editor",
        "extensions", "footer", "help", "hooks", "ide", "init", "mcp", "memory", "model", "permissions", "plan",
        "policies", "privacy", "quit", "restore", "resume", "rewind", "settings", "setup-github", "shortcuts", "skills",
        "stats", "tasks", "terminal-setup", "theme", "tools", "upgrade", "vim",
    ],
    plugins: None,
    settings,
};

const KEYS: [&str; 2] = ["name", "description"];

/// Unless YAML gives both keys as strings, it takes the last line that starts with each, however indented.
fn frontmatter(document: &Document, _: Kind) -> Result<Frontmatter, Flaw> {
    let block = dialects::block(&document.text, |line| line.trim_end() == "---")?;
    let parsed = dialects::undisputed(document).or_else(|| dialects::by_js_yaml(block).ok());
    let is_whole =
        |fields: &Frontmatter| KEYS.iter().all(|key| fields.get(*key).is_some_and(Value::is_string));
    let by_line = |line: &str| {
        let (key, value) = line.split_once(':')?;
        let (key, value) = (KEYS.into_iter().find(|it| key.trim().eq_ignore_ascii_case(it))?, value.trim());
        let unquoted =
            ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
        Some((key.to_owned(), unquoted.unwrap_or(value).into()))
    };
    Ok(parsed.filter(is_whole).unwrap_or_else(|| block.lines().filter_map(by_line).collect()))
}

fn settings(files: &SettingsFiles) -> Result<Configured, ReadError> {
    const FILE: &str = ".gemini/settings.json";
    let of_project = files.projects.first().map(|project| json::read_with_comments(&project.join(FILE)));
    let all = [files.json_in_home(FILE)?].into_iter().chain(of_project.transpose()?);
    let switches = all.flat_map(|settings| HostSwitch::off(&settings["skills"]["disabled"])).collect();
    Ok(Configured { switches, ..Configured::default() })
}
