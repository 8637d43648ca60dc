//! The parts that every report with findings shares.

use std::fmt::Write;

use serde_json::{Map, Value, json};

use super::style::{self, DIM, STRONG, paint};
use crate::audit::Settled;
use crate::model::{Finding, Severity, markdown};
use crate::sys::text;

/// Past this, a reader wants a count; JSON has them all.
const PLACES_SHOWN: usize = 5;

/// Each finding as a block that ends in a blank line.
pub fn text(findings: &[Finding]) -> String {
    let mut out = String::new();
    for finding in findings {
        let label = paint(style::of(finding.severity), format!("{}[{}]", finding.severity, finding.rule.id));
        let _ = writeln!(out, "{label}: {}", paint(STRONG, &finding.name));
        for place in places(finding) {
            let _ = writeln!(out, "  {}", paint(DIM, format!("--> {place}")));
        }
        out += &style::paragraph(2, &finding.detail);
        out += &style::paragraph(2, &format!("fix: {}", finding.fix));
        out.push('\n');
    }
    out
}

/// One list item a finding.
pub fn markdown(findings: &[Finding]) -> String {
    let mut out = String::new();
    for finding in findings {
        let (name, detail) = (markdown::code(&finding.name), markdown::prose(&finding.detail));
        let _ = writeln!(out, "- **{}** `{}` {name}: {detail}", finding.severity, finding.rule.id);
        let places: Vec<String> = places(finding).map(|place| markdown::code(&place)).collect();
        if !places.is_empty() {
            let _ = writeln!(out, "  - Where: {}", places.join(", "));
        }
        let _ = writeln!(out, "  - Fix: {}", markdown::prose(&finding.fix));
    }
    out
}

fn places(finding: &Finding) -> impl Iterator<Item = String> {
    let more = finding.places.len().saturating_sub(PLACES_SHOWN);
    let shown = finding.places.iter().take(PLACES_SHOWN).map(ToString::to_string);
    shown.chain((more > 0).then(|| format!("and {more} more")))
}

pub fn object(finding: &Finding) -> Value {
    let mut object = json!({
        "rule": finding.rule.id,
        "severity": finding.severity,
        "name": finding.name,
        "paths": finding.places.iter().map(|place| text::slashed(&place.path)).collect::<Vec<_>>(),
        "line": finding.places.first().and_then(|place| place.line),
        "detail": finding.detail,
        "fix": finding.fix,
    });
    if let Some(winner) = &finding.winner {
        object["winner"] = json!(winner);
    }
    object
}

/// The keys `findings`, `accepted` and `backlog` of a JSON report.
pub fn members(settled: &Settled) -> Map<String, Value> {
    let accepted = settled.accepted.iter().map(|(finding, ruling)| {
        let mut object = object(finding);
        object["ruling"] =
            json!({ "decision": ruling.decision, "reason": ruling.reason, "date": ruling.date });
        object
    });
    Map::from_iter([
        ("findings".to_owned(), settled.open.iter().map(object).collect()),
        ("accepted".to_owned(), accepted.collect()),
        ("backlog".to_owned(), settled.backlog.iter().map(object).collect()),
    ])
}

/// `1 error, 0 warnings, 2 notes; 3 accepted; 4 in the backlog`.
pub fn tally(settled: &Settled) -> String {
    let open = [Severity::Error, Severity::Warning, Severity::Note]
        .map(|severity| text::count(settled.count(severity), &severity.to_string()));
    let quiet = [(settled.accepted.len(), "accepted"), (settled.backlog.len(), "in the backlog")];
    let quiet = quiet.into_iter().filter(|&(n, _)| n > 0).map(|(n, state)| format!("; {n} {state}"));
    open.join(", ") + &quiet.collect::<String>()
}
