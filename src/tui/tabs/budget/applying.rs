//! `apply` as a run of questions: what each side is for, any edited text, and then the diff.

use std::rc::Rc;

use color_eyre::Result;

use crate::bake::BakePolicy;
use crate::model::{Doc, Finding, Pair, Phrase, Routing, Tone};
use crate::ops::apply::{self, Application, Request};
use crate::tui::context::Context;
use crate::tui::dialogs::{Field, FieldId, Form};

pub const NEVER: &str = "This repository only records rulings: .skillvet.toml has bake = \"never\".";

/// What to do with a request once nothing is left to ask.
pub type Answered = Rc<dyn Fn(&Request, Application, &mut Context) -> Result<()>>;

/// `then` runs once the plugin's skills are written.
pub fn begin(
    request: Request,
    then: impl Fn(&mut Context) -> Result<()> + Clone + 'static,
    cx: &mut Context,
) -> Result<()> {
    let review = move |request: &Request, application: Application, cx: &mut Context| {
        let Application { prepared, broken, .. } = application;
        if prepared.plan.is_empty() {
            let plugin = &request.plugin;
            cx.say(match prepared.skipped.first() {
                _ if cx.workspace.settings.bake.policy == BakePolicy::Never => NEVER.to_owned(),
                _ if request.rewrite => format!("No text in {plugin} is in an earlier wording."),
                Some(first) => format!("Nothing to write. {first}"),
                None => format!("Nothing is left to write into the skills of {plugin}."),
            });
            return Ok(());
        }
        let mut preface = Doc::new();
        for Finding { name, detail, .. } in &broken {
            preface
                .hanging(Tone::Bad.of("✗ "), format!("`skillvet check` already fails on {name}: {detail}"));
        }
        cx.review(prepared, preface, then.clone());
        Ok(())
    };
    if cx.workspace.store.is_none() {
        cx.say("Nothing is ruled yet, so there is nothing to write.");
        return Ok(());
    }
    ask(request, Rc::new(review), cx)
}

pub fn ask(request: Request, answered: Answered, cx: &mut Context) -> Result<()> {
    let application = apply::prepare(&cx.workspace, &request)?;
    let mut unasked = application.unsplit();
    unasked.retain(|pair| !request.splits.contains_key(pair));
    if let Some(pair) = unasked.first().cloned() {
        ask_for_split(pair, unasked.len(), request, answered, cx);
        return Ok(());
    }
    if application.prepared.edited.is_empty() {
        return answered(&request, application, cx);
    }
    cx.ask_to_overwrite(&application.prepared.edited, move |&overwrite, cx| {
        let request = Request { overwrite, ..request.clone() };
        answered(&request, apply::prepare(&cx.workspace, &request)?, cx)
    });
    Ok(())
}

/// `left` counts this pair too.
fn ask_for_split(pair: Pair, left: usize, request: Request, answered: Answered, cx: &mut Context) {
    let resolver = cx.workspace.resolver();
    let Some(row) = cx.row(&pair) else { return };
    let side = |name: Phrase, description: Option<&String>| {
        let mut doc = Doc::from(name);
        doc.text(description.cloned().unwrap_or_default());
        doc
    };
    let theirs = resolver.surface(&pair).map(|surface| &surface.description);
    let ours = resolver.component(&pair).map(|component| &component.description);
    let mut about = Doc::from(Tone::Caution.of("Both answers go into your skill, and ship to your users."));
    about.columns(
        side(Tone::Heading.of("Your skill ") + Tone::Ours.of(&pair.component.name), ours),
        side(Tone::Heading.of("The built-in ") + Tone::Native.of(&pair.native), theirs),
    );
    about.gap().field("Ruled", format!("{}: {}", row.verdict, row.reason));

    let field =
        |id, known: &Option<String>, hint| Field::text(id, known.as_deref().unwrap_or_default()).hint(hint);
    let fields = vec![
        field(FieldId::Theirs, &row.routing.theirs, "A few words, as in \"a quick bug hunt\""),
        field(FieldId::Ours, &row.routing.ours, "Leave it blank to pass over this pair"),
    ];
    let asked = request.splits.len();
    let place = Tone::Dim.of(format_args!(" · {} of {}", asked + 1, asked + left));
    let (title, draft) = (Tone::Heading.of("Which job goes to which side?") + place, format!("split {pair}"));
    let form = Form::new(title, fields, move |values, cx| {
        let mut request = request.clone();
        let [theirs, ours] = [FieldId::Theirs, FieldId::Ours].map(|id| values.optional(id));
        request.splits.insert(pair.clone(), Routing { theirs, ours, writes: None });
        ask(request, Rc::clone(&answered), cx)
    });
    let form = if left > 1 { form.verb("next pair") } else { form };
    cx.open(form.about(about).drafted(draft, cx));
}
