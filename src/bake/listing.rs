//! How long a component's entry in the skill listing is. Baking and the budget both measure it.

use super::part::BakedPart;
use super::skip::missing_parts;
use super::wording;
use crate::model::{Document, Routing, Row};

/// The default of `skillListingMaxDescChars`.
pub const ENTRY_CAP: usize = 1536;

/// The length of what follows the name, before the cap. Confirmed on 2.1.358.
pub fn entry_length(document: &Document) -> usize {
    length(&document.description()) + document.when_to_use().map_or(0, |when| " - ".len() + length(&when))
}

/// The length in UTF-16 units, with each run of line breaks and tabs listed as one space.
pub fn length(text: &str) -> usize {
    let pieces = text.split(char::is_control).filter(|piece| !piece.is_empty());
    pieces.map(|piece| piece.encode_utf16().count() + 1).sum::<usize>().saturating_sub(1)
}

/// What `apply` has yet to add to the entry for this row. With no split, the least that it can be.
pub fn pending(row: &Row) -> Option<usize> {
    if missing_parts(row).all(|part| part != BakedPart::Phrase) {
        return None;
    }
    let phrase = wording::phrase(row).or_else(|| {
        let letter = || Some("x".to_owned());
        wording::phrase(&Row {
            routing: Routing { theirs: letter(), ours: letter(), writes: None },
            ..row.clone()
        })
    });
    phrase.map(|phrase| length(&phrase) + 1)
}
