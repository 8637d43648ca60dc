//! Every rule. `explain` and the manual's rule page are made from this table.

use super::{budget, collision, distribution, hosts, overlap, self_check, synergy, usage};
use crate::model::Rule;
use crate::{repo, store};

/// Each group's title and rules.
pub const GROUPS: &[(&str, &[&Rule])] = &[
    ("Reading files", repo::rules::ALL),
    ("Native overlap", overlap::rules::ALL),
    ("The store", store::rules::ALL),
    ("Self-check", self_check::rules::ALL),
    ("Listing budget", budget::rules::ALL),
    ("Collisions", collision::rules::ALL),
    ("Distribution", distribution::rules::ALL),
    ("Other hosts", hosts::rules::ALL),
    ("Synergy", synergy::rules::ALL),
    ("Use on your machine", usage::rules::ALL),
];

pub fn all() -> impl Iterator<Item = &'static Rule> {
    GROUPS.iter().flat_map(|(_, rules)| rules.iter().copied())
}

pub fn find(id: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.id.eq_ignore_ascii_case(id))
}

/// The rule that a person named, or else what to tell them.
pub fn named(id: &str) -> Result<&'static Rule, String> {
    find(id).ok_or_else(|| {
        let ids: Vec<&str> = all().map(|rule| rule.id).collect();
        let hint = match similar::get_close_matches(id, &ids, 1, 0.6).first() {
            Some(near) => format!("did you mean `{near}`?"),
            None => "`skillvet explain` lists them".to_owned(),
        };
        format!("there is no rule `{id}`; {hint}")
    })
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
