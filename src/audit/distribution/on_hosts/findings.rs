//! The hosts' findings, joined to those that the audit has for the same cause.

use crate::audit::distribution::{Distribution, rules};
use crate::audit::grouping::group_pairs;
use crate::audit::hosts::{self, Occurrence, Trouble};
use crate::host::others::{GapCause, PluginGap, PluginRefusal, RefusalCause};
use crate::model::{Finding, Rule, Severity};

impl Distribution {
    /// Adds the findings about the held hosts. What has a finding already joins it, unless the config
    /// gives either rule a severity, which would then go for both.
    pub(in crate::audit::distribution) fn report_hosts(
        &self,
        is_tuned: &dyn Fn(&Rule) -> bool,
        findings: &mut Vec<Finding>,
    ) {
        if self.held.is_empty() {
            return;
        }
        let known = findings.clone();
        let places = known
            .iter()
            .enumerate()
            .flat_map(|(at, it)| it.places.iter().map(move |place| (place.path.as_path(), at)));
        let by_file = group_pairs(places);
        let same_cause = |one: &Occurrence| {
            let mut candidates = by_file.get(one.place()?.path.as_path())?.iter().copied();
            candidates.find(|&at| {
                has_same_cause(&known[at], one) && !is_tuned(known[at].rule) && !is_tuned(one.rule())
            })
        };
        for finding in findings.iter_mut() {
            if *finding.rule == rules::DUPLICATE_NAME {
                finding.detail += &format!(" Installed that way, {} only that one.", self.held.doing("get"));
            } else if *finding.rule == rules::NAME_UNLIKE_FOLDER {
                finding.detail += &format!(" {} `name`, as the installer does.", self.held.doing("use"));
            }
        }
        hosts::report(&self.occurrences(), &self.held, same_cause, findings);
    }
}

/// Whether one edit ends both `known`, which is at the same file, and what a host objects to.
fn has_same_cause(known: &Finding, one: &Occurrence) -> bool {
    let is = |wanted: &[Rule]| wanted.contains(known.rule);
    match one.trouble {
        Trouble::Refused(refusal) => match &refusal.cause {
            RefusalCause::Flawed(_) => is(&[rules::REJECTED_FRONTMATTER, rules::LOST_FIELDS]),
            RefusalCause::Field(mismatch) if ["name", "description"].contains(&mismatch.key()) => {
                let is_too_long = known.severity != Severity::Note && known.subject.ends_with(mismatch.key());
                is(&[rules::REJECTED_FRONTMATTER]) || is(&[rules::SPEC_LIMIT]) && is_too_long
            }
            _ => false,
        },
        Trouble::SameName { first, .. } => {
            is(&[rules::DUPLICATE_NAME, rules::SHIPPED_TWICE])
                && known.places.iter().any(|it| it.path == first.path)
        }
        Trouble::Gap(PluginGap { plugin: None, .. }) => is(&[rules::MARKETPLACE_REFUSED]),
        Trouble::Gap(PluginGap { plugin: Some(plugin), cause, .. }) => {
            is(&[rules::PLUGIN_REFUSED]) && known.subject == *plugin
                || is(&[rules::DOUBLED_PLUGIN_ROOT]) && *cause == GapCause::Plugin(PluginRefusal::NoFolder)
        }
        _ => false,
    }
}
