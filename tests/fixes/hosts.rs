use serde_json::json;

use crate::harness::*;
use crate::shipping::{marketplace, repository, skill};
use crate::support::Tree;

const AUDIT: &str = "distribution --host all";
const BREW: &str = "skills/brew/SKILL.md";

fn with_line(line: &str) -> Tree {
    let tree = repository(&["skills/brew"]);
    replace(&tree, BREW, "name: brew\n", &format!("name: brew\n{line}\n"));
    tree
}

cases!(
    #[rule = "host-refused"]
    fn a_value_is_quoted_by_the_command(rule: Rule) {
        rule.found(with_line("argument-hint: [file]"), AUDIT).run_and_agree("skillvet distribution").works();
    }

    #[rule = "host-refused"]
    fn a_field_is_given_its_shape(rule: Rule) {
        rule.found(with_line("metadata: tea"), AUDIT)
            .replace("make `metadata` an object", BREW, "metadata: tea", "metadata: {kind: tea}")
            .works();
    }

    #[rule = "host-plugin-gap"]
    fn the_usual_folder_joins_the_list(rule: Rule) {
        let (tree, manifest) = (repository(&["p/skills/brew", "p/lib/pour"]), "p/.claude-plugin/plugin.json");
        marketplace(&tree, json!([{ "name": "p", "source": "./p" }]));
        tree.write_json(manifest, &json!({ "name": "p", "skills": ["./lib"] }));
        rule.found(tree, AUDIT)
            .edit_json("`./skills` among them", manifest, |it| it["skills"] = json!(["./lib", "./skills"]))
            .works();
    }

    #[rule = "host-renamed"]
    fn a_name_is_written_plainly(rule: Rule) {
        let tree = Tree::new();
        skill(&tree, "skills/green-tea", "Green Tea", "Steeps leaves.");
        rule.found(tree, AUDIT)
            .replace("lower-case letters", "skills/green-tea/SKILL.md", "name: Green Tea", "name: green-tea")
            .renaming("Green Tea", "green-tea")
            .works();
    }

    #[rule = "host-same-name"]
    fn an_example_gets_its_own_name(rule: Rule) {
        let tree = repository(&["skills/brew"]);
        skill(&tree, "skills/brew/examples/one", "brew", "Shows how.");
        rule.found(tree, AUDIT)
            .replace(
                "its own `name`",
                "skills/brew/examples/one/SKILL.md",
                "name: brew",
                "name: brew-example",
            )
            .works();
    }

    #[rule = "host-builtin-name"]
    fn a_skill_is_renamed(rule: Rule) {
        rule.found(repository(&["skills/delegate"]), AUDIT)
            .filling("NEW-NAME", "hand-over")
            .run_and_agree("skillvet rename")
            .renaming("delegate", "hand-over")
            .works();
    }

    #[rule = "host-runs-user-only"]
    fn codex_gets_its_switch(rule: Rule) {
        rule.found(with_line("disable-model-invocation: true"), "distribution --host codex")
            .run_and_agree("skillvet distribution")
            .works();
    }

    #[rule = "host-unseen-description"]
    fn a_description_is_quoted(rule: Rule) {
        let tree = tree(|tree| tree.write(BREW, "---\nname: brew\ndescription: Posts in #tea\n---\n"));
        rule.found(tree, "distribution --host gemini")
            .replace("in quotes", BREW, "Posts in #tea", "'Posts in #tea'")
            .works();
    }
);
