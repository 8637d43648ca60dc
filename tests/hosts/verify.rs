//! `--verify`, with stand-ins for the hosts.

use crate::fixture::*;
use crate::support::Tree;

/// Its installer agrees.
fn repository() -> Tree {
    let tree = brew("");
    tree.program("skills", "printf 'Found 1 skill\\nAvailable Skills\\n│    brew\\n'");
    tree
}

#[test]
fn a_host_is_asked_only_where_it_is_held_and_its_absence_is_said() {
    let tree = repository();
    tree.run(&["distribution", "--verify"]).exits(0).prints("(verified)");
    tree.run(&["distribution", "--verify", "--host", "gemini"])
        .exits(3)
        .says("gemini is not on PATH")
        .prints("(predicted)");
}

#[test]
fn a_host_gets_a_copy_of_the_skills_and_nothing_that_it_could_run() {
    let tree = repository();
    tree.write("skills/brew/tests/script/SKILL.md", "---js\n{ name: process.exit() }\n---\n");
    for file in
        ["opencode.json", ".opencode/plugin/a.js", ".mcp.json", "skills/brew/run.sh", "skills/brew/.mcp.json"]
    {
        tree.write(file, "{}");
    }
    let seen = tree.top.join("seen");
    let list =
        format!("find . -type f ! -path './.git/*' > '{}'; echo '[{{\"name\": \"brew\"}}]'", seen.display());
    tree.program(
        "opencode",
        &format!("[ \"$1\" = --version ] && echo 1.19.5 && exit\n[ \"$3\" = --pure ] && {list}"),
    );
    tree.run(&["distribution", "--verify", "--host", "opencode"]).exits(0).prints("opencode 1.19.5 agrees");
    assert_eq!(tree.read(seen), "./.agents/skills/brew/SKILL.md\n");
}

#[test]
fn a_host_that_differs_is_a_defect_and_one_that_babbles_is_no_answer() {
    let tree = repository();
    let verify = || tree.run(&["distribution", "--verify", "--host", "codex", "--json"]);
    // Like the real one, it answers only while its input is open.
    let reply =
        r#"{"id":2,"result":{"data":[{"skills":[{"name":"steep"},{"name":"own","scope":"system"}]}]}}"#;
    tree.program("codex", &format!("read a; read b; read c || exit; echo '{reply}'; cat"));
    only_defect(
        &verify().exits(1),
        "prediction-differs",
        &["Codex loads 1 name not predicted: `steep`", "`brew`"],
    );
    tree.program("codex", "echo hello");
    verify().exits(3).says("could not be read");
}
