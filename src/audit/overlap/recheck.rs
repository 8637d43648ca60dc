//! What has changed under a ruling since it was made.
//!
//! Two sources word one surface differently, so its text is compared only with text from the same source.

use std::cell::OnceCell;
use std::fmt;

use rustc_hash::FxHashMap;

use super::sides::{Side, Sides, own_text};
use crate::bake;
use crate::model::{
    Class, Component, ComponentId, ComponentSeen, Dismissal, InvocableBy, Marker, ObservationClass, Pair,
    Row, Source, Surface, Version,
};
use crate::repo::legacy;
use crate::sys::text;

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Removed(Side),
    SurfaceRenamed(String),
    /// The component is gone, and this one has its path or its description.
    ComponentRenamed(ComponentId),
    Reclassified {
        old: Class,
        new: Class,
    },
    /// `old` is unknown for a dismissal by the Python tool, which keeps only a fingerprint.
    Reworded {
        side: Side,
        old: Option<String>,
        new: String,
    },
    Markers {
        old: Vec<Marker>,
        new: Vec<Marker>,
    },
    Invocability {
        side: Side,
        old: InvocableBy,
        new: InvocableBy,
    },
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = |side: &Side| if *side == Side::Native { "the surface" } else { "our component" };
        match self {
            Change::Removed(side) => write!(f, "{} was removed", noun(side)),
            Change::SurfaceRenamed(name) => write!(f, "the surface is now called `{name}`"),
            Change::ComponentRenamed(id) => write!(f, "our component seems to be `{}` now", id.label()),
            Change::Reclassified { old, new } => write!(f, "the {} is now a {}", old.noun(), new.noun()),
            Change::Reworded { side, .. } => write!(f, "{} was reworded", noun(side)),
            Change::Markers { old, new } => {
                write!(f, "its markers went from {} to {}", Marker::list(old), Marker::list(new))
            }
            Change::Invocability { side, old, new } => write!(f, "{} went from {old} to {new}", noun(side)),
        }
    }
}

/// How one row stands today.
#[derive(Clone, Debug, PartialEq)]
pub struct Standing {
    /// The pair as the store names it.
    pub pair: Pair,
    pub changes: Vec<Change>,
    /// The sides that could not be compared, for want of a recorded text from the same source.
    pub unchecked: Vec<Side>,
}

impl Standing {
    pub fn is_due(&self) -> bool {
        !self.changes.is_empty()
    }

    pub fn said(&self) -> String {
        said(&self.changes)
    }
}

/// Whether the row's surface could be compared, and is as it was ruled on.
pub fn is_surface_unchanged(sides: &Sides, row: &Row) -> bool {
    let mut changes = Vec::new();
    surface_changes(sides, row, &row.pair(), &mut changes) && changes.is_empty()
}

/// The changes as one clause.
pub fn said(changes: &[Change]) -> String {
    changes.iter().map(Change::to_string).collect::<Vec<_>>().join(", and ")
}

/// How each of `rows` stands, in their order.
pub fn of_rows<'r>(sides: &Sides, rows: impl Iterator<Item = &'r Row>) -> Vec<Standing> {
    let lookalikes = Lookalikes::default();
    rows.map(|row| check_row(sides, row, &lookalikes)).collect()
}

/// For one row alone: it may read the whole fleet, which `of_rows` does once for all.
pub fn of_row(sides: &Sides, row: &Row) -> Standing {
    check_row(sides, row, &Lookalikes::default())
}

/// The first component with each path and with each text, indexed once a row's component is gone.
#[derive(Default)]
struct Lookalikes {
    by_path: OnceCell<FxHashMap<String, usize>>,
    by_text: OnceCell<FxHashMap<String, usize>>,
}

impl Lookalikes {
    fn find<'a>(&self, components: &'a [Component], seen: &ComponentSeen) -> Option<&'a Component> {
        let index = |key: fn(&Component) -> String| {
            components.iter().map(key).zip(0..components.len()).rev().collect()
        };
        let by_path = self.by_path.get_or_init(|| index(|now| text::slashed(&now.path))).get(&seen.path);
        let by_text = || self.by_text.get_or_init(|| index(own_text)).get(&seen.text);
        by_path.or_else(|| by_text().filter(|_| !seen.text.is_empty())).map(|&found| &components[found])
    }
}

fn check_row(sides: &Sides, row: &Row, lookalikes: &Lookalikes) -> Standing {
    let mut standing = Standing { pair: row.pair(), changes: Vec::new(), unchecked: Vec::new() };
    if row.retired.is_some() {
        return standing;
    }
    if !surface_changes(sides, row, &standing.pair, &mut standing.changes) {
        standing.unchecked.push(Side::Native);
    }
    if !component_changes(sides, row, lookalikes, &mut standing.changes) {
        standing.unchecked.push(Side::Component);
    }
    standing
}

