//! What a program loads from a `Disk`.
//!
//! `claude` turns a machine or a repository into a `Loadout`, from which every audit takes its names.
//! `installer` replays `npx skills add`, and `Channels` lays the two side by side for a repository.
//! `others` has Codex, Copilot, Gemini and OpenCode.
//! `shape` is the notation for what a host demands of a manifest, a settings file or frontmatter.

mod channels;
pub mod claude;
pub mod installer;
mod loaded;
mod loadout;
pub mod others;
pub mod shape;

pub use channels::{Channels, Load, Loss, Sighting};
pub use loaded::{Level, LoadStatus, Loaded, Origin};
pub use loadout::Loadout;
