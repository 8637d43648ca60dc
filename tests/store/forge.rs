//! Branches merged by plain git, as a forge's merge button does, and what a failed merge leaves behind.

use crate::fixture::{dismiss, rule};
use crate::support::{Tree, VIEW, skill_text};

const CONFLICT: &str = "<<<<<<< HEAD\nDig.\n=======\nRake.\n>>>>>>> other\n";

fn garden() -> Tree {
    let tree = Tree::new();
    for name in ["axe", "hoe", "loop", "pick", "saw"] {
        tree.skill("garden", name, &format!("Hands over the {name}."));
    }
    tree.write("plugins/garden/commands/weed.md", "Pull weeds.\n");
    tree.write(".skillvet.toml", "threshold = 0.999\n").run(&["init"]).exits(0);
    tree
}

/// Makes each ruling on a branch of its own from here, and merges them all.
fn merge_apart(tree: &Tree, rulings: &[Vec<&str>]) {
    let base = tree.commit().git(&["rev-parse", "HEAD"]);
    for (number, ruling) in rulings.iter().enumerate() {
        tree.git(&["checkout", "--quiet", "-b", &format!("b{number}"), base.trim()]);
        tree.run(ruling).exits(0);
        tree.commit().git(&["checkout", "--quiet", "main"]);
        tree.git(&["merge", "--quiet", &format!("b{number}")]);
    }
    assert_eq!(tree.run(&["self-check", "--json"]).json()["problems"], 0);
    for ruling in rulings {
        let reason = ruling[ruling.iter().position(|&word| word == "--reason").unwrap() + 1];
        assert!(tree.read(VIEW).contains(reason), "{reason}");
    }
}

#[test]
fn the_first_ruling_of_each_kind_merges_with_the_others() {
    let accept =
        vec!["accept", "--repo", ".", "--rule", "short-name", "--name", "loop", "--reason", "Third."];
    merge_apart(
        &garden(),
        &[rule("garden:axe", "First."), dismiss("garden:hoe", "Second.").to_vec(), accept],
    );
}

#[test]
fn rulings_with_another_between_them_merge() {
    let tree = garden();
    tree.run(&rule("garden:hoe", "Between.")).exits(0);
    tree.run(&dismiss("garden:pick", "Between.")).exits(0);
    let [third, fourth] = [dismiss("garden:loop", "Third."), dismiss("garden:saw", "Fourth.")].map(Vec::from);
    merge_apart(&tree, &[rule("garden:axe", "First."), rule("garden:weed", "Second."), third, fourth]);
}

fn conflicts(tree: &Tree) -> Vec<String> {
    let run = tree.run(&["check", "--json"]);
    let found = run.findings("conflict-markers");
    assert_eq!(run.code, Some(i32::from(!found.is_empty())), "{run}");
    found
        .iter()
        .map(|finding| format!("{}:{}", finding["paths"][0].as_str().unwrap(), finding["line"]))
        .collect()
}

#[test]
fn conflict_markers_in_a_component_or_around_the_view_fail_the_check() {
    let skill = "plugins/garden/skills/axe/SKILL.md";
    for (path, line_end) in
        [(skill, "\n"), (skill, "\r\n"), ("plugins/garden/commands/weed.md", "\n"), (VIEW, "\n")]
    {
        let tree = garden();
        tree.run(&["init", "--backlog"]).exits(0);
        let line = tree.read(path).lines().count() + 1;
        tree.write(path, (tree.read(path) + CONFLICT).replace('\n', line_end));
        assert_eq!(conflicts(&tree), [format!("{path}:{line}")]);
    }
}

#[test]
fn conflict_markers_cannot_wait_in_the_backlog() {
    let (tree, skill) = (garden(), "plugins/garden/skills/axe/SKILL.md");
    tree.write(skill, tree.read(skill) + CONFLICT).run(&["init", "--backlog"]).exits(0);
    assert_eq!(conflicts(&tree).len(), 1);
}

#[test]
fn markers_in_a_code_block_are_an_example_only_in_a_skill_about_conflicts() {
    let (tree, skill) = (garden(), "plugins/garden/skills/axe/SKILL.md");
    tree.run(&["init", "--backlog"]).exits(0);
    for (description, count) in [("Settles merge conflicts.", 0), ("Hands over the axe.", 1)] {
        tree.write(
            skill,
            skill_text("axe", description) + &format!("\n```\n{CONFLICT}```\n\nAxe\n=======\n"),
        );
        assert_eq!(conflicts(&tree).len(), count);
    }
}
