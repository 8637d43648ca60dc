//! `apply` as a run of questions: each missing split, any edited text, the diff, and then the version bumps.

use std::rc::Rc;

use color_eyre::Result;

use crate::model::{Doc, Finding, Pair, Phrase, Routing, Tone};
use crate::ops::Workspace;
use crate::ops::apply::release::{self, PluginBump};
use crate::ops::apply::{self, Application, Request};
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::dialogs::{Field, FieldId, Form};
use crate::tui::tabs::live::Live;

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
        for Finding { name, detail, .. } in &application.broken {
            preface.hanging(Tone::Bad.of("✗ "), format!("The self-check already fails on {name}: {detail}"));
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
    let Some(row) = cx.row(&pair) else { return };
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
        let [theirs, ours] = [FieldId::Theirs, FieldId::Ours].map(|id| values.optional(id));
        request.splits.insert(pair.clone(), Routing { theirs, ours, writes: None });
        ask(request, Rc::clone(&answered), cx)
    });
    cx.open(form.about(about).drafted(draft, cx));
}

/// Keeps track of the plugins whose baked text has changed in this session, and offers their bumps.
#[derive(Default)]
pub struct Bumps {
    /// The repository as the screen found it.
    opening: Option<Workspace>,
    live: Live<Vec<String>>,
}

impl Bumps {
    fn opening(&mut self, cx: &Context) -> Workspace {
        self.opening.get_or_insert_with(|| cx.workspace.clone()).clone()
    }

    /// Updates `Session::unreleased`, and says whether it changed.
    pub fn refresh(&mut self, cx: &mut Context) -> bool {
        let opening = self.opening(cx);
        if !cx.has_changes() && cx.session.unreleased.is_empty() {
            return false;
        }
        let names = move |now: &Workspace| Ok(release::unreleased(&opening, now));
        let Some(names) = self.live.poll(cx, "Checking versions", names) else { return false };
        if names.len() > cx.session.unreleased.len() {
            let hint = Tone::Dim.of(" · ") + cx.key(Action::Bump) + Tone::Dim.of(" on Budget bumps");
            cx.message = cx.message.take().map(|message| message + hint);
        }
        std::mem::replace(&mut cx.session.unreleased, names) != cx.session.unreleased
    }

    /// Shows the bumps and changelog entries that are due when it is called.
    pub fn offer(&mut self, cx: &Context) -> impl Fn(&mut Context) -> Result<()> + Clone + use<> {
        let opening = self.opening(cx);
        move |cx| {
            let (prepared, bumps) = release::release_all(&opening, &cx.workspace)?;
            if bumps.is_empty() {
                cx.message
                    .get_or_insert("No baked text has changed in this session without a new version.".into());
                return Ok(());
            }
            let mut preface = Doc::from("Users receive an edit only when its plugin's version changes.");
            for PluginBump { plugin, versions } in bumps {
                let step = versions.map(|[old, new]| format!(" {old} → {new}"));
                let step = step.unwrap_or(" has no version; its users follow its commits".to_owned());
                preface.bullet(Tone::Ours.of(plugin) + step);
            }
            cx.review(prepared, preface, |_| Ok(()));
            Ok(())
        }
    }
}
