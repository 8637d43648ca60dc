//! The collision audit of a machine or of a repository, each with the store that its rulings go to.

use std::path::Path;
use std::sync::Arc;

use super::{Audience, Settings, StoreKind, privacy};
use crate::audit::Settled;
use crate::audit::collision::{self, Answer, Audit, Basis, Cluster, Natives};
use crate::host::claude::drift::Drift;
use crate::host::claude::locations::Locations;
use crate::host::claude::machine::{Installed, InstalledError};
use crate::model::{Acceptance, Finding, Place, Scorer};
use crate::native::Inventory;
use crate::rank::{RankError, Ranker};
use crate::repo::Fleet;
use crate::store::{Store, StoreError};
use crate::sys::{ReadError, limits, process, text_file};

#[derive(Debug, thiserror::Error)]
pub enum CollisionError {
    #[error(transparent)]
    Installed(#[from] InstalledError),
    #[error(transparent)]
    Rank(#[from] RankError),
    #[error(transparent)]
    Store(#[from] StoreError),
}

#[derive(Clone, Debug)]
pub enum Subject {
    Installed(Arc<Installed>),
    Repository(Arc<Fleet>),
}

#[derive(Clone, Debug)]
pub struct Collisions {
    pub subject: Subject,
    pub settled: Settled,
    /// Where rulings on these findings go.
    pub store_kind: StoreKind,
    pub clusters: Vec<Cluster>,
    /// For each installed plugin.
    pub drift: Vec<Option<Drift>>,
    pub scorer: Scorer,
    pub overlap: f64,
    /// Where the built-in names came from.
    pub inventory: String,
    /// Where one name was asked about.
    pub answer: Option<Answer>,
}

impl Collisions {
    /// Settles the findings by the repository's store or the private one, as fits the subject.
    pub fn run(settings: &Settings, subject: Subject, basis: Basis) -> Result<Collisions, CollisionError> {
        let (Audit { findings, clusters, drift }, store_kind) = match &subject {
            Subject::Installed(installed) => {
                let project = privacy::project_of(settings, Some(&installed.locations));
                (collision::of_installed(installed, basis)?, StoreKind::Private(project))
            }
            Subject::Repository(fleet) => {
                let mut audit = collision::of_repository(fleet, basis)?;
                audit.findings.extend(fleet.findings.iter().cloned());
                (audit, StoreKind::Repository)
            }
        };
        let settled = match &store_kind {
            StoreKind::Private(project) => {
                let private = Store::load(&settings.folders.private_store())?;
                let shared = repository_rulings(settings, &findings);
                Settled::in_project(
                    findings,
                    private.iter().flat_map(Store::accepted).chain(&shared),
                    project,
                )
            }
            StoreKind::Repository => {
                let store = Store::load(&settings.store)?;
                Settled::new(
                    findings,
                    store.iter().flat_map(Store::accepted),
                    store.iter().flat_map(Store::backlog),
                )
            }
        };
        let (scorer, inventory) = (basis.ranker.scorer(), basis.natives.inventory.origin.to_string());
        Ok(Collisions {
            subject,
            settled,
            store_kind,
            clusters,
            drift,
            scorer,
            overlap: basis.overlap,
            inventory,
            answer: None,
        })
    }

    /// Answers for one name, and keeps only the findings on the files that have it.
    pub fn narrow(&mut self, name: &str, natives: Natives) {
        let answer = self.subject.answer(name, natives);
        let files: Vec<&Path> =
            answer.runs.iter().chain(&answer.others).filter_map(|holder| holder.path.as_deref()).collect();
        let is_about =
            |finding: &Finding| finding.places.iter().any(|place| files.contains(&place.path.as_path()));
        self.settled.open.retain(is_about);
        self.settled.backlog.retain(is_about);
        self.settled.accepted.retain(|(finding, _)| is_about(finding));
        self.answer = Some(answer);
    }
}

impl Subject {
    pub fn installed(locations: &Locations) -> Result<Subject, InstalledError> {
        Ok(Subject::Installed(Arc::new(Installed::read(locations)?)))
    }

    pub fn audience(&self) -> Audience {
        match self {
            Subject::Installed(_) => Audience::Owner,
            Subject::Repository(_) => Audience::Anyone,
        }
    }

    pub fn answer(&self, name: &str, natives: Natives) -> Answer {
        match self {
            Subject::Installed(installed) => collision::answer_installed(name, installed, natives),
            Subject::Repository(fleet) => collision::answer_repository(name, fleet, natives),
        }
    }
}

/// A project's own skills are installed too, and what its store says of these very files holds here.
/// A store that cannot be read settles nothing; reporting it is the self-check's job.
fn repository_rulings(settings: &Settings, findings: &[Finding]) -> Vec<Acceptance> {
    let Ok(Some(store)) = Store::load(&settings.store) else { return Vec::new() };
    let in_repository = |place: &Place| process::is_inside(&place.path, &settings.repo);
    let holds = |ruling: &&Acceptance| {
        findings.iter().any(|finding| {
            finding.rule.id == ruling.rule
                && ruling.covers(finding)
                && finding.places.iter().all(in_repository)
        })
    };
    store.accepted().filter(holds).cloned().collect()
}

/// The inventory's names, and the repository's threshold or else the usual one.
pub fn basis<'a>(settings: &Settings, inventory: &'a Inventory, ranker: &'a Ranker) -> Basis<'a> {
    let natives = Natives { inventory, earlier: None, listed: &[] };
    Basis { natives, ranker, overlap: settings.overlap.unwrap_or(collision::OVERLAP) }
}

/// For `check` and `accept`. The fleet's own findings are not among them.
pub fn repository_findings(
    settings: &Settings,
    fleet: &Fleet,
    inventory: &Inventory,
    ranker: &Ranker,
) -> Result<Vec<Finding>, RankError> {
    Ok(collision::of_repository(fleet, basis(settings, inventory, ranker))?.findings)
}

/// One name a line, as copied from `/help`: with or without its slash, and whatever follows it.
pub fn read_names(path: &Path) -> Result<Vec<String>, ReadError> {
    let file = text_file::read(path, limits::TEXT_BYTES)?;
    let first_words = file.text.split(['\r', '\n']).filter_map(|line| line.split_whitespace().next());
    Ok(first_words.map(|name| name.trim_start_matches('/').to_owned()).collect())
}
