//! Descriptions that compete, grouped so that one contested request is one finding.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::Serialize;

use super::{CollisionOptions, boundary, rules, wording};
use crate::audit::grouping::group_pairs;
use crate::audit::texts;
use crate::bake;
use crate::host::{Level, Loaded};
use crate::model::{Finding, Kind};
use crate::rank::{RankError, Similar, Text};
use crate::sys::text;

/// A longer cluster is named by its first two members and a count.
const NAMED_IN_FULL: usize = 3;
const WORDS_SHOWN: usize = 6;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Cluster {
    /// The subject of the finding on it.
    #[serde(skip)]
    pub name: String,
    /// The score of its closest pair.
    pub score: f64,
    pub words: Vec<String>,
    pub members: Vec<Rival>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Rival {
    pub name: String,
    #[serde(skip)]
    pub description: String,
    /// The closest rivals that its description does not name yet.
    #[serde(skip)]
    pub unnamed: Vec<String>,
    /// Null once its description names its rivals, and empty until then: only its author can word that.
    pub boundary: Option<String>,
}

/// Agents compete with agents; skills and commands with each other, where the model may invoke them.
pub fn find<'a>(
    components: impl Iterator<Item = &'a Loaded>,
    options: CollisionOptions,
) -> Result<(Vec<Cluster>, Vec<Finding>), RankError> {
    let offered = components.filter(|one| one.is_agent() || one.file.document.model_invocable());
    let (agents, skills): (Vec<&Loaded>, Vec<&Loaded>) = offered.partition(|one| one.is_agent());
    let mut found = Competitors::new(skills).clusters(options)?;
    found.extend(Competitors::new(agents).clusters(options)?);
    Ok(found.into_iter().unzip())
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

    fn clusters(&self, options: CollisionOptions) -> Result<Vec<(Cluster, Finding)>, RankError> {
        let mut pairs = options.ranker.similar(&self.texts, options.overlap * NEAR_MISS)?;
        pairs.retain(|pair| self.compete(pair.a, pair.b));
        let groups = connect(&pairs, self.sides.len(), options.overlap);
        Ok(groups.par_iter().map(|pairs| self.cluster(pairs, options)).collect())
    }

    fn compete(&self, a: usize, b: usize) -> bool {
        let (one, other) = (self.sides[a], self.sides[b]);
        let is_shipped = matches!(one.origin.level, Level::Plugin | Level::Repository);
        // A plugin's command is the way in to its skill on the same subject: either serves the request.
        let is_one_feature = one.file.kind != other.file.kind
            && is_shipped
            && (one.plugin, &one.origin) == (other.plugin, &other.origin);
        let is_settled = || self.defers(a, b) && self.defers(b, a);
        own_name(one) != own_name(other) && !is_one_feature && !is_settled()
    }

    fn defers(&self, from: usize, to: usize) -> bool {
        let other = self.sides[to];
        let mut names = other.names().chain([other.short_name()]);
        names.any(|name| boundary::names(&self.texts[from].description, name))
    }

    /// `pairs` are best first.
    fn cluster(&self, pairs: &[Similar], options: CollisionOptions) -> (Cluster, Finding) {
        let rivals = group_pairs(pairs.iter().flat_map(|pair| [(pair.a, pair.b), (pair.b, pair.a)]));
        let member = |(&index, rivals): (&usize, &Vec<usize>)| {
            let unnamed = self.unnamed(index, rivals);
            Rival {
                name: self.sides[index].name.clone(),
                description: self.sides[index].file.document.description(),
                boundary: (!unnamed.is_empty()).then(String::new),
                unnamed,
            }
        };
        let members: Vec<Rival> = rivals.iter().map(member).collect();
        let sides: Vec<&Loaded> = rivals.keys().map(|&index| self.sides[index]).collect();
        let words = self.shared_words(pairs, options);
        let name = cluster_name(&sides, |side| side.name.clone());
        let cluster = Cluster { name, score: pairs[0].score, words, members };
        // 0.1.0 put a repository's files outside plugins after those inside.
        let mut formerly = sides.clone();
        formerly.sort_by_key(|side| {
            (side.origin.level == Level::Repository)
                .then(|| (side.file.kind != Kind::Command, &side.component))
        });
        let finding = finding(&cluster, &sides)
            .formerly(&rules::DESCRIPTION_OVERLAP, cluster_name(&formerly, wording::former_name));
        (cluster, finding)
    }

    fn unnamed(&self, index: usize, rivals: &[usize]) -> Vec<String> {
        let unnamed = rivals.iter().filter(|&&rival| !self.defers(index, rival)).take(NAMED_IN_FULL);
        unnamed.map(|&rival| self.sides[rival].name.clone()).collect()
    }

    /// The words that most of the closest pairs share.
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

fn cluster_name(sides: &[&Loaded], name: fn(&Loaded) -> String) -> String {
    let joined = match sides {
        [first, second, rest @ ..] if sides.len() > NAMED_IN_FULL => {
            format!("{} / {} / +{}", name(first), name(second), rest.len())
        }
        all => all.iter().map(|side| name(side)).collect::<Vec<_>>().join(" / "),
    };
    wording::subject(&joined, sides[0])
}

/// Some plugins put their own name before each agent's, which says nothing of its job.
fn own_name(side: &Loaded) -> &str {
    let short = side.short_name();
    let rest = short.strip_prefix(&side.origin.source).and_then(|rest| rest.strip_prefix('-'));
    rest.filter(|_| side.is_agent() && side.plugin.is_some()).unwrap_or(short)
}

fn finding(cluster: &Cluster, sides: &[&Loaded]) -> Finding {
    let is_one_kind = sides.iter().all(|side| side.file.kind == sides[0].file.kind);
    let noun = if is_one_kind { sides[0].file.kind.to_string() } else { "component".to_owned() };
    let names = match sides.len() {
        0..=NAMED_IN_FULL => String::new(),
        _ => format!(": {}", wording::quoted(cluster.members.iter().map(|member| member.name.as_str()))),
    };
    let words = cluster.words.join(", ");
    let words = if words.is_empty() { words } else { format!("; shared words: {words}") };
    let detail = format!(
        "These {} compete for one request{names}. Description similarity {}{:.2}{words}.",
        text::count(sides.len(), &noun),
        if sides.len() > 2 { "up to " } else { "" },
        cluster.score,
    );
    let lacks = |rival: &Rival| format!("`{}` does not name {}", rival.name, wording::quoted(&rival.unnamed));
    let lacking = cluster.members.iter().filter(|rival| !rival.unnamed.is_empty()).take(NAMED_IN_FULL);
    let fix = format!(
        "Say in each description which requests belong to the other, and name it after \"use\" or \"see\". So far {}.",
        Vec::from_iter(lacking.map(lacks)).join("; "),
    );
    wording::finding(&rules::DESCRIPTION_OVERLAP, &cluster.name, detail, sides).winner("n/a").fix(fix)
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
