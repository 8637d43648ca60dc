//! The tabs about native overlap: the queue, the rows due for recheck, and all rulings.

mod add_pair;
mod candidate;
mod citing;
mod compare;
mod dismissing;
mod order;

mod queue;
mod ruling;
mod ruling_form;
mod rulings;
mod scorer;

use super::Tab;

pub fn tabs() -> Vec<Box<dyn Tab>> {
    vec![
        Box::new(queue::QueueTab::default()),
        Box::new(rulings::RulingsTab::due()),
        Box::new(rulings::RulingsTab::all()),
    ]
}
