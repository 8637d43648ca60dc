//! The tab, in a real terminal.

use crate::curation::curated;
use crate::fixture::{audit, skill};
use crate::pty::{CTRL_S, ENTER, Screen};

#[test]
fn each_skill_stands_against_both_channels_with_the_cause_of_its_gap() {
    let tree = curated();
    skill(&tree, "skills/a/b/c/abyss", "abyss", "Lies deep.");
    let mut screen = Screen::open(&tree, &["review", "--no-capture"]);
    screen.tab("Distribution").sees("1 defect (predicted)");
    for (name, marks) in [("brew", "✓ ✓"), ("froth not listed", "✓ ✗"), ("abyss too deep, not listed", "✗ ✗")]
    {
        let row = format!("{name} {marks}");
        screen.until(&row, |screen| {
            screen.text().lines().any(|line| Vec::from_iter(line.split_whitespace()).join(" ").contains(&row))
        });
    }
    screen.press("/abyss").press(ENTER).sees("Not offered: too deep").quit();
}

#[test]
fn curation_is_accepted_with_a_reason() {
    let tree = curated();
    tree.run(&["init", "--no-capture"]).exits(0);
    let mut screen = Screen::open(&tree, &["review", "--no-capture"]);
    screen.tab("Distribution").sees("no plugin lists").press("A").sees("Reason");
    screen
        .press("Still an experiment.")
        .press(CTRL_S)
        .sees("records.json")
        .press("y")
        .sees("Ruled on")
        .quit();
    assert_eq!(audit(&tree).json()["accepted"][0]["ruling"]["reason"], "Still an experiment.");
}

#[cfg(unix)]
#[test]
fn a_key_runs_the_real_installer() {
    let tree = crate::fixture::repository(&["skills/brew"]);
    crate::verify::installer(&tree, &["brew"]);
    let mut screen = Screen::open(&tree, &["review", "--no-capture"]);
    screen.tab("Distribution").sees("(predicted)").press("I").sees("ships as intended (verified)").quit();
}
