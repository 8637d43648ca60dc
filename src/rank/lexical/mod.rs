//! The lexical scorer: likeness by shared terms.

mod cross;
mod similar;
mod vector;

pub use cross::{evidence, score, shared_words};
pub use similar::Peers;
