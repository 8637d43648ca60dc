//! Which plugins are installed, which of them load here, and from which folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::assets::Assets;
use super::index::{self, Install, Marketplace, Marketplaces};
use super::locations::Locations;
use super::settings::{HostSettings, Scope, Switch};
use crate::sys::ReadError;

/// The marketplace in the id of a plugin that lies in the personal `skills` folder.
const SKILLS_FOLDER: &str = "skills-dir";
/// Ids of these marketplaces have no entry in the index.
const NEVER_INSTALLED: [&str; 4] = [SKILLS_FOLDER, "builtin", "inline", "synced"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum PluginState {
    Enabled,
    /// Set to `false` in `enabledPlugins`.
    Disabled,
    /// Installed, but in no `enabledPlugins`.
    Unlisted,
    /// Installed only for other projects.
    OtherProject,
    /// Enabled, with no install for this project.
    NotInstalled,
    /// Enabled, but its folder is gone.
    Missing,
    /// Enabled, but Claude Code does not know its marketplace.
    UnknownMarketplace,
    /// Enabled, but its marketplace no longer lists it.
    Delisted,
    /// Enabled, but Claude Code refuses its manifest.
    Refused,
    /// In the `skills` folder, under the name of a plugin from a marketplace.
    Replaced,
}

#[derive(Clone, Debug)]
pub struct InstalledPlugin {
    /// `name@marketplace`.
    pub id: String,
    /// What its components' names start with.
    pub namespace: String,
    pub state: PluginState,
    pub switch: Option<Switch>,
    /// The install that applies here; else any.
    pub install: Option<Install>,
    /// Where its files are read from, if they are there.
    pub folder: Option<PathBuf>,
    /// What its marketplace says of it.
    pub entry: Option<Value>,
    /// The marketplace's own copy of it.
    pub copy: Option<PathBuf>,
    pub assets: Assets,
}

impl InstalledPlugin {
    pub fn is_enabled(&self) -> bool {
        self.state == PluginState::Enabled
    }

    fn new(id: &str, state: PluginState, switch: Option<Switch>) -> InstalledPlugin {
        InstalledPlugin {
            id: id.to_owned(),
            namespace: split(id).0.to_owned(),
            state,
            switch,
            install: None,
            folder: None,
            entry: None,
            copy: None,
            assets: Assets::default(),
        }
    }

    pub(super) fn in_skills_folder(folder: PathBuf, name: &str, settings: &HostSettings) -> InstalledPlugin {
        let id = format!("{name}@{SKILLS_FOLDER}");
        let switch =
            settings.switches().into_iter().find(|(known, _)| *known == id).map(|(_, switch)| switch);
        let is_off = switch.as_ref().is_some_and(|switch| !switch.on);
        let state = if is_off { PluginState::Disabled } else { PluginState::Enabled };
        InstalledPlugin { folder: Some(folder), ..InstalledPlugin::new(&id, state, switch) }
    }

    pub(super) fn is_in_skills_folder(&self) -> bool {
        split(&self.id).1 == SKILLS_FOLDER
    }
}

fn split(id: &str) -> (&str, &str) {
    id.rsplit_once('@').unwrap_or((id, ""))
}

/// Every plugin that the index or a settings file names, in the order that Claude Code loads them.
pub(super) fn list(
    root: &Path,
    locations: &Locations,
    settings: &HostSettings,
    unreadable: &mut Vec<ReadError>,
) -> Result<Vec<InstalledPlugin>, ReadError> {
    let mut index = index::read(root, unreadable)?;
    let mut named: Vec<(String, Option<Switch>, Vec<Install>)> = Vec::new();
    for (id, switch) in settings.switches() {
        // The oldest indexes name a plugin without its marketplace.
        let installs = index.remove(id).or_else(|| index.remove(split(id).0)).unwrap_or_default();
        if !installs.is_empty() || (switch.on && !NEVER_INSTALLED.contains(&split(id).1)) {
            named.push((id.to_owned(), Some(switch), installs));
        }
    }
    named.extend(index.into_iter().map(|(id, installs)| (id, None, installs)));

    let known = Marketplaces::read(root, unreadable);
    let mut marketplaces = BTreeMap::new();
    let plugins = named.into_iter().map(|(id, switch, installs)| {
        let marketplace = marketplaces
            .entry(split(&id).1.to_owned())
            .or_insert_with_key(|name| known.open(name, settings, unreadable));
        resolve(&id, switch, &installs, marketplace.as_ref(), locations)
    });
    Ok(plugins.collect())
}

fn resolve(
    id: &str,
    switch: Option<Switch>,
    installs: &[Install],
    marketplace: Option<&Marketplace>,
    locations: &Locations,
) -> InstalledPlugin {
    let applies = |install: &&Install| match install.scope() {
        Scope::User | Scope::Managed => true,
        Scope::Project | Scope::Local => {
            install.project_path.as_ref().is_some_and(|path| locations.is_project(path))
        }
    };
    let here = installs.iter().filter(applies).max_by_key(|install| install.scope());
    let install = here.or(installs.first());
    let entry = marketplace.and_then(|marketplace| marketplace.entry(split(id).0));
    let copy = marketplace.zip(entry).and_then(|(marketplace, entry)| marketplace.copy_of(entry));
    let in_place = copy.clone().filter(|_| marketplace.is_some_and(|marketplace| marketplace.in_place));
    let folder = in_place.or_else(|| install?.install_path.clone()).filter(|folder| folder.is_dir());

    // Given a plugins folder alone, there are no user settings to say that a plugin is off.
    let is_on =
        switch.as_ref().map_or(here.is_some() && locations.config_folder().is_none(), |switch| switch.on);
    let state = match (is_on, marketplace) {
        (false, _) if here.is_none() => PluginState::OtherProject,
        (false, _) if switch.is_some() => PluginState::Disabled,
        (false, _) => PluginState::Unlisted,
        (true, _) if here.is_none() && (folder.is_none() || folder != copy) => PluginState::NotInstalled,
        (true, _) if folder.is_none() => PluginState::Missing,
        (true, None) => PluginState::UnknownMarketplace,
        (true, Some(Marketplace { manifest: Some(_), .. })) if entry.is_none() => PluginState::Delisted,
        (true, Some(_)) => PluginState::Enabled,
    };
    InstalledPlugin {
        install: install.cloned(),
        folder,
        entry: entry.map(|entry| entry.0.clone()),
        copy: copy.filter(|copy| copy.is_dir()),
        ..InstalledPlugin::new(id, state, switch)
    }
}
