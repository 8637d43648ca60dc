//! Plumbing that any program needs: text, files, processes, git and HTTP. Nothing here knows of skills.

pub mod conflict;
pub mod git;
pub mod http;
pub mod json;
pub mod limits;
pub mod process;
pub mod sandbox;
pub mod text;
pub mod text_file;

pub use text_file::{Encoding, ReadError};
