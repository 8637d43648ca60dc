//! The scores behind the queue. Words rank first, at once; the model takes over when it is done.

use std::sync::Arc;

use color_eyre::Result;

use super::context::Context;
use super::dialogs::Confirm;
use super::jobs::Task;
use crate::audit::overlap::Scored;
use crate::model::{Doc, Scorer, ScorerChoice, Tone};
use crate::ops::Settings;
use crate::ops::ranking::{fetch, model_fetchable, model_present};

const MEGABYTE: u64 = 1_000_000;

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
}

pub struct Ranking {
    wanted: Scorer,
    gate: Scorer,
    lexical: Slot,
    semantic: Slot,
}

impl Ranking {
    pub fn new(settings: &Settings) -> Ranking {
        let scorer = |choice| match choice {
            ScorerChoice::Semantic => Scorer::Semantic,
            ScorerChoice::Auto if model_present(settings) => Scorer::Semantic,
            _ => Scorer::Lexical,
        };
        let (lexical, semantic) = Default::default();
        Ranking {
            wanted: scorer(settings.ranking.scorer),
            gate: scorer(settings.gate.scorer),
            lexical,
            semantic,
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

/// Starts the scoring that is missing, and takes in what has ended.
pub fn refresh(cx: &mut Context) {
    let lexical = std::mem::take(&mut cx.ranking.lexical);
    cx.ranking.lexical = advance(lexical, ScorerChoice::Lexical, "Ranking", cx);
    if cx.ranking.scored().is_some() && [cx.ranking.wanted, cx.ranking.gate].contains(&Scorer::Semantic) {
        let semantic = std::mem::take(&mut cx.ranking.semantic);
        cx.ranking.semantic = advance(semantic, ScorerChoice::Semantic, "Ranking by meaning", cx);
    }
}

fn advance(slot: Slot, choice: ScorerChoice, doing: &str, cx: &mut Context) -> Slot {
    match slot {
        Slot::Empty => {
            let workspace = cx.workspace.clone();
            Slot::Running(cx.spawn(doing, move |_| Ok(workspace.score(choice)?.0)))
        }
        Slot::Running(task) => match task.take() {
            None => Slot::Running(task),
            Some(Ok(scored)) => Slot::Ready(Arc::new(scored)),
            Some(Err(error)) => {
                cx.fail_later(error);
                Slot::Failed
            }
        },
        settled => settled,
    }
}

/// Switches between words and meaning, offering the download if the model is not there.
pub fn switch(cx: &mut Context) {
    let settings = &cx.workspace.settings;
    if cx.ranking.wanted == Scorer::Semantic && !matches!(cx.ranking.semantic, Slot::Failed) {
        cx.ranking.wanted = Scorer::Lexical;
    } else if model_present(settings) {
        by_meaning(cx);
    } else if model_fetchable(settings) {
        let mut doc = Doc::from(
            "A sentence model finds pairs that share a job but no words, and drops many that share only a word.",
        );
        doc.gap().text("It is downloaded once from Hugging Face, checked, and run on this machine. No text of yours is sent anywhere.");
        doc.gap().field("Goes to", settings.folders.cache.display().to_string());
        doc.gap().text(Tone::Dim.of("You can go on ruling meanwhile."));
        cx.open(Confirm::ask("Rank by meaning?", doc, "fetch the model", download));
    } else {
        cx.say("This build has no sentence model: it was made without the `semantic` feature.");
    }
}

fn by_meaning(cx: &mut Context) {
    cx.ranking.wanted = Scorer::Semantic;
    if matches!(cx.ranking.semantic, Slot::Failed) {
        cx.ranking.semantic = Slot::Empty;
    }
}

fn download(cx: &mut Context) -> Result<()> {
    let settings = Arc::clone(&cx.workspace.settings);
    cx.spawn_then(
        "Fetching the model",
        move |job| {
            Ok(fetch(&settings, |at| {
                job.say(format!("Fetching the model: {} of {} MB", at.done / MEGABYTE, at.total / MEGABYTE))
            })?)
        },
        |(), cx| {
            by_meaning(cx);
            Ok(())
        },
    );
    Ok(())
}
