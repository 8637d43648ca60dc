//! The result of `check`.

use std::fmt::Write;

use serde_json::{Value, json};

use super::style::{self, BAD, DIM, GOOD, HEADING, paint};
use super::{Format, findings, github, inventory, json, sarif};
use crate::audit::Settled;
use crate::model::{Finding, Kind, markdown, text};
use crate::ops::Workspace;
use crate::ops::check::{Audit, Check};

pub fn render(workspace: &Workspace, check: &Check, format: Format) -> String {
    match format {
        Format::Text => as_text(workspace, check),
        Format::Markdown => as_markdown(workspace, check),
        Format::Json => as_json(workspace, check),
        Format::Sarif => sarif::render(&check.all().open, Some(check.scorer)),
        Format::Github => {
            let annotations: String = check
                .audits
                .iter()
                .map(|(audit, settled)| github::render(listed(workspace, *audit, settled)))
                .collect();
            format!("{annotations}{}\n{}\n", text::one_line(&what_was_read(workspace, check)), verdict(check))
        }
    }
}

/// With no store the candidates are only counted: `report` is the place to read them.
fn listed<'a>(workspace: &Workspace, audit: Audit, settled: &'a Settled) -> &'a [Finding] {
    if audit == Audit::Overlap && workspace.store.is_none() { &[] } else { &settled.open }
}

fn as_text(workspace: &Workspace, check: &Check) -> String {
    let mut out = String::new();
    for (audit, settled) in &check.audits {
        let listed = listed(workspace, *audit, settled);
        if !listed.is_empty() {
            let _ = write!(out, "{}\n\n{}", paint(HEADING, audit), findings::text(listed));
        }
    }
    out += &style::paragraph(0, &what_was_read(workspace, check));
    for (audit, settled) in &check.audits {
        let _ = writeln!(out, "  {:14}{}", audit.to_string(), paint(DIM, tally(workspace, *audit, settled)));
    }
    out + &paint(if check.failures() == 0 { GOOD } else { BAD }, verdict(check)) + "\n"
}

fn as_markdown(workspace: &Workspace, check: &Check) -> String {
    let mut out = format!(
        "# skillvet check\n\n**{}**\n\n{}\n",
        verdict(check),
        markdown::prose(&what_was_read(workspace, check))
    );
    for (audit, settled) in &check.audits {
        let list = findings::markdown(listed(workspace, *audit, settled));
        let gap = if list.is_empty() { "" } else { "\n" };
        let _ = write!(out, "\n## {audit}\n\n{}\n{gap}{list}", tally(workspace, *audit, settled));
    }
    out
}

fn as_json(workspace: &Workspace, check: &Check) -> String {
    let fleet = &workspace.fleet;
    let audits = check.audits.iter().map(|(audit, settled)| {
        let failing = settled.open.iter().filter(|finding| audit.fails_on(finding)).count();
        json!({ "audit": audit, "open": settled.open.len(), "failing": failing })
    });
    let mut document = json!({
        "schema": 1,
        "status": if check.failures() == 0 { "ok" } else { "failed" },
        "failures": check.failures(),
        "scorer": check.scorer,
        "threshold": workspace.settings.gate.threshold,
        "inventory": inventory::described(&workspace.inventory),
        "store_present": workspace.store.is_some(),
        "read": { "skills": fleet.count(Kind::Skill), "agents": fleet.count(Kind::Agent), "commands": fleet.count(Kind::Command), "plugins": fleet.plugins.len() },
        "audits": audits.collect::<Value>(),
    });
    for (key, value) in findings::members(&check.all()) {
        document[key] = value;
    }
    json::pretty(document)
}

fn what_was_read(workspace: &Workspace, check: &Check) -> String {
    let (fleet, native) = (workspace.fleet.summary(), inventory::described(&workspace.inventory));
    format!("Checked {fleet} against {native}, with the {} scorer.", check.scorer)
}

fn tally(workspace: &Workspace, audit: Audit, settled: &Settled) -> String {
    match audit {
        Audit::SelfCheck if workspace.store.is_none() && settled.open.is_empty() => {
            "not run: there is no store".to_owned()
        }
        Audit::Overlap if workspace.store.is_none() => {
            format!(
                "{}, not gated until `skillvet init --backlog` makes a store",
                text::count(settled.open.len(), "candidate")
            )
        }
        _ => findings::tally(settled),
    }
}

fn verdict(check: &Check) -> String {
    match check.failures() {
        0 => "CHECK ok".to_owned(),
        failures => format!("CHECK failed: {} to rule on or fix", text::count(failures, "finding")),
    }
}
