//! The contenders for a request that the person types, and what ran for requests like it.

use std::cell::Cell;
use std::rc::Rc;

use color_eyre::Result;

use super::live::Live;
use super::tab::Tab;
use crate::audit::contest::{Contender, Contest, Entrant};
use crate::audit::usage::PastRequest;
use crate::model::{Doc, Phrase, Place, Scorer, ScorerChoice, Tone};
use crate::ops::switch::Switchable;
use crate::ops::{Workspace, contest, ranking};
use crate::sys::text;
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::dialogs::{Field, FieldId, Form};
use crate::tui::switching::{self, Found};
use crate::tui::widgets::{Browse, Item, List, ListRow};

/// How many earlier requests the prompt can recall.
const RECALLED: usize = 200;

enum WhyLine {
    Contender(Contender),
    TurnedOff(Contender),
    Past(PastRequest),
}

impl WhyLine {
    fn contender(&self) -> Option<&Contender> {
        if let WhyLine::Contender(one) | WhyLine::TurnedOff(one) = self { Some(one) } else { None }
    }
}

impl Item for WhyLine {
    fn key(&self) -> String {
        match self {
            WhyLine::Contender(one) | WhyLine::TurnedOff(one) => format!("{} {}", one.name, one.provenance()),
            WhyLine::Past(past) => format!("{} {} {}", past.text, past.date, past.ran.join(" ")),
        }
    }

    fn row(&self) -> ListRow {
        match self {
            WhyLine::Contender(one) | WhyLine::TurnedOff(one) => {
                let ran = one.tally.map(|tally| match tally.runs() {
                    0 => Tone::Dim.of(tally.ran()),
                    _ => Tone::Strong.of(tally.ran()),
                });
                // A plugin's name would fill a narrow list, so it comes last.
                let left = match &one.entrant {
                    Entrant::Component(own) if own.plugin.is_some() => {
                        Tone::Ours.of(own.short_name())
                            + Tone::Dim.of(format_args!(" {} of {}", one.kind, own.origin.source))
                    }
                    _ => one.title() + Tone::Dim.of(format_args!(" {}", one.provenance())),
                };
                ListRow {
                    left,
                    right: one.sight().padded(12) + ran.map(|ran| ran.padded(12)).unwrap_or_default(),
                }
            }
            WhyLine::Past(past) => {
                ListRow { left: past.quoted(), right: Tone::Dim.of("→ ") + past.outcome().clipped(32) }
            }
        }
    }

    fn group(&self) -> Option<&str> {
        Some(match self {
            WhyLine::Contender(_) => "Contenders, with what the model sees of each",
            WhyLine::TurnedOff(_) => "Turned off",
            WhyLine::Past(_) => "Your requests like it, and what ran",
        })
    }
}

/// It is drawn like a tab, but has no title in the bar.
#[derive(Default)]
pub struct WhyPage {
    /// Shared with the prompt.
    typed: Rc<Cell<Option<String>>>,
    request: String,
    live: Live<Contest>,
    contest: Option<Contest>,
    list: List<WhyLine>,
}

impl WhyPage {
    pub fn ask(&self, cx: &mut Context) {
        let past = cx.workspace.usage.iter().flat_map(|usage| usage.requests()).take(RECALLED);
        let field = Field::text(FieldId::Request, "").required().hint("What you asked for, or /name");
        let (field, typed) =
            (field.recall(text::distinct(past.map(|one| one.text.as_str()))), Rc::clone(&self.typed));
        let form = Form::new(Tone::Heading.of("Why did that run?"), vec![field], move |values, _| {
            typed.set(Some(values.text(FieldId::Request).to_owned()));
            Ok(())
        });
        cx.open(form.prompt().verb("list the contenders"));
    }

    /// Whether the prompt has been answered since this was last asked.
    pub fn take_request(&mut self) -> bool {
        let Some(request) = self.typed.take() else { return false };
        self.request = request;
        self.start_again();
        true
    }

