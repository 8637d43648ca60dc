//! Rulings order the queue and the report, and nothing that a gate looks at.

use serde_json::{Value, json};

use crate::fixture;
use crate::pty::Screen;
use crate::support::Tree;

/// Every case has only a built-in's name in common with it, so all start nearly level.
fn level() -> Tree {
    let tree = Tree::new();
    for name in ["login", "theme", "voice"] {
        for (plugin, description) in [("east", "Tamps loose soil."), ("west", "Snips withered twigs.")] {
            tree.skill(plugin, name, description);
        }
    }
    tree.write(".skillvet.toml", "threshold = 0.999\nbake = 'never'\n").run(&["init"]).exits(0);
    tree
}

fn reported(tree: &Tree) -> Vec<String> {
    let report = tree.run(&["report", "--format", "markdown"]).stdout;
    let candidates = report.split("## Registry").next().unwrap();
    candidates.lines().filter_map(|line| line.strip_prefix("### ")).map(str::to_owned).collect()
}

/// The names of the queue's cases, from the top.
fn listed(screen: &Screen) -> Vec<String> {
    let case = |line: &str| {
        let words = Vec::from_iter(line.split('│').nth(1)?.trim_start_matches('›').split_whitespace());
        (words.get(2) == Some(&"→")).then(|| format!("{}:{}", words[1], words[0]))
    };
    screen.text().lines().filter_map(case).collect()
}

fn name(component: &str) -> &str {
    component.split_once(':').unwrap().1
}

#[test]
fn what_is_like_a_dismissal_sinks_in_the_report_and_what_is_like_a_verdict_rises() {
    let tree = level();
    let before = reported(&tree);
    let (first, last) = (&before[0], &before[5]);
    let detected = |tree: &Tree| -> Vec<Value> {
        let candidates = tree.run(&["detect"]).json()["candidates"].as_array().unwrap().clone();
        let id = |one: &Value| {
            format!("{}:{}", one["component"]["plugin"], one["component"]["skill"]).replace('"', "")
        };
        let open = candidates.into_iter().filter(|one| ![first, last].contains(&&id(one)));
        open.map(|one| json!([one["native"], one["component"], one["score"]])).collect()
    };
    let gated = |tree: &Tree| {
        let mut findings = tree.run(&["check", "--json"]).exits(1).findings("new-overlap");
        findings
            .retain(|one| ![first, last].iter().any(|ruled| one["name"].as_str().unwrap().contains(*ruled)));
        findings
    };
    let unmoved = (detected(&tree), gated(&tree));
    assert_eq!(unmoved.1.len(), 4);

    tree.run(&["dismiss", "--native", name(first), "--component", first, "--reason", "A garden."]).exits(0);
    fixture::rule(&tree, name(last), last, "complementary");
    let after = reported(&tree);
    assert_eq!((name(&after[0]), name(&after[3])), (name(last), name(first)), "{after:?}");
    tree.run(&["report"])
        .prints("Moved down: you dismissed 1 pair")
        .prints("Moved up: you gave a verdict on 1 pair");
    assert_eq!((detected(&tree), gated(&tree)), unmoved);
}

#[test]
fn the_queue_follows_each_ruling_below_the_cursor_and_leaves_the_rest_in_place() {
    let tree = level();
    let mut screen = fixture::open(&tree);
    let before = listed(screen.sees("6 to go").is_idle());
    assert_eq!(name(&before[2]), name(&before[3]), "{before:?}");
    screen.press("jjd2y").sees("Queue 5").sees("↓").sees("3/5").is_idle();
    assert_eq!(listed(&screen), [0, 1, 4, 5, 3].map(|line| before[line].clone()));
    screen.press("G").reads("Moved down: you dismissed 1 pair for this job");
    screen.press("u").sees("Queue 6").sees("3/6").is_idle();
    assert_eq!(listed(&screen), before);
}
