//! The form that corrects any field of a verdict, without vouching for it anew.

use color_eyre::Result;
use jiff::civil::Date;

use super::verdict_fields::{self, Reach};
use super::{compare, drafting, outlook};
use crate::model::{Integration, Marker, Row, Tone};
use crate::ops::{Edit, RulingDraft};
use crate::sys::text;
use crate::tui::context::Context;
use crate::tui::dialogs::{Answer, Field, FieldId, Form, Values};

pub fn ask(row: Row, cx: &mut Context) {
    let pair = row.pair();
    let legal = Integration::legal(row.verdict, row.native.class, &row.native.markers);
    let start = RulingDraft { integration: Some(row.integration), ..RulingDraft::of(&row) };
    let mut fields = verdict_fields::all(&start, legal, Reach { ships: !cx.is_installed(), stays: true }, cx);
    let markers: Vec<String> = row.native.markers.iter().map(ToString::to_string).collect();
    let caveats = vec![Answer::new("no", ""), Answer::new("yes", "the model may never see the phrase")];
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
    let said = move |values: &Values| verdict_fields::read(values, start.clone(), legal);
    let foreseen = said.clone();
    let form = Form::new(title, fields, move |values, cx| {
        cx.propose(Edit::Amend(Box::new(amended(row.clone(), said(values), values)?)))
    });
    let form =
        form.about(compare::of(&pair, cx)).foreseeing(move |values, cx| outlook::of(&[foreseen(values)], cx));
    cx.open(form.drafted(drafting::of_correction(&pair), cx));
}

fn amended(mut row: Row, said: RulingDraft, values: &Values) -> Result<Row> {
    if values.text(FieldId::Evidence) != evidence_text(&row) {
        let lines = values.text(FieldId::Evidence).lines().map(str::trim);
        row.evidence = lines.filter(|line| !line.is_empty()).map(str::to_owned).collect();
    }
    row.native.markers = parse_markers(values.text(FieldId::Markers)).map_err(color_eyre::Report::msg)?;
    row.native.docs_markers.retain(|marker| row.native.markers.contains(marker));
    (row.reason, row.recheck.trigger, row.routing) = (said.reason, said.trigger, said.routing);
    (row.integration, row.no_bake) = (said.integration.unwrap_or(row.integration), said.no_bake);
    row.budget_caveat = values.text(FieldId::Caveat) == "yes";
    for (id, field) in [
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
