//! A result that is worked out in the background, and again whenever the workspace changes.

use color_eyre::Result;

use crate::model::{Doc, Tone};
use crate::ops::Workspace;
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::jobs::Task;

pub struct Live<T> {
    task: Option<Task<T>>,
    /// The revision that the last job started from.
    started: Option<u64>,
    failure: Option<String>,
}

impl<T> Default for Live<T> {
    fn default() -> Live<T> {
        Live { task: None, started: None, failure: None }
    }
}

impl<T: Send + 'static> Live<T> {
    /// Call from `Tab::refresh`. Starts `work` if it is due, and returns each new result once.
    pub fn poll(
        &mut self,
        cx: &mut Context,
        doing: &str,
        work: impl FnOnce(&Workspace) -> Result<T> + Send + 'static,
    ) -> Option<T> {
        self.advance(cx, |cx| {
            let workspace = cx.workspace.clone();
            Some(cx.jobs.spawn(doing, move |_| work(&workspace)))
        })
    }

    /// The same with no spinner, once the queue is up.
    pub fn poll_quietly(
        &mut self,
        cx: &mut Context,
        work: impl FnOnce(&Workspace) -> Result<T> + Send + 'static,
    ) -> Option<T> {
        self.advance(cx, |cx| {
            let queue_is_up = cx.ranking.scored().is_some() || cx.ranking.has_failed();
            let workspace = queue_is_up.then(|| cx.workspace.clone())?;
            Some(cx.jobs.spawn_quietly(move || work(&workspace)))
        })
    }

    /// Call from `Tab::refresh_hidden`: hidden tabs take turns, after whatever else runs quietly.
    pub fn poll_hidden(
        &mut self,
        cx: &mut Context,
        work: impl FnOnce(&Workspace) -> Result<T> + Send + 'static,
    ) -> Option<T> {
        if cx.jobs.is_working_quietly() { self.advance(cx, |_| None) } else { self.poll_quietly(cx, work) }
    }

    /// `start` may decline, and is then asked again.
    fn advance(
        &mut self,
        cx: &mut Context,
        start: impl FnOnce(&mut Context) -> Option<Task<T>>,
    ) -> Option<T> {
        // One job at a time: a run of quick rulings costs two jobs, not one each.
        let ended = match &self.task {
            Some(task) => Some(task.take()?),
            None => None,
        };
        self.task = None;
        if self.started != Some(cx.revision) {
            self.task = start(cx);
            self.started = self.task.as_ref().map(|_| cx.revision);
            return None;
        }
        let ended = ended?;
        self.failure = ended.as_ref().err().map(|error| format!("{error:#}"));
        ended.ok()
    }

    /// Whether the last result or failure is of the workspace as it is now.
    pub fn is_current(&self, cx: &Context) -> bool {
        self.task.is_none() && self.started == Some(cx.revision)
    }

    /// Makes the next `poll` start again, as when an option of the work has changed.
    pub fn expire(&mut self) {
        self.started = None;
    }

    pub fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    /// What to show while there is no result.
    pub fn placeholder(&self, cx: &Context) -> Doc {
        let Some(failure) = &self.failure else { return "Reading…".into() };
        let mut doc = Doc::from(Tone::Bad.of(format_args!("✗ {failure}")));
        doc.gap().text(cx.key(Action::Reload) + " tries again.");
        doc
    }
}
