//! The store by keyboard: every ruling, or only the rows that are due for recheck.

use std::cmp::Ordering;
use std::rc::Rc;

use color_eyre::Result;

use super::order::{Order, Paired, SharedOrder};
use super::{add_pair, citing, compare, detail, dismissing, ruling_form};
use crate::audit::overlap::recheck::{self, RulingStatus, SideChange};
use crate::model::{Doc, Pair, Phrase, Place, Tone, Verdict};
use crate::ops::{Edit, Workspace};
use crate::sys::text;
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::dialogs::Picker;
use crate::tui::pinning;
use crate::tui::tabs::live::Live;
use crate::tui::tabs::{Offer, Tab};
use crate::tui::widgets::{Browse, Item, List, ListRow};

struct RulingItem {
    standing: RulingStatus,
    /// `None` for a dismissal.
    verdict: Option<Verdict>,
    /// The verdict in words, or `dismissed`.
    outcome: String,
    retired: bool,
    order: SharedOrder,
}

impl RulingItem {
    fn tag(&self) -> Option<&'static str> {
        if self.retired { Some("retired") } else { self.standing.is_due().then_some("changed") }
    }
}

impl Item for RulingItem {
    fn key(&self) -> String {
        let (pair, tag) = (self.pair(), self.tag().unwrap_or_default());
        format!("{pair} {} {} {tag}", self.verdict(), compare::lane(pair.class))
    }

    fn row(&self) -> ListRow {
        let notes = [
            self.tag().map(|tag| Tone::Caution.of(tag)),
            (self.order.get() != Order::Lane).then(|| Tone::Dim.of(compare::lane(self.pair().class))),
            (self.order.get() != Order::Verdict)
                .then(|| self.verdict.map_or(Tone::Dim, |_| Tone::Plain).of(self.verdict())),
        ];
        ListRow { left: compare::label(self.pair()), right: Phrase::join(notes.into_iter().flatten(), " ") }
    }
}

impl Paired for RulingItem {
    const ORDERS: &[Order] = &[Order::Lane, Order::Verdict, Order::Surface, Order::Plugin];

    fn pair(&self) -> &Pair {
        &self.standing.pair
    }

    fn verdict(&self) -> &str {
        &self.outcome
    }

    fn rank(&self, other: &RulingItem) -> Ordering {
        self.pair().cmp(other.pair())
    }
}

#[derive(Default)]
pub struct RulingsTab {
    only_due: bool,
    list: List<RulingItem>,
    order: SharedOrder,
    revision: Option<u64>,
    rows: usize,
    /// Counted in the background while the tab is hidden, so that a ruling never waits for it.
    due: Option<usize>,
    counting: Live<usize>,
}

impl RulingsTab {
    pub fn due() -> RulingsTab {
        RulingsTab { only_due: true, ..RulingsTab::default() }
    }

    fn entries(&self, workspace: &Workspace) -> Vec<RulingItem> {
        let Some(store) = &workspace.store else { return Vec::new() };
        let resolver = workspace.resolver();
        let entry = |standing, verdict: Option<Verdict>, retired| RulingItem {
            outcome: verdict.map_or_else(|| "dismissed".to_owned(), |verdict| verdict.to_string()),
            standing,
            verdict,
            retired,
            order: Rc::clone(&self.order),
        };
        let rows = std::iter::zip(store.rows(), recheck::of_rows(&resolver, store.rows()))
            .map(|(row, standing)| entry(standing, Some(row.verdict), row.retired.is_some()));
        if self.only_due {
            return rows.filter(|entry| entry.standing.is_due()).collect();
        }
        let dismissals = store.dismissals().map(|dismissal| recheck::dismissal_status(&resolver, dismissal));
        rows.chain(dismissals.map(|standing| entry(standing, None, false))).collect()
    }

