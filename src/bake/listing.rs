//! What baking adds to a component's entry in the skill listing.

use super::part::BakedPart;
use super::record::PHRASE;
use super::skip::missing_parts;
use super::wording::{self, Templates};
use crate::host::claude::listing;
use crate::model::{Routing, Row};

/// What `apply` has yet to add to the entry for the rows of one skill. With no split, the least that it can be.
pub fn pending(rows: &[&Row], templates: &Templates) -> usize {
    let length = |rows: &[&Row]| {
        let phrase = wording::phrases(templates, rows).into_iter().next();
        phrase.map_or(0, |phrase| listing::length(&phrase) + ". ".len())
    };
    let letter = || Some("x".to_owned());
    let least = Routing { theirs: letter(), ours: letter(), writes: None };
    let waiting = rows.iter().filter(|row| missing_parts(row).any(|part| part == BakedPart::Phrase));
    let waiting: Vec<Row> =
        waiting.map(|&row| Row { routing: row.routing.clone().or(Some(&least)), ..row.clone() }).collect();
    let named: Vec<&Row> = rows.iter().copied().filter(|row| row.baked_text.contains_key(PHRASE)).collect();
    length(&Vec::from_iter(named.iter().copied().chain(&waiting))).saturating_sub(length(&named))
}
