//! What a user does, shared by the screen and the commands. Nothing here prints.

pub mod apply;
pub mod budget;
pub mod collisions;
mod config;
pub mod distribution;
mod folders;
pub mod inventory;
pub mod ranking;
mod settings;
pub mod sweep;
pub mod synergy;
pub mod upkeep;

pub use folders::Folders;
pub use settings::{Flags, Ranking, Settings, SettingsError};