    fn reverify_unchanged(&self, cx: &mut Context) -> Result<()> {
        let unchanged = |entry: &&RulingItem| {
            entry.verdict.is_some() && entry.tag().is_none() && entry.standing.unchecked.is_empty()
        };
        let pairs: Vec<Pair> =
            self.list.shown().filter(unchanged).map(|entry| entry.pair().clone()).collect();
        if pairs.is_empty() {
            cx.say("No listed row is known to be unchanged. Mark those that you have checked, and re-verify them.");
            return Ok(());
        }
        propose_for(pairs, Edit::Reverify, cx)
    }
}

fn propose_for(pairs: Vec<Pair>, edit: fn(Vec<Pair>) -> Edit, cx: &mut Context) -> Result<()> {
    let preface = if pairs.len() > 1 { compare::listed(&pairs) } else { Doc::new() };
    cx.propose_then(edit(pairs), preface, |_| Ok(()))
}

fn edit(pair: &Pair, cx: &mut Context) {
    let Some(store) = &cx.workspace.store else { return };
    match (store.row(pair).cloned(), store.dismissal(pair).cloned()) {
        (Some(row), _) => ruling_form::amend(row, cx),
        (None, Some(dismissal)) => dismissing::amend(dismissal, cx),
        (None, None) => {}
    }
}

fn reopen(pair: &Pair, cx: &mut Context) -> Result<()> {
    let today = cx.workspace.resolver().current(pair);
    let edit = cx.workspace.reopening(pair, cx.ranking.gate().map(AsRef::as_ref));
    cx.propose_then(edit, Doc::new(), move |cx| {
        cx.add_to_queue(today.clone());
        Ok(())
    })
}

fn repoint(entry: &RulingItem, cx: &mut Context) {
    let mut choices = add_pair::components(cx);
    let is_new_name = |id, change: &_| matches!(change, SideChange::ComponentRenamed(to) if to == id);
    let is_successor = |id| entry.standing.changes.iter().any(|change| is_new_name(id, change));
    if let Some(index) = choices.iter().position(|choice| is_successor(&choice.value)) {
        let likely = choices.remove(index).note("looks like its new name");
        choices.insert(0, likely);
    }
    let pair = entry.pair().clone();
    cx.open(Picker::new(format!("Re-point {pair} at"), choices, move |to, cx| {
        cx.propose(Edit::Repoint { pair: pair.clone(), to: to.clone() })
    }));
}

