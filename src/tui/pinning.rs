//! Keeps the native side up to date without ever making the screen wait for Claude Code.

use std::sync::Arc;

use color_eyre::Result;
use color_eyre::eyre::ensure;

use super::action::Action;
use super::context::Context;
use crate::model::{Doc, Phrase, Tone};
use crate::native::{InventoryOrigin, ReadStatus};
use crate::ops::inventory::{self, Capture, Pinning, ReleaseImpact};
use crate::ops::{Prepared, Workspace};
use crate::report;
use crate::store::Plan;

const ASKING: &str = "Asking Claude Code";

/// With no pin, captures the installed build. With one, finds out whether that build is newer.
pub fn begin(cx: &mut Context) {
    let settings = Arc::clone(&cx.workspace.settings);
    match cx.workspace.inventory.origin {
        _ if !settings.capture => {}
        InventoryOrigin::Catalogue => cx.spawn_then(
            ASKING,
            move |_| Ok(inventory::fresh(&settings, Capture::Run)),
            |fresh, cx| {
                cx.session.installed = fresh.version().filter(|_| fresh.origin == InventoryOrigin::Capture);
                if cx.workspace.inventory.origin == InventoryOrigin::Catalogue {
                    cx.set_inventory(fresh);
                }
                Ok(())
            },
        ),
        // The pin is all that the screen needs, so a Claude Code that does not answer is no failure.
        InventoryOrigin::Pin(_) => cx.spawn_then(
            ASKING,
            move |_| Ok(inventory::installed_version(&settings).ok().flatten()),
            |version, cx| {
                cx.session.installed = version;
                Ok(())
            },
        ),
        InventoryOrigin::Named(_) | InventoryOrigin::Capture => {}
    }
}

/// The native side in a few words, with the offer to pin again where that is due.
pub fn status(cx: &Context) -> Phrase {
    let inventory = &cx.workspace.inventory;
    let source = match inventory.origin {
        InventoryOrigin::Named(_) => "inventory",
        InventoryOrigin::Pin(_) => "pinned",
        InventoryOrigin::Catalogue => "catalogue",
        InventoryOrigin::Capture => "captured",
    };
    let version = inventory.version().map(|version| format!(" {version}")).unwrap_or_default();
    let mut status = Tone::Dim.of(format_args!("{source}{version}"));
    if inventory.integrity.status != ReadStatus::Ok {
        status += Tone::Caution.of(format_args!(" (integrity {})", inventory.integrity.status));
    }
    let newer = cx.session.installed.filter(|&installed| Some(installed) > inventory.version());
    if let Some(newer) = newer.filter(|_| inventory.is_pinned()) {
        status += Tone::Caution.of(format_args!(", {newer} is installed: "))
            + cx.key(Action::Pin)
            + Tone::Caution.of(" pins it");
    }
    status
}

pub fn offer(cx: &mut Context) -> Result<()> {
    ensure!(cx.workspace.store.is_some(), "there is no store to pin beside yet; the first ruling makes both");
    let workspace = cx.workspace.clone();
    let review = |(prepared, preface), cx: &mut Context| {
        cx.review(prepared, preface, |_| Ok(()));
        Ok(())
    };
    cx.spawn_then(ASKING, move |_| plan(&workspace), review);
    Ok(())
}

/// The change to the pin, and what it means in words.
fn plan(workspace: &Workspace) -> Result<(Prepared, Doc)> {
    let settings = &workspace.settings;
    let fresh = inventory::current(settings)?;
    let Pinning { earlier, pinned, change } = inventory::plan_pin(settings, &fresh)?;
    let version = pinned.version().map(|version| format!(" {version}")).unwrap_or_default();
    let mut preface = Doc::new();
    if let Some(why) = fresh.integrity.explanation() {
        preface.text(Tone::Caution.of(why)).gap();
    }
    if let Some(earlier) = earlier {
        preface.append(report::inventory::changes(&ReleaseImpact::between(workspace, earlier, pinned)?));
    }
    Ok((Prepared::of_plan(format!("Pin Claude Code{version}"), Plan::from_iter([change])), preface))
}
