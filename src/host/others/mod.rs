//! What Codex, Copilot, Gemini and OpenCode load.
//!
//! Each host has a file with its `HostTable`, and with the little code that a table cannot say. The rest
//! knows no host by name:
//!
//! 1. `repository` and `machine` choose the folders, and `plugins` those of a marketplace.
//! 2. The `Loader` finds the files in them by `walk`, and takes or refuses each by `reading`.
//! 3. `listing` settles the names that several share, and what the model is shown.

mod codex;
mod copilot;
mod dialects;
mod gemini;
mod listing;
mod loader;
mod loadout;
pub mod machine;
mod manifest;
mod opencode;
mod plugins;
mod reading;
mod repository;
mod table;
mod walk;

pub use codex::{POLICY, POLICY_FILE};
pub use loadout::{GapCause, HostLoadout, HostSkill, Listed, PluginGap, Rivalry, Visibility};
pub use reading::{HostRefusal, RefusalCause, judge};
pub use repository::{OnHost, installed_folders};
use table::HostTable;
pub use table::{Namesakes, PluginRefusal};

use crate::host::Channels;
use crate::model::{Host, Hosts};
use crate::repo::Fleet;

pub fn table(host: Host) -> &'static HostTable {
    match host {
        Host::Codex => &codex::TABLE,
        Host::Copilot => &copilot::TABLE,
        Host::Gemini => &gemini::TABLE,
        Host::OpenCode => &opencode::TABLE,
    }
}

/// What each of the four loads of a repository.
pub fn predict(fleet: &Fleet, channels: &Channels) -> Vec<OnHost> {
    repository::predict(Hosts::all().iter().map(table).collect(), fleet, channels)
}
