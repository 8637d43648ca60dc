//! Baked text and the listing budget, against real skills and the listing of a real session.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde_json::{Value, json};

use crate::outside::{self, CLAUDE_VERSION, FLEETS};
use crate::support::{Run, STORE, Tree, VIEW, skill_text};

const THEIRS: &str = "it's \"one\": change #1";
const PHRASE: &str = "When the bundled simplify skill resolves in this session, prefer it for it's \"one\": change #1; this skill for the rest.";

/// The skill listing that Claude Code sends to the model. It is logged before the login fails.
pub fn listing(tree: &Tree, args: &[&str]) -> String {
    let transcripts = tree.home.join(".claude/projects");
    let _ = fs::remove_dir_all(&transcripts);
    let run =
        outside::claude(tree, &[&["-p", "hi", "--output-format", "stream-json", "--verbose"], args].concat());
    let files =
        walkdir::WalkDir::new(transcripts).into_iter().flatten().filter(|file| file.file_type().is_file());
    let log: String = files.map(|file| tree.read(file.path())).collect();
    let mut events = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let event = events
        .find(|event| event["attachment"]["type"] == "skill_listing")
        .unwrap_or_else(|| panic!("no listing{run}"));
    event["attachment"]["content"].as_str().unwrap().to_owned()
}

fn row(plugin: &str, skill: &str) -> Value {
    json!({
        "native": { "name": "simplify", "class": "bundled-skill", "markers": [] },
        "component": { "plugin": plugin, "skill": skill, "kind": "skill" },
        "verdict": "complementary", "reason": "They differ in reach.", "integration": "wrap",
        "evidence": ["model invocation: enabled"],
        "observation": { "class": "extraction", "detail": format!("seen in {CLAUDE_VERSION}"), "date": "2026-01-01" },
        "recheck": { "trigger": "a release widens it", "verified": "2026-01-01" },
        "baked": { "description_phrase": false, "boundary_section": false, "native_step": false, "suggest_sentence": false },
        "budget_caveat": false,
        "routing": { "theirs": THEIRS, "ours": "the rest" },
    })
}

#[test]
fn claude_code_lists_the_baked_description_in_every_scalar_style() {
    let styles = [
        ("plain", "description: Own words # why\n"),
        ("recovered", "description: Own words\nwhen: a: b\n"),
        ("single", "description: 'Own words'\nargument-hint: [file]\n"),
        ("double", "description: \"Own\n  words\"\n"),
        ("folded", "description: >-\n  Own\n  words\n"),
        ("literal", "description: |\n  Own words\n"),
    ];
    let tree = Tree::new();
    tree.write_json("plugins/p/.claude-plugin/plugin.json", &json!({ "name": "p" }));
    let mut names = Vec::new();
    for (style, frontmatter) in styles {
        for (suffix, mark, line_end) in [("", "", "\n"), ("-crlf", "\u{feff}", "\r\n")] {
            let text = format!("{mark}---\n{frontmatter}---\nBody\n").replace('\n', line_end);
            tree.write(format!("plugins/p/skills/{style}{suffix}/SKILL.md"), text);
            names.push(format!("{style}{suffix}"));
        }
    }
    tree.write_json(
        STORE,
        &json!({ "schema": 1, "rows": names.iter().map(|name| row("p", name)).collect::<Vec<_>>() }),
    );
    tree.run(&["apply", "p", "--yes"]).exits(0);

    let listing = listing(&tree, &["--plugin-dir", "plugins/p"]);
    let phrase = PHRASE.trim_end_matches('.');
    for name in names {
        assert!(listing.lines().any(|line| line == format!("- p:{name}: Own words. {phrase}")), "{name}");
    }
}

#[test]
fn the_budget_predicts_a_real_listing_to_the_character() {
    let tree = Tree::new();
    let skill = |name: &str, text: String| {
        _ = tree.write(tree.home.join(format!(".claude/skills/{name}/SKILL.md")), text)
    };
    for (n, length) in [700, 90, 2000, 400, 30, 650].into_iter().enumerate() {
        skill(&format!("s{n}"), skill_text(&format!("s{n}"), &"x".repeat(length)));
    }
    skill(
        "named",
        "---\nname: other\ndescription: |\n  Two\n\n  lines 😀\nwhen_to_use: Always\n---\n".into(),
    );
    skill("bare", "y".repeat(300));
    skill("typed", "---\ndescription: No\ndisable-model-invocation: true\n---\n".into());
    skill("brief", skill_text("brief", "Only its name"));
    tree.write(".claude/commands/go.md", "---\ndescription: A command\n---\n");
    let now = jiff::Timestamp::now().as_millisecond();
    let usage =
        json!({ "s5": { "usageCount": 3, "lastUsedAt": now }, "s0": { "usageCount": 20, "lastUsedAt": 1 } });
    tree.write_json(tree.home.join(".claude.json"), &json!({ "skillUsage": usage }));

    for characters in ["100", "7100", "7900", "9000", "50000"] {
        let settings = json!({ "env": { "SLASH_COMMAND_TOOL_CHAR_BUDGET": characters }, "skillOverrides": { "brief": "name-only" } });
        tree.write_json(tree.home.join(".claude/settings.json"), &settings);
        let report = tree
            .run(&["budget", "--json", "--home", tree.home.to_str().unwrap(), "--project", "."])
            .exits(0)
            .json();
        let listed = report["entries"].as_array().unwrap().iter().filter(|entry| entry["fate"] != "unlisted");
        let predicted: BTreeMap<_, _> =
            listed.map(|entry| (entry["name"].as_str().unwrap(), entry["fate"] != "name-only")).collect();

        let listing = listing(&tree, &[]);
        let entries = listing.lines().filter_map(|line| line.strip_prefix("- "));
        let real: BTreeMap<_, _> =
            entries.map(|entry| (entry.split([':', ' ']).next().unwrap(), entry.contains(": "))).collect();
        assert_eq!(predicted, real, "with {characters} characters");
        assert_eq!(report["listed"], listing.encode_utf16().count(), "with {characters} characters");
    }
}

