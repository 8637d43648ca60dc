//! The distribution report: both channels, defects first, curation apart, and a verdict.

mod data;
mod explain;
mod prose;

pub use explain::explain;
pub use prose::outcome;

use super::format::Format;
use super::{github, sarif};
use crate::ops::distribution::Audited;
use crate::sys::text;

pub fn render(audited: &Audited, format: Format) -> String {
    match format {
        Format::Text => prose::text(audited),
        Format::Markdown => prose::markdown(audited),
        Format::Json => data::json(audited),
        Format::Sarif => sarif::render(&audited.settled.open, None),
        Format::Github => github::render(&audited.settled.open) + &prose::last_line(audited) + "\n",
    }
}

fn verdict(audited: &Audited) -> String {
    verdict_of(audited.defects(), audited.is_empty())
}

/// `ships as intended`, or `2 defects`.
pub fn verdict_of(defects: usize, is_empty: bool) -> String {
    match defects {
        0 if is_empty => "nothing to audit".to_owned(),
        0 => "ships as intended".to_owned(),
        n => text::count(n, "defect"),
    }
}

fn basis(audited: &Audited) -> &'static str {
    if audited.is_verified() { "verified" } else { "predicted" }
}
