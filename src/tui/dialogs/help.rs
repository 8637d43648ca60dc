//! The keys that work on a tab, as the keymap has them, and what the screen's words mean.

use super::Pager;
use crate::model::{Doc, Phrase, Tone};
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::tabs::Tab;

const KEY_CELLS: usize = 23;
const WORD_CELLS: usize = 17;
const IN_A_FORM: &[Action] =
    &[Action::Submit, Action::NextField, Action::PreviousField, Action::Recall, Action::EditText];

pub fn help(tab: &dyn Tab, offered: &[Action], cx: &Context) -> Pager {
    let decisions = tab.offers();
    let sections = [
        (tab.title(), tab.actions(), offered),
        ("Lists", [Action::MOVES, Action::BROWSING].concat(), offered),
        ("Everywhere", [Action::EVERYWHERE, Action::TERMINAL].concat(), offered),
        ("Forms", IN_A_FORM.to_vec(), IN_A_FORM),
    ];
    let mut doc =
        Doc::from(cx.key(Action::Help) + " again opens the glossary: built-in, case, ruling, score, bake…");
    for (title, actions, rivals) in sections.into_iter().filter(|(_, actions, _)| !actions.is_empty()) {
        doc.heading(title);
        for action in actions.into_iter().filter(|action| action.suits(&cx.workspace)) {
            let keys = Phrase::join(cx.keymap.keys(action, rivals).map(|key| Tone::Key.of(key)), " ");
            let meaning = match decisions.iter().find(|decision| decision.action == action) {
                Some(decision) => format!("{}: {}", decision.name, decision.meaning),
                None => action.description().to_owned(),
            };
            let keys = if keys.is_empty() { Tone::Dim.of("no key") } else { keys };
            doc.hanging(keys.padded(KEY_CELLS), meaning);
        }
    }
    let is_installed = cx.is_installed();
    let words = move || Pager::notice(Tone::Heading.of("Glossary"), glossary(is_installed));
    Pager::notice(Tone::Heading.of("Keys"), doc).with_reverse(Action::Help, ["glossary", "keys"], words)
}

/// Each fits one line of 80 columns, and all of them one page of 24.
fn glossary(is_installed: bool) -> Doc {
    let everywhere = [
        ("built-in", "A command, skill, agent or tool that Claude Code ships"),
        ("component", "A skill, agent or command of yours"),
        ("case", "One of your skills, with the built-ins that may do its job"),
        ("pair", "One of yours and one built-in; rulings count these"),
        ("score", "How alike two texts are, 0 to 1: weak to 0.4, strong at 0.5"),
        ("(summary)", "Our words for what a built-in does, not Claude Code's own"),
        ("ruling", "What you decided about a skill and a built-in, and why"),
        ("verdict", "A ruling on a real overlap: which of the two gets the job"),
        ("dismiss", "To rule that there is no overlap; they only sound alike"),
        ("look again when", "The recheck trigger: the event that would change your mind"),
        ("re-verify", "To confirm that a ruling holds after either side changed"),
        ("budget", "The characters that Claude Code allows all descriptions"),
    ];
    let for_authors = [
        ("store", "The JSON file in your repository that holds the rulings"),
        ("view", "The same rulings as a Markdown page, generated for reading"),
        ("check", "`skillvet check`, for CI: fails on what is unruled or stale"),
        ("backlog", "Findings set aside unread, so that check passes for now"),
        ("pin", "The saved list of one release's built-ins, which check uses"),
        ("bake", "To write a verdict into the skill, where Claude reads it"),
        ("sweep", "Baking every plugin in turn, one pull request each"),
    ];
    let for_users = [
        ("listing", "What the model is told of each skill, within the budget"),
        ("name only", "Listed without its description, so rarely picked"),
        ("contender", "A skill, agent or built-in that could take a request"),
        ("use", "How often something ran, by Claude Code's transcripts"),
    ];
    let words = [&everywhere[..], if is_installed { &for_users } else { &for_authors }].concat();
    let mut doc = Doc::new();
    words
        .into_iter()
        .for_each(|(word, meaning)| _ = doc.hanging(Tone::Strong.of(word).padded(WORD_CELLS), meaning));
    doc
}
