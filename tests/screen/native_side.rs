use crate::build::Build;
use crate::fixture;
use crate::pty::Screen;
use crate::support::PIN;

#[test]
fn the_screen_works_while_claude_code_has_not_answered() {
    let tree = fixture::bare();
    // It answers only when the test lets it, by opening the pipe that it waits on.
    let build = Build::new("2.1.400").skill("prune", "Trim dead branches").install(&tree);
    let gate = tree.top.join("gate");
    assert!(std::process::Command::new("mkfifo").arg(&gate).status().unwrap().success());
    std::fs::rename(build, tree.bin.join("real")).unwrap();
    tree.program(
        "claude",
        &format!("cat '{}'; exec '{}' \"$@\"", gate.display(), tree.bin.join("real").display()),
    );

    let mut screen = fixture::open(&tree);
    screen.sees("Claude Code 2.1.358").sees("Asking Claude Code").press("j").selects("simplify");
    std::fs::write(gate, "").unwrap();
    screen.sees("built-ins of Claude Code 2.1.400").sees("→ prune").selects("simplify");
}

#[test]
fn a_capture_that_fails_is_named_beside_the_catalogue() {
    let tree = fixture::bare();
    tree.program("claude", "exit 7");
    fixture::open(&tree).sees("some may be missing").press("z").sees("the capture failed");
}

#[test]
fn a_newer_build_is_offered_for_pinning_with_what_changed() {
    let tree = fixture::bare();
    Build::new("2.1.400").skill("code-review", "Find bugs in a diff").install(&tree);
    tree.run(&["init"]).exits(0);
    fixture::rule(&tree, "code-review", "tools:code-review", "complementary");
    Build::new("2.1.401")
        .skill("code-review", "Find and fix bugs in a diff")
        .skill("prune", "Trim dead branches")
        .install(&tree);

    let mut screen = Screen::start(Screen::command(&tree, &["review"]), 80, 24);
    screen.sees("Claude Code 2.1.401 is installed: P shows what changed").resize(140, 40).sees("· skillvet");
    screen.press("P").sees("1 added").sees("{+and fix+}").sees("garden:prune").sees("nothing is done yet");
    let order = ["Touches your rulings", "tools:code-review", "garden:prune", "Generated files"];
    assert!(order.map(|text| screen.find(text).unwrap()).is_sorted(), "{}", screen.text());
    assert!(!tree.read(PIN).contains("2.1.401"));
    screen.agree().sees("→ prune").lacks("is installed").press("g").selects("changed");
    screen.press("u").sees("Undone").lacks("→ prune").sees("is installed");
}
