//! The key that renames a component.

use color_eyre::Result;

use super::context::Context;
use super::dialogs::{Field, FieldId, Form};
use crate::audit::overlap::recheck::{self, RulingStatus};
use crate::model::{ComponentId, Doc, Tone};
use crate::ops::rename::{self, RenameRequest};

pub fn offer(component: Option<ComponentId>, cx: &mut Context) -> Result<()> {
    let Some(old) = component else {
        cx.say("There is no skill, agent or command here to rename.");
        return Ok(());
    };
    let (about, initial) = match cx.workspace.fleet.component(&old) {
        Some(_) => (
            "Moves it, sets its name, rewrites what can only mean it, and carries its rulings along. \
             Its users will have to type the new name. You see every change first.",
            old.name.clone(),
        ),
        None => {
            let mut standings = cx.workspace.standings();
            let dismissals = cx.workspace.store.iter().flat_map(|store| store.dismissals());
            standings.extend(recheck::of_dismissals(&cx.workspace.resolver(), dismissals));
            let mut own = standings.iter().filter(|status| status.pair.component == old);
            (
                "It is no longer in this repository. Say what it is called now, and its rulings follow.",
                own.find_map(RulingStatus::successor).map(ToString::to_string).unwrap_or_default(),
            )
        }
    };
    let field =
        Field::text(FieldId::Name, &initial).required().hint("Lower-case letters, digits and hyphens");
    let form = Form::new(
        Tone::Heading.of(format_args!("Rename {}", old.label())),
        vec![field],
        move |values, cx| {
            // Other files may have changed since the screen read them.
            cx.reload()?;
            let request = RenameRequest::of(&cx.workspace, &old, values.text(FieldId::Name))?;
            let renaming = rename::prepare(&cx.workspace, &request)?;
            let mut preface = renaming.steps();
            preface.gap().append(renaming.loose_ends());
            cx.review(renaming.prepared, preface, |_| Ok(()));
            Ok(())
        },
    );
    cx.open(form.about(Doc::from(about)).prompt().verb("see the changes"));
    Ok(())
}
