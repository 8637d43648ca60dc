//! What an author ships: the plugins and components of a repository, and their manifests.
//!
//! `Fleet::scan` finds what was meant to ship. What each program makes of it is `host`'s question.
//! Nothing read here is ever run or trusted.

mod documents;
pub mod frontmatter;
mod ignore;
mod layout;
pub mod legacy;
pub mod manifest;
pub mod rules;
mod scan;
mod walk;

pub use documents::Documents;
pub use ignore::Ignore;
pub use layout::Plugin;
pub use scan::{Fleet, ScanError};
