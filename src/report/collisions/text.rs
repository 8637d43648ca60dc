use std::fmt::Write;

use anstyle::Style;

use super::plugins::{self, Row};
use crate::audit::collision::Answer;
use crate::ops::collisions::Collisions;
use crate::report::findings;
use crate::report::style::{self, CAUTION, DIM, HEADING, STRONG, paint};
use crate::sys::text;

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
    let styles = [DIM].into_iter().chain(std::iter::repeat(Style::new()));
    styles.zip(plugins::table(rows)).map(|(style, line)| paint(style, line) + "\n").collect()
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
