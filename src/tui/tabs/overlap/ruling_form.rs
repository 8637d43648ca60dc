//! The form for a verdict, and the one that edits every field of a row.

use color_eyre::Result;
use jiff::civil::Date;

use super::compare;
use crate::model::{Class, Doc, Integration, Marker, Pair, Routing, Row, Tone, Verdict};
use crate::ops::{Edit, RulingDraft};
use crate::store::check_trigger;
use crate::sys::text;
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::dialogs::{Field, FieldId, Form, Values, recent};
use crate::tui::tabs::Offer;

pub fn draft_name(pair: &Pair) -> String {
    format!("rule {pair} {}", pair.class)
}

/// A verdict on both sides as they are today, starting from the pair's row if it has one.
pub fn rule(pair: &Pair, verdict: Verdict, subject: Doc, cx: &mut Context) {
    if !pair.allows(verdict) {
        return cx
            .say(Tone::Caution.of("A session-provided skill can only be ruled defer: no build shows it."));
    }
    let row = cx.row(pair);
    let start = RulingDraft {
        verdict,
        integration: row.map(|row| row.integration),
        ..row.map_or_else(|| RulingDraft::new(pair.clone(), verdict), RulingDraft::of)
    };
    let legal = match (cx.workspace.resolver().surface(pair), row) {
        (Some(surface), _) => Integration::legal(verdict, surface.class, &surface.markers),
        (None, row) => Integration::legal(verdict, pair.class, row.map_or(&[], |row| &row.native.markers)),
    };
    let mut fields = verdict_fields(&start, legal, cx);
    if pair.class == Class::MarketplacePlugin && row.is_none() {
        fields
            .push(Field::text(FieldId::Commit, "").hint("The commit of the plugin that you read").required());
    }
    let title = Tone::Heading.of(verdict) + Tone::Dim.of(format_args!(": {}", verdict.meaning()));
    let form = Form::new(title, fields, move |values, cx| {
        cx.propose(Edit::Rule(Box::new(RulingDraft {
            reason: values.text(FieldId::Reason).to_owned(),
            trigger: values.text(FieldId::Trigger).to_owned(),
            integration: Some(values.parsed(FieldId::Integration)?),
            routing: routing(values),
            upstream_commit: values.optional(FieldId::Commit),
            ..start.clone()
        })))
    });
    cx.open(form.about(subject).drafted(draft_name(pair), cx));
}

/// Corrects a row without vouching for it anew.
pub fn amend(row: Row, cx: &mut Context) {
    let pair = row.pair();
    let legal = Integration::legal(row.verdict, row.native.class, &row.native.markers);
    let start = RulingDraft { integration: Some(row.integration), ..RulingDraft::of(&row) };
    let mut fields = verdict_fields(&start, legal, cx);
    let markers: Vec<String> = row.native.markers.iter().map(ToString::to_string).collect();
    let caveats = options(&[("no", ""), ("yes", "the listing budget may cut our baked text")]);
    fields.extend([
        Field::text(FieldId::Evidence, &evidence_text(&row)).multiline().required(),
        Field::text(FieldId::Markers, &markers.join(" "))
            .hint("None")
            .check(|text| parse_markers(text).map(drop)),
        Field::text(FieldId::Observed, &row.observation.detail).required(),
        date_field(FieldId::ObservedOn, &row.observation.date),
        date_field(FieldId::VerifiedOn, &row.recheck.verified),
        Field::options(FieldId::Caveat, caveats, if row.budget_caveat { "yes" } else { "no" }),
    ]);
    let title =
        Tone::Heading.of("Edit ") + compare::title(&pair) + Tone::Dim.of(format_args!(" · {}", row.verdict));
    let form = Form::new(title, fields, move |values, cx| {
        cx.propose(Edit::Amend(Box::new(amended(row.clone(), values)?)))
    });
    cx.open(form.about(compare::of(&pair, cx)).drafted(format!("amend {pair} {}", pair.class), cx));
}

