//! The parts that tabs and dialogs are made of. All text passes through `Phrase`, which disarms it.

mod chooser;
mod doc;
mod editor;
mod filter;
mod list;
mod panel;
mod phrase;
mod scroller;
mod wrap;

pub use chooser::{Choice, Chooser};
pub use doc::in_full;
pub use editor::Editor;
pub use list::{Browse, Item, List, ListRow};
pub use panel::{Panel, centred};
pub use scroller::{Scroller, WHEEL_LINES};
