//! Edits to components, planned as data. Nothing here writes.
//!
//! A row can bake five parts into its skill. The Boundary section and its reference file
//! land with the ruling; the description phrase, the Native step and the suggest sentence land with
//! `apply`. `wording` writes them, `baked_text` finds them again, and `sync` makes a skill follow its rows.
//! A row keeps a fingerprint of each part, which tells our text from text that a person wrote.

pub mod baked_text;
mod body;
mod draft;
mod frontmatter;
#[cfg(test)]
mod fuzz;
pub mod listing;
mod part;
mod phrase;
mod reference;
pub mod release;
mod scalar;
mod settings;
mod skip;
mod sync;
mod unbaked;
mod wording;

pub use part::{BakedPart, Edited};
pub use phrase::strip;
pub use reference::reference_file;
pub use settings::{BakePolicy, BakeSettings, Templates};
pub use skip::{Skip, Skipped, missing_parts};
pub use sync::{BakeError, BakeScope, Baking, sync};
pub use unbaked::{comparable, unbaked};
