//! The fields that hold a verdict's words, and how they are read back.

use crate::model::{Integration, Routing, Row};
use crate::ops::RulingDraft;
use crate::store::check_trigger;
use crate::tui::context::Context;
use crate::tui::dialogs::{Answer, Field, FieldId, Values, recent};

/// The answer that keeps a verdict out of its skill.
const NOTHING: &str = "nothing";

/// What a verdict's words can become in this component.
#[derive(Clone, Copy)]
pub struct Reach {
    /// Whether they can be written into it at all.
    pub ships: bool,
    /// Whether it keeps a job of its own.
    pub stays: bool,
}

/// The fields that would have no effect are there, but hidden.
pub fn all(start: &RulingDraft, legal: &[Integration], reach: Reach, cx: &Context) -> Vec<Field> {
    // What was said of the same built-in comes first, then the newest.
    let recall = |field: fn(&Row) -> Option<&String>| {
        let rows = cx.workspace.store.iter().flat_map(|store| store.rows());
        recent(rows.filter_map(|row| {
            Some(((row.native.name == start.pair.native, &row.recheck.verified), field(row)?))
        }))
    };
    let Routing { theirs, ours, writes } = start.routing.clone();
    let writes = writes.map_or("unknown", |writes| if writes { "yes" } else { "no" });
    let answers = [
        ("unknown", "whether it edits files"),
        ("yes", "your skill says it edits files"),
        ("no", "your skill says it only reads"),
    ];
    let ways = legal.iter().map(|&one| way(one)).chain([Answer::new(NOTHING, "only record it")]);
    let way = start.integration.map(|one| one.to_string()).unwrap_or_default();
    let Reach { ships, stays } = reach;
    vec![
        Field::reason(&start.reason, recall(|row| Some(&row.reason))).hint("Why, in a sentence"),
        Field::text(FieldId::Theirs, &theirs.unwrap_or_default())
            .hint("Optional, as in: a quick look at the open diff")
            .recall(recall(|row| row.routing.theirs.as_ref()))
            .when(move |_| ships),
        Field::text(FieldId::Ours, &ours.unwrap_or_default())
            .hint("Optional, as in: a review against our house rules")
            .recall(recall(|row| row.routing.ours.as_ref()))
            .when(move |_| ships && stays),
        Field::options(
            FieldId::Writes,
            answers.map(|(value, meaning)| Answer::new(value, meaning)).into(),
            writes,
        )
        .when(move |_| ships),
        Field::options(FieldId::Integration, ways.collect(), if start.no_bake { NOTHING } else { &way })
            .when(move |_| ships),
        Field::text(FieldId::Trigger, &start.trigger)
            .hint("An event that anyone can observe, such as a release")
            .check(|text| check_trigger(text).map_err(|why| why.to_string()))
            .recall(recall(|row| Some(&row.recheck.trigger))),
    ]
}

fn way(integration: Integration) -> Answer {
    let (label, meaning) = match integration {
        Integration::Route => ("line", "who does what"),
        Integration::Wrap => ("step", "yours runs it"),
        Integration::Suggest => ("tip", "for your users"),
    };
    Answer { label: label.to_owned(), ..Answer::new(integration, meaning) }
}

/// `start` with what the form says. A field that is hidden changes nothing, nor does a way that is not `legal`.
pub fn read(values: &Values, start: RulingDraft, legal: &[Integration]) -> RulingDraft {
    let text = |id, known| if values.has(id) { values.optional(id) } else { known };
    let writes =
        values.optional(FieldId::Writes).map(|answer| (answer != "unknown").then_some(answer == "yes"));
    let way = values.optional(FieldId::Integration);
    RulingDraft {
        reason: values.text(FieldId::Reason).to_owned(),
        trigger: values.text(FieldId::Trigger).to_owned(),
        routing: Routing {
            theirs: text(FieldId::Theirs, start.routing.theirs),
            ours: text(FieldId::Ours, start.routing.ours),
            writes: writes.unwrap_or(start.routing.writes),
        },
        no_bake: way.as_ref().map_or(start.no_bake, |way| way == NOTHING),
        integration: way
            .and_then(|way| way.parse().ok())
            .or(start.integration)
            .filter(|one| legal.contains(one)),
        ..start
    }
}
