//! Folders that are not installed: a checkout, a folder of skills, or one skill.

use rustc_hash::FxHashSet;

use super::folders::{Found, Search};
use super::locations::real;
use super::{Extra, Level, Origin};
use crate::fleet::{Fleet, Ignore, ScanError};
use crate::model::Kind;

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
        let (id, path) = (&component.id, extra.folder.join(&component.path));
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
