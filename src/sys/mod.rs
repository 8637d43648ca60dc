//! Plumbing that any program needs: text, files, processes, git and HTTP.

pub mod conflict;
mod disk;
pub mod git;
pub mod http;
pub mod json;
pub mod limits;
pub mod link;
pub mod path;
pub mod process;
mod proxy;
pub mod sandbox;
pub mod shim;
pub mod text;
pub mod text_file;
pub mod timed;
pub mod toml;

pub use disk::{DirEntry, Disk, FileKind, Parsed};
pub use text_file::{Encoding, ReadError};
