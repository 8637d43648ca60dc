//! Every repository audit and the self-check, over one scan.

use std::collections::BTreeSet;
use std::sync::Arc;

use color_eyre::Result;
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;

use super::inventory::Capture;
use super::synergy::SynergyRequest;
use super::{Settings, Target, Workspace, collisions};
use crate::audit::budget::rules::STALE_BUDGET_CAVEAT;
use crate::audit::collision::Collisions;
use crate::audit::distribution::rules::UNTRACKED_SKILL;
use crate::audit::distribution::{Distribution, reading_findings};
use crate::audit::overlap::Overlap;
use crate::audit::self_check::SelfCheck;
use crate::audit::{Audit, Settled, budget, synergy};
use crate::host::claude::listing::Stated;
use crate::host::claude::{Marketplace, repository};
use crate::host::installer::Mode;
use crate::host::{Channels, others};
use crate::model::{BacklogEntry, Finding, Rule, Scorer, Severity, Version};
use crate::rank::Ranker;
use crate::repo::Ignore;
use crate::repo::rules::CONFLICT_MARKERS;
use crate::store::Store;
use crate::sys::git::{self, Git};

/// The audits of `check`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Gate {
    Reading,
    SelfCheck,
    Overlap,
    Collisions,
    Distribution,
    /// The calls of the synergy audit that surely go wrong.
    Calls,
    /// Its stale caveats, and any other rule of its that `[severity]` makes an error.
    Budget,
    /// Run only where `[severity]` makes one of its rules an error.
    Synergy,
}

impl Gate {
    /// Each fails `check` on what fails its own command, but for an untracked skill: no clone has
    /// that, so the gate would answer differently in CI.
    pub fn fails_on(self, finding: &Finding) -> bool {
        match self {
            Gate::SelfCheck => SelfCheck::fails_on(finding),
            Gate::Overlap => Overlap::fails_on(finding),
            Gate::Collisions => Collisions::fails_on(finding),
            Gate::Reading | Gate::Distribution => {
                finding.fails(Distribution::fails_on(finding) && *finding.rule != UNTRACKED_SKILL)
            }
            Gate::Calls => finding.fails(finding.severity != Severity::Note),
            Gate::Budget | Gate::Synergy => finding.fails(false),
        }
    }

    /// Whether a failure may wait in the backlog. A broken store or an unfinished merge never may.
    fn can_wait(self, finding: &Finding) -> bool {
        self != Gate::SelfCheck && self.fails_on(finding) && *finding.rule != CONFLICT_MARKERS
    }

    pub fn failures(self, settled: &Settled) -> usize {
        settled.open.iter().filter(|finding| self.fails_on(finding)).count()
    }
}

/// Failures that may come from a newer skillvet, and not from any change to the repository.
#[derive(Clone, Copy, Debug)]
pub struct Upgrade {
    /// `None` for 0.1.0 and the Python tool, which recorded no version.
    pub settled_by: Option<Version>,
    pub findings: usize,
}

#[derive(Clone, Debug)]
pub struct Check {
    pub scorer: Scorer,
    pub overlap: Arc<Overlap>,
    pub self_check: SelfCheck,
    pub audits: Vec<(Gate, Settled)>,
    /// How much a host that the config does not name would refuse. It fails nothing.
    pub refusals_elsewhere: Option<String>,
}

