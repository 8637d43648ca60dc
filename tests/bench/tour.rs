//! A walk through the screen that presses every key wherever it does something.

use crate::stopwatch::{DIFF, Stopwatch};
use crate::support::{Tree, skill_text};

const FORM: &str = "› Reason";
const WRITTEN: &str = "undoes it";
/// How often the keys that change no file are pressed.
const ROUNDS: usize = 3;

/// Gives each audit a finding that a key can act on.
pub fn add_findings(tree: &Tree) {
    let skill = |name: &str, text: String| tree.write(format!("plugins/pack0/skills/{name}/SKILL.md"), text);
    skill("unquoted", "---\nname: unquoted\ndescription: Zither care: tune a zither\n---\nTune it.\n".into());
    skill("debug", skill_text("debug", "Plan dinners."));
    for name in ["quokka-one", "quokka-two"] {
        skill(name, skill_text(name, "Groom a quokka, and trim its whiskers for the quokka parade."));
    }
}

pub fn of_a_repository(watch: &mut Stopwatch) {
    queue(watch);
    watch.at("the Queue").until("rename", "Rename ").at("a new name").types("-x").until("open", DIFF);
    leave(watch.at("a rename's diff"));
    leave(watch.at("the Queue").until("git-commit", "Git commit").at("a commit message").types("Why"));
    watch.at("the Queue").until("pin", "changes nothing").press("next-tab");

    rulings(watch);
    leave(only(watch, "superseded").until("retire", DIFF)).press("next-tab");

    budget(watch);
    for action in ["apply", "rewrite", "bump", "sweep"] {
        leave(watch.press(action));
    }
    watch.press("next-tab");

    collisions(watch, "short-name");
    only(watch, "quokka").until("edit", "Whose description").picks('1', "Add to the description");
    leave(watch.at("a sentence").types("Not for two.").until("submit", DIFF));
    watch.at("Collisions").press("next-tab");

    browse(watch.at("Distribution"), "review");
    leave(only(watch, "unquoted").until("regenerate", DIFF).until("yes", WRITTEN));
    watch.each(&["verify", "next-tab"]);

    synergy(watch);
    browse(watch.at("the Queue").until("check", "what it fails on").at("the check page"), "review");
    leave(watch.press("regenerate")).press("back");
    everywhere(watch);
}

pub fn of_what_is_installed(watch: &mut Stopwatch) {
    queue(watch);
    // Where there is only one switch, no menu comes before its diff.
    if !watch.press("switch").screen.text().contains(DIFF) {
        watch.picks('1', DIFF);
    }
    watch.at("a switch's diff").until("yes", WRITTEN).at("a switch's result").until("undo", "Undone");
    rulings(watch.at("the Queue").press("next-tab"));
    budget(watch.press("next-tab"));
    collisions(watch.press("next-tab"), "builtin-name");
    synergy(leave(watch.until("view", "Installed plugins")).press("next-tab"));
    everywhere(watch);
}

/// What every list takes. `word` is in some of its lines and not in all.
fn browse(watch: &mut Stopwatch, word: &str) {
    for _ in 0..ROUNDS {
        watch.each(&["down", "down", "up", "bottom", "page-up", "top", "page-down", "top"]);
        watch.each(&["help", "help", "back", "redraw"]);
        only(watch, word).each(&["back", "top"]);
    }
}

fn only<'a>(watch: &'a mut Stopwatch, word: &str) -> &'a mut Stopwatch {
    watch.until("filter", "keep").types(word).press("open")
}

/// Closes every dialog, and clears the filter.
fn leave(watch: &mut Stopwatch) -> &mut Stopwatch {
    const DEEPEST: usize = 8;
    for _ in 0..DEEPEST {
        let text = watch.screen.text();
        let is_filtered = text.lines().nth(2).is_some_and(|title| title.contains(" · /"));
        if text.contains("q quit") && !is_filtered {
            return watch;
        }
        watch.press("back");
    }
    panic!("`back` leads nowhere from here:\n{}", watch.screen.text())
}

