//! OpenCode.

use globset::Glob;
use serde_json::Value;

use super::dialects;
use super::table::*;
use super::walk::Walk;
use crate::host::shape::{Shape, TEXT};
use crate::model::{Document, Flaw, Host, Kind};
use crate::repo::frontmatter::Fences;
use crate::sys::{Encoding, ReadError, json};

#[rustfmt::skip]
pub static TABLE: HostTable = HostTable {
    host: Host::OpenCode,
    version: "1.19.5",
    folders: &[
        Folder::project(".opencode/skills").undotted(), Folder::project(".opencode/skill").undotted(),
        Folder::home(".config/opencode/skills").undotted(), Folder::home(".config/opencode/skill").undotted(),
        Folder::home(".opencode/skills").undotted(), Folder::home(".opencode/skill").undotted(),
        Folder::project(".agents/skills"), Folder::project(".claude/skills"),
        Folder::home(".agents/skills"), Folder::home(".claude/skills"),
    ],
    moved_by: ("XDG_CONFIG_HOME", ".config"),
    climb: Climb::ToRepositoryOrRoot,
    asks_for_trust: false,
    walk: Walk::EVERYWHERE,
    refused_encodings: &[Encoding::Utf16Le, Encoding::Utf16Be],
    largest_file: None,
    frontmatter,
    names_by_folder: false,
    fields: Shape::Object(&[("name", TEXT)], &[("description", TEXT)]),
    identity: str::to_owned,
    has_namespaces: false,
    namesakes: Namesakes::AnyWins,
    user_only: UserOnly::Nothing,
    listing: Listing::Descriptions,
    sigil: '/',
    builtin_skills: &["customize-opencode"],
    builtin_commands: &["init", "review"],
    plugins: None,
    settings,
};

/// The block may name its language, and need not be closed.
fn frontmatter(document: &Document, _: Kind) -> Result<Frontmatter, Flaw> {
    if let Some(fields) = dialects::undisputed(document) {
        return Ok(fields);
    }
    let opening = document.text.strip_prefix("---").and_then(|rest| rest.split_once('\n'));
    let (_, rest) = opening
        .filter(|(language, _)| matches!(language.trim(), "" | "yaml" | "yml"))
        .ok_or(Flaw::NoOpeningFence)?;
    let block = if rest.starts_with("---") { "" } else { rest.split("\n---").next().unwrap_or_default() };
    // Its js-yaml is older than Gemini's, and lets a tab indent the items of a list.
    let block = &block.replace("\n\t-", "\n -");
    let gets_a_second_try = document.encoding != Encoding::Utf8Bom && Fences::strict(&document.text).is_ok();
    dialects::by_js_yaml(block).or_else(|flaw| {
        gets_a_second_try.then(|| dialects::by_js_yaml(&as_blocks(block)).ok()).flatten().ok_or(flaw)
    })
}

/// Its second try makes a block of each unquoted value that has a colon, unless its key has a hyphen.
fn as_blocks(block: &str) -> String {
    let is_key = |key: &str| {
        key.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && key.trim_end().chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let lines =
        block.lines().map(|line| match line.split_once(':').map(|(key, value)| (key, value.trim())) {
            Some((key, value)) if is_key(key) && value.contains(':') && !value.starts_with(['"', '\'']) => {
                format!("{key}: |-\n  {value}\n")
            }
            _ => format!("{line}\n"),
        });
    lines.collect()
}

fn settings(files: &SettingsFiles) -> Result<Configured, ReadError> {
    let projects =
        files.projects.iter().rev().flat_map(|project| [project.clone(), project.join(".opencode")]);
    let mut switches = Vec::new();
    for folder in (files.in_home)(".config/opencode").into_iter().chain(projects) {
        for name in ["opencode.json", "opencode.jsonc"] {
            let switch = |pattern: &str, action: &Value| {
                let subject = SwitchSubject::Pattern(Glob::new(pattern).ok()?.compile_matcher());
                Some(HostSwitch { subject, is_on: action != "deny" })
            };
            match &json::read_with_comments(&folder.join(name))?["permission"]["skill"] {
                Value::Object(rules) => {
                    switches.extend(rules.iter().filter_map(|(pattern, action)| switch(pattern, action)))
                }
                action @ Value::String(_) => switches.extend(switch("*", action)),
                _ => {}
            }
        }
    }
    Ok(Configured { switches, ..Configured::default() })
}
