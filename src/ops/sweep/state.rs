//! The sweep as the store keeps it, so that everyone who pulls sees the same unit open.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::SweepError;
use crate::store::Store;

const SECTION: &str = "sweep";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sweep {
    pub started: Date,
    pub units: Vec<Unit>,
    #[serde(flatten)]
    pub(super) unknown: Map<String, Value>,
}

/// One plugin.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    pub plugin: String,
    pub state: State,
    /// The version that carries its changes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// How it ended.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(flatten)]
    pub(super) unknown: Map<String, Value>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum State {
    #[default]
    Pending,
    /// Applied, and not yet merged and green.
    Open,
    Closed,
    Aborted,
}

impl Sweep {
    pub fn read(store: &Store) -> Result<Option<Sweep>, SweepError> {
        let malformed = |cause| SweepError::Malformed { store: store.path().to_owned(), cause };
        store.section(SECTION).map(serde_json::from_value).transpose().map_err(malformed)
    }

    pub(super) fn write(&self, store: &mut Store) {
        store.set_section(SECTION, serde_json::json!(self));
    }

    pub fn first(&self, state: State) -> Option<&Unit> {
        self.units.iter().find(|unit| unit.state == state)
    }

    pub fn is_finished(&self) -> bool {
        self.first(State::Open).or(self.first(State::Pending)).is_none()
    }

    pub(super) fn put(&mut self, unit: Unit) {
        if let Some(known) = self.units.iter_mut().find(|known| known.plugin == unit.plugin) {
            *known = unit;
        }
    }

    /// `1 closed, 1 open, 4 pending`.
    pub fn tally(&self) -> String {
        let counts = [State::Closed, State::Aborted, State::Open, State::Pending]
            .map(|state| (self.units.iter().filter(|unit| unit.state == state).count(), state));
        let parts: Vec<String> =
            counts.iter().filter(|(n, _)| *n > 0).map(|(n, state)| format!("{n} {state}")).collect();
        parts.join(", ")
    }
}

impl Unit {
    /// The branch of its pull request. The date keeps an earlier sweep's merged one from closing it.
    pub fn branch(&self, sweep: &Sweep) -> String {
        format!("skillvet/{}-{}", self.slug(), sweep.started)
    }

    /// The plugin's name as part of a file's or a branch's.
    pub(super) fn slug(&self) -> String {
        self.plugin.chars().map(|c| if c.is_alphanumeric() || c == '_' { c } else { '-' }).collect()
    }

    pub(super) fn ended(&self, state: State, note: String) -> Unit {
        Unit { state, note: Some(note), ..self.clone() }
    }
}
