//! Descriptions that compete, grouped so that one contested request is one finding.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Basis, boundary, grouping, sides};
use crate::audit::collision::rules;
use crate::audit::texts;
use crate::host::loaded::InstalledComponent;
use crate::model::Finding;
use crate::rank::{RankError, Similar, Text};
use crate::sys::text;

/// A longer cluster is named by its first two members and a count.
const NAMED_IN_FULL: usize = 3;
/// How many members get a sentence of their own. More than this need fewer skills, not more words.
const ADVISED: usize = 12;
const RIVALS_IN_A_SENTENCE: usize = 2;
const WORDS_SHOWN: usize = 6;

type Side<'a> = &'a InstalledComponent;

#[derive(Clone, Debug, PartialEq)]
pub struct Cluster {
    /// Its finding's.
    pub name: String,
    /// That of its closest pair.
    pub score: f64,
    pub words: Vec<String>,
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub name: String,
    pub description: String,
    /// The sentence to add to its description, unless it already names its closest rivals.
    pub boundary: Option<String>,
}

/// Agents compete with agents; skills and commands with each other, where the model may invoke them.
pub fn find<'a>(
    components: impl Iterator<Item = Side<'a>>,
    basis: Basis,
) -> Result<(Vec<Cluster>, Vec<Finding>), RankError> {
    let offered = components.filter(|one| one.is_agent() || one.document.model_invocable());
    let (agents, skills): (Vec<Side>, Vec<Side>) = offered.partition(|one| one.is_agent());
    let mut found = Pool::new(skills).clusters(basis)?;
    found.extend(Pool::new(agents).clusters(basis)?);
    Ok(found.into_iter().unzip())
}

struct Pool<'a> {
    sides: Vec<Side<'a>>,
    texts: Vec<Text>,
}

impl<'a> Pool<'a> {
    /// Of several copies of one component, the first stands for all: the rules on names report those.
    fn new(mut sides: Vec<Side<'a>>) -> Pool<'a> {
        let mut seen = FxHashSet::default();
        sides.retain(|&side| seen.insert((own_name(side), side.document.description())));
        let text = |side: &Side| {
            let plugin = side.plugin.map_or("", |_| &side.origin.source);
            texts::of_document(plugin, own_name(side), &side.document)
        };
        Pool { texts: sides.par_iter().map(text).collect(), sides }
    }

    fn clusters(&self, basis: Basis) -> Result<Vec<(Cluster, Finding)>, RankError> {
        let mut pairs = basis.ranker.similar(&self.texts, basis.overlap * grouping::NEAR_MISS)?;
        pairs.retain(|pair| self.compete(pair.a, pair.b));
        let groups = grouping::group(&pairs, self.sides.len(), basis.overlap);
        Ok(groups.par_iter().map(|pairs| self.cluster(pairs, basis)).collect())
    }

    fn compete(&self, a: usize, b: usize) -> bool {
        let (one, other) = (self.sides[a], self.sides[b]);
        // A plugin's command is the way in to its skill on the same subject: either serves the request.
        let is_one_feature = one.kind != other.kind && one.plugin.is_some() && one.plugin == other.plugin;
        let is_settled = || self.defers(a, b) && self.defers(b, a);
        own_name(one) != own_name(other) && !is_one_feature && !is_settled()
    }

    fn defers(&self, from: usize, to: usize) -> bool {
        let other = self.sides[to];
        let mut names = other.names().chain([other.short_name()]);
        names.any(|name| boundary::names(&self.texts[from].description, name))
    }

    /// `pairs` are best first.
    fn cluster(&self, pairs: &[Similar], basis: Basis) -> (Cluster, Finding) {
        let mut rivals: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for pair in pairs {
            rivals.entry(pair.a).or_default().push(pair.b);
            rivals.entry(pair.b).or_default().push(pair.a);
        }
        let member = |(place, (&index, rivals)): (usize, (&usize, &Vec<usize>))| Member {
            name: self.sides[index].name.clone(),
            description: self.sides[index].document.description(),
            boundary: (place < ADVISED).then(|| self.boundary(index, rivals)).flatten(),
        };
        let members: Vec<Member> = rivals.iter().enumerate().map(member).collect();
        let sides: Vec<Side> = rivals.keys().map(|&index| self.sides[index]).collect();
        let name = match &members[..] {
            [first, second, rest @ ..] if members.len() > NAMED_IN_FULL => {
                format!("{} / {} / +{}", first.name, second.name, rest.len())
            }
            all => all.iter().map(|member| member.name.as_str()).collect::<Vec<_>>().join(" / "),
        };
        let words = self.shared_words(pairs, basis);
        let cluster =
            Cluster { name: sides::subject(&name, sides[0]), score: pairs[0].score, words, members };
        let finding = finding(&cluster, &sides);
        (cluster, finding)
    }

    fn boundary(&self, index: usize, rivals: &[usize]) -> Option<String> {
        let open = rivals.iter().filter(|&&rival| !self.defers(index, rival)).take(RIVALS_IN_A_SENTENCE);
        let open: Vec<(&str, &Text)> =
            open.map(|&rival| (self.sides[rival].name.as_str(), &self.texts[rival])).collect();
        boundary::sentence(&self.texts[index], &open)
    }

    /// The words that most of the closest pairs share.
    fn shared_words(&self, pairs: &[Similar], basis: Basis) -> Vec<String> {
        let mut words: Vec<(String, usize)> = Vec::new();
        let why = |pair: &Similar| basis.ranker.why(&self.texts[pair.a], &self.texts[pair.b]).words;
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
fn own_name(side: &InstalledComponent) -> &str {
    let short = side.short_name();
    let rest = short.strip_prefix(&side.origin.source).and_then(|rest| rest.strip_prefix('-'));
    rest.filter(|_| side.is_agent() && side.plugin.is_some()).unwrap_or(short)
}

fn finding(cluster: &Cluster, sides: &[Side]) -> Finding {
    let is_one_kind = sides.iter().all(|side| side.kind == sides[0].kind);
    let noun = if is_one_kind { sides[0].kind.to_string() } else { "component".to_owned() };
    let names = match sides.len() {
        0..=NAMED_IN_FULL => String::new(),
        _ => format!(": {}", sides::quoted(cluster.members.iter().map(|member| member.name.as_str()))),
    };
    let words = match cluster.words.join(", ") {
        words if words.is_empty() => words,
        words => format!("; shared words: {words}"),
    };
    let detail = format!(
        "These {} compete for one request{names}. Description similarity {}{:.2}{words}.",
        text::count(sides.len(), &noun),
        if sides.len() > 2 { "up to " } else { "" },
        cluster.score,
    );
    let advice = cluster
        .members
        .iter()
        .filter_map(|member| Some(format!("to `{}`: \"{}\"", member.name, member.boundary.as_ref()?)));
    let advice: Vec<String> = advice.take(NAMED_IN_FULL).collect();
    let rest = if sides.len() > NAMED_IN_FULL { "; and likewise to the others" } else { "" };
    let fix = format!("Add a boundary sentence {}{rest}", advice.join("; "));
    sides::finding(&rules::DESCRIPTION_OVERLAP, &cluster.name, detail, sides).winner("n/a").fix(fix)
}
