//! The collision audit of this repository or of what is installed, with the plugins and `--name` a key away.

use std::sync::Arc;

use color_eyre::Result;

use super::audit_tab::{AuditLine, AuditRun, AuditView, Shown};
use super::finding_entry::FindingEntry;
use super::sentence_form;
use crate::audit::collision::{self, Answer, Collisions};
use crate::host::Loadout;
use crate::model::{Doc, Phrase, Scorer, Tone};
use crate::ops::check::Gate;
use crate::ops::{Audited, Workspace, collisions};
use crate::sys::text;
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::dialogs::{Field, FieldId, Form, Pager, Values};

#[derive(Clone, Default, PartialEq)]
pub struct CollisionsView;

impl AuditView for CollisionsView {
    const TITLE: &str = "Collisions";
    const ACTIONS: &[Action] = &[Action::AskName, Action::View];
    const QUESTION: &str = "Do any skills fight over a name or a request?";
    const GATES: &[Gate] = &[Gate::Collisions, Gate::Reading];
    type Audit = Collisions;

    fn run(&self, workspace: &Workspace) -> Result<Audited<Collisions>> {
        let (ranker, _) = workspace.ranker()?;
        collisions::audit(workspace, &workspace.target(), collisions::options(workspace, &ranker))
    }

    fn lines(run: &AuditRun<Collisions>) -> Vec<AuditLine> {
        let is_likely =
            |entry: &FindingEntry| !entry.is_ruled() && collision::is_likely_overlap(&entry.finding);
        let score = |entry: &FindingEntry| run.audited.audit.score_of(&entry.finding);
        let line = |(index, entry): (usize, &FindingEntry)| {
            let (mut line, name) = (AuditLine::of_finding((index, entry)), &entry.finding.name);
            if let Some(start) = line.row.left.as_str().strip_suffix(name.as_str()).map(str::len) {
                line.row.left = line.row.left.slice(0..start) + rivals(name);
            }
            line.action = run.audited.audit.cluster_of(&entry.finding).map(|_| Action::AddSentence);
            if is_likely(entry) {
                line.group = "May compete";
                line.row.right = Tone::Dim.of(format_args!("{:.2}", score(entry)));
            }
            line
        };
        // Likely overlaps can be hundreds, so they follow all else that is open, the closest first.
        let mut entries = Vec::from_iter(run.entries.iter().enumerate());
        let closeness = |entry| if is_likely(entry) { score(entry) } else { f64::INFINITY };
        entries.sort_by(|(_, a), (_, b)| {
            a.is_ruled().cmp(&b.is_ruled()).then(closeness(b).total_cmp(&closeness(a)))
        });
        entries.into_iter().map(line).collect()
    }

    fn caption(&self, run: &AuditRun<Collisions>) -> Phrase {
        Tone::Dim.of(source(&run.audited.audit))
    }

    fn detail(run: &AuditRun<Collisions>, line: Option<&AuditLine>, _: &Context) -> Doc {
        let found = &run.audited.audit;
        let Some(line) = line else {
            return (Tone::Good.of("✓ No findings.\n\n") + what_was_read(found)).into();
        };
        let mut doc = run.describe(line);
        run.entries_of(line).fold(&mut doc, |doc, entry| doc.append(found.rivals(&entry.finding)));
        doc
    }

    fn summary(&self, AuditRun { audited, .. }: &AuditRun<Collisions>, _: &Context) -> Phrase {
        Phrase::from(audited.findings.tally())
            + Tone::Dim.of(format_args!(" · {}", what_was_read(&audited.audit)))
    }

    fn act(&mut self, action: Action, shown: Option<Shown<Collisions>>, cx: &mut Context) -> Result<()> {
        if let (Action::AddSentence, Some(Shown { run, line: Some(line) })) = (action, &shown) {
            run.entries_of(line).for_each(|entry| sentence_form::offer(run, &entry.finding, cx));
        }
        match (action, shown.map(|shown| &shown.run.audited.audit)) {
            (Action::AskName, Some(found)) => cx.open(ask_name(Arc::clone(&found.loadout))),
            (Action::View, Some(found)) if found.loadout.is_repository() => {
                cx.say(cx.key(Action::Source) + " switches to what is installed, plugins included.")
            }
            (Action::View, Some(found)) => {
                let plugins = found.plugins(true);
                let doc =
                    if plugins.is_empty() { "No plugin is installed or enabled.".into() } else { plugins };
                cx.open(Pager::new(Tone::Heading.of("Installed plugins"), doc));
            }
            _ => {}
        }
        Ok(())
    }
}

/// Rivals without their plugins, which would push the second out of the row, unless only those tell them apart.
pub fn rivals(names: &str) -> String {
    let short = names.split(" / ").map(|name| name.split_once(':').map_or(name, |(_, short)| short));
    let short: Vec<&str> = short.collect();
    match text::distinct(short.iter().copied())[..] {
        [_, _, ..] => short.join(" / "),
        _ => names.to_owned(),
    }
}

fn source(found: &Collisions) -> &'static str {
    if found.loadout.is_repository() { "this repository" } else { "installed" }
}

fn what_was_read(found: &Collisions) -> String {
    let compared = if found.scorer == Scorer::Semantic { "meaning" } else { "words" };
    let read = found.emptiness().unwrap_or(&found.loadout.summary);
    format!("{}: {read} · compared by {compared}", source(found))
}

fn ask_name(loadout: Arc<Loadout>) -> Form {
    let field =
        Field::text(FieldId::Name, "").required().hint("A name to give a skill, or one that you typed");
    let answered = move |values: &Values, cx: &mut Context| {
        let answer = Answer::of(values.text(FieldId::Name), &loadout, &cx.workspace.inventory, &[]);
        cx.open(Pager::notice(Tone::Heading.of(&answer.name), answer.doc()));
        Ok(())
    };
    Form::new(Tone::Heading.of("Is this name free?"), vec![field], answered).verb("ask").prompt()
}
