//! The native side for people: how far it can be trusted, what a release changed, what the docs say.

pub(super) mod docs;
mod integrity;
pub(super) mod release;
mod surfaces;

pub use docs::crosscheck_lines;
pub use integrity::{IntegrityJson, described, integrity};
pub use release::{changes, pinned};
