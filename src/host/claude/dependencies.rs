//! The plugins that a plugin needs. One that is off, or of another version, keeps it from loading.

use nodejs_semver::{Range, Version};

use super::plugin::{Declarer, Dependency, Unmet};
use crate::repo::manifest::Declared;

/// Those of a `plugin.json`, then those of its marketplace `entry`.
pub fn of(manifest: Option<Declared>, entry: Option<Declared>) -> Vec<Dependency> {
    let mut dependencies = Vec::new();
    for (declarer, by) in [(Declarer::Manifest, manifest), (Declarer::Entry, entry)] {
        for item in by.iter().filter_map(|by| by.0["dependencies"].as_array()).flatten() {
            let owned = |text: Option<&str>| text.map(str::to_owned);
            // A range in the short form is dropped.
            let mut short =
                item.as_str().unwrap_or_default().split('@').filter(|part| !part.starts_with('^'));
            dependencies.push(Dependency {
                name: owned(item["name"].as_str().or(short.next())).unwrap_or_default(),
                marketplace: owned(item["marketplace"].as_str().or(short.next())),
                range: owned(item["version"].as_str().filter(|_| declarer == Declarer::Manifest)),
                declarer,
                is_checked_at_load: declarer == Declarer::Manifest || manifest.is_none(),
            });
        }
    }
    dependencies
}

/// Why a plugin of this `version` is not the one that is needed.
pub fn version_fault(dependency: &Dependency, version: Option<&str>) -> Option<Unmet> {
    let written = dependency.range.as_ref()?;
    let Ok(range) = Range::parse(written) else { return Some(Unmet::NoRange(written.clone())) };
    let is_met = version.and_then(coerced).is_some_and(|version| range.satisfies(&version));
    (!is_met).then(|| Unmet::Version { range: written.clone(), version: version.map(str::to_owned) })
}

/// As npm does it: `v1.2` is 1.2.0.
pub fn coerced(written: &str) -> Option<Version> {
    Version::parse(written).ok().or_else(|| {
        let numbers = written.split(|c: char| !c.is_ascii_digit() && c != '.').find(|run| !run.is_empty())?;
        Version::parse(Vec::from_iter(numbers.split('.').chain(["0", "0"]).take(3)).join(".")).ok()
    })
}
