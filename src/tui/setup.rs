//! The two questions before a repository's first ruling. Their answers land with it.

use std::path::Path;
use std::rc::Rc;

use color_eyre::Result;

use super::context::Context;
use super::dialogs::{Field, FieldId, Form, Menu, Shortcut};
use crate::bake::BakePolicy;
use crate::model::{Doc, Tone};
use crate::ops::{Setup, Unanswered};
use crate::sys::text;

const OWN_FOLDER: &str = ".skillvet";

pub type Answered = Rc<dyn Fn(&Setup, &mut Context) -> Result<()>>;

#[derive(Clone, Copy)]
enum Place {
    Usual,
    OwnFolder,
    Typed,
}

pub fn ask(answered: Answered, cx: &mut Context) -> Result<()> {
    let open = cx.workspace.settings.unanswered()?;
    if !open.bake {
        return ask_where(Setup::default(), open, answered, cx);
    }
    let mut doc =
        Doc::from("This is the first ruling here, so there is something to settle for all of them.");
    doc.gap().text(
        "A verdict can be written into its skill, so that the model knows when to use the built-in and when \
         yours. That is a few lines in your own words at the end of SKILL.md, and a small file beside it. \
         Your users get both.",
    );
    doc.gap().text("Either way the ruling is recorded, and `skillvet check` tells you when it goes stale.");
    doc.gap().text(Tone::Dim.of("Your answer goes into .skillvet.toml, where you can change it."));
    let options = [
        ('1', "Yes, with each verdict", "on-rule", BakePolicy::OnRule),
        ('2', "Later, when I ask for it with `skillvet apply`", "on-apply", BakePolicy::OnApply),
        ('3', "No, never edit my skills", "never", BakePolicy::Never),
    ];
    let options = options.map(|(key, label, note, value)| Shortcut { key, label: label.into(), note, value });
    let title = Tone::Heading.of("Should verdicts be written into your skills?");
    cx.open(Menu::new(title, doc, options.into(), move |&policy, cx| {
        ask_where(Setup { bake: Some(policy), ..Setup::default() }, open, Rc::clone(&answered), cx)
    }));
    Ok(())
}

fn ask_where(setup: Setup, open: Unanswered, answered: Answered, cx: &mut Context) -> Result<()> {
    if !open.place {
        return answered(&setup, cx);
    }
    let settings = &cx.workspace.settings;
    let usual = text::slashed(settings.shown(settings.store.parent().unwrap_or(&settings.repo)));
    let mut doc = Doc::from("skillvet keeps three files for you to commit:");
    doc.gap().bullet("the store, which holds the rulings");
    doc.bullet("a page that lists them, for whoever reviews your pull requests");
    doc.bullet("the list of Claude Code's built-ins that CI compares with");
    doc.gap().text("If you publish docs/ as a website, keep them out of it.");
    let options = vec![
        Shortcut { key: '1', label: format!("In {usual}/"), note: "", value: Place::Usual },
        Shortcut { key: '2', label: format!("In {OWN_FOLDER}/"), note: "", value: Place::OwnFolder },
        Shortcut { key: '3', label: "In another folder".into(), note: "", value: Place::Typed },
    ];
    let title = Tone::Heading.of("Where should your rulings be kept?");
    cx.open(Menu::new(title, doc, options, move |place, cx| match place {
        Place::Usual => answered(&setup, cx),
        Place::OwnFolder => answered(&setup.clone().in_folder(Path::new(OWN_FOLDER)), cx),
        Place::Typed => {
            cx.open(folder_form(setup.clone(), Rc::clone(&answered)));
            Ok(())
        }
    }));
    Ok(())
}

fn folder_form(setup: Setup, answered: Answered) -> Form {
    let field = Field::text(FieldId::Folder, "").hint("From the repository's root").required();
    let field = field.check(|typed| Setup::folder(typed).map(drop).map_err(str::to_owned));
    let form =
        Form::new(Tone::Heading.of("Where should your rulings be kept?"), vec![field], move |values, cx| {
            let folder = Setup::folder(values.text(FieldId::Folder)).map_err(color_eyre::Report::msg)?;
            answered(&setup.clone().in_folder(&folder), cx)
        });
    form.prompt()
}
