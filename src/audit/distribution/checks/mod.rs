//! Findings from the records. Files that share a cause share a finding.
//!
//! `run` calls one file for each kind of defect; `manifests` calls `plugins` and `versions`, and `reach` calls
//! `unlisted`. `intent` has the signs that a loss was meant, which make a finding a note.

mod curation;
mod descriptions;
mod files;
mod frontmatter;
mod intent;
mod leaks;
mod manifests;
mod names;
mod plugins;
mod reach;
mod references;
mod specification;
mod unlisted;
mod versions;
mod wording;

use std::cell::LazyCell;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::{Delivery, Distribution, rules};
use crate::audit::hosts;
use crate::model::{Component, Finding, Rule};
use crate::repo::Fleet;
use crate::repo::manifest::MARKETPLACE;

pub fn run(fleet: &Fleet, found: &Distribution, is_tuned: &dyn Fn(&Rule) -> bool) -> Vec<Finding> {
    let channels = &found.channels;
    let skills: Vec<&Delivery> = found.skills.iter().filter(|skill| skill.exclusion.is_none()).collect();
    let strays = reach::strays(&skills);
    let leaked = leaks::leaked(&skills);
    let mut findings = [
        reach::check(channels, &skills, &strays),
        leaks::check(&leaked, &strays, found),
        names::check(&skills),
        descriptions::check(&skills),
        frontmatter::check(fleet, &skills),
        files::check(channels, &skills),
        Vec::from_iter(files::stale_lock(found)),
        references::check(channels, &skills),
        specification::check(&skills),
        manifests::check(fleet, channels, &skills),
        curation::check(found, &skills, &leaked),
    ]
    .into_iter()
    .flatten()
    .collect::<Vec<_>>();
    found.report_hosts(is_tuned, &mut findings);
    let components = LazyCell::new(|| {
        fleet.components.iter().rev().map(|one| (one.file.path.as_path(), one)).collect::<FxHashMap<_, _>>()
    });
    findings = findings
        .into_iter()
        .map(|finding| offering_rename(finding, |path| components.get(path).copied()))
        .collect();
    Finding::sort(&mut findings);
    findings
}

/// Of several files with one name, the last is the one that loses it. `rename` knows only the fleet's.
fn offering_rename<'a>(finding: Finding, component_at: impl Fn(&Path) -> Option<&'a Component>) -> Finding {
    let on_names = [
        &rules::DUPLICATE_NAME,
        &rules::SAME_INSTALL_FOLDER,
        &rules::NAME_UNLIKE_FOLDER,
        &rules::SHIPPED_TWICE,
        &hosts::rules::BUILTIN_NAME,
    ];
    // One file in several plugins would still be in them under another name.
    let is_on_entries = finding.places.first().is_some_and(|place| place.path == Path::new(MARKETPLACE));
    let mut files =
        finding.places.iter().rev().filter(|_| on_names.contains(&finding.rule) && !is_on_entries);
    match files.find_map(|place| component_at(&place.path)) {
        Some(component) if component.copies.is_empty() => finding.offering_rename(&component.file.path),
        _ => finding,
    }
}
