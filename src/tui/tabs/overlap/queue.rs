//! The cases that wait for a decision.

use std::sync::{Arc, Weak};

use color_eyre::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::case::{Case, Question};
use super::case_detail::{self, Provenance};
use super::order::{Order, Paired, SharedOrder};
use super::ruling_form::{self, Covering};
use super::{add_pair, compare, dismissing, ruled, scorer};
use crate::audit::overlap::recheck::RulingStatus;
use crate::audit::overlap::{Candidate, Scored};
use crate::model::{ComponentId, Doc, Pair, Phrase, Place, Scorer, Tone};
use crate::ops::{Queue, Workspace};
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::pinning;
use crate::tui::switching::{self, Found};
use crate::tui::tabs::live::Live;
use crate::tui::tabs::{Offer, Tab};
use crate::tui::widgets::{Browse, Item, List};

/// With more cases or rulings than this, the queue is worked out again in a job, as that takes more than a frame.
const LONG: usize = 500;

#[derive(Default)]
pub struct QueueTab {
    list: List<Case>,
    /// What the list was made from, to group it another way.
    queue: Queue,
    order: SharedOrder,
    weak_too: bool,
    provenance: Provenance,
    refill: Option<Live<Queue>>,
    decided: usize,
    /// The revision, scorers and number of added pairs that the list was made from.
    made_from: Option<(u64, Scorer, Scorer, usize)>,
    scores: Weak<Scored>,
    is_ordered_by_use: bool,
}

impl QueueTab {
    /// Takes what was just decided off a long list, so that the next case shows before the rest is worked out.
    fn drop_decided(&mut self, cx: &Context) -> bool {
        let Some(store) =
            cx.workspace.store.as_ref().filter(|_| self.list.items().len() + self.decided > LONG)
        else {
            return false;
        };
        let waits = |question: &Question| {
            question.candidate().is_none_or(|Candidate { pair, resurfaced, .. }| {
                let earlier = resurfaced.as_ref().map(|resurfaced| &resurfaced.dismissal);
                !store.is_ruled(pair) || store.dismissal(pair).is_some_and(|now| Some(now) == earlier)
            })
        };
        self.list.retain(|case| case.questions.iter().all(waits))
    }

    fn fill(&mut self, mut queue: Queue, scored: &Scored, cx: &Context) {
        let (resolver, store) = (cx.workspace.resolver(), cx.workspace.store.as_ref());
        for pair in cx.session.added.iter().filter(|pair| store.is_none_or(|store| !store.is_ruled(pair))) {
            let added = Candidate::of(&resolver, scored, pair);
            if added.is_open() && queue.candidates.iter().all(|listed| listed.pair != added.pair) {
                queue.candidates.push(added);
            }
        }
        let reopened =
            queue.due.len() + queue.candidates.iter().filter(|one| one.resurfaced.is_some()).count();
        let stored = store.map_or(0, |store| store.rows().count() + store.dismissals().count());
        let has_ruled = self.refill.take().is_some() || stored.saturating_sub(reopened) > self.decided;
        let keeps_place = has_ruled && cx.jump.is_none() && self.list.query().is_empty();
        (self.decided, self.queue) = (stored.saturating_sub(reopened), queue);
        self.group(if keeps_place { self.down_to_cursor() } else { FxHashMap::default() }, cx);
    }

    /// The line of each case from the top to the cursor, by its key.
    fn down_to_cursor(&self) -> FxHashMap<String, usize> {
        let Some(selected) = self.list.selected_key() else { return FxHashMap::default() };
        let above = self.list.shown().map(Case::key).take_while(|key| key != selected);
        above.chain([selected.to_owned()]).zip(0..).collect()
    }

    /// The `kept` cases stay on their lines, so that a ruling orders only what the person has yet to come to.
    fn group(&mut self, kept: FxHashMap<String, usize>, cx: &Context) {
        // Use may come in after the scores, and whoever is still at the top wants to be at the new top.
        let by_use = cx.workspace.usage.is_some();
        let is_at_top = || self.list.shown().next().map(Case::key).as_deref() == self.list.selected_key();
        let first = self.list.items().is_empty() || (by_use && !self.is_ordered_by_use && is_at_top());
        self.is_ordered_by_use = by_use;
        let is_gone = |case: &&Case| cx.workspace.resolver().component(case.pair()).is_none();
        let ids = || self.list.items().iter().map(|case| case.pair().component.clone()).collect();
        let before_a_rename: Option<FxHashSet<ComponentId>> =
            self.list.selected().filter(is_gone).map(|_| ids());
        let mut cases = Case::all(self.queue.clone(), &self.order, cx);
        if !kept.is_empty() {
            cases.iter_mut().for_each(|case| case.kept_at = kept.get(&case.key()).copied());
        }
        let is_selected_decided =
            !kept.is_empty() && cases.iter().all(|case| case.kept_at != Some(kept.len() - 1));
        self.list.fill(cases);
        self.order.get().apply(&mut self.list);
        if is_selected_decided {
            self.list.select(|case| case.kept_at.is_none());
        }
        if first {
            self.list.act(Action::Top);
        } else if let Some(known) = before_a_rename {
            self.list.select(|case| !known.contains(&case.pair().component));
        }
    }

