//! A git commit of the files that this session changed.

use color_eyre::Result;
use color_eyre::eyre::ensure;

use super::action::Action;
use super::context::{Context, LoopRequest};
use super::dialogs::{Field, FieldId, Form};
use crate::model::{Doc, Tone};
use crate::sys::git::{self, Git};
use crate::sys::text;

pub fn offer(cx: &mut Context) -> Result<()> {
    let repo = &cx.workspace.settings.repo;
    let is_in_git = git::work_tree(repo).is_some();
    ensure!(is_in_git, "{} is not in a git repository; the rulings are saved all the same", repo.display());
    let (git, uncommitted) = (Git::at(repo)?, cx.history.uncommitted(&cx.workspace)?);
    git.check_ready(&uncommitted)?;
    let files = uncommitted.files;
    if files.is_empty() {
        cx.say("Nothing that you changed here is left to commit.");
        return Ok(());
    }
    let count = text::count(files.len(), "file");
    let mut doc = Doc::from(Tone::Heading.of(format_args!("{count} that you changed here, and no other")));
    files.iter().for_each(|file| _ = doc.bullet(file));
    if !cx.session.unreleased.is_empty() {
        let plugins = cx.session.unreleased.join(", ");
        let warning =
            Tone::Caution.of(format_args!("Users get no edit until the version is bumped: {plugins}. "));
        doc.gap().text(warning + cx.key(Action::Bump) + " on the Budget tab does that.");
    }
    let message = cx.session.refused_message.clone().unwrap_or_else(|| cx.history.message());
    let field = Field::text(FieldId::Message, &message).multiline().starting_on_first_line().required();
    let form = Form::new(Tone::Heading.of("Git commit"), vec![field], |values, cx| {
        let message = values.text(FieldId::Message).to_owned();
        // A hook or a signing key may want the terminal.
        cx.request(LoopRequest::Outside("Running git commit", Box::new(move |cx| commit(message, cx))));
        Ok(())
    });
    cx.open(form.about(doc).verb("commit"));
    Ok(())
}

fn commit(message: String, cx: &mut Context) -> Result<()> {
    let committed = cx.history.git_commit(&cx.workspace, &message);
    cx.session.refused_message = committed.is_err().then_some(message);
    let id = committed?.map(|id| format!(" as {id}")).unwrap_or_default();
    cx.say(Tone::Good.of("✓ ") + format!("Committed{id}"));
    Ok(())
}
