//! What `apply` has yet to write, given what the repository allows.

use rustc_hash::FxHashMap;

use crate::bake::{self, BakePolicy, BakedPart, Destination, Skip};
use crate::model::{ComponentId, Row};
use crate::ops::Workspace;

impl Workspace {
    /// Why nothing is ever written for this row.
    pub fn bake_refusal(&self, row: &Row) -> Option<Skip> {
        let (fleet, settings) = (&self.fleet, &self.settings.bake);
        Skip::of(row).or((settings.policy == BakePolicy::Never).then_some(Skip::Never)).or_else(|| {
            let component = fleet.component(&row.component)?;
            match Destination::of(&fleet.disk, &fleet.root, component, settings) {
                Destination::Nowhere(sign) => {
                    Some(Skip::Generated { path: component.file.path.clone(), sign })
                }
                _ => None,
            }
        })
    }

    /// The parts that `apply` has yet to write for this row.
    pub fn missing_parts(&self, row: &Row) -> Vec<BakedPart> {
        let missing: Vec<BakedPart> = bake::missing_parts(row).collect();
        if missing.is_empty() || self.bake_refusal(row).is_none() { missing } else { Vec::new() }
    }

    /// The characters that `apply` has yet to add to each skill's description.
    pub fn pending_phrases(&self) -> FxHashMap<&ComponentId, usize> {
        let mut by_skill: FxHashMap<&ComponentId, Vec<&Row>> = FxHashMap::default();
        for row in
            self.store.iter().flat_map(|store| store.rows()).filter(|row| self.bake_refusal(row).is_none())
        {
            if let Some(component) = self.fleet.component(&row.component) {
                by_skill.entry(&component.id).or_default().push(row);
            }
        }
        let pending =
            |(id, rows): (_, Vec<&Row>)| (id, bake::listing::pending(&rows, &self.settings.bake.templates));
        by_skill.into_iter().map(pending).collect()
    }
}
