//! Codex.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::dialects;
use super::table::*;
use super::walk::Walk;
use crate::host::shape::{ANY, Shape, TEXT, TEXTS, is_made_of};
use crate::model::{Document, Flaw, Host, Kind, Version};
use crate::repo::frontmatter::{Fences, libyaml};
use crate::repo::{manifest, specification};
use crate::sys::text_file::TextFile;
use crate::sys::{Disk, Encoding, ReadError, json, path, text, toml};

/// In a skill's folder, the file that keeps Codex's model from running it, and the text that does so.
pub const POLICY_FILE: &str = "agents/openai.yaml";
pub const POLICY: &str = "policy:\n  allow_implicit_invocation: false\n";

#[rustfmt::skip]
pub static TABLE: HostTable = HostTable {
    host: Host::Codex,
    version: "0.177.3",
    folders: &[
        Folder::project(".agents/skills"), Folder::project(".codex/skills"),
        Folder::home(".agents/skills"), Folder::home(".codex/skills"),
    ],
    moved_by: ("CODEX_HOME", ".codex"),
    climb: Climb::WithinRepository,
    asks_for_trust: false,
    walk: Walk {
        depth: 6, enters_dot_folders: false, takes_linked_files: false, most_folders: 2_000, most_entries: 20_000,
        ..Walk::EVERYWHERE
    },
    refused_encodings: &[Encoding::Utf8Bom, Encoding::Utf16Le, Encoding::Utf16Be, Encoding::Invalid],
    largest_file: None,
    frontmatter,
    names_by_folder: true,
    fields: Shape::Object(
        &[("name", Shape::All(&[TEXT, SHORT_NAME])), ("description", TEXT)],
        &[("metadata", Shape::Object(&[], &[("short-description", SCALAR)]))],
    ),
    identity: text::collapse,
    has_namespaces: true,
    namesakes: Namesakes::Ambiguous,
    user_only: UserOnly::Policy(is_kept_from_the_model),
    listing: Listing::Names,
    sigil: '$',
    builtin_skills: &["create-statusline", "imagegen", "openai-docs", "review-agent", "skill-creator", "skill-installer"],
    builtin_commands: &[],
    plugins: Some(PluginTable {
        marketplaces: &[".agents/plugins/marketplace.json", manifest::MARKETPLACE, ".cursor-plugin/marketplace.json"],
        manifests: &[".codex-plugin/plugin.json", manifest::PLUGIN, ".cursor-plugin/plugin.json"],
        marketplace: Shape::Object(
            &[
                ("name", MARKETPLACE_NAME),
                ("plugins", Shape::List(&Shape::Object(&[("name", TEXT), ("source", ANY)], &[("category", TEXT_OR_NULL)]))),
            ],
            &[],
        ),
        source,
        contents,
        drops_links: true,
        commands: Commands::Converted(converted_name),
    }),
    settings,
};

const SHORT_NAME: Shape = Shape::Value("at most 64 characters", |name| {
    name.as_str().is_some_and(|name| name.chars().count() <= specification::NAME)
});
const SCALAR: Shape = Shape::Value("a string", |value| !value.is_array() && !value.is_object());
const TEXT_OR_NULL: Shape = Shape::Value("a string", |value| value.is_string() || value.is_null());
const MARKETPLACE_NAME: Shape =
    Shape::Value("only ASCII letters, digits, `_` and `-`", |name| is_made_of(name, "_-"));
const PLUGIN_NAME: Shape =
    Shape::Value("only ASCII letters, digits, `.`, `_` and `-`", |name| is_made_of(name, "._-"));
const VERSION: Shape = Shape::Value("a string of ASCII letters, digits, `.`, `+`, `_` and `-`", |version| {
    version.is_null() || is_made_of(version, ".+_-")
});
const MANIFEST: Shape = Shape::Object(
    &[],
    &[("name", PLUGIN_NAME), ("version", VERSION), ("description", TEXT_OR_NULL), ("keywords", TEXTS)],
);

/// Only these keys are parsed, so another may repeat. Any scalar counts as the text that it was typed as.
#[derive(Deserialize)]
struct Wanted {
    name: Option<String>,
    description: Option<String>,
    #[serde(default, rename = "metadata")]
    _metadata: Metadata,
}

