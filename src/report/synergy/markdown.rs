use std::fmt::Write;

use jiff::civil::Date;

use super::{Pairing, Report, depth};
use crate::audit::synergy::Pair;
use crate::audit::synergy::record::{ENTRIES_SEEN, PLUGINS_SEEN};
use crate::model::Place;
use crate::model::markdown::{cell, code, prose};
use crate::ops::synergy::{Registry, Scan, Sorted, Transplants};
use crate::report::findings;

pub fn markdown(report: &Report) -> String {
    format!("# Synergy\n\n{}", body(report))
}

/// A scan as it is saved: the whole report, and what there was, for the next scan to compare with.
pub fn record(scan: &Scan, sorted: Sorted, transplants: &Transplants, date: Date) -> String {
    let listed =
        |names: Vec<&String>| names.into_iter().map(|name| format!(" {}", code(name))).collect::<String>();
    let mut seen = format!("- {PLUGINS_SEEN}{}\n", listed(scan.plugins.iter().collect()));
    if let Registry::Run { entries, .. } = &scan.registry {
        let _ = writeln!(seen, "- {ENTRIES_SEEN}{}", listed(entries.iter().collect()));
    }
    let report = Report { pairing: Pairing::Run(scan, sorted), transplants, top: usize::MAX };
    format!("# Synergy scan, {date}\n\n{}{seen}", body(&report))
}

fn body(report: &Report) -> String {
    let paragraphs = |lines: Vec<String>| lines.iter().map(|line| prose(line) + "\n\n").collect::<String>();
    let mut out = paragraphs(report.preamble());
    if let Pairing::Run(_, sorted) = &report.pairing {
        out += "## Pairs\n\n";
        out += &table(report.shown());
        out += &paragraphs(report.remarks());
        let kept = report.kept();
        if !kept.is_empty() {
            let notes: String = kept.iter().filter_map(|pair| Some(pair.note()? + "\n")).collect();
            let _ = write!(out, "## Kept\n\n{}{notes}", table(&kept));
        }
        let (tally, open) = (findings::tally(&sorted.findings), findings::markdown(&sorted.findings.open));
        let _ = write!(out, "## Findings\n\n{tally}.\n\n{open}{}", if open.is_empty() { "" } else { "\n" });
    }
    out += &transplants(report.transplants);
    if !report.news().is_empty() {
        let _ = write!(out, "## What is new\n\n{}", paragraphs(report.news()));
    }
    out
}

fn table(pairs: &[&Pair]) -> String {
    if pairs.is_empty() {
        return String::new();
    }
    let code = |raw: &str| code(raw).replace('|', "\\|");
    let mut out = String::from("| # | Pair | Grade | Basis | Evidence |\n|---|---|---|---|---|\n");
    for (index, pair) in pairs.iter().enumerate() {
        let basis: Vec<String> = [&pair.summary]
            .into_iter()
            .chain(&pair.avoid)
            .map(|line| prose(line).replace('|', "\\|"))
            .collect();
        let cited = pair
            .evidence
            .iter()
            .map(|one| format!("{} \"{}\"", code(&one.place.to_string()), cell(&one.quote)));
        let (a, b, cited) = (code(&pair.a.name), code(&pair.b.name), cited.collect::<Vec<_>>().join("<br>"));
        let _ = writeln!(
            out,
            "| {} | {a} ↔ {b} | {} | {} | {cited} |",
            index + 1,
            pair.grade,
            basis.join("<br>")
        );
    }
    out + "\n"
}

fn transplants(transplants: &Transplants) -> String {
    let mut out = format!("## Across projects\n\nTransplants: {}\n\n", transplants.status());
    for track in &transplants.tracks {
        let _ = write!(out, "{}\n\n", prose(&depth(track)));
    }
    let quoted = |place: &Place, quote: &str| format!("{} \"{}\"", code(&place.to_string()), prose(quote));
    for one in &transplants.pairs {
        let (from, to) = (code(&one.from.track), code(&one.to.track));
        let _ = writeln!(out, "- {from} → {to}: **{}**, for {}", one.mechanism, one.mechanism.problem());
        let _ = writeln!(out, "  - Mechanism: {}", quoted(&one.from.place, &one.from.quote));
        let _ = write!(out, "  - Problem: {}\n\n", quoted(&one.to.place, &one.to.quote));
    }
    out
}
