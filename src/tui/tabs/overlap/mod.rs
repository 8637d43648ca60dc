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

pub use compare::reworded;

use super::{Offer, Tab, Wanted};
use crate::model::{Pair, Verdict};
use crate::tui::action::Action;
use crate::tui::context::Context;

pub fn tabs() -> Vec<Box<dyn Tab>> {
    vec![
        Box::new(queue::QueueTab::default()),
        Box::new(rulings::RulingsTab::due()),
        Box::new(rulings::RulingsTab::all()),
        Box::new(problems::ProblemsTab::default()),
    ]
}

/// The one pair that `wanted` names, as the store has it or as detection would.
pub fn find(wanted: &Wanted, cx: &Context) -> Option<Pair> {
    let (native, component) = (wanted.native.as_deref()?, wanted.component.as_deref()?);
    let workspace = &cx.workspace;
    let rows = workspace.store.iter().flat_map(|store| store.rows()).map(|row| row.pair());
    let seeds = workspace.seeds.iter().map(|seed| seed.pair.clone());
    let labelled = workspace.fleet.components.iter().find(|one| one.id.label() == component);
    let ours = labelled.or_else(|| workspace.fleet.lookup(component, None).ok());
    let detected = workspace.inventory.resolve(native, None).zip(ours);
    let detected = detected.map(|(surface, ours)| Pair {
        native: surface.name.clone(),
        component: ours.id.clone(),
        class: surface.class,
    });
    let named = |pair: &Pair| pair.native == native && pair.component.label() == component;
    rows.chain(seeds).find(named).or(detected)
}

fn offers() -> Vec<Offer> {
    let verdict = |action: Action| {
        let verdict = action.verdict()?;
        let brief = match verdict {
            Verdict::PreferNative => "use theirs",
            Verdict::PreferOurs => "use ours",
            Verdict::Complementary => "keep both",
            Verdict::Superseded => "retire ours",
            Verdict::Defer => "not sure yet",
        };
        Some(Offer { action, name: verdict.to_string(), brief, meaning: verdict.meaning() })
    };
    let dismiss = Offer {
        action: Action::Dismiss,
        name: "dismiss".into(),
        brief: "no overlap",
        meaning: "no overlap; they only sound alike",
    };
    Action::VERDICTS.into_iter().filter_map(verdict).chain([dismiss]).collect()
}
