//! The programs that a plugin starts: MCP servers, language servers and monitors.

use rustc_hash::FxHashSet;

use crate::host::shape::{ANY, COUNT, FILLED, FLAG, NUMBER, OBJECT, Shape, TEXT, TEXTS};
use crate::sys::json;

const VARIABLES: Shape = Shape::Map(&TEXT);
const LOCAL: Shape =
    Shape::Object(&[("command", FILLED)], &[("args", TEXTS), ("env", VARIABLES), ("alwaysLoad", FLAG)]);
const REMOTE: Shape = Shape::Object(
    &[("url", TEXT)],
    &[("headers", VARIABLES), ("headersHelper", TEXT), ("oauth", OBJECT), ("alwaysLoad", FLAG)],
);
const IN_AN_EDITOR: Shape = Shape::Object(&[("url", TEXT), ("ideName", TEXT)], &[]);
const BY_TYPE: Shape = Shape::Tagged(
    "type",
    &[
        ("stdio", LOCAL),
        ("http", REMOTE),
        ("streamable-http", REMOTE),
        ("sse", REMOTE),
        ("ws", REMOTE),
        ("sdk", Shape::Object(&[("name", TEXT)], &[])),
        ("sse-ide", IN_AN_EDITOR),
        ("ws-ide", IN_AN_EDITOR),
        ("claudeai-proxy", Shape::Object(&[("url", TEXT), ("id", TEXT)], &[])),
    ],
);
pub const MCP_SERVERS: Shape = Shape::Map(&Shape::Chosen(|server| {
    let is_local =
        server.get("type").is_none() && (server.get("url").is_none() || server.get("command").is_some());
    if is_local { &LOCAL } else { &BY_TYPE }
}));

const PROGRAM: Shape = Shape::Value("a program's name, with its arguments in `args`", |value| {
    value.as_str().is_some_and(|name| name.starts_with('/') || !(name.is_empty() || name.contains(' ')))
});
const LANGUAGES: Shape = Shape::All(&[
    Shape::Map(&FILLED),
    Shape::Value("an object whose keys are endings such as `.rs`", |value| {
        let is_ending = |key: &String| key.starts_with('.') && key.len() > 1;
        value.as_object().is_some_and(|map| !map.is_empty() && map.keys().all(is_ending))
    }),
]);
pub const LANGUAGE_SERVERS: Shape = Shape::Map(&Shape::Closed(
    &[("command", PROGRAM), ("extensionToLanguage", LANGUAGES)],
    &[
        ("args", Shape::List(&FILLED)),
        ("transport", Shape::Word(&["stdio", "socket"])),
        ("env", VARIABLES),
        ("initializationOptions", ANY),
        ("settings", ANY),
        ("workspaceFolder", TEXT),
        ("startupTimeout", COUNT),
        ("shutdownTimeout", COUNT),
        ("requestTimeout", COUNT),
        ("maxRestarts", NUMBER),
        ("restartOnCrash", FLAG),
        ("diagnostics", FLAG),
    ],
));

const WHEN: Shape = Shape::Value("`always` or `on-skill-invoke:NAME`", |value| {
    let skill = value.as_str().and_then(|when| when.strip_prefix("on-skill-invoke:"));
    value == "always" || skill.is_some_and(|skill| !skill.is_empty())
});
pub const MONITORS: Shape = Shape::All(&[
    Shape::List(&Shape::Closed(
        &[("name", FILLED), ("command", FILLED), ("description", FILLED)],
        &[("when", WHEN)],
    )),
    Shape::Value("a list in which no `name` comes twice", |value| {
        let mut names = FxHashSet::default();
        json::items(value).all(|monitor| names.insert(monitor["name"].as_str()))
    }),
]);
