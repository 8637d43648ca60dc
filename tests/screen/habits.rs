use vt100::Color;

use crate::fixture;
use crate::pty::{DOWN, ESC, RIGHT, Screen, UP};
use crate::support::Tree;

fn colours(screen: &Screen) -> Vec<Color> {
    let (rows, columns) = screen.cells().size();
    let cells =
        (0..rows).flat_map(|row| (0..columns).filter_map(move |column| screen.cells().cell(row, column)));
    cells
        .flat_map(|cell| [cell.fgcolor(), cell.bgcolor()])
        .filter(|&colour| colour != Color::Default)
        .collect()
}

fn open_with(tree: &Tree, name: &str, value: &str) -> Screen {
    let mut command = Screen::command(tree, &["review"]);
    command.env(name, value);
    let mut screen = Screen::start(command, 140, 40);
    screen.sees(" to go").selects("code-review").sees("q quit");
    screen
}

#[test]
fn arrows_vim_keys_and_the_mouse_all_move() {
    let tree = fixture::bare();
    let mut screen = fixture::open(&tree);
    screen.press(DOWN).selects("simplify").press("j").selects("compact").press(UP).selects("simplify");
    screen.press("g").selects("code-review").click("→ compact").selects("compact");
    screen.press("\x1b[<64;5;5M").selects("simplify");
    screen.press(RIGHT).sees("Nothing has been decided yet").press("h").selects("simplify");
}

#[test]
fn every_dialog_survives_any_size_of_terminal() {
    let tree = fixture::ruled();
    let mut screen = fixture::open(&tree);
    for (keys, shows) in [
        ("3", "› Reason"),
        ("d", "Dismiss simplify"),
        ("a", "Add an overlap"),
        ("?", "Keys"),
        ("o", "name: simplify"),
        ("\te", "› Reason"),
    ] {
        screen
            .press(keys)
            .sees(shows)
            .resize(30, 5)
            .sees("needs 40x12")
            .resize(40, 12)
            .lacks("needs 40x12")
            .sees("╯");
        screen.resize(140, 40).sees("skillvet").sees(shows).press(ESC).sees("q quit");
    }
    screen.quit();
}

#[test]
fn keys_come_from_the_users_config_and_the_help_follows() {
    let tree = fixture::initialised();
    tree.configure("[keys]\ndismiss = 'x'\ndown = ['ctrl-n']\n");
    let mut screen = fixture::open(&tree);
    screen.sees("x dismiss").press("?").sees("ctrl-n ").lacks("j down").press(ESC);
    screen.press("dj\x0e").selects("simplify").press("x").sees("Dismiss simplify");
}

#[test]
fn a_mistake_in_keys_or_theme_is_named() {
    let mistakes = [
        ("[keys]\ndismis = 'x'", "`dismis`, which is no action"),
        ("[keys]\ndismiss = 'ctrl-'", "which is no key"),
        ("[keys]\nyes = 'enter'", "never decide"),
        ("[theme]\nshared = 'sparkly'", "sets `shared`"),
    ];
    for (config, complaint) in mistakes {
        let tree = fixture::bare();
        tree.configure(config);
        let mut screen = Screen::start(Screen::command(&tree, &["review"]), 250, 24);
        assert_eq!(screen.ends().exit_code(), 1);
        assert!(
            screen.text().contains(complaint) && screen.text().contains("config.toml"),
            "{}",
            screen.text()
        );
    }
}

#[test]
fn the_theme_follows_the_config_and_a_light_background() {
    let tree = fixture::bare();
    let yellow = Color::Idx(3);
    assert!(colours(&open_with(&tree, "COLORFGBG", "15;0")).contains(&yellow));
    assert!(!colours(&open_with(&tree, "COLORFGBG", "0;15")).contains(&yellow));
    tree.configure("[theme]\nselected = 'black on #102030'\n");
    assert!(colours(&open_with(&tree, "COLORFGBG", "")).contains(&Color::Rgb(0x10, 0x20, 0x30)));
}

#[test]
fn without_colour_the_cursor_and_the_marks_still_show() {
    let tree = fixture::bare();
    let mut screen = open_with(&tree, "NO_COLOR", "1");
    screen.press(" ").sees("●code-review").selects("simplify");
    let (row, column) = screen.find("›").unwrap();
    assert!(screen.cells().cell(row, column).unwrap().inverse());
    assert_eq!(colours(&screen), []);
}

#[test]
fn wide_and_combining_characters_leave_the_borders_in_line() {
    let tree = fixture::bare();
    tree.skill("garden", "compact", &"漢字で書いた説明 cafe\u{301} ".repeat(20));
    let mut screen = fixture::open(&tree);
    screen.press("G").sees("漢字").sees("q quit");
    let (top, bottom) = (screen.find("╭").unwrap().0, screen.find("╰").unwrap().0);
    for row in top + 1..bottom {
        let edge = screen.cells().cell(row, 139).unwrap().contents();
        assert!(edge == "│" || edge == "┃", "row {row}\n{}", screen.text());
    }
}

#[test]
fn escape_sequences_in_a_skill_never_reach_the_terminal() {
    let tree = fixture::bare();
    tree.skill("garden", "compact", "Tamp \u{1b}]0;taken\u{7} soil.");
    tree.write(
        "plugins/garden/skills/compact/SKILL.md",
        tree.read("plugins/garden/skills/compact/SKILL.md") + "\u{1b}]0;taken\u{7} the end\n",
    );
    let mut screen = fixture::open(&tree);
    screen.press("G").sees("0;taken").press("o").sees("the end");
    assert_eq!(screen.cells().title(), "");
}
