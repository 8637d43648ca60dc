//! Which skill runs, and why.
//!
//! 1. `shadowed`, `spellings` and `builtin` report the names that are contested, `install_clash` those
//!    that an install would contest, and `misplaced` and `backups` the files in the wrong place. `shipped` weighs
//!    a name by how a repository is installed.
//! 2. `rivals` finds the descriptions that compete, but for those that `boundary` or `wrapper` explains.
//!    `cliques` groups them, `certainty` and `repeated` pick the warnings, and `clusters` describes each
//!    group. `regrouping` finds the rulings on wider groups that hold for it.
//! 3. `health` and `hooks` check the plugins' installs and what fires beside what.
//! 4. `answer` says what one name runs.
//! 5. `packs` tells the findings that an extra folder causes from the rest, and `forecast` says what installing it changes.
//! 6. `by_use` adds what a machine's transcripts say, once the rulings have been applied.
//!
//! `wording` makes a finding of the components on each side, with the facts that a ruling on it rests on.

mod answer;
mod backups;
mod boundary;
mod builtin;
mod by_use;
mod certainty;
mod cliques;
mod clusters;
mod doc;
pub mod forecast;
mod health;
mod hooks;
mod install_clash;
mod json;
mod misplaced;
mod options;
mod outcome;
mod packs;
mod plugin_table;
mod regrouping;
mod repeated;
mod rivals;
pub mod rules;
mod shadowed;
mod shipped;
mod spellings;
mod wording;
mod wrapper;

use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;

pub use answer::{Answer, Holder, keep_findings_on};
pub use boundary::would_settle;
pub use clusters::{Cluster, Rival};
pub use doc::{for_check, is_likely_overlap};
pub use health::{explain_state, way_to_load};
pub use json::CollisionsJson;
pub use options::{CollisionOptions, OVERLAP};
pub use outcome::Collisions;
pub use wording::{claimant, named};

use super::contract::Audit;
use super::settled::Settled;
use crate::host::Loadout;
use crate::host::claude::{Claims, Inspection};
use crate::model::{Acceptance, Doc, Finding, Scorer, Severity};
use crate::rank::RankError;

impl Audit for Collisions {
    type Input<'a> = (Loadout, Inspection, CollisionOptions<'a>);

    fn run(
        (mut loadout, inspection, options): Self::Input<'_>,
    ) -> Result<(Collisions, Vec<Finding>), RankError> {
        loadout.yield_to_commands(&options.inventory.surfaces);
        packs::audit(loadout, |loadout| detect(loadout, &inspection, options))
    }

    fn find_wider_rulings(&self, findings: &mut [Finding], rulings: &[&Acceptance]) {
        backups::keep_rulings(&self.explained, findings, rulings);
        regrouping::find_wider_rulings(&self.loadout, findings, rulings);
    }

    fn fails_on(finding: &Finding) -> bool {
        finding.fails(finding.severity != Severity::Note)
    }

    fn doc(&self, findings: &Settled) -> Doc {
        doc::report(self, findings)
    }

    fn json<'a>(&'a self, findings: &'a Settled) -> impl Serialize {
        CollisionsJson::of(self, findings)
    }

    fn scorer(&self) -> Option<Scorer> {
        Some(self.scorer)
    }
}

fn detect(
    loadout: Loadout,
    inspection: &Inspection,
    options: CollisionOptions,
) -> Result<(Collisions, Vec<Finding>), RankError> {
    let claims = Claims::new(&loadout, &options.inventory.surfaces, options.listed);
    let backups = backups::find(&loadout);
    let mut groups = rivals::find(&loadout, rivals::offered(&loadout, &backups), options)?;
    let habit = repeated::mark(&mut groups);
    let (clusters, mut findings): (Vec<_>, Vec<_>) = groups.par_iter().map(clusters::describe).unzip();
    let clusters = findings.iter().map(|finding| finding.places.clone()).zip(clusters).collect();
    findings.extend(habit);
    let installation = shipped::Installation::of(&loadout);
    findings.extend(builtin::findings(&claims, installation.as_ref(), options));
    findings.extend(shadowed::findings(&loadout, installation.as_ref()));
    if !loadout.is_repository() {
        findings.extend(spellings::findings(&claims));
        findings.extend(install_clash::findings(&loadout, inspection));
        findings.extend(health::findings(&loadout, &inspection.drift));
        findings.extend(hooks::findings(&inspection.hooks));
    }
    let explained = findings.extract_if(.., |one| backups.iter().any(|it| it.explains(one))).collect();
    findings.extend(backups.iter().map(backups::Backup::finding).chain(misplaced::findings(&loadout)));
    findings.extend(loadout.findings.iter().cloned());

    let collisions = Collisions {
        loadout: Arc::new(loadout),
        drift: inspection.drift.clone(),
        clusters,
        explained,
        scorer: options.ranker.scorer(),
        overlap: options.overlap,
        inventory: options.inventory.origin.to_string(),
        answer: None,
        forecasts: Vec::new(),
        from_packs: None,
        shows_assets: false,
    };
    Ok((collisions, findings))
}
