//! What opens above a tab and takes the keys until it closes. Dialogs stack: Escape goes back one.

mod field;
mod fields;
mod form;
mod help;
mod menu;
mod pager;
mod picker;

pub use field::{Answer, Field, FieldId, Values, recent};
pub use form::Form;
pub use help::help;
pub use menu::{Menu, Shortcut};
pub use pager::{Confirm, Pager};
pub use picker::{Choice, Picker};
