//! What the table of requests adds: which built-ins do one job, and which are only plumbing.

use std::collections::BTreeSet;

use serde_json::json;

use crate::queue::{NORMAL, Queue};
use crate::support::{Tree, skill_text};

#[test]
fn skills_that_come_before_coding_meet_plan_mode() {
    let tree = Tree::new();
    tree.write_json(".claude-plugin/plugin.json", &json!({ "name": "kit" }));
    let skills = [
        (
            "brainstorming",
            "Use ahead of a new feature, to settle its purpose, requirements and design before implementation.",
        ),
        (
            "plan-writer",
            "Use once a task of several steps is specified, to put the implementation plan in writing.",
        ),
    ];
    for (name, description) in skills {
        tree.write(format!("skills/{name}/SKILL.md"), skill_text(name, description));
    }
    let listed = tree.run(&["detect", "--no-capture", "--degraded-ok", "--format", "text"]).exits(0);
    for (name, _) in skills {
        for built_in in ["Plan", "plan", "EnterPlanMode"] {
            assert!(listed.stdout.contains(&format!("{built_in} -> kit:{name}")), "{listed}");
        }
    }
}

#[test]
fn built_ins_of_one_job_are_queued_together_with_the_usual_one_first() {
    let tree = Tree::new();
    let queue = Queue::lexical(tree.skill("kit", "hawk", "Reviews a diff for bugs before merging."));
    let [usual, sibling] = ["code-review", "ultrareview"].map(|built_in| queue.score(built_in, "hawk"));
    assert!(usual > sibling && sibling >= NORMAL, "{usual}, {sibling}");
}

#[test]
fn plumbing_is_no_rival_for_a_skill_that_shares_its_noun() {
    let tree = Tree::new();
    let pairs = [
        ("Projects", "update-docs", "Updates the project documentation after a change."),
        ("import", "ledger", "Bookkeeping skill for Claude Code, Codex, Gemini CLI and Cursor."),
        ("desktop", "desktop-apps", "Builds a desktop application for three platforms."),
        ("theme", "site-theme", "Picks a color scheme and a theme for a blog."),
    ];
    for (_, name, description) in pairs {
        tree.skill("kit", name, description);
    }
    let queue = Queue::lexical(&tree);
    for (built_in, name, _) in pairs {
        let score = queue.score(built_in, name);
        assert!((0.01..NORMAL).contains(&score), "{built_in} and {name}: {score}");
    }
}

#[test]
fn plumbing_is_queued_for_a_skill_that_does_its_very_job() {
    let tree = Tree::new();
    tree.skill(
        "kit",
        "terminal-setup-help",
        "Configures your terminal so that Shift+Enter inserts a line break.",
    );
    assert!(Queue::lexical(&tree).score("terminal-setup", "terminal-setup-help") >= NORMAL);
}

#[test]
fn a_description_in_another_language_does_not_drown_the_name() {
    let tree = Tree::new();
    tree.skill(
        "kit",
        "team-review",
        "Несколько моделей читают изменения, спорят между собой и пишут общий отчёт.",
    );
    assert!(Queue::lexical(&tree).score("code-review", "team-review") >= NORMAL);
}

#[test]
fn every_name_in_the_table_is_in_the_catalogue_and_on_one_line() {
    let inventory = Tree::new().run(&["inventory", "--no-capture", "--degraded-ok"]).exits(0).json();
    let lines = include_str!("../../assets/ranking/requests.txt").lines();
    let jobs = lines.filter(|line| !line.is_empty() && !line.starts_with(['#', '[']));
    let names = jobs.flat_map(|line| line.split_once(": ").map_or(line, |(names, _)| names).split(' '));
    let mut seen = BTreeSet::new();
    for name in names.map(|name| name.trim_matches(['(', ')'])) {
        let is_known = inventory.as_object().unwrap().values().any(|lane| lane.get(name).is_some());
        assert!(is_known, "{name} is unknown");
        assert!(seen.insert(name), "{name} has two lines");
    }
}
