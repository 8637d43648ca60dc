//! Applies what people have ruled to an audit's findings.

use std::borrow::Cow;
use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::audit::Settled;
use crate::model::{Acceptance, Finding, Naming, Project};
use crate::store::Store;

/// The acceptances and the backlog that bear on one audit.
pub struct Rulings<'a> {
    /// By rule and name. This project's come first, then the newest.
    accepted: FxHashMap<(&'a str, Cow<'a, str>), Vec<&'a Acceptance>>,
    backlog: FxHashSet<(&'a str, Cow<'a, str>)>,
    project: Option<&'a Project>,
    /// The fullest way in which any of them names its finding, so that no fuller name is looked up.
    longest: Naming,
}

impl<'a> Rulings<'a> {
    /// Those of a repository's store.
    pub fn of(store: Option<&'a Store>) -> Rulings<'a> {
        let waiting = store.into_iter().flat_map(Store::backlog);
        let mut rulings = Rulings::new(store.into_iter().flat_map(Store::accepted), None);
        for entry in waiting {
            rulings.longest = rulings.longest.max(Naming::of(&entry.name));
            rulings.backlog.insert((&entry.rule, Cow::from(&entry.name)));
        }
        rulings
    }

    /// With a `project`, they are private ones: another project's hold only for the very same facts.
    pub fn new(accepted: impl Iterator<Item = &'a Acceptance>, project: Option<&'a Project>) -> Rulings<'a> {
        let mut sorted: Vec<&Acceptance> = accepted.collect();
        sorted.sort_by_key(|ruling| (ruling.project.as_ref() != project, Reverse(ruling.date)));
        let longest = sorted.iter().map(|ruling| Naming::of(&ruling.name)).max().unwrap_or(Naming::Subject);
        let mut rulings =
            Rulings { accepted: FxHashMap::default(), backlog: FxHashSet::default(), project, longest };
        for ruling in sorted {
            rulings.accepted.entry((&ruling.rule, Cow::from(&ruling.name))).or_default().push(ruling);
        }
        rulings
    }

    pub fn settle(&self, mut findings: Vec<Finding>) -> Settled {
        Finding::sort(&mut findings);
        Finding::name_apart(&mut findings);
        let (mut settled, mut unruled, mut in_force) = (Settled::default(), Vec::new(), FxHashSet::default());
        for mut finding in findings {
            let Some(ruling) = self.covering(&finding) else {
                unruled.push(finding);
                continue;
            };
            let is_renamed = finding.formerly.as_ref().is_some_and(|(_, name)| *name == ruling.name);
            if finding.within.is_some() && !ruling.covers(&finding) {
                finding.detail += &format!(" The ruling on `{}` holds for them.", ruling.name);
                in_force.insert((&ruling.rule, &ruling.name));
            } else if in_force.insert((&ruling.rule, &ruling.name)) && !is_renamed {
                finding.name.clone_from(&ruling.name);
            }
            settled.accepted.push((finding, ruling.clone()));
        }
        for mut finding in unruled {
            // A ruling by 0.1.0 names no project, and one that holds for a namesake was never about this finding.
            let is_outdated = |ruling: &&Acceptance| {
                ruling.project.as_ref().is_none_or(|project| Some(project) == self.project)
                    && !in_force.contains(&(&ruling.rule, &ruling.name))
            };
            if let Some(Acceptance { decision, date, .. }) = self.on(&finding).into_iter().find(is_outdated) {
                finding.detail += &format!(" This was ruled `{decision}` on {date}, and has changed since.");
            }
            let is_waiting = !self.backlog.is_empty()
                && finding.keys_up_to(self.longest).any(|key| self.backlog.contains(&key));
            if is_waiting { settled.backlog.push(finding) } else { settled.open.push(finding) }
        }
        settled
    }

    /// The ruling that was made on the facts that `finding` has today, or on a group that holds all of its own.
    pub fn covering(&self, finding: &Finding) -> Option<&'a Acceptance> {
        self.on(finding).into_iter().find(|ruling| ruling.covers(finding)).or_else(|| {
            let wider = finding.within.as_ref()?;
            let named = self.accepted.get(&(finding.rule.id, Cow::from(wider.name.clone())))?;
            named.iter().copied().find(|ruling| ruling.fingerprint == wider.fingerprint)
        })
    }

    fn on(&self, finding: &Finding) -> Vec<&'a Acceptance> {
        if self.accepted.is_empty() {
            return Vec::new();
        }
        finding
            .keys_up_to(self.longest)
            .filter_map(|key| self.accepted.get(&key))
            .flatten()
            .copied()
            .collect()
    }
}
