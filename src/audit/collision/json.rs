//! The JSON of `skill_collisions.py`, with our additions.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;
use strum::VariantArray;

use super::answer::Answer;
use super::clusters::Cluster;
use super::forecast::PackForecast;
use super::health;
use super::outcome::{self, Collisions};
use super::plugin_table::{self, PluginRow};
use crate::audit::Settled;
use crate::audit::findings_json::{FindingJson, SCHEMA, SettledJson};
use crate::host::claude::{AssetClass, Drift, Hook, PluginState, Presence};
use crate::host::{Level, LoadStatus, Loaded, Loadout};
use crate::model::{Counts, Kind, Scorer};
use crate::native::CountsAre;
use crate::sys::text;

#[derive(Serialize, JsonSchema)]
pub struct CollisionsJson<'a> {
    schema: u8,
    #[serde(flatten)]
    settled: SettledJson<'a, CollisionJson<'a>>,
    /// Each level:source that held a component.
    locations: &'a BTreeSet<String>,
    overlap_threshold: f64,
    #[serde(flatten)]
    counts: Counts,
    counts_are: CountsAre,
    scorer: Scorer,
    /// Where the built-in names came from.
    inventory: &'a str,
    /// Not for a repository.
    #[serde(flatten)]
    machine: Option<MachineJson<'a>>,
    /// Only with --name.
    #[serde(skip_serializing_if = "Option::is_none")]
    answer: Option<&'a Answer>,
    /// Only with --extra: what installing each folder would change.
    #[serde(skip_serializing_if = "Option::is_none")]
    extra: Option<&'a [PackForecast]>,
}

#[derive(Serialize, JsonSchema)]
struct CollisionJson<'a> {
    #[serde(flatten)]
    finding: FindingJson<'a>,
    #[serde(flatten)]
    cluster: Option<&'a Cluster>,
    /// Only with --extra: whether it involves such a folder, or was there already.
    #[serde(skip_serializing_if = "Option::is_none")]
    new: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
struct MachineJson<'a> {
    components: Vec<LoadedJson<'a>>,
    plugins: Vec<PluginJson<'a>>,
    /// How many installs have each label.
    drift: BTreeMap<&'a str, usize>,
    /// What was met that changes what loads, and is not replayed.
    not_modelled: &'a [String],
}

#[derive(Serialize, JsonSchema)]
struct LoadedJson<'a> {
    name: &'a str,
    kind: Kind,
    /// A workflow's script, whose kind is `command`.
    workflow: bool,
    level: Level,
    source: &'a str,
    path: String,
    spellings: &'a [String],
    status: String,
    /// The file that loads in its place.
    instead: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct PluginJson<'a> {
    id: &'a str,
    namespace: &'a str,
    version: Option<String>,
    scope: Option<String>,
    state: PluginState,
    state_detail: String,
    path: Option<String>,
    description: Option<&'a str>,
    keywords: &'a [String],
    drift: Option<&'a str>,
    drift_detail: Option<String>,
    /// By class. An empty list was looked into and holds nothing; null was not read.
    assets: BTreeMap<String, Option<AssetsJson<'a>>>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
enum AssetsJson<'a> {
    Absent,
    Unreadable,
    #[serde(untagged)]
    Present(Vec<AssetJson<'a>>),
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum AssetJson<'a> {
    Component { name: &'a str, description: String, allowed_tools: Vec<String>, model: Option<String> },
    Hook { name: &'a str, matcher: &'a str, runs: &'a str },
    Server { name: &'a str },
}

impl<'a> CollisionsJson<'a> {
    pub fn of(report: &'a Collisions, findings: &'a Settled) -> CollisionsJson<'a> {
        let loadout = &*report.loadout;
        let open = outcome::by_rule(findings).into_iter().map(|one| {
            let mut finding = FindingJson::of(one);
            finding.winner = Some(outcome::winner(one));
            CollisionJson { finding, cluster: report.cluster_of(one), new: report.is_new(one) }
        });
        let machine = || MachineJson {
            components: loadout.in_use().map(|one| component(one, loadout)).collect(),
            plugins: plugin_table::rows(report).iter().map(plugin).collect(),
            drift: plugin_table::drift_counts(report).into(),
            not_modelled: &loadout.not_modelled,
        };
        CollisionsJson {
            schema: SCHEMA,
            settled: findings.json_with(open.collect()),
            locations: &loadout.sources,
            overlap_threshold: report.overlap,
            counts: loadout.counts,
            counts_are: if outcome::is_partial(findings) { CountsAre::Floors } else { CountsAre::Totals },
            scorer: report.scorer,
            inventory: &report.inventory,
            machine: (!loadout.is_repository()).then(machine),
            answer: report.answer.as_ref(),
            extra: Some(report.forecasts.as_slice()).filter(|all| !all.is_empty()),
        }
    }
}

fn component<'a>(one: &'a Loaded, loadout: &Loadout) -> LoadedJson<'a> {
    LoadedJson {
        name: &one.name,
        kind: one.file.kind,
        workflow: one.file.is_workflow(),
        level: one.origin.level,
        source: &one.origin.source,
        path: text::slashed(&one.file.path),
        spellings: &one.spellings,
        status: one.status.to_string(),
        instead: match one.status {
            LoadStatus::LostTo(index) | LoadStatus::SameFileAs(index) => {
                Some(text::slashed(&loadout.components[index].file.path))
            }
            _ => None,
        },
    }
}

fn plugin<'a>(row: &PluginRow<'a>) -> PluginJson<'a> {
    let plugin = row.plugin;
    let assets = |class| match plugin.assets.presence(class) {
        Presence::Absent => Some(AssetsJson::Absent),
        Presence::NotRead => None,
        Presence::Unreadable => Some(AssetsJson::Unreadable),
        Presence::Present(_) => Some(AssetsJson::Present(assets(row, class))),
    };
    PluginJson {
        id: &plugin.id,
        namespace: &plugin.namespace,
        version: row.version().map(str::to_owned),
        scope: plugin.install.as_ref().map(|install| install.scope().to_string()),
        state: plugin.state,
        state_detail: health::explain_state(plugin),
        path: plugin.folder.as_deref().map(text::slashed),
        description: plugin.assets.description.as_deref(),
        keywords: &plugin.assets.keywords,
        drift: row.drift.map(Drift::label),
        drift_detail: row.drift.map(health::explain_drift),
        assets: AssetClass::VARIANTS.iter().map(|&class| (class.to_string(), assets(class))).collect(),
    }
}

fn assets<'a>(row: &PluginRow<'a>, class: AssetClass) -> Vec<AssetJson<'a>> {
    let hook =
        |hook: &'a Hook| AssetJson::Hook { name: &hook.event, matcher: &hook.written, runs: hook.action() };
    let component = |&one: &&'a Loaded| AssetJson::Component {
        name: &one.name,
        description: one.file.document.description(),
        allowed_tools: plugin_table::allowed_tools(one),
        model: one.file.document.fields.text("model"),
    };
    let (shipped, components) = (&row.plugin.assets, row.components.iter());
    match class {
        AssetClass::Mcp => shipped.servers.iter().map(|one| AssetJson::Server { name: &one.name }).collect(),
        AssetClass::Hooks => shipped.hooks.iter().map(hook).collect(),
        _ => components
            .filter(|one| AssetClass::of(one.file.kind) == class && !one.file.is_workflow())
            .map(component)
            .collect(),
    }
}
