//! A machine before and after one install, and the plugins that the install is made of.

use schemars::JsonSchema;
use serde::Serialize;

use crate::audit::collision::health;
use crate::host::claude::{Addition, Plugin};
use crate::host::{Loaded, Loadout};

#[derive(Clone, Copy)]
pub struct BeforeAndAfter<'a> {
    pub before: &'a Loadout,
    pub after: &'a Loadout,
    pub addition: &'a Addition,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct PackPlugin {
    pub id: String,
    /// It is installed already, and this one takes its place.
    pub installed: bool,
    /// An enabled plugin of its name from another marketplace, which stays.
    pub namesake: Option<String>,
}

impl<'a> BeforeAndAfter<'a> {
    /// The pack's components, whether or not they would win their names.
    pub(super) fn newcomers(self) -> impl Iterator<Item = &'a Loaded> {
        self.after.in_use().filter(move |one| self.is_newcomer(one))
    }

    /// For a component of `after`.
    pub(super) fn is_newcomer(self, one: &Loaded) -> bool {
        self.addition.covers(self.after, one)
    }

    /// For a component of `before`.
    pub(super) fn is_replaced(self, one: &Loaded) -> bool {
        self.addition.covers(self.before, one)
    }

    fn new_plugins(self) -> impl Iterator<Item = &'a Plugin> {
        self.after.plugins.iter().filter(move |plugin| self.addition.covers_plugin(plugin))
    }

    pub(super) fn plugins(self) -> Vec<PackPlugin> {
        let describe = |plugin: &Plugin| {
            let is_there = |there: &Plugin| there.id == plugin.id && there.folder.is_some();
            let is_namesake = |there: &&Plugin| there.namespace == plugin.namespace && there.id != plugin.id;
            PackPlugin {
                id: plugin.id.clone(),
                installed: self.before.plugins.iter().any(is_there),
                namesake: self.before.enabled_plugins().find(is_namesake).map(|there| there.id.clone()),
            }
        };
        self.new_plugins().map(describe).collect()
    }

    pub(super) fn caveats(self) -> Vec<String> {
        let off = self.new_plugins().filter(|plugin| !plugin.is_enabled());
        let off = off
            .map(|plugin| format!("`{}` would not load: it {}.", plugin.id, health::explain_state(plugin)));
        self.addition.caveats.iter().cloned().chain(off).collect()
    }
}
