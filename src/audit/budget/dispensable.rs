//! Finds what the owner of a machine might turn off, and which descriptions the model would then see again.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::measure::Budget;
use super::saving::{Saving, SavingGround};
use crate::audit::grouping::group;
use crate::audit::texts;
use crate::audit::usage::{Tally, Usage};
use crate::host::claude::Plugin;
use crate::host::claude::listing::{self, Fate, ListingEntry};
use crate::host::{Level, Loaded, Loadout};
use crate::rank::{Jobs, RankError, Ranker};
use crate::sys::text::{self, count};

/// Fewer chances than this say nothing of a skill that never ran: it may be new.
const CONVERSATIONS: usize = 3;
/// What has run this often earns its room, however much that is.
const HABIT: usize = 3;
/// The share of the budget from which one skill is costly, and one plugin.
const COSTLY_SKILL: f64 = 0.02;
const COSTLY_PLUGIN: f64 = 0.1;
/// The score from which two descriptions are much the same.
const SAME_JOB: f64 = 0.75;
/// Each takes a fitting of the whole listing.
const MOST: usize = 50;

pub struct SavingsInput<'a> {
    pub loadout: &'a Loadout,
    pub usage: Option<&'a Usage>,
    /// By a component's name, what a private ruling prefers to it.
    pub passed_over: FxHashMap<String, String>,
}

impl Budget {
    /// Fills in `savings`.
    pub fn find_savings(&mut self, input: &SavingsInput) -> Result<(), RankError> {
        self.savings = find(self, input)?;
        Ok(())
    }
}

/// The best grounds first, then the largest.
fn find(budget: &Budget, input: &SavingsInput) -> Result<Vec<Saving>, RankError> {
    let listed = budget.entries.iter().filter(|entry| entry.file.is_some());
    let sizes = listed.map(|entry| ((false, entry.name.as_str()), budget.cost(entry)));
    let sizes: FxHashMap<_, _> =
        sizes.chain(budget.agents.iter().map(|it| ((true, it.name.as_str()), it.size))).collect();
    let size = |one: &Loaded| sizes.get(&(one.is_agent(), one.name.as_str())).copied().unwrap_or(0);
    let covers = covers(&Vec::from_iter(input.loadout.loaded().filter(|one| size(one) > 0)), input)?;
    let switch = |one: &&Loaded| match one.plugin {
        Some(plugin) => Some(input.loadout.plugins[plugin].id.clone()),
        None => (!one.is_agent() && one.origin.level != Level::Managed).then(|| one.name.clone()),
    };
    let saving = |(name, members): (String, Vec<&Loaded>)| {
        let plugin = members[0].plugin.map(|index| &input.loadout.plugins[index]);
        let frees: usize = members.iter().map(|one| size(one)).sum();
        let tallies: Option<Vec<Tally>> = members.iter().map(|one| input.usage?.of_component(one)).collect();
        let listed = Vec::from_iter(members.iter().copied().filter(|one| size(one) > 0));
        let (grounds, mut reasons): (Vec<_>, Vec<_>) = [
            (SavingGround::Covered, covered(&listed, &covers)),
            (SavingGround::Unused, tallies.as_deref().and_then(unused)),
            (SavingGround::Costly, costly(frees, plugin, tallies.as_deref(), budget)),
        ]
        .into_iter()
        .filter_map(|(ground, reason)| Some((ground, reason?)))
        .unzip();
        reasons.extend(plugin.and_then(unseen_work));
        let members = members.into_iter().cloned().collect();
        (frees > 0 && !grounds.is_empty()).then_some(Saving {
            name,
            grounds,
            reasons,
            frees,
            restores: Vec::new(),
            members,
        })
    };
    let mut savings = Vec::from_iter(group(input.loadout.loaded(), switch).into_iter().filter_map(saving));
    savings.sort_by_key(|saving| (saving.grounds[0], Reverse(saving.frees)));
    savings.truncate(MOST);
    savings.iter_mut().for_each(|saving| saving.restores = restored(budget, &saving.members));
    Ok(savings)
}