impl Tab for RulingsTab {
    fn title(&self) -> &'static str {
        if self.only_due { "Recheck" } else { "Rulings" }
    }

    fn list(&self) -> &dyn Browse {
        &self.list
    }

    fn list_mut(&mut self) -> &mut dyn Browse {
        &mut self.list
    }

    fn refresh(&mut self, cx: &mut Context) {
        if self.revision.replace(cx.revision) == Some(cx.revision) {
            return;
        }
        let (selected, entries) =
            (self.list.selected().map(|entry| entry.pair().clone()), self.entries(&cx.workspace));
        self.rows = entries.iter().filter(|entry| entry.verdict.is_some()).count();
        self.due =
            Some(entries.iter().filter(|entry| entry.verdict.is_some() && entry.standing.is_due()).count());
        self.list.fill(entries);
        self.order.get().apply(&mut self.list);
        match selected {
            Some(pair) if self.list.shown().any(|entry| *entry.pair() == pair) => {
                _ = self.list.select(|entry| *entry.pair() == pair)
            }
            Some(_) => {}
            None => self.list.act(Action::Top),
        }
    }

    fn refresh_hidden(&mut self, cx: &mut Context) {
        if self.only_due {
            let count =
                |workspace: &Workspace| Ok(workspace.standings().iter().filter(|row| row.is_due()).count());
            self.due = self.counting.poll(cx, "Rechecking", count).or(self.due);
        }
    }

    fn detail(&self, cx: &Context) -> Doc {
        let stored = self.list.selected().zip(cx.workspace.store.as_ref()).and_then(|(entry, store)| {
            let RulingStatus { pair, changes, unchecked } = &entry.standing;
            match entry.verdict {
                Some(_) => Some(detail::of_row(store.row(pair)?, changes, unchecked, cx)),
                None => Some(detail::of_dismissal(store.dismissal(pair)?, changes, cx)),
            }
        });
        stored.unwrap_or_else(|| match (&cx.workspace.store, self.only_due) {
            (None, _) => "There is no store yet. The first ruling in the queue asks before it creates one.".into(),
            (Some(_), false) => "The store holds no ruling yet.".into(),
            (Some(_), true) => Doc::from(
                Tone::Good.of("✓ No row is due for recheck.\n\n")
                    + "A row comes back here when either side is removed, renamed, reclassified or reworded, or \
                       when its markers or who can invoke it change.",
            ),
        })
    }

    fn summary(&self, cx: &Context) -> Phrase {
        let (due, dismissals) = (self.due.unwrap_or(0), self.list.items().len() - self.rows);
        let counts = if self.only_due {
            format!("{} due for recheck", text::count(due, "row"))
        } else {
            format!("{}, {}, {due} due", text::count(self.rows, "row"), text::count(dismissals, "dismissal"))
        };
        let settings = &cx.workspace.settings;
        let store = Tone::Dim.of(text::slashed(settings.shown(&settings.store)));
        Phrase::join([counts.into(), pinning::status(cx), store], " · ")
    }

    fn actions(&self) -> Vec<Action> {
        use Action::{
            Cite, Delete, Edit, Mark, MarkAll, Reopen, Repoint, Retire, Reverify, ReverifyUnchanged, Skip,
            Sort,
        };
        let own: &[Action] = if self.only_due {
            &[Reverify, Skip, Repoint, Edit, Reopen, Delete, Retire, Mark, MarkAll, Sort]
        } else {
            &[Edit, Reverify, Reopen, Delete, Repoint, Retire, ReverifyUnchanged, Cite, Mark, MarkAll, Sort]
        };
        [&Action::VERDICTS, own].concat()
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Result<()> {
        let Some(entry) = self.list.selected() else { return Ok(()) };

        match (action, action.verdict()) {
            (_, Some(verdict)) => ruling_form::rule(entry.pair(), verdict, self.detail(cx), cx),
            (Action::Edit, _) => edit(entry.pair(), cx),
            (Action::Reverify, _) => propose_for(self.list.chosen_pairs(), Edit::Reverify, cx)?,
            (Action::ReverifyUnchanged, _) => self.reverify_unchanged(cx)?,
            (Action::Delete, _) => propose_for(self.list.chosen_pairs(), Edit::Delete, cx)?,
            (Action::Reopen, _) => reopen(entry.pair(), cx)?,
            (Action::Repoint, _) => repoint(entry, cx),
            (Action::Retire, _) => cx.propose(Edit::Retire(entry.pair().clone()))?,
            (Action::Cite, _) if entry.verdict.is_none() => cx.say("A dismissal has no evidence to add to."),
            (Action::Cite, _) => citing::ask(entry.pair().clone(), cx),
            (Action::Sort, _) => Order::advance(&self.order, &mut self.list),
            _ => {}
        }
        Ok(())
    }

    fn offers(&self) -> Vec<Offer> {
        let verdicts = ruling_form::offers().into_iter().filter(|offer| offer.action.verdict().is_some());
        let holds = Offer {
            action: Action::Reverify,
            name: "re-verify".into(),
            brief: "it still holds",
            meaning: "the ruling holds for both sides today",
        };
        verdicts.chain([holds]).filter(|_| self.list.selected().is_some()).collect()
    }

    fn place(&self, cx: &Context) -> Option<Place> {
        compare::place(self.list.selected()?.pair(), cx)
    }

    fn caption(&self) -> Phrase {
        Tone::Dim.of(format_args!("by {}", self.order.get()))
    }

    fn badge(&self, cx: &Context) -> Option<usize> {
        let store = cx.workspace.store.as_ref()?;
        if self.only_due {
            self.due.filter(|&due| due > 0)
        } else {
            Some(store.rows().count() + store.dismissals().count())
        }
    }

    fn reveal(&mut self, pair: &Pair, cx: &mut Context) -> bool {
        self.refresh(cx);
        self.list.select(|entry| entry.pair() == pair)
    }
}
