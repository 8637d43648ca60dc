//! `hosts` in .skillvet.toml, and rulings on what other hosts do.

use crate::fixture::*;

#[test]
fn without_the_key_nothing_fails_and_one_line_counts_the_refusals() {
    let tree = brew(&format!("{HINT}{USER_ONLY}"));
    for command in ["distribution", "check"] {
        let run = tree.run(&[command]).exits(0).prints("Copilot would refuse 1 skill");
        assert!(!run.stdout.contains("host-"), "{run}");
    }
    brew("").run(&["distribution"]).prints("would refuse no skill");
}

#[test]
fn the_key_makes_check_hold_those_hosts_and_the_flag_goes_before_it() {
    let tree = brew(HINT);
    tree.write(".skillvet.toml", "hosts = ['codex']\n")
        .run(&["check"])
        .exits(0)
        .prints("Copilot would refuse 1 skill");
    tree.write(".skillvet.toml", "hosts = ['codex', 'copilot']\n")
        .run(&["check"])
        .exits(1)
        .prints("host-refused");
    tree.run(&["distribution"]).exits(1);
    audit(&tree, "gemini").exits(0);
    tree.run(&["init", "--backlog", "--no-capture"]).exits(0);
    tree.run(&["check"]).exits(0);
}

#[test]
fn a_wrong_key_says_what_to_write() {
    for (config, words) in [
        ("hosts = 'codex'", "a list in brackets"),
        ("hosts = ['cursor']", "there is no host `cursor`"),
        ("hosts = ['claude']", "Claude Code is always checked"),
        ("[severity]\nhosts = ['codex']", "above the first [table]"),
    ] {
        let run = brew("").write(".skillvet.toml", config).run(&["distribution"]).says(words);
        assert!(run.stdout.is_empty());
    }
}

#[test]
fn a_ruling_holds_whichever_hosts_are_asked_about() {
    let tree = brew(USER_ONLY);
    for name in ["alpha", "beta", "gamma"] {
        tree.write(format!("skills/{name}/SKILL.md"), text(name, USER_ONLY));
    }
    tree.write("skills/beta/agents/openai.yaml", "policy: {allow_implicit_invocation: false}\n");
    tree.run(&["init", "--no-capture"]).exits(0);
    let name = only_defect(&audit(&tree, "codex"), "host-runs-user-only", &[])["name"].clone();
    tree.run(&[
        "accept",
        "--rule",
        "host-runs-user-only",
        "--name",
        name.as_str().unwrap(),
        "--reason",
        "Each asks first.",
    ])
    .exits(0);
    ["codex", "gemini", "all"].into_iter().for_each(|hosts| _ = audit(&tree, hosts).exits(0));
    tree.write("skills/delta/SKILL.md", text("delta", USER_ONLY));
    audit(&tree, "gemini").exits(1);
}

#[test]
fn a_ruling_made_for_claude_code_alone_does_not_cover_a_refusal() {
    let tree = brew("");
    tree.write(BREW, format!("---\nname: brew\ndescription: {}\n---\n", "Tea. ".repeat(300)));
    tree.run(&["init", "--no-capture"]).exits(0);
    let accept = ["accept", "--rule", "spec-limit", "--all", "--reason", "It has to be long."];
    tree.run(&accept).exits(0);
    audit(&tree, "codex").exits(0);
    only_defect(&audit(&tree, "copilot"), "spec-limit", &["Copilot refuses `brew`"]);
    tree.run(&[&accept[..], &["--host", "copilot"]].concat()).exits(0);
    audit(&tree, "copilot").exits(0);
}

#[test]
fn a_way_that_the_repository_does_not_ship_through_fails_nothing() {
    let tree = brew(HINT);
    let run = audit(tree.write(".skillvet.toml", "channels = ['plugins']\n"), "copilot").exits(0);
    assert_eq!(run.findings("host-refused")[0]["severity"], "note");
    audit(tree.write(".skillvet.toml", "channels = ['copy']\n"), "copilot").exits(1);
}

#[test]
fn a_rule_that_is_turned_off_does_not_take_a_refusal_with_it() {
    let tree = brew("");
    tree.write(BREW, format!("---\nname: brew\ndescription: {}\n---\n", "Tea. ".repeat(300)));
    tree.write(".skillvet.toml", "hosts = ['copilot']\n[severity]\nspec-limit = 'off'\n");
    tree.run(&["check"]).exits(1).prints("host-refused");
}
