//! A person's sentence goes into a description from the Collisions tab, in a real terminal.

use crate::contrast::{PRUNES, pruners};
use crate::machine::{Findings, Machine};
use crate::pty::{CTRL_S, CTRL_U, ENTER, ESC, Screen};
use crate::support::{Tree, skill_text};

const FILE: &str = "plugins/north/skills/prune-trees/SKILL.md";
const SENTENCE: &str = "For low trees, use trim-trees.";

/// On the form for the first member.
fn form(tree: &Tree) -> Screen {
    let mut screen = Screen::open(tree, &["review"]);
    screen.tab("Collisions").sees("e add a sentence").press("e").sees("Whose description").press("1");
    screen.sees("Add to the description of");
    screen
}

fn write(tree: &Tree, sentence: &str) -> Screen {
    let mut screen = form(tree);
    screen.paste(sentence).press(CTRL_S).sees("Write this?").press("y").sees("undoes it");
    screen
}

#[test]
fn the_sentence_is_previewed_settles_the_pair_and_can_be_undone() {
    let tree = Tree::new();
    let before = pruners(&tree).files();
    let mut screen = form(&tree);
    screen.resize(80, 24).sees("Only it says: “without a ladder”").sees("Not settled with south:trim-trees");
    screen.sees("120 of at most 1,024").press(CTRL_S).sees("Sentence cannot be blank");
    screen.press(SENTENCE).sees("Settles it with south:trim-trees").sees("151 of at most 1,024");
    screen.press(CTRL_S).sees("Write this?").sees("Settles it with").sees("+ description:");
    assert_eq!(tree.files(), before);

    screen.press("y").sees("No findings");
    assert_eq!(tree.read(FILE), skill_text("prune-trees", &format!("{PRUNES} before the frost. {SENTENCE}")));
    assert_eq!(tree.files().len(), before.len());
    screen.press("u").sees("prune-trees / trim-trees");
    assert_eq!(tree.files(), before);
    screen.press("e1").sees(SENTENCE);
}

#[test]
fn every_way_to_write_a_description_keeps_its_other_bytes() {
    let typed = "For \"low\" trees: it's #1, use trim-trees.";
    let escaped = typed.replace('"', "\\\"");
    for (before, after) in [
        (format!("{PRUNES} # kept"), format!("\"{PRUNES}. {escaped}\" # kept")),
        (format!("\"{PRUNES}.\""), format!("\"{PRUNES}. {escaped}\"")),
        (format!("'{PRUNES}!'"), format!("'{PRUNES}! {}'", typed.replace('\'', "''"))),
        (format!(">-\n  {PRUNES}."), format!(">-\n  {PRUNES}.\n  {typed}")),
        (format!("|\n    {PRUNES}"), format!("|\n    {PRUNES}.\n    {typed}")),
    ] {
        let saved = |value: &str| {
            format!("\u{feff}---\nname: prune-trees\ndescription: {value}\nlicense: MIT\n---\n\nGo.\n")
                .replace('\n', "\r\n")
        };
        let tree = Tree::new();
        pruners(&tree).write(FILE, saved(&before));
        let mut screen = form(&tree);
        screen.paste(typed).press(CTRL_S).sees("Write this?").press("y").sees("No findings");
        assert_eq!(tree.read(FILE), saved(&after));
    }
}

#[test]
fn baked_text_is_kept_and_the_preview_says_which_rulings_come_back() {
    let tree = Tree::new();
    pruners(&tree).run(&["init"]);
    let pair = ["--native", "simplify", "--component", "north:prune-trees"];
    let words = ["--verdict", "complementary", "--reason", "Apart.", "--trigger", "it learns to prune"];
    tree.run(&[&["rule"], &pair[..], &words, &["--theirs", "code", "--ours", "trees"]].concat()).exits(0);
    tree.run(&["apply", "north", "--yes"]).exits(0);
    let baked = tree.read(FILE);
    assert!(baked.contains("resolves in this session"));

    let mut screen = form(&tree);
    screen
        .paste(SENTENCE)
        .press(CTRL_S)
        .reads("built-in `simplify` go back to the Queue")
        .press("y")
        .sees("undoes it");
    assert_eq!(tree.read(FILE).replace(&format!(" {SENTENCE}"), ""), baked);
    assert_eq!(tree.run(&["check", "--json"]).findings("recheck-due").len(), 1);
    screen.tab("Queue").sees("changed").press("v").sees("Write this?").press("y").lacks("Write this?").quit();
    tree.run(&["self-check", "--cli-version", "2.1.358"]).exits(0);
}

