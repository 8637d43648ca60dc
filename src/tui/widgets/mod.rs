//! The parts that tabs and dialogs are made of. All text passes through `Phrase`, which disarms it.

mod chooser;
mod doc;
mod editor;
mod list;
mod page;
mod panel;
mod phrase;
mod wrap;

pub use chooser::{Choice, Chooser};
pub use doc::in_full;
pub use editor::Editor;
pub use list::{Browse, Item, List, Row};
pub use page::{Page, WHEEL_LINES};
pub use panel::{Panel, centred};
