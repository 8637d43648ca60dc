//! The tabs about overlap with built-ins: the queue of cases, and all rulings.
//!
//! `queue` lists each `case`, and `case_detail` describes it; `rulings` and `detail` do the same for what is decided.
//! `ruled` has the keys that both share. `ruling_form`, `amending`, `dismissing`, `citing` and `add_pair` are dialogs.

mod add_pair;
mod amending;
mod case;
mod case_detail;
mod citing;
mod compare;
mod detail;
mod dismissing;
mod drafting;
mod order;
mod outlook;
mod queue;
mod ruled;
mod ruling_form;
mod rulings;
mod scorer;
mod verdict_fields;

pub use queue::QueueTab;
pub use rulings::RulingsTab;
