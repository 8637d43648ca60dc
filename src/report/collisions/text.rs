use std::fmt::Write;

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::plugins::{self, COLUMNS, Row};
use crate::audit::collision::Answer;
use crate::model::text;
use crate::ops::collisions::Collisions;
use crate::report::findings;
use crate::report::style::{self, CAUTION, DIM, HEADING, STRONG, paint};

pub fn render(report: &Collisions, assets: bool) -> String {
    let mut out = report.answer.as_ref().map(answer).unwrap_or_default();
    out += &findings::text(&report.settled.open);
    let rows = plugins::rows(report);
    if report.answer.is_none() && !rows.is_empty() {
        let _ = writeln!(
            out,
            "{}\n{}{}\n",
            paint(HEADING, "Plugins"),
            table(&rows),
            plugins::drift_tally(report)
        );
        out.extend(rows.iter().filter(|_| assets).map(plugin));
    }
    out += &style::paragraph(0, &format!("Read {}. {}", super::summary(report), super::method(report)));
    out.extend(super::emptiness(report).map(|warning| paint(CAUTION, warning) + "\n"));
    out + &paint(STRONG, findings::tally(&report.settled)) + "\n"
}

fn answer(answer: &Answer) -> String {
    let mut out = paint(STRONG, super::verdict(answer)) + "\n";
    for holder in answer.runs.iter().chain(&answer.others) {
        out += &style::paragraph(2, &format!("{} {}", holder.what, holder.fate));
        out.extend(
            holder
                .path
                .iter()
                .map(|path| format!("    {}\n", paint(DIM, format!("--> {}", text::slashed(path))))),
        );
    }
    out + "\n"
}

fn table(rows: &[Row]) -> String {
    let printable = |row: &Row| row.cells().iter().map(|cell| text::one_line(cell)).collect();
    let lines: Vec<Vec<String>> =
        [COLUMNS.map(str::to_owned).to_vec()].into_iter().chain(rows.iter().map(printable)).collect();
    let widths: Vec<usize> =
        (0..COLUMNS.len()).map(|at| lines.iter().map(|cells| cells[at].width()).max().unwrap_or(0)).collect();
    let line = |(number, cells): (usize, &Vec<String>)| {
        let padded: String = cells
            .iter()
            .zip(&widths)
            .map(|(cell, width)| format!("{cell}{}", " ".repeat(width + 2 - cell.width())))
            .collect();
        paint(if number == 0 { DIM } else { Style::new() }, padded.trim_end()) + "\n"
    };
    lines.iter().enumerate().map(line).collect()
}

fn plugin(row: &Row) -> String {
    let mut out = paint(HEADING, &row.plugin.id) + "\n";
    if !row.plugin.assets.keywords.is_empty() {
        out += &style::paragraph(2, &format!("keywords: {}", row.plugin.assets.keywords.join(", ")));
    }
    for (kind, name, about) in row.assets() {
        let _ = writeln!(out, "  {} {}", paint(DIM, kind), paint(STRONG, name));
        out.extend((!about.is_empty()).then(|| style::paragraph(4, &about)));
    }
    out + "\n"
}
