//! `apply` as a run of questions: what each side is for, any edited text, and then the diff.

use std::rc::Rc;

use color_eyre::Result;
use rustc_hash::FxHashSet;

use crate::bake::BakePolicy;
use crate::model::{Doc, Finding, Pair, Routing, Row, Tone};
use crate::ops::apply::{self, Application, Request};
use crate::sys::text;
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
    if let Some(first) = unasked.first() {
        let own = unasked.iter().filter(|pair| pair.component == first.component);
        let rows = own.filter_map(|pair| cx.row(pair).cloned()).collect();
        ask_for_split(rows, skills_of(&unasked), request, answered, cx);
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

fn skills_of<'a>(pairs: impl IntoIterator<Item = &'a Pair>) -> usize {
    FxHashSet::from_iter(pairs.into_iter().map(|pair| &pair.component)).len()
}

/// One half of the split, over the verdicts of one skill.
#[derive(Clone, Copy)]
struct Half {
    field: FieldId,
    of: fn(&Routing) -> &Option<String>,
}

impl Half {
    const THEIRS: Half = Half { field: FieldId::Theirs, of: |routing| &routing.theirs };
    const OURS: Half = Half { field: FieldId::Ours, of: |routing| &routing.ours };

    fn known(self, row: &Row) -> Option<&str> {
        (self.of)(&row.routing).as_deref().filter(|words| words.contains(char::is_alphanumeric))
    }

    /// The words that every verdict has. Only these are shown in the field, and so only these can be changed.
    fn shared(self, rows: &[Row]) -> Option<&str> {
        self.known(rows.first()?).filter(|&first| rows.iter().all(|row| self.known(row) == Some(first)))
    }

    fn is_open(self, row: &Row, rows: &[Row]) -> bool {
        self.known(row).is_none() || self.shared(rows).is_some()
    }

    fn field(self, rows: &[Row], hint: &str) -> Option<Field> {
        let field = Field::text(self.field, self.shared(rows).unwrap_or_default()).hint(hint);
        rows.iter().any(|row| self.is_open(row, rows)).then_some(field)
    }
}

/// Asks once for all the `rows` of one skill. `left` counts this skill too.
fn ask_for_split(rows: Vec<Row>, left: usize, request: Request, answered: Answered, cx: &mut Context) {
    let Some(pair) = rows.first().map(Row::pair) else { return };
    let about = about_split(&rows, &pair, cx);
    let fields = [
        Half::THEIRS.field(&rows, "A few words, as in \"a quick bug hunt\""),
        Half::OURS.field(&rows, "Leave it blank to pass over this skill"),
    ];
    let asked = skills_of(request.splits.keys());
    let place = Tone::Dim.of(format_args!(" · {} of {}", asked + 1, asked + left));
    let (title, draft) = (Tone::Heading.of("Which job goes to which side?") + place, format!("split {pair}"));
    let form = Form::new(title, fields.into_iter().flatten().collect(), move |values, cx| {
        let mut request = request.clone();
        for row in &rows {
            let said = |half: Half| half.is_open(row, &rows).then(|| values.optional(half.field)).flatten();
            let [theirs, ours] = [Half::THEIRS, Half::OURS].map(said);
            request.splits.insert(row.pair(), Routing { theirs, ours, writes: None });
        }
        ask(request, Rc::clone(&answered), cx)
    });
    let form = if left > 1 { form.verb("next skill") } else { form };
    cx.open(form.about(about).drafted(draft, cx));
}

fn about_split(rows: &[Row], first: &Pair, cx: &Context) -> Doc {
    let resolver = cx.workspace.resolver();
    let mut ours = Doc::from(Tone::Heading.of("Your skill ") + Tone::Ours.of(&first.component.name));
    ours.paragraphs(resolver.component(first).map(|component| component.description.clone()));
    let names = text::list_first(usize::MAX, rows.iter().map(|row| &row.native.name));
    let noun = if rows.len() == 1 { "The built-in " } else { "The built-ins " };
    let mut theirs = Doc::from(Tone::Heading.of(noun) + Tone::Native.of(names));
    let lead = |row: &Row| if rows.len() == 1 { String::new() } else { format!("{}: ", row.native.name) };
    for row in rows {
        theirs.paragraphs(resolver.surface(&row.pair()).map(|surface| lead(row) + &surface.description));
    }
    let mut about =
        Doc::from(Tone::Caution.of("Optional. Both answers go into your skill, and ship to your users."));
    about.columns(ours, theirs).gap();
    let ruled: Vec<String> = rows.iter().map(|row| format!("{}: {}", row.verdict, row.reason)).collect();
    about.fields("Ruled", text::distinct(ruled.iter().map(String::as_str)));
    for (half, side) in [(Half::THEIRS, "theirs"), (Half::OURS, "yours")] {
        for row in rows.iter().filter(|row| !half.is_open(row, rows)) {
            about.field(
                "Stays",
                format!("{}{side} is for {}", lead(row), half.known(row).unwrap_or_default()),
            );
        }
    }
    about
}
