//! The review screen.
//!
//! Two threads take turns. The `event_loop` owns the terminal and does nothing that can be slow: it hands
//! each of the `events` to the `worker`, one at a time, and shows the frame that comes back, or `progress`
//! until it does. On the worker, `keymap` turns a key into an `Action`, `App` hands that to the top dialog
//! or the open tab, and `screen` draws what results. Tabs and dialogs reach the repository only through
//! `Context`. Work that the next key need not wait for goes to `jobs`.

mod action;
mod app;
mod changes;
mod context;
mod dialogs;
mod drafts;
mod event_loop;
mod events;
mod external;
mod frame;
mod git_commit;
mod jobs;
mod keymap;
mod paste;
mod pinning;
mod platform;
mod preview;
mod progress;
mod ranking;
mod renaming;
mod screen;
mod setup;
mod summary;
mod switching;
mod tabs;
mod terminal;
mod theme;
mod turn;
mod usage;
mod widgets;
mod worker;

pub use app::Wanted;
pub use event_loop::run;
