//! Keeps the list of built-ins up to date without ever making the screen wait for Claude Code.

use std::sync::Arc;

use color_eyre::Result;
use color_eyre::eyre::ensure;

use super::action::Action;
use super::context::Context;
use crate::model::{Doc, Phrase, Tone};
use crate::native::{Inventory, InventoryOrigin, ReadStatus};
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

pub fn compared_with(inventory: &Inventory) -> String {
    match inventory.version() {
        Some(version) => format!("built-ins of Claude Code {version}"),
        None => "built-ins of an unknown release".to_owned(),
    }
}

/// Which built-ins the skills are compared with, and any doubt about them.
pub fn status(cx: &Context) -> Phrase {
    let inventory = &cx.workspace.inventory;
    let status = Tone::Dim.of(compared_with(inventory));
    match inventory.integrity.status {
        ReadStatus::Ok => status,
        ReadStatus::Broken => status + Tone::Bad.of(" (the list is broken)"),
        ReadStatus::Degraded | ReadStatus::Unknown => status + Tone::Caution.of(" (some may be missing)"),
    }
}

/// The offer to pin again, where a newer Claude Code is installed. It gets a line of its own.
pub fn notice(cx: &Context) -> Option<Phrase> {
    let inventory = &cx.workspace.inventory;
    let newer =
        cx.session.installed.filter(|&newer| inventory.is_pinned() && Some(newer) > inventory.version())?;
    let since = inventory.version().map(|version| format!(" since {version}")).unwrap_or_default();
    let installed = Tone::Caution.of(format_args!("Claude Code {newer} is installed: "));
    Some(installed + cx.key(Action::Pin) + Tone::Caution.of(format_args!(" shows what changed{since}")))
}

pub fn offer(cx: &mut Context) -> Result<()> {
    ensure!(
        cx.workspace.store.is_some(),
        "the list of built-ins is saved with your first ruling, and there is none yet"
    );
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
    let mut preface = Doc::from(
        Tone::Dim.of("This saves (pins) the release's list of built-ins, for `skillvet check` to use."),
    );
    preface.gap();
    if let Some(why) = fresh.integrity.explanation() {
        preface.text(Tone::Caution.of(why)).gap();
    }
    if let Some(earlier) = earlier {
        preface.append(report::inventory::changes(&ReleaseImpact::between(workspace, earlier, pinned)?));
    }
    Ok((
        Prepared::of_plan(format!("Save the built-ins of Claude Code{version}"), Plan::from_iter([change])),
        preface,
    ))
}
