//! The key that switches between ranking by words and by meaning.

use std::sync::Arc;

use color_eyre::Result;

use crate::model::{Doc, Scorer, Tone};
use crate::ops::ranking::{Progress, fetch, megabytes, model_present};
use crate::rank::{Model, Published};
use crate::tui::context::Context;
use crate::tui::dialogs::Confirm;

/// Asks before it downloads a model that is not there.
pub fn switch(cx: &mut Context) {
    let settings = &cx.workspace.settings;
    if cx.ranking.is_by_meaning() {
        cx.ranking.switch_to(Scorer::Lexical);
    } else if model_present(settings) {
        cx.ranking.switch_to(Scorer::Semantic);
    } else if Model::SUPPORTED {
        let mut doc = Doc::from(format!(
            "You do not need the sentence model ({} MB) for this queue: words alone find about as many overlaps.",
            megabytes(Published::BYTES)
        ));
        doc.gap().text("It is downloaded once from Hugging Face, checked, and run on this machine. No text of yours is sent anywhere.");
        doc.gap().field("Goes to", settings.folders.cache.display().to_string());
        doc.gap().text(Tone::Dim.of("You can go on ruling meanwhile."));
        cx.open(Confirm::ask("Rank by meaning anyway?", doc, "fetch the model", download));
    } else {
        cx.say("This build has no sentence model: it was made without the `semantic` feature.");
    }
}

fn download(cx: &mut Context) -> Result<()> {
    let settings = Arc::clone(&cx.workspace.settings);
    cx.spawn_then(
        "Fetching the model",
        move |job| {
            Ok(fetch(&settings, |progress| match progress {
                Progress::Fetched { done, total } => {
                    job.say(format!("Fetching the model: {} of {} MB", megabytes(done), megabytes(total)))
                }
                Progress::Paused(pause) => job.say(format!("Fetching the model: {pause}")),
                Progress::Embedded { .. } => {}
            })?)
        },
        |(), cx| {
            cx.ranking.switch_to(Scorer::Semantic);
            Ok(())
        },
    );
    Ok(())
}
