//! Which plugins are installed, which of them load here, and from which folder.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::assets::Assets;
use super::index::{self, Install, KnownMarketplace};
use super::locations::Locations;
use super::renames::{self, Successor};
use super::schema::reserved::{INTERNAL, SKILLS_FOLDER};
use super::settings::{HostSettings, Scope, Switch};
use crate::repo::manifest::{self, Manifest};
use crate::sys::{Disk, ReadError, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema, strum::Display)]
#[serde(rename_all = "kebab-case")]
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
    /// Enabled, but the `renames` of its marketplace say that it is gone.
    Removed,
    /// Enabled, but Claude Code refuses its manifest, or a plugin that it needs does not load.
    Refused,
    /// In the `skills` folder, under the name of another plugin.
    Replaced,
    /// In the `skills` folder of a project that the user has not said they trust.
    Untrusted,
}

#[derive(Clone, Debug)]
pub struct Plugin {
    /// `name@marketplace`; in a repository, what the store calls it.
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

impl Plugin {
    pub fn is_enabled(&self) -> bool {
        self.state == PluginState::Enabled
    }

    pub(super) fn new(id: &str, state: PluginState, switch: Option<Switch>) -> Plugin {
        Plugin {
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

    pub(super) fn in_skills_folder(disk: &Disk, folder: PathBuf, settings: &HostSettings) -> Plugin {
        let own = disk.read::<Manifest>(&folder.join(manifest::PLUGIN)).ok();
        let named = own.as_ref().and_then(|manifest| manifest.declared().text("name"));
        let id = format!("{}@{SKILLS_FOLDER}", named.map_or_else(|| text::file_name(&folder), str::to_owned));
        let switch = settings.switch(&id);
        let is_off_by_default =
            own.as_ref().is_some_and(|manifest| manifest.value["defaultEnabled"] == false);
        let is_off = switch.as_ref().map_or(is_off_by_default, |switch| !switch.on);
        let state = if is_off { PluginState::Disabled } else { PluginState::Enabled };
        Plugin { folder: Some(folder), ..Plugin::new(&id, state, switch) }
    }

    pub fn is_in_skills_folder(&self) -> bool {
        split(&self.id).1 == SKILLS_FOLDER
    }
}

pub(super) fn split(id: &str) -> (&str, &str) {
    id.rsplit_once('@').unwrap_or((id, ""))
}

/// Every plugin that the index or a settings file names, in the order that Claude Code loads them.
pub(super) fn list(
    disk: &Disk,
    locations: &Locations,
    settings: &HostSettings,
    unreadable: &mut Vec<ReadError>,
) -> Result<Vec<Plugin>, ReadError> {
    let Some(root) = &locations.plugins_folder() else { return Ok(Vec::new()) };
    let mut index = index::read(disk, root, unreadable)?;
    let mut named: Vec<(String, Option<Switch>, Vec<Install>)> = Vec::new();
    for (id, switch) in settings.switches() {
        // The oldest indexes name a plugin without its marketplace.
        let installs = index.remove(id).or_else(|| index.remove(split(id).0)).unwrap_or_default();
        if !installs.is_empty() || (switch.on && !INTERNAL.contains(&split(id).1)) {
            named.push((id.to_owned(), Some(switch), installs));
        }
    }
    named.extend(index.into_iter().map(|(id, installs)| (id, None, installs)));

    let names = text::distinct(named.iter().map(|(id, ..)| split(id).1));
    let marketplaces = index::marketplaces(disk, root, names, settings, unreadable);
    let plugins = named.into_iter().map(|(id, switch, installs)| {
        resolve(disk, &id, switch, &installs, marketplaces.get(split(&id).1), locations)
    });
    Ok(plugins.collect())
}

fn resolve(
    disk: &Disk,
    id: &str,
    switch: Option<Switch>,
    installs: &[Install],
    marketplace: Option<&KnownMarketplace>,
    locations: &Locations,
) -> Plugin {
    let applies = |install: &&Install| match install.scope() {
        Scope::User | Scope::Managed => true,
        Scope::Project | Scope::Local => {
            install.project_path.as_ref().is_some_and(|path| locations.is_project(disk, path))
        }
    };
    let here = installs.iter().filter(applies).max_by_key(|install| install.scope());
    let install = here.or(installs.first());
    let listed = marketplace.and_then(|marketplace| marketplace.entry(split(id).0));
    // The next session moves the install and the setting to the new name.
    let successor = marketplace.filter(|_| listed.is_none()).and_then(|known| {
        renames::successor(known.manifest.as_ref()?, split(id).0, |name| known.entry(name).is_some())
    });
    let renamed = if let Some(Successor::Listed(name)) = successor {
        marketplace.and_then(|it| it.entry(name))
    } else {
        None
    };
    let entry = listed.or(renamed);
    let copy = marketplace.zip(entry).and_then(|(marketplace, entry)| marketplace.copy_of(entry));
    let in_place = copy
        .clone()
        .filter(|_| renamed.is_some() || marketplace.is_some_and(|marketplace| marketplace.in_place));
    let folder = in_place.or_else(|| install?.install_path.clone()).filter(|folder| disk.is_folder(folder));

    // Given a plugins folder alone, there are no user settings to say that a plugin is off.
    let is_on =
        switch.as_ref().map_or(here.is_some() && locations.config_folder().is_none(), |switch| switch.on);
    let state = match (is_on, marketplace) {
        (false, _) if here.is_none() => PluginState::OtherProject,
        (false, _) if switch.is_some() => PluginState::Disabled,
        (false, _) => PluginState::Unlisted,
        (true, _) if successor == Some(Successor::Removed) => PluginState::Removed,
        (true, _) if here.is_none() && (folder.is_none() || folder != copy) => PluginState::NotInstalled,
        (true, _) if folder.is_none() => PluginState::Missing,
        (true, None) => PluginState::UnknownMarketplace,
        (true, Some(KnownMarketplace { manifest: Some(_), .. })) if entry.is_none() => PluginState::Delisted,
        (true, Some(_)) => PluginState::Enabled,
    };
    let id = renamed
        .and_then(|entry| entry.text("name"))
        .map_or(id.to_owned(), |name| format!("{name}@{}", split(id).1));
    Plugin {
        install: install.cloned(),
        folder,
        entry: entry.map(|entry| entry.0.clone()),
        copy: copy.filter(|copy| disk.is_folder(copy)),
        ..Plugin::new(&id, state, switch)
    }
}
