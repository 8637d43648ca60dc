//! What baking adds to a component's entry in the skill listing.

use super::part::BakedPart;
use super::record::PHRASE;
use super::skip::missing_parts;
use super::wording::{self, Templates};
use crate::host::claude::listing;
use crate::model::Row;

/// What `apply` has yet to add to the entry for the rows of one skill.
pub fn pending(rows: &[&Row], templates: &Templates) -> usize {
    let length = |rows: &[&Row]| {
        let phrase = wording::phrases(templates, rows).into_iter().next();
        phrase.map_or(0, |phrase| listing::length(&phrase) + ". ".len())
    };
    let waiting = rows.iter().copied().filter(|row| {
        missing_parts(row).any(|part| part == BakedPart::Phrase) && wording::can_phrase(templates, row)
    });
    let named: Vec<&Row> = rows.iter().copied().filter(|row| row.baked_text.contains_key(PHRASE)).collect();
    length(&Vec::from_iter(named.iter().copied().chain(waiting))).saturating_sub(length(&named))
}
