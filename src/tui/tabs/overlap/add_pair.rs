//! Adds a pair that detection missed: their side, our side, and whether to keep it as a seed.

use super::compare;
use crate::model::{Class, ComponentId, Doc, Pair, Tone};
use crate::ops::Edit;
use crate::sys::text;
use crate::tui::context::Context;
use crate::tui::dialogs::{Choice, Field, FieldId, Form, Menu, Picker, Shortcut};

pub fn ask(cx: &mut Context) {
    let mut surfaces: Vec<_> =
        cx.workspace.inventory.surfaces.iter().filter(|surface| !surface.internal).collect();
    surfaces.sort_by_key(|surface| (surface.class, &surface.name));
    let known = surfaces.into_iter().map(|surface| {
        let label = surface.spellings().collect::<Vec<_>>().join(", ");
        let choice = Choice::new(label, Some((surface.name.clone(), surface.class)));
        choice.note(surface.class.noun()).about(&surface.description)
    });
    let typed = Choice::new("Type a session-provided name…", None).about(
        "A name that you saw in a hosted session, and that no build lists. It can only be ruled defer.",
    );
    let picker = Picker::new(
        "Add an overlap: which built-in?",
        [typed].into_iter().chain(known).collect(),
        |surface, cx| {
            match surface {
                Some((name, class)) => ask_ours(name.clone(), *class, cx),
                None => ask_name(cx),
            }
            Ok(())
        },
    );
    cx.open(picker);
}

/// Every component, to pick one of.
pub fn components(cx: &Context) -> Vec<Choice<ComponentId>> {
    let all = cx.workspace.fleet.components.iter();
    all.map(|component| Choice::new(component.id.label(), component.id.clone()).about(&component.description))
        .collect()
}

fn ask_name(cx: &mut Context) {
    let check = |typed: &str| {
        let fits = typed.trim_start_matches('/').split(':').all(text::is_segment);
        let objection = "Write the name as it is typed: letters, digits and hyphens.";
        if fits { Ok(()) } else { Err(objection.to_owned()) }
    };
    let field = Field::text(FieldId::Name, "").hint("As the session lists it").check(check);
    let form =
        Form::new(Tone::Heading.of("Add an overlap: a session-provided name"), vec![field], |values, cx| {
            let name = values.text(FieldId::Name).trim_start_matches('/');
            let known = cx.workspace.inventory.resolve(name, None);
            let (name, class) = known.map_or((name, Class::SessionSkill), |known| (&known.name, known.class));
            ask_ours(name.to_owned(), class, cx);
            Ok(())
        });
    cx.open(form.prompt());
}

fn ask_ours(native: String, class: Class, cx: &mut Context) {
    let picker = Picker::new(
        format!("Add an overlap: {native} and which of yours?"),
        components(cx),
        move |component, cx| {
            ask_whether_to_seed(Pair { native: native.clone(), component: component.clone(), class }, cx);
            Ok(())
        },
    );
    cx.open(picker);
}

fn ask_whether_to_seed(pair: Pair, cx: &mut Context) {
    let options = Shortcut::numbered([
        ("Put it in the queue until you quit", false),
        ("Save it with your rulings, so that it is always listed", true),
    ]);
    let menu = Menu::new(compare::title(&pair), compare::of(&pair, cx), options, move |&seed, cx| {
        let (edit, pair) = (Edit::Seed(pair.clone()), pair.clone());
        let show = move |cx: &mut Context| {
            cx.add_to_queue(pair.clone());
            Ok(())
        };
        if seed { cx.propose_then(edit, Doc::new(), show) } else { show(cx) }
    });
    cx.open(menu);
}
