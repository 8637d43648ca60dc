//! The overlap report: for scripts from `detect`, and in five sections from `report`.

use schemars::JsonSchema;
use serde::Serialize;

use super::check::FleetJson;
use super::format::Report;
use super::inventory::{self, IntegrityJson};
use crate::audit::budget::BudgetSummaryJson;
use crate::audit::overlap::{OverlapJson, PairJson};
use crate::audit::usage::rules::CONTRADICTED_BY_USE;
use crate::audit::{Audit, FindingJson, SCHEMA, SettledJson};
use crate::model::{Doc, Finding, Row, Scorer, Tone};
use crate::ops::{Detected, Overview};
use crate::sys::text;

const NOTE: &str =
    "Candidates only: a person gives each its verdict. Nothing here says that a surface is available.";

/// The Python tool's JSON, with our additions. `F` holds the findings.
#[derive(Serialize, JsonSchema)]
pub struct DetectJson<'a, F = ReadingJson<'a>> {
    schema: u8,
    repo: String,
    note: &'a str,
    inventory: String,
    store_present: bool,
    target_scan: FleetJson,
    integrity: IntegrityJson,
    #[serde(flatten)]
    overlap: OverlapJson<'a>,
    #[serde(flatten)]
    rest: F,
}

#[derive(Serialize, JsonSchema)]
pub struct ReadingJson<'a> {
    /// On files that could not be read.
    findings: Vec<FindingJson<'a>>,
}

/// What `report` adds to `detect`.
#[derive(Serialize, JsonSchema)]
pub struct OverviewJson<'a> {
    date: String,
    /// Null with no store.
    registry: Option<StoreStateJson<'a>>,
    budget: BudgetSummaryJson<'a>,
    provenance: Vec<String>,
    #[serde(flatten)]
    settled: SettledJson<'a>,
}

#[derive(Serialize, JsonSchema)]
struct StoreStateJson<'a> {
    rows: usize,
    dismissals: usize,
    backlog: usize,
    /// Rows with no text from the same source to compare.
    unchecked: usize,
    recheck: Vec<WaitingRow<'a>>,
    unbaked: Vec<WaitingRow<'a>>,
    problems: Vec<FindingJson<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct WaitingRow<'a> {
    #[serde(flatten)]
    pair: PairJson<'a>,
    trigger: &'a str,
    /// For a row that is due.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    changes: Vec<String>,
    /// For a row that is not baked.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    missing: Vec<String>,
    #[serde(skip)]
    name: String,
}

pub fn detect_json(detected: &Detected) -> DetectJson<'_> {
    with_candidates(detected, ReadingJson { findings: FindingJson::all(&detected.reading) })
}

fn with_candidates<F>(Detected { workspace, overlap, .. }: &Detected, rest: F) -> DetectJson<'_, F> {
    DetectJson {
        schema: SCHEMA,
        repo: text::slashed(&workspace.fleet.root),
        note: NOTE,
        inventory: inventory::described(&workspace.inventory),
        store_present: workspace.store.is_some(),
        target_scan: FleetJson::of(&workspace.fleet),
        integrity: IntegrityJson::of(&workspace.inventory),
        overlap: OverlapJson::of(overlap),
        rest,
    }
}

impl Report for Overview {
    fn doc(&self) -> Doc {
        let Detected { workspace, overlap, findings, .. } = &self.detected;
        let (fleet, today) = (&workspace.fleet, workspace.settings.today);
        let repo = if fleet.is_installed() { "installed".to_owned() } else { text::file_name(&fleet.root) };
        let mut doc = Doc::titled(format!("Native overlap: {repo}, {today}"));
        doc.heading("Detection integrity").append(inventory::integrity(&workspace.inventory));
        doc.heading("Overlap candidates")
            .append(overlap.doc(findings))
            .paragraphs(findings.turned_off.notice());
        doc.heading("Registry state").append(store_doc(self));
        doc.heading("Budget exposure").append(self.budget.summary());
        doc.heading("Provenance").paragraphs(provenance(&self.detected));
        doc
    }

    fn json(&self) -> impl Serialize {
        let overview = OverviewJson {
            date: self.detected.workspace.settings.today.to_string(),
            registry: store_state(self),
            budget: BudgetSummaryJson::of(&self.budget),
            provenance: provenance(&self.detected),
            settled: self.detected.findings.json(),
        };
        with_candidates(&self.detected, overview)
    }

