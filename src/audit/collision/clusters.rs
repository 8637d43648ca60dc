//! Describes a group of competing descriptions as one finding.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use super::certainty::Certainty;
use super::rivals::Group;
use super::{rules, wording};
use crate::audit::grouping::group_pairs;
use crate::audit::texts;
use crate::host::{Level, Loaded};
use crate::model::{Deferred, Finding, Kind, Severity};
use crate::rank;
use crate::sys::text;

/// A longer cluster is named by its first two members and a count.
const NAMED_IN_FULL: usize = 3;
/// The most members whose own words a finding quotes. JSON has them all.
pub const QUOTED: usize = 4;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Cluster {
    /// The score of its closest pair.
    pub score: f64,
    pub words: Vec<String>,
    /// Whether all its members have one description.
    pub identical: bool,
    pub members: Vec<Rival>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Rival {
    pub name: String,
    /// Up to three phrases, quoted from its description, that say what no other member does.
    #[schemars(with = "Vec<String>")]
    own_phrases: Deferred<Vec<String>>,
    /// Always empty: only its author can word a boundary.
    boundary: &'static str,
    #[serde(skip)]
    pub loaded: Loaded,
    /// Its description and `when_to_use`, less what was baked.
    #[serde(skip)]
    pub description: String,
    /// The members that it competes with, by their places, the closest first.
    #[serde(skip)]
    pub rivals: Vec<usize>,
}

impl Cluster {
    fn of(Group { members, pairs, words, .. }: &Group) -> Cluster {
        let said = |side: &&Loaded| texts::of_document("", "", &side.file.document).description;
        let descriptions: Vec<String> = members.iter().map(said).collect();
        let compared = descriptions.clone();
        let phrases =
            Deferred::new(move || rank::own_phrases(&Vec::from_iter(compared.iter().map(String::as_str))));
        let own_phrases = |index: usize| {
            let phrases = phrases.clone();
            Deferred::new(move || phrases[index].clone())
        };
        let identical =
            descriptions.windows(2).all(|two| two[0].split_whitespace().eq(two[1].split_whitespace()));
        let mut rivals = group_pairs(pairs.iter().flat_map(|pair| [(pair.a, pair.b), (pair.b, pair.a)]));
        let member = |(index, description): (usize, _)| Rival {
            name: members[index].name.clone(),
            loaded: members[index].clone(),
            rivals: rivals.remove(&index).unwrap_or_default(),
            boundary: "",
            description,
            own_phrases: own_phrases(index),
        };
        let members = descriptions.into_iter().enumerate().map(member).collect();
        Cluster { score: pairs[0].score, words: words.clone(), identical, members }
    }

    /// What each member says that the others do not, in a few lines.
    fn contrast(&self) -> Vec<String> {
        if self.identical {
            return Vec::new();
        }
        let (silent, speaking): (Vec<&Rival>, Vec<&Rival>) =
            self.members.iter().partition(|member| member.own_phrases.is_empty());
        let line = |member: &&Rival| format!("Only `{}` says: {}", member.name, member.quotation());
        let mut lines: Vec<String> = speaking.iter().take(QUOTED).map(line).collect();
        if let Some(more @ 1..) = speaking.len().checked_sub(QUOTED) {
            lines.push(format!("`collisions --json` quotes {more} more."));
        }
        let names = text::list_first(QUOTED, silent.iter().map(|member| format!("`{}`", member.name)));
        lines.extend(match silent.len() {
            0 => None,
            1 => Some(format!("{names} says nothing of its own.")),
            _ => Some(format!("{names} say nothing of their own.")),
        });
        lines
    }
}

impl Rival {
    /// Its own phrases, each in quotation marks.
    pub fn quotation(&self) -> String {
        Vec::from_iter(self.own_phrases.iter().map(|phrase| format!("“{phrase}”"))).join(", ")
    }
}

pub fn describe(group: &Group) -> (Arc<Cluster>, Finding) {
    let (cluster, sides) = (Arc::new(Cluster::of(group)), &group.members[..]);
    let (severity, compete) = match group.certainty {
        Certainty::Clear => (Severity::Warning, "compete"),
        Certainty::Repeated => (Severity::Note, "compete"),
        Certainty::Likely => (Severity::Note, "may compete"),
    };
    let is_one_kind = sides.iter().all(|side| side.file.kind == sides[0].file.kind);
    let noun = if is_one_kind { sides[0].file.kind.to_string() } else { "component".to_owned() };
    let names = match sides.len() {
        0..=NAMED_IN_FULL => String::new(),
        _ => format!(": {}", wording::quoted(sides.iter().map(|side| &side.name))),
    };
    let words = cluster.words.join(", ");
    let words = if words.is_empty() { words } else { format!("; shared words: {words}") };
    let (members, score) = (text::count(sides.len(), &noun), cluster.score);
    let detail = match sides.len() {
        _ if cluster.identical => {
            format!("Their descriptions are identical, so only a name tells these {members} apart{names}.")
        }
        2 => format!("These {members} {compete} for one request. Description similarity {score:.2}{words}."),
        _ => format!(
            "These {members} {compete} for one request{names}. Description similarity up to {score:.2}{words}."
        ),
    };
    // 0.1.0 put a repository's files outside plugins after those inside.
    let mut formerly = sides.to_vec();
    formerly.sort_by_key(|side| {
        (side.origin.level == Level::Repository).then(|| (side.file.kind != Kind::Command, &side.component))
    });
    let name = cluster_name(sides, |side| side.name.clone());
    let quoted = Arc::clone(&cluster);
    let finding = wording::finding(&rules::DESCRIPTION_OVERLAP, name, detail, sides)
        .severity(severity)
        .quoting_later(move || quoted.contrast())
        .fix(fix(&cluster))
        .formerly(&rules::DESCRIPTION_OVERLAP, cluster_name(&formerly, wording::former_name));
    (cluster, finding.winner(Finding::NO_WINNER))
}

fn fix(cluster: &Cluster) -> String {
    match &cluster.members[..] {
        _ if cluster.identical => "Keep one, or say in each description what only it is for.".to_owned(),
        [one, other] => format!(
            "Say in either description which requests go to the other: in `{}`, \"For …, use {}.\"",
            one.name, other.name
        ),
        _ => "Say in their descriptions which requests go to which: \"For …, use NAME.\" settles one pair."
            .to_owned(),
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

/// The names that a cluster's name spells out, and how many more members it counts.
pub fn named_in(name: &str) -> (Vec<&str>, usize) {
    // What follows in brackets is the kind, or what told the finding from a namesake.
    let mut names: Vec<&str> = name.split(" (").next().unwrap_or(name).split(" / ").collect();
    let more = names.last().and_then(|last| last.strip_prefix('+')?.parse().ok());
    names.truncate(names.len() - usize::from(more.is_some()));
    (names, more.unwrap_or(0))
}
