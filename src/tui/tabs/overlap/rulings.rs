//! Every verdict and dismissal.

use std::cmp::Ordering;
use std::rc::Rc;

use color_eyre::Result;

use super::order::{Order, Paired, SharedOrder};
use super::ruling_form::{self, Covering};
use super::{citing, compare, detail, ruled};
use crate::audit::overlap::recheck::{self, RulingStatus};
use crate::model::{ComponentId, Doc, Pair, Phrase, Place, Row, Tone, Verdict};
use crate::sys::text;
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::switching::{self, Found};
use crate::tui::tabs::{Offer, Tab};
use crate::tui::widgets::{Browse, Item, List, ListRow};

const CONTRADICTED: &str = "use says otherwise";

struct RulingItem {
    standing: RulingStatus,
    /// `None` for a dismissal.
    verdict: Option<Verdict>,
    /// The verdict in words, or `dismissed`.
    outcome: String,
    /// What a person should know of it at a glance.
    tag: Option<&'static str>,
    order: SharedOrder,
}

impl Item for RulingItem {
    fn key(&self) -> String {
        let (pair, tag) = (self.pair(), self.tag.unwrap_or_default());
        format!("{pair} {} {} {tag}", self.verdict(), compare::kind(pair.class))
    }

    fn row(&self) -> ListRow {
        let notes = [
            self.tag.map(|tag| Tone::Caution.of(tag)),
            (self.order.get() != Order::Verdict)
                .then(|| self.verdict.map_or(Tone::Dim, |_| Tone::Plain).of(self.verdict())),
        ];
        let Pair { component, native, .. } = self.pair();
        ListRow {
            left: compare::row(Tone::Ours.of(&component.name), Tone::Native.of(native)),
            right: Phrase::join(notes.into_iter().flatten(), " "),
        }
    }
}

impl Paired for RulingItem {
    const ORDERS: &[Order] = &[Order::Ranked, Order::Verdict, Order::Kind, Order::BuiltIn, Order::Plugin];

    fn pair(&self) -> &Pair {
        &self.standing.pair
    }

    fn verdict(&self) -> &str {
        &self.outcome
    }

    fn rank(&self, other: &RulingItem) -> Ordering {
        let (a, b) = (self.pair(), other.pair());
        (&a.component.name, &a.component, a).cmp(&(&b.component.name, &b.component, b))
    }
}

#[derive(Default)]
pub struct RulingsTab {
    list: List<RulingItem>,
    order: SharedOrder,
    revision: Option<u64>,
    rows: usize,
}

impl RulingsTab {
    fn entries(&self, cx: &Context) -> Vec<RulingItem> {
        let Some(store) = &cx.workspace.store else { return Vec::new() };
        let entry = |standing: RulingStatus, row: Option<&Row>| RulingItem {
            outcome: row.map_or_else(|| "dismissed".to_owned(), |row| row.verdict.to_string()),
            verdict: row.map(|row| row.verdict),
            tag: tag(&standing, row, cx),
            order: Rc::clone(&self.order),
            standing,
        };
        let rows =
            store.rows().zip(cx.workspace.standings()).map(|(row, standing)| entry(standing, Some(row)));
        let dismissals = recheck::of_dismissals(&cx.workspace.resolver(), store.dismissals()).into_iter();
        rows.chain(dismissals.map(|standing| entry(standing, None))).collect()
    }

    fn reverify_unchanged(&self, cx: &mut Context) -> Result<()> {
        let unchanged = |entry: &&RulingItem| {
            entry.verdict.is_some() && entry.tag.is_none() && entry.standing.unchecked.is_empty()
        };
        let pairs: Vec<Pair> =
            self.list.shown().filter(unchanged).map(|entry| entry.pair().clone()).collect();
        if pairs.is_empty() {
            cx.say("No listed verdict is known to be unchanged. Mark those that you have checked, and re-verify them.");
            return Ok(());
        }
        ruled::reverify(pairs, cx)
    }
}

fn tag(standing: &RulingStatus, row: Option<&Row>, cx: &Context) -> Option<&'static str> {
    match row {
        Some(row) if row.retired.is_some() => Some("retired"),
        _ if standing.is_due() => Some("changed"),
        _ if cx.workspace.resolver().is_dormant(&standing.pair) => Some(compare::absence(&standing.pair, cx)),
        _ => cx.workspace.use_of(&standing.pair)?.against(row?.verdict).map(|_| CONTRADICTED),
    }
}

