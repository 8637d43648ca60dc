//! What a machine's transcripts add to the collision audit: who runs among rivals, and the calls that failed.

use super::outcome::Collisions;
use crate::audit::Settled;
use crate::audit::usage::{self, FailedCall, Tally, Usage, rules};
use crate::model::{Acceptance, Decision, Deferred, Facts, Finding, shell};

/// The most rivals whose use one line gives.
const COMPARED: usize = 6;

impl Collisions {
    /// Adds notes and quotations only, so that no exit code depends on a transcript.
    pub fn add_use(&self, usage: &Usage, findings: &mut Settled) {
        let ruled = findings
            .accepted
            .iter()
            .filter_map(|(finding, ruling)| self.contradicted(finding, ruling, usage));
        let notes = Vec::from_iter(ruled.chain(usage.failed_calls().iter().map(failed_call)));
        for finding in
            findings.open.iter_mut().chain(findings.accepted.iter_mut().map(|(finding, _)| finding))
        {
            let mut sides = self.uses(finding, usage);
            sides.sort_by_key(|(_, tally)| std::cmp::Reverse(tally.runs()));
            sides.truncate(COMPARED);
            if !sides.is_empty() {
                let (earlier, usage) = (finding.quotes.take(), format!("Use: {}.", usage::compared(&sides)));
                let quotes =
                    move || earlier.iter().flat_map(|quotes| quotes.iter().cloned()).chain([usage]).collect();
                finding.quotes = Some(Deferred::new(quotes));
            }
        }
        findings.extend(Settled { open: notes, ..Settled::default() });
    }

    /// Of each member of a group of rivals, in the order in which its finding names them.
    fn uses<'a>(&'a self, finding: &Finding, usage: &Usage) -> Vec<(&'a str, Tally)> {
        let members = self.cluster_of(finding).into_iter().flat_map(|cluster| &cluster.members);
        members.filter_map(|rival| Some((rival.name.as_str(), usage.of_component(&rival.loaded)?))).collect()
    }

    fn contradicted(&self, finding: &Finding, ruling: &Acceptance, usage: &Usage) -> Option<Finding> {
        let sides = self.uses(finding, usage);
        let (&first, others) = sides.split_first()?;
        let busiest = *others.iter().max_by_key(|(_, tally)| tally.runs())?;
        let (preferred, passed_over) = match ruling.decision {
            Decision::PreferThis => (first, busiest),
            Decision::PreferOther | Decision::Superseded => (busiest, first),
            _ => return None,
        };
        let facts = usage::contradiction(preferred, passed_over)?;
        let detail = format!("You ruled `{}` on {}, but {facts}.", ruling.decision, ruling.date);
        let note =
            Finding::new(&rules::CONTRADICTED_BY_USE, &finding.name, Facts::of([ruling.decision]), detail);
        Some(Finding { places: finding.places.clone(), ..note })
    }
}

fn failed_call(failed @ FailedCall { name, cause, .. }: &FailedCall) -> Finding {
    let fix =
        rules::FAILED_CALL.fix.replace("/NAME", &shell::word(&format!("/{}", name.trim_start_matches('/'))));
    Finding::new(&rules::FAILED_CALL, name, Facts::of([cause]), failed.sentence())
        .told_apart_by(cause)
        .fix(fix)
}
