//! Which files each host takes, and the finding for one that it does not.

use serde_json::json;

use crate::fixture::*;
use crate::support::Tree;

#[test]
fn each_host_takes_the_frontmatter_that_the_real_one_does() {
    let with = |more: &str| text("brew", more).into_bytes();
    let described = |value: &str| format!("---\nname: brew\ndescription: {value}\n---\n").into_bytes();
    let utf16 = format!("\u{feff}{}", text("brew", "")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    // Codex, Copilot, Gemini, OpenCode.
    let cases: [(Vec<u8>, &str); 24] = [
        (text("brew", "").replace('\n', "\r\n").into(), "yyyy"),
        (format!("\u{feff}{}", text("brew", "")).into(), "-yyy"),
        (utf16, "--y-"),
        ([with(""), vec![0xff]].concat(), "-yyy"),
        (format!("\n{}", text("brew", "")).into(), "----"),
        ("---\nname: brew\ndescription: Open.\n".into(), "---y"),
        ("---\ndescription: Unnamed.\n---\n".into(), "yy--"),
        ("---\nname: brew\n---\nA body.\n".into(), "-y-y"),
        (described("Use when: asked"), "y-yy"),
        (described("Use when: asked\n  and later"), "--yy"),
        (described("\"Quoted\" then more"), "--y-"),
        (described("42"), "y-y-"),
        (described("2024-01-01"), "yyy-"),
        (described(&"x".repeat(1024)), "yyyy"),
        (described(&"x".repeat(1025)), "y-yy"),
        (described(&"😀".repeat(513)), "y-yy"),
        (with("description: Again.\n"), "--y-"),
        (with("version: 1\nversion: 2\n"), "y-y-"),
        (with(HINT), "y-yy"),
        (with("argument-hint: [a] [b]\n"), "y-y-"),
        (with("allowed-tools:\n"), "y-yy"),
        (with("user-invocable: \"false\"\n"), "y-yy"),
        (with("metadata: text\n"), "-yyy"),
        (with("tags: [a,\nb]\nbase: &a x\ncopy: *a\n"), "yyyy"),
    ];
    for (bytes, expected) in cases {
        let tree = Tree::new();
        tree.write(".agents/skills/brew/SKILL.md", &bytes);
        let hosts =
            tree.run(&["collisions", "--host", "all", "--project", ".", "--json"]).json()["hosts"].clone();
        let loads = HOSTS.map(|host| if hosts[host]["loaded"] == json!(["brew"]) { "y" } else { "-" });
        assert_eq!(loads.concat(), expected, "{:.200}", String::from_utf8_lossy(&bytes));
        for (host, loads) in HOSTS.into_iter().zip(loads) {
            assert_eq!(hosts[host]["refused"].as_array().unwrap().len(), usize::from(loads == "-"));
        }
    }
}

#[test]
fn a_refusal_has_its_line_its_cause_and_the_edit() {
    let run = audit(&brew(HINT), "all").exits(1);
    let finding =
        only_defect(&run, "host-refused", &["Copilot refuses `brew`", "`argument-hint: \"[file]\"`"]);
    assert_eq!((&finding["paths"], &finding["line"]), (&json!([BREW]), &json!(4)));
    let hosts = &run.json()["hosts"];
    assert_eq!((&hosts["codex"]["loaded"], &hosts["copilot"]["loaded"]), (&json!(["brew"]), &json!([])));
    assert_eq!(hosts["copilot"]["refused"][0]["cause"], "`argument-hint` must be a string");
}

#[test]
fn only_the_hosts_that_were_asked_about_answer() {
    let run = audit(&brew(HINT), "codex,gemini").exits(0);
    assert_eq!(Vec::from_iter(run.json()["hosts"].as_object().unwrap().keys()), ["codex", "gemini"]);
    brew("")
        .run(&["distribution", "--host", "cursor"])
        .exits(2)
        .says("codex, copilot, gemini, opencode, all");
}

#[test]
fn hosts_that_share_a_cause_share_a_finding() {
    let tree = Tree::new();
    tree.write(BREW, text(&"b".repeat(65), ""));
    only_defect(&audit(&tree, "all"), "spec-limit", &["Codex and Copilot refuse", "at most 64 characters"]);
}

#[test]
fn a_habit_is_one_finding_with_the_edit_for_each_file() {
    let tree = Tree::new();
    for name in ["alpha", "beta", "gamma", "delta"] {
        tree.write(format!("skills/{name}/SKILL.md"), text(name, &format!("argument-hint: [{name}]\n")));
    }
    assert_eq!(only_defect(&audit(&tree, "all"), "host-refused", &[])["paths"].as_array().unwrap().len(), 4);
    let report = tree.run(&["distribution", "--host", "copilot"]);
    report.prints("skills/gamma/SKILL.md:4: Quote the value on line 4: `argument-hint: \"[gamma]\"`");
}

#[test]
fn what_the_installer_skips_too_keeps_its_one_finding() {
    let tree = brew("argument-hint: [a] [b]\n");
    let run = audit(&tree, "all");
    only_defect(&run, "rejected-frontmatter", &["Copilot and OpenCode refuse it too", "--fix"]);
    assert!(HOSTS.iter().all(|host| run.json()["hosts"][host]["loaded"] == json!([])));
}

#[test]
fn a_fixture_or_an_ignored_skill_that_a_host_refuses_is_no_finding() {
    let tree = brew("");
    tree.write("skills/brew/tests/broken/SKILL.md", "No frontmatter.\n")
        .write("skills/old/SKILL.md", text("old", HINT));
    tree.write(".skillvet.toml", "ignore = ['skills/old']\n");
    let run = audit(&tree, "all").exits(0);
    assert_eq!(run.json()["hosts"]["codex"]["refused"][0]["path"], "skills/brew/tests/broken/SKILL.md");
    assert_eq!(run.json()["hosts"]["copilot"]["refused"][0]["name"], "old");
}

#[test]
fn frontmatter_that_would_swell_or_nest_without_end_is_refused_at_once() {
    let levels: String = (1..30).map(|n| format!("k{n}: &k{n} [*k{0}, *k{0}, *k{0}]\n", n - 1)).collect();
    for more in [format!("k0: &k0 [lol]\n{levels}"), format!("deep: {}\n", "[".repeat(200_000))] {
        let run = audit(&brew(&more), "copilot").exits(1);
        assert_eq!(run.json()["hosts"]["copilot"]["refused"].as_array().unwrap().len(), 1);
    }
}
