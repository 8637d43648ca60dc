//! The budget for programs.

use schemars::JsonSchema;
use serde::Serialize;

use super::doc;
use super::measure::Budget;
use super::saving::Saving;
use crate::audit::Settled;
use crate::audit::findings_json::{FindingJson, SCHEMA};
use crate::host::claude::listing::{AgentEntry, Fate, Limits, Standing};
use crate::sys::text;

/// The part that `report` has too.
#[derive(Serialize, JsonSchema)]
pub struct BudgetSummaryJson<'a> {
    limits: LimitsJson,
    /// The listing's size if nothing were dropped.
    demand: usize,
    /// The size of the listing that the model gets.
    listed: usize,
    overflow: usize,
    native: NativeShareJson,
    agents: AgentsJson<'a>,
    /// There is no usage data, so name_only depends on listing order.
    estimate: bool,
    /// Entries that lose their description, largest first.
    name_only: Vec<&'a str>,
    /// Entries listed up to the cap.
    cut: Vec<&'a str>,
    baking: BakingJson<'a>,
    /// For a repository of several plugins: each installed alone with the built-ins, largest first. The findings
    /// go by these, and the keys above by all plugins together.
    plugins: Vec<PluginBudgetJson<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct PluginBudgetJson<'a> {
    name: &'a str,
    demand: usize,
    /// The part of demand that its own entries take.
    own: usize,
    /// What its agents take, outside the budget.
    agents: usize,
    overflow: usize,
    /// It overflows, and its own entries outweigh the built-ins or the whole budget.
    too_large: bool,
    name_only: Vec<&'a str>,
    /// Entries that baking would leave with a name only.
    would_drop: Vec<&'a str>,
}

#[derive(Serialize, JsonSchema)]
struct LimitsJson {
    /// In characters.
    budget: usize,
    #[serde(flatten)]
    rests_on: Limits,
}

#[derive(Serialize, JsonSchema)]
struct NativeShareJson {
    /// The part of demand that Claude Code's own skills take.
    size: usize,
    measured_on: String,
}

/// Agents are listed in full, outside the budget. Claude Code's own are not counted.
#[derive(Serialize, JsonSchema)]
struct AgentsJson<'a> {
    size: usize,
    /// Largest first.
    entries: Vec<AgentJson<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct AgentJson<'a> {
    name: &'a str,
    origin: &'a str,
    size: usize,
}

#[derive(Serialize, JsonSchema)]
struct BakingJson<'a> {
    /// Exact when every waiting row has its routing split.
    adds_at_least: usize,
    /// Entries that baking would leave with a name only.
    would_drop: Vec<&'a str>,
}

impl<'a> BudgetSummaryJson<'a> {
    pub fn of(budget: &'a Budget) -> BudgetSummaryJson<'a> {
        let plugin = |alone: &'a Budget| PluginBudgetJson {
            name: &alone.subject,
            demand: alone.demand(),
            own: alone.own(),
            agents: alone.agents_size(),
            overflow: alone.overflow(),
            too_large: alone.is_too_large(),
            name_only: alone.dropped(),
            would_drop: alone.dropped_by_baking(),
        };
        BudgetSummaryJson {
            limits: LimitsJson { budget: budget.limits.budget(), rests_on: budget.limits },
            demand: budget.demand(),
            listed: budget.listed(),
            overflow: budget.overflow(),
            native: NativeShareJson {
                size: budget.native(),
                measured_on: format!("Claude Code {}", budget.measured_on),
            },
            agents: AgentsJson {
                size: budget.agents_size(),
                entries: budget
                    .agents
                    .iter()
                    .map(|AgentEntry { name, origin, size }| AgentJson { name, origin, size: *size })
                    .collect(),
            },
            estimate: budget.is_estimate(),
            name_only: budget.dropped(),
            cut: budget.cut(),
            baking: BakingJson { adds_at_least: budget.pending(), would_drop: budget.dropped_by_baking() },
            plugins: budget.plugins.iter().map(plugin).collect(),
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct BudgetJson<'a> {
    schema: u8,
    /// What was measured.
    read: &'a str,
    #[serde(flatten)]
    summary: BudgetSummaryJson<'a>,
    /// In listing order.
    entries: Vec<ListingEntryJson<'a>>,
    /// For an install: what is unused, costly or covered by something else, the best grounds first.
    turn_off: &'a [Saving],
    findings: Vec<FindingJson<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct ListingEntryJson<'a> {
    name: &'a str,
    origin: &'a str,
    /// Null for Claude Code's own.
    path: Option<String>,
    /// Of its text, before the cap.
    length: usize,
    /// What it asks of the listing.
    cost: usize,
    baked: usize,
    pending: usize,
    priority: f64,
    competes: bool,
    fate: Fate,
    outcome: String,
}

impl<'a> BudgetJson<'a> {
    pub fn of(budget: &'a Budget, findings: &'a Settled) -> BudgetJson<'a> {
        let entries = budget.with_fates().map(|(entry, fate)| ListingEntryJson {
            name: &entry.name,
            origin: &entry.origin,
            path: entry.file.as_ref().map(|file| text::slashed(&file.path)),
            length: entry.length,
            cost: budget.cost(entry),
            baked: Budget::baked(entry),
            pending: entry.pending,
            priority: entry.priority,
            competes: entry.standing == Standing::Competes,
            fate,
            outcome: doc::outcome(entry, fate).as_str().to_owned(),
        });
        let (summary, findings) = (BudgetSummaryJson::of(budget), FindingJson::all(&findings.open));
        BudgetJson {
            schema: SCHEMA,
            read: &budget.subject,
            summary,
            entries: entries.collect(),
            turn_off: &budget.savings,
            findings,
        }
    }
}
