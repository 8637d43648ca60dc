//! `marketplace.json`, and what only an entry of it has.

use serde_json::Value;

use super::plugin::{self, ID};
use crate::host::shape::{ADDRESS, FILLED, FLAG, LIST, Mismatch, PERSON, Shape, TEXT, TEXTS};

const NAME: Shape = Shape::All(&[
    ID,
    Shape::Value("a name with no `..` in it", |value| {
        value.as_str().is_some_and(|name| !name.contains(".."))
    }),
]);
/// A bad entry costs only itself, so `plugins` has only to be a list.
pub const MARKETPLACE: Shape = Shape::Object(
    &[("name", NAME), ("owner", PERSON), ("plugins", LIST)],
    &[
        ("$schema", TEXT),
        ("version", TEXT),
        ("description", TEXT),
        ("metadata", Shape::Object(&[], &[("pluginRoot", TEXT), ("version", TEXT), ("description", TEXT)])),
        ("forceRemoveDeletedPlugins", FLAG),
        ("allowCrossMarketplaceDependenciesOn", TEXTS),
    ],
);
pub const RENAMES: Shape =
    Shape::Map(&Shape::Value("a name or null", |value| value.is_string() || value.is_null()));

const COMMIT: Shape = Shape::Value("a whole commit id: 40 hex digits in lower case", |value| {
    value.as_str().is_some_and(|id| is_hex(id, 40) && id == id.to_lowercase())
});
const REPOSITORY: Shape = Shape::Value("`OWNER/REPO`", |value| {
    let is_part = |part: &str| !part.is_empty() && !part.contains(['/', ':', ' ']);
    value
        .as_str()
        .and_then(|repo| repo.split_once('/'))
        .is_some_and(|(owner, name)| is_part(owner) && is_part(name))
});
const GIT_ADDRESS: Shape = Shape::Value("the address of a git repository", |value| {
    value.as_str().is_some_and(|url| url.contains("://") || (url.contains('@') && url.contains(':')))
});
const FOLDER: Shape = Shape::Value("a path inside the repository", |value| {
    value.as_str().is_some_and(|path| !path.is_empty() && path.split('/').all(|part| part != ".."))
});
const PACKAGE: Shape = Shape::Value("a package's name", |value| {
    value.as_str().is_some_and(|name| {
        !name.starts_with(['.', '/'])
            && (name.starts_with("https://") || !(name.contains("..") || name.contains(':')))
    })
});
const SECURE: Shape =
    Shape::Value("an https URL", |value| value.as_str().is_some_and(|url| url.starts_with("https://")));
const DIGEST: Shape =
    Shape::Value("64 hex digits", |value| value.as_str().is_some_and(|digest| is_hex(digest, 64)));
const COMMAND_LINE: Shape = Shape::Value("one line of up to 500 ASCII characters", |value| {
    let is_plain = |line: &str| line.chars().all(|c| matches!(c, ' '..='~')) && !line.contains("    ");
    value.as_str().is_some_and(|line| (1..=500).contains(&line.len()) && is_plain(line))
});
const TIMEOUT: Shape =
    Shape::Value("from 1 to 600", |value| value.as_u64().is_some_and(|n| (1..=600).contains(&n)));

const REMOTE: Shape = Shape::Tagged(
    "source",
    &[
        ("github", Shape::Object(&[("repo", REPOSITORY)], &[("ref", TEXT), ("sha", COMMIT)])),
        ("url", Shape::Object(&[("url", GIT_ADDRESS)], &[("ref", TEXT), ("sha", COMMIT)])),
        ("git-subdir", Shape::Object(&[("url", TEXT), ("path", FOLDER)], &[("ref", TEXT), ("sha", COMMIT)])),
        ("npm", Shape::Object(&[("package", PACKAGE)], &[("version", TEXT), ("registry", ADDRESS)])),
        ("archive", Shape::Object(&[("url", SECURE)], &[("sha256", DIGEST)])),
        (
            "command",
            Shape::Object(
                &[("command", COMMAND_LINE)],
                &[("timeout", TIMEOUT), ("mode", Shape::Word(&["copy", "link"]))],
            ),
        ),
    ],
);
const FEW: Shape = Shape::All(&[TEXTS, Shape::Value("a list of up to 10", |value| value.get(10).is_none())]);
const SIGNALS: Shape = Shape::Object(
    &[],
    &[
        ("cli", FEW),
        ("hosts", TEXTS),
        ("filesRead", FEW),
        ("cwd", FEW),
        ("manifestDeps", Shape::List(&Shape::Object(&[("file", FILLED), ("pattern", FILLED)], &[]))),
    ],
);
const RELEVANCE: Shape = Shape::Object(&[], &[("topic", TEXT), ("signals", SIGNALS)]);
const ENTRY: Shape = Shape::Object(
    &[("name", ID)],
    &[
        ("source", Shape::IfObject(&REMOTE)),
        ("category", TEXT),
        ("tags", TEXTS),
        ("strict", FLAG),
        ("headers", Shape::Map(&TEXT)),
        ("headersHelper", COMMAND_LINE),
        ("relevance", Shape::IfObject(&RELEVANCE)),
    ],
);

const HOST: Shape = Shape::Value("a bare host name in lower case", |value| {
    value.as_str().is_some_and(|host| host.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '.' | '-')))
});
/// An entry that departs from this still installs, and fails `claude plugin validate`.
pub const VALIDATED: Shape = Shape::Object(
    &[],
    &[
        ("source", Shape::IfObject(&Shape::Object(&[], &[("path", FOLDER)]))),
        (
            "relevance",
            Shape::IfObject(&Shape::Object(
                &[("signals", Shape::Object(&[], &[("hosts", Shape::List(&HOST))]))],
                &[],
            )),
        ),
    ],
);

/// The fault for which an entry cannot be installed. Where a `source` that is a path leads is not checked here.
pub fn check_entry(entry: &Value) -> Result<(), Mismatch> {
    plugin::check_in_entry(entry).and_then(|()| ENTRY.check(entry))
}

fn is_hex(text: &str, digits: usize) -> bool {
    text.len() == digits && text.chars().all(|c| c.is_ascii_hexdigit())
}
