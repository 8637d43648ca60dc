//! The result of `check`.

use crate::report::json;
use std::fmt::Write;

use serde_json::{Value, json};

use super::format::Format;
use super::style::{self, BAD, DIM, GOOD, HEADING, STRONG, paint};
use super::{findings, github, inventory, sarif};
use crate::audit::Settled;
use crate::model::{Finding, Kind, Version, markdown};
use crate::ops::Workspace;
use crate::ops::check::{Audit, Check, Upgrade};
use crate::sys::text;

/// `to_backlog` is the command that moves this run's findings to the backlog.
pub fn render(workspace: &Workspace, check: &Check, to_backlog: &str, format: Format) -> String {
    let upgrade = check.upgrade(workspace);
    let advice = upgrade.map(|upgrade| upgrade_advice(upgrade, to_backlog)).unwrap_or_default();
    match format {
        Format::Text => as_text(workspace, check, &advice),
        Format::Markdown => {
            let advice =
                upgrade.map(|upgrade| format!("\n{} {}\n", upgraded(upgrade), markdown::code(to_backlog)));
            as_markdown(workspace, check, &advice.unwrap_or_default())
        }
        Format::Json => {
            let upgrade = upgrade.map(|Upgrade { settled_by, findings }| {
                json!({ "settled_by": settled_by, "version": Version::of_skillvet(), "findings": findings, "command": to_backlog })
            });
            as_json(workspace, check, upgrade.into())
        }
        Format::Sarif => sarif::render(&check.all().open, Some(check.scorer)),
        Format::Github => {
            let annotations: String = check
                .audits
                .iter()
                .map(|(audit, settled)| github::render(listed(workspace, *audit, settled)))
                .collect();
            format!(
                "{annotations}{}\n{advice}{}\n",
                text::one_line(&what_was_read(workspace, check)),
                verdict(check)
            )
        }
    }
}

/// The command has a line to itself, for pasting.
pub fn upgrade_advice(upgrade: Upgrade, to_backlog: &str) -> String {
    format!("{}  {}\n", style::paragraph(0, &upgraded(upgrade)), paint(STRONG, to_backlog))
}

fn upgraded(Upgrade { settled_by, findings }: Upgrade) -> String {
    format!(
        "This store dates from {}, and {} may find more. To move {} to the backlog for later, run:",
        settled_by.map_or("an older skillvet".to_owned(), |older| format!("an older skillvet ({older})")),
        Version::of_skillvet(),
        text::count(findings, "finding"),
    )
}

/// With no store the candidates are only counted: `report` is the place to read them.
fn listed<'a>(workspace: &Workspace, audit: Audit, settled: &'a Settled) -> &'a [Finding] {
    if audit == Audit::Overlap && workspace.store.is_none() { &[] } else { &settled.open }
}

fn as_text(workspace: &Workspace, check: &Check, advice: &str) -> String {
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
    out + advice + &paint(if check.failures() == 0 { GOOD } else { BAD }, verdict(check)) + "\n"
}

fn as_markdown(workspace: &Workspace, check: &Check, advice: &str) -> String {
    let mut out = format!(
        "# skillvet check\n\n**{}**\n\n{}\n{advice}",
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

fn as_json(workspace: &Workspace, check: &Check, upgrade: Value) -> String {
    let fleet = &workspace.fleet;
    let audits = check.audits.iter().map(|(audit, settled)| {
        json!({ "audit": audit, "open": settled.open.len(), "failing": audit.failures(settled) })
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
        "upgrade": upgrade,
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