fn amended(mut row: Row, values: &Values) -> Result<Row> {
    if values.text(FieldId::Evidence) != evidence_text(&row) {
        let lines = values.text(FieldId::Evidence).lines().map(str::trim);
        row.evidence = lines.filter(|line| !line.is_empty()).map(str::to_owned).collect();
    }
    row.native.markers = parse_markers(values.text(FieldId::Markers)).map_err(color_eyre::Report::msg)?;
    row.native.docs_markers.retain(|marker| row.native.markers.contains(marker));
    (row.integration, row.routing) = (values.parsed(FieldId::Integration)?, routing(values));
    row.budget_caveat = values.text(FieldId::Caveat) == "yes";
    for (id, field) in [
        (FieldId::Reason, &mut row.reason),
        (FieldId::Trigger, &mut row.recheck.trigger),
        (FieldId::Observed, &mut row.observation.detail),
        (FieldId::ObservedOn, &mut row.observation.date),
        (FieldId::VerifiedOn, &mut row.recheck.verified),
    ] {
        values.text(id).clone_into(field);
    }
    Ok(row)
}

fn evidence_text(row: &Row) -> String {
    row.evidence.iter().map(|line| text::one_line(line)).collect::<Vec<_>>().join("\n")
}

fn verdict_fields(start: &RulingDraft, legal: &[Integration], cx: &Context) -> Vec<Field> {
    // What was said of the same surface comes first, then the newest.
    let recall = |field: fn(&Row) -> Option<&String>| {
        let rows = cx.workspace.store.iter().flat_map(|store| store.rows());
        recent(rows.filter_map(|row| {
            Some(((row.native.name == start.pair.native, &row.recheck.verified), field(row)?))
        }))
    };
    let Routing { theirs, ours, writes } = start.routing.clone();
    let integrations = legal.iter().map(|one| (one.to_string(), one.meaning().to_owned())).collect();
    let integration = start.integration.map(|one| one.to_string()).unwrap_or_default();
    let writes = writes.map_or("unknown", |writes| if writes { "yes" } else { "no" });
    let answers = options(&[("unknown", ""), ("yes", "it changes files"), ("no", "it only reads")]);
    vec![
        Field::reason(&start.reason, recall(|row| Some(&row.reason))),
        Field::text(FieldId::Trigger, &start.trigger)
            .hint("An event that anyone can observe, which reopens this")
            .check(|text| check_trigger(text).map_err(|why| why.to_string()))
            .recall(recall(|row| Some(&row.recheck.trigger))),
        Field::options(FieldId::Integration, integrations, &integration),
        Field::text(FieldId::Theirs, &theirs.unwrap_or_default())
            .hint("Optional, as in: a quick look at the open diff")
            .recall(recall(|row| row.routing.theirs.as_ref())),
        Field::text(FieldId::Ours, &ours.unwrap_or_default())
            .hint("Optional, as in: a review against our house rules")
            .recall(recall(|row| row.routing.ours.as_ref())),
        Field::options(FieldId::Writes, answers, writes),
    ]
}

fn routing(values: &Values) -> Routing {
    let answer = values.text(FieldId::Writes);
    let writes = (answer != "unknown").then_some(answer == "yes");
    Routing { theirs: values.optional(FieldId::Theirs), ours: values.optional(FieldId::Ours), writes }
}

fn options(named: &[(&str, &str)]) -> Vec<(String, String)> {
    named.iter().map(|&(name, meaning)| (name.to_owned(), meaning.to_owned())).collect()
}

fn date_field(id: FieldId, stored: &str) -> Field {
    let kept = stored.to_owned();
    Field::text(id, stored).check(move |text| {
        let fine = text == kept || text.parse::<Date>().is_ok_and(|date| date.to_string() == text);
        if fine { Ok(()) } else { Err("Write the date as YYYY-MM-DD.".to_owned()) }
    })
}

fn parse_markers(text: &str) -> Result<Vec<Marker>, String> {
    let unknown =
        |word: &str| format!("`{word}` is no marker; use hidden, gated or model-invocation-disabled.");
    let words = text.split([' ', ',']).filter(|word| !word.is_empty());
    words.map(|word| word.parse().map_err(|_| unknown(word))).collect()
}

/// The verdicts and dismissal, as they stand below the panes.
pub fn offers() -> Vec<Offer> {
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
