//! What a user does, shared by the screen and the commands. Nothing here prints.

pub mod apply;
pub mod budget;
pub mod cautions;
pub mod check;
pub mod collisions;
mod config;
pub mod demo;
pub mod distribution;
mod folders;
pub mod inventory;
mod overview;
mod privacy;
mod queue;
pub mod ranking;
mod ruling;
mod seeds;
mod settings;
pub mod sweep;
pub mod synergy;
pub mod upkeep;
mod workspace;
mod wrong_call;

pub use folders::Folders;
pub use overview::Overview;
pub use privacy::Audience;
pub use queue::Queue;
pub use ruling::{
    Dismissing, Done, Edit, EditError, History, Prepared, RulingDraft, STOCK_REASONS, StoreKind,
};
pub use settings::{Flags, Ranking, Settings, SettingsError};
pub use workspace::{Workspace, WorkspaceError};
pub use wrong_call::WrongCall;
