//! GitHub Copilot CLI.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::dialects;
use super::table::*;
use super::walk::Walk;
use crate::host::shape::{FLAG, OBJECT, Shape, TEXT, TEXTS, is_made_of};
use crate::model::{Document, Flaw, Host, Kind, SKILL_FILE};
use crate::repo::{manifest, specification};
use crate::sys::{Encoding, ReadError, json, path};

#[rustfmt::skip]
pub static TABLE: HostTable = HostTable {
    host: Host::Copilot,
    version: "1.0.102",
    folders: &[
        Folder::project(".github/skills"), Folder::project(".agents/skills"), Folder::project(".claude/skills"),
        Folder::home(".copilot/skills"), Folder::home(".agents/skills"),
        Folder { holds: Kind::Command, ..Folder::project(".claude/commands") },
    ],
    moved_by: ("COPILOT_HOME", ".copilot"),
    climb: Climb::ToRepositoryOrRoot,
    asks_for_trust: false,
    walk: Walk { enters_skills: false, enters_dot_folders: false, ..Walk::EVERYWHERE },
    refused_encodings: &[Encoding::Utf16Le, Encoding::Utf16Be],
    largest_file: Some(1 << 20),
    frontmatter,
    names_by_folder: true,
    fields: Shape::Object(&[], &[
        ("name", Shape::All(&[TEXT, SHORT_NAME, PLAIN_NAME])),
        ("description", Shape::All(&[TEXT, SHORT_DESCRIPTION])),
        ("argument-hint", Shape::Value("a string", |hint| hint.is_string() || hint.is_null())),
        ("allowed-tools", Shape::Value("a string or a list of strings", |it| Shape::OneOrMany(&TEXT).check(it).is_ok())),
        ("user-invocable", FLAG),
        ("disable-model-invocation", FLAG),
    ]),
    identity: |name| Vec::from_iter(name.split_whitespace()).join("-"),
    has_namespaces: false,
    namesakes: Namesakes::FirstWins,
    user_only: UserOnly::Field,
    listing: Listing::Budget(15_000),
    sigil: '/',
    builtin_skills: &["customize-cloud-agent", "github-pr-media"],
    builtin_commands: &[
        "add-dir", "after", "agent", "allow-all", "app", "ask", "autopilot", "blame", "changelog", "chronicle", "clear",
        "collect-debug-logs", "compact", "computer", "context", "copy", "cwd", "delegate", "diagnose", "diff", "env",
        "every", "exit", "experimental", "feedback", "fleet", "footer", "fork", "help", "ide", "init", "instructions",
        "keep-alive", "limits", "list-dirs", "login", "logout", "lsp", "mcp", "memory", "model", "move", "new",
        "permissions", "plan", "plugin", "pr", "refine", "remote", "rename", "research", "reset-allowed-tools",
        "restart", "resume", "review", "rewind", "rubber-duck", "sandbox", "search", "security-review", "session",
        "settings", "share", "skills", "statusline", "subagents", "subconscious", "tasks", "terminal-setup", "theme",
        "update", "usage", "user", "version", "vim", "voice", "worktree",
    ],
    plugins: Some(PluginTable {
        marketplaces: &["marketplace.json", ".plugin/marketplace.json", ".github/plugin/marketplace.json", manifest::MARKETPLACE],
        manifests: &[".plugin/plugin.json", "plugin.json", ".github/plugin/plugin.json", manifest::PLUGIN],
        marketplace: Shape::Object(
            &[("name", KEBAB_NAME), ("owner", Shape::Object(&[("name", TEXT)], &[])), ("plugins", Shape::All(&[Shape::List(&ENTRY), DISTINCT]))],
            &[],
        ),
        source,
        contents,
        drops_links: false,
        commands: Commands::AsSkills,
    }),
    settings,
};