fn queue(watch: &mut Stopwatch) {
    browse(watch.at("the Queue"), "review");
    for _ in 0..ROUNDS {
        watch.at("the Queue").each(&["evidence", "scroll-down", "scroll-up", "evidence", "open", "back"]);
        watch.each(&["read-file", "page-down", "back", "mark", "back", "mark-all", "back", "skip", "top"]);
        watch.until("model", "Rank by meaning").press("no");
        for verdict in ["prefer-native", "prefer-ours", "complementary", "superseded", "defer"] {
            watch.at("the Queue").until(verdict, "Reason").at("a verdict's form").press("back");
        }
        watch.at("the Queue").until("add-pair", "which built-in?").at("a picker").types("simp").press("open");
        watch.types("rev").each(&["page-down", "open", "back", "back", "back"]);
    }
    watch.at("the Queue").each(&["sort", "sort", "sort", "sort", "long-tail", "long-tail", "view"]);
    // With one pair to a line, a form opens on its reason.
    watch.press("down").until("superseded", FORM).at("a verdict's form");
    watch.each(&["recall", "back", "next-field", "previous-field"]).types("Theirs does all of it.");
    watch.until("submit", DIFF).at("a ruling's diff").each(&["evidence", "evidence"]).until("yes", WRITTEN);
    leave(watch.at("the Queue")).each(&["view", "bottom"]).until("dismiss", "why is it no overlap");
    watch.picks('1', DIFF).at("a dismissal's diff").until("yes", WRITTEN);
    watch.at("the Queue").until("undo", "Undone").until("redo", "Redone").press("top");
}

fn rulings(watch: &mut Stopwatch) {
    browse(watch.at("Rulings"), "review");
    watch.each(&["sort"; 5]).each(&["mark", "back", "mark-all", "back", "open", "back", "read-file", "back"]);
    only(watch, "defer").until("edit", FORM).at("an amendment").types(" More.").until("submit", DIFF);
    watch.each(&["no", "back"]).at("Rulings").until("prefer-ours", FORM).press("back");
    watch.until("cite", "Cite the docs").press("back").until("repoint", "Move the ruling").press("back");
    for action in ["reopen", "delete", "reverify"] {
        watch.until(action, DIFF).press("no");
    }
    leave(watch.press("reverify-unchanged"));
}

fn budget(watch: &mut Stopwatch) {
    browse(watch.at("Budget"), "a");
    browse(watch.each(&["open", "back", "view"]).at("Budget by skill"), "review");
    watch.at("Budget").press("view").until("window", "The context window").picks('3', " 1/");
}

/// A finding of `rule` can be accepted.
fn collisions(watch: &mut Stopwatch, rule: &str) {
    browse(watch.at("Collisions"), "review");
    watch.each(&["open", "back", "read-file", "back", "mark", "back", "mark-all", "back"]);
    leave(watch.until("ask-name", "Is this name free?").types("review").press("open"));
    only(watch, rule).until("accept", FORM).at("a finding's form").types("Meant.").until("submit", DIFF);
    leave(watch.until("yes", WRITTEN).at("Collisions"));
}

/// Ends on the queue, which follows it.
fn synergy(watch: &mut Stopwatch) {
    browse(watch.at("Synergy"), "review");
    watch.until("save", "Save this scan?").press("no");
    // Without the findings on pairs, a pair comes first. These keys keep it and reject it.
    for action in ["accept", "dismiss"] {
        leave(only(watch, "!pair-").each(&["top", action]));
    }
    watch.until("view", "new only").press("next-tab");
}

fn everywhere(watch: &mut Stopwatch) {
    watch.at("the Queue").until("why", "Why did that run?").types("review this").until("open", "Contenders");
    browse(watch.at("the contenders"), "review");
    watch.press("back").at("the tab bar").each(&["previous-tab"; 12]).each(&["next-tab"; 12]);
    watch.at("the Queue").until("reload", "Read again").press("source").until("source", " 1/");
}
