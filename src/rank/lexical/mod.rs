//! The lexical scorer: likeness by shared terms.

mod answers;
mod cross;
mod earlier;
mod related;
mod requests;
mod rivals;
mod spellings;
mod vector;

pub use answers::Answers;
pub use cross::{evidence, shared_words, warm_up};
pub use earlier::like_requests;
pub use rivals::Rivals;
