//! The collision audit of this repository or of what is installed, with the plugins and `--name` a key away.

use std::sync::Arc;

use color_eyre::Result;

use crate::audit::collision::{self, Answer, Cluster, Natives, rules};
use crate::host::claude::locations::Locations;
use crate::model::{Decision, Doc, Finding, Phrase, Tone};
use crate::ops::collisions::{self, Collisions, Subject};
use crate::ops::{Workspace, ranking};
use crate::rank;
use crate::report::collisions as report;
use crate::report::collisions::plugins;
use crate::sys::text;
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::dialogs::{Field, FieldId, Form, Pager, Values};
use crate::tui::tabs::Tab;
use crate::tui::tabs::findings::{Audit, Audited, Findings};

/// A generated fleet can put thousands in one cluster, and the pane is laid out on every frame.
const MEMBERS_SHOWN: usize = 12;
const BETWEEN_COMPONENTS: &[Decision] = &[
    Decision::PreferOther,
    Decision::PreferThis,
    Decision::Complementary,
    Decision::Superseded,
    Decision::Defer,
    Decision::Dismissed,
];

#[derive(Clone, Default, PartialEq)]
struct Options {
    /// Whether the other source than the usual one is shown.
    switched: bool,
}

pub fn tab() -> Box<dyn Tab> {
    Box::new(Findings::<Options>::default())
}

impl Audit for Options {
    const TITLE: &str = "Collisions";
    const ACTIONS: &[Action] = &[Action::Source, Action::AskName, Action::View];
    type Extra = Collisions;

    fn run(&self, workspace: &Workspace) -> Result<Audited<Collisions>> {
        let Workspace { settings, fleet, inventory, .. } = workspace;
        // Whoever ships nothing came to ask about what they have installed.
        let ships = fleet.components.iter().any(|component| !component.path.starts_with(".claude"));
        let (subject, source) = if ships == self.switched {
            let locations = Locations::of_user(&settings.folders.home, &settings.repo);
            (Subject::installed(&locations)?, "installed")
        } else {
            (Subject::Repository(Arc::clone(fleet)), "this repository")
        };
        let (ranker, _) = ranking::ranker(settings, settings.ranking.scorer)?;
        let mut found = Collisions::run(settings, subject, collisions::basis(settings, inventory, &ranker))?;
        let read = report::emptiness(&found).map_or_else(|| report::summary(&found), str::to_owned);
        let read = format!("{source}: {read} · {} scorer", found.scorer);
        Ok(Audited {
            read,
            settled: std::mem::take(&mut found.settled),
            store_kind: found.store_kind.clone(),
            extra: found,
        })
    }

    fn decisions(&self, finding: &Finding) -> &'static [Decision] {
        if *finding.rule == rules::DESCRIPTION_OVERLAP { BETWEEN_COMPONENTS } else { &[Decision::Intended] }
    }

    fn describe(&self, finding: &Finding, found: &Collisions, doc: &mut Doc) {
        let is_its = |cluster: &&Cluster| {
            *finding.rule == rules::DESCRIPTION_OVERLAP && cluster.name == finding.subject
        };
        if let Some(cluster) = found.clusters.iter().find(is_its) {
            members(cluster, doc);
        }
    }

    fn act(
        &mut self,
        action: Action,
        _: Option<&Finding>,
        found: Option<&Collisions>,
        cx: &mut Context,
    ) -> Result<()> {
        match (action, found) {
            (Action::Source, _) => self.switched = !self.switched,
            (Action::AskName, Some(found)) => cx.open(ask_name(found.subject.clone())),
            (Action::View, Some(found @ Collisions { subject: Subject::Installed(_), .. })) => {
                cx.open(Pager::new(Tone::Heading.of("Installed plugins"), matrix(found)));
            }
            (Action::View, Some(_)) => {
                cx.say(cx.key(Action::Source) + " switches to what is installed, plugins included.")
            }
            _ => {}
        }
        Ok(())
    }
}

fn members(cluster: &Cluster, doc: &mut Doc) {
    for member in cluster.members.iter().take(MEMBERS_SHOWN) {
        let shared = rank::highlight(&member.description, &cluster.words);
        doc.heading(&member.name).text(Phrase::marked(&member.description, &shared, Tone::Shared));
        if let Some(sentence) = &member.boundary {
            doc.hanging(Tone::Added.of("+ "), Tone::Added.of(sentence));
        }
    }
    if let Some(more @ 1..) = cluster.members.len().checked_sub(MEMBERS_SHOWN) {
        doc.gap().text(Tone::Dim.of(format_args!("and {more} more")));
    }
}

fn ask_name(subject: Subject) -> Form {
    let field =
        Field::text(FieldId::Name, "").required().hint("A name to give a skill, or one that you typed");
    let answered = move |values: &Values, cx: &mut Context| {
        let natives = Natives { inventory: &cx.workspace.inventory, earlier: None, listed: &[] };
        let answer = subject.answer(values.text(FieldId::Name), natives);
        cx.open(Pager::notice(Tone::Heading.of(&answer.name), holders(&answer)));
        Ok(())
    };
    Form::new(Tone::Heading.of("Is this name free?"), vec![field], answered).verb("ask").prompt()
}

fn holders(answer: &Answer) -> Doc {
    let tone = if answer.is_free { Tone::Good } else { Tone::Strong };
    let mut doc = Doc::from(tone.of(report::verdict(answer)));
    for holder in answer.runs.iter().chain(&answer.others) {
        let path = holder.path.as_ref().map(|path| format!("\n{}", text::slashed(path))).unwrap_or_default();
        doc.gap().bullet(Phrase::from(format!("{} {}", holder.what, holder.fate)) + Tone::Dim.of(path));
    }
    doc
}

/// The table, then each plugin with all that it ships.
fn matrix(found: &Collisions) -> Doc {
    let rows = plugins::rows(found);
    if rows.is_empty() {
        return "No plugin is installed or enabled.".into();
    }
    let mut doc = Doc::new();
    for (number, line) in plugins::table(&rows).into_iter().enumerate() {
        doc.line(if number == 0 { Tone::Dim } else { Tone::Plain }.of(line));
    }
    doc.gap().text(plugins::drift_tally(found));
    for row in &rows {
        doc.heading(&row.plugin.id).field("State", collision::explain_state(row.plugin));
        let drift = row.drift.map(|drift| format!("{}: {}", drift.label(), collision::explain_drift(drift)));
        doc.field("Drift", drift.unwrap_or_default())
            .field("Keywords", row.plugin.assets.keywords.join(", "));
        for (kind, name, about) in row.assets() {
            doc.field(&kind, Tone::Strong.of(name) + " " + about);
        }
    }
    doc
}
