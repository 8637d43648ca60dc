//! Finds the descriptions that compete, and groups them so that one contested request is one group.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::backups::Backup;
use super::certainty::{Bar, Certainty, is_undescribed};
use super::cliques::Cliques;
use super::wrapper::wraps;
use super::{CollisionOptions, boundary};
use crate::audit::texts;
use crate::bake;
use crate::host::{Level, LoadStatus, Loaded, Loadout};
use crate::rank::{self, Jobs, RankError, Similar, Text};

/// A pair that scores this share of what starts a group may still be in one.
const NEAR_MISS: f64 = 0.85;
const WORDS_SHOWN: usize = 6;
/// Finding a pair's words takes reading both texts again, so only a group's closest pairs are asked.
const PAIRS_ASKED: usize = 3;

/// Components that compete for one request.
pub struct Group<'a> {
    /// In the loadout's order.
    pub members: Vec<&'a Loaded>,
    /// Best first, as indices into `members`. Every member is in one.
    pub pairs: Vec<Similar>,
    /// The words that most of the closest pairs share.
    pub words: Vec<String>,
    pub certainty: Certainty,
}

/// The components that the model may be offered, less the backups.
pub fn offered<'a>(loadout: &'a Loadout, backups: &[Backup]) -> impl Iterator<Item = &'a Loaded> {
    let is_restricted = |one: &Loaded| one.is_loose_skill() && loadout.settings.restricts(&one.name);
    let is_offered = |one: &Loaded| match one.status {
        // The repository's own `.claude` hides it from the maintainer, not from those who install it.
        LoadStatus::LostTo(winner) => {
            (one.origin.level, loadout.components[winner].origin.level) == (Level::Repository, Level::Project)
        }
        status => status.is_in_play(),
    };
    loadout
        .components
        .iter()
        .filter(|&one| backups.iter().all(|backup| !std::ptr::eq(backup.copy, one)))
        .filter(move |one| is_offered(one) && !is_restricted(one))
}

/// Agents compete with agents; skills and commands with each other, where the model may invoke them.
pub fn find<'a>(
    loadout: &Loadout,
    components: impl Iterator<Item = &'a Loaded>,
    options: CollisionOptions,
) -> Result<Vec<Group<'a>>, RankError> {
    let offered = components.filter(|one| one.is_agent() || one.file.document.model_invocable());
    let (agents, skills): (Vec<&Loaded>, Vec<&Loaded>) = offered.partition(|one| one.is_agent());
    let mut groups = Vec::new();
    for competitors in [skills, agents].map(Competitors::new) {
        let bar = Bar::new(options.overlap, loadout, competitors.sides.len());
        groups.extend(competitors.groups(bar, options)?);
    }
    Ok(groups)
}

struct Competitors<'a> {
    /// One for each different description.
    sides: Vec<&'a Loaded>,
    texts: Vec<Text>,
    /// For each side, the others that have its description.
    twins: Vec<Vec<&'a Loaded>>,
}

impl<'a> Competitors<'a> {
    fn new(all: Vec<&'a Loaded>) -> Competitors<'a> {
        let text = |side: &&Loaded| {
            let plugin = side.plugin.map_or("", |_| &side.origin.source);
            texts::of_description(plugin, own_name(side), &side.file.document)
        };
        let all = without_copies(all);
        let texts: Vec<Text> = all.par_iter().map(text).collect();
        let mut competitors = Competitors { sides: Vec::new(), texts: Vec::new(), twins: Vec::new() };
        let mut places = FxHashMap::default();
        for (side, text) in std::iter::zip(all, texts) {
            if text.description.is_empty() || !rank::takes_requests(&text.description) {
                continue;
            }
            let place = *places.entry(text.description.clone()).or_insert(competitors.sides.len());
            match competitors.sides.get(place) {
                Some(first) if compete(first, side) => competitors.twins[place].push(side),
                Some(_) => {}
                None => {
                    competitors.sides.push(side);
                    competitors.texts.push(text);
                    competitors.twins.push(Vec::new());
                }
            }
        }
        competitors
    }

    /// Those with one description, then the clear groups, then the likely ones.
    fn groups(&self, bar: Bar, options: CollisionOptions) -> Result<Vec<Group<'a>>, RankError> {
        let pairs = options.ranker.similar(&self.texts, options.overlap * NEAR_MISS)?;
        let pairs: Vec<_> =
            pairs.into_par_iter().filter(|pair| compete(self.sides[pair.a], self.sides[pair.b])).collect();
        let is_close = |pair: &&Similar| {
            pair.score >= options.overlap && bar.admits(self.sides[pair.a], self.sides[pair.b], pair.score)
        };
        let close = Vec::from_iter(pairs.iter().filter(is_close).copied());
        let mut cliques = Cliques::default();
        let clear_groups = cliques.draw(
            &close,
            |pair| pair.jobs == Jobs::Same && pair.score >= bar.clear,
            |links| {
                let mean = links.iter().map(|link| link.score).sum::<f64>() / links.len() as f64;
                mean >= bar.clear * NEAR_MISS && links.iter().any(|link| link.jobs == Jobs::Same)
            },
        );
        let competes = |pair: &Similar| pair.score >= options.overlap;
        let likely_groups = cliques.draw(&pairs, competes, |links| links.iter().any(competes));

        let mut groups =
            Vec::from_iter((0..self.sides.len()).filter_map(|side| self.twins_of(side, options)));
        for (drawn, certainty) in [(clear_groups, Certainty::Clear), (likely_groups, Certainty::Likely)] {
            groups.par_extend(drawn.par_iter().map(|pairs| self.group(pairs, certainty, options)));
        }
        Ok(groups)
    }

