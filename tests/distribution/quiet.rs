//! Files that were never meant to ship are counted, not flagged.

use serde_json::json;

use crate::fixture::{audit, offered, only_defect, repository, skill};

#[test]
fn fixtures_backups_translations_and_copies_are_counted() {
    let tree = repository(&[
        "skills/brew",
        "skills/brew/examples/demo",
        "tests/fixtures/dummy",
        "backups/2025/skills/older",
        "docs/zh-CN/skills/brew",
        "docs/ja/skills/brew",
        ".cursor/skills/brew",
        ".claude/skills/brew",
        "mirror/skills/brew",
    ]);
    tree.write("tests/fixtures/broken/SKILL.md", "---\nname: a: b\n---\n");
    let report = audit(&tree).exits(0).json();
    assert_eq!(report["findings"], json!([]));
    assert_eq!(
        report["set_aside"],
        json!({ "fixture": 3, "backup": 1, "translation": 2, "agent-folder": 2, "copy": 1 })
    );
    tree.run(&["distribution"]).prints("3 fixtures, 1 backup, 2 translations");
}

#[test]
fn a_skill_or_category_named_like_a_fixture_is_still_audited() {
    let tree = repository(&["skills/brew", "skills/brew/test"]);
    only_defect(&tree, "hidden-by-parent", &["`test`"]);
    only_defect(&repository(&["skills/brew", "skills/test/a/b/unit"]), "too-deep", &["`unit`"]);
}

#[cfg(unix)]
#[test]
fn a_linked_agent_folder_is_no_second_copy() {
    let tree = repository(&["skills/brew"]);
    tree.link(".claude/skills", "../skills")
        .link(".agents/skills/brew/SKILL.md", "../../../skills/brew/SKILL.md");
    let report = audit(&tree).exits(0).json();
    assert_eq!((&report["findings"], &report["read"]["skill_files"]), (&json!([]), &json!(1)));
}

#[test]
fn ignored_paths_get_no_finding_and_the_prediction_stays_true() {
    let tree = repository(&["skills/brew", "skills/a/b/c/deep", "skills/lab/draft"]);
    skill(&tree, "skills/lab/twin", "draft", "Handles draft.");
    tree.write(".skillvet.toml", "ignore = [\"skills/a\", \"skills/lab\"]\n");
    let run = audit(&tree).exits(0);
    assert_eq!((offered(&run), &run.json()["read"]["skill_files"]), (json!(["brew", "draft"]), &json!(1)));
}
