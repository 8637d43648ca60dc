//! What stands beside each bar.

use crate::audit::budget::rules::{ENTRY_OVER_CAP, LISTING_OVER_BUDGET};
use crate::audit::budget::{Budget, bar, outcome};
use crate::host::claude::listing::{Fate, ListingEntry};
use crate::model::{Doc, Phrase, Row, Tone};
use crate::ops::Workspace;
use crate::ops::{Audited, apply, sweep};
use crate::sys::text::thousands;
use crate::tui::action::Action;
use crate::tui::context::Context;

const WIDE: usize = 40;
const NARROW: usize = 14;

fn measured(size: usize, pending: usize, limit: usize) -> Phrase {
    let added = if pending > 0 { format!(" + {} to bake", thousands(pending)) } else { String::new() };
    bar(size, pending, limit, WIDE) + format!(" {}{added} of {}", thousands(size), thousands(limit))
}

pub fn listing(Audited { audit, findings, .. }: &Audited<Budget>, cx: &Context) -> Doc {
    let mut doc = audit.summary();
    // The summary has said what is wrong with the listing itself.
    for note in
        findings.open.iter().filter(|finding| ![LISTING_OVER_BUDGET, ENTRY_OVER_CAP].contains(finding.rule))
    {
        doc.hanging(Tone::Caution.of("! "), format!("{}: {}", note.name, note.detail));
    }
    if let Ok(Some(sweep)) = sweep::current(&cx.workspace) {
        doc.gap().heading(format!("Sweep: {}", sweep.tally()));
        for unit in &sweep.units {
            let note = Tone::Dim.of(unit.note.as_deref().unwrap_or_default());
            let state = Tone::Plain.of(unit.state).padded(8);
            doc.hanging(state, Tone::Ours.of(&unit.plugin) + " " + note);
        }
    }
    doc
}

pub fn plugin(budget: &Budget, name: &str, in_repository: bool, cx: &Context) -> Doc {
    let share = budget.shares().into_iter().find(|share| share.origin == name).unwrap_or_default();
    let mut doc = Doc::from(Tone::Ours.of(name));
    doc.text(measured(share.size, share.pending, budget.limits.budget()));
    if in_repository {
        doc.gap().heading("Rulings");
        let mut rows = apply::rows_of(&cx.workspace, name).peekable();
        if rows.peek().is_none() {
            doc.text(Tone::Dim.of("No row yet, so there is nothing to bake."));
        }
        for row in rows {
            let pair = Tone::Native.of(&row.native.name) + " → " + Tone::Ours.of(&row.component.name);
            doc.bullet(pair + ": " + standing(&cx.workspace, row));
        }
        if cx.session.unreleased.iter().any(|plugin| plugin == name) {
            let lead = Phrase::from("Its users get this session's edits only with a new version: ");
            doc.gap().text(lead + cx.key(Action::Bump));
        }
    }
    doc.gap().heading("Each entry against the cap");
    for (entry, fate) in budget.ours().into_iter().filter(|(entry, _)| entry.origin == name) {
        let size = format!(" {:>5} {} ", thousands(entry.length), entry.name);
        doc.line(bar(entry.length, entry.pending, budget.limits.cap, NARROW) + size + outcome(entry, fate));
    }
    doc
}

fn standing(workspace: &Workspace, row: &Row) -> Phrase {
    let missing: Vec<String> = workspace.missing_parts(row).iter().map(|piece| piece.to_string()).collect();
    match workspace.bake_refusal(row) {
        Some(why) => Tone::Dim.of(why),
        None if missing.is_empty() => Tone::Good.of("baked"),
        None => Tone::Caution.of(format_args!("waits for its {}", missing.join(" and "))),
    }
}

pub fn entry(budget: &Budget, entry: &ListingEntry, fate: Fate) -> Doc {
    let characters =
        |number: usize| if number > 0 { format!("{} characters", thousands(number)) } else { String::new() };
    let is_guess = fate == Fate::NameOnly && budget.is_estimate();
    let guess = if is_guess { " (an estimate: there is no usage data)" } else { "" };
    let mut doc = Doc::from(Tone::Ours.of(&entry.name));
    doc.text(measured(entry.length, entry.pending, budget.limits.cap)).gap();
    doc.field("Listed", outcome(entry, fate) + guess).field("Asks for", characters(budget.cost(entry)));
    doc.field("Baked", characters(Budget::baked(entry)));
    doc.fields("Recent use", (entry.priority > 0.0).then(|| format!("{:.1}", entry.priority)));
    doc.fields("File", entry.place().iter().map(ToString::to_string));
    doc
}
