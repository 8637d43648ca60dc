//! Which skill runs, and why.
//!
//! 1. `lookup` knows who answers to each spelling, the built-ins included.
//! 2. `losers`, `spellings` and `builtin` report the names that are contested, `candidates` those
//!    that an install would contest, and `strays` the skills that are never reached.
//! 3. `clusters` groups the descriptions that compete, and `boundary` words the way out.
//! 4. `health` and `hooks` check the plugins' installs and what fires beside what.

mod boundary;
mod builtin;
mod candidates;
mod clusters;
mod grouping;
mod health;
mod hooks;
mod lookup;
mod losers;
pub mod rules;
mod sides;
mod spellings;
mod strays;

use crate::host::claude::extra::as_installed;
use rayon::prelude::*;

pub use clusters::Cluster;
pub use health::{explain_drift, explain_state};
pub use lookup::{Answer, Holder, Natives};

use self::lookup::Roster;
use crate::host::claude::drift::Drift;
use crate::host::claude::installs::PluginState;
use crate::host::claude::machine::Installed;
use crate::host::loaded::Status;
use crate::model::Finding;
use crate::rank::{RankError, Ranker};
use crate::repo::Fleet;

/// The score from which two descriptions compete, unless the user sets another.
pub const OVERLAP: f64 = 0.5;

/// What components are compared with, and how.
#[derive(Clone, Copy)]
pub struct Basis<'a> {
    pub natives: Natives<'a>,
    pub ranker: &'a Ranker,
    pub overlap: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Audit {
    pub findings: Vec<Finding>,
    /// One for each `description-overlap` finding, under the same name.
    pub clusters: Vec<Cluster>,
    /// For each of `Installed::plugins`; `None` for one that has no install here.
    pub drift: Vec<Option<Drift>>,
}

pub fn of_installed(installed: &Installed, basis: Basis) -> Result<Audit, RankError> {
    let roster = Roster::new(&installed.components, basis.natives, &installed.settings);
    let is_listed =
        |name: &str| installed.settings.member("skillOverrides", name).is_none_or(|mode| mode == "on");
    let competing = installed.components.iter().filter(|one| {
        matches!(one.status, Status::Loaded | Status::Conditional | Status::NotInstalled)
            && (!one.origin.is_loose() || one.is_agent() || is_listed(&one.name))
    });
    let (clusters, mut findings) = clusters::find(competing, basis)?;
    let drift: Vec<Option<Drift>> = (installed.plugins.par_iter())
        .map(|plugin| {
            let is_here = !matches!(plugin.state, PluginState::OtherProject | PluginState::NotInstalled);
            (is_here && plugin.install.is_some()).then(|| Drift::of(plugin))
        })
        .collect();

    findings.extend(losers::findings(&installed.components, &installed.plugins));
    findings.extend(spellings::findings(&roster));
    findings.extend(builtin::findings(&roster));
    findings.extend(candidates::findings(installed));
    findings.extend(strays::findings(installed));
    findings.extend(health::findings(installed, &drift));
    findings.extend(hooks::findings(&installed.hooks()));
    Ok(Audit { findings, clusters, drift })
}

/// What a repository's components would do to each other and to the built-ins, once installed.
pub fn of_repository(fleet: &Fleet, basis: Basis) -> Result<Audit, RankError> {
    let components = as_installed(fleet);
    let competing =
        components.iter().filter(|one| matches!(one.status, Status::Loaded | Status::Conditional));
    let (clusters, mut findings) = clusters::find(competing, basis)?;
    findings.extend(builtin::findings(&Roster::new(&components, basis.natives, &Default::default())));
    // One name on two skills is the distribution audit's: there the installer picks the winner.
    let contested = losers::findings(&components, &[]).into_iter();
    findings.extend(contested.filter(|finding| *finding.rule == rules::COMMAND_VS_SKILL));
    Ok(Audit { findings, clusters, drift: Vec::new() })
}

/// Whether `name` is free on this machine, and what runs when it is typed.
pub fn answer_installed(name: &str, installed: &Installed, natives: Natives) -> Answer {
    Roster::new(&installed.components, natives, &installed.settings)
        .answer(name, &strays::unreached(installed))
}

pub fn answer_repository(name: &str, fleet: &Fleet, natives: Natives) -> Answer {
    Roster::new(&as_installed(fleet), natives, &Default::default()).answer(name, &[])
}
