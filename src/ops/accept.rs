//! Rules on findings by their names, as `skillvet accept` does.

use color_eyre::Result;
use color_eyre::eyre::{bail, ensure};
use rustc_hash::{FxHashMap, FxHashSet};

use super::synergy::{self, SynergyRequest};
use super::target::Target;
use super::workspace::Workspace;
use super::wrong_call::WrongCall;
use super::{StoreKind, collisions, distribution};
use crate::audit::collision::{self, CollisionOptions};
use crate::audit::synergy::rules as synergy_rules;
use crate::audit::{Settled, hosts};
use crate::model::{Decision, Finding, Hosts, Rule};
use crate::sys::text;

/// Which findings a person means.
pub struct Selection<'a> {
    pub rule: &'static Rule,
    /// With none, every finding of the rule.
    pub names: &'a [String],
    /// `None` where they did not say: the repository is tried first, then `machine`.
    pub target: Option<Target>,
    pub machine: Target,
    /// More built-in names, for a machine.
    pub listed: &'a [String],
    /// The other hosts that `--host` named.
    pub hosts: Hosts,
}

/// The decision that was `typed`, if the rule allows it; else the rule's usual one.
pub fn decision(rule: &Rule, typed: Option<Decision>) -> Result<Decision, WrongCall> {
    match (rule.decisions, typed) {
        ([], _) => Err(WrongCall(format!("`{}` cannot be accepted. {}", rule.id, rule.fix))),
        ([usual, ..], None) => Ok(*usual),
        (allowed, Some(decision)) if allowed.contains(&decision) => Ok(decision),
        (allowed, Some(decision)) => {
            let allowed: Vec<String> = allowed.iter().map(Decision::to_string).collect();
            Err(WrongCall(format!("`{}` cannot be ruled `{decision}`; use {}", rule.id, allowed.join(", "))))
        }
    }
}

/// The findings that are meant, and the store that rulings on them go to.
pub struct Chosen {
    pub store_kind: StoreKind,
    pub findings: Vec<Finding>,
    /// `check` reports them, and will not see a ruling, as the repository has no store yet.
    pub misses_the_gate: bool,
}

