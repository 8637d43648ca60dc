//! Findings from the records. Files that share a cause share a finding.

mod curation;
mod descriptions;
mod files;
mod frontmatter;
mod leaks;
mod manifests;
mod names;
mod reach;
mod wording;

use super::{Delivery, Distribution};
use crate::model::Finding;
use crate::repo::Fleet;

pub fn run(fleet: &Fleet, found: &Distribution) -> Vec<Finding> {
    let channels = &found.channels;
    let skills: Vec<&Delivery> = found.skills.iter().filter(|skill| skill.exclusion.is_none()).collect();
    let strays = reach::strays(&skills);
    let leaked = leaks::leaked(&skills);
    let mut findings = [
        reach::check(&skills, &strays),
        leaks::check(&leaked, &strays, found),
        names::check(&skills),
        descriptions::check(&skills),
        frontmatter::check(fleet, &skills),
        files::check(channels, &skills),
        manifests::check(fleet, channels, &skills),
        curation::check(&channels.marketplace, &skills, &leaked),
    ]
    .concat();
    Finding::sort(&mut findings);
    findings
}
