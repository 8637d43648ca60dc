//! Plain data that every other module shares. Nothing here touches a disk or a terminal.

mod acceptance;
mod channel;
mod component;
mod doc;
mod document;
mod evidence;
mod facts;
mod finding;
mod host;
pub mod markdown;
mod pair;
mod phrase;
mod released;
mod row;
mod rule;
mod scorer;
pub mod shell;
mod surface;

mod threshold;
mod verdict;
mod version;

pub use acceptance::*;
pub use channel::*;
pub use component::*;
pub use doc::*;
pub use document::*;
pub use facts::*;
pub use finding::*;
pub use host::*;
pub use pair::*;
pub use phrase::*;
pub use row::*;
pub use rule::*;
pub use scorer::*;
pub use surface::*;
pub use threshold::*;
pub use verdict::*;
pub use version::*;
