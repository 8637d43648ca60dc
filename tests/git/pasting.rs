//! A command that skillvet prints does what it says when pasted, whatever a plugin is called.

use serde_json::json;

use crate::pty::{CTRL_S, Screen};
use crate::support::{Run, Tree, skill_text};
use crate::{garden, rule};

const NAMES: [&str; 3] = ["w;touch PWN", "it's {a,b}$(touch PWN)", "-y"];

fn with_plugin(name: &str) -> Tree {
    let tree = garden();
    tree.skill(name, "simplify", "Reduces fractions.");
    let manifest = json!({ "name": "odd", "version": "1.0.0" });
    tree.write_json(format!("plugins/{name}/.claude-plugin/plugin.json"), &manifest).commit();
    tree
}

/// The words that a shell passes on, for the command in `text` that starts with `start`.
#[track_caller]
fn pasted(tree: &Tree, text: &str, start: &str) -> Vec<String> {
    let from = &text[text.find(start).unwrap_or_else(|| panic!("no {start} in {text}"))..];
    let command = from.split(['`', '\n']).next().unwrap();
    for name in ["skillvet", "claude"] {
        tree.program(name, r#"printf '%s\n' "$@""#);
    }
    let shell = which::which("bash").or_else(|_| which::which("sh")).unwrap();
    let words =
        Run::of(tree.start(shell, &["-c", command]).env("PATH", format!("{}:/bin", tree.bin.display())));
    assert!(!tree.path("PWN").exists(), "{command}");
    words.stdout.lines().map(str::to_owned).collect()
}

fn run(tree: &Tree, words: &[String]) -> Run {
    tree.run(&words.iter().map(String::as_str).collect::<Vec<_>>())
}

#[test]
fn the_commands_that_name_a_plugin() {
    for name in NAMES {
        let tree = with_plugin(name);
        let fix = tree.run(&["check", "--json"]).findings("new-overlap")[0]["fix"].clone();
        // With no terminal it gets as far as asking for one.
        run(&tree, &pasted(&tree, fix.as_str().unwrap(), "skillvet review")).says("needs a terminal");

        rule(&tree, &format!("{name}:simplify")).exits(0);
        let said = tree.run(&["apply", "--yes", "--", name]).exits(0).stderr;
        let bump = pasted(&tree, &said, "skillvet apply");
        run(&tree, &[&bump[..1], &["--dry-run".to_owned()], &bump[1..]].concat()).exits(0).prints("1.0.1");
    }
}

#[test]
fn the_command_that_gives_up_a_unit() {
    let tree = with_plugin(NAMES[0]);
    let verdict = ["--verdict", "complementary", "--reason", "Apart.", "--trigger", "it learns fractions"];
    let component = format!("{}:simplify", NAMES[0]);
    tree.run(&[&["rule", "--native", "simplify", "--component", &component], &verdict[..]].concat()).exits(0);
    tree.run(&["sweep", "start"]).exits(0);
    let said = tree.run(&["sweep", "next", "--yes"]).exits(1).stderr;
    run(&tree, &pasted(&tree, &said, "skillvet sweep abort")).exits(0).prints("passed over");
}

#[test]
fn the_command_in_the_closing_summary() {
    let tree = with_plugin(NAMES[0]);
    let component = format!("{}:simplify", NAMES[0]);
    let mut screen = Screen::open(&tree, &["review", "--native", "simplify", "--component", &component]);
    screen.sees("Reduces fractions").press("3Apart.").press(CTRL_S).sees("nothing is done yet").press("y");
    let summary = screen.sees("bumps").quit();
    assert_eq!(pasted(&tree, &summary, "skillvet apply"), ["apply", NAMES[0], "--bump"]);
}

#[test]
fn the_command_that_disables_one_of_two_plugins() {
    let (tree, ids) = (Tree::new(), ["p@first", "p@x;touch PWN"]);
    let (mut index, mut enabled) = (json!({}), json!({}));
    for (number, id) in ids.into_iter().enumerate() {
        let folder = tree.home.join(format!("cache/{number}"));
        tree.write(folder.join("skills/menu/SKILL.md"), skill_text("menu", id));
        (index[id], enabled[id]) = (json!([{ "scope": "user", "installPath": folder }]), json!(true));
    }
    tree.write_json(
        tree.home.join(".claude/plugins/installed_plugins.json"),
        &json!({ "version": 2, "plugins": index }),
    );
    tree.write_json(tree.home.join(".claude/settings.json"), &json!({ "enabledPlugins": enabled }));
    let fix = tree.run(&["collisions", "--json"]).findings("plugin-duplicate")[0]["fix"].clone();
    assert_eq!(pasted(&tree, fix.as_str().unwrap(), "claude plugin"), ["plugin", "disable", ids[1]]);
}

#[test]
fn a_narrow_terminal_never_breaks_a_command() {
    let tree = with_plugin("a plugin with a long name");
    let mut screen = Screen::start(Screen::command(&tree, &["check"]), 60, 200);
    screen.ends();
    let command = "skillvet review --component 'a plugin with a long name:simplify'";
    assert!(screen.cells().contents().contains(command), "{}", screen.text());
}
