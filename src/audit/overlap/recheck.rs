//! What has changed under a ruling since it was made.
//!
//! Two sources word one surface differently, so its text is compared only with text from the same source.

use std::cell::OnceCell;
use std::fmt;

use rustc_hash::FxHashMap;

use super::resolver::{PairResolver, PairSide, own_text};
use crate::bake;
use crate::model::{
    Class, Component, ComponentId, ComponentSeen, Dismissal, InvocableBy, Marker, ObservationClass, Pair,
    Row, Source, Surface, Version, shell,
};
use crate::rank;
use crate::repo::legacy;
use crate::sys::text;

#[derive(Clone, Debug, PartialEq)]
pub enum SideChange {
    Removed(PairSide),
    SurfaceRenamed(String),
    /// The component is gone, and this one has its path or its description.
    ComponentRenamed(ComponentId),
    Reclassified {
        old: Class,
        new: Class,
    },
    /// `old` is unknown for a dismissal by the Python tool, which keeps only a fingerprint.
    Reworded {
        side: PairSide,
        old: Option<String>,
        new: String,
    },
    Markers {
        old: Vec<Marker>,
        new: Vec<Marker>,
    },
    Invocability {
        side: PairSide,
        old: InvocableBy,
        new: InvocableBy,
    },
}

impl fmt::Display for SideChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = |side: &PairSide| if *side == PairSide::Native { "the built-in" } else { "yours" };
        match self {
            SideChange::Removed(side) => write!(f, "{} was removed", noun(side)),
            SideChange::SurfaceRenamed(name) => write!(f, "the built-in is now called `{name}`"),
            SideChange::ComponentRenamed(id) => write!(f, "yours seems to be `{}` now", id.label()),
            SideChange::Reclassified { old, new } => write!(f, "the {} is now a {}", old.noun(), new.noun()),
            SideChange::Reworded { side, .. } => write!(f, "{} was reworded", noun(side)),
            SideChange::Markers { old, new } => {
                write!(f, "its markers went from {} to {}", Marker::list(old), Marker::list(new))
            }
            SideChange::Invocability { side, old, new } => {
                write!(f, "{} went from {old} to {new}", noun(side))
            }
        }
    }
}

/// How one row stands today.
#[derive(Clone, Debug, PartialEq)]
pub struct RulingStatus {
    /// The pair as the store names it.
    pub pair: Pair,
    pub changes: Vec<SideChange>,
    /// The sides that could not be compared, for want of a recorded text from the same source.
    pub unchecked: Vec<PairSide>,
}

impl RulingStatus {
    pub fn is_due(&self) -> bool {
        !self.changes.is_empty()
    }

    /// What its component seems to be called now.
    pub fn successor(&self) -> Option<&ComponentId> {
        self.changes.iter().find_map(|change| match change {
            SideChange::ComponentRenamed(id) => Some(id),
            _ => None,
        })
    }

    /// What to do about a ruling whose component has gone.
    pub fn remedy(&self) -> String {
        let old = &self.pair.component;
        let command = |new: &str| shell::rename(&old.to_string(), new, old.kind);
        match self.successor() {
            Some(new) => format!("If so, `{}` carries its rulings along.", command(&new.to_string())),
            None => format!(
                "If it was renamed, `{}` carries its rulings along; if not, delete them in `skillvet review`.",
                command(shell::NEW_NAME)
            ),
        }
    }
}

/// Whether the row's surface could be compared, and is as it was ruled on.
pub fn is_surface_unchanged(resolver: &PairResolver, row: &Row) -> bool {
    let mut changes = Vec::new();
    surface_changes(resolver, row, &row.pair(), &mut changes) && changes.is_empty()
}

/// The changes as one clause.
pub fn said(changes: &[SideChange]) -> String {
    changes.iter().map(SideChange::to_string).collect::<Vec<_>>().join(", and ")
}

/// How each of `rows` stands, in their order.
pub fn of_rows<'r>(resolver: &PairResolver, rows: impl Iterator<Item = &'r Row>) -> Vec<RulingStatus> {
    let lookalikes = Lookalikes::default();
    rows.map(|row| check_row(resolver, row, &lookalikes)).collect()
}

/// The first component with each path and with each text, indexed once a row's component is gone.
#[derive(Default)]
struct Lookalikes {
    by_path: OnceCell<FxHashMap<String, usize>>,
    by_text: OnceCell<FxHashMap<String, usize>>,
}

