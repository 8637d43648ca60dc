//! What the model is told of a skill, and whether it may run it.

use crate::fixture::*;
use crate::support::{Tree, skill_text};

#[test]
fn a_user_only_skill_is_the_models_to_run_where_nothing_stops_it() {
    let tree = brew(USER_ONLY);
    let finding =
        only_defect(&audit(&tree, "all"), "host-runs-user-only", &["Codex, Gemini and OpenCode ignore"]);
    assert_eq!(finding["line"], 4);
    audit(&tree, "copilot").exits(0);
    tree.write("skills/brew/agents/openai.yaml", "policy:\r\n  allow_implicit_invocation: false\r\n");
    only_defect(&audit(&tree, "all"), "host-runs-user-only", &["Gemini and OpenCode ignore"]);
    audit(&tree, "codex").exits(0);
}

#[test]
fn what_no_edit_can_change_is_a_note() {
    let tree = Tree::new();
    for number in 10..30 {
        tree.write(
            format!("skills/s{number}/SKILL.md"),
            skill_text(&format!("s{number}"), &format!("{number}").repeat(500)),
        );
    }
    let notes = audit(&tree, "all").findings("host-unseen-description");
    assert!(notes.iter().all(|note| note["severity"] == "note"));
    says(&notes[0], &["Codex shows the model names and paths"]);
    says(&notes[1], &["Copilot runs out of room", "a name for `s23`, `s24`"]);
}

#[test]
fn words_that_never_reach_the_model_are_named() {
    let notes =
        audit(&brew("when_to_use: On Fridays\n"), "gemini").exits(0).findings("host-unseen-description");
    says(&notes[0], &["`when_to_use`", "into `description`"]);

    let tree = Tree::new();
    tree.write(BREW, "---\nname: brew\ndescription: Posts in the #tea channel\n---\n");
    only_defect(&audit(&tree, "all"), "host-unseen-description", &["` #` for a comment", "in quotes"]);
    tree.write(BREW, "---\nname: brew\ndescription: Posts in a channel # keep this short\n---\n");
    audit(&tree, "all").exits(0);
}

#[test]
fn explaining_a_skill_tells_its_story_on_each_host() {
    let run = brew(HINT).run(&["distribution", "--host", "all", "--explain", "brew"]).exits(0);
    run.prints("Codex loads it as `$brew`").prints("Copilot refuses it").prints("Gemini loads it as `/brew`");
}
