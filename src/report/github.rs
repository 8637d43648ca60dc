//! Findings as GitHub Actions workflow commands.

use crate::model::{Finding, Severity};
use crate::sys::text;

pub fn render(findings: &[Finding]) -> String {
    findings.iter().map(annotation).collect()
}

fn annotation(finding: &Finding) -> String {
    let level = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let place = finding.places.first().map_or_else(String::new, |place| {
        format!("file={},line={},", property(&text::slashed(&place.path)), place.line.unwrap_or(1))
    });
    let title = property(&format!("{}: {}", finding.rule.id, finding.name));
    format!(
        "::{level} {place}title={title}::{}%0AFix: {}\n",
        data(&finding.detail),
        data(&finding.whole_fix())
    )
}

fn data(raw: &str) -> String {
    text::one_line(raw).replace('%', "%25")
}

fn property(raw: &str) -> String {
    data(raw).replace(':', "%3A").replace(',', "%2C")
}