#[derive(Default, Deserialize)]
struct Metadata {
    #[serde(rename = "short-description")]
    _short_description: Option<String>,
}

fn frontmatter(document: &Document, _: Kind) -> Result<Frontmatter, Flaw> {
    let parse = || {
        let block = dialects::block(&document.text, |line| line.trim() == "---")?;
        let Ok(Wanted { name, description, .. }) =
            libyaml::parse(block).or_else(|_| libyaml::parse(&requoted(block)))
        else {
            // Valid YAML with a field of the wrong shape goes on, so that the table can name the field.
            return dialects::by_libyaml(block);
        };
        let texts = [("name", name), ("description", description)].into_iter();
        Ok(texts.filter_map(|(key, text)| Some((key.to_owned(), text?.into()))).collect())
    };
    let mut fields = dialects::undisputed(document).map_or_else(parse, Ok)?;
    for key in ["name", "description"] {
        match fields.get(key).and_then(Value::as_str).map(text::collapse) {
            Some(blank) if blank.is_empty() => _ = fields.remove(key),
            Some(text) => fields[key] = text.into(),
            None => {}
        }
    }
    Ok(fields)
}

/// Its second try quotes each plain value that has a colon in it, or that opens with a sign and is no YAML.
fn requoted(block: &str) -> String {
    let mut scalar_margin = None;
    let line_by_line = block.lines().map(|line| {
        let indent = line.len() - line.trim_start_matches(' ').len();
        scalar_margin.take_if(|margin| indent <= *margin && !line.trim().is_empty());
        let entry = line
            .split_once(':')
            .filter(|(key, rest)| !key.trim().is_empty() && rest.starts_with([' ', '\t']));
        let Some((key, rest)) = entry.filter(|_| scalar_margin.is_none()) else { return line.to_owned() };
        let comment = [" #", "\t#"].iter().filter_map(|sign| rest.find(sign)).min();
        let value = rest[..comment.unwrap_or(rest.len())].trim();
        let needs_quotes = match value.chars().next() {
            Some('|' | '>') => {
                scalar_margin = Some(indent);
                false
            }
            None | Some('"' | '\'') => false,
            _ if value.contains(": ") || value.contains(":\t") => true,
            Some('[' | '{' | '@' | '`') => dialects::by_libyaml(value).is_err(),
            Some(_) => false,
        };
        if needs_quotes { format!("{key}: '{}'", value.replace('\'', "''")) } else { line.to_owned() }
    });
    line_by_line.collect::<Vec<_>>().join("\n")
}

fn is_kept_from_the_model(disk: &Disk, folder: &Path) -> bool {
    let file = disk.read::<TextFile>(&folder.join(POLICY_FILE)).ok();
    let settings = file.and_then(|file| dialects::by_libyaml(&file.text).ok()).map(Value::Object);
    settings.is_some_and(|settings| settings["policy"]["allow_implicit_invocation"] == false)
}

fn source(_: &Value, entry: &Value) -> EntrySource {
    let source = &entry["source"];
    match source.as_str().or_else(|| source["path"].as_str().filter(|_| source["source"] == "local")) {
        Some("." | "./") => EntrySource::Local(PathBuf::new()),
        Some(written) => below(written).map_or(EntrySource::Unusable, EntrySource::Local),
        None => EntrySource::Remote,
    }
}

/// A path counts only if it starts with `./`, goes on, and never goes up.
fn below(written: &str) -> Option<PathBuf> {
    let rest =
        written.strip_prefix("./").filter(|rest| !rest.is_empty() && rest.split('/').all(|it| it != ".."))?;
    path::within(Path::new(""), rest)
}

