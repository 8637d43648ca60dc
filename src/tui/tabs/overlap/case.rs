//! One line of the queue: a component, and every built-in on which it needs a decision.

use std::cell::Cell;
use std::cmp::Ordering;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::order::{Order, Paired, SharedOrder};
use super::{compare, drafting};
use crate::audit::overlap::recheck::RulingStatus;
use crate::audit::overlap::{Candidate, PairResolver, Precedent};
use crate::model::{Kind, Pair, Phrase, Tone};
use crate::ops::Queue;
use crate::tui::context::Context;
use crate::tui::widgets::{Item, ListRow};

#[derive(Clone)]
pub enum Question {
    /// With the rulings that move it in the queue.
    Unruled(Box<Candidate>, Option<Precedent>),
    /// A verdict whose two sides have changed.
    Recheck(RulingStatus),
}

impl Question {
    pub fn pair(&self) -> &Pair {
        match self {
            Question::Unruled(candidate, _) => &candidate.pair,
            Question::Recheck(standing) => &standing.pair,
        }
    }

    pub fn candidate(&self) -> Option<&Candidate> {
        if let Question::Unruled(candidate, _) = self { Some(candidate) } else { None }
    }

    pub fn recheck(&self) -> Option<&RulingStatus> {
        if let Question::Recheck(standing) = self { Some(standing) } else { None }
    }

    /// The stored ruling that has to be looked at again, be it a verdict or a dismissal.
    pub fn outdated(&self) -> Option<Pair> {
        match self {
            Question::Unruled(candidate, _) => Some(candidate.resurfaced.as_ref()?.dismissal.pair()),
            Question::Recheck(standing) => Some(standing.pair.clone()),
        }
    }

    fn score(&self) -> Option<f64> {
        self.candidate()?.score
    }

    /// A recheck leads, as a person has already found that overlap real.
    fn strength(&self) -> f64 {
        self.recheck().map_or(self.score().unwrap_or(0.0), |_| f64::INFINITY)
    }

    fn strongest_first(&self, other: &Question) -> Ordering {
        other.strength().total_cmp(&self.strength()).then_with(|| self.pair().cmp(other.pair()))
    }

    pub fn precedent(&self) -> Option<&Precedent> {
        if let Question::Unruled(_, precedent) = self { precedent.as_ref() } else { None }
    }

    fn priority(&self) -> f64 {
        self.strength() + self.precedent().map_or(0.0, Precedent::shift)
    }

    /// Why it is listed besides its score, by how much that matters.
    fn tag(&self) -> Option<(u8, &'static str)> {
        match self.candidate() {
            None => Some((0, "changed")),
            Some(candidate) if candidate.resurfaced.is_some() => Some((0, "changed")),
            Some(candidate) if candidate.shared_name => Some((1, "same name")),
            Some(candidate) => candidate.seed.is_some().then_some((2, "listed")),
        }
    }
}

/// Where the list goes by built-in, each holds one question.
pub struct Case {
    /// Never empty. The strongest comes first.
    pub questions: Vec<Question>,
    /// With its plugin, where another component has the name too.
    name: Phrase,
    order: SharedOrder,
    /// The highest priority of its questions.
    priority: f64,
    /// The line that it keeps, whatever its priority, so that nothing moves at or above the cursor.
    pub kept_at: Option<usize>,
    /// Whether it was skipped or has a draft.
    note: Cell<Option<&'static str>>,
}

impl Case {
    pub fn all(queue: Queue, order: &SharedOrder, cx: &Context) -> Vec<Case> {
        let resolver = cx.workspace.resolver();
        let unruled = queue.candidates.into_iter().map(|candidate| {
            let precedent = queue.precedents.of(&candidate.pair).cloned();
            Question::Unruled(candidate.into(), precedent)
        });
        let questions: Vec<Question> = queue.due.into_iter().map(Question::Recheck).chain(unruled).collect();
        let mut groups = match order.get().is_by_pair() {
            true => questions.into_iter().map(|question| vec![question]).collect(),
            false => by_component(questions, resolver),
        };
        groups.sort_by(|a, b| a[0].strongest_first(&b[0]));

        let mut namesakes: FxHashMap<(&str, Kind), usize> = FxHashMap::default();
        for component in &resolver.fleet.components {
            *namesakes.entry((&component.id.name, component.id.kind)).or_default() += 1;
        }
        let case = |questions: Vec<Question>| {
            let id = &questions[0].pair().component;
            let is_shared = namesakes.get(&(id.name.as_str(), id.kind)).is_some_and(|&count| count > 1);
            let plugin = if is_shared { format!(" {}", id.plugin) } else { String::new() };
            let kind = if id.kind == Kind::Skill { String::new() } else { format!(" ({})", id.kind) };
            let name = Tone::Ours.of(&id.name) + Tone::Dim.of(kind + &plugin);
            let lift = |question: &Question| {
                cx.workspace.use_of(question.pair()).map_or(0.0, |used| used.lift(question.score()))
            };
            let priority =
                questions.iter().map(|it| it.priority() + lift(it)).fold(f64::NEG_INFINITY, f64::max);
            let case = Case {
                questions,
                name,
                priority,
                kept_at: None,
                order: Rc::clone(order),
                note: Cell::new(None),
            };
            case.renew_note(cx);
            case
        };
        groups.into_iter().map(case).collect()
    }

