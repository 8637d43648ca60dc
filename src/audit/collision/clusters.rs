//! Describes a group of competing descriptions as one finding.

use schemars::JsonSchema;
use serde::Serialize;

use super::rivals::{Certainty, Group};
use super::{boundary, rules, wording};
use crate::audit::grouping::group_pairs;
use crate::host::{Level, Loaded};
use crate::model::{Finding, Kind, Severity};
use crate::sys::text;

/// A longer cluster is named by its first two members and a count.
const NAMED_IN_FULL: usize = 3;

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

pub fn describe(group: &Group) -> (Cluster, Finding) {
    let Group { members: sides, pairs, words, certainty } = group;
    let rivals = group_pairs(pairs.iter().flat_map(|pair| [(pair.a, pair.b), (pair.b, pair.a)]));
    let member = |(&index, rivals): (&usize, &Vec<usize>)| {
        let side = sides[index];
        let unnamed = rivals.iter().map(|&rival| sides[rival]).filter(|rival| !boundary::defers(side, rival));
        let unnamed: Vec<String> = unnamed.take(NAMED_IN_FULL).map(|rival| rival.name.clone()).collect();
        Rival {
            name: side.name.clone(),
            description: side.file.document.description(),
            boundary: (!unnamed.is_empty()).then(String::new),
            unnamed,
        }
    };
    let name = cluster_name(sides, |side| side.name.clone());
    let members = rivals.iter().map(member).collect();
    let cluster = Cluster { name, score: pairs[0].score, words: words.clone(), members };
    // 0.1.0 put a repository's files outside plugins after those inside.
    let mut formerly = sides.clone();
    formerly.sort_by_key(|side| {
        (side.origin.level == Level::Repository).then(|| (side.file.kind != Kind::Command, &side.component))
    });
    let finding = finding(&cluster, sides, *certainty)
        .formerly(&rules::DESCRIPTION_OVERLAP, cluster_name(&formerly, wording::former_name));
    (cluster, finding)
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

fn finding(cluster: &Cluster, sides: &[&Loaded], certainty: Certainty) -> Finding {
    let (severity, compete) = match certainty {
        Certainty::Clear => (Severity::Warning, "compete"),
        Certainty::Likely => (Severity::Note, "may compete"),
    };
    let is_one_kind = sides.iter().all(|side| side.file.kind == sides[0].file.kind);
    let noun = if is_one_kind { sides[0].file.kind.to_string() } else { "component".to_owned() };
    let names = match sides.len() {
        0..=NAMED_IN_FULL => String::new(),
        _ => format!(": {}", wording::quoted(cluster.members.iter().map(|member| member.name.as_str()))),
    };
    let words = cluster.words.join(", ");
    let words = if words.is_empty() { words } else { format!("; shared words: {words}") };
    let detail = format!(
        "These {} {compete} for one request{names}. Description similarity {}{:.2}{words}.",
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
    wording::finding(&rules::DESCRIPTION_OVERLAP, &cluster.name, detail, sides)
        .severity(severity)
        .winner("n/a")
        .fix(fix)
}
