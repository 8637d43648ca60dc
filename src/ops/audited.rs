//! The one path of every audit: a `Target` becomes a `Loadout`, the audit runs, and `Rulings` settle its findings.

use color_eyre::Result;

use super::StoreKind;
use super::rulings::Rulings;
use super::target::Target;
use super::workspace::Workspace;
use crate::audit::{Audit, Settled};
use crate::host::Loadout;
use crate::host::claude::{Marketplace, machine, repository};
use crate::model::{Acceptance, Finding};
use crate::repo::Shipping;
use crate::store::Store;
use crate::sys::{Disk, process};

pub struct Audited<A> {
    pub audit: A,
    pub findings: Settled,
    /// Where rulings on the findings go.
    pub store_kind: StoreKind,
}

impl<A: Audit> Audited<A> {
    pub fn failures(&self) -> usize {
        self.findings.open.iter().filter(|finding| A::fails_on(finding)).count()
    }
}

impl Workspace {
    /// As this workspace read it, so that its audits agree. A machine that it was not opened on is read from `disk`.
    pub fn loadout(&self, target: &Target, disk: &Disk) -> Result<Loadout> {
        let Some(locations) = target.locations() else {
            return Ok(repository::load(&self.fleet, &Marketplace::load(&self.fleet), &[]));
        };
        match self.installed.as_deref().filter(|installed| installed.locations == *locations) {
            Some(installed) => Ok(installed.loadout.clone()),
            None => machine::load(disk, locations),
        }
    }

    pub fn audit<A: Audit>(&self, input: A::Input<'_>, store_kind: StoreKind) -> Result<Audited<A>> {
        let (audit, mut findings) = A::run(input)?;
        let StoreKind::Private(project) = &store_kind else {
            audit.find_wider_rulings(&mut findings, &self.accepted());
            return Ok(Audited { audit, findings: self.settle(findings), store_kind });
        };
        let private = Store::load(&self.settings.folders.private_store())?;

        // A project's own skills are installed too, and what its store says of these very files holds here.
        // A store that cannot be read settles nothing; reporting it is the self-check's job.
        let store = self
            .store_of(&StoreKind::Repository)
            .cloned()
            .or_else(|| Store::load(&self.settings.store).ok().flatten());
        let shared = Rulings::of(store.as_ref());
        let all = Vec::from_iter(private.iter().chain(&store).flat_map(Store::accepted));
        audit.find_wider_rulings(&mut findings, &all);
        let is_inside = |finding: &Finding| {
            let repo = &self.settings.repo;
            finding.places.iter().all(|place| process::is_inside(&repo.join(&place.path), repo))
        };
        let shared = findings.iter().filter_map(|one| shared.covering(one).filter(|_| is_inside(one)));
        let rulings = Rulings::new(private.iter().flat_map(Store::accepted).chain(shared), Some(project));
        Ok(Audited { audit, findings: self.settle_by(&rulings, findings), store_kind })
    }

    pub(super) fn accepted(&self) -> Vec<&Acceptance> {
        self.store.iter().flat_map(Store::accepted).collect()
    }

    pub fn shipping(&self) -> Shipping {
        Shipping::read(&self.fleet, self.settings.channels.as_deref())
    }

    /// Sorts findings by this repository's channels, severities, acceptances and backlog.
    pub fn settle(&self, findings: Vec<Finding>) -> Settled {
        self.settle_by(&Rulings::of(self.store.as_ref()), findings)
    }

    fn settle_by(&self, rulings: &Rulings, mut findings: Vec<Finding>) -> Settled {
        if findings.iter().any(|finding| finding.concern.is_some()) {
            let shipping = self.shipping();
            findings.iter_mut().for_each(|finding| shipping.weigh(finding));
        }
        let turned_off = self.settings.severities.apply(&mut findings);
        Settled { turned_off, ..rulings.settle(findings) }
    }

    /// What could not be read, for a command that only mentions it.
    pub fn reading_findings(&self) -> Vec<Finding> {
        let mut findings = self.fleet.findings.clone();
        self.settings.severities.apply(&mut findings);
        findings
    }
}
