//! One run of the screen: what it remembers, its git commit, and its closing summary.

use color_eyre::Result;
use color_eyre::eyre::ensure;
use rustc_hash::FxHashSet;

use super::action::Action;
use super::context::{Context, Request};
use super::dialogs::{Field, Form};
use crate::model::{Doc, Pair, Tone, Version, shell};
use crate::sys::git::{self, Git};
use crate::sys::text;

const MESSAGE: &str = "Message";

/// Past this, the summary gives a count.
const STEPS_LISTED: usize = 20;

#[derive(Default)]
pub struct Sitting {
    /// Pairs that the person put in the queue.
    pub added: Vec<Pair>,
    pub skipped: FxHashSet<Pair>,
    /// The reasons given for dismissals, oldest first.
    pub reasons: Vec<String>,
    /// The version of the installed Claude Code, once it has answered.
    pub installed: Option<Version>,
    /// Plugins whose baked text has changed, and whose version has not.
    pub unreleased: Vec<String>,
    /// The message of a commit that git refused.
    refused_message: Option<String>,
}

pub fn offer_commit(cx: &mut Context) -> Result<()> {
    let repo = &cx.workspace.settings.repo;
    ensure!(
        git::work_tree(repo).is_some(),
        "{} is not in a git repository; the rulings are saved all the same",
        repo.display()
    );
    let (git, uncommitted) = (Git::at(repo)?, cx.history.uncommitted(&cx.workspace)?);
    git.check_ready(&uncommitted)?;
    let files = uncommitted.files;
    if files.is_empty() {
        cx.say("This sitting has changed nothing that is left to commit.");
        return Ok(());
    }
    let mut doc = Doc::from(
        Tone::Heading.of(format_args!("{} of this sitting, and no other", text::count(files.len(), "file"))),
    );
    files.iter().for_each(|file| _ = doc.bullet(file));
    if !cx.sitting.unreleased.is_empty() {
        let plugins = cx.sitting.unreleased.join(", ");
        let warning =
            Tone::Caution.of(format_args!("Users get no edit until the version is bumped: {plugins}. "));
        doc.gap().text(warning + cx.key(Action::Bump) + " on the Bake tab does that.");
    }
    let message = cx.sitting.refused_message.clone().unwrap_or_else(|| cx.history.message());
    let field = Field::text(MESSAGE, &message).multiline().starting_on_first_line().required();
    let form = Form::new(Tone::Heading.of("Git commit"), vec![field], |values, cx| {
        let message = values.text(MESSAGE).to_owned();
        // A hook or a signing key may want the terminal.
        cx.request(Request::Outside(Box::new(move |cx| commit(message, cx))));
        Ok(())
    });
    cx.open(form.about(doc).verb("commit"));
    Ok(())
}

fn commit(message: String, cx: &mut Context) -> Result<()> {
    let committed = cx.history.git_commit(&cx.workspace, &message);
    cx.sitting.refused_message = committed.is_err().then_some(message);
    let id = committed?.map(|id| format!(" as {id}")).unwrap_or_default();
    cx.say(Tone::Good.of("✓ ") + format!("Committed{id}"));
    Ok(())
}

pub fn summary(cx: &Context) -> Vec<String> {
    let steps: Vec<&str> = cx.history.summaries().collect();
    let mut lines = vec![match steps.len() {
        0 => "Nothing was changed.".to_owned(),
        count => format!("{}:", text::count(count, "change")),
    }];
    lines.extend(steps.iter().take(STEPS_LISTED).map(|step| format!("  {step}")));
    lines.extend((steps.len() > STEPS_LISTED).then(|| format!("  and {} more", steps.len() - STEPS_LISTED)));

    let store = cx.workspace.store.as_ref();
    let unruled =
        |pair: &&Pair| store.is_none_or(|store| store.row(pair).is_none() && store.dismissal(pair).is_none());
    let uncommitted = cx.history.uncommitted(&cx.workspace);
    let files = uncommitted.as_ref().map_or(0, |left| left.files.len() + left.in_submodules.len());
    let left = [
        (cx.sitting.skipped.iter().filter(unruled).count(), "pair", "skipped, with nothing recorded"),
        (cx.drafts.count(), "draft", "kept for next time"),
        (files, "file", "left to commit"),
    ];
    let left = left.into_iter().filter(|&(count, ..)| count > 0);
    lines.extend(left.map(|(count, noun, state)| format!("{} {state}.", text::count(count, noun))));
    lines.extend(uncommitted.err().map(|error| format!("What is left to commit is not known: {error}")));
    let bump = |plugin: &String| {
        let command = shell::command("skillvet apply", plugin, &["--bump"]);
        format!("Users of {plugin} get this once its version is bumped: {command}")
    };
    lines.extend(cx.sitting.unreleased.iter().map(bump));
    lines
}
