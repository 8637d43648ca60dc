//! What is not installed: an extra folder, or the repository under audit.

use crate::host::loaded::Origin;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::folders::{Found, Search};
use super::locations::{Extra, plain, real};
use super::settings::HostSettings;
use crate::host::loaded::{self, InstalledComponent, Level, Status};
use crate::model::{Component, Kind};
use crate::repo::{Fleet, Ignore, ScanError};

/// Skills go by the names that a copy install would give them; a plugin's other components keep its namespace.
pub(super) fn find(extra: &Extra) -> Result<Vec<Found>, ScanError> {
    // A scan stays inside its folder, and a folder of skills may be all links to elsewhere.
    let mut search = Search::default();
    search.skills(&extra.folder, Level::Extra);
    let mut found = search.found;
    let seen: FxHashSet<_> = found.iter().map(|one| one.path.clone()).collect();

    let fleet = Fleet::scan(&real(&extra.folder), &Ignore::default())?;
    let origin = Origin { level: Level::Extra, source: extra.label.clone() };
    for component in &fleet.components {
        let (id, path) = (&component.id, plain(extra.folder.join(&component.path)));
        let in_plugin = fleet.plugin(&id.plugin).is_some_and(|plugin| plugin.manifest.is_some());
        let name = if in_plugin && id.kind != Kind::Skill { id.to_string() } else { id.name.clone() };
        // A checkout's own `.claude` serves its contributors, and only its skills are ever installed.
        if !seen.contains(&path) && (id.kind == Kind::Skill || !component.path.starts_with(".claude")) {
            found.push(Found { kind: id.kind, origin: origin.clone(), name, path });
        }
    }
    found.iter_mut().for_each(|one| one.origin = origin.clone());
    Ok(found)
}

/// A repository's components as they would load with all of its plugins enabled. Paths are from its root.
pub fn as_installed(fleet: &Fleet) -> Vec<InstalledComponent> {
    let plugins: FxHashMap<&str, usize> =
        fleet.plugins.iter().enumerate().map(|(index, plugin)| (plugin.name.as_str(), index)).collect();
    let installed = |Component { id, path, document, .. }: &Component| {
        let is_loose = path.starts_with(".claude");
        let written = document.fields.text("name");
        let own = written.as_deref().filter(|_| id.kind == Kind::Agent).unwrap_or(&id.name);
        let has_spelling = id.kind == Kind::Skill || (id.kind == Kind::Command && !is_loose);
        InstalledComponent {
            kind: id.kind,
            origin: match is_loose {
                true => Origin::of(Level::Project),
                false => Origin { level: Level::Plugin, source: id.plugin.clone() },
            },
            name: if is_loose { own.to_owned() } else { format!("{}:{own}", id.plugin) },
            spellings: written
                .into_iter()
                .filter(|name| has_spelling && !(is_loose && *name == id.name))
                .collect(),
            path: path.clone(),
            real: path.clone(),
            document: Arc::clone(document),
            plugin: plugins.get(id.plugin.as_str()).copied().filter(|_| !is_loose),
            status: Status::Loaded,
        }
    };
    let mut components: Vec<InstalledComponent> = fleet.components.iter().map(installed).collect();
    loaded::settle(&mut components, &HostSettings::default());
    components
}
