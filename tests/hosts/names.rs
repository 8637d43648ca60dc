//! The name that a skill gets on each host, and who else has it.

use serde_json::json;

use crate::fixture::*;
use crate::support::Tree;

#[test]
fn each_host_spells_a_name_in_its_own_way() {
    let tree = Tree::new();
    tree.write("skills/a/SKILL.md", text("Green Tea", "")).write("skills/b/SKILL.md", text("tea:black", ""));
    let run = audit(&tree, "all").exits(0);
    let loaded = HOSTS.map(|host| run.json()["hosts"][host]["loaded"].clone());
    let kept = json!(["Green Tea", "tea:black"]);
    assert_eq!(
        loaded,
        [kept.clone(), json!(["Green-Tea", "tea:black"]), json!(["Green Tea", "tea-black"]), kept]
    );
    let renamed = run.findings("host-renamed");
    says(&renamed[0], &["Copilot loads `Green Tea` as `Green-Tea`"]);
    says(&renamed[1], &["Gemini loads `tea:black` as `tea-black`"]);
}

#[test]
fn a_manifest_that_is_installed_with_a_skill_renames_it_on_codex() {
    let tree = brew("");
    tree.write_json("skills/brew/.claude-plugin/plugin.json", &json!({ "name": "kit" }));
    // The installer leaves this one behind.
    tree.write("skills/pour/SKILL.md", text("pour", ""))
        .write_json(".claude-plugin/plugin.json", &json!({ "name": "all" }));
    let run = audit(&tree, "codex");
    assert_eq!(run.json()["hosts"]["codex"]["loaded"], json!(["kit:brew", "pour"]));
    says(&run.findings("host-renamed")[0], &["`brew` as `kit:brew`", "plugin.json"]);
}

#[test]
fn an_example_inside_a_skill_takes_its_name_on_codex_and_may_on_opencode() {
    let tree = brew("");
    tree.write("skills/brew/examples/copy/SKILL.md", text("brew", "license: MIT\n"));
    let run = audit(&tree, "all").exits(1);
    only_defect(
        &run,
        "host-same-name",
        &["Codex lists every skill named `brew`", "runs neither", "varies from run to run"],
    );
    let outcomes = HOSTS.map(|host| run.json()["hosts"][host]["shared_names"][0]["outcome"].clone());
    assert_eq!(outcomes, [json!("neither"), json!(null), json!(null), json!("varies")]);
    audit(&tree, "copilot,gemini").exits(0);
}

#[test]
fn of_two_that_the_installer_cannot_tell_apart_every_host_gets_one() {
    let tree = brew("");
    tree.write("skills/other/SKILL.md", text("brew", "license: MIT\n"));
    let run = audit(&tree, "all");
    only_defect(&run, "duplicate-name", &["Codex, Copilot, Gemini and OpenCode get only that one"]);
    assert_eq!(run.json()["hosts"]["codex"]["shared_names"], json!([]));
}

#[test]
fn a_hosts_own_skill_and_command_are_told_apart() {
    for (name, words) in [
        ("skill-creator", ["Codex ships a skill named `skill-creator` too", "which this one replaces"]),
        ("review", ["Copilot and OpenCode keep `/review`", "skillvet rename skills/review"]),
    ] {
        let tree = Tree::new();
        tree.write(format!("skills/{name}/SKILL.md"), text(name, ""));
        only_defect(&audit(&tree, "all"), "host-builtin-name", &words);
    }
}

#[cfg(unix)]
#[test]
fn links_are_followed_inside_the_repository_and_never_in_a_circle() {
    let tree = brew("");
    tree.write("shelf/deep/pour/SKILL.md", text("pour", ""))
        .write(tree.top.join("far/SKILL.md"), text("far", ""));
    tree.link("skills/brew/near", "../../shelf")
        .link("skills/brew/round", "..")
        .link("skills/brew/far", tree.top.join("far"));
    tree.link("shelf/back", "../skills/brew");
    assert_eq!(audit(&tree, "all").json()["hosts"]["opencode"]["loaded"], json!(["brew", "pour"]));
}

#[cfg(unix)]
#[test]
fn a_linked_skill_is_copied_in_under_the_manifest_of_the_skill_that_links_to_it() {
    let tree = brew("");
    tree.write("shelf/deep/pour/SKILL.md", text("pour", ""))
        .link("skills/brew/pour", "../../shelf/deep/pour");
    tree.write_json("skills/brew/.claude-plugin/plugin.json", &json!({ "name": "kit" }));
    assert_eq!(audit(&tree, "codex").json()["hosts"]["codex"]["loaded"], json!(["kit:brew", "kit:pour"]));
}
