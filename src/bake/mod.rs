//! Edits to components, planned as data. Nothing here writes.
//!
//! A row can put five pieces of text into its skill. The Boundary section and its reference file
//! land with the ruling; the description phrase, the Native step and the suggest sentence land with
//! `apply`. `wording` writes them, `marks` finds them again, and `sync` makes a skill follow its rows.
//! A row keeps a fingerprint of each piece, which tells our text from text that a person wrote.

mod body;
mod draft;
mod frontmatter;
#[cfg(test)]
mod fuzz;
pub mod listing;
pub mod marks;
mod phrase;
mod piece;
mod reference;
pub mod release;
mod scalar;
mod skip;
mod sync;
mod unbaked;
mod wording;

pub use phrase::strip;
pub use piece::{Edited, Piece};
pub use reference::reference_file;
pub use skip::{Skip, Skipped, missing_parts};
pub use sync::{BakeError, Scope, sync};
pub use unbaked::{comparable, unbaked};
