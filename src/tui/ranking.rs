//! The scores behind the queue. Words rank first, at once; the model takes over when it is done.

use std::sync::Arc;

use color_eyre::Result;

use super::jobs::{Jobs, Task};
use crate::audit::overlap::Scored;
use crate::model::{Scorer, ScorerChoice};
use crate::ops::ranking::scorer;
use crate::ops::{Settings, Workspace};

#[derive(Default)]
enum Slot {
    #[default]
    Empty,
    Running(Task<Scored>),
    Ready(Arc<Scored>),
    Failed,
}

impl Slot {
    fn scored(&self) -> Option<&Arc<Scored>> {
        if let Slot::Ready(scored) = self { Some(scored) } else { None }
    }

    fn advance(
        &mut self,
        choice: ScorerChoice,
        doing: &str,
        workspace: &Workspace,
        jobs: &mut Jobs,
    ) -> Result<()> {
        match self {
            Slot::Empty => {
                let workspace = workspace.clone();
                *self = Slot::Running(jobs.spawn(doing, move |_| Ok(workspace.score(choice)?.0)));
            }
            Slot::Running(task) => {
                if let Some(scored) = task.take() {
                    *self = Slot::Ready(Arc::new(scored.inspect_err(|_| *self = Slot::Failed)?));
                }
            }
            Slot::Ready(_) | Slot::Failed => {}
        }
        Ok(())
    }
}

pub struct Scorers {
    wanted: Scorer,
    gate: Scorer,
    lexical: Slot,
    semantic: Slot,
}

impl Scorers {
    pub fn new(settings: &Settings) -> Scorers {
        Scorers {
            wanted: scorer(settings, settings.ranking.scorer),
            gate: scorer(settings, settings.gate.scorer),
            lexical: Slot::Empty,
            semantic: Slot::Empty,
        }
    }

    /// Starts the scoring that is missing, and takes in what has ended.
    pub fn refresh(&mut self, workspace: &Workspace, jobs: &mut Jobs) -> Result<()> {
        self.lexical.advance(ScorerChoice::Lexical, "Ranking", workspace, jobs)?;
        if self.scored().is_some() && [self.wanted, self.gate].contains(&Scorer::Semantic) {
            self.semantic.advance(ScorerChoice::Semantic, "Ranking by meaning", workspace, jobs)?;
        }
        Ok(())
    }

    pub fn is_by_meaning(&self) -> bool {
        self.wanted == Scorer::Semantic && !matches!(self.semantic, Slot::Failed)
    }

    /// The model must be on disk. A scorer that failed is tried again.
    pub fn switch_to(&mut self, scorer: Scorer) {
        self.wanted = scorer;
        if matches!(self.semantic, Slot::Failed) {
            self.semantic = Slot::Empty;
        }
    }

    /// The best scores so far; `None` until the first are in.
    pub fn scored(&self) -> Option<&Arc<Scored>> {
        self.by(self.wanted)
    }

    /// The scores that the gate goes by.
    pub fn gate(&self) -> Option<&Arc<Scored>> {
        self.by(self.gate)
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.lexical, Slot::Failed)
    }

    /// Scores go by position, so they do not outlive a new reading of either side.
    pub fn forget(&mut self) {
        (self.lexical, self.semantic) = Default::default();
    }

    fn by(&self, scorer: Scorer) -> Option<&Arc<Scored>> {
        self.semantic.scored().filter(|_| scorer == Scorer::Semantic).or(self.lexical.scored())
    }
}
