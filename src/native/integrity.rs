//! How far an inventory can be trusted, lane by lane.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use strum::{Display, EnumString};

use super::Lane;
use crate::model::Version;
use crate::sys::json;

/// Whether reading went as it was asked to. It says nothing of age or of completeness.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema, Display, EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ReadStatus {
    #[default]
    Ok,
    Degraded,
    Broken,
    /// The file does not say.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum CountsAre {
    Totals,
    Floors,
    #[serde(rename = "not reportable")]
    #[strum(serialize = "not reportable")]
    NotReportable,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct LaneIntegrity {
    pub status: ReadStatus,
    pub problems: Vec<String>,
    pub advisories: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Integrity {
    pub status: ReadStatus,
    pub cli_version: Option<Version>,
    pub validated_against: Option<Version>,
    pub problems: Vec<String>,
    /// What went wrong, each as a sentence for the user.
    pub advisories: Vec<String>,
    /// Empty for an old file that has none.
    pub lanes: BTreeMap<Lane, LaneIntegrity>,
    /// Its sources cannot see everything, so counts are floors even when nothing went wrong.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// An advisory is about the whole run and not one lane, so every lane's count is a floor.
    #[serde(skip)]
    all_lanes_in_doubt: bool,
}

impl Integrity {
    /// Sources that were read without trouble, and that each see only a part.
    pub(super) fn of_partial_sources(version: Option<Version>, lanes: BTreeSet<Lane>) -> Integrity {
        Integrity {
            cli_version: version,
            validated_against: version,
            lanes: lanes.into_iter().map(|lane| (lane, LaneIntegrity::default())).collect(),
            partial: true,
            ..Integrity::default()
        }
    }

    pub(super) fn read(block: &Value) -> Integrity {
        let version = |key: &str| Version::find(block[key].as_str()?);
        let LaneIntegrity { status, problems, advisories } = LaneIntegrity::read(block);
        let lanes = block["lanes"].as_object().into_iter().flatten();
        let lanes = lanes.filter_map(|(key, lane)| Some((key.parse().ok()?, LaneIntegrity::read(lane))));
        let mut integrity = Integrity {
            all_lanes_in_doubt: !advisories.iter().all(|advisory| names_a_lane(advisory)),
            status,
            cli_version: version("cli_version"),
            validated_against: version("validated_against"),
            problems,
            advisories,
            lanes: lanes.collect(),
            partial: block["partial"] == true,
        };
        for lane in integrity.lanes.values_mut().filter(|lane| !lane.problems.is_empty()) {
            lane.status = ReadStatus::Broken;
        }
        if integrity.status == ReadStatus::Ok && integrity.broken_lanes().next().is_some() {
            integrity.status = ReadStatus::Degraded;
        }
        integrity
    }

    /// Records something that went wrong for the whole run.
    pub fn degrade(&mut self, advisory: String) {
        self.all_lanes_in_doubt = true;
        self.advise(advisory);
    }

    fn advise(&mut self, advisory: String) {
        self.advisories.push(advisory);
        if self.status != ReadStatus::Broken {
            self.status = ReadStatus::Degraded;
        }
    }

    pub(super) fn break_lane(&mut self, lane: Lane, problem: String) {
        self.advise(format!("{lane} lane broken: {problem}"));
        let own = self.lanes.entry(lane).or_default();
        own.status = ReadStatus::Broken;
        own.problems.push(problem);
    }

    pub fn lane_status(&self, lane: Lane) -> ReadStatus {
        let own = self.lanes.get(&lane).filter(|_| self.status != ReadStatus::Broken);
        own.map_or(self.status, |own| own.status)
    }

    pub fn is_broken(&self, lane: Lane) -> bool {
        self.lane_status(lane) == ReadStatus::Broken
    }

    pub fn broken_lanes(&self) -> impl Iterator<Item = Lane> {
        self.lanes.keys().copied().filter(|&lane| self.is_broken(lane))
    }

    pub fn counts_are(&self) -> CountsAre {
        if self.status == ReadStatus::Ok && !self.partial { CountsAre::Totals } else { CountsAre::Floors }
    }

    pub fn lane_counts_are(&self, lane: Lane) -> CountsAre {
        match self.lane_status(lane) {
            ReadStatus::Broken => CountsAre::NotReportable,
            ReadStatus::Ok if !self.partial && !self.all_lanes_in_doubt => CountsAre::Totals,
            _ => CountsAre::Floors,
        }
    }

    /// Why the status is not `ok`, in one line; `None` when it is.
    pub fn explanation(&self) -> Option<String> {
        if self.status == ReadStatus::Ok {
            return None;
        }
        let mut causes: Vec<String> = self.problems.iter().chain(&self.advisories).cloned().collect();
        for (lane, own) in &self.lanes {
            for cause in own.problems.iter().chain(&own.advisories) {
                if !causes.iter().any(|said| said.contains(cause)) {
                    causes.push(format!("{lane}: {cause}"));
                }
            }
        }
        if causes.is_empty() {
            causes.push(format!("the inventory's integrity is {}, and it gives no cause", self.status));
        }
        Some(causes.join("; "))
    }
}

impl LaneIntegrity {
    fn read(block: &Value) -> LaneIntegrity {
        let list = |key: &str| json::strings(&block[key]).map(str::to_owned).collect();
        let status =
            block["status"].as_str().and_then(|status| status.parse().ok()).unwrap_or(ReadStatus::Unknown);
        LaneIntegrity { status, problems: list("problems"), advisories: list("advisories") }
    }
}

/// Schema 1 has no key for the lane that an advisory is about: the sentence opens with it.
fn names_a_lane(advisory: &str) -> bool {
    let opening = advisory.split_once(':').map(|(opening, _)| opening.trim_end_matches(" lane broken"));
    opening.is_some_and(|opening| opening.parse::<Lane>().is_ok())
}
