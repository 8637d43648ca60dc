//! What `--fix` can mend.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::audit::distribution::delivery::InstallerFate;
use crate::audit::distribution::{Delivery, Distribution, rules};
use crate::audit::grouping::group_pairs;
use crate::audit::hosts::{self, Trouble};
use crate::bake::portable;
use crate::host::installer::{Outcome, Rejection};
use crate::model::{Finding, Hosts, Kind, Rule};

/// An edit that `--fix` can make for a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::VariantArray)]
pub enum Cure {
    Frontmatter,
    /// Codex's own switch for a skill that only people may run.
    Policy,
}

impl Cure {
    /// Whether `finding` is one that it is for.
    pub fn answers(self, finding: &Finding) -> bool {
        let answered: &[Rule] = match self {
            Cure::Frontmatter => &[hosts::rules::REFUSED, rules::REJECTED_FRONTMATTER, rules::LOST_FIELDS],
            Cure::Policy => &[hosts::rules::RUNS_USER_ONLY],
        };
        answered.contains(finding.rule)
    }
}

impl Distribution {
    /// The files that the installer or one of `hosts` objects to, and for which an edit is safe.
    pub fn cures(&self, hosts: &Hosts) -> BTreeSet<(PathBuf, Cure)> {
        let occurrences =
            self.occurrences().into_iter().filter(|one| hosts.contains(one.host) && one.is_mechanical());
        let of_hosts = occurrences.filter_map(|one| {
            let cure =
                if matches!(one.trouble, Trouble::RunsUserOnly) { Cure::Policy } else { Cure::Frontmatter };
            Some((one.skill?.path.clone(), cure))
        });
        let is_mended = |skill: &&Delivery| {
            matches!(
                &skill.fate,
                InstallerFate::Reached(_, Outcome::Refused(Rejection::Flawed(_) | Rejection::NotText(_)))
            ) && skill.exclusion.is_none()
                && skill.document.as_ref().is_some_and(|it| portable::mended(it, Kind::Skill).is_some())
        };
        of_hosts
            .chain(self.skills.iter().filter(is_mended).map(|it| (it.path.clone(), Cure::Frontmatter)))
            .collect()
    }

    /// Those of the `cures` that answer one of `findings`.
    pub fn cures_for(&self, hosts: &Hosts, findings: &[&Finding]) -> Vec<(PathBuf, Cure)> {
        let by_file =
            group_pairs(findings.iter().flat_map(|it| it.places.iter().map(move |place| (&place.path, it))));
        let is_asked = |(path, cure): &(PathBuf, Cure)| {
            by_file.get(path).is_some_and(|all| all.iter().any(|it| cure.answers(it)))
        };
        self.cures(hosts).into_iter().filter(is_asked).collect()
    }
}
