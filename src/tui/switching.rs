//! The key that turns a skill or a plugin off in Claude Code's settings, or on again.

use std::path::Path;

use color_eyre::Result;

use super::context::Context;
use super::dialogs::{Menu, Shortcut};
use crate::host::Loaded;
use crate::host::claude::Setting;
use crate::model::{Doc, Pair, Tone};
use crate::ops::switch::{self, SwitchError, Switchable};

/// Past this many options, a menu leaves out the halfway settings.
const DIGITS: usize = 9;

/// A switch, or why the thing has none.
pub type Found = Result<Switchable, SwitchError>;

pub fn of_component(one: &Loaded, cx: &Context) -> Option<Found> {
    Some(Switchable::of_component(one, &cx.workspace.installed.as_ref()?.loadout))
}

/// Of the installed components in these files, in their order.
pub fn of_files<'a>(paths: impl Iterator<Item = &'a Path>, cx: &Context) -> Vec<Found> {
    let all = cx.workspace.installed.as_ref().map_or(&[][..], |it| &it.loadout.components);
    paths.filter_map(|path| of_component(all.iter().find(|one| one.file.path == path)?, cx)).collect()
}

pub fn of_our_side(pair: &Pair, cx: &Context) -> Option<Found> {
    of_component(cx.workspace.installed.as_ref()?.component(&pair.component)?, cx)
}

/// One that a component has replaced shares that one's switch, and is not offered.
pub fn of_their_side(pair: &Pair, cx: &Context) -> Option<Found> {
    let is_replaced = cx.workspace.installed.as_ref()?.loadout.loaded().any(|one| one.name == pair.native);
    cx.workspace.resolver().surface(pair).filter(|_| !is_replaced).map(Switchable::of_surface)
}

/// Of the component of one case, and then of each of its built-ins.
pub fn of_pairs(pairs: &[&Pair], cx: &Context) -> Vec<Found> {
    let ours = pairs.first().and_then(|pair| of_our_side(pair, cx));
    ours.into_iter().chain(pairs.iter().filter_map(|pair| of_their_side(pair, cx))).collect()
}

/// Every change that `found` allows. Where there is only one, its diff is shown at once.
pub fn offer(found: Vec<Found>, about: Doc, cx: &mut Context) -> Result<()> {
    match &changes(&found, cx)[..] {
        [] => cx.say(
            found
                .into_iter()
                .find_map(Result::err)
                .map_or("There is nothing here to turn off.".to_owned(), |why| why.to_string()),
        ),
        [(what, to)] => propose(what, *to, cx)?,
        all => ask("What should change in Claude Code?", all.to_vec(), about, cx),
    }
    Ok(())
}

/// After a ruling that passes over `found`, if any of it is on and has a switch.
pub fn offer_after_ruling(found: Vec<Found>, cx: &mut Context) {
    let mut changes = changes(&found, cx);
    changes.retain(|(_, to)| *to != Setting::On);
    if !changes.is_empty() {
        let mut about = Doc::from(Tone::Good.of("✓ Your ruling is saved."));
        about.gap().text("It is only a record: Claude Code still offers the model both sides. You see the diff before anything is turned off.");
        ask("Turn off the side that you passed over?", changes, about, cx);
    }
}

fn changes(found: &[Found], cx: &Context) -> Vec<(Switchable, Setting)> {
    let Some(installed) = &cx.workspace.installed else { return Vec::new() };
    let mut changes = Vec::new();
    for what in found.iter().flatten() {
        let now = what.setting(&installed.loadout);
        for to in [Setting::On, Setting::Off, Setting::NameOnly, Setting::UserOnly] {
            if to != now && what.settings().contains(&to) && !changes.contains(&(what.clone(), to)) {
                changes.push((what.clone(), to));
            }
        }
    }
    if changes.len() > DIGITS {
        changes.retain(|(_, to)| matches!(to, Setting::On | Setting::Off));
    }
    changes
}

fn ask(question: &str, changes: Vec<(Switchable, Setting)>, about: Doc, cx: &mut Context) {
    let labelled = changes.into_iter().map(|(what, to)| (switch::summary(&what, to), (what, to)));
    cx.open(Menu::new(Tone::Heading.of(question), about, Shortcut::numbered(labelled), |(what, to), cx| {
        propose(what, *to, cx)
    }));
}

fn propose(what: &Switchable, to: Setting, cx: &mut Context) -> Result<()> {
    let Some(installed) = &cx.workspace.installed else { return Ok(()) };
    let switching = switch::prepare(&cx.workspace.settings, &installed.loadout, what, to, None)?;
    let mut preface = switching.consequences;
    preface.text("Claude Code takes it in at its next start.");
    cx.review(switching.prepared, preface, |_| Ok(()));
    Ok(())
}
