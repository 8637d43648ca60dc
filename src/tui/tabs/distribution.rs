//! The findings, and below them a grid of every skill against the channels and the hosts.

use std::path::Path;

use color_eyre::Result;
use rustc_hash::FxHashMap;

use super::audit_tab::{AuditLine, AuditRun, AuditView, Shown};
use crate::audit::distribution::{Arrival, Distribution, ReportPart};
use crate::model::{Doc, Hosts, Phrase, Place, Tone};
use crate::ops::check::Gate;
use crate::ops::distribution::{self, Programs};
use crate::ops::{Audited, Workspace};
use crate::sys::text;
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::widgets::ListRow;

/// In the order of the list. The first three are indexed by `ReportPart`.
const GROUPS: [&str; 7] = [
    "Defects",
    "Left out: is that meant?",
    "Notes",
    "Not everywhere",
    "Everywhere",
    "Not meant to ship",
    "Ruled on",
];

/// The two channels, then the hosts. Each cell is as wide as its title.
const COLUMNS: &str = "npx plugin Codex Copilot Gemini OpenCode";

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
        distribution::audit(workspace, &workspace.settings.hosts, self.verifying.then_some(&programs))
    }

    fn ran(&mut self) {
        self.verifying = false;
    }

    fn lines(run: &AuditRun<Distribution>) -> Vec<AuditLine> {
        let found = &run.audited.audit;
        let cures = found.cures(&Hosts::all());
        let mut by_file: FxHashMap<&Path, Vec<usize>> = FxHashMap::default();
        let mut lines = Vec::new();
        for (index, entry) in run.entries.iter().enumerate() {
            entry.finding.places.iter().for_each(|place| by_file.entry(&place.path).or_default().push(index));
            let group = if entry.is_ruled() {
                entry.heading()
            } else {
                GROUPS[ReportPart::of(&entry.finding) as usize]
            };
            let action = (!cures.for_findings([&entry.finding]).is_empty()).then_some(Action::Fix);
            lines.push(AuditLine { group, action, ..AuditLine::of_finding((index, entry)) });
        }
        for (index, skill) in found.skills.iter().enumerate() {
            let mut entries = by_file.remove(skill.path.as_path()).unwrap_or_default();
            entries.dedup();
            let cells = found.cells(index);
            let [.., with_gap, everywhere, excluded, _] = GROUPS;
            let group = match skill.exclusion {
                Some(_) => excluded,
                None if cells.iter().all(|cell| matches!(cell, Arrival::Arrives | Arrival::Unused)) => {
                    everywhere
                }
                None => with_gap,
            };
            let cause = if cells[..2].contains(&Arrival::Missing) { skill.brief() } else { String::new() };
            lines.push(AuditLine {
                key: format!("{} {}", skill.name, text::slashed(&skill.path)),
                row: ListRow {
                    left: Phrase::from(&skill.name) + "  " + Tone::Dim.of(cause),
                    right: marks(cells),
                },
                group,
                subject: Some(index),
                place: Some(Place { path: skill.path.clone(), line: None }),
                entries,
                columns: COLUMNS,
                action: (!cures.for_file(&skill.path).is_empty()).then_some(Action::Fix),
            });
        }
        lines.sort_by_key(|line| GROUPS.iter().position(|group| *group == line.group));
        lines
    }

    fn detail(run: &AuditRun<Distribution>, line: Option<&AuditLine>, _: &Context) -> Doc {
        let (found, mut doc) = (&run.audited.audit, Doc::new());
        doc.paragraphs(found.trials.iter().flatten().map(|trial| Tone::Strong.of(trial.outcome()))).gap();
        let skill = line.and_then(|line| line.subject).map(|index| found.cell_stories(index));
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

    fn act(&mut self, action: Action, shown: Option<Shown<Distribution>>, cx: &mut Context) -> Result<()> {
        self.verifying |= action == Action::Verify;
        if let (Action::Fix, Some(Shown { run, line: Some(line) })) = (action, shown) {
            let found = &run.audited.audit;
            let all = found.cures(&Hosts::all());
            let cures = match line.subject {
                Some(row) => all.for_file(&found.skills[row].path),
                None => all.for_findings(run.entries_of(line).map(|entry| &entry.finding)),
            };
            let fixing = distribution::fix::prepare(&cx.workspace, found, &cures);
            match &fixing.remarks[..] {
                [why, ..] if fixing.prepared.plan.is_empty() => cx.say(why),
                all => cx.review(fixing.prepared, std::mem::take(Doc::new().paragraphs(all)), |_| Ok(())),
            }
        }
        Ok(())
    }
}

fn marks(cells: &[Arrival]) -> Phrase {
    let mark = |(cell, title): (&Arrival, &str)| {
        let (tone, sign) = cell.mark();
        tone.of(format_args!("{sign:^width$}", width = title.len()))
    };
    Phrase::join(cells.iter().zip(COLUMNS.split(' ')).map(mark), " ")
}
