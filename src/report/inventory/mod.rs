//! The native side for people: how far it can be trusted, what a release changed, what the docs say.

pub(super) mod docs;
pub(super) mod release;
mod surfaces;

pub use docs::crosscheck_lines;
pub use release::{changes, pinned};
pub use surfaces::{IntegrityJson, described, integrity};
