//! The candidates that wait for a ruling.

use std::cell::Cell;
use std::cmp::Ordering;
use std::rc::Rc;
use std::sync::{Arc, Weak};

use color_eyre::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use strum::VariantArray;

use super::order::{Order, Paired, SharedOrder};
use super::{add_pair, compare, detail, dismissing, ruling_form, scorer};
use crate::audit::overlap::{Candidate, Scored};
use crate::model::{Class, Doc, Pair, Phrase, Place, Scorer, Tone};
use crate::ops::{Queue, Workspace};
use crate::sys::text;
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::pinning;
use crate::tui::tabs::live::Live;
use crate::tui::tabs::{Offer, Tab};
use crate::tui::widgets::{Browse, Item, List, ListRow};

/// A queue longer than this is worked out again in a job, as that takes more than a frame.
const LONG: usize = 500;
const PROGRESS_CELLS: usize = 10;

struct QueueItem {
    candidate: Candidate,
    lane_heading: Rc<str>,
    order: SharedOrder,
    /// Whether the pair was skipped or has a draft.
    note: Cell<Option<&'static str>>,
}

impl QueueItem {
    fn tag(&self) -> Option<&'static str> {
        let Candidate { resurfaced, seed, shared_name, .. } = &self.candidate;
        [(resurfaced.is_some(), "resurfaced"), (seed.is_some(), "seeded"), (*shared_name, "name")]
            .into_iter()
            .find_map(|(holds, tag)| holds.then_some(tag))
    }
}

impl Item for QueueItem {
    fn key(&self) -> String {
        format!("{} {} {}", self.pair(), compare::lane(self.pair().class), self.tag().unwrap_or_default())
    }

    fn row(&self) -> ListRow {
        let Candidate { pair, score, .. } = &self.candidate;
        let notes = [
            self.note.get().or(self.tag()).map(|note| Tone::Caution.of(note)),
            (self.order.get() != Order::Lane).then(|| Tone::Dim.of(compare::lane(pair.class))),
            Some(score.map_or_else(|| Tone::Dim.of("   -"), |score| format!("{score:.2}").into())),
        ];
        ListRow { left: compare::label(pair), right: Phrase::join(notes.into_iter().flatten(), " ") }
    }
}

impl Paired for QueueItem {
    const ORDERS: &[Order] = &[Order::Lane, Order::Score, Order::Surface, Order::Plugin];

    fn pair(&self) -> &Pair {
        &self.candidate.pair
    }

    fn lane_heading(&self) -> &str {
        &self.lane_heading
    }

    fn rank(&self, other: &QueueItem) -> Ordering {
        let score = |entry: &QueueItem| entry.candidate.score.unwrap_or(0.0);
        score(other).total_cmp(&score(self)).then_with(|| self.pair().cmp(other.pair()))
    }
}

#[derive(Default)]
pub struct QueueTab {
    list: List<QueueItem>,
    order: SharedOrder,
    long_tail: bool,
    refill: Option<Live<Queue>>,
    ruled: usize,
    beyond_top_k: usize,
    /// The revision, scorers and number of added pairs that the list was made from.
    made_from: Option<(u64, Scorer, Scorer, usize)>,
    /// Candidates hold positions, which mean nothing beside the scores of another reading.
    scores: Weak<Scored>,
}

impl QueueTab {
    /// After a reload the list stays until new scores are in, but its positions are of the old reading.
    fn today(&self, entry: &QueueItem, cx: &Context) -> Candidate {
        let mut candidate = entry.candidate.clone();
        if !cx.ranking.scored().is_some_and(|scored| self.scores.ptr_eq(&Arc::downgrade(scored))) {
            (candidate.surface, candidate.component) = cx.workspace.resolver().positions(&candidate.pair);
        }
        candidate
    }

    /// Takes what was just ruled off a long list, so that the next pair shows before the rest is worked out.
    fn drop_ruled(&mut self, cx: &Context) -> bool {
        let Some(store) = cx.workspace.store.as_ref().filter(|_| self.list.items().len() > LONG) else {
            return false;
        };
        let waits = |QueueItem { candidate, .. }: &QueueItem| {
            let resurfaced = candidate.resurfaced.as_ref().map(|resurfaced| &resurfaced.dismissal);
            store.row(&candidate.pair).is_none()
                && store.dismissal(&candidate.pair).is_none_or(|now| Some(now) == resurfaced)
        };
        let dropped = self.list.retain(waits);
        self.order.get().apply(&mut self.list);
        dropped
    }