/// Returns whether the text could be compared.
fn surface_changes(sides: &Sides, row: &Row, pair: &Pair, changes: &mut Vec<Change>) -> bool {
    let seen = row.ruled_on.as_ref().and_then(|ruled_on| ruled_on.native.as_ref());
    let source = seen.map_or(Source::Imported, |seen| seen.source);
    // A row verified while its surface was absent has already been weighed against that.
    let had_surface =
        row.observation.class == ObservationClass::Extraction && (seen.is_some() || row.ruled_on.is_none());
    let (found, ruled_in) = (sides.surface(pair), Version::find(&row.observation.detail));
    let moved = found.is_some_and(|surface| surface.class != pair.class);
    if had_surface && !moved && sides.inventory.is_removed(&pair.native, pair.class, source, ruled_in) {
        let same_text = |now: &&Surface| {
            now.name != pair.native && seen.is_some_and(|seen| !seen.text.is_empty() && now.text == seen.text)
        };
        let renamed = sides.inventory.surfaces.iter().find(same_text);
        changes.push(
            renamed.map_or(Change::Removed(Side::Native), |now| Change::SurfaceRenamed(now.name.clone())),
        );
        return true;
    }
    let Some(surface) = found else { return false };
    if surface.name != row.native.name {
        changes.push(Change::SurfaceRenamed(surface.name.clone()));
    }
    if surface.class != row.native.class {
        changes.push(Change::Reclassified { old: row.native.class, new: surface.class });
    }
    if seen.is_some() || surface.source == source {
        changes.extend(marker_change(row, surface, seen.map(|seen| seen.invocable_by)));
    }
    let Some(seen) = seen else { return false };
    changes.extend(invocability_change(Side::Native, seen.invocable_by, surface.invocable_by()));
    let comparable = seen.source == surface.source;
    if comparable && seen.fingerprint != surface.fingerprint() {
        changes.push(Change::Reworded {
            side: Side::Native,
            old: Some(seen.text.clone()),
            new: surface.text.clone(),
        });
    }
    comparable
}

fn marker_change(row: &Row, surface: &Surface, invocable_then: Option<InvocableBy>) -> Option<Change> {
    // Where invocability was recorded, a change of it is reported as that; where it is unknown, not at all.
    let tells_invocability = invocable_then.is_none() && surface.model_invocable.is_some();
    let counts = |marker: &&Marker| {
        !row.native.docs_markers.contains(marker)
            && (tells_invocability || **marker != Marker::ModelInvocationDisabled)
    };
    let differ = |a: &[Marker], b: &[Marker]| a.iter().filter(counts).any(|marker| !b.contains(marker));
    let (old, new) = (&row.native.markers, &surface.markers);
    (differ(old, new) || differ(new, old)).then(|| Change::Markers { old: old.clone(), new: new.clone() })
}

/// A change to or from `Unknown` does not count: it is the inventory that changed.
fn invocability_change(side: Side, old: InvocableBy, new: InvocableBy) -> Option<Change> {
    (old != new && ![old, new].contains(&InvocableBy::Unknown)).then_some(Change::Invocability {
        side,
        old,
        new,
    })
}

/// Returns whether the text could be compared.
fn component_changes(sides: &Sides, row: &Row, lookalikes: &Lookalikes, changes: &mut Vec<Change>) -> bool {
    let seen = row.ruled_on.as_ref().map(|ruled_on| &ruled_on.component);
    let Some(component) = sides.fleet.component(&row.component) else {
        let renamed = seen.and_then(|seen| lookalikes.find(&sides.fleet.components, seen));
        changes.push(
            renamed.map_or(Change::Removed(Side::Component), |now| Change::ComponentRenamed(now.id.clone())),
        );
        return true;
    };
    let Some(seen) = seen else { return false };
    changes.extend(invocability_change(Side::Component, seen.invocable_by, component.invocable_by()));
    let new = own_text(component);
    if text::fingerprint(&new) != seen.fingerprint {
        changes.push(Change::Reworded { side: Side::Component, old: Some(seen.text.clone()), new });
    }
    true
}

/// The texts that are no longer those a dismissal was made on. An absent side never counts.
pub fn of_dismissal(
    dismissal: &Dismissal,
    surface: Option<&Surface>,
    component: Option<&Component>,
) -> Vec<Change> {
    let ruled_on = dismissal.ruled_on.as_ref();
    let seen = ruled_on.and_then(|ruled_on| ruled_on.native.as_ref());
    let source = seen.map_or(Source::Imported, |seen| seen.source);
    let native = surface
        .filter(|now| now.source == source && now.fingerprint() != dismissal.fingerprint.native)
        .map(|now| Change::Reworded {
            side: Side::Native,
            old: seen.map(|seen| seen.text.clone()),
            new: now.text.clone(),
        });

    let ours = component.and_then(|now| {
        let new = own_text(now);
        let stored =
            ruled_on.map_or(&dismissal.fingerprint.component, |ruled_on| &ruled_on.component.fingerprint);
        let unchanged = text::fingerprint(&new) == *stored
            || (ruled_on.is_none()
                && (legacy::fingerprints(&now.document).contains(stored)
                    || text::fingerprint(&bake::strip(&legacy::description(&now.document))) == *stored));
        let old = ruled_on.map(|ruled_on| ruled_on.component.text.clone());
        (!unchanged).then_some(Change::Reworded { side: Side::Component, old, new })
    });
    native.into_iter().chain(ours).collect()
}
