//! `budget`: the cap, the exemptions and the first-fit walk.

use serde_json::{Value, json};

use crate::garden::{SPLIT, apply, garden, rule};
use crate::support::{Tree, assert_fits_schema, skill_text};

/// The one entry of Claude Code's own that `--no-bundled` leaves, with its line feed.
const ALWAYS_LISTED: usize = "- plugin-authoring: \n".len() + 255;

fn budget(tree: &Tree, args: &[&str]) -> Value {
    let report = tree.run(&[&["budget", "--json"], args].concat()).exits(0).json();
    assert_fits_schema("budget", &report);
    report
}

fn entry(report: &Value, name: &str) -> Value {
    report["entries"].as_array().unwrap().iter().find(|entry| entry["name"] == name).unwrap().clone()
}

fn personal(tree: &Tree, name: &str, length: usize) {
    tree.write(
        tree.home.join(format!(".claude/skills/{name}/SKILL.md")),
        skill_text(name, &"x".repeat(length)),
    );
}

#[test]
fn an_entry_is_its_name_and_both_texts_in_utf16_units_up_to_the_cap() {
    let tree = Tree::new();
    tree.write("plugins/p/skills/a/SKILL.md", "---\ndescription: |\n  ab\n\n  😀\nwhen_to_use: cd\n---\n");
    tree.skill("p", "long", &"x".repeat(2000));
    let report = budget(&tree, &["--window", "1m"]);
    assert_eq!(entry(&report, "p:a")["cost"], "- p:a: ab :) - cd".len());
    assert_eq!(entry(&report, "p:long")["cost"], "- p:long: ".len() + 1536);
    assert_eq!(report["cut"], json!(["p:long"]));
    assert_eq!(
        (&report["findings"][0]["rule"], &report["findings"][0]["line"]),
        (&json!("entry-over-cap"), &json!(3))
    );
}

#[test]
fn the_budget_follows_the_stated_window_and_settings() {
    let tree = Tree::new();
    for (args, expected) in [
        (&[][..], 30_000),
        (&["--window", "200k"], 8000),
        (&["--bytes-per-token", "4"], 8000),
        (&["--window", "200k", "--bytes-per-token", "3"], 6000),
        (&["--window", "1m", "--fraction", "0.02"], 60_000),
        (&["--chars", "500"], 500),
    ] {
        assert_eq!(budget(&tree, args)["limits"]["budget"], expected);
    }
    tree.run(&["budget", "--fraction", "2"]).exits(2);
    tree.run(&["budget", "--window", "0"]).exits(2);
}

#[test]
fn a_short_description_gets_in_after_a_longer_one_was_refused() {
    let tree = Tree::new();
    tree.skill("p", "a", &"x".repeat(100)).skill("p", "b", &"x".repeat(500)).skill("p", "c", &"x".repeat(50));
    let exact = ALWAYS_LISTED + "- p:a: \n- p:b\n- p:c: ".len() + 150;
    let report = budget(&tree, &["--no-bundled", "--chars", &exact.to_string()]);
    assert_eq!(
        (&report["name_only"], &report["listed"], &report["estimate"]),
        (&json!(["p:b"]), &json!(exact), &json!(true))
    );
    assert_eq!(
        budget(&tree, &["--no-bundled", "--chars", &(exact - 1).to_string()])["name_only"],
        json!(["p:b", "p:c"])
    );
}

#[test]
fn an_overflow_is_one_finding_that_names_the_largest() {
    let tree = Tree::new();
    (0..42).for_each(|n| _ = tree.skill("p", &format!("s{n}"), &"x".repeat(900 + n)));
    tree.run(&["budget"])
        .exits(0)
        .prints("of 30,000 characters")
        .prints("an estimate")
        .prints("Largest: p:s41");
    assert_eq!(budget(&tree, &[])["findings"].as_array().unwrap().len(), 1);
    tree.run(&["budget", "--format", "github"])
        .exits(0)
        .prints("::warning file=plugins/p/skills/s41/SKILL.md");
    tree.run(&["budget", "--format", "markdown"]).exits(0).prints("| 941 | 0 | `p:s41` |");
}

#[test]
fn user_only_skills_and_agents_take_none_of_the_budget() {
    let tree = Tree::new();
    let empty = budget(&tree, &[])["demand"].clone();
    tree.write(
        "plugins/p/skills/a/SKILL.md",
        "---\ndescription: Text\ndisable-model-invocation: true\n---\n",
    );
    tree.write("plugins/p/agents/b.md", "---\nname: b\ndescription: Text\n---\n");
    let report = budget(&tree, &[]);
    assert_eq!((&report["demand"], &entry(&report, "p:a")["fate"]), (&empty, &json!("unlisted")));
}

#[test]
fn baking_adds_what_was_predicted() {
    let tree = garden();
    rule(&tree, "prune", "complementary", SPLIT);
    let before = budget(&tree, &[]);
    apply(&tree);
    let after = budget(&tree, &[]);
    let added = after["demand"].as_u64().unwrap() - before["demand"].as_u64().unwrap();
    assert!(added > 0);
    assert_eq!([&before["baking"]["adds_at_least"], &entry(&after, "garden:hedge")["baked"]], [added, added]);
    assert_eq!(after["baking"]["adds_at_least"], 0);
}

