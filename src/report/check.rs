//! The result of `check`.

use std::cell::OnceCell;

use schemars::JsonSchema;
use serde::Serialize;

use super::format::Report;
use super::inventory;
use crate::audit::overlap::Ranking;
use crate::audit::{SCHEMA, Settled, SettledJson, TurnedOff, collision, overlap};
use crate::model::{Counts, Doc, Finding, Phrase, Scorer, Tone, Version};
use crate::ops::Workspace;
use crate::ops::check::{Check, Gate, Upgrade};
use crate::repo::Fleet;
use crate::sys::text;

pub struct CheckReport<'a> {
    workspace: &'a Workspace,
    check: &'a Check,
    /// Only the formats for programs need every finding in one list.
    all: OnceCell<Settled>,
    /// The command that moves this run's findings to the backlog.
    to_backlog: String,
}

#[derive(Serialize, JsonSchema)]
pub struct CheckJson<'a> {
    schema: u8,
    /// `ok`, or `failed`.
    status: &'a str,
    failures: usize,
    scorer: Scorer,
    threshold: f64,
    /// Equal to `threshold` unless it is set.
    fail_threshold: f64,
    /// As `ignore_builtins` has them.
    ignored_builtins: &'a [String],
    /// How many unruled pairs that leaves out.
    ignored: usize,
    inventory: String,
    store_present: bool,
    read: FleetJson,
    /// Set where findings fail in a store that an older skillvet last settled.
    upgrade: Option<UpgradeJson<'a>>,
    audits: Vec<GateJson>,
    #[serde(flatten)]
    settled: SettledJson<'a>,
}

#[derive(Serialize, JsonSchema)]
pub struct FleetJson {
    #[serde(flatten)]
    components: Counts,
    plugins: usize,
}

impl FleetJson {
    pub fn of(fleet: &Fleet) -> FleetJson {
        FleetJson { components: fleet.counts(), plugins: fleet.plugin_count() }
    }
}

#[derive(Serialize, JsonSchema)]
struct UpgradeJson<'a> {
    settled_by: Option<Version>,
    version: Version,
    findings: usize,
    command: &'a str,
}

#[derive(Serialize, JsonSchema)]
struct GateJson {
    audit: Gate,
    open: usize,
    failing: usize,
}

impl<'a> CheckReport<'a> {
    pub fn new(workspace: &'a Workspace, check: &'a Check, to_backlog: String) -> CheckReport<'a> {
        CheckReport { workspace, check, all: OnceCell::new(), to_backlog }
    }

    fn all(&self) -> &Settled {
        self.all.get_or_init(|| self.check.all())
    }

    /// What to do about failures that an upgrade may have brought. The command has a line to itself, for pasting.
    pub fn upgrade_advice(&self) -> Doc {
        let Some(Upgrade { settled_by, findings }) = self.check.upgrade(self.workspace) else {
            return Doc::new();
        };
        let mut doc = Doc::from(format!(
            "This store dates from an older skillvet{}, and {} may find more. To move {} to the backlog for later, run:",
            settled_by.map(|older| format!(" ({older})")).unwrap_or_default(),
            Version::of_skillvet(),
            text::count(findings, "finding"),
        ));
        doc.line(Phrase::from("  ") + Tone::Ours.of(&self.to_backlog));
        doc
    }

    /// With no store the candidates are only counted: `report` is the place to read them.
    pub fn listed(&self) -> impl Iterator<Item = &(Gate, Settled)> {
        self.check.audits.iter().filter(|(gate, _)| *gate != Gate::Overlap || self.workspace.store.is_some())
    }

    fn tally(&self, gate: Gate, settled: &Settled) -> String {
        match (gate, &self.workspace.store) {
            (Gate::SelfCheck, None) if settled.open.is_empty() => "not run: there is no store".to_owned(),
            (Gate::Overlap, None) if self.workspace.installed.is_some() => {
                format!("{}, not gated until your first ruling", text::count(settled.open.len(), "candidate"))
            }
            (Gate::Overlap, None) => format!(
                "{}, not gated until `skillvet init --backlog` makes a store",
                text::count(settled.open.len(), "candidate")
            ),
            _ => settled.tally(),
        }
    }

    fn ending(&self, tallies: Doc) -> Doc {
        let (fleet, scorer) = (self.workspace.fleet.summary(), self.check.scorer);
        let native = inventory::described(&self.workspace.inventory);
        let mut doc = Doc::from(format!("Checked {fleet} against {native}, with the {scorer} scorer."));
        let limit = self.workspace.settings.gate.fail_threshold;
        doc.paragraphs(limit.map(|limit| {
            format!("A pair that scores under {limit} is a note, unless it shares a name or is seeded.")
        }));
        let mut turned_off = TurnedOff::default();
        self.check.audits.iter().for_each(|(_, settled)| turned_off.extend(&settled.turned_off));
        doc.paragraphs(self.check.overlap.ignored_notice()).paragraphs(turned_off.notice());
        doc.paragraphs(self.check.refusals_elsewhere.as_ref().map(|refusals| format!("{refusals}.")));
        doc.append(tallies).append(self.upgrade_advice()).line(match self.check.failures() {
            0 => Tone::Good.of("CHECK ok"),
            failures => Tone::Bad
                .of(format_args!("CHECK failed: {} to rule on or fix", text::count(failures, "finding"))),
        });
        doc
    }
}

