//! Which pair a person means, and how a ruled pair gets back into the queue.

use super::edit::Edit;
use super::error::{EditError, refuse};
use crate::audit::overlap::Scored;
use crate::model::{Class, ComponentId, Pair, Row};
use crate::ops::Workspace;

impl Workspace {
    /// The pair of `component` and the surface that was typed as `native`, by its name or an alias.
    pub fn typed_pair(
        &self,
        native: &str,
        class: Option<Class>,
        component: ComponentId,
    ) -> Result<Pair, EditError> {
        let name = native.trim().trim_start_matches('/');
        if let Some(surface) = self.inventory.resolve(name, class) {
            return Ok(Pair { native: surface.name.clone(), component, class: surface.class });
        }
        // A pair that is already seeded or ruled is known, even where its surface is not.
        let known = self.ruled_or_seeded().find(|pair| pair.native == name && pair.component == component);
        let unlisted = class.filter(|class| matches!(class, Class::SessionSkill | Class::MarketplacePlugin));
        if let Some(class) = unlisted.or(known.map(|pair| pair.class)).filter(|_| !name.is_empty()) {
            return Ok(Pair { native: name.to_owned(), component, class });
        }
        let hint = self.hint_at_a_built_in(name);
        refuse(format!(
            "{} has no {} `{name}`; {hint} (for a name seen only in a hosted session, add --class session-skill)",
            self.inventory.origin,
            class.map_or("built-in", Class::noun),
        ))
    }

    /// What to tell someone who typed a `name` that no built-in has.
    pub(in crate::ops) fn hint_at_a_built_in(&self, name: &str) -> String {
        let names: Vec<&str> = self.inventory.surfaces.iter().map(|surface| surface.name.as_str()).collect();
        match similar::get_close_matches(name, &names, 1, 0.7).first() {
            Some(near) => format!("did you mean `{near}`?"),
            None => "`skillvet inventory` lists them".to_owned(),
        }
    }

    /// The pair that a report lists under these names: as it is stored, even if a side has gone, or else as typed.
    pub fn listed_pair(&self, native: &str, class: Option<Class>, component: &str) -> Option<Pair> {
        let mut of_class =
            self.ruled_or_seeded().filter(|pair| class.is_none_or(|class| class == pair.class));
        let stored = of_class.find(|pair| pair.native == native && pair.component.label() == component);
        stored.or_else(|| {
            let labelled = self.fleet.components.iter().find(|one| one.id.label() == component);
            let ours = labelled.or_else(|| self.fleet.lookup(component, None).ok())?;
            self.typed_pair(native, class, ours.id.clone()).ok()
        })
    }

    /// The edit that takes back the ruling on `pair`. A pair that the gate's scores would not bring back
    /// is seeded, so that it is not forgotten.
    pub fn reopening(&self, pair: &Pair, gate: Option<&Scored>) -> Edit {
        let (today, mut without) = (self.resolver().current(pair), self.clone());
        if let Some(store) = &mut without.store {
            store.edit().remove_ruling(pair);
        }
        let detection = gate.map(|scored| without.detect(scored, self.settings.gate));
        let returns = detection.is_some_and(|found| found.open().any(|candidate| candidate.pair == today));
        if returns { Edit::Delete(vec![pair.clone()]) } else { Edit::Reopen(pair.clone()) }
    }

    fn ruled_or_seeded(&self) -> impl Iterator<Item = Pair> {
        let rows = self.store.iter().flat_map(|store| store.rows()).map(Row::pair);
        rows.chain(self.seeds.iter().map(|seed| seed.pair.clone()))
    }
}
