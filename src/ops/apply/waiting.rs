//! What `apply` has yet to write, given what the repository allows.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Request, prepare, rows_of};
use crate::bake::{self, BakePolicy, BakedPart, Destination, Skip};
use crate::model::{ComponentId, Pair, Row};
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

    /// Those of them that need no more words from a person. A split is optional, so only these are a to-do.
    pub fn writable_parts(&self, row: &Row) -> Vec<BakedPart> {
        let mut parts = self.missing_parts(row);
        parts.retain(|&part| bake::can_word(part, row, &self.settings.bake.templates));
        parts
    }

    /// How many of the plugin's skills `apply` would give a description phrase, or a longer one.
    pub fn skills_awaiting_a_phrase(&self, plugin: &str) -> usize {
        let waits = |row: &&Row| self.writable_parts(row).contains(&BakedPart::Phrase);
        let waiting: FxHashSet<Pair> = rows_of(self, plugin).filter(waits).map(Row::pair).collect();
        if waiting.is_empty() {
            return 0;
        }
        // Only the plan shows whether a description has room for it.
        let planned = prepare(self, &Request { plugin: plugin.to_owned(), ..Request::default() });
        let phrased = planned.iter().flat_map(|application| &application.baked);
        let phrased = phrased.filter(|row| row.baked.description_phrase && waiting.contains(&row.pair()));
        FxHashSet::from_iter(phrased.map(|row| &row.component)).len()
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
