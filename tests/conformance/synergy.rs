//! Synergy on four public repositories.

use serde_json::{Value, json};

use crate::outside::{self, FLEETS};
use crate::support::{Tree, assert_fits_schema};

fn scan(tree: &Tree, args: &[&str]) -> Vec<Value> {
    let report = tree.run(&[&["synergy", "--json", "--scorer", "lexical"], args].concat()).exits(0).json();
    assert_fits_schema("synergy", &report);
    report["pairs"].as_array().unwrap().clone()
}

fn grade<'a>(pairs: &'a [Value], a: &str, b: &str) -> Option<&'a str> {
    pairs.iter().find(|pair| pair["a"] == a && pair["b"] == b)?["grade"].as_str()
}

#[test]
fn every_cited_line_holds_part_of_its_quote() {
    let mut checked = 0;
    for name in FLEETS {
        let tree = outside::fleet(name);
        for pair in scan(&tree, &["--repo", "."]) {
            for cited in pair["evidence"].as_array().unwrap() {
                let text = tree.read(cited["path"].as_str().unwrap());
                let line = text.lines().nth(cited["line"].as_u64().unwrap() as usize - 1).unwrap();
                let mut words = cited["quote"].as_str().unwrap().split(' ').filter(|word| word.len() > 4);
                assert!(line.starts_with("description:") || words.any(|word| line.contains(word)), "{cited}");
                checked += 1;
            }
        }
    }
    assert!(checked > 30, "{checked}");
}

#[test]
fn a_large_marketplace_gives_few_pairs_and_the_written_ones_are_among_them() {
    let pairs = scan(&outside::fleet("wshobson-agents"), &["--repo", "."]);
    assert!(pairs.len() < 60, "{}", pairs.len());
    assert_eq!(
        grade(&pairs, "machine-learning-ops:ml-pipeline", "python-development:python-pro"),
        Some("★★★")
    );
    assert_eq!(grade(&pairs, "conductor:setup", "ui-design:design-review"), Some("★★★"));
}

#[test]
fn two_workflow_plugins_hand_on_plans_and_their_rivals_do_not_pair() {
    let [one, other] = ["obra-superpowers", "everyinc-compound-engineering-plugin"].map(outside::fleet);
    let tree = Tree::new();
    let index = json!({ "version": 2, "plugins": {
        "superpowers@m": [{ "scope": "user", "installPath": one.repo }],
        "compound-engineering@m": [{ "scope": "user", "installPath": other.repo }],
    } });
    let enabled = json!({ "enabledPlugins": { "superpowers@m": true, "compound-engineering@m": true } });
    tree.write_json(tree.home.join(".claude/plugins/installed_plugins.json"), &index)
        .write_json(tree.home.join(".claude/settings.json"), &enabled);
    let pairs = scan(&tree, &["--home", "../home"]);
    assert_eq!(grade(&pairs, "superpowers:writing-plans", "compound-engineering:ce-work"), Some("★★★"));
    for rivals in ["ce-plan + superpowers:writing-plans", "ce-debug + superpowers:systematic-debugging"] {
        assert!(
            !pairs.iter().any(|pair| pair["name"] == format!("compound-engineering:{rivals}")),
            "{rivals}"
        );
    }
}

/// Logged out, Claude Code still starts a forking skill's agent, and logs which agent and skills it took.
#[test]
fn check_warns_of_just_the_names_in_fields_that_claude_code_does_not_resolve() {
    let listed = ["brew", "tea:brew", "pour", "smash", "stir", "old:brew", "skills/brew", "simplify"];
    let agents = ["tea:waiter", "waiter", "old:waiter", "Explore", "explore"];
    let tree = Tree::new();
    let skill = |path: &str, fields: &str| {
        tree.write(
            format!("plugins/{path}/SKILL.md"),
            format!("---\ndescription: Do it.\n{fields}---\nGo.\n"),
        );
    };
    skill("tea/skills/brew", "");
    skill("cups/skills/pour", "");
    skill("cups/skills/smash", "disable-model-invocation: true\n");
    for (index, agent) in agents.iter().enumerate() {
        skill(&format!("tea/skills/fork{index}"), &format!("context: fork\nagent: {agent}\n"));
    }
    let list = listed.map(|name| format!("  - {name}\n")).concat();
    tree.write(
        "plugins/tea/agents/waiter.md",
        format!("---\nname: waiter\ndescription: Wait.\nskills:\n{list}---\n"),
    );
    let findings = tree.run(&["check", "--json"]).json()["findings"].to_string();

    for (index, agent) in agents.iter().enumerate() {
        let (typed, log) = (format!("/tea:fork{index}"), format!("../debug{index}.log"));
        let plugins = ["--plugin-dir", "plugins/tea", "--plugin-dir", "plugins/cups"];
        outside::claude(&tree, &[&["-p", &typed, "--debug-file", &log], &plugins[..]].concat());
        let log = tree.read(log);
        assert!(log.contains("with agent"), "{log}");
        let runs = log.contains(&format!("with agent {agent}\n"));
        assert_eq!(findings.contains(&format!("has `{agent}` in `agent:`")), !runs, "{agent}");
        for name in listed.iter().filter(|_| *agent == "tea:waiter") {
            let loads = log.contains(&format!("Preloaded skill '{name}'"));
            assert_eq!(findings.contains(&format!("has `{name}` in `skills:`")), !loads, "{name}");
        }
    }
}
