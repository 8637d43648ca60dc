//! A Markdown list with one item for each built-in, and the text around it.
//!
//! The Boundary section and the reference file are both such lists. Each item is owned by its row
//! alone, so that one which a person has edited is no obstacle to the others. In the file, an item
//! that would repeat an earlier one says "as for `that one`"; here every item has its words in full.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::body;
use crate::sys::text;

const BULLETS: [&str; 3] = ["- ", "* ", "+ "];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BuiltinList {
    /// Up to the first bullet.
    pub head: String,
    /// Without their bullets.
    pub items: Vec<String>,
    /// From the end of the last item.
    pub tail: String,
    bullet: String,
    /// What stands between two items.
    gap: &'static str,
}

/// Each item with its bullet. A paragraph between two items goes with the first.
pub fn item_spans(text: &str) -> Vec<Range<usize>> {
    let (mut spans, mut start, mut is_open, mut after_blank) = (Vec::<Range<usize>>::new(), 0, false, false);
    for line in text.split_inclusive('\n') {
        let end = start + line.trim_end_matches(['\r', '\n']).len();
        if BULLETS.iter().any(|bullet| line.starts_with(bullet)) {
            if let Some(last) = spans.last_mut() {
                last.end = body::end_of_text_before(text, start);
            }
            spans.push(start..end);
            is_open = true;
        } else if !line.trim().is_empty() {
            is_open &= !after_blank || line.starts_with([' ', '\t']);
            spans.last_mut().filter(|_| is_open).into_iter().for_each(|last| last.end = end);
        }
        after_blank = line.trim().is_empty();
        start += line.len();
    }
    spans
}

/// The name in an item's first code span.
pub fn subject(item: &str) -> &str {
    item.split('`').skip(1).find(|piece| !piece.is_empty()).unwrap_or_default().trim().trim_start_matches('/')
}

/// An item's built-in with its class, and what is said of it.
fn halves(item: &str) -> Option<(&str, &str)> {
    let said = item.split_once("):")?.1.trim_start();
    Some(item.split_at(item.len() - said.len()))
}

fn pointer_to(item: &str) -> String {
    format!("as for `{}`.", subject(item))
}

fn unfolded(written: impl Iterator<Item = String>) -> Vec<String> {
    let mut pointed_to: FxHashMap<String, String> = FxHashMap::default();
    let unfold = |item: String| {
        let Some((lead, said)) = halves(&item) else { return item };
        // A formatter may have wrapped the pointer.
        let said = pointed_to.get(&text::collapse(said)).map_or(said, String::as_str).to_owned();
        let full = [lead, &said].concat();
        pointed_to.entry(pointer_to(&item)).or_insert(said);
        full
    };
    written.map(unfold).collect()
}

/// A built-in that shares its name with an earlier one is never pointed to.
fn folded(items: &[String]) -> impl Iterator<Item = String> {
    let (mut names, mut pointers) = (FxHashSet::default(), FxHashMap::<&str, String>::default());
    items.iter().map(move |item| {
        let Some((lead, said)) = halves(item) else { return item.clone() };
        let pointer = pointers.get(said).filter(|pointer| pointer.len() < said.len()).cloned();
        if names.insert(subject(item)) {
            pointers.entry(said).or_insert_with(|| pointer_to(item));
        }
        pointer.map_or_else(|| item.clone(), |pointer| [lead, &pointer].concat())
    })
}

impl BuiltinList {
    pub fn empty(head: &str, tail: &str) -> BuiltinList {
        let (head, tail, bullet) = (head.to_owned(), tail.to_owned(), BULLETS[0].to_owned());
        BuiltinList { head, items: Vec::new(), tail, bullet, gap: "\n" }
    }

    /// Line ends become line feeds.
    pub fn parse(text: &str) -> BuiltinList {
        let text = text.replace("\r\n", "\n");
        let spans = item_spans(&text);
        let (Some(first), Some(last)) = (spans.first(), spans.last()) else {
            let words = text.trim_end();
            return BuiltinList::empty(&format!("{words}\n\n"), &text[words.len()..]);
        };
        let is_loose = spans.get(1).is_some_and(|second| second.start - first.end > 1);
        BuiltinList {
            items: unfolded(
                spans.iter().map(|span| text.get(span.start + 2..span.end).unwrap_or_default().into()),
            ),
            bullet: text[first.start..first.start + 2].to_owned(),
            gap: if is_loose { "\n\n" } else { "\n" },
            ..BuiltinList::empty(&text[..first.start], &text[last.end..])
        }
    }

    pub fn frame(&self) -> String {
        [&*self.head, &self.tail].concat()
    }

    /// Keeps the items in order of name, so that the order of the rulings leaves no trace.
    pub fn insert(&mut self, item: String) {
        let key = |item: &str| subject(item).to_lowercase();
        let before = self.items.iter().position(|other| key(other) > key(&item));
        self.items.insert(before.unwrap_or(self.items.len()), item);
    }

    /// How many lines stand before the item at `at`.
    pub fn lines_before(&self, at: usize) -> usize {
        let items = folded(&self.items).take(at).map(|item| item.lines().count() + self.gap.len() - 1);
        self.head.matches('\n').count() + items.sum::<usize>()
    }

    pub fn render(&self) -> String {
        let items: Vec<String> = folded(&self.items).map(|item| format!("{}{item}", self.bullet)).collect();
        let head = if items.is_empty() { self.head.trim_end() } else { &self.head };
        [head, &items.join(self.gap), &self.tail].concat()
    }
}
