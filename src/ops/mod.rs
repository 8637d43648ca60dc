//! What a user does, shared by the screen and the commands. Nothing here prints.
//!
//! Start at `settings`, and then `workspace`, to which many files here add methods. `audited` runs any audit on
//! a `Target`, and the files named after an audit gather its input. A change is planned as a `Prepared`, and
//! `Workspace::commit` lands it. `ruling/` makes rulings, while `rulings` sorts findings by those that exist.

pub mod accept;
pub mod apply;
mod audited;
pub mod budget;
pub mod cautions;
pub mod check;
mod checkout;
pub mod collisions;
mod config;
pub mod contest;
pub mod demo;
pub mod distribution;
mod folders;
mod forecast;
pub mod hosts;
mod installed;
pub mod inventory;
pub mod merge;
pub mod opening;
mod overview;
mod privacy;
mod queue;
pub mod ranking;
pub mod rename;
mod repeats;
pub mod reverify;
mod ruling;
mod rulings;
mod seeds;
pub mod self_check;
mod sentence;
mod settings;
mod setup;
mod severities;
pub mod sweep;
pub mod switch;
pub mod synergy;
mod target;
mod usage;
pub mod view;
mod workspace;
mod wrong_call;

pub use audited::Audited;
pub use checkout::Checkout;
pub use folders::Folders;
pub use installed::Installed;
pub use overview::{Detected, Overview};
pub use privacy::Audience;
pub use queue::Queue;
pub use ruling::{
    AddedText, Dismissing, Done, Edit, EditError, History, Prepared, RulingDraft, SHARED_TRIGGER,
    STOCK_REASONS, StoreKind, TextPreview,
};
pub use sentence::AddedSentence;
pub use settings::{Flags, Settings, SettingsError};
pub use setup::{Setup, Unanswered};
pub use target::{Part, Target};
pub use workspace::Workspace;
pub use wrong_call::WrongCall;