impl Report for CheckReport<'_> {
    fn doc(&self) -> Doc {
        let (mut doc, mut tallies) = (Doc::titled("skillvet check"), Doc::new());
        for (gate, settled) in self.listed() {
            doc.section(gate.to_string(), |doc| match gate {
                Gate::Overlap => doc.append(overlap::by_component(&self.check.overlap, &settled.open)),
                _ => {
                    let (shown, notice) = collision::for_check(&settled.open, self.workspace.fleet.origin);
                    doc.findings(shown).paragraphs(notice)
                }
            });
        }
        doc.opt_out(self.check.audits.iter().flat_map(|(_, settled)| &settled.open));
        for (gate, settled) in &self.check.audits {
            tallies.field(&gate.to_string(), Tone::Dim.of(self.tally(*gate, settled)));
        }
        doc.heading("Result").append(self.ending(tallies));
        doc
    }

    fn json(&self) -> impl Serialize {
        let CheckReport { workspace, check, .. } = self;
        let upgrade = |Upgrade { settled_by, findings }| UpgradeJson {
            settled_by,
            version: Version::of_skillvet(),
            findings,
            command: &self.to_backlog,
        };
        let gate = |(gate, settled): &(Gate, Settled)| GateJson {
            audit: *gate,
            open: settled.open.len(),
            failing: gate.failures(settled),
        };
        let Ranking { threshold, fail_threshold, .. } = workspace.settings.gate;
        CheckJson {
            schema: SCHEMA,
            status: if check.failures() == 0 { "ok" } else { "failed" },
            failures: check.failures(),
            scorer: check.scorer,
            threshold,
            fail_threshold: fail_threshold.unwrap_or(threshold),
            ignored_builtins: &check.overlap.ignored,
            ignored: check.overlap.detection.ignored,
            inventory: inventory::described(&workspace.inventory),
            store_present: workspace.store.is_some(),
            read: FleetJson::of(&workspace.fleet),
            upgrade: check.upgrade(workspace).map(upgrade),
            audits: check.audits.iter().map(gate).collect(),
            settled: self.all().json(),
        }
    }

    fn findings(&self) -> Vec<Finding> {
        failing_first(self.check.audits.iter().map(|(gate, settled)| (*gate, settled.open.iter().collect())))
    }

    fn annotations(&self) -> Vec<Finding> {
        let origin = self.workspace.fleet.origin;
        failing_first(
            self.listed().map(|(gate, settled)| (*gate, collision::for_check(&settled.open, origin).0)),
        )
    }

    fn scorer(&self) -> Option<Scorer> {
        Some(self.check.scorer)
    }

    fn closing(&self) -> Doc {
        self.ending(Doc::new())
    }
}

fn failing_first<'a>(audits: impl Iterator<Item = (Gate, Vec<&'a Finding>)>) -> Vec<Finding> {
    let judged = audits.flat_map(|(gate, open)| open.into_iter().map(move |one| (gate.fails_on(one), one)));
    let (failing, others): (Vec<_>, Vec<_>) = judged.partition(|(fails, _)| *fails);
    failing.into_iter().chain(others).map(|(_, finding)| finding.clone()).collect()
}
