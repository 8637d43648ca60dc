use serde_json::{Value, json};

use crate::build::{Build, starts};
use crate::support::{Run, Tree, assert_fits_schema};

fn inventory(tree: &Tree) -> Value {
    tree.run(&["inventory"]).exits(0).json()
}

#[test]
fn a_capture_gives_its_words_and_the_catalogue_fills_the_gaps() {
    let tree = Tree::new();
    let catalogue = inventory(&tree);
    Build::new("2.1.400").skill("weed", "Pull up plants").model_only("whisper", "Give a hint").install(&tree);
    let captured = inventory(&tree);

    assert_fits_schema("inventory", &captured);
    assert_eq!(captured["integrity"]["cli_version"], "2.1.400");
    assert_eq!(captured["integrity"]["validated_against"], catalogue["integrity"]["cli_version"]);
    let clear = &captured["builtin_commands"]["clear"];
    assert_eq!(
        [&clear["description"], &clear["source"], &clear["last_seen"]],
        ["Wipe the slate", "capture", "2.1.400"]
    );
    assert_eq!(clear["summary"], catalogue["builtin_commands"]["clear"]["description"]);
    assert_eq!(captured["builtin_commands"]["resume"], catalogue["builtin_commands"]["resume"]);
    let flags = |name: &str| {
        ["user_invocable", "model_invocable"].map(|flag| captured["bundled_skills"][name][flag].clone())
    };
    assert_eq!(flags("weed"), [true, true]);
    assert_eq!(flags("whisper"), [false, true]);
}

#[test]
fn a_surface_under_another_name_or_class_stays_one_surface() {
    let tree = Tree::new();
    Build::new("2.1.400")
        .skill("recap", "Sum up")
        .command("squeeze", "Make room", &["compact"])
        .command("census", "Count heads (dynamic workflow)", &[])
        .install(&tree);
    let captured = inventory(&tree);

    assert_eq!(captured["builtin_tools"]["Agent"]["in_roster"], true);
    assert_eq!(captured["bundled_skills"]["recap"]["description"], "Sum up");
    assert_eq!(captured["bundled_workflows"]["census"]["description"], "Count heads");
    for (lane, name) in
        [("builtin_tools", "Task"), ("builtin_commands", "recap"), ("builtin_commands", "compact")]
    {
        assert_eq!(captured[lane][name], Value::Null, "{name}");
    }
}

#[test]
fn what_a_machine_added_is_not_native() {
    let tree = Tree::new();
    Build::new("2.1.400").managed("house-style").tool("mcp__tickets__list").install(&tree);
    let printed = tree.run(&["inventory"]).exits(0).prints("Wipe the slate").stdout;
    assert!(!printed.contains("house-style") && !printed.contains("mcp__tickets"));
}

#[test]
fn claude_runs_in_an_empty_folder_with_none_of_the_users_environment() {
    let tree = Tree::new();
    Build::new("2.1.400").install(&tree);
    tree.write(".mcp.json", "{}");
    Run::of(
        tree.command(&["inventory"])
            .env("ANTHROPIC_API_KEY", "placeholder")
            .env("CLAUDE_CONFIG_DIR", &tree.home),
    )
    .exits(0);

    let environment = tree.read(tree.top.join("env"));
    assert!(environment.contains("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"));
    assert!(!environment.contains("placeholder") && !environment.contains(tree.home.to_str().unwrap()));
    let folder = tree.read(tree.top.join("folder"));
    assert_eq!(folder.lines().count(), 1, "{folder}");
    assert!(!std::path::Path::new(folder.trim()).exists(), "the scratch folder is left behind");
}

#[test]
fn a_claude_in_the_audited_repository_is_not_found_through_a_relative_path_entry() {
    let tree = Tree::new();
    std::fs::rename(Build::new("2.1.400").install(&tree), tree.path("claude")).unwrap();
    Run::of(tree.command(&["inventory"]).env("PATH", ".")).exits(0);
    assert_eq!(starts(&tree), 0);
    tree.run(&["inventory", "--claude", "./claude"]).exits(0).prints("2.1.400");
}

#[test]
fn one_executable_is_asked_once_and_its_replacement_again() {
    let tree = Tree::new();
    Build::new("2.1.400").install(&tree);
    assert_eq!(inventory(&tree), inventory(&tree));
    assert_eq!(starts(&tree), 1);

    Build::new("2.1.401").skill("weed", "Pull up plants").install(&tree);
    assert_eq!(inventory(&tree)["integrity"]["cli_version"], "2.1.401");
    assert_eq!(starts(&tree), 2);
}

#[test]
fn a_damaged_cache_heals() {
    let tree = Tree::new();
    Build::new("2.1.400").install(&tree);
    let first = inventory(&tree);
    for file in
        walkdir::WalkDir::new(&tree.home).into_iter().flatten().filter(|entry| entry.file_type().is_file())
    {
        tree.write(file.path(), "{\"stamp\":");
    }
    assert_eq!([inventory(&tree), inventory(&tree)], [first.clone(), first]);
    assert_eq!(starts(&tree), 2);
}

#[test]
fn no_capture_starts_nothing() {
    let tree = Tree::new();
    Build::new("2.1.400").install(&tree);
    let printed = tree.run(&["inventory", "--no-capture"]).exits(0).json();
    assert_eq!((starts(&tree), &printed["seen_by"]["capture"]), (0, &Value::Null));
}

#[test]
fn a_failing_claude_degrades_to_the_catalogue_and_says_why() {
    let cases = [
        ("echo 'licence expired' >&2; exit 7", "licence expired"),
        ("echo '[1, {\"response\": 3}]'", "gave no list of its commands"),
        ("head -c 40000000 /dev/zero", "printed more than 32 MiB"),
    ];
    for (script, cause) in cases {
        let tree = Tree::new();
        tree.program("claude", script);
        let printed = tree.run(&["inventory"]).exits(3).says("degraded: ").says(cause).json();
        assert_eq!(printed["integrity"]["status"], "degraded");
        assert_eq!(printed["bundled_skills"]["simplify"]["source"], json!("catalogue"));
        tree.run(&["inventory", "--degraded-ok"]).exits(0).says(cause);
    }
}

#[test]
fn a_named_claude_that_is_missing_is_named() {
    Tree::new()
        .run(&["inventory", "--claude", "bin/nowhere"])
        .exits(3)
        .says("bin/nowhere")
        .says("check --claude");
}

#[test]
fn a_hanging_claude_is_stopped_with_all_that_it_started() {
    let tree = Tree::new();
    let held = tree.top.join("held");
    Run::of(std::process::Command::new("mkfifo").arg(&held)).exits(0);
    // The pipe ends only when the grandchild that holds it is gone, and is empty only if it was killed.
    tree.program("claude", &format!("(sleep 60; echo survived) > '{}' &\nwait", held.display()));
    let writer = std::fs::File::options().read(true).write(true).open(&held).unwrap();
    let reader = std::fs::File::open(&held).unwrap();
    Run::of(tree.command(&["inventory"]).env("SKILLVET_TIMEOUT", "1"))
        .exits(3)
        .says("timed out")
        .says("--no-capture");
    drop(writer);
    assert_eq!(std::io::read_to_string(reader).unwrap(), "");
    assert!(tree.files().is_empty());
}
