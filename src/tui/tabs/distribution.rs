//! The findings, and below them every skill against the two channels, with the cause beside each gap.

use color_eyre::Result;

use super::findings::{self, Entry, State};
use super::live::Live;
use super::{Offer, Tab};
use crate::audit::Settled;
use crate::audit::distribution::{Distribution, PluginGap, Skill, is_curation, is_defect};
use crate::model::{Decision, Doc, Finding, Phrase, Place, Tone};
use crate::ops::distribution::{Programs, Verification, all_findings};
use crate::ops::{StoreKind, Workspace};
use crate::report::distribution::{outcome, verdict_of};
use crate::sys::text;
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::widgets::{Browse, Item, List, ListRow};

pub fn tab() -> Box<dyn Tab> {
    Box::<Channels>::default()
}

struct Run {
    distribution: Distribution,
    verification: Option<Verification>,
}

impl Run {
    fn of(workspace: &Workspace, verify: bool) -> Result<(Run, Settled)> {
        let distribution = Distribution::predict(&workspace.fleet)?;
        let programs = Programs { skills: None, claude: workspace.settings.claude.clone() };
        let verification = verify.then(|| Verification::run(&programs, &workspace.fleet.root, &distribution));
        let settled = workspace.settle(all_findings(&workspace.fleet, &distribution, verification.as_ref()));
        Ok((Run { distribution, verification }, settled))
    }
}

enum Line {
    Finding(Entry),
    Skill(Skill),
}

impl Line {
    fn entry(&self) -> Option<&Entry> {
        match self {
            Line::Finding(entry) => Some(entry),
            Line::Skill(_) => None,
        }
    }

    /// Its place among the groups, and the group's heading.
    fn section(&self) -> (u8, &'static str) {
        match self {
            Line::Finding(entry) if entry.is_ruled() => (6, "Ruled on"),
            Line::Finding(Entry { finding, .. }) if is_defect(finding) => (0, "Defects"),
            Line::Finding(Entry { finding, .. }) if is_curation(finding) => (1, "Curation"),
            Line::Finding(_) => (2, "Notes"),
            Line::Skill(skill) if skill.aside.is_some() => (5, "Not meant to ship"),
            Line::Skill(skill) if skill.offered() && !skill.loads.is_empty() => (4, "In both: CLI, plugin"),
            Line::Skill(_) => (3, "With a gap: CLI, plugin"),
        }
    }
}

impl Item for Line {
    fn key(&self) -> String {
        match self {
            Line::Finding(entry) => entry.key(),
            Line::Skill(skill) => format!("{} {}", skill.name, text::slashed(&skill.path)),
        }
    }

    fn row(&self) -> ListRow {
        let skill = match self {
            Line::Finding(entry) => return entry.row(),
            Line::Skill(skill) => skill,
        };
        let causes = [skill.fate.brief(), skill.plugin_gap.as_ref().map(PluginGap::brief)];
        let mut causes: Vec<&str> = causes.into_iter().flatten().collect();
        causes.dedup();
        let cause = skill.aside.map_or_else(|| causes.join(", "), |aside| aside.noun().to_owned());
        ListRow {
            left: mark(skill.offered()) + mark(!skill.loads.is_empty()) + &skill.name,
            right: Tone::Dim.of(cause),
        }
    }

    fn group(&self) -> Option<&str> {
        Some(self.section().1)
    }
}

fn mark(arrives: bool) -> Phrase {
    if arrives { Tone::Good.of("✓ ") } else { Tone::Bad.of("✗ ") }
}

#[derive(Default)]
struct Channels {
    live: Live<(Run, Settled)>,
    list: List<Line>,
    run: Option<Run>,
    /// Until the real programs have answered. A later change makes their answer stale.
    verifying: bool,
}

impl Channels {
    fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.list.items().iter().filter_map(Line::entry)
    }

    /// The findings that these lines are, or that name their skills.
    fn concerned<'a>(&'a self, lines: &[&'a Line]) -> Vec<&'a Entry> {
        let concerns = |entry: &&Entry| {
            lines.iter().any(|line| match line {
                Line::Finding(own) => std::ptr::eq(own, *entry),
                Line::Skill(skill) => skill.is_named_in(&entry.finding),
            })
        };
        self.entries().filter(concerns).collect()
    }

    fn selected_entries(&self) -> Vec<&Entry> {
        self.concerned(self.list.selected().as_slice())
    }

    fn accept(&self, cx: &mut Context) {
        let open = self.concerned(&self.list.chosen()).into_iter().filter(|entry| !entry.is_ruled());
        let chosen: Vec<Finding> = open.map(|entry| entry.finding.clone()).collect();
        let mut subject = Doc::new();
        for finding in &chosen {
            subject.gap().append(findings::detail(finding));
        }
        findings::rule(chosen, Decision::Intended, StoreKind::Repository, subject, cx);
    }

    fn describe(&self, skill: &Skill, run: &Run) -> Doc {
        let mut doc = Doc::from(Tone::Ours.of(&skill.name) + " " + Tone::Dim.of(text::slashed(&skill.path)));
        for story in run.distribution.stories(skill) {
            doc.gap().text(mark(story.arrives) + Tone::Heading.of(story.channel));
            for (number, step) in (1..).zip(&story.steps) {
                doc.hanging(Tone::Dim.of(format_args!("{number}. ")), step);
            }
        }
        for entry in self.selected_entries() {
            doc.gap().append(entry.detail());
        }
        doc
    }
}

