//! Keeps what an extra folder would cause apart from what is so today.
//!
//! Scores depend on all the texts that are compared, so a pack can lift a pair of which it is no part. The machine
//! is therefore audited alone, and an audit with a pack adds only the findings that involve the pack.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::outcome::Collisions;
use crate::host::{Level, Loaded, Loadout};
use crate::model::Finding;
use crate::rank::RankError;

type Detection = Result<(Collisions, Vec<Finding>), RankError>;

/// `detect` is the audit of one loadout.
pub fn audit(whole: Loadout, detect: impl Fn(Loadout) -> Detection) -> Detection {
    let extras = whole.locations.as_ref().map_or(&[][..], |locations| &locations.extra);
    if extras.is_empty() {
        return detect(whole);
    }
    let mut today = whole.without_extras();
    let is_extra_skill = |file: &Path| {
        let folder = file.ancestors().nth(2).unwrap_or(file);
        extras.iter().any(|extra| Path::new(".").join(&extra.folder) == Path::new(".").join(folder))
    };
    let is_unreadable_extra = |one: &mut Finding| one.places.iter().any(|place| is_extra_skill(&place.path));
    let mut added: Vec<Finding> = today.findings.extract_if(.., is_unreadable_extra).collect();
    let (mut report, mut findings) = detect(today)?;

    // Skills are named as copies and a plugin's other components as a plugin's, and nobody installs both.
    let in_packs = whole.components.iter().filter(|one| one.origin.level == Level::Extra);
    let (in_plugins, copied): (Vec<&Loaded>, Vec<&Loaded>) = in_packs.partition(|one| one.name.contains(':'));
    for way in [copied, in_plugins].into_iter().filter(|way| !way.is_empty()) {
        let mut loadout = Loadout::clone(&report.loadout);
        loadout.components.extend(way.iter().map(|&one| one.clone()));
        let files: FxHashSet<&Path> = way.iter().map(|one| one.file.path.as_path()).collect();
        let is_added = |one: &Finding| {
            one.places.iter().any(|place| files.contains(place.path.as_path()))
                && !findings.iter().any(|old| (old.rule, &old.places) == (one.rule, &one.places))
        };
        let (mut with_pack, found) = detect(loadout)?;
        for finding in found.into_iter().filter(is_added) {
            if let Some(cluster) = with_pack.clusters.remove(&finding.places) {
                report.clusters.entry(finding.places.clone()).or_insert(cluster);
            }
            added.push(finding);
        }
    }

    findings.retain(|old| !added.iter().any(|new| widens(new, old)));
    report.from_packs = Some(added.iter().map(|one| (one.rule.id, one.places.clone())).collect());
    findings.extend(added);
    report.loadout = whole.into();
    Ok((report, findings))
}

/// Whether `new` is `old` with more sides.
fn widens(new: &Finding, old: &Finding) -> bool {
    (new.rule, &new.subject) == (old.rule, &old.subject)
        && old.places.iter().all(|place| new.places.contains(place))
}
