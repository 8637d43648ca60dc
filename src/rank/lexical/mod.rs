//! The lexical scorer: likeness by shared terms.

mod cross;
mod peers;
mod vector;

pub use cross::{evidence, score, shared_words, warm_up};
pub use peers::Peers;