impl Tab for Channels {
    fn title(&self) -> &'static str {
        "Distribution"
    }

    fn list(&self) -> &dyn Browse {
        &self.list
    }

    fn list_mut(&mut self) -> &mut dyn Browse {
        &mut self.list
    }

    fn refresh(&mut self, cx: &mut Context) {
        let verify = self.verifying;
        let label = if verify { "Running the real installers" } else { "Auditing" };
        if let Some((run, settled)) = self.live.poll(cx, label, move |workspace| Run::of(workspace, verify)) {
            let skills = run.distribution.skills.iter().cloned().map(Line::Skill);
            let mut lines: Vec<Line> =
                Entry::all(settled).into_iter().map(Line::Finding).chain(skills).collect();
            lines.sort_by_key(Line::section);
            self.list.fill(lines);
            self.verifying &= run.verification.is_none();
            self.run = Some(run);
        } else if self.live.has_failed() && self.run.take().is_some() {
            self.list.fill(Vec::new());
        }
    }

    fn detail(&self, cx: &Context) -> Doc {
        let Some(run) = &self.run else {
            return self.live.failure(cx).unwrap_or_else(|| "Reading…".into());
        };
        let mut doc = Doc::new();
        for trial in run.verification.iter().flat_map(|verification| &verification.trials) {
            doc.text(Tone::Strong.of(outcome(trial)));
        }
        doc.gap().append(match self.list.selected() {
            Some(Line::Finding(entry)) => entry.detail(),
            Some(Line::Skill(skill)) => self.describe(skill, run),
            None => "This repository holds no SKILL.md.".into(),
        });
        doc
    }

    fn summary(&self, _cx: &Context) -> Phrase {
        let Some(Run { distribution, verification }) = &self.run else { return Phrase::default() };
        let defects = self.entries().filter(|entry| !entry.is_ruled() && is_defect(&entry.finding)).count();
        let is_empty = distribution.skills.is_empty() && distribution.marketplace.plugins.is_empty();
        let verified = verification.as_ref().is_some_and(|verification| !verification.is_degraded());
        let loaded = distribution.skills.iter().filter(|skill| !skill.loads.is_empty()).count();
        let tone = if defects == 0 { Tone::Good } else { Tone::Bad };
        tone.of(verdict_of(defects, is_empty))
            + Tone::Dim.of(format_args!(
                " ({}) · {}: {} offered by the CLI, {loaded} loaded by plugins",
                if verified { "verified" } else { "predicted" },
                text::count(distribution.skills.len(), "SKILL.md file"),
                distribution.search.offered().len(),
            ))
    }

    fn actions(&self) -> Vec<Action> {
        let decisions = self.offers().into_iter().map(|offer| offer.action);
        let reopen = self.selected_entries().iter().any(|entry| entry.is_ruled()).then_some(Action::Reopen);
        decisions.chain(reopen).chain([Action::Verify, Action::Mark, Action::MarkAll]).collect()
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Result<()> {
        match action {
            Action::Accept => self.accept(cx),
            Action::Verify => {
                self.verifying = true;
                self.live.expire();
            }
            Action::Reopen => {
                if let Some(ruling) = self.selected_entries().into_iter().find_map(Entry::ruling) {
                    findings::reopen(ruling, StoreKind::Repository, cx)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn offers(&self) -> Vec<Offer> {
        let is_open = self.selected_entries().iter().any(|entry| !entry.is_ruled());
        is_open.then(|| findings::offer(Decision::Intended)).into_iter().collect()
    }

    fn place(&self, _cx: &Context) -> Option<Place> {
        match self.list.selected()? {
            Line::Finding(entry) => entry.finding.places.first().cloned(),
            Line::Skill(skill) => Some(Place { path: skill.path.clone(), line: None }),
        }
    }

    fn badge(&self, _cx: &Context) -> Option<usize> {
        let waits = |entry: &&Entry| matches!(entry.state, State::Open) && is_defect(&entry.finding);
        self.run.as_ref().map(|_| self.entries().filter(waits).count())
    }
}
