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
    for name in ["quokka-one", "quokka-two"] {
        skill(name, skill_text(name, "Groom a quokka, and trim its whiskers for the quokka parade."));
    }
}

/// Starts and ends at the top of the queue.
pub fn of_a_repository(watch: &mut Stopwatch) {
    queue(watch);
    watch.at("the Queue").until("rename", "Rename ").at("a new name").types("-x").until("open", DIFF);
    watch.at("a rename's diff").each(&["page-down", "back", "back"]);
    watch.at("the Queue").until("git-commit", "Git commit").at("a commit message").types("Why").press("back");
    watch.at("the Queue").until("pin", "esc").press("back").press("next-tab");

    rulings(watch);
    only(watch.at("Rulings"), "superseded").until("retire", DIFF).each(&["no", "back", "next-tab"]);

    budget(watch);
    only(watch, "pack1$").each(&["apply", "rewrite"]).press("back");
    watch.until("bump", "").until("sweep", "").press("next-tab");

    collisions(watch);
    only(watch, "quokka").until("edit", "Whose description").picks('1', "Add to the description");
    watch.at("a sentence").types("Not for two.").until("submit", DIFF).each(&["no", "back", "back"]);
    watch.at("Collisions").each(&["back", "next-tab"]);

    browse(watch.at("Distribution"), "pack");
    only(watch, "unquoted").until("regenerate", DIFF).until("yes", WRITTEN).press("back");
    watch.until("verify", " 1/").press("next-tab");

    synergy(watch);
    watch.at("the Queue").until("check", "what it fails on").screen.is_idle();
    browse(watch.at("the check page"), "over");
    watch.press("regenerate").press("back");
    everywhere(watch);
}

pub fn of_what_is_installed(watch: &mut Stopwatch) {
    queue(watch);
    watch.at("the Queue").until("switch", "What should change").picks('1', DIFF);
    watch.at("a switch's diff").until("yes", WRITTEN).at("after a switch").until("undo", "Undone");
    watch.at("the Queue").press("next-tab");
    rulings(watch);
    watch.press("next-tab");
    budget(watch);
    watch.press("next-tab");
    collisions(watch);
    watch.until("view", "Installed plugins").each(&["back", "next-tab"]);
    synergy(watch);
    everywhere(watch);
}

/// What every list takes. `word` is in some of its lines and not in all.
fn browse(watch: &mut Stopwatch, word: &str) {
    watch.screen.sees("/").is_idle();
    for _ in 0..ROUNDS {
        watch.each(&["down", "down", "up", "bottom", "page-up", "top", "page-down", "top"]);
        watch.each(&["help", "help", "back", "redraw"]);
        only(watch, word).press("back");
        watch.screen.press("jg").sees(" 1/");
    }
}

fn only<'a>(watch: &'a mut Stopwatch, word: &str) -> &'a mut Stopwatch {
    watch.until("filter", "keep").types(word).press("open")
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
    // For what is installed, the offer to turn the skill off.
    if watch.screen.text().contains("Turn off the side") {
        watch.press("back");
    }
    watch.at("the Queue").press("view").until("dismiss", "why is it no overlap").picks('1', DIFF);
    watch.at("a dismissal's diff").until("yes", WRITTEN).at("the Queue");
    watch.until("undo", "Undone").until("redo", "Redone").screen.press("jg").sees(" 1/");
}

fn rulings(watch: &mut Stopwatch) {
    browse(watch.at("Rulings"), "review");
    watch.each(&["sort"; 5]).each(&["mark", "back", "mark-all", "back", "open", "back", "read-file", "back"]);
    only(watch, "defer").until("edit", FORM).at("an amendment").types(" More.").until("submit", DIFF);
    watch.each(&["no", "back"]).at("Rulings").until("prefer-ours", FORM).press("back");
    watch.until("cite", "Cite the docs").press("back").until("repoint", "Move the ruling").press("back");
    watch
        .until("reopen", DIFF)
        .press("no")
        .until("delete", DIFF)
        .press("no")
        .until("reverify", DIFF)
        .press("no");
    watch.press("back").press("reverify-unchanged");
    leave_any_diff(watch);
}

fn budget(watch: &mut Stopwatch) {
    browse(watch.at("Budget"), "1");
    watch.each(&["open", "back", "view"]);
    browse(watch.at("Budget by skill"), "review");
    watch.at("Budget").press("view").until("window", "The context window").picks('3', " 1/");
}

fn collisions(watch: &mut Stopwatch) {
    browse(watch.at("Collisions"), "review");
    watch.each(&["open", "back", "read-file", "back", "mark", "back", "mark-all", "back"]);
    watch.until("ask-name", "Is this name free?").types("review").each(&["open", "back", "back"]);
    only(watch, "short-name")
        .until("accept", FORM)
        .at("a finding's form")
        .types("Meant.")
        .until("submit", DIFF);
    watch.until("yes", WRITTEN).at("Collisions").press("back");
}

/// Ends on the queue, which follows it.
fn synergy(watch: &mut Stopwatch) {
    browse(watch.at("Synergy"), "review");
    watch.until("save", "Save this scan?").press("no").until("view", "new only").press("next-tab");
}

fn everywhere(watch: &mut Stopwatch) {
    watch.at("the Queue").until("why", "Why did that run?").types("review this").until("open", "Contenders");
    browse(watch.at("the contenders"), "review");
    watch.press("back").at("the tab bar");
    watch.each(&["previous-tab"; 12]).each(&["next-tab"; 12]);
    watch.at("the Queue").until("reload", "Read again").press("source").until("source", " 1/");
}

fn leave_any_diff(watch: &mut Stopwatch) {
    if watch.screen.text().contains(DIFF) {
        watch.press("no");
    }
}
