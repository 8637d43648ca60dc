//! Frontmatter as people write it, right and wrong, read by both real programs.

use serde_json::json;

use super::{names, predicted, really_offered};
use crate::outside;
use crate::support::Tree;

/// Each follows `description: `.
#[rustfmt::skip]
const VALUES: &[&str] = &[
    "plain", "Use when: asked", "ends with:", "\"q\" more", "'it''s'", "'it's'", "\"bad \\q\"", "\"\\ud83d\\ude00\"",
    "@x", "`x` y", "*x", "*.ts files", "**bold** x", "&a x", "!foo bar", "!foo 12", "!!str 12", "!!int \"12\"", "%x",
    "- x", "Fix issue #12", "x#c", "[a] [b]", "[a]", "[a] b", "{{y}}", "{a} b", "a: b # c", "\"a\": b", "a\\b: c",
    "|\n  one\n  two", ">-\n  one\n\n  two", "| x", "|\nx", "a\n  b", "a\nb", "a: b\n  c", "\"a\n  b\"", "\"a\nb\"",
    "\n  a", "\n  - a", "\"unclosed", "404", "1.0", "0x1F", "0x-1", "true", "null", "yes", "2024-01-01", "1_000",
    "1.2.3", "\"\"", "\" \"", "a\tb", "a --- b", "a ... b", "é 😀",
];

/// Each follows a sound `description`.
#[rustfmt::skip]
const OTHER_FIELDS: &[&str] = &[
    "argument-hint: [a] [b]", "argument-hint: [a] <b>", "x: {{y}}", "x: [\n  a,\n]", "x: [a,\nb]", "x: [a\n, b]",
    "x: [\n  [a,\n]]", "x:\n  y: [\n    a\n]", "x: [Bash(git:*), Read]", "x: [*.ts]", "x: 1\nx: 2",
    "x:\n  a: 1\n  a: 2", "1: a\n\"1\": b", "1: a\n1.0: b", "x:\n\ta: 1", "x:\n  \ta: 1", "x: |\n  a\n\t\n",
    "x: &a 1\ny: *a", "y: *nope", "<<: {description: merged}", "...", "...\nx: 1", "x:\n  y: a: b", "x1: a: b",
    "x: a: b\ny: |\n  kept", "x: a: b\ny: [1, 2]", "x: a\u{1}b", "metadata:\n  internal: True",
    "metadata:\n  internal: \"true\"", "metadata:\n  internal: !!bool \"true\"", "internal: true",
];

/// What stands before and after sound fields.
#[rustfmt::skip]
const FENCES: &[(&str, &str)] = &[
    ("\u{feff}---\n", "---\n"), ("\n---\n", "---\n"), ("--- \n", "---\n"), ("----\n", "---\n"), ("---\n", "-----\n"),
    ("---\n", "--- junk\n"), ("---\n", " ---\n"), ("---\n", ""), ("---\n\n", "---\n"),
];

/// A plugin with one skill a case, `sN`, and the text of each.
fn plugin() -> (Tree, Vec<String>) {
    let values = VALUES.iter().map(|value| format!("description: {value}"));
    let fields = values.chain(OTHER_FIELDS.iter().map(|field| format!("description: d\n{field}")));
    let mut cases: Vec<String> = fields.map(|yaml| format!("---\nname: NAME\n{yaml}\n---\nBody\n")).collect();
    cases.extend(
        FENCES.iter().map(|(open, close)| format!("{open}name: NAME\ndescription: d\n{close}Body\n")),
    );
    cases.extend(cases.clone().iter().map(|case| case.replace('\n', "\r\n")));
    let tree = Tree::new();
    tree.write_json(".claude-plugin/plugin.json", &json!({ "name": "p" }));
    for (number, case) in cases.iter().enumerate() {
        tree.write(format!("skills/s{number}/SKILL.md"), case.replace("NAME", &format!("s{number}")));
    }
    (tree, cases)
}

#[test]
fn the_strict_reading_is_the_installers() {
    let (tree, cases) = plugin();
    let (ours, real) = (names(&predicted(&tree)["cli"]["offered"]), really_offered(&tree, &[]));
    let wrong: Vec<&String> =
        ours.symmetric_difference(&real).map(|name| &cases[name[1..].parse::<usize>().unwrap()]).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert!(real.len() > cases.len() / 4 && real.len() < cases.len() * 3 / 4);
}

#[test]
fn the_lenient_reading_is_claude_codes() {
    let (tree, cases) = plugin();
    let report = predicted(&tree);
    let roster = outside::roster(&tree, &["--plugin-dir", "."]);
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut wrong = Vec::new();
    for (number, case) in cases.iter().enumerate() {
        let ours = report["skills"]
            .as_array()
            .unwrap()
            .iter()
            .find(|skill| skill["loaded_as"][0] == format!("p:s{number}"));
        let ours = words(&format!("(p) {}", ours.unwrap()["description"].as_str().unwrap()));
        let real = roster.commands.iter().find(|command| command["name"] == format!("p:s{number}"));
        let real = real.map(|command| words(command["description"].as_str().unwrap()));
        if real.as_ref() != Some(&ours) {
            wrong.push(format!("{case:?}: {ours:?}, and really {real:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
