//! Findings as GitHub Actions workflow commands.

use crate::model::{Finding, Severity};
use crate::ops::Checkout;
use crate::sys::text;

/// Of each level, a step's first ten become annotations. The others are only lines of its log.
const PER_LEVEL: usize = 10;
/// The runner drops the rest of a message.
const MESSAGE_UNITS: usize = 4096;
const TITLE_UNITS: usize = 255;

/// The most severe come first. Those of one severity stay in their order.
pub fn render(findings: &[Finding], checkout: &Checkout) -> String {
    let mut findings: Vec<&Finding> = findings.iter().collect();
    findings.sort_by_key(|finding| finding.severity);
    let mut lines: String = findings.iter().map(|finding| annotation(finding, checkout)).collect();
    let levels = findings.chunk_by(|a, b| a.severity == b.severity);
    let unshown: usize = levels.map(|level| level.len().saturating_sub(PER_LEVEL)).sum();
    if unshown > 0 {
        let unshown = text::count(unshown, "finding");
        lines += &format!(
            "GitHub annotates {PER_LEVEL} of each level, which leaves {unshown} only in this log.\n"
        );
    }
    lines
}

fn annotation(finding: &Finding, checkout: &Checkout) -> String {
    let level = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let place = finding.places.first().map(|place| (text::slashed(&checkout.shown(&place.path)), place.line));
    let place = place.filter(|(file, _)| !file.is_empty()).map_or_else(String::new, |(file, line)| {
        format!("file={},line={},", property(&file), line.unwrap_or(1).max(1))
    });
    let title = property(&shortened(&format!("{}: {}", finding.rule.id, finding.name), TITLE_UNITS));
    // The fix comes last, so it is what the runner would drop.
    let fix = shortened(&format!("Fix: {}", finding.whole_fix()), MESSAGE_UNITS / 2);
    let detail = shortened(&finding.detail, MESSAGE_UNITS - 1 - fix.encode_utf16().count());
    format!("::{level} {place}title={title}::{}%0A{}\n", data(&detail), data(&fix))
}

/// `raw` as one line of at most `units` UTF-16 units.
fn shortened(raw: &str, units: usize) -> String {
    let line = text::one_line(raw);
    if line.encode_utf16().count() <= units {
        return line;
    }
    let mut used = 0;
    let fits = |c: &char| {
        used += c.len_utf16();
        used < units
    };
    line.chars().take_while(fits).chain(['…']).collect()
}

/// Runs of spaces stay, as a file's name may have them.
fn data(raw: &str) -> String {
    text::printable(raw).replace('%', "%25").replace('\n', "%0A")
}

fn property(raw: &str) -> String {
    data(raw).replace(':', "%3A").replace(',', "%2C")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audit::rules;
    use crate::model::Facts;
    use crate::ops::Audience;

    #[test]
    fn a_long_detail_leaves_room_for_the_fix() {
        let long = "𝄞".repeat(3_000);
        let finding = Finding::new(rules::all().next().unwrap(), &long, Facts::none(), &long).fix("Mend it.");
        let line = render(&[finding], &Checkout::around(&std::env::temp_dir(), Audience::Anyone));
        let (title, message) = line.trim_end().split_once("title=").unwrap().1.split_once("::").unwrap();
        assert!(title.replace("%3A", ":").encode_utf16().count() <= 255);
        assert!(message.replace("%0A", "\n").encode_utf16().count() <= 4096);
        assert!(message.ends_with("𝄞…%0AFix: Mend it."));
    }
}
