//! Finds the descriptions that compete, and groups them so that one contested request is one group.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{CollisionOptions, boundary};
use crate::audit::texts;
use crate::bake;
use crate::host::{Level, Loaded};
use crate::rank::{RankError, Similar, Text};

const WORDS_SHOWN: usize = 6;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty {
    Clear,
    #[allow(dead_code)]
    Likely,
}

/// Agents compete with agents; skills and commands with each other, where the model may invoke them.
pub fn find<'a>(
    components: impl Iterator<Item = &'a Loaded>,
    options: CollisionOptions,
) -> Result<Vec<Group<'a>>, RankError> {
    let offered = components.filter(|one| one.is_agent() || one.file.document.model_invocable());
    let (agents, skills): (Vec<&Loaded>, Vec<&Loaded>) = offered.partition(|one| one.is_agent());
    let mut groups = Competitors::new(skills).groups(options)?;
    groups.extend(Competitors::new(agents).groups(options)?);
    Ok(groups)
}

struct Competitors<'a> {
    sides: Vec<&'a Loaded>,
    texts: Vec<Text>,
}

impl<'a> Competitors<'a> {
    /// Of several copies of one component, the first stands for all: the rules on names report those.
    /// A repository's loose copy stands back for the one that a plugin ships.
    fn new(mut sides: Vec<&'a Loaded>) -> Competitors<'a> {
        let content =
            |side: &'a Loaded| (own_name(side), bake::strip(&side.file.document.description()).into_owned());
        let is_loose = |side: &Loaded| side.origin.level == Level::Repository;
        let shipped: FxHashSet<_> =
            sides.iter().filter(|side| !is_loose(side)).map(|side| content(side)).collect();
        let mut seen = FxHashSet::default();
        sides.retain(|side| {
            !(is_loose(side) && shipped.contains(&content(side))) && seen.insert(content(side))
        });
        let text = |side: &&Loaded| {
            let plugin = side.plugin.map_or("", |_| &side.origin.source);
            texts::of_document(plugin, own_name(side), &side.file.document)
        };
        Competitors { texts: sides.par_iter().map(text).collect(), sides }
    }

    fn groups(&self, options: CollisionOptions) -> Result<Vec<Group<'a>>, RankError> {
        let mut pairs = options.ranker.similar(&self.texts, options.overlap * NEAR_MISS)?;
        pairs.retain(|pair| self.compete(pair.a, pair.b));
        let groups = connect(&pairs, self.sides.len(), options.overlap);
        Ok(groups.par_iter().map(|pairs| self.group(pairs, options)).collect())
    }

    fn compete(&self, a: usize, b: usize) -> bool {
        let (one, other) = (self.sides[a], self.sides[b]);
        let is_shipped = matches!(one.origin.level, Level::Plugin | Level::Repository);
        // A plugin's command is the way in to its skill on the same subject: either serves the request.
        let is_one_feature = one.file.kind != other.file.kind
            && is_shipped
            && (one.plugin, &one.origin) == (other.plugin, &other.origin);
        own_name(one) != own_name(other) && !is_one_feature && !boundary::is_settled(one, other)
    }

    /// `pairs` are best first.
    fn group(&self, pairs: &[Similar], options: CollisionOptions) -> Group<'a> {
        let mut indices: Vec<usize> = pairs.iter().flat_map(|pair| [pair.a, pair.b]).collect();
        indices.sort_unstable();
        indices.dedup();
        let place = |index| indices.partition_point(|&other| other < index);
        Group {
            members: indices.iter().map(|&index| self.sides[index]).collect(),
            pairs: pairs.iter().map(|&pair| Similar { a: place(pair.a), b: place(pair.b), ..pair }).collect(),
            words: self.shared_words(pairs, options),
            certainty: Certainty::Clear,
        }
    }

    fn shared_words(&self, pairs: &[Similar], options: CollisionOptions) -> Vec<String> {
        let mut words: Vec<(String, usize)> = Vec::new();
        let why = |pair: &Similar| options.ranker.why(&self.texts[pair.a], &self.texts[pair.b]).words;
        for word in pairs.iter().take(WORDS_SHOWN).flat_map(why) {
            match words.iter_mut().find(|(known, _)| *known == word) {
                Some((_, count)) => *count += 1,
                None => words.push((word, 1)),
            }
        }
        words.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        words.into_iter().take(WORDS_SHOWN).map(|(word, _)| word).collect()
    }
}

/// Some plugins put their own name before each agent's, which says nothing of its job.
fn own_name(side: &Loaded) -> &str {
    let short = side.short_name();
    let rest = short.strip_prefix(&side.origin.source).and_then(|rest| rest.strip_prefix('-'));
    rest.filter(|_| side.is_agent() && side.plugin.is_some()).unwrap_or(short)
}

/// A pair that scores this share of the threshold is a near miss.
const NEAR_MISS: f64 = 0.7;
/// Each round joins groups to their neighbours. Few, so that a group cannot creep across a whole fleet.
const ROUNDS: usize = 2;

/// Splits `pairs` of `count` texts into groups, each with its pairs in their order.
///
/// A pair at the threshold makes a group. A near miss never does, but two of them join a text or
/// another group to it: the members of one family seldom all score alike.
fn connect(pairs: &[Similar], count: usize, threshold: f64) -> Vec<Vec<Similar>> {
    let mut sets = Sets((0..count).collect());
    pairs.iter().filter(|pair| pair.score >= threshold).for_each(|pair| sets.join(pair.a, pair.b));
    for _ in 0..ROUNDS {
        let mut links: FxHashMap<(usize, usize), usize> = FxHashMap::default();
        for pair in pairs {
            let (a, b) = (sets.root(pair.a), sets.root(pair.b));
            *links.entry((a.min(b), a.max(b))).or_default() += 1;
        }
        links.into_iter().filter(|&(_, links)| links > 1).for_each(|((a, b), _)| sets.join(a, b));
    }

    let mut places = FxHashMap::default();
    let mut groups: Vec<Vec<Similar>> = Vec::new();
    for &pair in pairs {
        let root = sets.root(pair.a);
        if root == sets.root(pair.b) {
            let place = *places.entry(root).or_insert(groups.len());
            groups.resize_with(groups.len().max(place + 1), Vec::new);
            groups[place].push(pair);
        }
    }
    groups
}

/// Disjoint sets, as each member's parent.
struct Sets(Vec<usize>);

impl Sets {
    fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.root(one), self.root(other));
        self.0[one.max(other)] = one.min(other);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sizes(scores: &[(usize, usize, f64)]) -> Vec<usize> {
        let pairs: Vec<Similar> = scores.iter().map(|&(a, b, score)| Similar { a, b, score }).collect();
        connect(&pairs, 5, 0.5).iter().map(Vec::len).collect()
    }

    #[test]
    fn it_takes_two_near_misses_to_join_a_group_and_none_starts_one() {
        assert_eq!(sizes(&[(0, 1, 0.6), (1, 2, 0.45)]), [1]);
        assert_eq!(sizes(&[(0, 1, 0.6), (1, 2, 0.45), (0, 2, 0.45)]), [3]);
        assert!(sizes(&[(0, 1, 0.45), (1, 2, 0.45), (0, 2, 0.45)]).is_empty());
    }
}
