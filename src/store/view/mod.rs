//! The view: the store as Markdown, between two markers in a file that is otherwise the user's.
//!
//! `region` finds the markers, `page` is the layout between them, and `items` words each ruling.

mod items;
pub(super) mod page;
pub(super) mod region;

use std::path::Path;

use self::page::ViewPage;
use self::region::Region;
use super::file;
use super::plan::{Change, current};
use super::rulings::Store;
use crate::sys::text_file;

pub use self::region::ViewError;

/// The change that brings the view at `path` in line with `store`. In sync, its two sides are equal.
pub fn refresh(store: &Store, path: &Path) -> Result<Change, ViewError> {
    let before = current(path)?;
    let decoded = text_file::decode(before.as_deref().unwrap_or(region::new_file().as_bytes()));
    let region = Region::find(path, decoded.exact(path)?)?;
    let old = region.block();
    let page = items::page(store, &ViewPage::parse(&old), &old);
    let (had_summary, mut new) = (page.has_summary, page.render());
    if had_summary && new != old {
        new = page.for_writing().render();
    }
    let after =
        if new == old { before.clone() } else { Some(file::encode(region.with(&new), decoded.encoding)) };
    Ok(Change { path: path.to_owned(), before, after })
}
