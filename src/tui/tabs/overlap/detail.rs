//! A verdict or a dismissal in full.

use super::compare;
use crate::audit::overlap::PairSide;
use crate::audit::overlap::recheck::SideChange;
use crate::bake::BakedPart;
use crate::model::{Dismissal, Doc, Phrase, Row, Tone};
use crate::tui::context::Context;

/// A row that is due opens with its trigger, then old against new.
pub fn of_row(row: &Row, changes: &[SideChange], unchecked: &[PairSide], cx: &Context) -> Doc {
    let pair = row.pair();
    let mut doc = Doc::from(compare::title(&pair));
    if !changes.is_empty() {
        doc.field("Look again when", Tone::Strong.of(&row.recheck.trigger)).append(compare::changes(changes));
        doc.gap().text(Tone::Dim.of("Whether that has happened is your call.")).heading("The ruling");
    }
    doc.field("Verdict", Tone::Strong.of(row.verdict) + meaning(row.verdict.meaning()));
    doc.fields("Retired", row.retired.map(|date| format!("on {date}; the component may be deleted")));
    doc.field("Reason", &row.reason);
    let against = cx.workspace.use_of(&pair).and_then(|used| used.against(row.verdict));
    doc.fields("Use says otherwise", against.map(|facts| Tone::Caution.of(facts)));
    if changes.is_empty() {
        doc.field("Look again when", &row.recheck.trigger);
    }
    doc.field("Verified", Phrase::from(&row.recheck.verified) + standing(unchecked));
    if !cx.is_installed() {
        add_baking(&mut doc, row);
    }
    doc.heading("Both sides today").append(compare::of(&pair, cx)).gap();
    let seen = &row.observation;
    doc.field("Observed", format!("{}, {}: {}", seen.date, seen.class, seen.detail));
    doc.fields("Evidence", &row.evidence);
    doc
}

fn add_baking(doc: &mut Doc, row: &Row) {
    doc.field("Integration", Tone::Plain.of(row.integration) + meaning(row.integration.meaning()));
    doc.fields("Built-in is for", &row.routing.theirs).fields("Yours is for", &row.routing.ours);
    doc.field("Built-in writes", row.routing.writes.map_or("", |writes| if writes { "yes" } else { "no" }));
    let written = if row.no_bake { "nothing, as you asked".to_owned() } else { BakedPart::listed(row) };
    doc.field("In your skill", written);
    doc.field(
        "Caveat",
        if row.budget_caveat { "the model may never see the phrase in the description" } else { "" },
    );
}

fn meaning(meaning: &str) -> Phrase {
    Tone::Dim.of(format_args!(": {meaning}"))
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
        [PairSide::Native] => "the built-in's text is",
        [PairSide::Component] => "your text is",
        _ => "both texts are",
    };
    Tone::Dim.of(format_args!("; {which} unchecked, with nothing of the same source to compare"))
}
