//! Which competing descriptions are worth a warning. The rest are notes.

use super::{OVERLAP, boundary};
use crate::host::{Level, Loaded, Loadout};
use crate::model::Kind;

/// From this score two descriptions clearly compete.
const CLEAR: f64 = 0.75;
/// Two that the model seldom has to choose between are a warning only as near copies.
const NEAR_COPY: f64 = 0.9;
/// A repository with more descriptions than this is a catalogue, of which people install a few.
const CATALOGUE: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty {
    Clear,
    /// Clear, and another warning tells of its cause.
    Repeated,
    Likely,
}

/// The scores from which a pair is a warning.
#[derive(Clone, Copy)]
pub struct Bar {
    pub clear: f64,
    near_copy: f64,
    is_catalogue: bool,
}

impl Bar {
    /// Both scores come down with an `overlap` that is set below the usual.
    pub fn new(overlap: f64, loadout: &Loadout, descriptions: usize) -> Bar {
        let [clear, near_copy] =
            [CLEAR, NEAR_COPY].map(|usual| (overlap * usual / OVERLAP).min(usual).max(overlap));
        Bar { clear, near_copy, is_catalogue: loadout.is_repository() && descriptions > CATALOGUE }
    }

    /// Whether the two may be in one warning.
    pub fn admits(self, one: &Loaded, other: &Loaded, score: f64) -> bool {
        let load_together = one.shares_home_with(other) && one.origin.level != Level::Repository;
        let seldom_meet = self.is_catalogue && !load_together;
        (!seldom_meet || score >= self.near_copy) && !may_be_meant(one, other)
    }
}

/// Whether the two may be as their author wants them, however alike they read.
fn may_be_meant(one: &Loaded, other: &Loaded) -> bool {
    let is_loose = |side: &Loaded| side.origin.level == Level::Repository;
    let ship_together =
        one.shares_home_with(other) && matches!(one.origin.level, Level::Plugin | Level::Repository);
    // People start a command by its name, and a family of them is written from one template.
    let are_typed = [one, other].iter().all(|side| side.file.kind == Kind::Command);
    ship_together && (one.file.kind != other.file.kind || is_front_door(one) || is_front_door(other))
        || is_loose(one) != is_loose(other) && (one.plugin.is_some() || other.plugin.is_some())
        || are_typed
        || is_undescribed(one)
        || is_undescribed(other)
        || boundary::are_acquainted(one, other)
}

/// A heading stands in for a missing description, and says too little to be sure by.
pub fn is_undescribed(side: &Loaded) -> bool {
    side.file.document.fields.text("description").is_none()
}

/// Whether it is named as its plugin is, or as a folder above its own.
fn is_front_door(side: &Loaded) -> bool {
    let name = side.short_name();
    name == side.origin.source || side.file.path.iter().filter(|&folder| folder == name).count() > 1
}
