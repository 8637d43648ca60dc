//! How far a sweep has come, and its next step.

use schemars::JsonSchema;
use serde::Serialize;

use super::Report;
use crate::audit::SCHEMA;
use crate::model::{Doc, Tone};
use crate::ops::sweep::{self, Sweep, Unit, UnitState};
use crate::ops::{Workspace, apply};
use crate::sys::text;

pub struct SweepStatus<'a> {
    pub workspace: &'a Workspace,
    pub sweep: Option<Sweep>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(title = "skillvet sweep status --json")]
pub(super) struct SweepJson<'a> {
    schema: u8,
    /// The date of the go-ahead; null with no sweep.
    started: Option<String>,
    units: Vec<UnitJson<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct UnitJson<'a> {
    plugin: &'a str,
    state: UnitState,
    /// The version that carries its changes.
    version: Option<&'a str>,
    branch: String,
    /// The file of the open unit's pull request body.
    body: Option<String>,
    /// How it ended.
    note: Option<&'a str>,
}

impl Report for SweepStatus<'_> {
    fn doc(&self) -> Doc {
        let Some(sweep) = &self.sweep else {
            return "No sweep has been started; `skillvet sweep start` is the go-ahead.".into();
        };
        let mut doc = Doc::from(format!("Sweep started {}: {}", sweep.started, sweep.tally()));
        for unit @ Unit { plugin, state, version, note, .. } in &sweep.units {
            let waiting =
                apply::rows_of(self.workspace, plugin).filter(|row| sweep::is_waiting(self.workspace, row));
            let (tone, detail) = match state {
                UnitState::Pending => {
                    (Tone::Dim, format!("{} to write", text::count(waiting.count(), "ruling")))
                }
                UnitState::Open => (Tone::Caution, format!("for the branch {}", unit.branch(sweep))),
                UnitState::Closed => (Tone::Good, note.clone().unwrap_or_default()),
                UnitState::Aborted => (Tone::Dim, note.clone().unwrap_or_default()),
            };
            let name = version.as_ref().map_or(plugin.clone(), |version| format!("{plugin} {version}"));
            doc.line(
                tone.of(format_args!("  {state:7} ")) + Tone::Ours.of(name) + "  " + Tone::Dim.of(detail),
            );
        }
        doc.text(match sweep.first(UnitState::Open) {
            Some(unit) => format!(
                "Next: `skillvet sweep pr`, then `skillvet sweep close` once it is merged. The pull request body is {}",
                sweep::body_path(&self.workspace.settings, unit).display()
            ),
            None if sweep.is_finished() => "The sweep is finished.".to_owned(),
            None => {
                let base = sweep.base.as_deref().unwrap_or("main");
                format!("Next: `skillvet sweep next`, from an up-to-date {base} branch.")
            }
        });
        doc
    }

    fn json(&self) -> impl Serialize {
        let body = |unit| text::slashed(&sweep::body_path(&self.workspace.settings, unit));
        let units = self.sweep.iter().flat_map(|sweep| {
            sweep.units.iter().map(|unit| UnitJson {
                plugin: &unit.plugin,
                state: unit.state,
                version: unit.version.as_deref(),
                branch: unit.branch(sweep),
                body: (unit.state == UnitState::Open).then(|| body(unit)),
                note: unit.note.as_deref(),
            })
        });
        let started = self.sweep.as_ref().map(|sweep| sweep.started.to_string());
        SweepJson { schema: SCHEMA, started, units: units.collect() }
    }
}
