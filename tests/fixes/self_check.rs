use std::fs;

use serde_json::json;

use crate::build::Build;
use crate::garden::{self, PRUNER, ruled};
use crate::harness::*;
use crate::rulings::*;
use crate::support::{PIN, Tree, VIEW, skill_text};

const APPLY: &str = "skillvet apply";

fn after(tree: Tree, change: impl FnOnce(&Tree)) -> Tree {
    change(&tree);
    tree
}

fn without_end_marker() -> Tree {
    after(ruled(), |tree| replace(tree, VIEW, ":end", ":ned"))
}

fn without_step() -> Tree {
    after(baked("wrap"), |tree| remove_section(tree, "Native step"))
}

fn unruled(integration: &str) -> Tree {
    with_store(baked(integration), |store| store["rows"] = json!([]))
}

fn unbounded() -> Tree {
    with_field(after(ruled(), |tree| remove_section(tree, "Boundary")), "baked.boundary_section", false)
}

fn read_upstream() -> Tree {
    with_field(
        with_field(ruled(), "observation.class", "upstream-source"),
        "observation.detail",
        "read at ed404106",
    )
}

cases!(
    #[rule = "view-missing"]
    fn a_missing_page_is_generated(rule: Rule) {
        rule.found(after(ruled(), |tree| fs::remove_file(tree.path(VIEW)).unwrap()), SELF_CHECK)
            .run(GENERATE)
            .works();
    }

    #[rule = "view-markers"]
    fn the_markers_are_repaired(rule: Rule) {
        rule.found(without_end_marker(), SELF_CHECK)
            .replace("Repair the markers", VIEW, ":ned", ":end")
            .works();
    }

    #[rule = "view-markers"]
    fn the_page_is_made_anew(rule: Rule) {
        rule.found(without_end_marker(), SELF_CHECK).delete("delete the page", VIEW).run(GENERATE).works();
    }

    #[rule = "view-stale"]
    fn a_stale_page_is_generated(rule: Rule) {
        rule.found(after(ruled(), |tree| replace(tree, VIEW, "sweeps", "mops")), SELF_CHECK)
            .run(GENERATE)
            .works();
    }

    #[rule = "baked-non-skill"]
    fn an_agents_flags_are_cleared(rule: Rule) {
        let tree = garden::with_store();
        tree.write("plugins/garden/agents/lopper.md", skill_text("lopper", "Lops."));
        garden::rule(&tree, "prune", "garden:lopper", "complementary", &[]).exits(0);
        rule.found(with_field(tree, "baked.boundary_section", true), SELF_CHECK)
            .set("Clear the ruling's baked flags", "baked.boundary_section", false)
            .run(GENERATE)
            .works();
    }

    #[rule = "component-missing"]
    fn a_ruling_follows_its_component(rule: Rule) {
        let tree = baked("route");
        replace(&tree, PRUNER, "name: prune-branches", "name: lop");
        rename(&tree, "plugins/garden/skills/prune-branches", "plugins/garden/skills/lop");
        rule.found(tree, SELF_CHECK)
            .filling("NEW-NAME", "lop")
            .run_and_agree("skillvet rename")
            .renaming("prune-branches", "lop")
            .works();
    }

    #[rule = "phrase-missing"]
    fn a_phrase_is_applied_again(rule: Rule) {
        rule.found(after(baked("route"), remove_phrase), SELF_CHECK).run_and_agree(APPLY).works();
    }

    #[rule = "phrase-missing"]
    fn a_phrase_is_no_longer_claimed(rule: Rule) {
        rule.found(after(baked("route"), remove_phrase), SELF_CHECK)
            .set("clear `baked.description_phrase`", "baked.description_phrase", false)
            .run(GENERATE)
            .works();
    }

    #[rule = "boundary-missing"]
    fn a_boundary_is_applied_again(rule: Rule) {
        rule.found(after(ruled(), |tree| remove_section(tree, "Boundary")), SELF_CHECK)
            .run_and_agree(APPLY)
            .works();
    }

    #[rule = "native-step-missing"]
    fn a_step_is_applied_again(rule: Rule) {
        rule.found(without_step(), SELF_CHECK).run_and_agree(APPLY).works();
    }

    #[rule = "native-step-missing"]
    fn a_step_is_no_longer_claimed(rule: Rule) {
        rule.found(without_step(), SELF_CHECK)
            .set("clear `baked.native_step`", "baked.native_step", false)
            .run(GENERATE)
            .works();
    }

    #[rule = "suggestion-missing"]
    fn a_suggestion_is_applied_again(rule: Rule) {
        rule.found(after(baked("suggest"), remove_sentence), SELF_CHECK).run_and_agree(APPLY).works();
    }

    #[rule = "suggestion-missing"]
    fn a_suggestion_is_no_longer_claimed(rule: Rule) {
        rule.found(after(baked("suggest"), remove_sentence), SELF_CHECK)
            .set("clear `baked.suggest_sentence`", "baked.suggest_sentence", false)
            .run(GENERATE)
            .works();
    }

    #[rule = "orphan-phrase"]
    fn a_phrase_is_claimed(rule: Rule) {
        claimed(rule, "route", "baked.description_phrase");
    }

    #[rule = "orphan-phrase"]
    fn a_phrase_is_removed(rule: Rule) {
        rule.found(unruled("route"), SELF_CHECK).edit("remove the phrase", remove_phrase).works();
    }

    #[rule = "orphan-suggestion"]
    fn a_suggestion_is_claimed(rule: Rule) {
        claimed(rule, "suggest", "baked.suggest_sentence");
    }

    #[rule = "orphan-suggestion"]
    fn a_suggestion_is_removed(rule: Rule) {
        rule.found(unruled("suggest"), SELF_CHECK).edit("remove the sentence", remove_sentence).works();
    }

    #[rule = "orphan-native-step"]
    fn a_step_is_claimed(rule: Rule) {
        claimed(rule, "wrap", "baked.native_step");
    }

    #[rule = "orphan-native-step"]
    fn a_step_is_removed(rule: Rule) {
        rule.found(unruled("wrap"), SELF_CHECK)
            .edit("remove the section", |tree| remove_section(tree, "Native step"))
            .works();
    }

    #[rule = "boundary-required"]
    fn a_verdict_is_applied(rule: Rule) {
        rule.found(unbounded(), SELF_CHECK).run_and_agree(APPLY).works();
    }

    #[rule = "boundary-required"]
    fn baking_is_put_off(rule: Rule) {
        for policy in ["on-apply", "never"] {
            rule.found(unbounded(), SELF_CHECK)
                .write(policy, ".skillvet.toml", &format!("bake = '{policy}'"))
                .works();
        }
    }

    #[rule = "retired-gate-token"]
    fn the_gate_is_reworded(rule: Rule) {
        let [old, new] = ["resolves in your session", "resolves in this session"];
        rule.found(after(baked("route"), |tree| replace(tree, PRUNER, new, old)), SELF_CHECK)
            .replace(new, PRUNER, old, new)
            .works();
    }

    #[rule = "alias-ruling"]
    fn a_ruling_takes_the_built_ins_own_name(rule: Rule) {
        let tree = baked("route");
        garden::edit(&tree, PIN, |pin| {
            pin["bundled_skills"] = json!({ "lop": pin["bundled_skills"]["prune"] });
            pin["bundled_skills"]["lop"]["aliases"] = json!(["prune"]);
        });
        rule.found(tree, SELF_CHECK)
            .run("skillvet reverify")
            .renaming("prune -> garden:prune-branches", "lop -> garden:prune-branches")
            .works();
    }

    #[rule = "ungated-presence"]
    fn a_presence_clause_is_gated_and_ruled(rule: Rule) {
        let says = "Trim dead git branches. When the bundled prune skill is available, prefer it.";
        rule.found(
            changed(garden::with_store(), |tree| tree.skill("garden", "prune-branches", says)),
            SELF_CHECK,
        )
        .replace("`resolves in this session`", PRUNER, "is available", "resolves in this session")
        .edit("rule on the pair", |tree| {
            drop(garden::rule(tree, "prune", COMPONENT, "complementary", &[]).exits(0))
        })
        .set("set `baked.description_phrase`", "baked.description_phrase", true)
        .run(GENERATE)
        .works();
    }

    #[rule = "version-unknown"]
    fn the_version_is_passed(rule: Rule) {
        rule.found(ruled(), "self-check").pass("--cli-version", "9.4.1").works();
    }

    #[rule = "version-unknown"]
    fn claude_is_put_on_the_path(rule: Rule) {
        rule.found(ruled(), "self-check")
            .edit("put `claude` on PATH", |tree| drop(tree.program("claude", "echo 9.4.1")))
            .works();
    }

    #[rule = "version-unknown"]
    fn the_built_ins_are_pinned(rule: Rule) {
        let tree = changed(garden::with_store(), |tree| tree.skill("garden", "prune-branches", "Lops."));
        fs::remove_file(tree.path(PIN)).unwrap();
        rule.found(tree, "self-check --deny-new").run("skillvet inventory").works();
    }

    #[rule = "version-drift"]
    fn a_new_release_is_pinned(rule: Rule) {
        let tree = changed(Tree::new(), |tree| tree.skill("garden", "prune-branches", "Lops."));
        let release = |version| Build::new(version).skill("prune", "Trim dead git branches").install(&tree);
        release("9.4.1");
        tree.run(&["init"]).exits(0);
        garden::rule(&tree, "prune", COMPONENT, "complementary", &[]).exits(0);
        release("9.10.0");
        rule.found(tree, "self-check --cli-version 9.10.0").run("skillvet inventory").works();
    }

    #[rule = "version-unrecorded"]
    fn a_ruling_is_verified_again(rule: Rule) {
        let tree = with_field(ruled(), "observation.detail", "read from a build");
        garden::edit(&tree, PIN, |pin| {
            pin["bundled_skills"]["prune"]["description"] = json!("Sweep a remote")
        });
        rule.found(tree, SELF_CHECK)
            .edit("Re-verify", |tree| drop(tree.run(&["reverify", "--all"]).exits(0)))
            .works();
    }

    #[rule = "upstream-unchecked"]
    fn the_head_commit_is_passed(rule: Rule) {
        rule.found(read_upstream(), SELF_CHECK).pass("--upstream-sha", "ed404106").works();
    }

    #[rule = "upstream-drift"]
    fn the_new_commit_is_recorded(rule: Rule) {
        rule.found(read_upstream(), &format!("{SELF_CHECK} --upstream-sha fcd80ba9"))
            .set("in `observation.detail`", "observation.detail", "read at fcd80ba9")
            .run(GENERATE)
            .works();
    }
);

/// Rules on the pair behind some orphaned text, and sets its flag.
fn claimed(rule: Rule, integration: &str, flag: &str) {
    let flags = ["--integration", integration];
    rule.found(unruled(integration), SELF_CHECK)
        .edit("Rule on the pair", |tree| {
            drop(garden::rule(tree, "prune", COMPONENT, "complementary", &flags).exits(0))
        })
        .set(&format!("set `{flag}`"), flag, true)
        .run(GENERATE)
        .works();
}