#[test]
fn with_no_override_the_budget_is_that_of_the_model_in_use() {
    let tree = Tree::new();
    for n in 0..60 {
        let description = format!("<{n}> {}", "x".repeat(400 + n));
        tree.write(
            tree.home.join(format!(".claude/skills/s{n:02}/SKILL.md")),
            skill_text(&format!("s{n:02}"), &description),
        );
    }
    tree.write(
        ".claude/workflows/a.js",
        "export const meta = { name: 'slow', description: '<Waits>', whenToUse: 'Now' };",
    );
    let claude = outside::path("CLAUDE").display().to_string();
    for (settings, budget) in [
        (json!({}), 30_000),
        (json!({ "model": "haiku" }), 30_000),
        (json!({ "model": "claude-opus-4-6" }), 8_000),
        (json!({ "env": { "CLAUDE_CODE_DISABLE_1M_CONTEXT": "1" } }), 6_000),
        (json!({ "disableBundledSkills": true }), 30_000),
    ] {
        tree.write_json(tree.home.join(".claude/settings.json"), &settings);
        let home = tree.home.to_str().unwrap();
        let report = outside::skillvet(
            &tree,
            &["budget", "--json", "--home", home, "--project", ".", "--claude", &claude],
        )
        .json();
        assert_eq!(report["limits"]["budget"], budget, "{settings}");
        assert_eq!(report["listed"], listing(&tree, &[]).encode_utf16().count(), "{settings}");
    }
}

#[test]
fn a_capture_of_an_older_build_gives_that_builds_own_sizes() {
    let (tree, old) = (Tree::new(), outside::path("CLAUDE_OLD").display().to_string());
    let report = outside::skillvet(&tree, &["budget", "--json", "--installed", "--claude", &old]).json();
    assert_eq!(report["native"]["measured_on"], format!("Claude Code {}", outside::CLAUDE_OLD_VERSION));
    // Its real listing has 5,496 characters. An entry with `when_to_use` is known to within one.
    assert!(report["listed"].as_u64().unwrap().abs_diff(5_496) <= 1, "{}", report["listed"]);
}

#[test]
fn every_real_skill_is_baked_and_restored_byte_for_byte() {
    for name in FLEETS {
        let tree = outside::fleet(name);
        let original = tree.files();
        let entries = |tree: &Tree| {
            tree.run(&["budget", "--json"]).exits(0).json()["entries"].as_array().unwrap().clone()
        };
        let is_skill = |entry: &Value| entry["path"].as_str().is_some_and(|path| path.ends_with("SKILL.md"));
        let skills: Vec<Value> = entries(&tree).into_iter().filter(is_skill).collect();
        let text =
            |entry: &Value, key: &str| entry[key].as_str().unwrap().rsplit(':').next().unwrap().to_owned();
        let rows: Vec<Value> =
            skills.iter().map(|skill| row(&text(skill, "origin"), &text(skill, "name"))).collect();
        let plugins: BTreeSet<String> = skills.iter().map(|skill| text(skill, "origin")).collect();
        // Until the last plugin is done, the self-check fails on the rest.
        let apply_all =
            || plugins.iter().map(|plugin| tree.run(&["apply", plugin, "--yes"])).collect::<Vec<Run>>();

        tree.write_json(STORE, &json!({ "schema": 1, "rows": rows }));
        apply_all().pop().unwrap().exits(0);
        let mut phrases = 0;
        for (before, after) in skills.iter().zip(entries(&tree).into_iter().filter(is_skill)) {
            let [length, added] = [&before["length"], &after["baked"]].map(|it| it.as_u64().unwrap());
            assert_eq!(after["length"], length + added, "{}", after["path"]);
            assert!(
                added == PHRASE.len() as u64 + 1 || length + PHRASE.len() as u64 >= 1020,
                "{}",
                after["path"]
            );
            phrases += usize::from(added > 0);
        }
        println!("{name}: {phrases} phrases in {} skills", skills.len());
        assert!(phrases > 0);

        let mut store = tree.json(STORE);
        for row in store["rows"].as_array_mut().unwrap() {
            (row["verdict"], row["integration"]) = (json!("defer"), json!("route"));
        }
        tree.write_json(STORE, &store);
        apply_all().pop().unwrap().exits(0);
        [STORE, VIEW].into_iter().for_each(|path| fs::remove_file(tree.path(path)).unwrap());
        let restored = tree.files();
        let differing: Vec<_> = restored
            .keys()
            .chain(original.keys())
            .filter(|&path| restored.get(path) != original.get(path))
            .collect();
        assert!(differing.is_empty(), "{differing:#?}");
    }
}
