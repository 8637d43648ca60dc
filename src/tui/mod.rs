//! The review screen.
//!
//! One synchronous loop: `events` wakes it, `keymap` turns a key into an `Action`, `App` hands that
//! to the top dialog or the open tab, and `screen` draws what results. Tabs and dialogs reach the
//! repository only through `Context`, and slow work goes to `jobs`. Whatever else keeps
//! the loop from drawing, the `watchdog` shows that it is at work.

mod action;
mod app;
mod changes;
mod context;
mod dialogs;
mod drafts;
mod event_loop;
mod events;
mod external;
mod git_commit;
mod jobs;
mod keymap;
mod paste;
mod pinning;
mod platform;
mod preview;
mod ranking;
mod renaming;
mod screen;
mod setup;
mod switching;
mod tabs;
mod terminal;
mod theme;
mod usage;
mod watchdog;
mod widgets;

pub use app::Wanted;
pub use event_loop::run;
