use std::fmt::Write;

use super::{Pairing, Report, depth};
use crate::audit::synergy::{Grade, Pair};
use crate::model::Place;
use crate::report::findings;
use crate::report::style::{CAUTION, DIM, GOOD, HEADING, NAME, paint, paragraph};
use crate::sys::text;

const INDENT: usize = 10;

pub fn text(report: &Report) -> String {
    let lines = |lines: Vec<String>| lines.iter().map(|line| paragraph(0, line)).collect::<String>();
    let heading = |title: &str| paint(HEADING, title) + "\n";
    let mut sections = vec![lines(report.preamble())];
    if !report.shown().is_empty() {
        let rows = report.shown().iter().enumerate().map(|(index, pair)| row(index + 1, pair));
        sections.push(heading("Pairs") + &rows.collect::<Vec<_>>().join("\n"));
    }
    sections.push(lines(report.remarks()));
    let notes: Vec<String> = report.kept().iter().filter_map(|pair| pair.note()).collect();
    if !notes.is_empty() {
        sections.push(heading("Notes on kept pairs, ready to paste") + &text::printable(&notes.join("\n")));
    }
    if let Pairing::Run(_, sorted) = &report.pairing {
        let (open, tally) = (findings::text(&sorted.findings.open), findings::tally(&sorted.findings));
        sections.push(format!("{}{open}{tally}\n", heading("Findings")));
    }
    sections.push(heading("Across projects") + &transplants(report));
    if !report.news().is_empty() {
        sections.push(heading("What is new") + &lines(report.news()));
    }
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
}

fn row(rank: usize, pair: &Pair) -> String {
    let grade = paint(
        if pair.grade == Grade::Risky { CAUTION } else { GOOD },
        format!("{:<3}", pair.grade.to_string()),
    );
    let mut out =
        format!("{rank:>3}  {grade}  {} → {}\n", paint(NAME, &pair.a.name), paint(NAME, &pair.b.name));
    out += &paragraph(INDENT, &pair.summary);
    for evidence in &pair.evidence {
        out += &citation(INDENT, &format!(" ({})", evidence.basis), &evidence.place, &evidence.quote);
    }
    for side in [&pair.a, &pair.b].into_iter().filter(|side| !side.copies.is_empty()) {
        out += &paragraph(INDENT, &format!("copies of {}: {}", side.name, side.copies.join(", ")));
    }
    out + &pair.avoid.iter().map(|avoid| paragraph(INDENT, &format!("avoid: {avoid}"))).collect::<String>()
}

fn citation(indent: usize, label: &str, place: &Place, quote: &str) -> String {
    let place = paint(DIM, format!("--> {place}{label}"));
    format!("{:indent$}{place}\n{}", "", paragraph(indent + 4, &format!("\"{quote}\"")))
}

fn transplants(report: &Report) -> String {
    let mut out = format!("Transplants: {}\n", report.transplants.status());
    for track in &report.transplants.tracks {
        out += &paragraph(2, &depth(track));
    }
    for one in &report.transplants.pairs {
        let (from, to) = (paint(NAME, &one.from.track), paint(NAME, &one.to.track));
        let _ = writeln!(out, "\n  {from} → {to}: {}, for {}", one.mechanism, one.mechanism.problem());
        out += &citation(4, " (mechanism)", &one.from.place, &one.from.quote);
        out += &citation(4, " (problem)", &one.to.place, &one.to.quote);
    }
    out
}
