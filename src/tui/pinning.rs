//! Keeps the native side up to date without ever making the screen wait for Claude Code.

use std::sync::Arc;

use color_eyre::Result;
use color_eyre::eyre::ensure;

use super::tabs::reworded;
use super::widgets::{Doc, Phrase};
use super::{Action, Context, Tone};
use crate::model::{Marker, Surface, text};
use crate::native::{self, Aspect, Changed, Inventory, Origin, Status};
use crate::ops::Prepared;
use crate::ops::inventory::{self, Capture};
use crate::store::Plan;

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
                cx.sitting.installed = fresh.version().filter(|_| fresh.origin == Origin::Capture);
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
                cx.sitting.installed = version;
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
        .sitting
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
    let settings = Arc::clone(&cx.workspace.settings);
    let fresh = move |_: &_| {
        Ok(inventory::named(&settings)?.unwrap_or_else(|| inventory::fresh(&settings, Capture::Run)))
    };
    cx.spawn_then(ASKING, fresh, |fresh: Inventory, cx| {
        let pinning = inventory::plan_pin(&cx.workspace.settings, &fresh)?;
        let mut preface = Doc::new();
        fresh
            .integrity
            .explanation()
            .into_iter()
            .for_each(|why| _ = preface.text(Tone::Caution.of(why)).gap());
        preface.append(pinning.earlier.map(|earlier| release(&earlier, &pinning.pinned)).unwrap_or_default());
        let version = pinning.pinned.version().map(|version| format!(" {version}")).unwrap_or_default();
        let plan = Plan::from_iter([pinning.change]);
        cx.review(Prepared::of_plan(format!("Pin Claude Code{version}"), plan), preface, |_| Ok(()));
        Ok(())
    });
    Ok(())
}

fn release(old: &Inventory, new: &Inventory) -> Doc {
    let diff = native::diff(old, new);
    let (added, removed, changed) = (diff.added.len(), diff.removed.len(), diff.changed.len());
    let mut doc = Doc::from(format!(
        "{added} added, {removed} removed, {changed} changed, {} unchecked.",
        diff.unchecked.len()
    ));
    let named = |surface: &Surface| {
        Tone::Native.of(&surface.name) + Tone::Dim.of(format_args!(" {}  ", surface.class.noun()))
    };
    doc.gap();
    for (sign, surfaces) in
        [(Tone::Added.of("added    "), &diff.added), (Tone::Removed.of("removed  "), &diff.removed)]
    {
        surfaces.iter().for_each(|surface| {
            _ = doc.hanging(sign.clone(), named(surface) + text::one_line(&surface.description))
        });
    }
    for Changed { old, new, aspects } in &diff.changed {
        let what = aspects.iter().map(|aspect| match aspect {
            Aspect::Name => format!("was called {}", old.name),
            Aspect::Class => format!("was a {}", old.class.noun()),
            Aspect::Markers => {
                format!("markers {} to {}", Marker::list(&old.markers), Marker::list(&new.markers))
            }
            Aspect::Invocability => format!("{} to {}", old.invocable_by(), new.invocable_by()),
            Aspect::Text | Aspect::Aliases | Aspect::Roster => aspect.to_string(),
        });
        doc.hanging(Tone::Caution.of("changed  "), named(new) + what.collect::<Vec<_>>().join(", "));
        if aspects.contains(&Aspect::Text) {
            let (then, now) = reworded(&old.text, &new.text);
            doc.hanging(Tone::Dim.of("   then  "), then).hanging(Tone::Dim.of("    now  "), now);
        }
    }
    doc
}
