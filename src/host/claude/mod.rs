//! All that skillvet knows of Claude Code's folders and precedence.
//!
//! - `schema` has the shapes that it demands of its files.
//! - `plugin` loads one plugin's folder, and `folders` what lies loose in a `.claude` folder.
//! - `marketplace` loads each plugin that a repository lists; `index` and `installs` say which a machine has.
//! - `strays` are the files that were meant to load and do not, and `assets` a plugin's hooks and servers.
//! - `machine` and `repository` each gather those into a `Loadout`; `precedence` marks the losers.
//! - `pack` says what installing an extra folder would add to a machine.
//! - `names` says what a spelling runs, and `listing` what the model is told.
//! - `inspection` adds what takes more reading: drift, hook scripts and the installer's locks.
//! - `transcripts` reads what ran in past conversations.
//! - `session` asks a running Claude Code, and `unreleased` asks git which plugins changed under one version.

mod assets;
mod dependencies;
mod drift;
mod enablement;
mod extra;
mod folders;
mod hooks;
mod index;
mod inspection;
mod installs;
pub mod listing;
mod locations;
mod loose;
pub mod machine;
mod marketplace;
mod names;
mod pack;
pub mod plugin;
mod precedence;
mod renames;
pub mod repository;
pub mod schema;
pub mod session;
mod settings;
mod strays;
mod switch_setting;
pub mod transcripts;
mod unmodelled;
pub mod unreleased;
mod workflow;

pub use assets::{AssetClass, Presence};
pub use dependencies::coerced;
pub use drift::Drift;
pub use hooks::{Hook, Matcher};
pub use index::{INDEX_FILE, Install};
pub use inspection::Inspection;
pub use installs::{Plugin, PluginState};
pub use locations::{Extra, FOLDER, Locations, project_of};
pub use marketplace::{ListedPlugin, Marketplace, MarketplaceRefusal};
pub use names::{Claim, Claims};
pub use pack::{Addition, Pack};
pub use settings::{HostSettings, IgnoredFile, Scope, SettingsFile};
pub use strays::{Misplacement, Repair, Stray, UNDER_OWN_NAME};
pub use switch_setting::Setting;

/// The build on which these rules were confirmed.
pub const VERSION: &str = "2.1.358";
