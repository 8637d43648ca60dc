//! The findings, and below them every skill against the two channels, with the cause beside each gap.

use std::path::Path;

use color_eyre::Result;
use rustc_hash::FxHashMap;

use super::audit_tab::{AuditLine, AuditRun, AuditView, Shown};
use crate::audit::distribution::{Distribution, ReportPart};
use crate::model::{Channel, Doc, Phrase, Place, Tone};
use crate::ops::check::Gate;
use crate::ops::distribution::{self, Programs};
use crate::ops::{Audited, Workspace};
use crate::sys::text;
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::widgets::ListRow;

/// In the order of the list.
const GROUPS: [&str; 7] = [
    "Defects",
    "Left out: is that meant?",
    "Notes",
    "Missing from one (npx skills, plugin)",
    "In both (npx skills, plugin)",
    "Not meant to ship",
    "Ruled on",
];

#[derive(Clone, Default, PartialEq)]
pub struct DistributionView {
    /// Until the real programs have answered. A later change makes their answer stale.
    verifying: bool,
}

impl AuditView for DistributionView {
    const TITLE: &str = "Distribution";
    const ACTIONS: &[Action] = &[Action::Verify];
    const QUESTION: &str = "Does every skill reach those who install it?";
    const GATES: &[Gate] = &[Gate::Distribution];
    type Audit = Distribution;

    fn run(&self, workspace: &Workspace) -> Result<Audited<Distribution>> {
        let programs = Programs { skills: None, claude: workspace.settings.claude.clone() };
        distribution::audit(workspace, self.verifying.then_some(&programs))
    }

    fn ran(&mut self) {
        self.verifying = false;
    }

    fn lines(run: &AuditRun<Distribution>) -> Vec<AuditLine> {
        let mut by_file: FxHashMap<&Path, Vec<usize>> = FxHashMap::default();
        let mut lines = Vec::new();
        for (index, entry) in run.entries.iter().enumerate() {
            entry.finding.places.iter().for_each(|place| by_file.entry(&place.path).or_default().push(index));
            let group = if entry.is_ruled() {
                entry.heading()
            } else {
                GROUPS[ReportPart::of(&entry.finding) as usize]
            };
            lines.push(AuditLine { group, ..AuditLine::of_finding((index, entry)) });
        }
        let shipping = &run.audited.audit.shipping;
        let mark = |arrives: bool, channel| match arrives {
            true => Tone::Good.of("✓ "),
            false if shipping.rules_out(channel) => Tone::Dim.of("- "),
            false => Tone::Bad.of("✗ "),
        };
        for (index, skill) in run.audited.audit.skills.iter().enumerate() {
            let mut entries = by_file.remove(skill.path.as_path()).unwrap_or_default();
            entries.dedup();
            let [.., with_gap, in_both, excluded, _] = GROUPS;
            lines.push(AuditLine {
                key: format!("{} {}", skill.name, text::slashed(&skill.path)),
                row: ListRow {
                    left: mark(skill.offered(), Channel::Installer)
                        + mark(!skill.loads.is_empty(), Channel::Plugins)
                        + &skill.name,
                    right: Tone::Dim.of(skill.brief()),
                },
                group: match skill.exclusion {
                    Some(_) => excluded,
                    None if skill.offered() && !skill.loads.is_empty() => in_both,
                    None => with_gap,
                },
                subject: Some(index),
                place: Some(Place { path: skill.path.clone(), line: None }),
                entries,
            });
        }
        lines.sort_by_key(|line| GROUPS.iter().position(|group| *group == line.group));
        lines
    }

    fn detail(run: &AuditRun<Distribution>, line: Option<&AuditLine>, _: &Context) -> Doc {
        let (found, mut doc) = (&run.audited.audit, Doc::new());
        doc.paragraphs(found.trials.iter().flatten().map(|trial| Tone::Strong.of(trial.outcome()))).gap();
        let skill = line.and_then(|line| line.subject).map(|index| found.explain(&found.skills[index]));
        doc.append(skill.unwrap_or_default()).gap();
        let findings = line.map(|line| run.describe(line));
        doc.append(findings.unwrap_or_else(|| "This repository holds no SKILL.md.".into()));
        doc
    }

    fn summary(&self, run: &AuditRun<Distribution>, _: &Context) -> Phrase {
        let found = &run.audited.audit;
        let open = run.entries.iter().filter(|entry| !entry.is_ruled());
        let defects = open.filter(|entry| ReportPart::of(&entry.finding) == ReportPart::Defects).count();
        let offered = found.skills.iter().filter(|skill| skill.offered()).count();
        let loaded = found.skills.iter().filter(|skill| !skill.loads.is_empty()).count();
        let (basis, files) = (found.basis(), text::count(found.skills.len(), "SKILL.md file"));
        let counts = format!("{files}: {offered} offered by npx skills, {loaded} loaded by plugins");
        found.verdict(defects) + Tone::Dim.of(format_args!(" ({basis}) · {counts}"))
    }

    fn act(&mut self, action: Action, _: Option<Shown<Distribution>>, _: &mut Context) -> Result<()> {
        self.verifying |= action == Action::Verify;
        Ok(())
    }
}
