//! The spellings whose meaning an install would change or contest.

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;

use super::installs::BeforeAndAfter;
use crate::audit::collision::options::CollisionOptions;
use crate::audit::collision::wording;
use crate::audit::grouping::group_pairs;
use crate::host::claude::{Claim, Claims};
use crate::host::{LoadStatus, Loaded};
use crate::model::Kind;
use crate::sys::text;

/// Those that cost the user most come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum NameEffect {
    /// A copy lands on an installed skill's folder, and differs from it.
    Overwrites,
    /// The newcomer runs in place of a built-in.
    ReplacesBuiltin,
    /// The newcomer runs in place of something installed, which stays on disk.
    TakesOver,
    /// What runs now goes with what the pack replaces.
    Removed,
    /// The newcomer loses its own name, and does not load.
    Hidden,
    /// The newcomer loads, and this spelling of it stays with another.
    Contested,
    /// Free today, and wanted by several of the pack's own.
    SharedInPack,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct TakenName {
    /// Without the slash.
    pub name: String,
    /// Agents have names of their own, which are never typed.
    pub agent: bool,
    pub effect: NameEffect,
    /// The pack's components that have this spelling.
    pub newcomers: Vec<String>,
    /// What it runs today.
    pub now: Option<NameHolder>,
    pub afterwards: Option<NameHolder>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct NameHolder {
    pub what: String,
    /// Null for a built-in. For a newcomer, its file in the pack.
    path: Option<String>,
}

pub fn taken(install: BeforeAndAfter, options: CollisionOptions) -> Vec<TakenName> {
    let [before, after] = [install.before, install.after]
        .map(|loadout| Claims::new(loadout, &options.inventory.surfaces, options.listed));
    let mut wanted = group_pairs(
        install.newcomers().flat_map(|one| one.names().map(move |name| ((one.is_agent(), name), one))),
    );
    for one in install.before.loaded() {
        one.names().for_each(|name| _ = wanted.entry((one.is_agent(), name)).or_default());
    }
    let replaced = install.before.in_use().filter(|one| install.is_replaced(one));
    let replaced: FxHashSet<_> = replaced.map(|one| (one.is_agent(), one.name.as_str())).collect();

    let describe = |((agent, spelling), newcomers): ((bool, &str), Vec<&Loaded>)| {
        let kind = if agent { Kind::Agent } else { Kind::Skill };
        let (now, afterwards) = (before.runs(kind, spelling), after.runs(kind, spelling));
        let contest =
            NameContest { install, replaced: &replaced, spelling, newcomers: &newcomers, now, afterwards };
        let holder = |claim: Claim, is_newcomer: bool| NameHolder {
            what: match claim.component().filter(|_| is_newcomer) {
                Some(one) => format!("the pack's {} `{}`", one.file.noun(), one.name),
                None => wording::claimant(claim),
            },
            path: claim.component().map(|one| text::slashed(&one.file.path)),
        };
        Some(TakenName {
            effect: contest.effect()?,
            name: spelling.to_owned(),
            agent,
            newcomers: newcomers.iter().map(|one| one.name.clone()).collect(),
            now: now.map(|claim| holder(claim, false)),
            afterwards: afterwards.map(|claim| holder(claim, contest.is_won())),
        })
    };
    let mut taken: Vec<TakenName> = wanted.into_iter().filter_map(describe).collect();
    taken.sort_by_key(|one| one.effect);
    taken
}

/// One spelling, before and after.
struct NameContest<'a> {
    install: BeforeAndAfter<'a>,
    /// The names of what makes way for the pack, each after whether it is an agent's.
    replaced: &'a FxHashSet<(bool, &'a str)>,
    spelling: &'a str,
    newcomers: &'a [&'a Loaded],
    now: Option<Claim<'a>>,
    afterwards: Option<Claim<'a>>,
}

impl NameContest<'_> {
    fn is_won(&self) -> bool {
        self.afterwards.and_then(Claim::component).is_some_and(|one| self.install.is_newcomer(one))
    }

    fn effect(&self) -> Option<NameEffect> {
        let [now, afterwards] = [self.now, self.afterwards].map(|claim| claim.and_then(Claim::component));
        let is_update = |one: &Loaded| self.replaced.contains(&(one.is_agent(), one.name.as_str()));
        let overwrites = |one: &&Loaded| {
            let is_copy = one.plugin.is_none() && one.name == self.spelling;
            is_copy && is_update(one) && !self.install.addition.unchanged.contains(&one.name)
        };
        let is_hidden = |one: &&Loaded| {
            one.name == self.spelling && matches!(one.status, LoadStatus::LostTo(_) | LoadStatus::SwitchedOff)
        };
        let is_same_file = now.map(|one| &one.file.real) == afterwards.map(|one| &one.file.real);
        if self.newcomers.iter().any(overwrites) {
            return Some(NameEffect::Overwrites);
        }
        match (self.is_won(), now) {
            (true, Some(old)) if self.install.is_replaced(old) => None,
            (true, Some(old)) if is_same_file && old.origin.is_loose() => None,
            (true, Some(_)) => Some(NameEffect::TakesOver),
            (true, None) if self.now.is_some() => Some(NameEffect::ReplacesBuiltin),
            (true, None) => (self.newcomers.len() > 1).then_some(NameEffect::SharedInPack),
            (false, Some(_)) if !is_same_file => Some(NameEffect::Removed),
            _ if self.newcomers.iter().all(|one| is_update(one)) => None,
            _ if self.newcomers.iter().any(is_hidden) => Some(NameEffect::Hidden),
            _ => self.afterwards.map(|_| NameEffect::Contested),
        }
    }
}