    fn twins_of(&self, side: usize, options: CollisionOptions) -> Option<Group<'a>> {
        let (twins, text) = (&self.twins[side], &self.texts[side]);
        let with_earlier = |b: usize| {
            (0..b.min(Similar::MOST_PARTNERS)).map(move |a| Similar { a, b, score: 1.0, jobs: Jobs::Same })
        };
        (!twins.is_empty()).then(|| Group {
            members: [&[self.sides[side]], twins.as_slice()].concat(),
            pairs: (1..=twins.len()).flat_map(with_earlier).collect(),
            words: options.ranker.why(text, text).words.into_iter().take(WORDS_SHOWN).collect(),
            certainty: if is_undescribed(self.sides[side]) { Certainty::Likely } else { Certainty::Clear },
        })
    }

    /// `pairs` are best first.
    fn group(&self, pairs: &[Similar], certainty: Certainty, options: CollisionOptions) -> Group<'a> {
        let mut indices: Vec<usize> = pairs.iter().flat_map(|pair| [pair.a, pair.b]).collect();
        indices.sort_unstable();
        indices.dedup();
        let place = |index| indices.partition_point(|&other| other < index);
        Group {
            members: indices.iter().map(|&index| self.sides[index]).collect(),
            pairs: pairs.iter().map(|&pair| Similar { a: place(pair.a), b: place(pair.b), ..pair }).collect(),
            words: self.shared_words(pairs, options),
            certainty,
        }
    }

    fn shared_words(&self, pairs: &[Similar], options: CollisionOptions) -> Vec<String> {
        let mut words: Vec<(String, usize)> = Vec::new();
        let why = |pair: &Similar| options.ranker.why(&self.texts[pair.a], &self.texts[pair.b]).words;
        for word in pairs.iter().take(PAIRS_ASKED).flat_map(why) {
            match words.iter_mut().find(|(known, _)| *known == word) {
                Some((_, count)) => *count += 1,
                None => words.push((word, 1)),
            }
        }
        words.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        words.into_iter().take(WORDS_SHOWN).map(|(word, _)| word).collect()
    }
}

/// Of several copies of one component, the first stands for all: the rules on names report those.
/// A repository's loose copy stands back for the one that a plugin ships.
fn without_copies(mut sides: Vec<&Loaded>) -> Vec<&Loaded> {
    let description = |side: &Loaded| bake::strip(&side.file.document.description()).into_owned();
    let is_loose = |side: &Loaded| side.origin.level == Level::Repository;
    let shipped: FxHashSet<_> =
        sides.iter().filter(|side| !is_loose(side)).map(|side| description(side)).collect();
    let (mut files, mut contents) = (FxHashSet::default(), FxHashSet::default());
    sides.retain(|&side| {
        !(is_loose(side) && shipped.contains(&description(side)))
            && files.insert(&side.file.real)
            && contents.insert((contested_name(side), description(side)))
    });
    sides
}

fn compete(one: &Loaded, other: &Loaded) -> bool {
    let share_a_spelling = || !one.is_agent() && one.names().any(|name| other.names().any(|it| it == name));
    contested_name(one) != contested_name(other)
        && !share_a_spelling()
        && !wraps(one, other)
        && !wraps(other, one)
        && !boundary::is_settled(one, other)
}

/// The name that the rules on names compare. A plugin's agent is known only with its plugin's.
fn contested_name(side: &Loaded) -> &str {
    if side.is_agent() { &side.name } else { side.short_name() }
}

/// Some plugins put their own name before each agent's, which says nothing of its job.
fn own_name(side: &Loaded) -> &str {
    let short = side.short_name();
    let rest = short.strip_prefix(&side.origin.source).and_then(|rest| rest.strip_prefix('-'));
    rest.filter(|_| side.is_agent() && side.plugin.is_some()).unwrap_or(short)
}
