//! What changed between two inventories. Like is compared with like; the rest is "unchecked".

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Inventory, pin};
use crate::model::{Class, Marker, Source, Surface};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Aspect {
    Name,
    Class,
    Text,
    Aliases,
    Markers,
    Invocability,
    /// Known before, and now in the roster of a build with no account.
    Roster,
}

#[derive(Clone, Debug)]
pub struct Changed {
    pub old: Surface,
    pub new: Surface,
    pub aspects: Vec<Aspect>,
}

/// Surfaces that are internal on both sides are left out.
#[derive(Clone, Debug, Default)]
pub struct Diff {
    pub added: Vec<Surface>,
    pub removed: Vec<Surface>,
    pub changed: Vec<Changed>,
    /// Described by different sources, or out of the newer inventory's sight.
    pub unchecked: Vec<Surface>,
}

impl Diff {
    /// Nothing was added, removed or changed, as far as could be checked.
    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty() && self.changed.is_empty()
    }

    pub fn tally(&self) -> String {
        let (added, removed, changed) = (self.added.len(), self.removed.len(), self.changed.len());
        format!("{added} added, {removed} removed and {changed} changed")
    }
}

pub fn diff(old: &Inventory, new: &Inventory) -> Diff {
    let mut diff = Diff::default();
    let mut matched = FxHashSet::default();
    for before in &old.surfaces {
        let after = successor(old, new, before);
        matched.extend(after.map(|after| (&after.name, after.class)));
        if before.internal && after.is_none_or(|after| after.internal) {
            continue;
        }
        let witness = old.entry(before).map_or(before.source, |entry| entry.witness());
        let moved = after.is_some_and(|after| after.class != before.class);
        match after {
            _ if !moved && new.is_removed(&before.name, before.class, witness, before.last_seen) => {
                diff.removed.push(before.clone())
            }
            None => diff.unchecked.push(before.clone()),
            Some(after) if predates(old, before) && !predates(new, after) => diff.added.push(after.clone()),
            Some(after) => {
                let joined_roster = old.data.seen_by.contains_key(&Source::Capture)
                    && witness != Source::Capture
                    && new.entry(after).is_some_and(|entry| entry.in_roster);
                let aspects = aspects(before, after, joined_roster);
                if !aspects.is_empty() {
                    diff.changed.push(Changed { old: before.clone(), new: after.clone(), aspects });
                } else if before.source != after.source {
                    diff.unchecked.push(after.clone());
                }
            }
        }
    }
    let unmatched = new.surfaces.iter().filter(|surface| !matched.contains(&(&surface.name, surface.class)));
    // The catalogue goes on listing what a pin has seen go.
    let is_news = |surface: &Surface| {
        new.entry(surface)
            .is_none_or(|entry| pin::is_news(&old.data, new.text_lane(surface), &surface.name, entry))
    };
    diff.added.extend(unmatched.filter(|surface| !surface.internal && is_news(surface)).cloned());
    diff.added.sort_by(|a, b| (a.class, &a.name).cmp(&(b.class, &b.name)));
    diff
}

/// The same surface in `new`: under its name, under a new name, or typed the same in another class.
fn successor<'a>(old: &Inventory, new: &'a Inventory, before: &Surface) -> Option<&'a Surface> {
    let typed = |class| !matches!(class, Class::BuiltinAgent | Class::BuiltinTool);
    let is_new = |surface: &Surface| {
        !old.surfaces.iter().any(|had| had.name == surface.name && had.class == surface.class)
    };
    new.resolve(&before.name, Some(before.class)).or_else(|| {
        let mut elsewhere = new.surfaces.iter().filter(|surface| typed(before.class) && typed(surface.class));
        elsewhere.find(|surface| surface.spellings().any(|own| own == before.name) && is_new(surface))
    })
}

/// The catalogue lists a name even beside a build from before it existed.
fn predates(inventory: &Inventory, surface: &Surface) -> bool {
    inventory.entry(surface).is_some_and(|entry| {
        !entry.in_roster && inventory.version().is_some() && entry.first_seen() > inventory.version()
    })
}

fn aspects(before: &Surface, after: &Surface, joined_roster: bool) -> Vec<Aspect> {
    let alike = before.source == after.source;
    let aliases = |surface: &Surface| FxHashSet::from_iter(surface.aliases.clone());
    let marked =
        |surface: &Surface| [Marker::Hidden, Marker::Gated].map(|marker| surface.markers.contains(&marker));
    let flipped =
        |was: Option<bool>, is: Option<bool>| was != is && (alike || (was.is_some() && is.is_some()));
    let invocability = flipped(before.model_invocable, after.model_invocable)
        || flipped(before.user_invocable, after.user_invocable);
    let aspects = [
        (Aspect::Name, before.name != after.name),
        (Aspect::Class, before.class != after.class),
        (Aspect::Text, alike && before.fingerprint() != after.fingerprint()),
        (Aspect::Aliases, before.name == after.name && aliases(before) != aliases(after)),
        (Aspect::Markers, alike && marked(before) != marked(after)),
        (Aspect::Invocability, invocability),
        (Aspect::Roster, joined_roster),
    ];
    aspects.into_iter().filter_map(|(aspect, differs)| differs.then_some(aspect)).collect()
}