impl Lookalikes {
    /// What has become of a component that is gone.
    fn fate(&self, resolver: &PairResolver, seen: Option<&ComponentSeen>) -> SideChange {
        let renamed = seen.and_then(|seen| self.find(&resolver.fleet.components, seen));
        renamed.map_or(SideChange::Removed(PairSide::Component), |now| {
            SideChange::ComponentRenamed(now.id.clone())
        })
    }

    fn find<'a>(&self, components: &'a [Component], seen: &ComponentSeen) -> Option<&'a Component> {
        let index = |key: fn(&Component) -> String| {
            components.iter().map(key).zip(0..components.len()).rev().collect()
        };
        let by_path = self.by_path.get_or_init(|| index(|now| text::slashed(&now.file.path))).get(&seen.path);
        let by_text = || self.by_text.get_or_init(|| index(own_text)).get(&seen.text);
        by_path.or_else(|| by_text().filter(|_| !seen.text.is_empty())).map(|&found| &components[found])
    }
}

fn check_row(resolver: &PairResolver, row: &Row, lookalikes: &Lookalikes) -> RulingStatus {
    let mut standing = RulingStatus { pair: row.pair(), changes: Vec::new(), unchecked: Vec::new() };
    if row.retired.is_some() || resolver.ignores(&row.native.name) || resolver.is_dormant(&standing.pair) {
        return standing;
    }
    if !surface_changes(resolver, row, &standing.pair, &mut standing.changes) {
        standing.unchecked.push(PairSide::Native);
    }
    if !component_changes(resolver, row, lookalikes, &mut standing.changes) {
        standing.unchecked.push(PairSide::Component);
    }
    standing
}

/// Returns whether the text could be compared.
fn surface_changes(resolver: &PairResolver, row: &Row, pair: &Pair, changes: &mut Vec<SideChange>) -> bool {
    let seen = row.ruled_on.as_ref().and_then(|ruled_on| ruled_on.native.as_ref());
    let source = seen.map_or(Source::Imported, |seen| seen.source);
    // A row verified while its surface was absent has already been weighed against that.
    let had_surface =
        row.observation.class == ObservationClass::Extraction && (seen.is_some() || row.ruled_on.is_none());
    let (found, ruled_in) = (resolver.surface(pair), Version::find(&row.observation.detail));
    let moved = found.is_some_and(|surface| surface.class != pair.class);
    if had_surface && !moved && resolver.inventory.is_removed(&pair.native, pair.class, source, ruled_in) {
        let same_text = |now: &&Surface| {
            now.name != pair.native && seen.is_some_and(|seen| !seen.text.is_empty() && now.text == seen.text)
        };
        let renamed = resolver.inventory.surfaces.iter().find(same_text);
        changes.push(renamed.map_or(SideChange::Removed(PairSide::Native), |now| {
            SideChange::SurfaceRenamed(now.name.clone())
        }));
        return true;
    }
    let Some(surface) = found else { return false };
    if surface.name != row.native.name {
        changes.push(SideChange::SurfaceRenamed(surface.name.clone()));
    }
    if surface.class != row.native.class {
        changes.push(SideChange::Reclassified { old: row.native.class, new: surface.class });
    }
    if seen.is_some() || surface.source == source {
        changes.extend(marker_change(row, surface, seen.map(|seen| seen.invocable_by)));
    }
    let Some(seen) = seen else { return false };
    changes.extend(invocability_change(PairSide::Native, seen.invocable_by, surface.invocable_by()));
    let comparable = seen.source == surface.source;
    if comparable && is_reworded(&seen.fingerprint, Some(&seen.text), &surface.text) {
        let (old, new) = (Some(seen.text.clone()), surface.text.clone());
        changes.push(SideChange::Reworded { side: PairSide::Native, old, new });
    }
    comparable
}

/// Whether `new` says something else than the text with this `fingerprint`, which is `old` where that was kept.
fn is_reworded(fingerprint: &str, old: Option<&str>, new: &str) -> bool {
    text::fingerprint(new) != fingerprint && old.is_none_or(|old| rank::gist(old) != rank::gist(new))
}

