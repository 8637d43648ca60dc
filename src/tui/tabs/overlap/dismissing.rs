//! A dismissal in three keys: the action, a reason's digit, and yes.

use color_eyre::Result;

use super::compare;
use crate::model::{Dismissal, Doc, Pair, Tone};
use crate::ops::{Dismissing, Edit, STOCK_REASONS};
use crate::sys::text;
use crate::tui::context::Context;
use crate::tui::dialogs::{Field, FieldId, Form, Menu, Shortcut, recent};

pub fn draft_name(pair: &Pair) -> String {
    format!("dismiss {pair} {}", pair.class)
}

pub fn ask(pairs: Vec<Pair>, cx: &mut Context) {
    // The stock reasons come first, so that their digits never move.
    let stock = STOCK_REASONS.iter().map(|&reason| (reason.to_owned(), ""));
    let reasons = stock.chain(own_reasons(cx).into_iter().map(|reason| (reason, "recent")));
    let numbered = ('1'..='9').zip(reasons).map(|(key, (reason, note))| Shortcut {
        key,
        label: reason.clone(),
        note,
        value: Some(reason),
    });
    let note = if pairs.first().is_some_and(|pair| cx.drafts.has(&draft_name(pair))) { "draft" } else { "" };
    let own = Shortcut { key: 'e', label: "Write another reason".to_owned(), note, value: None };

    let title = Tone::Heading.of(format_args!("Dismiss {}", text::count(pairs.len(), "pair")))
        + Tone::Dim.of(": why is it no overlap?");
    let options = numbered.chain([own]).collect();
    let menu = Menu::new(title, subject(&pairs, cx), options, move |reason, cx| match reason {
        Some(reason) => propose(&pairs, reason, cx),
        None => {
            write_reason(pairs.clone(), cx);
            Ok(())
        }
    });
    cx.open(menu);
}

pub fn amend(dismissal: Dismissal, cx: &mut Context) {
    let pair = dismissal.pair();
    let title = Tone::Heading.of("Edit the dismissal of ") + compare::title(&pair);
    let form = Form::new(title, vec![reason_field(&dismissal.reason, cx)], move |values, cx| {
        let reason = values.text(FieldId::Reason).to_owned();
        cx.propose(Edit::AmendDismissal(Box::new(Dismissal { reason, ..dismissal.clone() })))
    });
    cx.open(form.about(compare::of(&pair, cx)).drafted(format!("amend {pair} {}", pair.class), cx));
}

fn write_reason(pairs: Vec<Pair>, cx: &mut Context) {
    let (about, draft) = (subject(&pairs, cx), pairs.first().map(draft_name).unwrap_or_default());
    let title = Tone::Heading.of("dismiss") + Tone::Dim.of(": no overlap");
    let form = Form::new(title, vec![reason_field("", cx)], move |values, cx| {
        propose(&pairs, values.text(FieldId::Reason), cx)
    });
    cx.open(form.about(about).drafted(draft, cx));
}

fn propose(pairs: &[Pair], reason: &str, cx: &mut Context) -> Result<()> {
    let mut preface = if pairs.len() > 1 { compare::listed(pairs) } else { Doc::new() };
    preface.gap().field("Reason", reason);
    let (pairs, reason) = (pairs.to_vec(), reason.to_owned());
    let edit =
        Edit::Dismiss(Dismissing { pairs: pairs.clone(), reason: reason.clone(), ..Dismissing::default() });
    cx.propose_then(edit, preface, move |cx| {
        cx.session.reasons.push(reason.clone());
        // Whatever was half-written about these pairs has been overtaken.
        let drafts = pairs.iter().flat_map(|pair| [draft_name(pair), super::ruling_form::draft_name(pair)]);
        drafts.for_each(|name| cx.drafts.discard(&name));
        Ok(())
    })
}

fn reason_field(initial: &str, cx: &Context) -> Field {
    let earlier = own_reasons(cx).into_iter().chain(STOCK_REASONS.map(str::to_owned)).collect();
    Field::reason(initial, earlier).hint("Why these two do different jobs")
}

/// This session's first, since the store dates a dismissal only to the day.
fn own_reasons(cx: &Context) -> Vec<String> {
    let stored = cx.workspace.store.iter().flat_map(|store| store.dismissals());
    let stored = stored.map(|one| ((0, one.date.as_str()), &one.reason));
    let just_used = cx.session.reasons.iter().zip(1..).map(|(reason, turn)| ((turn, ""), reason));
    recent(stored.chain(just_used).filter(|(_, reason)| !STOCK_REASONS.contains(&reason.as_str())))
}

fn subject(pairs: &[Pair], cx: &Context) -> Doc {
    match pairs {
        [one] => compare::of(one, cx),
        all => compare::listed(all),
    }
}
