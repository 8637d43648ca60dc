//! What Claude Code's own skills take of the listing. A roster leaves out `when_to_use` and the
//! skills that only the model can run, so these lengths come from a session's real listing, and the
//! conformance suite measures them again. An account with more features switched on has more.

use super::entry::ListingEntry;
use super::{Limits, Standing};

/// Names and the lengths of their texts, in listing order.
const BUNDLED: [(&str, usize); 11] = [
    ("dataviz", 1436),
    ("update-config", 690),
    ("keybindings-help", 228),
    ("code-review", 1060),
    ("simplify", 176),
    ("fewer-permission-prompts", 163),
    ("loop", 336),
    ("claude-api", 1172),
    ("workflow-authoring", 230),
    ("run", 361),
    ("plugin-authoring", 255),
];
/// These compete like any other skill, and come last.
const PROMPT_COMMANDS: [(&str, usize); 2] = [("init", 59), ("security-review", 71)];

/// Adds them to `ours`, less any whose name one of ours has taken.
pub fn add_to(ours: &mut Vec<ListingEntry>, limits: &Limits) {
    let bundled = BUNDLED.into_iter().filter(|_| limits.bundled).map(|skill| (skill, Standing::Bundled));
    for ((name, length), standing) in
        bundled.chain(PROMPT_COMMANDS.map(|command| (command, Standing::Competes)))
    {
        if ours.iter().all(|entry| entry.name != name) {
            let (name, origin) = (name.to_owned(), "Claude Code".to_owned());
            ours.push(ListingEntry { name, origin, length, standing, ..ListingEntry::default() });
        }
    }
}
