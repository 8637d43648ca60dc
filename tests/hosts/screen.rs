//! The grid, in a real terminal.

use crate::fixture::*;
use crate::pty::Screen;

/// The marks in the row of `name`, each of which has to stand under its column's title.
fn marks(screen: &Screen, name: &str) -> Option<String> {
    let text = screen.text();
    let heading = text.lines().find(|line| line.contains("npx plugin Codex"))?;
    let titles = heading.split_inclusive("OpenCode").next()?.chars();
    let row = text
        .lines()
        .find(|line| line.chars().take(12).collect::<String>().contains(name) && line.contains("  ✓  "))?;
    let under_a_title = row.chars().zip(titles).filter(|(_, title)| title.is_alphabetic());
    Some(under_a_title.map(|(mark, _)| mark).filter(|mark| "✓✗!-".contains(*mark)).collect())
}

#[test]
fn each_skill_stands_against_every_channel_and_host_with_the_story_of_each_cell() {
    let tree = brew(HINT);
    tree.write("skills/ship/SKILL.md", text("ship", USER_ONLY))
        .write("skills/pour/SKILL.md", text("pour", ""));
    for (columns, rows) in [(80, 24), (120, 30), (140, 40)] {
        let mut screen = Screen::start(Screen::command(&tree, &["review", "--no-capture"]), columns, rows);
        screen.tab("Distribution").until("the marks", |screen| {
            ["brew", "ship", "pour"].map(|name| marks(screen, name).unwrap_or_default())
                == ["✓-✓✗✓✓", "✓-!✓!!", "✓-✓✓✓✓"]
        });
        screen.sees("✗ Copilot").sees("Copilot refuses it").sees("Codex loads it as `$brew`").quit();
    }
}

#[test]
fn a_cure_is_previewed_written_and_taken_back() {
    for config in ["", "hosts = ['copilot']\n"] {
        let tree = brew(HINT);
        let mut screen = Screen::open(tree.write(".skillvet.toml", config), &["review", "--no-capture"]);
        screen
            .tab("Distribution")
            .sees("F fix")
            .press("F")
            .sees("argument-hint: \"[file]\"")
            .sees("Write this?");
        assert_eq!(tree.read(BREW), text("brew", HINT));
        screen.press("y").sees("Everywhere").lacks("F fix");
        assert_eq!(tree.read(BREW), text("brew", "argument-hint: \"[file]\"\n"));
        screen.press("u").sees("Not everywhere").quit();
        assert_eq!(tree.read(BREW), text("brew", HINT));
    }
}
