//! From a typed name to the switch that it means.

use std::collections::BTreeSet;

use super::error::SwitchError;
use super::switchable::Switchable;
use crate::host::{Level, Loaded, Loadout};
use crate::model::{Class, Surface};
use crate::native::Inventory;

const SUGGESTIONS: usize = 3;
const NEAR: f32 = 0.6;

impl Switchable {
    /// `/name` is never a plugin, and `name@marketplace` always is; a bare name has to fit one thing.
    pub fn named(typed: &str, loadout: &Loadout, inventory: &Inventory) -> Result<Switchable, SwitchError> {
        // Rulings put the level before a loose skill's name, as a plugin's name stands before its skills'.
        let is_level = |level: &str| {
            (level == "personal" || level.starts_with("project"))
                && loadout.components.iter().all(|one| one.name != typed)
        };
        let unprefixed = typed.split_once(':').filter(|(level, _)| is_level(level)).map(|(_, name)| name);
        let name = typed.strip_prefix('/').or(unprefixed).unwrap_or(typed);
        let is_slashed = name != typed;
        let is_typed =
            |surface: &&Surface| !matches!(surface.class, Class::BuiltinAgent | Class::BuiltinTool);
        let skills = || loadout.components.iter().filter(|one| one.is_loose_skill());
        let of_skill = |one| Switchable::of_component(one, loadout);

        // One key reaches all that have the name, so the strongest of them stands for the rest.
        let built_in = inventory.surfaces.iter().filter(is_typed).find(|surface| surface.name == name);
        let holder =
            skills().find(|one| one.name == name).map(of_skill).or(built_in.map(Switchable::of_surface));
        let mut fits = Vec::from_iter(holder);
        if !is_slashed || fits.is_empty() {
            fits.extend(skills().filter(|one| one.spellings.iter().any(|it| it == name)).map(of_skill));
        }
        let plugins =
            plugin_ids(loadout).into_iter().filter(|id| !is_slashed && is_called(id, name, loadout));
        fits.extend(plugins.map(|id| Ok(Switchable::Plugin { id: id.to_owned() })));

        let mut found: Vec<Switchable> = Vec::new();
        for fit in fits.iter().flatten() {
            if !found.iter().any(|earlier| earlier.exact_name() == fit.exact_name()) {
                found.push(fit.clone());
            }
        }
        if found.len() > 1 {
            let choices = found.iter().map(|fit| (fit.exact_name(), fit.to_string())).collect();
            return Err(SwitchError::Ambiguous { typed: typed.to_owned(), choices });
        }
        let only = found.pop().map(Ok).or(fits.into_iter().next());
        only.unwrap_or_else(|| among_the_rest(name, loadout, inventory))
    }

    /// The shortest thing to type that means it.
    pub fn name_to_type(&self, loadout: &Loadout, inventory: &Inventory) -> String {
        let is_clear = Switchable::named(self.key(), loadout, inventory).is_ok_and(|found| found == *self);
        if is_clear { self.key().to_owned() } else { self.exact_name() }
    }

    fn exact_name(&self) -> String {
        match self {
            Switchable::Skill { name, .. } => format!("/{name}"),
            Switchable::Plugin { id } => id.clone(),
        }
    }
}

/// Those that are installed, and those that only a settings file still names.
fn plugin_ids(loadout: &Loadout) -> BTreeSet<&str> {
    let installed = loadout.plugins.iter().map(|plugin| plugin.id.as_str());
    loadout.settings.switches().map(|(id, _)| id).chain(installed).collect()
}

fn is_called(id: &str, name: &str, loadout: &Loadout) -> bool {
    id == name
        || id.rsplit_once('@').is_some_and(|(own, _)| own == name)
        || loadout.plugins.iter().any(|plugin| plugin.id == id && plugin.namespace == name)
}

/// For a name that no loose skill and no plugin has: a built-in's alias, or something with no switch of its own.
fn among_the_rest(name: &str, loadout: &Loadout, inventory: &Inventory) -> Result<Switchable, SwitchError> {
    let has_it = |one: &&Loaded| one.names().any(|it| it == name) || one.short_name() == name;
    let components = || loadout.components.iter().filter(has_it);
    let in_plugins = components().filter_map(|one| Some((&loadout.plugins.get(one.plugin?)?.id, one)));
    let mut choices: Vec<(String, String)> = Vec::new();
    for (id, one) in in_plugins {
        if !choices.iter().any(|(earlier, _)| earlier == id) {
            choices.push((id.clone(), one.name.clone()));
        }
    }
    let alias = inventory.resolve(name, None).map(Switchable::of_surface);
    match (choices.as_slice(), alias) {
        ([], alias) => {
            let other = components().next().map(|one| Switchable::of_component(one, loadout));
            other.or(alias).unwrap_or_else(|| Err(unknown(name, loadout, inventory)))
        }
        ([(plugin, name)], None | Some(Err(_))) => {
            Err(SwitchError::InPlugin { name: name.clone(), plugin: plugin.clone() })
        }
        (_, alias) => {
            let whole =
                choices.into_iter().map(|(id, name)| (id, format!("the whole plugin that has `{name}`")));
            let built_in = alias.and_then(Result::ok).map(|it| (it.exact_name(), it.to_string()));
            Err(SwitchError::Ambiguous {
                typed: name.to_owned(),
                choices: built_in.into_iter().chain(whole).collect(),
            })
        }
    }
}

fn unknown(typed: &str, loadout: &Loadout, inventory: &Inventory) -> SwitchError {
    let installed = loadout.components.iter().filter(|one| one.origin.level != Level::Extra);
    let built_ins = inventory.surfaces.iter().filter(|it| !it.internal && Switchable::of_surface(it).is_ok());
    let mut names = plugin_ids(loadout);
    names.extend(loadout.plugins.iter().map(|plugin| plugin.namespace.as_str()));
    names.extend(installed.flat_map(Loaded::names).chain(built_ins.map(|surface| surface.name.as_str())));
    let (lower, names) = (typed.to_lowercase(), Vec::from_iter(names));
    let near = similar::get_close_matches(lower.as_str(), &names, SUGGESTIONS, NEAR);
    SwitchError::Unknown { typed: typed.to_owned(), near: near.into_iter().map(str::to_owned).collect() }
}
