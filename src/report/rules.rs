//! What `skillvet explain` prints: one rule, the list of all, or the manual's page on them.

use crate::audit::rules;
use crate::model::{Doc, Phrase, Rule, Tone};

pub fn page(rule: &Rule) -> Doc {
    let label = Tone::from(rule.severity).of(format_args!("{}[{}]", rule.severity, rule.id));
    let mut doc = Doc::from(label + ": " + Tone::Strong.of(rule.summary));
    explain(rule, doc.gap());
    doc
}

fn explain(rule: &Rule, doc: &mut Doc) {
    let confirmed = rule.confirmed_on.unwrap_or("No outside program: this is skillvet's own rule.");
    doc.field("Cause", rule.cause).field("Fix", rule.fix).field("Confirmed on", confirmed);
}

pub fn list() -> Doc {
    let (mut doc, width) = (Doc::new(), rules::all().map(|rule| rule.id.len()).max().unwrap_or(0));
    for (title, rules) in rules::GROUPS {
        doc.heading(*title);
        for Rule { id, severity, summary, .. } in *rules {
            let severity = Tone::from(*severity).of(format_args!("{severity:7}"));
            doc.line(Phrase::from(format!("  {id:width$}  ")) + severity + "  " + *summary);
        }
    }
    doc
}

/// `reference/rules.md`.
pub fn manual() -> Doc {
    let mut doc = Doc::titled("Rules");
    doc.text("Every finding names one of these rules. `skillvet explain RULE` prints its entry, and `skillvet explain --markdown` prints this page. The severity shown is the usual one.");
    for (title, rules) in rules::GROUPS {
        doc.heading(*title);
        for rule in *rules {
            doc.subheading(format!("`{}` ({})", rule.id, rule.severity));
            explain(rule, doc.text(format!("{}.", rule.summary)));
        }
    }
    doc
}