impl Tab for RulingsTab {
    fn title(&self) -> &'static str {
        "Rulings"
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
        let (selected, entries) = (self.list.selected().map(|entry| entry.pair().clone()), self.entries(cx));
        self.rows = entries.iter().filter(|entry| entry.verdict.is_some()).count();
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

    fn detail(&self, cx: &Context) -> Doc {
        let stored = self.list.selected().zip(cx.workspace.store.as_ref()).and_then(|(entry, store)| {
            let RulingStatus { pair, changes, unchecked } = &entry.standing;
            match entry.verdict {
                Some(_) => Some(detail::of_row(store.row(pair)?, changes, unchecked, cx)),
                None => Some(detail::of_dismissal(store.dismissal(pair)?, changes, cx)),
            }
        });
        stored.unwrap_or_else(|| {
            "Nothing has been decided yet. What you decide in the queue is listed here.".into()
        })
    }

    fn summary(&self, cx: &Context) -> Phrase {
        let (settings, dismissals) = (&cx.workspace.settings, self.list.items().len() - self.rows);
        let counts =
            format!("{}, {}", text::count(self.rows, "verdict"), text::count(dismissals, "dismissal"));
        let against = self.list.items().iter().filter(|entry| entry.tag == Some(CONTRADICTED)).count();
        let against = (against > 0).then(|| Tone::Caution.of(format_args!("use contradicts {against}")));
        let store = cx
            .workspace
            .store
            .as_ref()
            .map(|store| Tone::Dim.of(text::slashed(settings.shown(store.path()))));
        Phrase::join(
            [
                Tone::Strong.of("What have you decided?"),
                counts.into(),
                against.unwrap_or_default(),
                store.unwrap_or_default(),
            ],
            " · ",
        )
    }

    fn actions(&self) -> Vec<Action> {
        use Action::{Cite, Mark, MarkAll, Reverify, ReverifyUnchanged, Sort};
        [&Action::VERDICTS[..], &[Reverify], ruled::ACTIONS, &[ReverifyUnchanged, Cite, Mark, MarkAll, Sort]]
            .concat()
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Result<()> {
        let Some(entry) = self.list.selected() else { return Ok(()) };
        let chosen = self.list.chosen_pairs();
        match (action, action.verdict()) {
            (_, Some(verdict)) => {
                let subject =
                    if chosen == [entry.pair().clone()] { self.detail(cx) } else { compare::listed(&chosen) };
                ruling_form::rule(chosen, Covering::All, verdict, subject, cx)
            }
            (Action::Reverify, _) => ruled::reverify(chosen, cx)?,
            (Action::ReverifyUnchanged, _) => self.reverify_unchanged(cx)?,
            (Action::Cite, _) if entry.verdict.is_none() => cx.say("A dismissal has no evidence to add to."),
            (Action::Cite, _) => citing::ask(entry.pair().clone(), cx),
            (Action::Sort, _) => {
                self.order.set(self.order.get().next::<RulingItem>());
                self.order.get().apply(&mut self.list);
                self.list.act(Action::Top);
            }
            _ => ruled::act(action, &[&entry.standing], chosen, cx)?,
        }
        Ok(())
    }

    fn offers(&self) -> Vec<Offer> {
        let verdicts = ruling_form::offers().into_iter().filter(|offer| offer.action.verdict().is_some());
        verdicts.chain([ruled::still_holds()]).filter(|_| self.list.selected().is_some()).collect()
    }

    fn component(&self, cx: &Context) -> Option<ComponentId> {
        Some(cx.workspace.resolver().current(self.list.selected()?.pair()).component)
    }

    fn place(&self, cx: &Context) -> Option<Place> {
        compare::place(self.list.selected()?.pair(), cx)
    }

    fn switchables(&self, cx: &Context) -> Vec<Found> {
        self.list.selected().map(|entry| switching::of_pairs(&[entry.pair()], cx)).unwrap_or_default()
    }

    fn caption(&self) -> Phrase {
        match self.order.get() {
            Order::Ranked => Tone::Dim.of("by name"),
            order => Tone::Dim.of(format_args!("by {order}")),
        }
    }

    fn badge(&self, cx: &Context) -> Option<usize> {
        Some(cx.workspace.store.as_ref().map_or(0, |store| store.rows().count() + store.dismissals().count()))
    }

    fn reveal(&mut self, pair: &Pair, cx: &mut Context) -> bool {
        self.refresh(cx);
        self.list.select(|entry| entry.pair() == pair)
    }
}
