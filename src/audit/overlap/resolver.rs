//! Finds today's surface and component for a stored pair, and records how they look.

use schemars::JsonSchema;
use serde::Serialize;

use crate::bake;
use crate::model::{Class, Component, ComponentSeen, Pair, RuledOn, Surface, SurfaceSeen};
use crate::native::Inventory;
use crate::repo::Fleet;
use crate::store::StoreIndex;
use crate::sys::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum PairSide {
    Native,
    Component,
}

#[derive(Clone, Copy)]
pub struct PairResolver<'a> {
    pub fleet: &'a Fleet,
    pub inventory: &'a Inventory,
    /// The built-ins that the repository wants no word of, by name or alias.
    pub ignored: &'a [String],
}

impl<'a> PairResolver<'a> {
    /// The index of the surface that answers to the pair's name, even under another class or as an alias.
    fn surface_position(&self, pair: &Pair) -> Option<usize> {
        // No inventory lists marketplace plugins, so a namesake is something else.
        let any_class =
            || self.inventory.position(&pair.native, None).filter(|_| pair.class != Class::MarketplacePlugin);
        self.inventory.position(&pair.native, Some(pair.class)).or_else(any_class)
    }

    /// Whether the built-in with this name is ignored. An alias that is another one's name means that one.
    pub fn ignores(&self, native: &str) -> bool {
        let main_name = |spelling| self.inventory.resolve(spelling, None).map_or(spelling, |it| &it.name);
        self.ignored.iter().any(|name| main_name(name.trim_start_matches('/')) == main_name(native))
    }

    pub fn surface(&self, pair: &Pair) -> Option<&'a Surface> {
        self.surface_position(pair).map(|index| &self.inventory.surfaces[index])
    }

    pub fn component(&self, pair: &Pair) -> Option<&'a Component> {
        self.fleet.component(&pair.component)
    }

    /// Whether a private ruling is about something that is off, uninstalled or another project's. It waits unseen.
    pub fn is_dormant(&self, pair: &Pair) -> bool {
        self.fleet.is_installed() && self.component(pair).is_none()
    }

    /// Where both sides are today: the indices of the surface and of the component.
    pub fn positions(&self, pair: &Pair) -> (Option<usize>, Option<usize>) {
        (self.surface_position(pair), self.fleet.position(&pair.component))
    }

    /// `pair` as detection would name it today.
    pub fn current(&self, pair: &Pair) -> Pair {
        let (native, class) =
            self.surface(pair).map_or((&pair.native, pair.class), |now| (&now.name, now.class));
        let component = self.component(pair).map_or(&pair.component, |now| &now.id);
        Pair { native: native.clone(), component: component.clone(), class }
    }

    /// The pair under which `store` holds the ruling on `pair`, perhaps by an alias or an older class.
    pub fn stored_as(&self, store: &StoreIndex, pair: &Pair) -> Pair {
        let current = self.current(pair);
        store.pairs_named(&pair.component).find(|stored| self.current(stored) == current).unwrap_or(current)
    }

    /// Both sides as they are now, for a ruling to keep. `None` without the component.
    pub fn snapshot(&self, pair: &Pair) -> Option<RuledOn> {
        let component = self.component(pair)?;
        let own_text = own_text(component);
        Some(RuledOn {
            native: self.surface(pair).map(|surface| SurfaceSeen {
                text: surface.text.clone(),
                fingerprint: surface.fingerprint(),
                source: surface.source,
                invocable_by: surface.invocable_by(),
            }),
            component: ComponentSeen {
                fingerprint: text::fingerprint(&own_text),
                text: own_text,
                path: text::slashed(&component.file.path),
                invocable_by: component.invocable_by(),
            },
        })
    }
}

/// The description that Claude Code uses, less what we baked.
pub fn own_text(component: &Component) -> String {
    text::collapse(&bake::strip(&component.description))
}
