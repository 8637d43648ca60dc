//! Every rule, one file an audit. `explain` and the manual's rule page are made from this table.

pub mod budget;
pub mod collision;
pub mod distribution;
pub mod fleet;
pub mod overlap;
pub mod self_check;
pub mod synergy;

use super::Rule;

/// Each audit's title and rules.
pub const GROUPS: &[(&str, &[&Rule])] = &[
    ("Reading files", fleet::ALL),
    ("Native overlap", overlap::ALL),
    ("Self-check", self_check::ALL),
    ("Listing budget", budget::ALL),
    ("Collisions", collision::ALL),
    ("Distribution", distribution::ALL),
    ("Synergy", synergy::ALL),
];

pub fn all() -> impl Iterator<Item = &'static Rule> {
    GROUPS.iter().flat_map(|(_, rules)| rules.iter().copied())
}

pub fn find(id: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.id.eq_ignore_ascii_case(id))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_has_its_own_id_and_a_whole_page() {
        for rule in all() {
            assert_eq!(all().filter(|other| other.id == rule.id).count(), 1, "{}", rule.id);
            assert!([rule.summary, rule.cause, rule.fix].iter().all(|text| !text.is_empty()), "{}", rule.id);
        }
    }
}