#[test]
fn a_file_that_changes_under_the_preview_is_left_alone_and_the_draft_outlasts_the_screen() {
    let tree = Tree::new();
    let mut screen = form(pruners(&tree));
    screen.press(SENTENCE).press(CTRL_S).sees("Write this?");
    let edited = tree.read(FILE) + "Mind the nests.\n";
    tree.write(FILE, &edited);
    screen.press("y").sees("changed").lacks("Write this?");
    assert_eq!(tree.read(FILE), edited);
    drop(screen);

    form(&tree).sees(SENTENCE).press(CTRL_S).sees("Write this?").press("y").sees("No findings");
    assert!(tree.read(FILE).contains(SENTENCE) && tree.read(FILE).ends_with("Mind the nests.\n"));
}

#[test]
fn a_sentence_that_would_break_the_description_is_refused_in_the_form() {
    let tree = Tree::new();
    let mut screen = form(pruners(&tree));
    screen.press("Low --- high.").sees("end of the frontmatter").press(CTRL_U);
    screen
        .paste(&"Very ".repeat(200))
        .sees("1,120 of at most 1,024")
        .press(CTRL_S)
        .reads("over the limit of 1024");
}

#[test]
fn a_mirror_is_named_and_a_generated_file_is_written_only_through_its_source() {
    let (tree, mirror) = (Tree::new(), "plugins/north/.kiro/skills/prune-trees/SKILL.md");
    let original = pruners(&tree).read(FILE);
    tree.write(mirror, original.replace("Do the work", "Work"));
    form(&tree).paste(SENTENCE).press(CTRL_S).sees("copies that were left as they are").sees(mirror);

    let (tree, source) = (Tree::new(), format!("{FILE}.tmpl"));
    pruners(&tree).write(&source, &original);
    let mut screen = Screen::open(&tree, &["review"]);
    screen.tab("Collisions").sees("e add a sentence").press("e1").sees("is generated").press(ESC);
    write(tree.write(".skillvet.toml", "source = '{dir}/SKILL.md.tmpl'\n"), SENTENCE);
    assert!(tree.read(&source).contains(SENTENCE) && tree.read(FILE) == original);
}

#[test]
fn what_is_installed_is_never_offered_and_a_projects_own_skill_is() {
    let tree = Tree::new();
    tree.personal("prune-trees", PRUNES).personal("trim-trees", PRUNES);
    let mut screen = Screen::open(&tree, &["review"]);
    screen.tab("Collisions").sees("e add a sentence").press("e").reads("never edits what is installed");

    std::fs::remove_dir_all(tree.at_home(".claude/skills/prune-trees")).unwrap();
    let mut screen = Screen::open(tree.project("prune-trees", PRUNES), &["review"]);
    screen.tab("Collisions").sees("e add a sentence").press("e").sees("Not on offer: `trim-trees`");
    screen.press("1").press(SENTENCE).press(CTRL_S).sees("Write this?").press("y").sees("No findings");
    tree.audit().is_clean();
}

#[test]
fn one_of_many_agents_is_picked_by_typing() {
    let tree = Tree::new();
    let file = |name: char| format!("plugins/yard/agents/hand-{name}.md");
    ('a'..='l').for_each(|name| _ = tree.write(file(name), skill_text(&format!("hand-{name}"), PRUNES)));
    let mut screen = Screen::open(&tree, &["review"]);
    screen
        .tab("Collisions")
        .sees("e add a sentence")
        .press("e")
        .sees("Whose description")
        .press("hand-k")
        .press(ENTER);
    screen.sees("of yard:hand-k").press("For elms, use hand-a.").sees("Settles it with yard:hand-a");
    screen.sees("Not settled with").press(CTRL_S).sees("Write this?").press("y").sees("undoes it");
    assert!(tree.read(file('k')).contains("wood. For elms, use hand-a."));
}
