//! A marketplace's `renames`, by which the users of a plugin that it no longer lists get its successor.

use super::schema::marketplace::RENAMES;
use crate::repo::manifest::Manifest;

const LONGEST_CHAIN: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Successor<'a> {
    Listed(&'a str),
    Removed,
    /// The chain is a circle, or ends at a name that is not listed.
    Lost,
}

/// `None` for a name that has not been renamed. One value of the wrong shape costs them all.
pub fn successor<'a>(
    marketplace: &'a Manifest,
    old: &str,
    is_listed: impl Fn(&str) -> bool,
) -> Option<Successor<'a>> {
    let renames = &marketplace.value["renames"];
    let first = renames.get(old).filter(|_| RENAMES.check(renames).is_ok())?;
    let mut chain =
        std::iter::successors(Some(first), |name| renames.get(name.as_str()?)).take(LONGEST_CHAIN);
    let last = chain.find(|name| name.as_str().is_none_or(|name| renames.get(name).is_none()));
    Some(match last.map(|name| name.as_str()) {
        Some(None) => Successor::Removed,
        Some(Some(name)) if is_listed(name) => Successor::Listed(name),
        _ => Successor::Lost,
    })
}
