//! Looks a claim up in the Claude Code docs, and adds the line found to a row's evidence.

use std::sync::Arc;

use color_eyre::Result;
use color_eyre::eyre::{OptionExt, ensure};

use super::compare;
use crate::model::{Pair, Tone};
use crate::ops::Edit;
use crate::ops::inventory::{Citation, upstream};
use crate::tui::context::Context;
use crate::tui::dialogs::{Choice, Field, FieldId, Form, Picker};

pub fn ask(pair: Pair, cx: &mut Context) {
    let fields = vec![
        Field::text(FieldId::Page, "commands").required(),
        Field::text(FieldId::Words, &format!("/{}", pair.native)).required(),
    ];
    let title = Tone::Heading.of("Cite the docs for ") + compare::title(&pair);
    let form = Form::new(title, fields, move |values, cx| {
        let (settings, pair) = (Arc::clone(&cx.workspace.settings), pair.clone());
        let [page, words] = [FieldId::Page, FieldId::Words].map(|id| values.text(id).to_owned());
        let fetch = move |_: &_| {
            let citation = upstream(&settings, &page, Some(&words))?;
            let address = &citation.page.address;
            ensure!(!citation.quotes.is_empty(), "no line of {address} holds `{words}`; try fewer words");
            Ok(citation)
        };
        cx.spawn_then("Fetching the docs", fetch, move |citation, cx| {
            pick(pair, citation, cx);
            Ok(())
        });
        Ok(())
    });
    cx.open(form.verb("fetch the page"));
}

fn pick(pair: Pair, citation: Citation, cx: &mut Context) {
    let lines =
        citation.quotes.into_iter().map(|quote| Choice::new(&quote.text, quote.evidence).about(quote.text));
    let title = format!("Cite a line of {}", citation.page.address);
    cx.open(Picker::new(title, lines.collect(), move |line, cx| cite(&pair, line, cx)));
}

fn cite(pair: &Pair, line: &str, cx: &mut Context) -> Result<()> {
    let mut row = cx.row(pair).ok_or_eyre("the ruling has gone meanwhile")?.clone();
    row.evidence.push(line.to_owned());
    cx.propose(Edit::Amend(Box::new(row)))
}
