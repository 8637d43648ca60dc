//! The fields of a `plugin.json`, which a marketplace entry may have too.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::hooks::{self, HookFault};
use super::servers::{LANGUAGE_SERVERS, MCP_SERVERS, MONITORS};
use crate::host::shape::{ADDRESS, FILLED, FLAG, Keys, Mismatch, NUMBER, OBJECT, PERSON, Shape, TEXT, TEXTS};
use crate::sys::{json, text};

const NAME: Shape = Shape::Value("a name with no spaces", |value| {
    let is_hidden = |c: char| {
        c.is_control()
            || matches!(c, '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    value.as_str().is_some_and(|name| !name.is_empty() && !name.contains(|c| c == ' ' || is_hidden(c)))
});
/// What `claude plugin install` can take apart.
pub const ID: Shape = Shape::Value(
    "a name of ASCII letters, digits, `-`, `.` and `_`, which starts with a letter or digit",
    |value| value.as_str().is_some_and(text::is_segment),
);

const PATH: Shape = Shape::Value("a path that starts with `./`", |value| is_path(value, ""));
const PATHS: Shape = Shape::OneOrMany(&PATH);
const JSON_FILE: Shape =
    Shape::Value("a path that starts with `./` and ends in `.json`", |value| is_path(value, ".json"));
const SKILLS: Shape = Shape::OneOrMany(&Shape::Value("a path that starts with `./`", |value| {
    value == "." || is_path(value, "")
}));
const AGENTS: Shape =
    Shape::OneOrMany(&Shape::Value("a path that starts with `./` and ends in `.md`", |value| {
        is_path(value, ".md")
    }));
const COMMAND: Shape = Shape::All(&[
    Shape::Object(
        &[],
        &[
            ("source", PATH),
            ("content", TEXT),
            ("description", TEXT),
            ("argumentHint", TEXT),
            ("model", TEXT),
            ("allowedTools", TEXTS),
        ],
    ),
    Shape::Value("an object with either `source` or `content`", |value| {
        FILLED.check(&value["source"]).is_ok() != FILLED.check(&value["content"]).is_ok()
    }),
]);
const COMMANDS: Shape = Shape::Chosen(|value| if value.is_object() { &Shape::Map(&COMMAND) } else { &PATHS });
const SERVER_FILE: Shape =
    Shape::Value("a path that starts with `./` and ends in `.json`, or a `.mcpb` bundle", |value| {
        let is_bundle = value.as_str().is_some_and(|path| path.ends_with(".mcpb") || path.ends_with(".dxt"));
        is_path(value, ".json") || (is_bundle && (is_path(value, "") || ADDRESS.check(value).is_ok()))
    });
const WATCHERS: Shape = Shape::TextOr(&JSON_FILE, &MONITORS);

const DEPENDENCY: Shape = Shape::TextOr(
    &Shape::Value("`NAME` or `NAME@MARKETPLACE`", |value| {
        let written = value.as_str().unwrap_or_default();
        let id =
            written.split_once("@^").filter(|(_, range)| !range.contains('@')).map_or(written, |(id, _)| id);
        id.splitn(2, '@').all(text::is_segment)
    }),
    &Shape::Object(&[("name", ID)], &[("marketplace", ID)]),
);

const OPTION: Shape = Shape::All(&[
    Shape::Closed(
        &[
            ("type", Shape::Word(&["string", "number", "boolean", "directory", "file"])),
            ("title", TEXT),
            ("description", TEXT),
        ],
        &[
            ("required", FLAG),
            ("multiple", FLAG),
            ("sensitive", FLAG),
            ("min", NUMBER),
            ("max", NUMBER),
            (
                "default",
                Shape::Value("a string, number, boolean or list of strings", |value| {
                    !value.is_null()
                        && !value.is_object()
                        && (!value.is_array() || TEXTS.check(value).is_ok())
                }),
            ),
            ("options", Shape::List(&FILLED)),
        ],
    ),
    Shape::Value(
        "a single string, with distinct `options`, that is `required` or has one of them as its `default`",
        has_sound_choices,
    ),
]);
const USER_CONFIG: Shape = Shape::All(&[
    Shape::Value("an object whose keys are letters, digits and `_`, with no digit first", |value| {
        let is_key = |key: &String| {
            key.starts_with(|c: char| !c.is_ascii_digit())
                && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        value.as_object().is_some_and(|options| options.keys().all(is_key))
    }),
    Shape::Map(&OPTION),
]);
const LANGUAGE_ID: Shape = Shape::Value("a name in lower case", |value| {
    let is_plain = |id: &str| id.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_' | '-'));
    value.as_str().is_some_and(|id| id.starts_with(|c: char| c.is_ascii_lowercase()) && is_plain(id))
});
const LANGUAGE: Shape = Shape::Closed(&[("id", LANGUAGE_ID)], &[("remote", TEXT), ("integrity", TEXT)]);
const EXPERIMENTAL: Shape = Shape::Object(
    &[],
    &[
        ("themes", PATHS),
        ("outputStyles", PATHS),
        ("monitors", WATCHERS),
        ("evals", Shape::OneOrMany(&TEXT)),
        ("syntaxHighlighting", Shape::Closed(&[("hljsLanguages", Shape::List(&LANGUAGE))], &[])),
    ],
);

/// A wrong one costs the plugin, wherever it is written.
const ESSENTIAL: Shape = Shape::Object(
    &[("name", NAME)],
    &[
        ("version", TEXT),
        ("dependencies", Shape::List(&DEPENDENCY)),
        ("skills", SKILLS),
        ("commands", COMMANDS),
        ("agents", AGENTS),
        ("outputStyles", PATHS),
        ("hooks", Shape::OneOrMany(&Shape::TextOr(&JSON_FILE, &OBJECT))),
        ("mcpServers", Shape::OneOrMany(&Shape::TextOr(&SERVER_FILE, &MCP_SERVERS))),
        ("lspServers", Shape::OneOrMany(&Shape::TextOr(&JSON_FILE, &LANGUAGE_SERVERS))),
        ("userConfig", USER_CONFIG),
        ("settings", OBJECT),
        ("defaultEnabled", FLAG),
        ("workflows", PATHS),
        ("themes", PATHS),
        ("monitors", WATCHERS),
        ("experimental", Shape::IfObject(&EXPERIMENTAL)),
        (
            "channels",
            Shape::List(&Shape::Closed(
                &[("server", FILLED)],
                &[("displayName", TEXT), ("userConfig", Shape::Map(&OPTION))],
            )),
        ),
        (
            "types",
            Shape::Value("a path that starts with `./` and ends in `.d.ts`", |value| is_path(value, ".d.ts")),
        ),
    ],
);

/// A `plugin.json` may get these wrong and still load. A marketplace entry may not.
const DESCRIPTIVE: Keys = &[
    ("description", TEXT),
    ("displayName", TEXT),
    ("author", PERSON),
    ("homepage", ADDRESS),
    ("repository", TEXT),
    ("license", TEXT),
    ("keywords", TEXTS),
    ("$schema", TEXT),
];

/// The fault for which a `plugin.json` is refused.
pub fn check_manifest(manifest: &Value) -> Result<(), Mismatch> {
    ESSENTIAL.check(manifest)?;
    let fatal = inline_hook_faults(manifest).find(|fault| fault.is_fatal).map(|fault| fault.mismatch);
    let stray = || hooks::fatal_in(manifest, &["metadata", "mcpServers", "lspServers"]);
    fatal.or_else(stray).map_or(Ok(()), Err)
}

/// The same for these fields of a marketplace entry.
pub(super) fn check_in_entry(entry: &Value) -> Result<(), Mismatch> {
    ESSENTIAL.check(entry)?;
    let hook = || inline_hook_faults(entry).next().map(|fault| fault.mismatch);
    descriptive_faults(entry).next().or_else(hook).map_or(Ok(()), Err)
}

pub fn descriptive_faults(manifest: &Value) -> impl Iterator<Item = Mismatch> {
    DESCRIPTIVE.iter().filter_map(|(key, shape)| shape.check_key(manifest, key).err())
}

pub fn inline_hook_faults(declared: &Value) -> impl Iterator<Item = HookFault> {
    let inline = json::one_or_many(&declared["hooks"]).iter().filter(|item| item.is_object());
    inline.flat_map(hooks::faults).map(|fault| fault.under("hooks"))
}

fn has_sound_choices(option: &Value) -> bool {
    const LONGEST: usize = 64;
    let Some(choices) = option["options"].as_array() else { return true };
    let mut seen = FxHashSet::default();
    let is_sound = |choice: &str| {
        choice == choice.trim() && choice.chars().count() <= LONGEST && seen.insert(choice.to_lowercase())
    };
    !choices.is_empty()
        && choices.iter().filter_map(Value::as_str).all(is_sound)
        && option["type"] == "string"
        && option["multiple"] != true
        && option["sensitive"] != true
        && option.get("default").map_or(option["required"] == true, |default| choices.contains(default))
}

fn is_path(value: &Value, ending: &str) -> bool {
    value.as_str().is_some_and(|path| path.starts_with("./") && path.ends_with(ending))
}
