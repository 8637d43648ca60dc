//! The sweep as the store keeps it, so that everyone who pulls sees the same unit open.

use color_eyre::Result;
use color_eyre::eyre::{OptionExt, eyre};
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::ops::{Workspace, apply};
use crate::store::Plan;

const SECTION: &str = "sweep";
/// What the name of every unit's branch starts with.
pub const BRANCH_PREFIX: &str = "skillvet/";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sweep {
    pub started: Date,
    /// The branch that it was started from, which its pull requests are for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base: Option<String>,
    pub units: Vec<Unit>,
    #[serde(flatten)]
    pub(super) unknown: Map<String, Value>,
}

/// One plugin's part of a sweep.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    pub plugin: String,
    pub state: UnitState,
    /// The version that carries its changes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// How it ended.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(flatten)]
    pub(super) unknown: Map<String, Value>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum UnitState {
    #[default]
    Pending,
    /// Applied, and not yet merged and green.
    Open,
    Closed,
    Aborted,
}

/// `None` until one is started.
pub fn current(workspace: &Workspace) -> Result<Option<Sweep>> {
    let store = apply::store(workspace)?;
    store.section(SECTION).map(serde_json::from_value).transpose().map_err(|cause| {
        eyre!("{}: its `sweep` cannot be read ({cause}); correct or delete that key", store.path().display())
    })
}

pub(super) fn started(workspace: &Workspace) -> Result<Sweep> {
    current(workspace)?.ok_or_eyre("no sweep has been started; `skillvet sweep start` is the go-ahead")
}

impl Sweep {
    /// The plan that keeps this sweep in the workspace's store.
    pub(super) fn save(&self, workspace: &Workspace) -> Result<Plan> {
        let mut store = apply::store(workspace)?.clone();
        store.set_section(SECTION, serde_json::json!(self));
        Ok(store.save(None)?)
    }

    pub fn first(&self, state: UnitState) -> Option<&Unit> {
        self.units.iter().find(|unit| unit.state == state)
    }

    pub(super) fn open_unit(&self) -> Result<Unit> {
        self.first(UnitState::Open)
            .cloned()
            .ok_or_eyre("no plugin is open in the sweep; `skillvet sweep next` opens one")
    }

    pub(super) fn still_to_do(&self, plugin: &str) -> Result<Unit> {
        let is_undone = |unit: &&Unit| matches!(unit.state, UnitState::Open | UnitState::Pending);
        let unit = self.units.iter().filter(is_undone).find(|unit| unit.plugin == plugin).cloned();
        unit.ok_or_else(|| {
            eyre!("`{plugin}` is not among the plugins that the sweep has left to do; see `skillvet sweep status`")
        })
    }

    pub fn is_finished(&self) -> bool {
        self.first(UnitState::Open).or(self.first(UnitState::Pending)).is_none()
    }

    pub(super) fn put(&mut self, unit: Unit) {
        if let Some(known) = self.units.iter_mut().find(|known| known.plugin == unit.plugin) {
            *known = unit;
        }
    }

    /// `1 closed, 1 open, 4 pending`.
    pub fn tally(&self) -> String {
        let counts = [UnitState::Closed, UnitState::Aborted, UnitState::Open, UnitState::Pending]
            .map(|state| (self.units.iter().filter(|unit| unit.state == state).count(), state));
        let parts: Vec<String> =
            counts.iter().filter(|(n, _)| *n > 0).map(|(n, state)| format!("{n} {state}")).collect();
        parts.join(", ")
    }
}

impl Unit {
    /// The branch of its pull request. The date keeps an earlier sweep's merged one from closing it.
    pub fn branch(&self, sweep: &Sweep) -> String {
        format!("{BRANCH_PREFIX}{}-{}", self.slug(), sweep.started)
    }

    /// The plugin's name as part of a file's or a branch's.
    pub(super) fn slug(&self) -> String {
        self.plugin.chars().map(|c| if c.is_alphanumeric() || c == '_' { c } else { '-' }).collect()
    }

    pub(super) fn ended(&self, state: UnitState, note: String) -> Unit {
        Unit { state, note: Some(note), ..self.clone() }
    }
}