impl Selection<'_> {
    pub fn find(&self, workspace: &Workspace) -> Result<Chosen> {
        let (in_check, (store_kind, mut findings)) = match synergy_rules::ALL.contains(&self.rule) {
            true => self.of_synergy_rule(workspace)?,
            false => (false, self.of_rule(workspace)?),
        };
        let rule = self.rule.id;
        ensure!(
            !findings.is_empty(),
            "there is no `{rule}` finding here; give the same locations as to the audit that showed it"
        );
        if !self.names.is_empty() {
            let (wanted, unknown) = self.named(&findings);
            let names = text::quoted(findings.iter().map(|finding| &finding.name));
            ensure!(unknown.is_empty(), "no `{rule}` finding is named `{}`; there are {names}", unknown[0]);
            findings.retain(|finding| wanted.contains(&finding.name));
        }
        Ok(Chosen { store_kind, findings, misses_the_gate: in_check && workspace.store.is_none() })
    }

    /// The findings of this rule, ruled on or not.
    fn own(&self, findings: Settled) -> Vec<Finding> {
        Vec::from_iter(findings.into_findings().into_iter().filter(|finding| finding.rule == self.rule))
    }

    /// As `of_rule`, for the synergy audit. The flag says whether `check` reports a finding that is meant.
    fn of_synergy_rule(&self, workspace: &Workspace) -> Result<(bool, (StoreKind, Vec<Finding>))> {
        let scan = |target: &Target| {
            let request = SynergyRequest::of(target.clone());
            let audited = synergy::audit(workspace, &request, &workspace.ranker()?.0)?;
            if let Some(failure) = audited.audit.failure() {
                bail!(failure);
            }
            let findings = self.own(audited.findings.clone());
            let named = self.named(&findings).0;
            let meant = findings.iter().filter(|one| self.names.is_empty() || named.contains(&one.name));
            let in_check = meant.clone().any(|one| audited.audit.is_in_check(one));
            Ok((in_check, (synergy::store_kind(workspace, &audited, meant), findings)))
        };
        // Whoever saw the finding in `check` gave no location there either.
        if self.target.is_none()
            && let found @ (true, _) = scan(&Target::Repository)?
        {
            return Ok(found);
        }
        scan(self.target.as_ref().unwrap_or(&self.machine))
    }

    /// Runs the collision, distribution or hosts audit, whichever has the rule. Returns the store for rulings
    /// on its findings, and all that are of the rule.
    fn of_rule(&self, workspace: &Workspace) -> Result<(StoreKind, Vec<Finding>)> {
        let target = self.target.as_ref().unwrap_or(&self.machine);
        let is_of_hosts = hosts::rules::ALL.contains(&self.rule);
        let held =
            self.hosts.clone().or(&if is_of_hosts { Hosts::all() } else { workspace.settings.hosts.clone() });
        if let Some(Target::Installed(locations)) = self.target.as_ref().filter(|_| is_of_hosts) {
            let audited = super::hosts::audit(workspace, locations, &held, None)?;
            return Ok((audited.store_kind, self.own(audited.findings)));
        }
        let is_collision = collision::rules::ALL.contains(&self.rule);
        let mut in_repository = Vec::new();
        if self.target.as_ref().is_none_or(|target| *target == Target::Repository) {
            let collide = |ranker| {
                collisions::audit(workspace, &Target::Repository, collisions::options(workspace, &ranker))
            };
            // `collisions --repo` may rank with the model where the gate does not, and it shows the reading
            // findings that `check` leaves to the distribution audit.
            let (gated, shown) = if is_collision {
                (collide(workspace.gate_ranker()?)?.findings, collide(workspace.ranker()?.0)?.findings)
            } else {
                let gated = distribution::audit(workspace, &held, None)?.findings;
                (gated, workspace.settle(workspace.fleet.findings.clone()))
            };
            let mut seen = FxHashSet::default();
            in_repository = [self.own(gated), self.own(shown)].concat();
            in_repository.retain(|finding| seen.insert(finding.name.clone()));
            let has_named = !in_repository.is_empty()
                && (self.names.is_empty() || !self.named(&in_repository).0.is_empty());
            if self.target.is_some() || !is_collision || (has_named && workspace.store.is_some()) {
                return Ok((StoreKind::Repository, in_repository));
            }
        }
        let (ranker, _) = workspace.ranker()?;
        let options = CollisionOptions { listed: self.listed, ..collisions::options(workspace, &ranker) };
        let audited = collisions::audit(workspace, target, options)?;
        let installed = self.own(audited.findings);
        Ok(if installed.is_empty() && !in_repository.is_empty() {
            (StoreKind::Repository, in_repository)
        } else {
            (audited.store_kind, installed)
        })
    }

    /// The names of the findings that the typed names mean, and the typed names that mean none. One means the
    /// finding of that name, or else all that have it as their subject or once went by it.
    fn named(&self, findings: &[Finding]) -> (FxHashSet<String>, Vec<&String>) {
        let exact: FxHashSet<&String> = findings.iter().map(|finding| &finding.name).collect();
        let mut loosely: FxHashMap<&String, Vec<&String>> = FxHashMap::default();
        for finding in findings {
            for name in finding.formerly.iter().map(|(_, name)| name).chain([&finding.subject]) {
                loosely.entry(name).or_default().push(&finding.name);
            }
        }
        let meant = |name| {
            if exact.contains(name) { vec![name] } else { loosely.get(name).cloned().unwrap_or_default() }
        };
        let unknown = self.names.iter().filter(|name| meant(name).is_empty()).collect();
        (self.names.iter().flat_map(meant).cloned().collect(), unknown)
    }
}
