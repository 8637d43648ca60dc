//! How far an inventory can be trusted, lane by lane.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;
use strum::{Display, EnumString, VariantArray};

use super::Lane;
use super::entry::strings;
use crate::model::Version;

/// Whether reading went as it was asked to. It says nothing of age: see `CountsAre` for that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Display, EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    #[default]
    Ok,
    Degraded,
    Broken,
    /// The file does not say.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display)]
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
    pub status: Status,
    pub problems: Vec<String>,
    pub advisories: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Integrity {
    pub status: Status,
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
}

impl Integrity {
    /// Sources that were read without trouble, and that each see only a part.
    pub(super) fn of_partial_sources(
        version: Option<Version>,
        lanes: impl Iterator<Item = Lane>,
    ) -> Integrity {
        Integrity {
            cli_version: version,
            validated_against: version,
            lanes: lanes.map(|lane| (lane, LaneIntegrity::default())).collect(),
            partial: true,
            ..Integrity::default()
        }
    }

    pub(super) fn read(block: &Value) -> Integrity {
        let version = |key: &str| Version::find(block[key].as_str()?);
        let LaneIntegrity { status, problems, advisories } = LaneIntegrity::read(block);
        let lanes = block["lanes"].as_object().into_iter().flatten();
        let mut integrity = Integrity {
            status,
            cli_version: version("cli_version"),
            validated_against: version("validated_against"),
            problems,
            advisories,
            lanes: lanes
                .filter_map(|(key, lane)| Some((key.parse().ok()?, LaneIntegrity::read(lane))))
                .collect(),
            partial: block["partial"] == true,
        };
        for lane in integrity.lanes.values_mut().filter(|lane| !lane.problems.is_empty()) {
            lane.status = Status::Broken;
        }
        if integrity.status == Status::Ok && integrity.broken_lanes().next().is_some() {
            integrity.status = Status::Degraded;
        }
        integrity
    }

    /// Records something that went wrong for the whole run.
    pub fn degrade(&mut self, advisory: String) {
        self.advisories.push(advisory);
        if self.status != Status::Broken {
            self.status = Status::Degraded;
        }
    }

    pub(super) fn break_lane(&mut self, lane: Lane, problem: String) {
        self.degrade(format!("{lane} lane broken: {problem}"));
        let own = self.lanes.entry(lane).or_default();
        own.status = Status::Broken;
        own.problems.push(problem);
    }

    pub fn is_broken(&self, lane: Lane) -> bool {
        self.status == Status::Broken || self.lanes.get(&lane).is_some_and(|own| own.status == Status::Broken)
    }

    pub fn broken_lanes(&self) -> impl Iterator<Item = Lane> {
        self.lanes.keys().copied().filter(|&lane| self.is_broken(lane))
    }

    pub fn counts_are(&self) -> CountsAre {
        if self.status == Status::Ok && !self.partial { CountsAre::Totals } else { CountsAre::Floors }
    }

    pub fn lane_counts_are(&self, lane: Lane) -> CountsAre {
        let run_wide = |advisory: &String| {
            let own = |lane: &Lane| {
                [":", " lane broken:"].iter().any(|end| advisory.starts_with(&format!("{lane}{end}")))
            };
            !Lane::VARIANTS.iter().any(own)
        };
        let status = self.lanes.get(&lane).map_or(self.status, |own| own.status);
        if self.is_broken(lane) {
            CountsAre::NotReportable
        } else if status != Status::Ok || self.partial || self.advisories.iter().any(run_wide) {
            CountsAre::Floors
        } else {
            CountsAre::Totals
        }
    }

    /// Why the status is not `ok`, in one line; `None` when it is.
    pub fn explanation(&self) -> Option<String> {
        if self.status == Status::Ok {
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
        let list = |key: &str| strings(block.get(key)).map(str::to_owned).collect();
        LaneIntegrity {
            status: block["status"]
                .as_str()
                .and_then(|status| status.parse().ok())
                .unwrap_or(Status::Unknown),
            problems: list("problems"),
            advisories: list("advisories"),
        }
    }
}
