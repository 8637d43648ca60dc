//! The distribution audit of one repository and, if asked, the real programs' answers.
//!
//! For `--verify`, `tool` runs a program in a scratch home, and `installer`, `loader` (Claude Code) and `hosts`
//! each compare its answer with the prediction. The repository is untrusted, so whatever loads skills gets a
//! copy that can start nothing: `stage` and `defused` make Claude Code's, and `host_stage` the other hosts'.

mod defused;
pub mod fix;
mod host_stage;
mod hosts;
mod installer;
mod loader;
mod stage;
mod tool;

use std::path::PathBuf;
use std::sync::Arc;

use color_eyre::Result;

use super::StoreKind;
use super::audited::Audited;
use super::workspace::Workspace;
use crate::audit::Audit;
use crate::audit::distribution::{Distribution, DistributionInput, Program, Trial, reading_findings};
use crate::host::Channels;
use crate::host::claude::{Marketplace, unreleased};
use crate::host::installer::Mode;
use crate::host::others::{self, OnHost};
use crate::model::{Channel, Finding, Hosts};
use crate::repo::Fleet;
use crate::repo::rules::NO_COMPONENTS;

/// As the user named them. Otherwise they are looked for on PATH, and never fetched.
#[derive(Clone, Debug, Default)]
pub struct Programs {
    pub skills: Option<PathBuf>,
    pub claude: Option<PathBuf>,
}

/// Its findings take in those of the scan that add something to them, and the real programs' objections.
pub fn audit(
    workspace: &Workspace,
    held: &Hosts,
    verify_with: Option<&Programs>,
) -> Result<Audited<Distribution>> {
    let fleet = &*workspace.fleet;
    let mut channels = Channels::read(fleet, Arc::new(Marketplace::load(fleet)), Mode::FullDepth)?;
    let (unreleased, on_hosts) = rayon::join(
        || unreleased::plugins(&fleet.root, &channels.marketplace),
        || others::predict(fleet, &channels),
    );
    channels.unreleased = unreleased?;
    let (mut audit, mut findings) = run(workspace, channels, on_hosts, held)?;
    audit.trials = verify_with.map(|programs| verify(programs, fleet, &audit, &findings));

    let mut reading = reading_findings(fleet, &findings);
    // The installer looks in more places than the scan does.
    reading.retain(|finding| *finding.rule != NO_COMPONENTS || audit.skills.is_empty());
    findings.extend(reading.into_iter().chain(audit.trials.iter().flatten().flat_map(Trial::findings)));
    Ok(Audited { audit, findings: workspace.settle(findings), store_kind: StoreKind::Repository })
}

/// The audit alone, on what has been read.
pub(super) fn run(
    workspace: &Workspace,
    channels: Channels,
    on_hosts: Vec<OnHost>,
    held: &Hosts,
) -> Result<(Distribution, Vec<Finding>)> {
    let (fleet, shipping, held) = (&*workspace.fleet, workspace.shipping(), held.clone());
    let is_tuned = &|rule: &_| workspace.settings.severities.is_tuned(rule);
    Ok(Distribution::run(DistributionInput { fleet, channels, on_hosts, shipping, held, is_tuned })?)
}

/// Claude Code is asked only about a repository that has a plugin or a marketplace. The program of a channel
/// that is ruled out is not asked, unless that would leave nothing to verify.
fn verify(programs: &Programs, fleet: &Fleet, predicted: &Distribution, findings: &[Finding]) -> Vec<Trial> {
    let Distribution { channels, shipping, .. } = predicted;
    let (root, marketplace) = (&fleet.root, &channels.marketplace);
    let has_plugins =
        marketplace.manifest.is_some() || marketplace.refusal.is_some() || !marketplace.plugins.is_empty();
    let asks_claude = has_plugins && !shipping.rules_out(Channel::Plugins);
    let mut trials = Vec::new();
    if !(asks_claude && shipping.rules_out(Channel::Installer)) {
        trials.push(tool::trial(Program::Skills, programs.skills.as_deref(), |tool| {
            installer::compare(tool, root, channels)
        }));
    }
    if asks_claude {
        trials.push(tool::trial(Program::Claude, programs.claude.as_deref(), |tool| {
            loader::compare(tool, root, marketplace, findings)
        }));
    }
    trials.extend(predicted.held_hosts().map(|on_host| {
        tool::trial(Program::Host(on_host.host), None, |tool| hosts::compare(tool, fleet, channels, on_host))
    }));
    trials
}
