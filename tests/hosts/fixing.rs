//! `distribution --fix`.

use crate::fixture::*;
use crate::support::{Run, Tree};

const POLICY: &str = "skills/brew/agents/openai.yaml";

fn fix(tree: &Tree) -> Run {
    tree.run(&["distribution", "--fix", "--yes"]).exits(0)
}

#[test]
fn it_shows_the_diff_and_writes_only_with_consent() {
    let tree = brew(HINT);
    let before = tree.files();
    tree.run(&["distribution", "--fix", "--dry-run"]).exits(0).prints("+argument-hint: \"[file]\"");
    tree.run(&["distribution", "--fix"]).exits(2).says("--yes");
    tree.run(&["distribution", "--yes"]).exits(2).says("--fix");
    tree.run(&["distribution", "--fix", "--host", "codex", "--yes"]).exits(0).prints("nothing to change");
    assert_eq!(tree.files(), before);
    fix(&tree);
    audit(&tree, "all").exits(0);
    fix(&tree).prints("nothing to change");
}

#[test]
fn each_edit_keeps_every_other_byte() {
    for (before, after) in [
        ("argument-hint: [file] # optional\n", "argument-hint: \"[file]\" # optional\n"),
        ("argument-hint: [a] [\"b\"]\n", "argument-hint: '[a] [\"b\"]'\n"),
        ("when_to_use: Use when: asked\n  and later\n", "when_to_use: \"Use when: asked\n  and later\"\n"),
        ("allowed-tools: Bash(git: *)\n", "allowed-tools: \"Bash(git: *)\"\n"),
        ("user-invocable: \"false\"\nargument-hint: 3\n", "user-invocable: false\nargument-hint: \"3\"\n"),
        ("user-invocable: yes\n", "user-invocable: true\n"),
    ] {
        for end in ["\n", "\r\n"] {
            let tree = Tree::new();
            fix(tree.write(BREW, text("brew", before).replace('\n', end)));
            assert_eq!(tree.read(BREW), text("brew", after).replace('\n', end));
            audit(&tree, "all").exits(0);
        }
    }
}

#[test]
fn a_byte_order_mark_utf_16_and_spaces_after_the_fence_go() {
    let marked = format!("\u{feff}{}", text("brew", ""));
    let spaced = text("brew", "").replacen("---", "---  ", 1).into_bytes();
    for bytes in
        [spaced, marked.clone().into_bytes(), marked.encode_utf16().flat_map(u16::to_be_bytes).collect()]
    {
        let tree = Tree::new();
        let is_marked = bytes[0] != b'-';
        assert_eq!(fix(tree.write(BREW, bytes)).stdout.contains("is saved as plain UTF-8"), is_marked);
        assert_eq!(tree.read(BREW), text("brew", ""));
    }
}

#[test]
fn what_needs_a_persons_judgement_is_not_touched() {
    for more in [
        "allowed-tools:\n",
        "description: Twice.\n",
        "user-invocable: sometimes\n",
        "when_to_use: 'it's time'\n",
        "argument-hint:\n  - a\n  - b\n",
        // Claude Code reads all of the second line only while the first is broken.
        "argument-hint: [a] [b]\nwhen_to_use: In the #tea channel\n",
    ] {
        let tree = brew(more);
        assert!(!defects(&audit(&tree, "all"))[0]["fix"].as_str().unwrap().contains("--fix"), "{more}");
        fix(&tree).prints("nothing to change");
        assert_eq!(tree.read(BREW), text("brew", more));
    }
}

#[test]
fn codex_gets_its_own_switch_beside_what_the_file_has() {
    const SWITCH: &str = "policy:\n  allow_implicit_invocation: false\n";
    let tree = brew(USER_ONLY);
    fix(&tree);
    assert_eq!(tree.read(POLICY), SWITCH);
    fix(tree.write(POLICY, "interface:\r\n  display_name: Brew"));
    assert_eq!(
        tree.read(POLICY),
        format!("interface:\n  display_name: Brew\n{SWITCH}").replace('\n', "\r\n")
    );
    audit(&tree, "codex").exits(0);
    let opposite = SWITCH.replace("false", "true");
    fix(tree.write(POLICY, &opposite)).prints("by hand");
    assert_eq!(tree.read(POLICY), opposite);
}

#[test]
fn identical_copies_stay_identical() {
    let tree = brew(HINT);
    fix(tree.write(".cursor/skills/brew/SKILL.md", text("brew", HINT)));
    assert_eq!(tree.read(".cursor/skills/brew/SKILL.md"), text("brew", "argument-hint: \"[file]\"\n"));
}

#[test]
fn a_generated_file_and_an_accepted_finding_are_left_alone() {
    let tree = brew(HINT);
    fix(tree.write("skills/brew/SKILL.md.tmpl", "")).prints("it is generated (SKILL.md.tmpl lies beside it)");
    assert_eq!(tree.read(BREW), text("brew", HINT));

    let tree = brew(HINT);
    tree.run(&["init", "--no-capture"]).exits(0);
    tree.run(&["accept", "--rule", "host-refused", "--all", "--reason", "Not for Copilot."]).exits(0);
    fix(&tree).prints("nothing to change");
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link_out_of_the_repository() {
    let tree = brew(USER_ONLY);
    let (far, broken) = (tree.top.join("far"), text("pour", "argument-hint: [a] [b]\n"));
    tree.write(far.join("SKILL.md"), &broken)
        .link("skills/brew/agents", &far)
        .link("skills/pour/SKILL.md", far.join("SKILL.md"));
    fix(&tree).prints("leads out of the repository");
    assert_eq!((tree.read(far.join("SKILL.md")), far.join("openai.yaml").exists()), (broken, false));
}

#[test]
fn a_user_only_skill_that_was_accepted_for_gemini_still_gets_codexs_switch() {
    let tree = brew(USER_ONLY);
    tree.run(&["init", "--no-capture"]).exits(0);
    tree.run(&[
        "accept",
        "--host",
        "gemini",
        "--rule",
        "host-runs-user-only",
        "--all",
        "--reason",
        "It asks.",
    ])
    .exits(0);
    fix(&tree);
    assert!(tree.path(POLICY).exists());
}

#[test]
fn the_advice_fits_the_mistake_and_is_given_once() {
    for (more, fix) in [
        (
            "argument-hint: [a] [b]\n",
            "Quote the value on line 4: `argument-hint: \"[a] [b]\"`. `skillvet distribution --fix` does this for you.",
        ),
        ("description: Twice.\n", "Delete one of the two."),
        (
            "when_to_use: \"On \"go\" alone\"\n",
            "Quote the value as a whole, writing `\\\"` for a `\"` inside double quotes, and `''` for a `'` inside single ones.",
        ),
    ] {
        let tree = brew(more);
        assert_eq!(
            defects(&audit(tree.write(".skillvet.toml", "channels = ['installer']"), "all"))[0]["fix"],
            fix
        );
    }
}
