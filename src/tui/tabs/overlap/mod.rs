//! The tabs about native overlap: the queue, the rows due for recheck, all rulings, and the self-check.

mod add_pair;
mod candidate;
mod citing;
mod compare;
mod dismissing;
mod order;
mod problems;
mod queue;
mod ruling;
mod ruling_form;
mod rulings;
mod scorer;

pub use compare::reworded;

use super::Tab;

pub fn tabs() -> Vec<Box<dyn Tab>> {
    vec![
        Box::new(queue::QueueTab::default()),
        Box::new(rulings::RulingsTab::due()),
        Box::new(rulings::RulingsTab::all()),
        Box::new(problems::ProblemsTab::default()),
    ]
}