    pub fn start_again(&mut self) {
        (self.live, self.contest, self.list) = Default::default();
    }
}

impl Tab for WhyPage {
    fn title(&self) -> &'static str {
        "Why"
    }

    fn list(&self) -> &dyn Browse {
        &self.list
    }

    fn list_mut(&mut self) -> &mut dyn Browse {
        &mut self.list
    }

    fn refresh(&mut self, cx: &mut Context) {
        // The model is used once it has ranked the queue, and so has the vectors at hand.
        let is_by_meaning = cx.ranking.scored().is_some_and(|scored| scored.scorer == Scorer::Semantic);
        let (choice, request) = (
            if is_by_meaning { ScorerChoice::Semantic } else { ScorerChoice::Lexical },
            self.request.clone(),
        );
        let work = move |workspace: &Workspace| {
            contest::of(&request, workspace, &ranking::ranker(&workspace.settings, choice)?.0)
        };
        if let Some(contest) = self.live.poll(cx, "Finding the contenders", work) {
            let lines = (contest.contenders.iter().cloned().map(WhyLine::Contender))
                .chain(contest.turned_off.iter().cloned().map(WhyLine::TurnedOff))
                .chain(contest.past_requests.iter().cloned().map(WhyLine::Past));
            self.list.fill(lines.collect());
            self.contest = Some(contest);
        }
    }

    fn detail(&self, cx: &Context) -> Doc {
        let Some(contest) = &self.contest else { return self.live.placeholder(cx) };
        let mut doc = if contest.answer.is_some() || self.list.selected().is_none() {
            contest.opening()
        } else {
            Doc::new()
        };
        match self.list.selected() {
            Some(WhyLine::Contender(one) | WhyLine::TurnedOff(one)) => {
                let its_own = contest.past_requests.iter().filter(|past| one.entrant.ran_for(past));
                doc.gap().append(one.doc()).fields("Ran for", its_own.map(PastRequest::quoted))
            }
            Some(WhyLine::Past(past)) => doc
                .gap()
                .text(past.quoted())
                .field("Asked on", past.date.to_string())
                .field("Ran", past.outcome()),
            None => &mut doc,
        };
        doc.gap().paragraphs(
            contest.failures_among_contenders().map(|failed| Tone::Caution.of(failed.sentence())),
        );
        doc.gap().append(contest.sources());
        doc
    }

    fn summary(&self, _cx: &Context) -> Phrase {
        let request = text::one_line(&self.request);
        // What ran leads, since a narrow terminal cuts the line's end.
        match self.contest.as_ref().and_then(|contest| contest.past_requests.first()) {
            Some(closest) => closest.outcome() + format!(" ran for a request like “{request}”"),
            None => Tone::Strong.of(format_args!("Who could take “{request}”?")),
        }
    }

    fn actions(&self) -> Vec<Action> {
        Vec::new()
    }

    fn act(&mut self, _: Action, _: &mut Context) -> Result<()> {
        Ok(())
    }

    fn caption(&self) -> Phrase {
        let is_ranked = self.contest.as_ref().is_some_and(|contest| contest.answer.is_none());
        Tone::Dim.of(if is_ranked { "closest wording first; the model's pick is not known" } else { "" })
    }

    fn place(&self, _cx: &Context) -> Option<Place> {
        Some(Place { path: self.list.selected()?.contender()?.path.clone()?.into(), line: None })
    }

    fn switchables(&self, cx: &Context) -> Vec<Found> {
        let contenders = match self.list.selected() {
            Some(WhyLine::Past(past)) => {
                let all = self.list.items().iter().filter_map(WhyLine::contender);
                all.filter(|one| one.entrant.ran_for(past)).collect()
            }
            line => Vec::from_iter(line.and_then(WhyLine::contender)),
        };
        let switch = |one: &Contender| match &one.entrant {
            Entrant::Component(component) => switching::of_component(component, cx),
            Entrant::BuiltIn(surface) => Some(Switchable::of_surface(surface)),
        };
        contenders.into_iter().filter_map(switch).collect()
    }
}
