//! One file a tab. A tab fills a list and describes the selected item; the screen does the rest.

mod bake;
mod collisions;
mod distribution;
mod findings;
mod live;
mod overlap;
mod synergy;
mod tab;

use super::dialogs::recent;
pub use overlap::reworded;
pub use tab::{Offer, Tab};

pub fn all() -> Vec<Box<dyn Tab>> {
    let audits = [bake::tab(), collisions::tab(), distribution::tab(), synergy::tab()];
    overlap::tabs().into_iter().chain(audits).collect()
}