impl Check {
    pub fn run(workspace: &Workspace) -> Result<Check> {
        if workspace.installed.is_some() {
            return Check::of_installed(workspace);
        }
        let Workspace { settings, fleet, .. } = workspace;
        let ranker = workspace.gate_ranker()?;
        let overlap = || -> Result<_> {
            let (overlap, pairs) = workspace.overlap(&ranker, settings.gate)?;
            Ok((overlap, settled_pairs(workspace, pairs)))
        };
        let contested = |marketplace: &Marketplace| -> Result<_> {
            let loadout = repository::load(fleet, marketplace, &[]);
            let calls = super::synergy::gate_findings(workspace, &loadout);
            let contested = collisions::gate_findings(workspace, loadout, &ranker)?;
            Ok((workspace.settle(calls), workspace.settle(contested)))
        };
        let delivery = |marketplace: &Arc<Marketplace>| -> Result<_> {
            let channels = Channels::read(fleet, Arc::clone(marketplace), Mode::Default)?;
            let on_hosts = others::predict(fleet, &channels);
            let (found, findings) = super::distribution::run(workspace, channels, on_hosts, &settings.hosts)?;
            Ok((findings, found.refusals_elsewhere()))
        };
        let as_shipped = || {
            let marketplace = Arc::new(Marketplace::load(fleet));
            rayon::join(|| delivery(&marketplace), || contested(&marketplace))
        };
        let own = || super::self_check::against_the_pin(workspace);
        let ((delivery, contested), (overlap, own)) = rayon::join(as_shipped, || rayon::join(overlap, own));

        let ((overlap, pairs), (delivery, refusals_elsewhere), own) = (overlap?, delivery?, own?);
        let (calls, contested) = contested?;
        let mut audits = vec![
            (Gate::Reading, workspace.settle(reading_findings(fleet, &delivery))),
            (
                Gate::SelfCheck,
                Settled { open: own.findings(), turned_off: own.turned_off.clone(), ..Settled::default() },
            ),
            (Gate::Overlap, pairs),
            (Gate::Collisions, contested),
            (Gate::Distribution, workspace.settle(delivery)),
            (Gate::Calls, calls),
        ];
        audits.extend(Check::opted_in(workspace, &ranker)?);
        Ok(Check {
            scorer: ranker.scorer(),
            overlap: Arc::new(overlap),
            self_check: own,
            audits,
            refusals_elsewhere,
        })
    }

    /// What is installed is not distributed, and its collision audit has the files that cannot be read.
    fn of_installed(workspace: &Workspace) -> Result<Check> {
        let (ranker, target) = (workspace.gate_ranker()?, workspace.target());
        let (overlap, pairs) = workspace.overlap(&ranker, workspace.settings.gate)?;
        let self_check = super::self_check::against_the_pin(workspace)?;
        let contested = collisions::audit(workspace, &target, collisions::options(workspace, &ranker))?;
        let mut calls = super::synergy::audit(workspace, &SynergyRequest::of(target), &ranker)?.findings;
        calls.retain(|finding| *finding.rule != synergy::rules::PAIR && Gate::Calls.fails_on(finding));
        let audits = vec![
            (Gate::SelfCheck, Settled { open: self_check.findings(), ..Settled::default() }),
            (Gate::Overlap, settled_pairs(workspace, pairs)),
            (Gate::Collisions, contested.findings),
            (Gate::Calls, calls),
        ];
        Ok(Check {
            scorer: ranker.scorer(),
            overlap: Arc::new(overlap),
            self_check,
            audits,
            refusals_elsewhere: None,
        })
    }

    /// The audits that only advise, for those of their rules that the repository has made errors.
    fn opted_in(workspace: &Workspace, ranker: &Ranker) -> Result<Vec<(Gate, Settled)>> {
        let is_error = |rule: &&Rule| workspace.settings.severities.is_error(rule);
        // Settled afresh, since no gate may depend on a private ruling.
        let errors = |rules: &[&Rule], found: Settled| {
            let mut findings = found.into_findings();
            findings.retain(|finding| rules.contains(&finding.rule) && is_error(&finding.rule));
            workspace.settle(findings)
        };
        let mut audits = Vec::new();
        let gated: Vec<&Rule> =
            budget::rules::ALL.iter().copied().filter(|rule| **rule != STALE_BUDGET_CAVEAT).collect();
        let mut listing = workspace.settle(workspace.stale_caveats());
        if gated.iter().any(is_error) {
            let found = super::budget::audit(workspace, &Target::Repository, &[], Stated::default())?;
            listing.extend(errors(&gated, found.findings));
        }
        if budget::rules::ALL.iter().any(is_error) || !listing.open.is_empty() {
            audits.push((Gate::Budget, listing));
        }
        if synergy::rules::ALL.iter().any(is_error) {
            let mut found =
                super::synergy::audit(workspace, &SynergyRequest::of(Target::Repository), ranker)?;
            found.findings.retain(|finding| !found.audit.is_in_check(finding));
            audits.push((Gate::Synergy, errors(synergy::rules::ALL, found.findings)));
        }
        Ok(audits)
    }

