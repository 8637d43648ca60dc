//! The native side for people: how far it can be trusted, what a release changed, what the docs say.

mod docs;
mod integrity;
mod release;
mod surfaces;

pub use docs::{claim_json, claim_text, crosscheck_lines};
pub use integrity::{described, integrity_json, integrity_markdown, integrity_text};
pub use release::{release_json, release_markdown, release_text};
pub use surfaces::{surfaces_markdown, surfaces_text};
