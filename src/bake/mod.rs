//! Edits to components, planned as data. Nothing here writes.
//!
//! A skill gets one Boundary section with a line for each built-in, one reference file and one
//! description phrase; a `wrap` row adds a Native step. `wording` has the words, `baked_text` finds
//! them again, and `sync` makes a skill follow its rows. A row keeps a fingerprint of each piece
//! (`record`), which tells our text from text that a person wrote.
//!
//! `sync` makes a `RowTask` of each row, and `skill` takes the tasks through `inherited`, `section`,
//! `reference` and `description`, which edit one `SkillDraft`. `unbaked` is the skill without any of it.
//!
//! Three other edits are planned here too: a person's own `sentence`, `portable` frontmatter, and the
//! version and changelog of a `release`.

pub mod baked_text;
mod body;
mod clause;
mod description;
mod destination;
mod draft;
mod frontmatter;
#[cfg(test)]
mod fuzz;
mod inherited;
mod list;
pub mod listing;
mod mirrors;
mod part;
mod phrase;
pub mod portable;
mod record;
mod reference;
pub mod release;
mod scalar;
mod section;
pub mod sentence;
mod settings;
mod skill;
mod skill_source;
mod skip;
mod survey;
mod sync;
mod task;
mod unbaked;
mod wording;

pub use destination::{Destination, GeneratedSign, generated_sign, template_beside};
pub use part::{BakedPart, Edited};
pub use phrase::strip;
pub use record::{is_named_as_a_reference, reference_file};
pub use settings::{BakePolicy, BakeSettings, SourcePattern};
pub use skill_source::{BakeError, SkillSource};
pub use skip::{Skip, Skipped, can_word, missing_parts};
pub use survey::BakeSurvey;
pub use sync::{BakeScope, Baking, sync};
pub use unbaked::{blanked, comparable, unbaked};
pub use wording::Templates;