#[test]
fn recent_use_beats_a_higher_count_long_ago() {
    let tree = Tree::new();
    ["a-never", "b-stale", "c-recent"].into_iter().for_each(|name| personal(&tree, name, 300));
    let now = jiff::Timestamp::now().as_millisecond();
    let usage = json!({ "b-stale": { "usageCount": 40, "lastUsedAt": 0 }, "c-recent": { "usageCount": 5, "lastUsedAt": now } });
    tree.write_json(tree.home.join(".claude.json"), &json!({ "skillUsage": usage }));
    let settings =
        json!({ "disableBundledSkills": true, "env": { "SLASH_COMMAND_TOOL_CHAR_BUDGET": "650" } });
    tree.write_json(tree.home.join(".claude/settings.json"), &settings);

    let report = budget(&tree, &["--home", tree.home.to_str().unwrap()]);
    assert_eq!((&report["name_only"], &report["estimate"]), (&json!(["a-never", "b-stale"]), &json!(false)));
    assert_eq!(entry(&report, "b-stale")["priority"], 4.0);
}

#[test]
fn an_installs_settings_set_the_limits_and_the_exemptions() {
    let tree = Tree::new();
    ["brief", "typed", "off"].into_iter().for_each(|name| personal(&tree, name, 300));
    let overrides = json!({ "brief": "name-only", "typed": "user-invocable-only", "off": "off" });
    let settings = json!({ "model": "claude-opus-4-7[1m]", "skillListingBudgetFraction": 0.5, "skillOverrides": overrides });
    tree.write_json(tree.home.join(".claude/settings.json"), &settings);
    tree.write_json(".claude/settings.json", &json!({ "skillListingBudgetFraction": 0.02 }));

    let report = budget(&tree, &["--home", tree.home.to_str().unwrap(), "--project", "."]);
    assert_eq!(report["limits"]["budget"], 60_000);
    assert_eq!(
        ["brief", "typed", "off"].map(|name| entry(&report, name)["cost"].clone()),
        ["- brief".len(), 0, 0]
    );
}

#[test]
fn a_plugins_bar_counts_the_built_ins_too() {
    let tree = Tree::new();
    tree.skill("p", "a", &"x".repeat(1000)).skill("p", "b", &"x".repeat(1000)).skill("q", "c", "Short.");
    let alone = budget(&tree, &["--plugin", "p"])["demand"].as_u64().unwrap();
    let figure = format!("{},{:03}", alone / 1000, alone % 1000);
    let printed = tree.run(&["budget", "--window", "200k"]).exits(0).stdout;
    assert!(printed.lines().any(|line| line.contains("█>") && line.contains(&figure)), "{printed}");
}

/// `skills` skills of 1,000 characters each.
fn fill(tree: &Tree, plugin: &str, skills: usize) {
    (0..skills).for_each(|n| _ = tree.skill(plugin, &format!("s{n}"), &"x".repeat(1000)));
}

fn over_budget(report: &Value) -> Vec<(&str, &str)> {
    let findings = report["findings"].as_array().unwrap().iter();
    findings.map(|one| (one["name"].as_str().unwrap(), one["severity"].as_str().unwrap())).collect()
}

#[test]
fn a_marketplace_is_judged_plugin_by_plugin() {
    let tree = Tree::new();
    (0..40).for_each(|n| fill(&tree, &format!("small{n}"), 1));
    let report = budget(&tree, &[]);
    assert!(report["overflow"].as_u64().unwrap() > 15_000, "the old keys count them together");
    assert_eq!((over_budget(&report), &report["plugins"][0]["overflow"]), (vec![], &json!(0)));
    for command in ["budget", "report"] {
        assert!(!tree.run(&[command]).prints("Every plugin fits.").stdout.contains("by name only"));
    }

    fill(&tree, "large", 10);
    fill(&tree, "vast", 30);
    let report = budget(&tree, &[]);
    assert_eq!(over_budget(&report), [("vast", "warning"), ("skill listing", "note")]);
    assert_eq!(report["plugins"][0]["demand"], budget(&tree, &["--plugin", "vast"])["demand"]);
    assert_eq!(
        over_budget(&budget(&tree, &["--window", "200k"])),
        [("large", "warning"), ("vast", "warning")]
    );
    let chosen = budget(&tree, &["--plugin", "large", "--plugin", "vast"]);
    assert_eq!(over_budget(&chosen), [("skill listing", "warning")]);
}

#[test]
fn a_small_plugin_is_not_blamed_for_the_built_ins() {
    let tree = Tree::new();
    fill(&tree, "p", 3);
    let report = budget(&tree, &["--window", "200k"]);
    assert!(report["overflow"].as_u64().unwrap() > 0 && over_budget(&report).is_empty(), "{report:#}");
    tree.run(&["budget", "--window", "200k"]).prints("only because the built-ins take the larger part");
}

#[test]
fn skills_that_people_pick_one_by_one_are_not_all_installed() {
    let tree = Tree::new();
    (0..30).for_each(|n| {
        _ = tree.write(format!("skills/s{n}/SKILL.md"), skill_text(&format!("s{n}"), &"x".repeat(1000)))
    });
    for (readme, severity) in [("git clone it", "warning"), ("npx skills add tea/shop", "note")] {
        assert_eq!(over_budget(&budget(tree.write("README.md", readme), &[])), [("skill listing", severity)]);
    }
}

#[test]
fn a_backlog_from_when_all_plugins_were_one_listing_still_holds() {
    let tree = Tree::new();
    fill(&tree, "vast", 30);
    tree.write(".skillvet.toml", "[severity]\nlisting-over-budget = \"error\"\n");
    tree.run(&["init", "--backlog"]).exits(0);
    assert!(tree.read("docs/native-surfaces/records.json").contains("skill listing"));
    tree.skill("other", "knit", "Knits socks.").run(&["check"]).exits(0);
}