    fn fill(&mut self, Queue { mut candidates, beyond_top_k }: Queue, scored: &Scored, cx: &Context) {
        let (resolver, store) = (cx.workspace.resolver(), cx.workspace.store.as_ref());
        for pair in &cx.session.added {
            let ruled = store.is_some_and(|store| store.is_ruled(pair));
            let added = Candidate::of(&resolver, scored, pair);
            if !ruled && added.is_open() && candidates.iter().all(|listed| listed.pair != added.pair) {
                candidates.push(added);
            }
        }

        let reopened: FxHashSet<&Pair> =
            candidates.iter().filter(|one| one.resurfaced.is_some()).map(|one| &one.pair).collect();
        let rows = store.iter().flat_map(|store| store.rows()).map(|row| row.native.class);
        let dismissals = store.iter().flat_map(|store| store.dismissals());
        let holding = dismissals.filter(|one| reopened.is_empty() || !reopened.contains(&one.pair()));
        let mut ruled: FxHashMap<Class, usize> = FxHashMap::default();
        rows.chain(holding.map(|one| one.native.class))
            .for_each(|class| *ruled.entry(class).or_default() += 1);
        let heading = |class: &Class| match ruled.get(class) {
            Some(count) => format!("{} ({count} ruled)", class.heading()).into(),
            None => class.heading().into(),
        };
        let headings: Vec<Rc<str>> = Class::VARIANTS.iter().map(heading).collect();

        let entry = |candidate: Candidate| QueueItem {
            lane_heading: Rc::clone(&headings[candidate.pair.class as usize]),
            order: Rc::clone(&self.order),
            note: Cell::new(note(&candidate.pair, cx)),
            candidate,
        };
        let first = self.list.items().is_empty();
        self.list.fill(candidates.into_iter().map(entry).collect());
        self.order.get().apply(&mut self.list);
        if first {
            self.list.act(Action::Top);
        }
        (self.ruled, self.beyond_top_k) = (ruled.values().sum(), beyond_top_k);
    }

    fn why_empty(&self, cx: &Context) -> Doc {
        let (workspace, mut doc) = (&cx.workspace, Doc::new());
        if workspace.fleet.components.is_empty() {
            let repo = workspace.settings.repo.display();
            doc.text(Tone::Bad.of(format_args!("No skill, agent or command was found in {repo}.")));
            doc.gap().text("Run skillvet in a repository of skills, or name one with --repo. `skillvet review --demo` shows it at work.");
        } else if cx.ranking.has_failed() {
            let failed = Tone::Bad.of("Ranking failed, so the queue is unknown. ");
            doc.text(failed + cx.key(Action::Reload) + " tries again.");
        } else if self.made_from.is_none() {
            doc.text("Ranking…");
        } else {
            doc.text(Tone::Good.of("✓ Nothing waits for a ruling.")).gap();
            if !self.long_tail {
                doc.text(cx.key(Action::LongTail) + " shows the long tail of weaker candidates.");
            }
            doc.text(cx.key(Action::AddPair) + " adds a pair that detection missed.");
            if cx.has_changes() {
                doc.text(cx.key(Action::GitCommit) + " makes a git commit of this session.");
            }
        }
        doc.gap().append(detail::sources(cx));
        doc
    }
}

fn note(pair: &Pair, cx: &Context) -> Option<&'static str> {
    let drafted = cx.drafts.count() > 0
        && [ruling_form::draft_name, dismissing::draft_name].iter().any(|name| cx.drafts.has(&name(pair)));
    if drafted { Some("draft") } else { cx.session.skipped.contains(pair).then_some("skipped") }
}

