//! The words that are baked: a fixed frame around the person's own. They claim nothing beyond the row,
//! leave out what it does not know, and never say that a built-in is there.

mod description;
mod of_row;
mod templates;

pub use description::{can_phrase, phrases};
pub use of_row::{Frame, can_suggest, entry, is_of_another_class, line, provenance, step, title};
pub use templates::{Template, Templates};
