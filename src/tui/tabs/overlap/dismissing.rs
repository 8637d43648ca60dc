//! A dismissal in three keys: the action, a reason's digit, and yes.

use color_eyre::Result;

use super::{compare, drafting};
use crate::model::{Dismissal, Doc, Pair, Tone};
use crate::ops::{Dismissing, Edit, STOCK_REASONS};
use crate::sys::text;
use crate::tui::context::Context;
use crate::tui::dialogs::{Field, FieldId, Form, Menu, Shortcut, recent};

/// `pairs` is never empty.
pub fn ask(pairs: Vec<Pair>, subject: Doc, cx: &mut Context) {
    // The stock reasons come first, so that their digits never move.
    let stock = STOCK_REASONS.iter().map(|&reason| (reason.to_owned(), ""));
    let reasons = stock.chain(own_reasons(cx).into_iter().map(|reason| (reason, "recent")));
    let numbered = ('1'..='9').zip(reasons).map(|(key, (reason, note))| Shortcut {
        key,
        label: reason.clone(),
        note,
        value: Some(reason),
    });
    let note =
        if pairs.iter().any(|pair| cx.drafts.has(&drafting::of_dismissal(pair))) { "draft" } else { "" };
    let own = Shortcut { key: 'e', label: "Write another reason".to_owned(), note, value: None };

    let what = match pairs.iter().all(|pair| pair.component == pairs[0].component) {
        true => text::list_first(3, pairs.iter().map(|pair| &pair.native)),
        false => text::count(pairs.len(), "pair"),
    };
    let title = Tone::Heading.of(format_args!("Dismiss {what}")) + Tone::Dim.of(": why is it no overlap?");
    let options = numbered.chain([own]).collect();
    let menu = Menu::new(title, subject.clone(), options, move |reason, cx| match reason {
        Some(reason) => propose(&pairs, reason, cx),
        None => {
            write_reason(pairs.clone(), subject.clone(), cx);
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
    cx.open(form.about(compare::of(&pair, cx)).drafted(drafting::of_correction(&pair), cx));
}

fn write_reason(pairs: Vec<Pair>, subject: Doc, cx: &mut Context) {
    let draft = drafting::of_dismissal(
        pairs.iter().find(|pair| cx.drafts.has(&drafting::of_dismissal(pair))).unwrap_or(&pairs[0]),
    );
    let title = Tone::Heading.of("dismiss") + Tone::Dim.of(": no overlap");
    let form = Form::new(title, vec![reason_field("", cx)], move |values, cx| {
        propose(&pairs, values.text(FieldId::Reason), cx)
    });
    cx.open(form.about(subject).drafted(draft, cx));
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
        let drafts = pairs.iter().flat_map(|pair| [drafting::of_dismissal(pair), drafting::of_verdict(pair)]);
        drafts.for_each(|name| cx.drafts.spend(&name, cx.history.last_step()));
        Ok(())
    })
}

fn reason_field(initial: &str, cx: &Context) -> Field {
    Field::reason(initial, reasons(cx)).hint("Why these two do different jobs")
}

/// The reasons to recall: a person's own, then the stock ones.
pub fn reasons(cx: &Context) -> Vec<String> {
    own_reasons(cx).into_iter().chain(STOCK_REASONS.map(str::to_owned)).collect()
}

/// This session's first, since the store dates a dismissal only to the day.
fn own_reasons(cx: &Context) -> Vec<String> {
    let stored = cx.workspace.store.iter().flat_map(|store| store.dismissals());
    let stored = stored.map(|one| ((0, one.date.as_str()), &one.reason));
    let just_used = cx.session.reasons.iter().zip(1..).map(|(reason, turn)| ((turn, ""), reason));
    recent(stored.chain(just_used).filter(|(_, reason)| !STOCK_REASONS.contains(&reason.as_str())))
}
