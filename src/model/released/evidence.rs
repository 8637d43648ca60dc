//! The evidence of a row that does not record who wrote which line: one by 0.1.0 or the Python tool.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::{EvidenceLine, InvocableBy, Marker, Row, Source, SurfaceSeen};
use crate::sys::text;

/// The lines that 0.1.0 kept out of a skill. Most are the Python tool's notes on how it found the pair.
const WITHHELD: [&str; 7] = [
    "discovered: ",
    "discovery cut",
    "seeded rationale: ",
    "resurfaced: ",
    "native description: ",
    "catalogue summary: ",
    "native-surfaces",
];

/// All that follows the surface's name in the first line.
static PRESENCE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = concat!(
        r"^is listed as a [a-z -]+ (on the commands page of the Claude Code docs",
        r"|in (the roster captured from|the skillvet catalogue, last seen in|an inventory extracted from)",
        r" Claude Code ([0-9.]+|of an unstated version))",
        r"(; not in the roster of [0-9.]+, which omits interactive and gated surfaces)?$",
    );
    Regex::new(pattern).expect("the pattern is fixed")
});

/// A line counts as generated only if the whole of it says what the row records elsewhere, so that
/// replacing it loses nothing. Any other may be a person's.
pub fn lines(row: &Row) -> Vec<EvidenceLine> {
    let seen = row.ruled_on.as_ref().and_then(|ruled_on| ruled_on.native.as_ref());
    let description = seen.and_then(|seen| row.evidence.iter().find(|line| quotes(line, seen)));
    let line = |line: &String| EvidenceLine {
        generated: seen.is_some_and(|seen| Some(line) == description || restates(line, row, seen)),
        withheld: WITHHELD.iter().any(|sign| line.contains(sign)),
        text: line.clone(),
    };
    row.evidence.iter().map(line).collect()
}

/// The text that was ruled on is the description, then perhaps an argument hint.
fn quotes(line: &str, seen: &SurfaceSeen) -> bool {
    let label = match seen.source {
        Source::Capture | Source::Imported => "native description: ",
        Source::Catalogue => "catalogue summary: ",
        Source::Docs => "docs description: ",
    };
    line.strip_prefix(label).is_some_and(|quote| text::one_line(&seen.text).starts_with(quote))
}

fn restates(line: &str, row: &Row, seen: &SurfaceSeen) -> bool {
    let has = |marker| row.native.markers.contains(&marker);
    match line {
        "markers: hidden" => has(Marker::Hidden),
        "markers: gated" => has(Marker::Gated),
        "markers: hidden, gated" => has(Marker::Hidden) && has(Marker::Gated),
        "model invocation: enabled" => {
            matches!(seen.invocable_by, InvocableBy::ModelAndUser | InvocableBy::ModelOnly)
        }
        "model invocation: disabled" => has(Marker::ModelInvocationDisabled),
        "model invocation: not known from this inventory" => true,
        _ => {
            line.strip_prefix(&format!("`{}` ", row.native.name)).is_some_and(|rest| PRESENCE.is_match(rest))
        }
    }
}
