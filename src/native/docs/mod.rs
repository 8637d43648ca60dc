//! The Claude Code docs as raw Markdown. Nothing here runs unless the user asks for it.
//!
//! `DocsSite` fetches a page and confirms that it is the one asked for. `table` reads the commands
//! page, and `crosscheck` holds its rows against an inventory.

mod crosscheck;
mod site;
pub mod table;

pub use crosscheck::{Crosscheck, crosscheck};
pub use site::{DocsError, DocsPage, DocsSite};