fn contents(plugin: &PluginFiles) -> Result<PluginContents, PluginRefusal> {
    let entry = plugin.entry;
    let says_more =
        entry.as_object().is_some_and(|keys| keys.keys().any(|key| key != "name" && key != "source"));
    let manifest = match plugin.manifest {
        PluginManifest::Read(manifest) => manifest,
        PluginManifest::NotJson => return Err(PluginRefusal::NotJson),
        PluginManifest::Absent if says_more => entry,
        PluginManifest::Absent => return Err(PluginRefusal::NoManifest),
    };
    PLUGIN_NAME
        .check_key(entry, "name")
        .and_then(|()| MANIFEST.check(manifest))
        .map_err(PluginRefusal::Field)?;
    if manifest.get("name").is_some_and(|name| *name != entry["name"]) {
        return Err(PluginRefusal::OtherName);
    }
    let paths = |key: &str| Vec::from_iter(json::only_strings(&manifest[key]).into_iter().filter_map(below));
    // A manifest without a name is called after the folder of its copy, which is its version.
    let name =
        [&manifest["name"], &manifest["version"]].into_iter().find_map(Value::as_str).unwrap_or("local");
    Ok(PluginContents {
        name: name.to_owned(),
        skills: Some(paths("skills"))
            .filter(|paths| !paths.is_empty())
            .unwrap_or_else(|| vec!["skills".into()]),
        commands: if manifest["commands"].is_null() { vec!["commands".into()] } else { paths("commands") },
    })
}

/// A plugin's command becomes a skill if it is described, short, and takes no arguments or shell output.
fn converted_name(path: &Path, document: &Document) -> Option<String> {
    /// What the skill that Codex writes may take, and how much of that its fixed text does.
    const MOST_BYTES: usize = 4_000;
    const FRAME_BYTES: usize = 134;
    let fences = Fences::strict(&document.text).ok().filter(|_| document.encoding == Encoding::Utf8)?;
    let body = document.text[fences.body_start..].trim();
    let is_dynamic = || {
        ["$ARGUMENTS", "!`", "! `"].iter().any(|sign| body.contains(sign))
            || body.contains("{{") && body.contains("}}")
            || body.split('$').skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
            || body.split_whitespace().any(|word| word.len() > 1 && word.starts_with('@'))
    };
    if body.len() > MOST_BYTES || path.ends_with("README.md") || is_dynamic() {
        return None;
    }
    let fields = dialects::by_libyaml(&document.text[fences.yaml]).ok()?;
    let description = match fields.get("description")? {
        Value::String(text) if !text.trim().is_empty() => text.trim().to_owned(),
        scalar @ (Value::Bool(_) | Value::Number(_)) => scalar.to_string(),
        _ => return None,
    };
    let command = text::slashed(&path.with_extension("")).to_ascii_lowercase();
    let words = command.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name = Vec::from_iter(["source-command"].into_iter().chain(words)).join("-");
    let escapes = description.matches(['"', '\\']).count();
    let bytes = FRAME_BYTES + 2 * name.len() + command.len() + description.len() + escapes + body.len();
    (name.len() <= specification::NAME && bytes <= MOST_BYTES).then_some(name)
}

fn settings(files: &SettingsFiles) -> Result<Configured, ReadError> {
    let Some(folder) = (files.in_home)(".codex") else { return Ok(Configured::default()) };
    let config: Value = toml::read(&folder.join("config.toml"))?;
    let switch = |entry: &Value| {
        let by_file =
            entry["path"].as_str().map(|file| SwitchSubject::File(files.disk.real(Path::new(file))));
        let subject = by_file.or_else(|| Some(SwitchSubject::Name(entry["name"].as_str()?.to_owned())))?;
        Some(HostSwitch { subject, is_on: entry["enabled"].as_bool()? })
    };
    let plugin = |(id, state): (&String, &Value)| {
        let (name, marketplace) = id.rsplit_once('@').filter(|_| state["enabled"] != false)?;
        let versions =
            files.disk.children(&folder.join("plugins/cache").join(marketplace).join(name)).ok()?;
        let newest = versions.into_iter().max_by_key(|(name, _)| (name == "local", Version::find(name)))?;
        Some(InstalledPlugin::Copied { name: name.to_owned(), folder: newest.1 })
    };
    Ok(Configured {
        switches: json::items(&config["skills"]["config"]).filter_map(switch).collect(),
        plugins: config["plugins"].as_object().into_iter().flatten().filter_map(plugin).collect(),
    })
}