    pub fn pairs(&self) -> impl Iterator<Item = &Pair> {
        self.questions.iter().map(Question::pair)
    }

    pub fn renew_note(&self, cx: &Context) {
        let names = [drafting::of_verdict, drafting::of_dismissal];
        let has_draft = |pair| names.iter().any(|name| cx.drafts.has(&name(pair)));
        self.note.set(match cx.drafts.count() > 0 && self.pairs().any(has_draft) {
            true => Some("draft"),
            false => cx.session.skipped.contains(self.pair()).then_some("skipped"),
        });
    }

    /// Which way rulings and use have moved it.
    fn arrow(&self) -> Option<char> {
        match self.priority.total_cmp(&self.questions[0].strength()) {
            Ordering::Greater => Some('↑'),
            Ordering::Less => Some('↓'),
            Ordering::Equal => None,
        }
    }

    fn tag(&self) -> Option<&'static str> {
        self.questions.iter().filter_map(Question::tag).min().map(|(_, tag)| tag)
    }
}

/// Each component's questions, the strongest first. Rulings may name one component in several ways.
fn by_component(questions: Vec<Question>, resolver: PairResolver) -> Vec<Vec<Question>> {
    let (mut as_stored, mut as_now) = (FxHashMap::default(), FxHashMap::default());
    let places = questions.iter().map(Question::pair).map(|pair| {
        *as_stored.entry(&pair.component).or_insert_with(|| {
            let (id, next) = (resolver.component(pair).map_or(&pair.component, |now| &now.id), as_now.len());
            *as_now.entry(id).or_insert(next)
        })
    });
    let places: Vec<usize> = places.collect();
    let mut groups = vec![Vec::new(); as_now.len()];
    std::iter::zip(places, questions).for_each(|(place, question)| groups[place].push(question));
    groups.iter_mut().for_each(|group| group.sort_by(Question::strongest_first));
    groups
}

impl Item for Case {
    /// The built-ins come with a slash and the component last, so that a filter can ask for either side.
    fn key(&self) -> String {
        let theirs = self.pairs().flat_map(|pair| ["/", &pair.native, " ", compare::kind(pair.class), " "]);
        theirs.chain([self.tag().unwrap_or_default(), " ", &self.pair().component.label()]).collect()
    }

    fn row(&self) -> ListRow {
        let theirs = Phrase::join(self.pairs().map(|pair| Tone::Native.of(&pair.native)), ", ");
        let score = self.questions.iter().find_map(Question::score);
        let notes = [
            self.note.get().or(self.tag()).map(|note| Tone::Caution.of(note)),
            (self.order.get() == Order::BuiltIn).then(|| Tone::Dim.of(compare::kind(self.pair().class))),
            self.arrow().map(|arrow| Tone::Dim.of(arrow)),
            Some(score.map_or_else(|| Tone::Dim.of("   -"), |score| format!("{score:.2}").into())),
        ];
        ListRow {
            left: compare::row(self.name.clone(), theirs),
            right: Phrase::join(notes.into_iter().flatten(), " "),
        }
    }
}

impl Paired for Case {
    const ORDERS: &[Order] = &[Order::Ranked, Order::Kind, Order::BuiltIn, Order::Plugin];

    fn pair(&self) -> &Pair {
        self.questions[0].pair()
    }

    fn rank(&self, other: &Case) -> Ordering {
        let line = |case: &Case| case.kept_at.unwrap_or(usize::MAX);
        let by_priority = || other.priority.total_cmp(&self.priority);
        line(self).cmp(&line(other)).then_with(by_priority).then_with(|| self.pair().cmp(other.pair()))
    }
}
