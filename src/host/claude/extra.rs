//! A folder that is not installed, to be compared with what is.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::folders::FolderSearch;
use super::locations::{Extra, FOLDER, project_of};
use super::marketplace::Marketplace;
use super::{loose, repository};
use crate::host::loaded::{Level, Loaded, Origin};
use crate::model::{Component, Kind, SkillFile};
use crate::repo::{Fleet, Ignore, ScanError};
use crate::sys::{Disk, ReadError, path};

/// Skills go by the names that a copy install would give them; a plugin's other components keep its namespace.
pub fn read(disk: &Disk, extra: &Extra, unreadable: &mut Vec<ReadError>) -> Result<Vec<Loaded>, ScanError> {
    let origin = Origin { level: Level::Extra, source: extra.label.clone() };
    // A scan stays inside its folder, and a folder of skills may be all links to elsewhere.
    let mut search = FolderSearch::new(disk, Path::new(""));
    search.skills(&extra.folder, &origin);
    search.unreadable.clear();
    let mut found = search.read();
    unreadable.extend(search.unreadable);

    let seen: FxHashSet<PathBuf> = found.iter().map(|one| one.file.path.clone()).collect();
    let fleet = Fleet::scan(disk, &disk.real(&extra.folder), &Ignore::default(), FOLDER)?;
    let loadout = repository::load(&fleet, &Marketplace::load(&fleet), &[]);
    let in_plugins =
        loadout.components.iter().filter(|one| one.plugin.is_some() && one.file.kind != Kind::Skill);
    let namespaced: FxHashMap<&Path, &String> =
        in_plugins.map(|one| (one.file.path.as_path(), &one.name)).collect();
    for Component { id, file, .. } in &fleet.components {
        let placed = SkillFile { path: path::plain(&extra.folder.join(&file.path)), ..file.clone() };
        // A checkout's own `.claude` serves its contributors, and only its skills are ever installed.
        let is_installed =
            project_of(&file.path).is_none_or(|package| id.kind == Kind::Skill && package == Path::new(""));
        if !seen.contains(&placed.path) && is_installed {
            found.extend(match namespaced.get(file.path.as_path()) {
                Some(&name) => Some(Loaded::new(placed, origin.clone(), name.clone(), Vec::new())),
                None => loose::admit(placed, origin.clone(), id.name.clone()).ok(),
            });
        }
    }
    Ok(found)
}