    fn findings(&self) -> Vec<Finding> {
        self.detected.findings.open.clone()
    }

    fn scorer(&self) -> Option<Scorer> {
        self.detected.overlap.scorer()
    }
}

fn store_state<'a>(Overview { detected, problems, .. }: &'a Overview) -> Option<StoreStateJson<'a>> {
    let (store, standings) = (detected.workspace.store.as_ref()?, &detected.overlap.standings);
    let waiting = |row: &'a Row, changes, missing| {
        let pair = PairJson { native: &row.native.name, class: row.native.class, component: &row.component };
        WaitingRow { pair, trigger: &row.recheck.trigger, changes, missing, name: row.pair().to_string() }
    };
    let due = store.rows().zip(standings).filter(|(_, standing)| standing.is_due());
    let due = due.map(|(row, standing)| waiting(row, in_words(&standing.changes), Vec::new()));
    let unbaked =
        store.rows().map(|row| waiting(row, Vec::new(), in_words(detected.workspace.missing_parts(row))));
    let unchecked = standings.iter().filter(|standing| !standing.is_due() && !standing.unchecked.is_empty());
    Some(StoreStateJson {
        rows: store.rows().count(),
        dismissals: store.dismissals().count(),
        backlog: store.backlog().count(),
        unchecked: unchecked.count(),
        recheck: due.collect(),
        unbaked: unbaked.filter(|row| !row.missing.is_empty()).collect(),
        problems: FindingJson::all(problems),
    })
}

fn in_words(items: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

fn store_doc(overview: &Overview) -> Doc {
    let workspace = &overview.detected.workspace;
    let path = text::slashed(workspace.settings.shown(&workspace.store_path(&workspace.store_kind())));
    let Some(StoreStateJson { rows, dismissals, backlog, unchecked, recheck, unbaked, .. }) =
        store_state(overview)
    else {
        let maker = if workspace.installed.is_some() { "Your first ruling" } else { "`skillvet init`" };
        return format!("No store at `{path}`, so this run is report-only. {maker} creates one.").into();
    };
    let (rows, dismissals, due) =
        (text::count(rows, "row"), text::count(dismissals, "dismissal"), recheck.len());
    let mut doc = Doc::from(format!(
        "`{path}` holds {rows} and {dismissals}, with {backlog} in the backlog. Due for recheck: {due}. Unchecked, for want of a text from the same source to compare: {unchecked}."
    ));
    let head =
        |row: &WaitingRow, state: String| Tone::Ours.of(&row.name) + Tone::Dim.of(format_args!(": {state}"));
    if due > 0 {
        doc.subheading("Due for recheck");
    }
    for row in &recheck {
        let trigger = format!("Trigger, which is yours to judge: {}", row.trigger);
        doc.item(head(row, text::list(&row.changes)), [trigger]);
    }
    if !unbaked.is_empty() {
        doc.subheading("Not baked yet (`skillvet apply PLUGIN`)");
    }
    for row in &unbaked {
        doc.bullet(head(row, format!("no {}", row.missing.join(", no "))));
    }
    let contradicted = overview.detected.findings.open.iter().filter(|one| *one.rule == CONTRADICTED_BY_USE);
    if contradicted.clone().next().is_some() {
        doc.subheading("Contradicted by use").findings(contradicted);
    }
    if !overview.problems.is_empty() {
        doc.subheading("Not verified by the self-check").findings(&overview.problems);
    }
    doc
}

/// Where each part came from, and what the run could not resolve.
fn provenance(Detected { workspace, overlap, .. }: &Detected) -> Vec<String> {
    let (native, seeds) =
        (inventory::described(&workspace.inventory), text::count(workspace.seeds.len(), "seeded pair"));
    let mut lines = vec![
        format!(
            "Native side: {native}. It says where and when a built-in was seen, never that it is available."
        ),
        format!("Our side: {}, read from {}.", workspace.fleet.summary(), workspace.fleet.origin.holder()),
        format!("Candidates: the {} scorer, shared names, and {seeds}.", overlap.scored.scorer),
    ];
    lines.extend(workspace.usage.iter().map(|usage| usage.summary()));
    for Finding { name, detail, .. } in &workspace.fleet.findings {
        lines.push(format!("Not resolved: `{name}`: {detail}"));
    }
    for pair in overlap.detection.orphaned.iter().map(|orphan| orphan.dismissal.pair()) {
        lines.push(format!("Not resolved: the dismissal of `{pair}` names something that is not here."));
    }
    lines
}