fn marker_change(row: &Row, surface: &Surface, invocable_then: Option<InvocableBy>) -> Option<SideChange> {
    // Where invocability was recorded, a change of it is reported as that; where it is unknown, not at all.
    let tells_invocability = invocable_then.is_none() && surface.model_invocable.is_some();
    let counts = |marker: &&Marker| {
        !row.native.docs_markers.contains(marker)
            && (tells_invocability || **marker != Marker::ModelInvocationDisabled)
    };
    let differ = |a: &[Marker], b: &[Marker]| a.iter().filter(counts).any(|marker| !b.contains(marker));
    let (old, new) = (&row.native.markers, &surface.markers);
    (differ(old, new) || differ(new, old)).then(|| SideChange::Markers { old: old.clone(), new: new.clone() })
}

/// A change to or from `Unknown` does not count: it is the inventory that changed.
fn invocability_change(side: PairSide, old: InvocableBy, new: InvocableBy) -> Option<SideChange> {
    let has_changed = old != new && ![old, new].contains(&InvocableBy::Unknown);
    has_changed.then_some(SideChange::Invocability { side, old, new })
}

/// Returns whether the text could be compared.
fn component_changes(
    resolver: &PairResolver,
    row: &Row,
    lookalikes: &Lookalikes,
    changes: &mut Vec<SideChange>,
) -> bool {
    let seen = row.ruled_on.as_ref().map(|ruled_on| &ruled_on.component);
    let Some(component) = resolver.fleet.component(&row.component) else {
        changes.push(lookalikes.fate(resolver, seen));
        return true;
    };
    let Some(seen) = seen else { return false };
    changes.extend(invocability_change(PairSide::Component, seen.invocable_by, component.invocable_by()));
    let new = own_text(component);
    if is_reworded(&seen.fingerprint, Some(&seen.text), &new) {
        changes.push(SideChange::Reworded { side: PairSide::Component, old: Some(seen.text.clone()), new });
    }
    true
}

/// How a dismissal stands, for a list in which a component that has gone counts as a change.
pub fn dismissal_status(resolver: &PairResolver, dismissal: &Dismissal) -> RulingStatus {
    of_dismissals(resolver, [dismissal].into_iter()).remove(0)
}

/// The same for each of `dismissals`, in their order.
pub fn of_dismissals<'d>(
    resolver: &PairResolver,
    dismissals: impl Iterator<Item = &'d Dismissal>,
) -> Vec<RulingStatus> {
    let lookalikes = Lookalikes::default();
    let status = |dismissal: &Dismissal| {
        let pair = dismissal.pair();
        if resolver.ignores(&pair.native) || resolver.is_dormant(&pair) {
            return RulingStatus { pair, changes: Vec::new(), unchecked: Vec::new() };
        }
        let component = resolver.component(&pair);
        let mut changes = of_dismissal(dismissal, resolver.surface(&pair), component);
        let seen = dismissal.ruled_on.as_ref().map(|ruled_on| &ruled_on.component);
        changes.extend(component.is_none().then(|| lookalikes.fate(resolver, seen)));
        RulingStatus { pair, changes, unchecked: Vec::new() }
    };
    dismissals.map(status).collect()
}

/// The texts that are no longer those a dismissal was made on. An absent side never counts.
pub fn of_dismissal(
    dismissal: &Dismissal,
    surface: Option<&Surface>,
    component: Option<&Component>,
) -> Vec<SideChange> {
    let ruled_on = dismissal.ruled_on.as_ref();
    let seen = ruled_on.and_then(|ruled_on| ruled_on.native.as_ref());
    let source = seen.map_or(Source::Imported, |seen| seen.source);
    let old = seen.map(|seen| seen.text.clone());
    let reworded = surface.filter(|now| {
        now.source == source && is_reworded(&dismissal.fingerprint.native, old.as_deref(), &now.text)
    });
    let native =
        reworded.map(|now| SideChange::Reworded { side: PairSide::Native, old, new: now.text.clone() });

    let ours = component.and_then(|now| {
        let new = own_text(now);
        let stored =
            ruled_on.map_or(&dismissal.fingerprint.component, |ruled_on| &ruled_on.component.fingerprint);
        let old = ruled_on.map(|ruled_on| ruled_on.component.text.clone());
        let unchanged = !is_reworded(stored, old.as_deref(), &new)
            || (ruled_on.is_none()
                && (legacy::fingerprints(&now.file.document).contains(stored)
                    || text::fingerprint(&bake::strip(&legacy::description(&now.file.document))) == *stored));
        (!unchanged).then_some(SideChange::Reworded { side: PairSide::Component, old, new })
    });
    native.into_iter().chain(ours).collect()
}
