//! What is printed when the screen closes.

use super::context::Context;
use crate::model::{Pair, shell};
use crate::sys::text;

/// Changes past this many are counted, not listed.
const STEPS_LISTED: usize = 20;

pub fn of(cx: &Context) -> Vec<String> {
    let steps: Vec<&str> = cx.history.summaries().collect();
    let mut lines = vec![match steps.len() {
        0 => "Nothing was changed.".to_owned(),
        count => format!("{}:", text::count(count, "change")),
    }];
    lines.extend(steps.iter().take(STEPS_LISTED).map(|step| format!("  {step}")));
    lines.extend((steps.len() > STEPS_LISTED).then(|| format!("  and {} more", steps.len() - STEPS_LISTED)));

    let store = cx.workspace.store.as_ref();
    let unruled = |pair: &&Pair| store.is_none_or(|store| !store.is_ruled(pair));
    let uncommitted = cx.history.uncommitted(&cx.workspace);
    let files = uncommitted.as_ref().map_or(0, |left| left.files.len() + left.in_submodules.len());
    let left = [
        (cx.session.skipped.iter().filter(unruled).count(), "pair", "skipped, with nothing recorded"),
        (cx.drafts.count(), "draft", "kept for next time"),
        (files, "file", "left to commit"),
    ];
    let left = left.into_iter().filter(|&(count, ..)| count > 0);
    lines.extend(left.map(|(count, noun, state)| format!("{} {state}.", text::count(count, noun))));
    lines.extend(uncommitted.err().map(|error| format!("What is left to commit is not known: {error}")));
    for plugin in cx.session.unreleased.iter().filter(|_| cx.has_changes()) {
        lines.push(format!("Users of {plugin} get this once its version is bumped."));
        lines.push(match cx.workspace.skills_awaiting_a_phrase(plugin) {
            0 => "This does that, and adds no description phrase:".to_owned(),
            skills => {
                format!(
                    "This does that, and also adds the description phrase to {}:",
                    text::count(skills, "skill")
                )
            }
        });
        lines.push(format!("  {}", shell::command("skillvet apply", plugin, &["--bump"])));
    }
    lines
}
