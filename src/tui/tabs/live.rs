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
        // One job at a time: a run of quick rulings costs two jobs, not one each.
        let ended = match &self.task {
            Some(task) => Some(task.take()?),
            None => None,
        };
        self.task = None;
        if self.started.replace(cx.revision) != Some(cx.revision) {
            let workspace = cx.workspace.clone();
            self.task = Some(cx.jobs.spawn(doing, move |_| work(&workspace)));
            return None;
        }
        let ended = ended?;
        self.failure = ended.as_ref().err().map(|error| format!("{error:#}"));
        ended.ok()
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
