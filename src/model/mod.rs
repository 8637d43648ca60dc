//! Plain data that every other module shares. Nothing here touches a disk or a terminal.

mod acceptance;
mod component;
mod document;
mod finding;
pub mod markdown;
mod pair;
mod row;
pub mod rules;
mod scorer;
mod surface;
pub mod text;
mod verdict;
mod version;

pub use acceptance::*;
pub use component::*;
pub use document::*;
pub use finding::*;
pub use pair::*;
pub use row::*;
pub use scorer::*;
pub use surface::*;
pub use verdict::*;
pub use version::*;
