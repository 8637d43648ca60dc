//! Sorts findings by what people have already said about them.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Acceptance, BacklogEntry, Finding, Project, Severity};
use crate::sys::text;

#[derive(Clone, Debug, Default)]
pub struct Settled {
    /// Worst first. One whose facts changed since it was ruled on is open again.
    pub open: Vec<Finding>,
    /// Each has the name that its ruling is filed under.
    pub accepted: Vec<(Finding, Acceptance)>,
    /// There before the gate was: shown, but no failure.
    pub backlog: Vec<Finding>,
}

impl Settled {
    /// By the rulings and the backlog of a repository.
    pub fn new<'a>(
        findings: Vec<Finding>,
        accepted: impl IntoIterator<Item = &'a Acceptance>,
        backlog: impl IntoIterator<Item = &'a BacklogEntry>,
    ) -> Settled {
        Settled::sort(findings, &Rulings::new(accepted, None), backlog)
    }

    /// By private rulings. This project's come first; another's hold here only for the very same facts.
    pub fn in_project<'a>(
        findings: Vec<Finding>,
        accepted: impl IntoIterator<Item = &'a Acceptance>,
        project: &'a Project,
    ) -> Settled {
        Settled::sort(findings, &Rulings::new(accepted, Some(project)), [])
    }

    fn sort<'a>(
        mut findings: Vec<Finding>,
        rulings: &Rulings,
        backlog: impl IntoIterator<Item = &'a BacklogEntry>,
    ) -> Settled {
        let waiting: FxHashSet<(&str, &str)> =
            backlog.into_iter().map(|entry| (entry.rule.as_str(), entry.name.as_str())).collect();
        Finding::sort(&mut findings);
        Finding::name_apart(&mut findings);

        let (mut settled, mut unruled) = (Settled::default(), Vec::new());
        let mut in_force = FxHashSet::default();
        for mut finding in findings {
            let covering = rulings.under_any_name(&finding).find(|ruling| ruling.covers(&finding));
            let Some(ruling) = covering else {
                unruled.push(finding);
                continue;
            };
            if in_force.insert((&ruling.rule, &ruling.name)) {
                finding.name.clone_from(&ruling.name);
            }
            settled.accepted.push((finding, ruling.clone()));
        }
        for mut finding in unruled {
            // A ruling that holds for a namesake was never about this finding.
            let is_outdated = |ruling: &&Acceptance| {
                rulings.is_own(ruling) && !in_force.contains(&(&ruling.rule, &ruling.name))
            };
            let outdated = rulings.under_any_name(&finding).find(is_outdated);
            if let Some(Acceptance { decision, date, .. }) = outdated {
                finding.detail += &format!(" This was ruled `{decision}` on {date}, and has changed since.");
            }
            let is_waiting = !waiting.is_empty()
                && finding.names().any(|name| waiting.contains(&(finding.rule.id, name.as_ref())));
            if is_waiting { settled.backlog.push(finding) } else { settled.open.push(finding) }
        }
        settled
    }

    /// How many open findings have this severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.open.iter().filter(|finding| finding.severity == severity).count()
    }

    /// `1 error, 0 warnings, 2 notes; 3 accepted; 4 in the backlog`.
    pub fn tally(&self) -> String {
        let open = [Severity::Error, Severity::Warning, Severity::Note]
            .map(|severity| text::count(self.count(severity), &severity.to_string()));
        let quiet = [(self.accepted.len(), "accepted"), (self.backlog.len(), "in the backlog")];
        let quiet = quiet.into_iter().filter(|&(n, _)| n > 0).map(|(n, state)| format!("; {n} {state}"));
        open.join(", ") + &quiet.collect::<String>()
    }

    pub fn extend(&mut self, other: Settled) {
        self.open.extend(other.open);
        self.accepted.extend(other.accepted);
        self.backlog.extend(other.backlog);
        Finding::sort(&mut self.open);
    }

    /// Every finding, whatever has been said of it.
    pub fn into_findings(self) -> Vec<Finding> {
        self.accepted.into_iter().map(|(finding, _)| finding).chain(self.open).chain(self.backlog).collect()
    }
}

/// Acceptances by rule, then by name.
struct Rulings<'a> {
    by_rule: FxHashMap<&'a str, FxHashMap<&'a str, Vec<&'a Acceptance>>>,
    project: Option<&'a Project>,
}

impl<'a> Rulings<'a> {
    fn new(accepted: impl IntoIterator<Item = &'a Acceptance>, project: Option<&'a Project>) -> Rulings<'a> {
        let mut accepted: Vec<&Acceptance> = accepted.into_iter().collect();
        accepted.sort_by_key(|ruling| (ruling.project.as_ref() != project, Reverse(ruling.date)));
        let mut rulings = Rulings { by_rule: FxHashMap::default(), project };
        for ruling in accepted {
            rulings.by_rule.entry(&ruling.rule).or_default().entry(&ruling.name).or_default().push(ruling);
        }
        rulings
    }

    fn under_any_name(&self, finding: &Finding) -> impl Iterator<Item = &'a Acceptance> {
        let by_name = self.by_rule.get(finding.rule.id).into_iter();
        by_name
            .flat_map(|by_name| finding.names().filter_map(|name| by_name.get(name.as_ref())))
            .flatten()
            .copied()
    }

    /// A ruling by 0.1.0 names no project, and so may be about any.
    fn is_own(&self, ruling: &Acceptance) -> bool {
        ruling.project.is_none() || ruling.project.as_ref() == self.project
    }
}
