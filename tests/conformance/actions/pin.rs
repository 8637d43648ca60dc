//! The pin recipe, with real Claude Code, a local remote, and stand-ins for npm and gh.

use super::ready;
use crate::outside::{self, CLAUDE_VERSION};
use crate::support::PIN;

#[test]
fn the_pin_recipe_opens_one_pull_request_for_a_release() {
    let mut runner = ready();
    // Claude Code runs with no network, so the ref is one that is built.
    (runner.has_loopback, runner.variables) = (false, vec![("RUNNER_ARCH", "ARM")]);
    let tree = &runner.tree;
    outside::skillvet(
        tree,
        &["inventory", "--pin", "--claude", outside::path("CLAUDE_OLD").to_str().unwrap()],
    )
    .exits(0);
    tree.commit().git(&["init", "--quiet", "--bare", "../origin"]);
    tree.git(&["remote", "add", "origin", "../origin"]);
    tree.link("../package/claude", outside::path("CLAUDE"));
    tree.program(
        "npm",
        r#"[ -z "$GH_TOKEN" ] && tar -czf claude.tgz -C "$HOME/.." package && echo claude.tgz"#,
    );
    tree.program(
        "gh",
        r#"case $2 in
             list) cut -c1 ../opened 2>/dev/null || true ;;
             create|edit) echo "7 $GH_TOKEN $*" >> ../opened; shift $(($# - 1)); cp "$1" ../body ;;
           esac"#,
    );

    assert!(runner.run("pin", &[]).exits(0).uploads.is_empty());
    assert_eq!(tree.git(&["diff", "--name-only", "HEAD~", "origin/skillvet/pin"]), format!("{PIN}\n"));
    assert!(tree.read("../body").contains("## Changed"));
    // The next day's job starts from main again, and finds its own pull request.
    tree.git(&["reset", "--quiet", "--hard", "HEAD~"]);
    runner.run("pin", &[]).exits(0);
    let opened = tree.read("../opened");
    let created = format!("7 reader pr create --head skillvet/pin --title Pin Claude Code {CLAUDE_VERSION}");
    assert!(opened.lines().count() == 1 && opened.starts_with(&created), "{opened}");
}
