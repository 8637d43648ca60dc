//! The self-check's result. As text it keeps the Python tool's streams, prefixes and summary lines.

use crate::report::json;
use serde_json::{Value, json};

use super::format::Format;
use super::style::{self, BAD, CAUTION, DIM, GOOD, paint};
use super::{findings, github, sarif};
use crate::audit::Settled;
use crate::audit::self_check::Status;
use crate::model::{Finding, Scorer, markdown};
use crate::ops::upkeep::{Checkup, Reached};
use crate::sys::text;

/// What goes to stdout. As text, that leaves out the `diagnostics`.
pub fn render(checkup: &Checkup, format: Format) -> String {
    match format {
        Format::Text => results(checkup),
        Format::Markdown => as_markdown(checkup),
        Format::Json => as_json(checkup),
        Format::Sarif => sarif::render(&checkup.check.findings(), scorer(checkup)),
        Format::Github => {
            github::render(&checkup.check.findings())
                + &summary(checkup).map_or_else(String::new, |it| it + "\n")
        }
    }
}

/// For stderr: what was read, then each problem on one line with its fix on the next.
pub fn diagnostics(checkup: &Checkup) -> String {
    let read = what_was_read(checkup).map(|read| paint(DIM, read) + "\n");
    let problems = checkup.check.problems.iter().map(|problem| &problem.finding);
    let lines = problems.map(|it| entry(&paint(style::of(it.severity), format!("{}:", it.severity)), it));
    read.into_iter().chain(lines).collect()
}

fn results(checkup: &Checkup) -> String {
    let label = paint(CAUTION, "advisory:");
    let advisories = checkup.check.advisories.iter().map(|advisory| entry(&label, &advisory.finding));
    let colour = match checkup.status() {
        Status::Ok => GOOD,
        Status::Degraded => CAUTION,
        Status::Broken => BAD,
    };
    advisories.chain(summary(checkup).map(|summary| paint(colour, summary) + "\n")).collect()
}

fn entry(label: &str, finding: &Finding) -> String {
    let place = finding.places.first().map_or_else(String::new, |place| format!("{place}: "));
    let said = text::one_line(&format!("{place}{}: {}", finding.name, finding.detail));
    let rule = paint(DIM, format!("[{}]", finding.rule.id));
    format!("{label} {said} {rule}\n{}", style::paragraph(2, &format!("fix: {}", finding.fix)))
}

fn summary(checkup: &Checkup) -> Option<String> {
    let (store, errors) = (text::one_line(&text::slashed(&checkup.store)), checkup.errors());
    Some(match (checkup.reached, checkup.status()) {
        (Reached::NotJson, _) => return None,
        (Reached::NoStore, Status::Broken) => {
            format!("SELF-CHECK broken: {errors} problem(s), 0 row(s) checked")
        }
        (Reached::NoStore, _) => format!("degraded: no store at {store}; `skillvet init` creates one"),
        (Reached::Invalid(problems), _) => format!("SELF-CHECK broken: {problems} problem(s) in {store}"),
        (Reached::Rows(rows), Status::Ok) => format!("SELF-CHECK ok: {rows} row(s) checked"),
        (Reached::Rows(rows), Status::Degraded) => {
            format!(
                "SELF-CHECK degraded: {} advisory(ies), {rows} row(s) checked",
                checkup.check.advisories.len()
            )
        }
        (Reached::Rows(rows), Status::Broken) => {
            format!("SELF-CHECK broken: {errors} problem(s), {rows} row(s) checked")
        }
    })
}

fn scorer(checkup: &Checkup) -> Option<Scorer> {
    checkup.gate.as_ref().map(|&(_, scorer)| scorer)
}

fn what_was_read(checkup: &Checkup) -> Option<String> {
    let version = checkup.version.map_or_else(String::new, |version| format!("; Claude Code {version}"));
    let gate = checkup.gate.as_ref().map_or_else(String::new, |(gate, scorer)| {
        format!("; {scorer} scorer; {} in the backlog", gate.backlog.len())
    });
    Some(format!("read {}{version}{gate}", checkup.read.as_ref()?))
}

fn as_markdown(checkup: &Checkup) -> String {
    let lines = summary(checkup).into_iter().chain(what_was_read(checkup));
    let head: String = lines.map(|line| format!("\n{}\n", markdown::prose(&line))).collect();
    let list = findings::markdown(&checkup.check.findings());
    format!("# Self-check\n{head}{}{list}", if list.is_empty() { "" } else { "\n" })
}

fn as_json(checkup: &Checkup) -> String {
    let quiet = checkup.gate.as_ref().map(|(gate, _)| gate.clone()).unwrap_or_default();
    let mut report = findings::members(&Settled { open: checkup.check.findings(), ..quiet });
    let rows = if let Reached::Rows(rows) = checkup.reached { Some(rows) } else { None };
    let members = [
        ("schema", json!(1)),
        ("status", json!(checkup.status())),
        ("store", json!(text::slashed(&checkup.store))),
        ("store_present", json!(checkup.reached != Reached::NoStore)),
        ("rows_checked", json!(rows)),
        ("problems", json!(checkup.errors())),
        ("advisories", json!(checkup.check.advisories.len())),
        ("cli_version", json!(checkup.version)),
        ("read", json!(checkup.read)),
        ("scorer", json!(scorer(checkup))),
    ];
    report.extend(members.map(|(key, value)| (key.to_owned(), value)));
    json::pretty(Value::Object(report))
}
