//! The names that half-written forms are kept under. A new name drops the drafts that users have.

use crate::model::Pair;

pub fn of_verdict(pair: &Pair) -> String {
    format!("rule {pair} {}", pair.class)
}

pub fn of_verdict_on_many(first: &Pair) -> String {
    of_verdict(first) + " and others"
}

pub fn of_dismissal(pair: &Pair) -> String {
    format!("dismiss {pair} {}", pair.class)
}

pub fn of_correction(pair: &Pair) -> String {
    format!("amend {pair} {}", pair.class)
}
