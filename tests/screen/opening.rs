use crate::fixture::{self, REVIEW};
use crate::pty::Screen;
use crate::support::{STORE, Tree};

#[test]
fn without_a_terminal_review_explains_and_the_bare_command_reports() {
    let tree = fixture::bare();
    tree.run(&["review"]).exits(2).says("needs a terminal").says("skillvet rule");
    assert_eq!(tree.run(&[]).exits(0).prints("tools:code-review").stdout, tree.run(&["report"]).stdout);
}

#[test]
fn the_bare_command_opens_the_queue_and_looking_changes_nothing() {
    let tree = fixture::bare();
    let before = tree.files();
    let mut screen = Screen::open(&tree, &[]);
    screen.sees("3 to go").sees("Does Claude Code already do the job").sees("yours → built-ins");
    screen
        .press("jjSt\t\t\t")
        .sees("Do any skills fight")
        .is_idle()
        .press("!")
        .sees("Until the first ruling");
    assert!(screen.quit().contains("Nothing was changed."));
    assert_eq!(tree.files(), before);
}

#[test]
fn both_sides_the_evidence_and_the_verdicts_fit_a_small_terminal() {
    let tree = fixture::initialised();
    let args = ["review", "--native", "code-review", "--component", "tools:code-review"];
    let mut screen = Screen::start(Screen::command(&tree, &args), 80, 24);
    screen
        .sees(REVIEW)
        .sees("Claude Code 2.1.358")
        .sees("z details")
        .sees("5 defer")
        .sees("d dismiss")
        .sees("q quit");
    let (theirs, ours) = (screen.find("Inspects a diff").unwrap(), screen.find("Review a diff").unwrap());
    assert!(theirs.0.abs_diff(ours.0) <= 1 && ours.1 < theirs.1, "{}", screen.text());
    let underlined = |offset| screen.cells().cell(ours.0, ours.1 + offset).unwrap().underline();
    assert!(underlined("Review a ".len() as u16) && !underlined("Review ".len() as u16));
    screen.press("3").sees("› Reason").sees("ctrl-s review");
}

#[test]
fn the_command_that_the_gate_prints_opens_that_pair() {
    let tree = fixture::initialised();
    tree.write(
        "plugins/tools/agents/simplify.md",
        "---\nname: simplify\ndescription: Shorten recipes.\n---\n",
    );
    let findings = tree.run(&["self-check", "--deny-new", "--json"]).exits(1).json();
    let of_agent = findings["findings"]
        .as_array()
        .unwrap()
        .iter()
        .find(|one| one["name"].as_str().unwrap().ends_with("(agent)"));
    let fix = of_agent.unwrap()["fix"].as_str().unwrap();
    let command = fix.split_once("skillvet ").unwrap().1.split('`').next().unwrap();
    let args = shell_words::split(command).unwrap();
    Screen::open(&tree, &args.iter().map(String::as_str).collect::<Vec<_>>()).sees("Shorten recipes.");
}

#[test]
fn one_side_alone_narrows_the_queue() {
    let tree = fixture::bare();
    Screen::open(&tree, &["review", "--component", "tools:simplify"])
        .sees("Reduce fractions")
        .sees("2 hidden");
}

#[test]
fn a_folder_with_no_components_says_so() {
    Screen::open(&Tree::new(), &["review"]).sees("No skill, agent or command was found");
}

#[test]
fn a_broken_store_is_named_and_the_screen_never_opens() {
    let tree = fixture::bare();
    tree.write(STORE, "{ not json");
    let mut screen = Screen::start(Screen::command(&tree, &["review"]), 200, 24);
    assert_eq!(screen.ends().exit_code(), 1);
    assert!(screen.text().contains("records.json") && screen.is_restored(), "{}", screen.text());
}

#[test]
fn the_demo_takes_a_ruling_and_leaves_nothing_behind() {
    let tree = Tree::new();
    let mut screen = Screen::open(&tree, &["review", "--demo"]);
    screen.sees(" to go").press("d1").agree();
    assert!(screen.quit().contains("That was the demo"));
    assert!(tree.files().is_empty());
}
