//! Keeps the native side up to date without ever making the screen wait for Claude Code.

use std::sync::Arc;

use color_eyre::Result;
use color_eyre::eyre::ensure;

use super::action::Action;
use super::context::Context;
use super::tabs::reworded;
use crate::model::{Doc, Marker, Phrase, Surface, Tone};
use crate::native::{Aspect, Changed, Diff, Origin, Status};
use crate::ops::inventory::{self, Capture, Pinning, Release};
use crate::ops::{Prepared, Workspace};
use crate::store::Plan;
use crate::sys::text;

const ASKING: &str = "Asking Claude Code";

/// With no pin, captures the installed build. With one, finds out whether that build is newer.
pub fn begin(cx: &mut Context) {
    let settings = Arc::clone(&cx.workspace.settings);
    match cx.workspace.inventory.origin {
        _ if !settings.capture => {}
        Origin::Catalogue => cx.spawn_then(
            ASKING,
            move |_| Ok(inventory::fresh(&settings, Capture::Run)),
            |fresh, cx| {
                cx.session.installed = fresh.version().filter(|_| fresh.origin == Origin::Capture);
                if cx.workspace.inventory.origin == Origin::Catalogue {
                    cx.set_inventory(fresh);
                }
                Ok(())
            },
        ),
        // The pin is all that the screen needs, so a Claude Code that does not answer is no failure.
        Origin::Pin(_) => cx.spawn_then(
            ASKING,
            move |_| Ok(inventory::installed_version(&settings).ok().flatten()),
            |version, cx| {
                cx.session.installed = version;
                Ok(())
            },
        ),
        Origin::Named(_) | Origin::Capture => {}
    }
}

/// The native side in a few words, with the offer to pin again where that is due.
pub fn status(cx: &Context) -> Phrase {
    let inventory = &cx.workspace.inventory;
    let source = match inventory.origin {
        Origin::Named(_) => "inventory",
        Origin::Pin(_) => "pinned",
        Origin::Catalogue => "catalogue",
        Origin::Capture => "captured",
    };
    let version = inventory.version().map(|version| format!(" {version}")).unwrap_or_default();
    let mut status = Tone::Dim.of(format_args!("{source}{version}"));
    if inventory.integrity.status != Status::Ok {
        status += Tone::Caution.of(format_args!(" (integrity {})", inventory.integrity.status));
    }
    if let Some(newer) = cx
        .session
        .installed
        .filter(|&installed| inventory.is_pinned() && Some(installed) > inventory.version())
    {
        status += Tone::Caution.of(format_args!(", {newer} is installed: "))
            + cx.key(Action::Pin)
            + Tone::Caution.of(" pins it");
    }
    status
}

pub fn offer(cx: &mut Context) -> Result<()> {
    ensure!(cx.workspace.store.is_some(), "there is no store to pin beside yet; the first ruling makes both");
    let workspace = cx.workspace.clone();
    cx.spawn_then(
        ASKING,
        move |_| plan(&workspace),
        |(prepared, preface), cx| {
            cx.review(prepared, preface, |_| Ok(()));
            Ok(())
        },
    );
    Ok(())
}

/// The change to the pin, and what it means in words.
fn plan(workspace: &Workspace) -> Result<(Prepared, Doc)> {
    let settings = &workspace.settings;
    let fresh = inventory::named(settings)?.unwrap_or_else(|| inventory::fresh(settings, Capture::Run));
    let Pinning { earlier, pinned, change } = inventory::plan_pin(settings, &fresh)?;
    let version = pinned.version().map(|version| format!(" {version}")).unwrap_or_default();
    let mut preface = Doc::new();
    if let Some(why) = fresh.integrity.explanation() {
        preface.text(Tone::Caution.of(why)).gap();
    }
    if let Some(earlier) = earlier {
        preface.append(describe(&Release::between(workspace, earlier, pinned)?));
    }
    Ok((Prepared::of_plan(format!("Pin Claude Code{version}"), Plan::from_iter([change])), preface))
}

fn describe(release: &Release) -> Doc {
    let Diff { added, removed, changed, unchecked } = &release.diff;
    let [added_n, removed_n, changed_n, unchecked_n] =
        [added.len(), removed.len(), changed.len(), unchecked.len()];
    let mut doc = Doc::from(format!(
        "{added_n} added, {removed_n} removed, {changed_n} changed, {unchecked_n} unchecked."
    ));
    let named = |surface: &Surface| {
        Tone::Native.of(&surface.name) + Tone::Dim.of(format_args!(" {}  ", surface.class.noun()))
    };
    let ours = |old, new| {
        Phrase::join(release.touches(old, new).map(|touch| Tone::Ours.of(touch.pair.component.label())), ", ")
    };
    doc.gap();
    for new in added {
        doc.field("added", named(new) + text::one_line(&new.description))
            .field("  touches", ours(None, Some(new)));
    }
    for old in removed {
        doc.field("removed", named(old) + text::one_line(&old.description))
            .field("  touches", ours(Some(old), None));
    }
    for Changed { old, new, aspects } in changed {
        let what: Vec<String> = aspects.iter().map(|&aspect| in_words(aspect, old, new)).collect();
        doc.field("changed", named(new) + what.join(", "));
        if aspects.contains(&Aspect::Text) {
            let (then, now) = reworded(&old.text, &new.text);
            doc.field("  then", then).field("  now", now);
        }
        doc.field("  touches", ours(Some(old), Some(new)));
    }
    doc
}

fn in_words(aspect: Aspect, old: &Surface, new: &Surface) -> String {
    match aspect {
        Aspect::Name => format!("was called {}", old.name),
        Aspect::Class => format!("was a {}", old.class.noun()),
        Aspect::Markers => {
            format!("markers {} to {}", Marker::list(&old.markers), Marker::list(&new.markers))
        }
        Aspect::Invocability => format!("{} to {}", old.invocable_by(), new.invocable_by()),
        Aspect::Text | Aspect::Aliases | Aspect::Roster => aspect.to_string(),
    }
}