impl Tab for QueueTab {
    fn title(&self) -> &'static str {
        "Queue"
    }

    fn list(&self) -> &dyn Browse {
        &self.list
    }

    fn list_mut(&mut self) -> &mut dyn Browse {
        &mut self.list
    }

    fn refresh(&mut self, cx: &mut Context) {
        if let Some((scored, gate)) = cx.ranking.scored().cloned().zip(cx.ranking.gate().cloned()) {
            let now = (cx.revision, scored.scorer, gate.scorer, cx.session.added.len());
            let usual = cx.workspace.settings.ranking;
            let ranking = if self.long_tail { usual.with_long_tail() } else { usual };
            let work = {
                let scored = scored.clone();
                move |workspace: &Workspace| Queue::of(workspace, &scored, ranking, &gate)
            };
            let before = self.made_from.replace(now);
            if before != Some(now) {
                let one_step_on =
                    before.is_some_and(|(revision, a, b, added)| (revision + 1, a, b, added) == now);
                let earlier_scores = std::mem::replace(&mut self.scores, Arc::downgrade(&scored));
                if one_step_on && earlier_scores.ptr_eq(&self.scores) && self.drop_ruled(cx) {
                    self.refill.get_or_insert_default();
                } else {
                    self.refill = None;
                    self.fill(work(&cx.workspace), &scored, cx);
                }
            }
            if let Some(refill) = &mut self.refill
                && let Some(queue) =
                    refill.poll(cx, "Updating the queue", move |workspace| Ok(work(workspace)))
            {
                self.refill = None;
                self.fill(queue, &scored, cx);
            }
        }
        self.list.selected().into_iter().for_each(|entry| entry.note.set(note(entry.pair(), cx)));
    }

    fn refresh_hidden(&mut self, cx: &mut Context) {
        self.refresh(cx);
    }

    fn detail(&self, cx: &Context) -> Doc {
        let Some(entry) = self.list.selected() else { return self.why_empty(cx) };
        detail::of_candidate(&self.today(entry, cx), cx)
    }

    fn gist(&self, cx: &Context) -> Phrase {
        self.list.selected().map(|entry| detail::gist(&self.today(entry, cx), cx)).unwrap_or_default()
    }

    fn summary(&self, cx: &Context) -> Phrase {
        let open = self.list.items().len();
        let bar =
            Phrase::bar(self.ruled as f64 / (self.ruled + open).max(1) as f64, PROGRESS_CELLS, Tone::Good);
        let progress = self.made_from.map(|_| bar + format!(" {} ruled, {open} to go", self.ruled));
        let scorer = cx.ranking.scored().map(|scored| match scored.scorer {
            scorer @ Scorer::Lexical if cx.ranking.model_fetchable => {
                let offer = cx.key(Action::Model) + Tone::Dim.of(" for semantic");
                Phrase::join([Tone::Dim.of(scorer), offer], ", ")
            }
            scorer => Tone::Dim.of(scorer),
        });
        let parts = [
            progress,
            Some(pinning::status(cx)),
            scorer,
            cx.workspace.store.is_none().then(|| Tone::Caution.of("no store yet")),
            Some(Tone::Dim.of(text::count(cx.workspace.fleet.components.len(), "component"))),
        ];
        Phrase::join(parts.into_iter().flatten(), " · ")
    }

    fn actions(&self) -> Vec<Action> {
        use Action::{AddPair, Dismiss, LongTail, Mark, MarkAll, Model, Skip, Sort};
        [&Action::VERDICTS[..], &[Dismiss, Skip, Mark, MarkAll, LongTail, Sort, AddPair, Model]].concat()
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Result<()> {
        let selected = self.list.selected().map(|entry| &entry.candidate);
        match (action, action.verdict(), selected) {
            (_, Some(verdict), Some(candidate)) => {
                ruling_form::rule(&candidate.pair, verdict, self.detail(cx), cx)
            }
            (Action::Dismiss, _, Some(_)) => dismissing::ask(self.list.chosen_pairs(), cx),
            (Action::Skip, _, Some(candidate)) => {
                cx.session.skipped.insert(candidate.pair.clone());
                self.refresh(cx);
            }
            (Action::Sort, ..) => Order::advance(&self.order, &mut self.list),
            (Action::LongTail, ..) => (self.long_tail, self.made_from) = (!self.long_tail, None),
            (Action::AddPair, ..) => add_pair::ask(cx),
            (Action::Model, ..) => scorer::switch(cx),
            _ => {}
        }
        Ok(())
    }

    fn offers(&self) -> Vec<Offer> {
        if self.list.selected().is_some() { ruling_form::offers() } else { Vec::new() }
    }

    fn place(&self, cx: &Context) -> Option<Place> {
        compare::place(self.list.selected()?.pair(), cx)
    }

    fn caption(&self) -> Phrase {
        let tail = match self.beyond_top_k {
            _ if self.long_tail => Tone::Caution.of("with the long tail"),
            0 => Phrase::default(),
            more => Tone::Dim.of(format_args!("{more}+ in the tail")),
        };
        Phrase::join([Tone::Dim.of(format_args!("by {}", self.order.get())), tail], " · ")
    }

    fn badge(&self, _cx: &Context) -> Option<usize> {
        self.made_from.map(|_| self.list.items().len())
    }

    fn reveal(&mut self, pair: &Pair, _cx: &mut Context) -> bool {
        self.list.select(|entry| entry.pair() == pair)
    }
}
