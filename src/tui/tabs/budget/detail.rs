//! What stands beside each bar.

use super::measured::Measured;
use crate::audit::budget::rules::{ENTRY_OVER_CAP, LISTING_OVER_BUDGET, SMALL_WINDOW, STALE_BUDGET_CAVEAT};
use crate::audit::budget::{Budget, Saving, bar, outcome};
use crate::bake::Skip;
use crate::host::claude::listing::{Fate, ListingEntry};
use crate::model::{Doc, Phrase, Row, Tone};
use crate::ops::{Audited, apply, sweep};
use crate::sys::text::{self, thousands};
use crate::tui::action::Action;
use crate::tui::context::Context;

const WIDE: usize = 40;
const NARROW: usize = 14;
const WHAT_IT_IS: &str = "Claude Code gives the model a listing of every skill's description. Past its budget, \
    some skills are listed by name only.";

pub fn together(measured: &Measured) -> Doc {
    let mut doc = Doc::from(match measured.is_repository {
        true => {
            "Only someone who installed every plugin of this repository would get this listing.".to_owned()
        }
        false => format!("This is {}.", measured.together.audit.subject),
    });
    doc.append(measured.together.audit.as_one_listing()).append(notes(&measured.together));
    doc.gap().text(Tone::Dim.of(WHAT_IT_IS));
    doc
}

/// The summary has said what is wrong with the listing itself.
fn notes(Audited { findings, .. }: &Audited<Budget>) -> Doc {
    let mut doc = Doc::new();
    for note in findings.open.iter().filter(|one| ![LISTING_OVER_BUDGET, ENTRY_OVER_CAP].contains(one.rule)) {
        let said = match note.rule {
            rule if *rule == SMALL_WINDOW => note.detail.clone(),
            rule if *rule == STALE_BUDGET_CAVEAT => format!("{} {}", note.detail, note.fix),
            _ => format!("{}: {}", note.name, note.detail),
        };
        doc.hanging(Tone::Caution.of("! "), said);
    }
    doc
}

pub fn saving(saving: &Saving, cx: &Context) -> Doc {
    let mut doc = saving.doc();
    doc.gap().text(cx.key(Action::Switch) + " turns it off, once you have seen the diff.");
    doc.gap().paragraphs(cx.workspace.usage.iter().map(|usage| Tone::Dim.of(usage.summary())));
    doc
}

pub fn plugin(measured: &Measured, name: &str, cx: &Context) -> Doc {
    let Some(budget) = measured.alone.get(name) else { return Doc::new() };
    let mut doc = if measured.is_repository { rulings(name, cx) } else { Doc::new() };
    doc.gap().text(Tone::Ours.of(name) + Tone::Dim.of(", for someone who installs nothing else"));
    doc.append(budget.summary());
    if measured.is_repository {
        // With one plugin there is no total to say these.
        if measured.alone.len() == 1 {
            doc.append(notes(&measured.together));
        }
        doc.append(sweep_so_far(cx));
    }
    doc.gap().heading(format!("Each description, of at most {} characters", thousands(budget.limits.cap)));
    for (entry, fate) in budget.ours() {
        let size = format!(" {:>5} {} ", thousands(entry.length), entry.name);
        doc.line(bar(entry.length, entry.pending, budget.limits.cap, NARROW) + size + outcome(entry, fate));
    }
    doc.gap().text(Tone::Dim.of(WHAT_IT_IS));
    doc
}

fn rulings(plugin: &str, cx: &Context) -> Doc {
    let mut doc = Doc::new();
    doc.section("Rulings", |doc| {
        for row in apply::rows_of(&cx.workspace, plugin) {
            let pair = Tone::Ours.of(&row.component.name) + " → " + Tone::Native.of(&row.native.name);
            doc.bullet(pair + ": " + standing(row, cx));
        }
        doc
    });
    if cx.session.unreleased.iter().any(|owed| owed == plugin) {
        let lead = Tone::Caution.of("Its skills have changed since its last version. ");
        doc.text(lead + cx.key(Action::Bump) + " bumps it, so that its users get the change.");
    }
    doc
}

fn standing(row: &Row, cx: &Context) -> Phrase {
    let missing = cx.workspace.writable_parts(row);
    match cx.workspace.bake_refusal(row) {
        _ if !missing.is_empty() => Tone::Caution.of(format_args!("still to write: {}", text::list(missing))),
        _ if row.baked.any() => Tone::Good.of("written into the skill"),
        Some(Skip::Never) | None => Tone::Dim.of("only recorded"),
        Some(why) => Tone::Dim.of(why),
    }
}

pub fn sweep_so_far(cx: &Context) -> Doc {
    let mut doc = Doc::new();
    let Ok(Some(sweep)) = sweep::current(&cx.workspace) else { return doc };
    doc.gap().heading(format!("Sweep: {}", sweep.tally()));
    for unit in &sweep.units {
        let note = Tone::Dim.of(unit.note.as_deref().unwrap_or_default());
        doc.hanging(Tone::Plain.of(unit.state).padded(8), Tone::Ours.of(&unit.plugin) + " " + note);
    }
    doc
}

pub fn entry(budget: &Budget, entry: &ListingEntry, fate: Fate) -> Doc {
    let characters =
        |number: usize| if number > 0 { format!("{} characters", thousands(number)) } else { String::new() };
    let is_guess = fate == Fate::NameOnly && budget.is_estimate();
    let guess = if is_guess { " (an estimate: there is no usage data)" } else { "" };
    let (ListingEntry { length, pending, .. }, cap) = (entry, budget.limits.cap);
    let mut doc = Doc::from(Tone::Ours.of(&entry.name));
    doc.text(bar(*length, *pending, cap, WIDE) + format!(" {} of {}", thousands(*length), thousands(cap)))
        .gap();
    doc.field("Listed", outcome(entry, fate) + guess).field("Asks for", characters(budget.cost(entry)));
    doc.field("Added by rulings", characters(Budget::baked(entry)))
        .field("Still to add", characters(*pending));
    doc.fields("Recent use", (entry.priority > 0.0).then(|| format!("{:.1}", entry.priority)));
    doc.fields("File", entry.place().iter().map(ToString::to_string));
    doc
}
