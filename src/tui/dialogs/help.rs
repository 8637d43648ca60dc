//! The keys that work on a tab, as the keymap has them.

use super::Pager;
use crate::model::{Doc, Phrase, Tone};
use crate::tui::action::Action;
use crate::tui::keymap::Keymap;
use crate::tui::tabs::Tab;

const KEY_CELLS: usize = 23;
const IN_A_FORM: &[Action] =
    &[Action::Submit, Action::NextField, Action::PreviousField, Action::Recall, Action::EditText];

pub fn help(tab: &dyn Tab, offered: &[Action], keymap: &Keymap) -> Pager {
    let decisions = tab.offers();
    let sections = [
        (tab.title(), tab.actions(), offered),
        ("Lists", [Action::MOVES, Action::BROWSING].concat(), offered),
        ("Everywhere", [Action::EVERYWHERE, Action::TERMINAL].concat(), offered),
        ("Forms", IN_A_FORM.to_vec(), IN_A_FORM),
    ];
    let mut doc = Doc::new();
    for (title, actions, rivals) in sections.into_iter().filter(|(_, actions, _)| !actions.is_empty()) {
        doc.heading(title);
        for action in actions {
            let keys = Phrase::join(keymap.keys(action, rivals).map(|key| Tone::Key.of(key)), " ");
            let meaning = match decisions.iter().find(|decision| decision.action == action) {
                Some(decision) => format!("{}: {}", decision.name, decision.meaning),
                None => action.description().to_owned(),
            };
            let keys = if keys.is_empty() { Tone::Dim.of("no key") } else { keys };
            doc.hanging(keys.padded(KEY_CELLS), meaning);
        }
    }
    Pager::notice(Tone::Heading.of("Keys"), doc)
}