    /// The cursor stays on its pair.
    fn regroup(&mut self, order: Order, cx: &mut Context) {
        let selected = self.list.selected().map(|case| case.pair().clone());
        self.order.set(order);
        self.group(FxHashMap::default(), cx);
        selected.iter().for_each(|pair| _ = self.list.select(|case| case.pairs().any(|own| own == pair)));
    }

    /// Of the marked cases, or else the one under the cursor.
    fn chosen(&self) -> impl Iterator<Item = &Question> {
        self.list.chosen().into_iter().flat_map(|case| &case.questions)
    }

    fn has(&self, wanted: fn(&Question) -> bool) -> bool {
        self.list.selected().is_some_and(|case| case.questions.iter().any(wanted))
    }

    fn why_empty(&self, cx: &Context) -> Doc {
        let (workspace, mut doc) = (&cx.workspace, Doc::new());
        if workspace.fleet.components.is_empty() {
            let repo = workspace.settings.repo.display();
            let place = if cx.is_installed() {
                "among what Claude Code loads here".to_owned()
            } else {
                format!("in {repo}")
            };
            doc.text(Tone::Bad.of(format_args!("No skill, agent or command was found {place}.")));
            doc.gap().text("If you write skills, run skillvet in their repository, or name it with --repo. `skillvet review --demo` shows it at work.");
        } else if cx.ranking.has_failed() {
            let failed = Tone::Bad.of("Ranking failed, so the queue is unknown. ");
            doc.text(failed + cx.key(Action::Reload) + " tries again.");
        } else if self.made_from.is_none() {
            doc.text("Ranking…");
        } else {
            doc.text(Tone::Good.of("✓ Nothing waits for a ruling.")).gap();
            if !self.weak_too {
                doc.text(cx.key(Action::LongTail) + " shows weaker matches too.");
            }
            doc.text(cx.key(Action::AddPair) + " adds an overlap that skillvet missed.");
            if cx.has_changes() && !cx.is_installed() {
                doc.text(cx.key(Action::GitCommit) + " commits your changes to git.");
            }
        }
        doc.gap().append(case_detail::sources(cx));
        doc
    }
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
            let ranking = if self.weak_too { usual.with_long_tail() } else { usual };
            let work = {
                let scored = scored.clone();
                move |workspace: &Workspace| Queue::of(workspace, &scored, ranking, &gate)
            };
            let before = self.made_from.replace(now);
            if before != Some(now) {
                let one_step_on =
                    before.is_some_and(|(revision, a, b, added)| (revision + 1, a, b, added) == now);
                let earlier_scores = std::mem::replace(&mut self.scores, Arc::downgrade(&scored));
                if one_step_on
                    && earlier_scores.ptr_eq(&self.scores)
                    && cx.jump.is_none()
                    && self.drop_decided(cx)
                {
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
                self.fill(queue, &scored, cx);
            }
        }
        self.list.selected().into_iter().for_each(|case| case.renew_note(cx));
    }

    fn refresh_hidden(&mut self, cx: &mut Context) {
        self.refresh(cx);
    }

    fn detail(&self, cx: &Context) -> Doc {
        self.list
            .selected()
            .map_or_else(|| self.why_empty(cx), |case| case_detail::of(case, self.provenance, cx))
    }

    fn gist(&self, cx: &Context) -> Phrase {
        cx.key(Action::Open) + Tone::Dim.of(" shows all · ") + case_detail::source_line(cx)
    }

    fn summary(&self, cx: &Context) -> Phrase {
        let by_meaning = cx.ranking.scored().is_some_and(|scored| scored.scorer == Scorer::Semantic);
        let whose = if cx.is_installed() { "something you installed" } else { "one of your skills" };
        let parts = [
            Some(Tone::Strong.of(format_args!("Does Claude Code already do the job of {whose}?"))),
            self.made_from.map(|_| format!("{} to go", self.list.items().len()).into()),
            (self.decided > 0).then(|| Tone::Dim.of(format_args!("{} decided", self.decided))),
            Some(pinning::status(cx)),
            by_meaning.then(|| Tone::Dim.of("ranked by meaning")),
        ];
        Phrase::join(parts.into_iter().flatten(), " · ")
    }

    fn actions(&self) -> Vec<Action> {
        use Action::{
            AddPair, Dismiss, Evidence, LongTail, Mark, MarkAll, Model, Reverify, Skip, Sort, View,
        };
        let holds = self.chosen().any(|question| question.outdated().is_some()).then_some(Reverify);
        let on_rows =
            ruled::ACTIONS.iter().copied().filter(|_| self.has(|question| question.recheck().is_some()));
        let rest = [Mark, MarkAll, View, Evidence, LongTail, Sort, AddPair, Model];
        Action::VERDICTS.into_iter().chain([Dismiss, Skip]).chain(holds).chain(on_rows).chain(rest).collect()
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Result<()> {
        match (action, action.verdict(), self.list.selected()) {
            (_, Some(verdict), Some(case)) => {
                let pairs: Vec<Pair> = self.chosen().map(|question| question.pair().clone()).collect();
                match pairs.iter().eq(case.pairs()) {
                    true => ruling_form::rule(pairs, Covering::Chosen, verdict, self.detail(cx), cx),
                    false => {
                        ruling_form::rule(pairs.clone(), Covering::All, verdict, compare::listed(&pairs), cx)
                    }
                }
            }
            (Action::Dismiss, _, Some(case)) => {
                let pairs: Vec<Pair> =
                    self.chosen().filter_map(|it| Some(it.candidate()?.pair.clone())).collect();
                let subject =
                    if pairs.iter().eq(case.pairs()) { self.detail(cx) } else { compare::listed(&pairs) };
                match pairs.is_empty() {
                    true => cx.say(
                        Phrase::from("This has a verdict. ") + cx.key(Action::Reopen) + " takes that back.",
                    ),
                    false => dismissing::ask(pairs, subject, cx),
                }
            }
            (Action::Reverify, ..) => {
                ruled::reverify(self.chosen().filter_map(Question::outdated).collect(), cx)?
            }
            (Action::Skip, _, Some(case)) => {
                cx.session.skipped.extend(case.pairs().cloned());
                case.renew_note(cx);
            }
            (Action::View, ..) if self.order.get().is_by_pair() => self.regroup(Order::Ranked, cx),
            (Action::View, ..) => self.regroup(Order::Kind, cx),
            (Action::Sort, ..) => {
                self.regroup(self.order.get().next::<Case>(), cx);
                self.list.act(Action::Top);
            }
            (Action::Evidence, ..) if self.provenance == Provenance::Full => {
                self.provenance = Provenance::OneLine
            }
            (Action::Evidence, ..) => self.provenance = Provenance::Full,
            (Action::LongTail, ..) => (self.weak_too, self.made_from) = (!self.weak_too, None),
            (Action::AddPair, ..) => add_pair::ask(cx),
            (Action::Model, ..) => scorer::switch(cx),
            (_, _, Some(case)) => {
                let own: Vec<&RulingStatus> = case.questions.iter().filter_map(Question::recheck).collect();
                let chosen = self.chosen().filter_map(|question| Some(question.recheck()?.pair.clone()));
                ruled::act(action, &own, chosen.collect(), cx)?
            }
            _ => {}
        }
        Ok(())
    }

    fn offers(&self) -> Vec<Offer> {
        let mut offers = ruling_form::offers();
        if !self.has(|question| question.candidate().is_some()) {
            offers.splice(Action::VERDICTS.len().., [ruled::still_holds()]);
        }
        if self.list.selected().is_some() { offers } else { Vec::new() }
    }

    fn place(&self, cx: &Context) -> Option<Place> {
        compare::place(self.list.selected()?.pair(), cx)
    }

    fn component(&self, cx: &Context) -> Option<ComponentId> {
        Some(cx.workspace.resolver().current(self.list.selected()?.pair()).component)
    }

    fn switchables(&self, cx: &Context) -> Vec<Found> {
        self.list
            .selected()
            .map(|entry| switching::of_pairs(&Vec::from_iter(entry.pairs()), cx))
            .unwrap_or_default()
    }

    fn caption(&self) -> Phrase {
        let sides = Tone::Ours.of("yours") + Tone::Dim.of(" → ") + Tone::Native.of("built-ins like it");
        let order = (self.order.get() != Order::Ranked)
            .then(|| Tone::Dim.of(format_args!("by {}", self.order.get())));
        let weaker = match self.queue.beyond_top_k {
            _ if self.weak_too => Tone::Caution.of("with weaker matches"),
            0 => Phrase::default(),
            more => Tone::Dim.of(format_args!("{more} weaker left out")),
        };
        Phrase::join([order.unwrap_or_default(), sides, weaker], " · ")
    }

    fn badge(&self, _cx: &Context) -> Option<usize> {
        self.made_from.map(|_| self.list.items().len())
    }

    fn reveal(&mut self, pair: &Pair, _cx: &mut Context) -> bool {
        self.list.select(|case| case.pairs().any(|own| own == pair))
    }
}