/// By name, a sentence on what else does a component's job. Of two that are alike, the one that runs less yields.
fn covers<'a>(listed: &[&'a Loaded], input: &SavingsInput) -> Result<FxHashMap<&'a str, String>, RankError> {
    let ruled = |one: &&'a Loaded| {
        Some((
            one.name.as_str(),
            format!("You prefer {} to `{}`.", input.passed_over.get(&one.name)?, one.name),
        ))
    };
    let mut covers: FxHashMap<&str, String> = listed.iter().filter_map(ruled).collect();
    let text = |one: &&Loaded| texts::of_description("", one.short_name(), &one.file.document);
    let runs = |one: &Loaded| input.usage.and_then(|usage| usage.of_component(one)).map_or(0, Tally::runs);
    for pair in Ranker::lexical().similar(&Vec::from_iter(listed.iter().map(text)), SAME_JOB)? {
        let [a, b] = [pair.a, pair.b].map(|index| listed[index]);
        // A skill by itself is easier to give up than a plugin.
        let standing = |one: &Loaded| (runs(one), one.plugin.is_some());
        let (stays, goes) = if standing(b) > standing(a) { (b, a) } else { (a, b) };
        let is_one_switch = a.plugin.is_some() && a.plugin == b.plugin;
        if pair.jobs == Jobs::Same
            && a.is_agent() == b.is_agent()
            && !is_one_switch
            && !covers.contains_key(stays.name.as_str())
        {
            covers.entry(&goes.name).or_insert_with(|| {
                format!("`{}` has much the same description as `{}`.", goes.name, stays.name)
            });
        }
    }
    Ok(covers)
}

fn covered(listed: &[&Loaded], covers: &FxHashMap<&str, String>) -> Option<String> {
    const QUOTED: usize = 3;
    let each: Vec<&str> =
        listed.iter().map(|one| covers.get(one.name.as_str()).map(String::as_str)).collect::<Option<_>>()?;
    let rest = each.len().checked_sub(QUOTED + 1).map(|_| " Its others are covered too.");
    Some(each[..each.len().min(QUOTED)].join(" ") + rest.unwrap_or_default())
}

fn unused(tallies: &[Tally]) -> Option<String> {
    let offered = tallies.iter().map(|tally| tally.offered).max()?;
    let mut reason = match tallies {
        _ if offered < CONVERSATIONS || tallies.iter().any(|tally| tally.runs() > 0) => return None,
        [_] => format!("It never ran in the {offered} conversations that offered it."),
        _ => format!("Nothing of it ran in the {offered} conversations that offered it."),
    };
    if tallies.iter().all(|tally| tally.name_only == tally.offered) {
        reason += " In none of them did the model see a description of it.";
    }
    Some(reason)
}

fn costly(
    frees: usize,
    plugin: Option<&Plugin>,
    tallies: Option<&[Tally]>,
    budget: &Budget,
) -> Option<String> {
    let share = frees as f64 / budget.limits.budget() as f64;
    let runs = tallies.map(|tallies| tallies.iter().map(|tally| tally.runs()).sum::<usize>());
    let used = match runs {
        None => ", and its use is unknown".to_owned(),
        Some(0) => String::new(),
        Some(runs) => format!(", for {}", count(runs, "run")),
    };
    let is_large = share >= if plugin.is_some() { COSTLY_PLUGIN } else { COSTLY_SKILL };
    (is_large && runs < Some(HABIT))
        .then(|| format!("It asks for {:.0}% of the listing's budget{used}.", share * 100.0))
}

/// Transcripts do not count what a hook or a server does.
fn unseen_work(Plugin { assets, .. }: &Plugin) -> Option<String> {
    let parts = text::counts([(assets.hooks.len(), "hook"), (assets.servers.len(), "MCP server")]);
    (!parts.is_empty()).then(|| format!("It also has {}, whose use is not counted.", text::list(parts)))
}

/// The entries that would get their descriptions back without `gone`.
fn restored(budget: &Budget, gone: &[Loaded]) -> Vec<String> {
    if budget.overflow() == 0 {
        return Vec::new();
    }
    let names: FxHashSet<&str> =
        gone.iter().filter(|one| !one.is_agent()).map(|one| one.name.as_str()).collect();
    let (rest, before): (Vec<ListingEntry>, Vec<Fate>) = budget
        .with_fates()
        .filter(|(entry, _)| !names.contains(entry.name.as_str()))
        .map(|(entry, fate)| (entry.clone(), fate))
        .unzip();
    let after = listing::fit(&rest, &budget.limits, |entry| entry.length);
    let is_back = |&at: &usize| rest[at].is_dropped(before[at]) && !rest[at].is_dropped(after[at]);
    (0..rest.len()).filter(is_back).map(|at| rest[at].name.clone()).collect()
}
