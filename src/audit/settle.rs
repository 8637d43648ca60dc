//! Sorts findings by what people have already said about them.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Acceptance, BacklogEntry, Finding, Severity};

#[derive(Clone, Debug, Default)]
pub struct Settled {
    /// Worst first. One whose facts changed since it was ruled on is open again.
    pub open: Vec<Finding>,
    pub accepted: Vec<(Finding, Acceptance)>,
    /// There before the gate was: shown, but no failure.
    pub backlog: Vec<Finding>,
}

impl Settled {
    pub fn new<'a>(
        mut findings: Vec<Finding>,
        accepted: impl IntoIterator<Item = &'a Acceptance>,
        backlog: impl IntoIterator<Item = &'a BacklogEntry>,
    ) -> Settled {
        let rulings: FxHashMap<(&str, &str), &Acceptance> = accepted
            .into_iter()
            .map(|ruling| ((ruling.rule.as_str(), ruling.name.as_str()), ruling))
            .collect();
        let waiting: FxHashSet<(&str, &str)> =
            backlog.into_iter().map(|entry| (entry.rule.as_str(), entry.name.as_str())).collect();

        Finding::sort(&mut findings);
        let mut settled = Settled::default();
        for mut finding in findings {
            let key = (finding.rule.id, finding.name.as_str());
            match rulings.get(&key) {
                Some(&ruling) if ruling.fingerprint == finding.fingerprint => {
                    settled.accepted.push((finding, ruling.clone()));
                }
                Some(ruling) => {
                    let note = format!(
                        " This was ruled `{}` on {}, and has changed since.",
                        ruling.decision, ruling.date
                    );
                    finding.detail.push_str(&note);
                    settled.open.push(finding);
                }
                None if waiting.contains(&key) => settled.backlog.push(finding),
                None => settled.open.push(finding),
            }
        }
        settled
    }

    /// How many open findings have this severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.open.iter().filter(|finding| finding.severity == severity).count()
    }

    pub fn extend(&mut self, other: Settled) {
        self.open.extend(other.open);
        self.accepted.extend(other.accepted);
        self.backlog.extend(other.backlog);
        Finding::sort(&mut self.open);
    }
}
