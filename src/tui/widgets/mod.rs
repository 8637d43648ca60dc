//! The parts that tabs and dialogs are made of. All text passes through `Phrase`, which disarms it.

mod doc;
mod editor;
mod filter;
mod list;
mod panel;
mod phrase;
mod wrap;

pub use doc::{LEAD_IN, in_full};
pub use editor::Editor;
pub use list::{Browse, Item, List, ListRow};
pub use panel::{Panel, Scroller, WHEEL_LINES, centred};
