//! What `--fix` can mend.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use strum::VariantArray;

use crate::audit::distribution::delivery::InstallerFate;
use crate::audit::distribution::{Delivery, Distribution, rules};
use crate::audit::hosts::{self, Trouble};
use crate::bake::portable;
use crate::host::installer::{Outcome, Rejection};
use crate::model::{Finding, Hosts, Kind};

/// An edit that `--fix` can make for a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, VariantArray)]
pub enum Cure {
    Frontmatter,
    /// Codex's own switch for a skill that only people may run.
    Policy,
}

impl Cure {
    /// The one that is for such a finding, if any is.
    pub fn of(finding: &Finding) -> Option<Cure> {
        let of_frontmatter = [hosts::rules::REFUSED, rules::REJECTED_FRONTMATTER, rules::LOST_FIELDS];
        match finding.rule {
            rule if of_frontmatter.contains(rule) => Some(Cure::Frontmatter),
            rule => (*rule == hosts::rules::RUNS_USER_ONLY).then_some(Cure::Policy),
        }
    }
}

/// The files that the installer or a host objects to, each with an edit that is safe for it.
pub struct Cures(BTreeSet<(PathBuf, Cure)>);

impl Cures {
    pub fn for_file(&self, path: &Path) -> BTreeSet<(PathBuf, Cure)> {
        self.among(Cure::VARIANTS.iter().map(|&cure| (path.to_owned(), cure)))
    }

    pub fn for_findings<'a>(
        &self,
        findings: impl IntoIterator<Item = &'a Finding>,
    ) -> BTreeSet<(PathBuf, Cure)> {
        let curable = findings.into_iter().filter_map(|finding| Some((finding, Cure::of(finding)?)));
        self.among(
            curable.flat_map(|(finding, cure)| finding.places.iter().map(move |it| (it.path.clone(), cure))),
        )
    }

    fn among(&self, wanted: impl Iterator<Item = (PathBuf, Cure)>) -> BTreeSet<(PathBuf, Cure)> {
        wanted.filter(|cure| self.0.contains(cure)).collect()
    }
}

impl Distribution {
    pub fn cures(&self, hosts: &Hosts) -> Cures {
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
        let of_installer =
            self.skills.iter().filter(is_mended).map(|it| (it.path.clone(), Cure::Frontmatter));
        Cures(of_hosts.chain(of_installer).collect())
    }
}
