//! What a person can do to rulings already made, in the queue and among the rulings alike.

use color_eyre::Result;

use super::{add_pair, amending, compare, dismissing};
use crate::audit::overlap::recheck::{RulingStatus, SideChange};
use crate::model::{Doc, Pair, Tone};
use crate::ops::Edit;
use crate::sys::text;
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::dialogs::{Menu, Picker, Shortcut};
use crate::tui::tabs::Offer;

/// What `act` takes.
pub const ACTIONS: &[Action] =
    &[Action::Edit, Action::Reopen, Action::Delete, Action::Repoint, Action::Retire];

/// `own` are the rulings on the selected line, all of one component. `chosen` are those on the marked lines.
pub fn act(action: Action, own: &[&RulingStatus], chosen: Vec<Pair>, cx: &mut Context) -> Result<()> {
    let one = match action {
        Action::Delete => return propose_for(chosen, Edit::Delete, cx),
        Action::Repoint => return repoint(own, cx),
        Action::Edit => edit,
        Action::Reopen => reopen,
        Action::Retire => |pair: &Pair, cx: &mut Context| cx.propose(Edit::Retire(pair.clone())),
        _ => return Ok(()),
    };
    if let [only] = own {
        return one(&only.pair, cx);
    }
    let named =
        |it: &&RulingStatus| (format!("{} ({})", it.pair.native, it.pair.class.noun()), it.pair.clone());
    let pairs: Vec<Pair> = own.iter().map(|it| it.pair.clone()).collect();
    let title = Tone::Heading.of("The ruling on which built-in?");
    cx.open(Menu::new(title, compare::listed(&pairs), Shortcut::numbered(own.iter().map(named)), one));
    Ok(())
}

pub fn reverify(pairs: Vec<Pair>, cx: &mut Context) -> Result<()> {
    propose_for(pairs, Edit::Reverify, cx)
}

pub fn still_holds() -> Offer {
    let meaning = "what you decided holds for both sides today";
    Offer { action: Action::Reverify, name: "re-verify".into(), brief: "it still holds", meaning }
}

fn propose_for(pairs: Vec<Pair>, edit: fn(Vec<Pair>) -> Edit, cx: &mut Context) -> Result<()> {
    let preface = if pairs.len() > 1 { compare::listed(&pairs) } else { Doc::new() };
    cx.propose_then(edit(pairs), preface, |_| Ok(()))
}

fn edit(pair: &Pair, cx: &mut Context) -> Result<()> {
    let dismissal = cx.workspace.store.as_ref().and_then(|store| store.dismissal(pair));
    match (cx.row(pair).cloned(), dismissal.cloned()) {
        (Some(row), _) => amending::ask(row, cx),
        (None, Some(dismissal)) => dismissing::amend(dismissal, cx),
        (None, None) => {}
    }
    Ok(())
}

fn reopen(pair: &Pair, cx: &mut Context) -> Result<()> {
    let today = cx.workspace.resolver().current(pair);
    let edit = cx.workspace.reopening(pair, cx.ranking.gate().map(AsRef::as_ref));
    cx.propose_then(edit, Doc::new(), move |cx| {
        cx.add_to_queue(today.clone());
        Ok(())
    })
}

fn repoint(own: &[&RulingStatus], cx: &mut Context) -> Result<()> {
    let mut choices = add_pair::components(cx);
    let is_new_name = |id, change: &_| matches!(change, SideChange::ComponentRenamed(to) if to == id);
    let is_successor = |id| own.iter().flat_map(|it| &it.changes).any(|change| is_new_name(id, change));
    if let Some(index) = choices.iter().position(|choice| is_successor(&choice.value)) {
        let likely = choices.remove(index).note("looks like its new name");
        choices.insert(0, likely);
    }
    let pairs: Vec<Pair> = own.iter().map(|it| it.pair.clone()).collect();
    let title = format!("Move the ruling on {} to", text::list(pairs.iter().map(|pair| &pair.native)));
    cx.open(Picker::new(title, choices, move |to, cx| {
        cx.propose(Edit::Repoint { pairs: pairs.clone(), to: to.clone() })
    }));
    Ok(())
}
