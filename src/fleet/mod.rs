//! Reads components, manifests, installs and settings. Nothing read here is ever run or trusted.
//!
//! Each file format has one reader: `text_file` for bytes, `json` and `frontmatter` above it.
//! `Fleet::scan` finds what a repository holds; `loader` and `installed` say what Claude Code loads.

pub mod conflict;
mod documents;
pub mod frontmatter;
pub mod git;
mod ignore;
pub mod installed;
pub mod json;
mod layout;
pub mod legacy;
pub mod limits;
pub mod loader;
pub mod manifest;
pub mod process;
mod scan;
pub mod text_file;
mod walk;

pub use documents::Documents;
pub use ignore::Ignore;
pub use layout::Plugin;
pub use scan::{Fleet, ScanError};
pub use text_file::ReadError;