    /// In a commit hook, turns each failure that involves an untracked file into a note. Such a draft is
    /// no part of the commit.
    pub fn excuse_drafts(&mut self, workspace: &Workspace) -> Result<()> {
        let settings = &workspace.settings;
        if !git::is_committing() || workspace.installed.is_some() || self.failures() == 0 {
            return Ok(());
        }
        let Some(git) = Git::of_work_tree(&settings.repo) else { return Ok(()) };
        let untracked = git.paths(&["ls-files", "-z", "--others", "--directory"])?;
        let drafts = Ignore::default().and_paths(untracked.iter().cloned());
        let has_draft = |finding: &Finding| finding.places.iter().any(|place| drafts.covers(&place.path));
        let before = self.failures();
        for (audit, settled) in &mut self.audits {
            for finding in settled.open.iter_mut().filter(|one| audit.fails_on(one) && has_draft(one)) {
                finding.severity = Severity::Note;
                finding.detail += " One of its files is not in git yet, so it does not stop this commit.";
            }
        }
        if self.failures() < before {
            let ignore = settings.ignore.clone().and_paths(untracked);
            let tracked = Workspace::open(Settings { ignore, ..Settings::clone(settings) }, Capture::Never)?;
            self.keep_failures_of(Check::run(&tracked)?, |finding| !has_draft(finding));
        }
        Ok(())
    }

    /// A finding on several files may still stand among those that are no drafts.
    fn keep_failures_of(&mut self, tracked: Check, is_wanted: impl Fn(&Finding) -> bool) {
        for ((audit, settled), (_, without_drafts)) in self.audits.iter_mut().zip(tracked.audits) {
            if !matches!(audit, Gate::Collisions | Gate::Distribution) {
                continue;
            }
            let failing: Vec<Finding> =
                without_drafts.open.into_iter().filter(|one| audit.fails_on(one) && is_wanted(one)).collect();
            let names: FxHashSet<_> = failing.iter().map(|one| (one.rule.id, one.name.as_str())).collect();
            settled.open.retain(|one| !names.contains(&(one.rule.id, one.name.as_str())));
            settled.extend(Settled { open: failing, ..Settled::default() });
        }
    }

    /// Set where the store was last settled by an older skillvet, and findings that can wait now fail.
    pub fn upgrade(&self, workspace: &Workspace) -> Option<Upgrade> {
        let settled_by = workspace.store.as_ref().filter(|_| workspace.installed.is_none())?.settled_by();
        let can_wait =
            |(audit, settled): &(Gate, Settled)| settled.open.iter().filter(|it| audit.can_wait(it)).count();
        let findings = self.audits.iter().map(can_wait).sum();
        let is_older = settled_by < Some(Version::of_skillvet());
        (is_older && findings > 0).then_some(Upgrade { settled_by, findings })
    }

    pub fn failures(&self) -> usize {
        self.audits.iter().map(|(audit, settled)| audit.failures(settled)).sum()
    }

    /// The findings of every audit together.
    pub fn all(&self) -> Settled {
        let mut all = Settled::default();
        self.audits.iter().for_each(|(_, settled)| all.extend(settled.clone()));
        all
    }

    /// What has to wait in the backlog for the repository to pass today, once it has a store.
    pub fn backlog(workspace: &Workspace) -> Result<Vec<BacklogEntry>> {
        let store = workspace.store.clone().unwrap_or_else(|| Store::empty(&workspace.settings.store));
        let check = Check::run(&Workspace { store: Some(store), ..workspace.clone() })?;
        let waiting = check.audits.iter().flat_map(|(audit, settled)| {
            settled.open.iter().chain(&settled.backlog).filter(|finding| audit.can_wait(finding))
        });
        let entry = |found: &Finding| BacklogEntry { rule: found.rule.id.into(), name: found.name.clone() };
        Ok(waiting.map(entry).collect::<BTreeSet<_>>().into_iter().collect())
    }
}

/// Until there is a store, candidates are news and not a failure.
fn settled_pairs(workspace: &Workspace, mut pairs: Vec<Finding>) -> Settled {
    if workspace.store.is_none() {
        pairs.iter_mut().for_each(|finding| finding.tune(Severity::Note));
    }
    workspace.settle(pairs)
}
