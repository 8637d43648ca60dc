//! What a change would write: the person's own files first, and a line for each that skillvet generates.

use rustc_hash::FxHashMap;

use super::action::Action;
use super::context::Context;
use crate::model::{Doc, Phrase, Tone};
use crate::ops::{Prepared, StoreKind};
use crate::store::{Change, Plan};
use crate::sys::text;

const FIRST_RULING: &str = "From this first ruling on, `skillvet check` fails until every case is decided. \
    `skillvet init --backlog` lets today's cases wait.";
/// Up to this many diffs need no list of their files above them.
const FEW_FILES: usize = 3;
const FILES_LISTED: usize = 6;
const COUNT_CELLS: usize = 11;

pub struct Preview {
    pub doc: Doc,
    /// The changes that `doc` only counts.
    pub folded: Plan,
}

impl Preview {
    pub fn of(prepared: &Prepared, preface: Doc, cx: &Context) -> Preview {
        let settings = prepared.new_settings.as_ref().unwrap_or(&cx.workspace.settings);
        let mut doc = Doc::from(Tone::Strong.of(&prepared.summary));
        let (folded, mut own): (Vec<Change>, Vec<Change>) =
            prepared.plan.changes.iter().cloned().partition(|change| settings.is_generated(&change.path));
        own.sort_by_key(|change| !change.path.ends_with("SKILL.md"));

        if own.iter().all(|change| change.path == settings.config_file()) {
            doc.text(Tone::Good.of("No skill is edited."));
        }
        if prepared.creates_store {
            doc.text(Tone::Caution.of(FIRST_RULING));
        }
        if matches!(prepared.store_kind, StoreKind::Private(_)) && !folded.is_empty() {
            doc.text(Tone::Dim.of("This is private to you, so it is kept outside the repository."));
        }
        for skipped in &prepared.skipped {
            let lead = if skipped.why.is_note() { "Note: " } else { "Not baked: " };
            doc.hanging(Tone::Caution.of(lead), skipped.to_string());
        }
        doc.gap().append(preface).gap();

        let name = |change: &Change| text::slashed(settings.shown(&change.path));
        if own.len() > FEW_FILES {
            own.iter().take(FILES_LISTED).for_each(|change| _ = doc.hanging(counts(change), name(change)));
            if own.len() > FILES_LISTED {
                doc.hanging(" ".repeat(COUNT_CELLS), format!("and {} more", own.len() - FILES_LISTED));
            }
        }
        doc.diff(&Plan::from_iter(own).diff(&settings.repo));
        if !folded.is_empty() {
            doc.heading(format!("Generated files ({} shows them)", cx.keymap.name(Action::Evidence)));
        }
        for change in &folded {
            let purpose =
                Tone::Dim.of(format_args!(" ({})", settings.purpose(&change.path).unwrap_or_default()));
            doc.hanging(counts(change), Phrase::from(name(change)) + purpose);
        }
        Preview { doc, folded: folded.into_iter().collect() }
    }
}

/// The lines that a file gains and loses, whatever their order, as a diff of a large one would take too long.
fn counts(change: &Change) -> Phrase {
    let mut gained: FxHashMap<&[u8], isize> = FxHashMap::default();
    let [before, after] = [&change.before, &change.after].map(|bytes| bytes.as_deref().unwrap_or_default());
    for (bytes, step) in differing_lines(before, after).into_iter().zip([-1, 1]) {
        let lines = bytes.split_inclusive(|&byte| byte == b'\n');
        lines.for_each(|line| *gained.entry(line).or_default() += step);
    }
    let [added, removed] =
        [1, -1].map(|sign| gained.values().map(|count| (count * sign).max(0)).sum::<isize>());
    let counts =
        Tone::Added.of(format_args!("+{added}")) + " " + Tone::Removed.of(format_args!("-{removed} "));
    let cells = counts.width().max(COUNT_CELLS);
    counts.padded(cells)
}

/// Both texts, less most of the whole lines that they start and end with alike. One ruling in a large store leaves little.
fn differing_lines<'a>(old: &'a [u8], new: &'a [u8]) -> [&'a [u8]; 2] {
    const BLOCK: usize = 1024;
    let is_break = |&byte: &u8| byte == b'\n';
    let is_alike = |(a, b): &(&[u8], &[u8])| a == b;
    let alike = old.chunks_exact(BLOCK).zip(new.chunks_exact(BLOCK)).take_while(is_alike).count() * BLOCK;
    let start = old[..alike].iter().rposition(is_break).map_or(0, |at| at + 1);
    let (old, new) = (&old[start..], &new[start..]);
    let alike = old.rchunks_exact(BLOCK).zip(new.rchunks_exact(BLOCK)).take_while(is_alike).count() * BLOCK;
    let end = old[old.len() - alike..].iter().position(is_break).map_or(0, |at| alike - at - 1);
    [old, new].map(|text| &text[..text.len() - end])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_counted_wherever_they_change_in_a_long_file() {
        let lines = Vec::from_iter((0..700).map(|number| format!("line {number}\n")));
        for at in 0..lines.len() {
            let (head, tail) = (lines[..at].concat(), lines[at + 1..].concat());
            let after = format!("{head}new\nand {}{tail}", lines[at]);
            let change = Change {
                path: "file".into(),
                before: Some(lines.concat().into()),
                after: Some(after.into()),
            };
            assert_eq!(counts(&change).as_str().trim(), "+2 -1", "at {at}");
        }
    }
}
