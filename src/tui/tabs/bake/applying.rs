//! `apply` as a run of questions: each missing split, then any edited text, then the diff.

use std::rc::Rc;

use color_eyre::Result;

use crate::model::{Doc, Pair, Phrase, Routing, Tone};
use crate::ops::apply::{self, Application, Request};
use crate::tui::context::Context;
use crate::tui::dialogs::{Field, FieldId, Form};

/// What to do with a request once nothing is left to ask.
pub type Answered = Rc<dyn Fn(&Request, Application, &mut Context) -> Result<()>>;

/// `then` runs once the plugin is baked.
pub fn begin(
    plugin: &str,
    then: impl Fn(&mut Context) -> Result<()> + Clone + 'static,
    cx: &mut Context,
) -> Result<()> {
    let review = move |request: &Request, application: Application, cx: &mut Context| {
        let mut preface = Doc::new();
        for finding in &application.broken {
            preface.hanging(
                Tone::Bad.of("✗ "),
                format!("The self-check already fails on {}: {}", finding.name, finding.detail),
            );
        }
        match &application.prepared.skipped[..] {
            [] if application.prepared.plan.is_empty() => {
                cx.say(format!("Nothing is left to bake in {}.", request.plugin))
            }
            [first, ..] if application.prepared.plan.is_empty() => {
                cx.say(Tone::Caution.of("Nothing to bake. ") + first.to_string())
            }
            _ => cx.review(application.prepared, preface, then.clone()),
        }
        Ok(())
    };
    ask(Request { plugin: plugin.to_owned(), ..Request::default() }, Rc::new(review), cx)
}

pub fn ask(request: Request, answered: Answered, cx: &mut Context) -> Result<()> {
    let application = apply::prepare(&cx.workspace, &request)?;
    if let Some(pair) = application.unsplit().into_iter().find(|pair| !request.splits.contains_key(pair)) {
        ask_for_split(pair, request, answered, cx);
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

fn ask_for_split(pair: Pair, request: Request, answered: Answered, cx: &mut Context) {
    let workspace = &cx.workspace;
    let Some(row) = workspace.store.as_ref().and_then(|store| store.row(&pair)) else { return };
    let side = |name: Phrase, description: Option<&String>| {
        let mut doc = Doc::from(name);
        doc.text(description.cloned().unwrap_or_default());
        doc
    };
    let theirs =
        workspace.inventory.resolve(&pair.native, Some(pair.class)).map(|surface| &surface.description);
    let ours = workspace.fleet.component(&pair.component).map(|component| &component.description);
    let mut about = Doc::new();
    about.columns(side(Tone::Native.of(&pair.native), theirs), side(Tone::Ours.of(&pair.component), ours));
    about.gap().field("Ruled", format!("{}: {}", row.verdict, row.reason));

    let field =
        |id, known: &Option<String>, hint| Field::text(id, known.as_deref().unwrap_or_default()).hint(hint);
    let fields = vec![
        field(FieldId::Theirs, &row.routing.theirs, "Follows \"prefer it for\""),
        field(FieldId::Ours, &row.routing.ours, "Follows \"this skill for\"; left blank, the row is skipped"),
    ];
    let (title, draft) = (Tone::Heading.of("Which job goes to which side?"), format!("split {pair}"));
    let form = Form::new(title, fields, move |values, cx| {
        let mut request = request.clone();
        let split = Routing {
            theirs: values.optional(FieldId::Theirs),
            ours: values.optional(FieldId::Ours),
            writes: None,
        };
        request.splits.insert(pair.clone(), split);
        ask(request, Rc::clone(&answered), cx)
    });
    cx.open(form.about(about).drafted(draft, cx));
}
