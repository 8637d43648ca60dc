//! What stands around every tab: the titles, the badge, the hints, the help and the preview of a write.

use crate::fixture::{self, REVIEW, open_review};
use crate::pty::{ENTER, ESC, Screen, TAB};
use crate::support::{STORE, Tree, VIEW, skill_text};

const TABS: [&str; 6] = ["Queue", "Rulings", "Budget", "Collisions", "Distribution", "Synergy"];

fn open_small(tree: &Tree) -> Screen {
    let mut screen = Screen::start(Screen::command(tree, &["review"]), 80, 24);
    screen.sees(" to go").sees("! check ").is_idle();
    screen
}

/// Waits until the badge says what the command does.
#[track_caller]
fn assert_badge_agrees(screen: &mut Screen, tree: &Tree, failures: usize) {
    tree.run(&["check"]).exits(i32::from(failures > 0));
    screen.sees(&if failures == 0 { "check passes".to_owned() } else { format!("check fails: {failures}") });
}

#[test]
fn a_small_terminal_shows_six_whole_titles_with_their_counts_and_eight_cases() {
    let tree = fixture::bare();
    for number in 0..120 {
        tree.skill(&format!("plugin{number}"), "simplify", &format!("Shorten number{number}."));
        for folder in ["tools", "garden"] {
            let text = skill_text(&format!("twin{number}"), &format!("Handle {folder}{number}."));
            let call = format!("\nThen invoke `tools:gone{number}`.\n");
            tree.write(format!("skills/{folder}{number}/SKILL.md"), text + &call);
        }
    }
    let screen = open_small(&tree);
    let bar = screen.head().lines().next().unwrap().to_owned();
    let titles: Vec<&str> = bar.split_whitespace().filter(|word| word.parse::<usize>().is_err()).collect();
    assert_eq!(titles, TABS, "{bar}");
    let long_counts = bar.split_whitespace().filter(|word| word.parse().is_ok_and(|count: usize| count > 99));
    assert!(long_counts.count() >= 3, "{bar}");
    let cases = screen.text().lines().filter(|line| line.starts_with('│') && line.contains(" → ")).count();
    assert!(cases >= 8 && screen.text().contains("Built into Claude Code"), "{}", screen.text());
}

#[test]
fn the_badge_follows_each_write_undo_and_reload() {
    let tree = fixture::ruled();
    let mut screen = fixture::open(&tree);
    assert_badge_agrees(&mut screen, &tree, 1);
    screen.press("d1").agree();
    assert_badge_agrees(&mut screen, &tree, 0);
    screen.press("u").sees("Undone");
    assert_badge_agrees(&mut screen, &tree, 1);
    tree.skill("tools", "prune", "Drop unused imports.");
    assert_badge_agrees(screen.press("R"), &tree, 2);
}

#[test]
fn the_page_behind_the_badge_leads_to_each_failure() {
    let tree = fixture::ruled();
    tree.skill("tools", "prune", "Drop unused imports.");
    let mut screen = fixture::open(&tree);
    screen.sees("check fails: 2").press("!G").selects("duplicate-name").press(ENTER);
    screen.sees("Does every skill reach").selects("duplicate-name");
    screen.click("check fails").selects("new-overlap").press(ENTER).sees(" to go").selects("simplify");
}

#[test]
fn a_preview_leads_with_the_skill_and_folds_what_is_generated() {
    let tree = fixture::initialised();
    let mut screen = open_review(&tree);
    screen.resize(140, 100).sees("q quit").press("3").sees("› Reason").press("It knows our rules.\x13");
    screen.sees("nothing is done yet").sees("Generated files").lacks("\"verdict\"");
    let order = [REVIEW, "knows our rules.", "Generated files", STORE];
    assert!(order.map(|text| screen.find(text).unwrap()).is_sorted(), "{}", screen.text());
    screen.press("z").sees("\"verdict\"").press("z").sees("Generated files").agree();
}

#[test]
fn hints_name_only_keys_with_something_to_act_on() {
    let tree = fixture::bare();
    let mut screen = open_small(&tree);
    screen.sees("N rename").press(TAB).sees("Nothing has been decided").sees("tab next tab");
    assert!(
        !["rename", "prefer", "filter"].iter().any(|hint| screen.text().contains(hint)),
        "{}",
        screen.text()
    );
    screen.tab("Distribution").press("3").sees("1 to 5 give a verdict");
}

#[test]
fn the_selected_line_keeps_its_colours() {
    let tree = fixture::bare();
    let mut screen = fixture::open(&tree);
    let look = |screen: &Screen| {
        let (row, column) = screen.find("→ simplify").unwrap();
        screen.cells().cell(row, column + 2).map(|cell| (cell.fgcolor(), cell.bgcolor())).unwrap()
    };
    let (ink, paper) = look(screen.sees("→ simplify"));
    screen.press("j").until("its background to change", |screen| look(screen).1 != paper);
    assert_eq!(look(&screen).0, ink);
}

#[test]
fn the_glossary_fits_a_small_terminal() {
    let tree = fixture::bare();
    let mut screen = open_small(&tree);
    screen.press("?").sees("? glossary").press("?").sees("Glossary").sees("A command, skill, agent or tool");
    screen.sees("allows all descriptions").press(ESC).sees("q quit");
}

#[track_caller]
fn assert_plain_words(screen: &Screen) {
    const JARGON: &str =
        "lane surface roster pin pinned floor tail sitting store view row unit integrity transplant";
    let text = screen.text().to_lowercase();
    // A path, a rule's id and a command are names, and stay whole.
    let words = text.split_whitespace().map(|word| word.trim_matches(|c| ".,:;()".contains(c)));
    let is_jargon =
        |word: &&str| JARGON.split(' ').any(|term| term == word.strip_suffix('s').unwrap_or(word));
    assert_eq!(words.filter(is_jargon).collect::<Vec<_>>(), [""; 0], "{}", screen.text());
}

#[test]
fn no_tab_speaks_in_private_words() {
    let troubled = fixture::ruled();
    troubled.skill("tools", "code-review", "Audit licences.").skill("tools", "prune", "Drop unused imports.");
    std::fs::remove_file(troubled.path(VIEW)).unwrap();
    for tree in [fixture::bare(), fixture::ruled(), troubled] {
        let mut screen = Screen::start(Screen::command(&tree, &["review"]), 160, 70);
        screen.sees(" to go").sees("! check ").is_idle();
        for (keys, title) in
            ["z", TAB, TAB, TAB, TAB, TAB, "!"].into_iter().zip(TABS.iter().chain(&["skillvet check"]))
        {
            // The help is headed by the title, so it also shows that the keys before it were taken.
            screen.press(keys).press("?").sees(&format!("{title} ──")).sees("? glossary");
            assert_plain_words(&screen);
            for _ in 0..3 {
                assert_plain_words(screen.press(ESC).sees("q quit").is_idle());
                screen.press("j?").sees("? glossary");
            }
            screen.press(ESC).sees("q quit");
        }
    }
}
