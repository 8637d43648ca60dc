//! How one finding speaks of all the files that share its cause.

use crate::audit::distribution::delivery::Delivery;
use crate::model::{Facts, Finding, Rule};
use crate::sys::text;

pub fn count_of(skills: &[&Delivery]) -> String {
    text::count(skills.len(), "skill")
}

pub fn names_of(skills: &[&Delivery]) -> String {
    text::quoted(skills.iter().map(|skill| &skill.name))
}

/// The facts of a finding on which a ruling lasts while it is about the same files.
pub fn files_of(skills: &[&Delivery]) -> Facts {
    Facts::of(skills.iter().map(|skill| text::slashed(&skill.path)))
}

/// A finding on `skills`, at the `name` of each.
pub fn about(rule: &'static Rule, name: impl Into<String>, detail: String, skills: &[&Delivery]) -> Finding {
    at_field(Finding::new(rule, name, files_of(skills), detail), skills, "name")
}

/// Adds the files of `skills` to a finding's places, each at its frontmatter `key`.
pub fn at_field(finding: Finding, skills: &[&Delivery], key: &str) -> Finding {
    skills.iter().fold(finding, |finding, skill| finding.at(&skill.path, skill.line_of(key)))
}

/// `` `brew` `` for one skill, and `4 skills` for more.
pub fn name_or_count(skills: &[&Delivery]) -> String {
    if skills.len() == 1 { names_of(skills) } else { count_of(skills) }
}
