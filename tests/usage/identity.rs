//! Whose use it was, where several things answer to one name.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::asking::{JOB, has, in_plugin, personal, personal_agent, ran, tally, why};
use crate::machine::{Machine, SETTINGS, described};
use crate::support::Tree;
use crate::transcript::Transcript;

#[test]
fn a_bare_name_is_the_built_in_before_it_is_a_plugins() {
    let tree = Tree::new();
    let ours = in_plugin(&tree, "wb@shop", "simplify");
    let transcript = Transcript::new(&tree.repo).request(JOB).call("simplify", None).call("simplify", None);
    transcript.call("wb:simplify", Some(&ours)).save(&tree);

    let answer = why(&tree, JOB);
    has(tally(&answer, "wb:simplify"), json!({ "called": 1 }));
    assert_eq!(ran(&answer, JOB), json!(["simplify (built-in)", "wb:simplify"]));
    has(tally(&why(&tree, "simplify"), "simplify"), json!({ "called": 2 }));
}

#[test]
fn a_skill_that_replaces_a_built_in_has_only_the_uses_from_its_folder() {
    let tree = Tree::new();
    let [simplify, review] = ["simplify", "code-review"].map(|name| personal(&tree, name));
    Transcript::new(&tree.repo)
        .typed("simplify", "", None)
        .typed_fork("code-review", None)
        .typed_fork("code-review", None)
        .typed_fork("code-review", Some(&review))
        .request(JOB)
        .call("simplify", Some(Path::new("/tmp/claude/bundled-skills/1/simplify")))
        .call("simplify", Some(&simplify))
        .save(&tree);

    let answer = why(&tree, JOB);
    has(tally(&answer, "simplify"), json!({ "called": 1, "typed": 0 }));
    has(tally(&answer, "code-review"), json!({ "typed": 1 }));
    assert_eq!(ran(&answer, JOB), json!(["simplify (built-in)", "simplify"]));
}

#[test]
fn a_plugin_keeps_its_uses_over_an_update() {
    let tree = Tree::new();
    in_plugin(&tree, "first@shop", "shine");
    in_plugin(&tree, "second@shop", "shine");
    let old = tree.at_home(".claude/plugins/cache/shop/second/0.9.0/skills/shine");
    Transcript::new(&tree.repo)
        .request(JOB)
        .call("shine", Some(&old))
        .call("second:shine", Some(&old))
        .save(&tree);

    let answer = why(&tree, JOB);
    has(tally(&answer, "first:shine"), json!({ "called": 0 }));
    has(tally(&answer, "second:shine"), json!({ "called": 2 }));
}

#[test]
fn with_no_folder_the_conversation_says_which_plugin_ran() {
    let tree = Tree::new();
    for id in ["first@shop", "second@shop"] {
        tree.write(tree.install(id).join("commands/shine.md"), described("shine", JOB));
    }
    let start = || Transcript::new(&tree.repo).request(JOB);
    start().listing(&["second:shine"], &[]).call("shine", None).save(&tree);
    start().call("shine", None).row("assistant", json!({ "attributionSkill": "second:shine" })).save(&tree);

    let answer = why(&tree, JOB);
    has(tally(&answer, "first:shine"), json!({ "called": 0 }));
    has(tally(&answer, "second:shine"), json!({ "called": 2 }));
}

#[test]
fn a_frontmatter_name_is_its_skills() {
    let tree = Tree::new();
    let folder = tree.at_home(".claude/skills/shine");
    tree.write(folder.join("SKILL.md"), described("gleam", JOB));
    Transcript::new(&tree.repo).request(JOB).call("gleam", Some(&folder)).call("/gleam", None).save(&tree);

    let answer = why(&tree, JOB);
    has(tally(&answer, "shine"), json!({ "called": 2 }));
    assert_eq!(ran(&answer, JOB), json!(["shine"]));
}

#[test]
fn the_uses_of_a_removed_skill_do_not_pass_to_a_namesake() {
    let tree = Tree::new();
    in_plugin(&tree, "wb@shop", "shine");
    let gone = personal(&tree, "shine");
    let transcript = Transcript::new(&tree.repo).request(JOB).listing(&["shine"], &[]);
    transcript.call("shine", Some(&gone)).call("shine", None).typed("shine", "", None).save(&tree);
    fs::remove_dir_all(gone).unwrap();

    has(tally(&why(&tree, JOB), "wb:shine"), json!({ "called": 0, "typed": 0, "offered": 0 }));
}

#[test]
fn a_plugin_that_is_now_off_keeps_its_uses() {
    let tree = Tree::new();
    let folder = in_plugin(&tree, "first@shop", "shine");
    in_plugin(&tree, "second@shop", "shine");
    tree.edit(tree.at_home(SETTINGS), |settings| settings["enabledPlugins"]["first@shop"] = json!(false));
    Transcript::new(&tree.repo).request(JOB).call("shine", Some(&folder)).save(&tree);

    let answer = why(&tree, JOB);
    assert_eq!(ran(&answer, JOB), json!(["first:shine"]));
    has(tally(&answer, "second:shine"), json!({ "called": 0 }));
}

#[test]
fn a_projects_skill_has_only_that_projects_uses() {
    let tree = Tree::new();
    tree.project("shine", JOB).write(".claude/agents/butler.md", described("butler", JOB));
    let (worktree, other) = (tree.path(".claude/worktrees/fix"), tree.top.join("repo-two"));
    for (working_folder, top) in
        [(&tree.path("src/deep"), &tree.repo), (&worktree, &worktree), (&other, &other)]
    {
        Transcript::new(working_folder)
            .request(JOB)
            .listing(&["shine"], &[])
            .call("shine", Some(&top.join(".claude/skills/shine")))
            .dispatch("butler", |butler| butler)
            .save(&tree);
    }

    let answer = why(&tree, JOB);
    has(tally(&answer, "shine"), json!({ "called": 2, "offered": 2 }));
    has(tally(&answer, "butler"), json!({ "called": 2 }));
}

#[cfg(unix)]
#[test]
fn a_linked_skill_is_known_by_the_link_and_by_its_target() {
    let tree = Tree::new();
    let (link, target) = (tree.path(".claude/skills/shine"), tree.path(".agents/skills/shine"));
    tree.skill_at(&target, JOB).link(&link, &target);
    let transcript = Transcript::new(&tree.repo).request(JOB).listing(&["shine"], &[]);
    transcript.call("shine", Some(&link)).call("shine", Some(&target)).save(&tree);

    has(tally(&why(&tree, JOB), "shine"), json!({ "called": 2, "offered": 1 }));
}

#[test]
fn agents_have_names_of_their_own() {
    let tree = Tree::new();
    personal(&tree, "shine");
    personal_agent(&tree, "Explore");
    let start = || Transcript::new(&tree.repo).request(JOB);
    start()
        .agent_listing(&["shine"], &["Explore"])
        .dispatch("shine", |it| it)
        .dispatch("Explore", |it| it)
        .save(&tree);
    start().agent_listing(&["Explore"], &[]).dispatch("explore", |it| it).save(&tree);

    let answer = why(&tree, JOB);
    has(tally(&answer, "shine"), json!({ "called": 0, "offered": 0 }));
    has(tally(&answer, "Explore"), json!({ "called": 1, "offered": 1 }));
}
