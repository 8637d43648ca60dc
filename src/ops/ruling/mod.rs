//! Every change that a person makes to the rulings.
//!
//! `Workspace::prepare` turns an `Edit` into a plan and writes nothing; `Workspace::commit` lands it
//! whole; `History` takes it back. A command that shows no diff first does both by `Workspace::commit_edit`.
//!
//! On the way, `draft` makes a row of what was typed, `editor` changes a copy of the store, `prepare` adds
//! the baked text and the view, and `decided` words the step for a commit message.

mod commit;
mod decided;
mod draft;
mod edit;
mod editor;
mod error;
mod history;
mod pairs;
mod prepare;
mod preview;
mod restate;

pub use commit::Done;
pub use draft::{Dismissing, RulingDraft, SHARED_TRIGGER, STOCK_REASONS};
pub use edit::{Edit, StoreKind};
pub use error::EditError;
pub use history::History;
pub use prepare::Prepared;
pub use preview::{AddedText, TextPreview};
