//! The lexical scorer: likeness by shared terms.

mod cross;
mod peers;
mod requests;
mod vector;

pub use cross::{evidence, shared_words, warm_up};
pub use peers::Peers;
