//! What skillvet 0.1.0 stored in words, where later releases store facts.
//!
//! The sentences in this folder are a file format, and nobody reads them. Never reword one, and never
//! share one with a message: users' rulings rest on each letter.

mod evidence;
mod fingerprints;

pub(super) use evidence::lines;
pub(super) use fingerprints::hashed_texts;
