//! The descriptions that would compete after an install, and do not today.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;

use super::installs::BeforeAndAfter;
use crate::audit::collision::options::CollisionOptions;
use crate::audit::collision::{backups, rivals};
use crate::host::{Loaded, Loadout};
use crate::model::Kind;
use crate::rank::RankError;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct NewRival {
    pub newcomer: String,
    /// The newcomer's.
    kind: Kind,
    pub installed: String,
    pub score: f64,
}

/// The pairs with something installed, closest first, and the number of those within the pack.
pub fn new_rivals(
    install: BeforeAndAfter,
    options: CollisionOptions,
) -> Result<(Vec<NewRival>, usize), RankError> {
    // An update that keeps a description brings no rival, even where its score crosses the threshold.
    let wording =
        |one: &Loaded| (one.name.clone(), one.file.document.description(), one.file.document.when_to_use());
    let worded: FxHashSet<_> =
        install.before.loaded().filter(|one| install.is_replaced(one)).map(wording).collect();
    let is_fresh = |one: &Loaded| install.is_newcomer(one) && !worded.contains(&wording(one));
    let today = if worded.is_empty() { Vec::new() } else { competing(install.before, options)? };
    let mut known: FxHashSet<_> = today.iter().map(|&(sides, _)| key(sides)).collect();

    let (mut rivals, mut within) = (Vec::new(), 0);
    for (mut sides, score) in competing(install.after, options)? {
        if !sides.into_iter().any(is_fresh) || !known.insert(key(sides)) {
            continue;
        }
        sides.sort_by_key(|side| Reverse(install.is_newcomer(side)));
        let [newcomer, other] = sides;
        if install.is_newcomer(other) {
            within += 1;
        } else {
            let (kind, installed) = (newcomer.file.kind, other.name.clone());
            rivals.push(NewRival { newcomer: newcomer.name.clone(), kind, installed, score });
        }
    }
    rivals.sort_by(|a, b| b.score.total_cmp(&a.score));
    Ok((rivals, within))
}

/// The pairs that the audit of this loadout would report.
fn competing<'a>(
    loadout: &'a Loadout,
    options: CollisionOptions,
) -> Result<Vec<([&'a Loaded; 2], f64)>, RankError> {
    let groups = rivals::find(loadout, rivals::offered(loadout, &backups::find(loadout)), options)?;
    let pairs = groups.iter().flat_map(|group| {
        group.pairs.iter().map(|pair| ([group.members[pair.a], group.members[pair.b]], pair.score))
    });
    Ok(pairs.filter(|&(_, score)| score >= options.overlap).collect())
}

fn key(sides: [&Loaded; 2]) -> [(bool, &str); 2] {
    let mut names = sides.map(|side| (side.is_agent(), side.name.as_str()));
    names.sort_unstable();
    names
}
