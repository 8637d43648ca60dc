//! The parts of a request that are read.

use std::borrow::Cow;

use super::sentences::statements;
use super::words::tokens;

/// The most bytes that are read at each end of a long request.
const END: usize = 400;

/// All of a short request. Of a long one its first and last lines, since what lies between is usually pasted.
pub fn abridged(request: &str) -> Cow<'_, str> {
    let request = request.trim();
    if request.len() <= 2 * END {
        return Cow::Borrowed(request);
    }
    let first = request[..request.floor_char_boundary(END)].lines().next();
    let last = request[request.ceil_char_boundary(request.len() - END)..].lines().next_back();
    Cow::Owned([first, last].map(Option::unwrap_or_default).join("\n"))
}

/// The clauses that could be a request by themselves. One word, such as a closing "help", is not.
pub fn clauses(request: &str) -> impl Iterator<Item = &str> {
    let clauses = statements(request).flat_map(|it| it.split(": ")).flat_map(|it| it.split(", "));
    clauses.filter(|clause| tokens(clause).len() > 1)
}

/// Whether most of its letters are those of English.
pub fn is_latin(request: &str) -> bool {
    let letters = || request.chars().filter(|letter| letter.is_alphabetic());
    2 * letters().filter(char::is_ascii).count() > letters().count()
}
