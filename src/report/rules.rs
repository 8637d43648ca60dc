//! The manual's pages on rules.

use std::fmt::Write;

use super::style::{self, HEADING, STRONG, paint, paragraph};
use crate::audit::rules;
use crate::model::Rule;

pub fn page(rule: &Rule) -> String {
    let label = paint(style::of(rule.severity), format!("{}[{}]", rule.severity, rule.id));
    let mut out = format!("{label}: {}\n", paint(STRONG, rule.summary));
    let confirmed = rule.confirmed_on.unwrap_or("No outside program: this is skillvet's own rule.");
    for (heading, text) in [("Cause", rule.cause), ("Fix", rule.fix), ("Confirmed on", confirmed)] {
        let _ = write!(out, "\n{}\n{}", paint(HEADING, heading), paragraph(2, text));
    }
    out
}

pub fn list() -> String {
    let width = rules::all().map(|rule| rule.id.len()).max().unwrap_or(0);
    let group = |(title, rules): &(&str, &[&Rule])| {
        let line = |rule: &&Rule| {
            let severity = paint(style::of(rule.severity), format!("{:7}", rule.severity));
            format!("  {:width$}  {severity}  {}\n", rule.id, rule.summary)
        };
        format!("{}\n{}", paint(HEADING, title), rules.iter().map(line).collect::<String>())
    };
    rules::GROUPS.iter().map(group).collect::<Vec<_>>().join("\n")
}

/// `reference/rules.md`.
pub fn markdown() -> String {
    let mut out = String::from(
        "# Rules\n\nEvery finding names one of these rules. `skillvet explain RULE` prints its entry, and\n\
         `skillvet explain --markdown` prints this page. The severity shown is the usual one.\n",
    );
    for (title, rules) in rules::GROUPS {
        let _ = write!(out, "\n## {title}\n");
        for Rule { id, severity, summary, cause, fix, confirmed_on, .. } in *rules {
            let _ = write!(out, "\n### `{id}` ({severity})\n\n{summary}. {cause}\n\nFix: {fix}\n");
            if let Some(program) = confirmed_on {
                let _ = write!(out, "\nConfirmed on {program}.\n");
            }
        }
    }
    out
}
