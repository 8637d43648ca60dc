//! Each load at two sizes, ten times apart, and the ratio of their median times.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::generated::{self, Writer};
use crate::support::{STORE, Tree, skill_text};
use crate::{milliseconds, percentile, row};

const ROUNDS: usize = 3;
const DESCRIPTION: &str =
    "Review the changes in a pull request for bugs, security and style, and write a report";

pub fn rows(writer: &Writer) {
    let collisions = ["collisions", "--no-capture", "--repo", ".", "--scorer", "lexical"];
    measure("`check`", "components", 5_000, &["check"], |count| writer.fleet(count));
    measure("`budget`", "plugins", 600, &["budget", "--repo", "."], |count| {
        generated::skills(count, 1, |name| skill_text(name, DESCRIPTION))
    });
    measure("`collisions`", "identical descriptions", 2_500, &collisions, |count| {
        generated::skills(count, 20, |name| skill_text(name, DESCRIPTION))
    });
    measure("`collisions`", "descriptions that differ in one word", 2_500, &collisions, |count| {
        generated::skills(count, 20, |name| skill_text(name, &format!("{DESCRIPTION} on {name}")))
    });
    measure("`distribution`", "skills that each hide another", 500, &["distribution"], |count| {
        let tree = generated::skills(count, 20, |name| skill_text(name, name));
        for index in 0..count {
            let hidden = format!("plugins/pack{}/skills/job{index}/part/SKILL.md", index / 20);
            tree.write(hidden, skill_text(&format!("part{index}"), DESCRIPTION));
        }
        tree
    });
    let detect = ["detect", "--no-capture", "--scorer", "lexical"];
    measure("`detect`", "resurfaced dismissals", 500, &detect, |count| {
        let tree = with_stale_dismissals(count);
        assert_eq!(tree.run(&detect).json()["discovery"]["resurfaced"], count);
        tree
    });
    let synergy = ["synergy", "--repo", ".", "--scorer", "lexical"];
    measure("`synergy`", "lines of paths in one skill", 2_000, &synergy, |count| {
        one_skill(count, |index| format!("Write `made/a{index}.md`. Read `given/b{index}.md`.\n"))
    });
    measure("`check`", "Boundary headings in one skill", 2_000, &["check"], |count| {
        with_store(one_skill(count, |_| "\n## Boundary cases\n\nText.\n".to_owned()))
    });
    let accept =
        ["accept", "--no-capture", "--repo", ".", "--rule=command-vs-skill", "--all", "--reason=Meant."];
    measure("`accept --all`", "findings", 1_000, &accept, |count| {
        let tree = with_store(generated::skills(count, 20, |name| skill_text(name, name)));
        for index in 0..count {
            tree.write(format!("plugins/pack{}/commands/job{index}.md", index / 20), "Do it.\n");
        }
        let empty = tree.read(STORE);
        tree.run(&accept).exits(0);
        assert_eq!(tree.json(STORE)["accepted"].as_array().map(Vec::len), Some(count));
        tree.write(STORE, empty);
        tree
    });
}

/// The two sizes take turns, so that a busy moment falls on both. Each run starts from the same store.
fn measure(command: &str, load: &str, size: usize, args: &[&str], make: impl Fn(usize) -> Tree) {
    let trees = [size, 10 * size].map(make);
    let time = |tree: &Tree| {
        let store = std::fs::read(tree.path(STORE));
        let mut run = tree.command(args);
        run.stdout(Stdio::null()).stderr(Stdio::null());
        let time = milliseconds(|| assert!(matches!(run.status().unwrap().code(), Some(0 | 1)), "{args:?}"));
        if let Ok(store) = store {
            tree.write(STORE, store);
        }
        time
    };
    let rounds: Vec<[f64; 2]> = (0..ROUNDS).map(|_| trees.each_ref().map(time)).collect();
    let [few, many] = [0, 1].map(|side| percentile(rounds.iter().map(|round| round[side]).collect(), 0.5));
    row(
        &format!("{command} on {} {load}, against {}", thousands(10 * size), thousands(size)),
        &format!("{many:.0} ms: {:.1} times {few:.0} ms", many / few),
    );
}

fn thousands(count: usize) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", count / 1000, count % 1000) }
}

fn one_skill(count: usize, line: impl Fn(usize) -> String) -> Tree {
    let body: String = (0..count).map(line).collect();
    assert!(body.len() < 1_000_000, "Claude Code leaves out a skill over 1 MiB, and so do the audits");
    generated::skills(1, 1, |name| skill_text(name, DESCRIPTION) + &body)
}

fn with_store(tree: Tree) -> Tree {
    tree.run(&["init", "--no-capture"]).exits(0);
    tree
}

/// One dismissal for each skill, made when the skill said something else.
fn with_stale_dismissals(count: usize) -> Tree {
    let tree = generated::skills(count, count, |name| skill_text(name, &format!("{DESCRIPTION} on {name}")));
    let dismissal = |index| {
        json!({
            "native": { "name": "simplify", "class": "bundled-skill" },
            "component": { "plugin": "pack0", "skill": format!("job{index}"), "kind": "skill" },
            "reason": "Unrelated.", "as_of": "2.1.358", "date": "2026-01-02",
            "fingerprint": { "native": "a".repeat(32), "component": "b".repeat(32) },
        })
    };
    let dismissals: Value = (0..count).map(dismissal).collect();
    tree.write_json(STORE, &json!({ "schema": 1, "rows": [], "dismissals": dismissals }));
    tree
}
