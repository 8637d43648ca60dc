//! What baking adds to a component's entry in the skill listing.

use super::part::BakedPart;
use super::skip::missing_parts;
use super::wording;
use crate::host::claude::listing;
use crate::model::{Routing, Row};

/// What `apply` has yet to add to the entry for this row. With no split, the least that it can be.
pub fn pending(row: &Row) -> Option<usize> {
    if missing_parts(row).all(|part| part != BakedPart::Phrase) {
        return None;
    }
    let phrase = wording::phrase(row).or_else(|| {
        let letter = || Some("x".to_owned());
        let routing = Routing { theirs: letter(), ours: letter(), writes: None };
        wording::phrase(&Row { routing, ..row.clone() })
    });
    phrase.map(|phrase| listing::length(&phrase) + 1)
}
