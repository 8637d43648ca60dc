//! The self-check, run again after every change.

use color_eyre::Result;

use super::audit_tab::{AuditLine, AuditRun, AuditView, Shown};
use crate::audit::self_check::{Reached, SelfCheck};
use crate::model::{Doc, Pair, Phrase, Tone};
use crate::ops::{Audited, Edit, Workspace};
use crate::sys::text;
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::dialogs::Pager;

#[derive(Clone, Default, PartialEq)]
pub struct SelfCheckView;

impl AuditView for SelfCheckView {
    const TITLE: &str = "Check";
    const ACTIONS: &[Action] = &[Action::Open, Action::Regenerate];
    const RUNS_HIDDEN: bool = true;
    type Audit = SelfCheck;

    fn run(&self, workspace: &Workspace) -> Result<Audited<SelfCheck>> {
        crate::ops::self_check::audit(workspace)
    }

    fn lines(run: &AuditRun<SelfCheck>) -> Vec<AuditLine> {
        let mut entries: Vec<_> = run.entries.iter().enumerate().collect();
        entries.sort_by_key(|(_, entry)| entry.finding.severity);
        entries.into_iter().map(AuditLine::of_finding).collect()
    }

    fn detail(run: &AuditRun<SelfCheck>, line: Option<&AuditLine>, cx: &Context) -> Doc {
        match line {
            Some(line) => {
                let mut doc = run.describe(line);
                doc.gap().paragraphs(row_of(run, line).map(|_| cx.key(Action::Open) + " jumps to its row."));
                doc
            }
            None if cx.workspace.store.is_none() => "There is no store to check yet.".into(),
            None => Tone::Good.of("✓ The store, its view and the baked text agree.").into(),
        }
    }

    fn summary(&self, run: &AuditRun<SelfCheck>, cx: &Context) -> Phrase {
        let check = &run.audited.audit;
        let has_store = check.reached != Reached::NoStore;
        let state = if has_store { format!("self-check {}", check.status()) } else { "no store yet".into() };
        let (problems, read) = (text::count(run.entries.len(), "problem"), cx.workspace.fleet.summary());
        Phrase::join([check.tone().of(state), problems.into(), Tone::Dim.of(read)], " · ")
    }

    fn badge(run: &AuditRun<SelfCheck>) -> Option<usize> {
        Some(run.entries.len()).filter(|&count| count > 0)
    }

    fn act(&mut self, action: Action, shown: Option<Shown<SelfCheck>>, cx: &mut Context) -> Result<()> {
        match (action, shown) {
            (Action::Regenerate, _) => cx.propose(Edit::Regenerate)?,
            (Action::Open, Some(Shown { run, line: Some(line) })) => match row_of(run, line) {
                Some(pair) => cx.jump = Some(pair.clone()),
                None => cx.open(Pager::new(&run.entries[line.entries[0]].finding.name, run.describe(line))),
            },
            _ => {}
        }
        Ok(())
    }
}

/// The entries are the check's problems, in their order.
fn row_of<'a>(run: &'a AuditRun<SelfCheck>, line: &AuditLine) -> Option<&'a Pair> {
    run.audited.audit.all().nth(line.entries[0])?.pair.as_ref()
}
