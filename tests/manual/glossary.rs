use crate::pty::Screen;
use crate::support::Tree;
use crate::{project, read};

/// The page may say more about a word than the screen has room for, but it starts with the same meaning.
#[test]
fn the_page_has_each_word_of_the_screens_glossary_with_the_same_meaning() {
    let page = read(project("reference/glossary.md")).replace('`', "");
    let tree = Tree::new();
    for args in [["review", "--demo"].as_slice(), &["review", "--demo", "--installed"]] {
        let mut screen = Screen::open(&tree, args);
        // The line of hints is drawn last.
        screen.press("?").sees("? glossary").press("?").sees("? keys");
        let (top, left) = screen.find("╭ Glossary").unwrap();
        let lines = screen.cells().rows(left, screen.cells().size().1 - left).skip(usize::from(top) + 1);
        let lines = Vec::from_iter(lines.take_while(|line| line.starts_with('│')));
        assert!(lines.len() > 10, "{}", screen.text());
        for line in lines {
            let (word, meaning) = line.split('│').nth(1).unwrap().trim().split_once("  ").unwrap();
            let row = format!("| {word} | {}", meaning.trim()).replace('`', "");
            assert!(page.contains(&row), "reference/glossary.md lacks `{row}`");
        }
    }
}
