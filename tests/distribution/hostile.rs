//! Trees that must not hang the audit, crash it or reach the terminal.

use serde_json::json;

use crate::fixture::{audit, offered, repository};

#[cfg(unix)]
#[test]
fn link_loops_and_pipes_are_passed_over() {
    let tree = repository(&["skills/brew"]);
    tree.link("skills/loop", "loop")
        .link("skills/brew/up", "../..")
        .link(".claude/skills", ".")
        .link(".agents/skills", "..");
    std::fs::create_dir_all(tree.path("skills/pipe")).unwrap();
    for pipe in ["skills/pipe/SKILL.md", "skills-lock.json"] {
        assert!(std::process::Command::new("mkfifo").arg(tree.path(pipe)).status().unwrap().success());
    }
    assert_eq!(offered(&audit(&tree).exits(1)), json!(["brew"]));
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_name_that_is_not_utf8_is_reported_and_never_offered() {
    use std::os::unix::ffi::OsStrExt;
    let tree = repository(&["skills/brew"]);
    tree.write(
        std::ffi::OsStr::from_bytes(b"skills/caf\xe9/SKILL.md"),
        crate::support::skill_text("cafe", "Coffee."),
    );
    let run = audit(&tree).exits(1);
    assert_eq!((offered(&run), run.findings("unreadable-file").len()), (json!(["brew"]), 1));
}

#[test]
fn manifests_of_any_shape_are_survived() {
    for odd in [
        json!(null),
        json!(7),
        json!("text"),
        json!([[]]),
        json!({ "plugins": [7, [], "x", { "source": 1, "name": {} }] }),
    ] {
        let tree = repository(&["skills/brew"]);
        for file in [".claude-plugin/marketplace.json", ".claude-plugin/plugin.json", "skills-lock.json"] {
            tree.write_json(file, &odd);
        }
        assert_eq!(offered(&audit(&tree).exits(1)), json!(["brew"]), "{odd}");
    }
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let tree = repository(&["skills/brew"]);
    tree.write("skills/evil/SKILL.md", "---\nname: \"\\e]0;owned\\a\"\n---\n");
    for args in [
        &["distribution"][..],
        &["distribution", "--format", "markdown"],
        &["distribution", "--explain", "evil"],
    ] {
        let said =
            crate::support::Run::of(tree.command(args).env("CLICOLOR_FORCE", "1")).prints("owned").stdout;
        assert!(!said.contains("\u{1b}]") && !said.contains('\u{7}'), "{said:?}");
    }
}
