//! The native side for people: how far it can be trusted, what a release changed, what the docs say.

mod docs;
mod integrity;

pub use docs::{claim_json, claim_text, crosscheck_lines};
pub use integrity::{described, integrity_json, integrity_markdown, integrity_text};