const SHORT_NAME: Shape = Shape::Value("at most 64 characters", |name| is_within(name, specification::NAME));
const SHORT_DESCRIPTION: Shape = Shape::Value("at most 1,024 characters", |description| {
    is_within(description, specification::DESCRIPTION)
});
const PLAIN_NAME: Shape = Shape::Value(
    "only ASCII letters and digits, with `-`, `_`, `.`, `:` or spaces after the first",
    |name| {
        let name = name.as_str().unwrap_or_default().trim();
        name.starts_with(|c: char| c.is_ascii_alphanumeric())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || " -_.:".contains(c))
    },
);
const KEBAB_NAME: Shape = Shape::All(&[
    Shape::Value("only ASCII letters, digits, `-` and `.`", |name| is_made_of(name, "-.")),
    SHORT_NAME,
]);
const SOURCE: Shape = Shape::TextOr(
    &TEXT,
    &Shape::Tagged("source", &[("github", OBJECT), ("url", OBJECT), ("git-subdir", OBJECT)]),
);
#[rustfmt::skip]
const ENTRY: Shape = Shape::Object(&[("name", KEBAB_NAME), ("source", SOURCE)], &[
    ("description", TEXT), ("version", TEXT), ("category", TEXT), ("author", OBJECT), ("keywords", TEXTS),
    ("tags", TEXTS), ("skills", Shape::OneOrMany(&TEXT)),
]);
const DISTINCT: Shape = Shape::Value("a list in which no `name` repeats", |entries| {
    let mut names = rustc_hash::FxHashSet::default();
    json::items(entries).all(|entry| names.insert(&entry["name"]))
});

/// As JavaScript counts.
fn is_within(text: &Value, most: usize) -> bool {
    text.as_str().is_some_and(|text| text.encode_utf16().count() <= most)
}

/// There is no second try.
fn frontmatter(document: &Document, kind: Kind) -> Result<Frontmatter, Flaw> {
    let parse = || match dialects::block(&document.text, |line| line.trim_end() == "---") {
        Err(Flaw::NoOpeningFence) if kind == Kind::Command => Ok(Frontmatter::new()),
        block => dialects::by_libyaml(block?),
    };
    let mut fields = dialects::undisputed(document).map_or_else(parse, Ok)?;
    if kind == Kind::Command {
        fields.remove("user-invocable");
    }
    Ok(fields)
}

fn source(marketplace: &Value, entry: &Value) -> EntrySource {
    let Some(written) = entry["source"].as_str() else { return EntrySource::Remote };
    let base = Path::new(marketplace["metadata"]["pluginRoot"].as_str().unwrap_or_default());
    path::within(base, written).map_or(EntrySource::Unusable, EntrySource::Local)
}

/// It installs any plugin, and goes by the plugin's own manifest and never by its entry.
fn contents(plugin: &PluginFiles) -> Result<PluginContents, PluginRefusal> {
    let manifest = if let PluginManifest::Read(manifest) = plugin.manifest { manifest } else { &Value::Null };
    let paths = |key: &str, usual: &str| {
        let listed =
            |value| json::only_strings(value).into_iter().filter_map(|it| path::within(Path::new(""), it));
        match &manifest[key] {
            unset if unset.is_null() || unset == "" => vec![PathBuf::from(usual)],
            more if more["paths"].is_array() => {
                [usual.into()].into_iter().chain(listed(&more["paths"])).collect()
            }
            instead => listed(instead).collect(),
        }
    };
    let has = |name| plugin.disk.exists(&plugin.folder.join(name));
    Ok(PluginContents {
        name: plugin.entry["name"].as_str().unwrap_or_default().to_owned(),
        skills: paths("skills", if has(SKILL_FILE) && !has("skills") { "" } else { "skills" }),
        commands: paths("commands", "commands"),
    })
}

fn settings(files: &SettingsFiles) -> Result<Configured, ReadError> {
    let (settings, state) =
        (files.json_in_home(".copilot/settings.json")?, files.json_in_home(".copilot/config.json")?);
    let enabled = &settings["enabledPlugins"];
    let copied = json::items(&state["installedPlugins"]).filter_map(|plugin| {
        let (name, marketplace) = (plugin["name"].as_str()?, plugin["marketplace"].as_str()?);
        let is_on = enabled[format!("{name}@{marketplace}")].as_bool().unwrap_or(plugin["enabled"] != false);
        let folder = plugin["cache_path"].as_str().filter(|_| is_on)?.into();
        Some(InstalledPlugin::Copied { name: name.to_owned(), folder })
    });
    let live = enabled.as_object().into_iter().flatten().filter_map(|(id, is_on)| {
        let (name, marketplace) = id.rsplit_once('@').filter(|_| is_on == true)?;
        let source = &settings["extraKnownMarketplaces"][marketplace]["source"];
        let marketplace = source["path"].as_str().filter(|_| source["source"] == "directory")?.into();
        Some(InstalledPlugin::Live { name: name.to_owned(), marketplace })
    });
    Ok(Configured {
        switches: HostSwitch::off(&settings["disabledSkills"]),
        plugins: copied.chain(live).collect(),
    })
}
