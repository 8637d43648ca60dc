//! The collision report. Its Markdown and JSON keep the shape of `skill_collisions.py`'s, and add to it.

mod json;
mod markdown;
pub mod plugins;
mod text;

use std::collections::BTreeSet;

use super::format::Format;
use super::{github, sarif};
use crate::audit::collision::Answer;
use crate::host::loaded::Status;
use crate::model::{Finding, Kind};
use crate::ops::collisions::{Collisions, Subject};
use crate::repo::rules::UNREADABLE_FILE;

/// `assets` adds each plugin's components to the text and the Markdown; JSON always has them.
pub fn render(report: &Collisions, format: Format, assets: bool) -> String {
    match format {
        Format::Text => text::render(report, assets),
        Format::Markdown => markdown::render(report, assets),
        Format::Json => json::render(report),
        Format::Sarif => sarif::render(&report.settled.open, Some(report.scorer)),
        Format::Github => github::render(&report.settled.open),
    }
}

/// What was read, in one phrase.
pub fn summary(report: &Collisions) -> String {
    match &report.subject {
        Subject::Installed(installed) => installed.summary(),
        Subject::Repository(fleet) => fleet.summary(),
    }
}

/// An audit of nothing passes, so it has to say so.
pub fn emptiness(report: &Collisions) -> Option<&'static str> {
    let is_empty = [Kind::Skill, Kind::Agent, Kind::Command].into_iter().all(|kind| count(report, kind) == 0);
    is_empty.then_some("No skill, agent or command was found, so nothing was compared. Check the locations.")
}

/// The answer to `--name` in one sentence.
pub fn verdict(Answer { name, is_free, runs, .. }: &Answer) -> String {
    match runs {
        Some(holder) => format!("`{name}` is taken: `/{name}` runs {}.", holder.what),
        None if *is_free => format!("`{name}` is free: nothing that was read answers to `/{name}`."),
        None => format!("`{name}` is taken by an agent. Typing `/{name}` runs nothing."),
    }
}

/// Whether the counts are only a floor.
fn is_partial(report: &Collisions) -> bool {
    report.settled.open.iter().any(|finding| *finding.rule == UNREADABLE_FILE)
}

fn method(report: &Collisions) -> String {
    format!(
        "Scorer: {}, competing from {}. Built-in names: {}.",
        report.scorer, report.overlap, report.inventory
    )
}

fn count(report: &Collisions, kind: Kind) -> usize {
    match &report.subject {
        Subject::Installed(installed) => installed.count(kind),
        Subject::Repository(fleet) => fleet.count(kind),
    }
}

/// Each `level:source` that held a component.
fn locations(report: &Collisions) -> BTreeSet<String> {
    match &report.subject {
        Subject::Installed(installed) => {
            let read = installed.components.iter().filter(|one| one.status != Status::PluginOff);
            let origins: BTreeSet<_> = read.map(|one| &one.origin).collect();
            origins.iter().map(|origin| format!("{}:{}", origin.level, origin.source)).collect()
        }
        Subject::Repository(fleet) => {
            fleet.plugins.iter().map(|plugin| format!("repository:{}", plugin.name)).collect()
        }
    }
}

/// The open findings in the script's order.
fn by_rule(report: &Collisions) -> Vec<&Finding> {
    let mut findings: Vec<&Finding> = report.settled.open.iter().collect();
    findings.sort_by_key(|finding| (finding.rule.id, &finding.name));
    findings
}

fn winner(finding: &Finding) -> &str {
    finding.winner.as_deref().unwrap_or("n/a")
}
