//! The tabs about native overlap: the queue, the rows due for recheck, and all rulings.

mod add_pair;
mod citing;
mod compare;
mod detail;
mod dismissing;
mod order;

mod queue;
mod ruling_form;
mod rulings;
mod scorer;

pub use queue::QueueTab;
pub use rulings::RulingsTab;
