//! Turns an installed skill or plugin off and on, by one key in Claude Code's settings.
//!
//! 1. `naming` finds the `Switchable` that a person means.
//! 2. `levels` picks the settings file, and what it has to say.
//! 3. `file` checks that file, and `member` changes the one key in its text.
//! 4. The machine is loaded as it would be afterwards, and `consequences` words the difference.

mod consequences;
mod error;
mod file;
mod levels;
mod member;
mod naming;
mod switchable;

pub use error::SwitchError;
pub use levels::SwitchRequest;
pub use switchable::Switchable;

use self::levels::Levels;
use super::{Prepared, Settings, Target};
use crate::audit::collision::{explain_state, way_to_load};
use crate::host::Loadout;
use crate::host::claude::{Addition, PluginState, Scope, Setting, machine};
use crate::model::{Doc, Tone};
use crate::store::Plan;
use crate::sys::Disk;

pub struct Switching {
    /// Its plan is empty where the switch is so already.
    pub prepared: Prepared,
    pub consequences: Doc,
    /// What takes it back, once it has landed. `None` where no request does.
    pub undo: Option<SwitchRequest>,
}

/// Plans the change on the files as they are now, so `loadout` only has to say which machine is meant.
pub fn prepare(
    settings: &Settings,
    loadout: &Loadout,
    what: &Switchable,
    to: Setting,
    scope: Option<Scope>,
) -> Result<Switching, SwitchError> {
    let (disk, locations) = (Disk::default(), loadout.locations.as_ref().ok_or(SwitchError::NoMachine)?);
    if !what.settings().contains(&to) {
        return Err(SwitchError::OnOrOff(what.to_string()));
    }
    let before = machine::load(&disk, locations).map_err(SwitchError::Unloaded)?;
    check_installed(what, to, &before)?;
    let levels = Levels::of(what, &before, locations, &disk);
    let mut ignored = levels.files().filter_map(|file| file.read().err());
    let store_kind = Target::Installed(locations.clone()).store_kind(settings);
    let mut prepared = Prepared::of_plan(summary(what, to), Plan::default());
    prepared.store_kind = store_kind;

    let Some(placement) = levels.place(SwitchRequest { to, scope })? else {
        // A file that Claude Code ignores may well say otherwise.
        ignored.next().map_or(Ok(()), Err)?;
        let consequences = consequences::of_no_change(what, to, &before);
        return Ok(Switching { prepared, consequences, undo: None });
    };
    let value = placement.says.map(|setting| what.value(setting));
    let (change, values) = placement.file.edit(settings, locations, what, value.as_ref())?;
    let after = machine::load_after(&disk, locations, &Addition::default(), |host| {
        levels.rehearse(placement, values, host, &disk)
    })
    .map_err(SwitchError::Unloaded)?;

    let mut consequences = consequences::of_change(what, to, &before, &after);
    consequences.gap().append(consequences::of_place(what, placement.file, &change));
    consequences.paragraphs(ignored.map(|fault| Tone::Caution.of(format_args!("Not counted: {fault}."))));
    prepared.plan.push(change);
    Ok(Switching { prepared, consequences, undo: levels.undo(placement) })
}

/// The change in the imperative.
pub fn summary(what: &Switchable, to: Setting) -> String {
    match to {
        Setting::On => format!("Turn on {what}"),
        Setting::NameOnly => format!("List {what} by name only"),
        Setting::UserOnly => format!("Hide {what} from the model"),
        Setting::Off => format!("Turn off {what}"),
    }
}

/// Refuses a plugin whose key in `enabledPlugins` would have no effect.
fn check_installed(what: &Switchable, to: Setting, loadout: &Loadout) -> Result<(), SwitchError> {
    let Some(plugin) = what.plugin(loadout) else { return Ok(()) };
    let why = match (&plugin.switch, plugin.state) {
        (None, PluginState::OtherProject) if to == Setting::On => {
            format!("{}. {}", explain_state(plugin), way_to_load(plugin))
        }
        (Some(_), _) if what.written(loadout).is_none() => {
            "has a new name in its marketplace; start Claude Code once, which moves the setting, then try again"
                .to_owned()
        }
        _ => return Ok(()),
    };
    Err(SwitchError::NoSwitch(format!("{what} {why}")))
}
