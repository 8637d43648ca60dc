//! How long a component's entry in the skill listing is. Baking and the budget both measure it.

use crate::model::Document;

/// The default of `skillListingMaxDescChars`.
pub const ENTRY_CAP: usize = 1536;

/// What follows the name in the listing, before the cap.
pub fn entry_text(document: &Document) -> String {
    match document.when_to_use() {
        Some(when) => format!("{} - {when}", document.description()),
        None => document.description(),
    }
}

/// In UTF-16 units, as Claude Code counts.
pub fn length(text: &str) -> usize {
    text.encode_utf16().count()
}
