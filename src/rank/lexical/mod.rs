//! The lexical scorer: likeness by shared terms.

mod cross;
mod requests;
mod rivals;
mod vector;

pub use cross::{evidence, shared_words, warm_up};
pub use rivals::Rivals;
