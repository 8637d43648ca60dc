//! A row or a dismissal in full.

use super::compare;
use crate::audit::overlap::PairSide;
use crate::audit::overlap::recheck::SideChange;
use crate::model::{Dismissal, Doc, Phrase, Row, Tone};
use crate::tui::context::Context;

/// A row that is due opens with its trigger, then old against new.
pub fn of_row(row: &Row, changes: &[SideChange], unchecked: &[PairSide], cx: &Context) -> Doc {
    let pair = row.pair();
    let mut doc = Doc::from(compare::title(&pair));
    if !changes.is_empty() {
        doc.field("Trigger", Tone::Strong.of(&row.recheck.trigger)).append(compare::changes(changes));
        doc.gap().text(Tone::Dim.of("Whether the trigger fired is your call.")).heading("The ruling");
    }
    doc.field(
        "Verdict",
        Tone::Strong.of(row.verdict) + Tone::Dim.of(format_args!(": {}", row.verdict.meaning())),
    );
    doc.field(
        "Retired",
        row.retired.map(|date| format!("on {date}; the component may be deleted")).unwrap_or_default(),
    );
    doc.field("Reason", &row.reason);
    if changes.is_empty() {
        doc.field("Trigger", &row.recheck.trigger);
    }
    doc.field("Verified", Phrase::from(&row.recheck.verified) + standing(unchecked));
    doc.field(
        "Integration",
        Phrase::from(row.integration.to_string())
            + Tone::Dim.of(format_args!(": {}", row.integration.meaning())),
    );
    doc.field("Theirs is for", row.routing.theirs.clone().unwrap_or_default());
    doc.field("Ours is for", row.routing.ours.clone().unwrap_or_default());
    doc.field("Theirs writes", row.routing.writes.map_or("", |writes| if writes { "yes" } else { "no" }));
    doc.field("Baked", baked(row));
    doc.field("Caveat", if row.budget_caveat { "the listing budget may cut the baked text" } else { "" });
    doc.heading("Both sides today").append(compare::of(&pair, cx)).gap();
    doc.field(
        "Observed",
        format!("{}, {}: {}", row.observation.date, row.observation.class, row.observation.detail),
    );
    doc.fields("Evidence", &row.evidence);
    doc
}

pub fn of_dismissal(dismissal: &Dismissal, changes: &[SideChange], cx: &Context) -> Doc {
    let pair = dismissal.pair();
    let mut doc = Doc::from(compare::title(&pair));
    doc.field("Dismissed", format!("on {}, as of Claude Code {}", dismissal.date, dismissal.as_of));
    doc.field("Reason", &dismissal.reason).gap().append(compare::changes(changes));
    doc.heading("Both sides today").append(compare::of(&pair, cx));
    doc
}

fn standing(unchecked: &[PairSide]) -> Phrase {
    let which = match unchecked {
        [] => return Phrase::default(),
        [PairSide::Native] => "their text is",
        [PairSide::Component] => "our text is",
        _ => "both texts are",
    };
    Tone::Dim.of(format_args!("; {which} unchecked, with nothing of the same source to compare"))
}

fn baked(row: &Row) -> String {
    let pieces = [
        (row.baked.description_phrase, "description phrase"),
        (row.baked.boundary_section, "Boundary section"),
        (row.baked.native_step, "Native step"),
        (row.baked.suggest_sentence, "suggest sentence"),
    ];
    pieces.into_iter().filter_map(|(there, piece)| there.then_some(piece)).collect::<Vec<_>>().join(", ")
}
