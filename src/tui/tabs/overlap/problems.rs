//! The self-check, run again after every change.

use color_eyre::Result;

use crate::audit::self_check::{SelfCheck, Status};
use crate::model::{Doc, Phrase, Place, Tone};
use crate::ops::upkeep::{Checkup, pinned_current};
use crate::ops::{Edit, Workspace};
use crate::store::Problem;
use crate::sys::text;
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::dialogs::Pager;
use crate::tui::tabs::live::Live;
use crate::tui::tabs::{Tab, findings};
use crate::tui::widgets::{Browse, Item, List, ListRow};

impl Item for Problem {
    fn key(&self) -> String {
        format!("{} {}", self.finding.name, self.finding.rule.id)
    }

    fn row(&self) -> ListRow {
        findings::row(&self.finding)
    }

    fn group(&self) -> Option<&str> {
        Some(findings::heading(self.finding.severity))
    }
}

#[derive(Default)]
pub struct ProblemsTab {
    live: Live<SelfCheck>,
    list: List<Problem>,
    status: Option<Status>,
}

/// With no store, only the files that could not be read.
fn check(workspace: &Workspace) -> Result<SelfCheck> {
    let Workspace { fleet, inventory, store, .. } = workspace;
    Ok(match store {
        Some(store) => Checkup::of(workspace, store, &pinned_current(inventory))?.check,
        None => SelfCheck {
            problems: workspace.settle(fleet.findings.clone()).open.into_iter().map(Problem::from).collect(),
            ..SelfCheck::default()
        },
    })
}

impl Tab for ProblemsTab {
    fn title(&self) -> &'static str {
        "Check"
    }

    fn list(&self) -> &dyn Browse {
        &self.list
    }

    fn list_mut(&mut self) -> &mut dyn Browse {
        &mut self.list
    }

    fn refresh(&mut self, cx: &mut Context) {
        if let Some(check) = self.live.poll(cx, "Checking", check) {
            self.status = Some(check.status());
            let mut problems: Vec<Problem> = check.problems.into_iter().chain(check.advisories).collect();
            problems.sort_by_key(|problem| problem.finding.severity);
            self.list.fill(problems);
        }
    }

    fn refresh_hidden(&mut self, cx: &mut Context) {
        // The queue comes first.
        if cx.ranking.scored().is_some() {
            self.refresh(cx);
        }
    }

    fn detail(&self, cx: &Context) -> Doc {
        if let Some(failure) = self.live.failure(cx) {
            return failure;
        }
        let Some(problem) = self.list.selected() else {
            return match (self.status, &cx.workspace.store) {
                (None, _) => "Checking…".into(),
                (_, None) => "There is no store to check yet.".into(),
                _ => Tone::Good.of("✓ The store, its view and the baked text agree.").into(),
            };
        };
        let mut doc = findings::detail(&problem.finding);
        if problem.pair.is_some() {
            doc.gap().text(cx.key(Action::Open) + " jumps to its row.");
        }
        doc
    }

    fn summary(&self, cx: &Context) -> Phrase {
        let Some(status) = self.status else { return Phrase::default() };
        let state = match status {
            _ if cx.workspace.store.is_none() => Tone::Caution.of("no store yet"),
            Status::Ok => Tone::Good.of("self-check ok"),
            Status::Degraded => Tone::Caution.of("self-check degraded"),
            Status::Broken => Tone::Bad.of("self-check broken"),
        };
        let problems = text::count(self.list.items().len(), "problem");
        Phrase::join([state, problems.into(), Tone::Dim.of(cx.workspace.fleet.summary())], " · ")
    }

    fn actions(&self) -> Vec<Action> {
        vec![Action::Open, Action::Regenerate]
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Result<()> {
        match (action, self.list.selected()) {
            (Action::Regenerate, _) => cx.propose(Edit::Regenerate)?,
            (_, Some(Problem { pair: Some(pair), .. })) => cx.jump = Some(pair.clone()),
            (_, Some(problem)) => cx.open(Pager::new(&problem.finding.name, self.detail(cx))),
            (_, None) => {}
        }
        Ok(())
    }

    fn place(&self, _cx: &Context) -> Option<Place> {
        self.list.selected()?.finding.places.first().cloned()
    }

    fn badge(&self, _cx: &Context) -> Option<usize> {
        Some(self.list.items().len()).filter(|&count| count > 0)
    }
}
