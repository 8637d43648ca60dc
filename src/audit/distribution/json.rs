//! The distribution report for programs.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::delivery::Delivery;
use super::outcome::{self, Distribution};
use super::trial::{Program, Remark, Testimony, Trial};
use crate::audit::Settled;
use crate::audit::findings_json::{FindingJson, SCHEMA, SettledJson};
use crate::audit::hosts::LoadoutJson;
use crate::host::claude::{self, ListedPlugin, Marketplace, plugin};
use crate::host::others::{self, OnHost};
use crate::host::{Channels, installer};
use crate::model::{Channel, Finding, Host, Kind};
use crate::sys::text;

#[derive(Serialize, JsonSchema)]
pub struct DistributionJson<'a> {
    schema: u8,
    read: FilesReadJson,
    predicted_for: VersionsJson,
    /// What the repository is known or taken to ship through.
    channels: Vec<Channel>,
    /// Whether `channels` come from .skillvet.toml.
    channels_named: bool,
    /// What was met that bears on what users get, and is not predicted.
    not_modelled: Vec<String>,
    cli: OfferedJson<'a>,
    /// The skills that each local plugin loads, without its namespace.
    plugins: BTreeMap<&'a str, Vec<&'a str>>,
    marketplace: Vec<ListedPluginJson<'a>>,
    /// Those that `--host` names, or else .skillvet.toml.
    hosts: BTreeMap<Host, OnHostJson<'a>>,
    skills: Vec<DeliveryJson<'a>>,
    set_aside: BTreeMap<String, usize>,
    curation: CurationJson<'a>,
    verification: Option<VerificationJson<'a>>,
    /// Its backlog is always empty: that applies to `check` alone.
    #[serde(flatten)]
    settled: SettledJson<'a>,
    defects: usize,
    verdict: String,
    /// `predicted`, or `verified`.
    basis: &'a str,
}

#[derive(Serialize, JsonSchema)]
struct FilesReadJson {
    skill_files: usize,
    /// Whether git could say which skills it tracks.
    git: bool,
}

#[derive(Serialize, JsonSchema)]
struct VersionsJson {
    skills: &'static str,
    claude: &'static str,
}

#[derive(Serialize, JsonSchema)]
struct OfferedJson<'a> {
    offered: Vec<&'a str>,
    offered_full_depth: Vec<&'a str>,
}

/// Its own keys are for an install by `npx skills add`. `refused` also has a file that the installer skips
/// for its frontmatter, if the host would refuse it as well.
#[derive(Serialize, JsonSchema)]
struct OnHostJson<'a> {
    version: &'static str,
    #[serde(flatten)]
    installer: LoadoutJson<'a>,
    /// With every local plugin installed. Null where the host takes no marketplace, or there is none.
    plugins: Option<LoadoutJson<'a>>,
}

/// Of a remote plugin, only its entry is judged.
#[derive(Serialize, JsonSchema)]
struct ListedPluginJson<'a> {
    name: &'a str,
    remote: bool,
    /// Why nothing of it loads.
    refused: Option<String>,
    /// Whether `claude plugin install` succeeds, which it may for a plugin that is refused.
    installs: bool,
    enabled_by_default: bool,
    #[serde(flatten)]
    local: Option<LocalPluginJson<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct LocalPluginJson<'a> {
    namespace: &'a str,
    folder: Option<String>,
    skills: Vec<&'a str>,
    agents: Vec<&'a str>,
    commands: Vec<&'a str>,
    workflows: Vec<&'a str>,
}

#[derive(Serialize, JsonSchema)]
struct DeliveryJson<'a> {
    name: &'a str,
    path: String,
    /// As Claude Code reads it.
    description: String,
    offered: bool,
    offered_full_depth: bool,
    cli_gap: Option<String>,
    loaded_as: Vec<&'a str>,
    plugin_gap: Option<String>,
    set_aside: Option<String>,
    /// Only with --explain: its fate in `cli`, in `plugins` and on each host that was asked about.
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<BTreeMap<String, Vec<String>>>,
}

/// The whole difference between the channels, whatever its cause.
#[derive(Serialize, JsonSchema)]
struct CurationJson<'a> {
    cli_only: BTreeSet<&'a str>,
    plugins_only: BTreeSet<&'a str>,
}

#[derive(Serialize, JsonSchema)]
struct VerificationJson<'a> {
    /// `ok`, or `degraded`.
    status: &'a str,
    programs: Vec<TrialJson<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct TrialJson<'a> {
    program: Program,
    version: Option<&'a str>,
    differences: Option<Vec<String>>,
    /// All that it refused or warned of.
    remarks: &'a [Remark],
    problem: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct ExplainJson<'a> {
    schema: u8,
    skills: Vec<DeliveryJson<'a>>,
    findings: Vec<FindingJson<'a>>,
}

impl<'a> ExplainJson<'a> {
    pub fn of(found: &Distribution, skills: &[&'a Delivery], findings: &'a [Finding]) -> ExplainJson<'a> {
        let explained = |&skill: &&'a Delivery| {
            let steps = [("cli", found.installer_steps(skill)), ("plugins", found.plugin_steps(skill))];
            let on_hosts = found.held_hosts().map(|it| (it.host.to_string(), found.host_story(it, skill)));
            let steps = steps.map(|(key, steps)| (key.to_owned(), steps)).into_iter().chain(on_hosts);
            DeliveryJson { steps: Some(steps.collect()), ..delivery(skill) }
        };
        let skills = skills.iter().map(explained).collect();
        ExplainJson { schema: SCHEMA, skills, findings: FindingJson::all(findings) }
    }
}

impl<'a> DistributionJson<'a> {
    pub fn of(found: &'a Distribution, findings: &'a Settled) -> DistributionJson<'a> {
        let Channels { search, full_depth, marketplace, tracked, .. } = &found.channels;
        let defects = outcome::defects(findings);
        let has_plugins = marketplace.local().next().is_some();
        let names = |is_wanted: fn(&Delivery) -> bool| -> BTreeSet<&str> {
            let wanted = found.skills.iter().filter(|skill| has_plugins && is_wanted(skill));
            wanted.map(|skill| skill.name.as_str()).collect()
        };
        let (offered, loaded) = (names(Delivery::offered), names(|skill| !skill.loads.is_empty()));
        let sentences = |said: &Testimony| said.differences.iter().map(ToString::to_string).collect();
        let trial = |trial: &'a Trial| TrialJson {
            program: trial.program,
            version: trial.version.as_deref(),
            differences: trial.testimony.as_ref().ok().map(sentences),
            remarks: trial.testimony.as_ref().map_or(&[], |said| &said.remarks),
            problem: trial.problem(),
        };
        let status = if found.is_verified() { "ok" } else { "degraded" };
        let verification = |trials: &'a Vec<Trial>| VerificationJson {
            status,
            programs: trials.iter().map(trial).collect(),
        };
        let plugins = marketplace.local().map(|plugin| (plugin.name.as_str(), plugin.names(Kind::Skill)));
        DistributionJson {
            schema: SCHEMA,
            read: FilesReadJson { skill_files: found.skills.len(), git: tracked.is_some() },
            predicted_for: VersionsJson { skills: installer::VERSION, claude: claude::VERSION },
            channels: found.shipping.channels(),
            channels_named: found.shipping.named.is_some(),
            not_modelled: found.not_modelled(),
            cli: OfferedJson { offered: search.offered(), offered_full_depth: full_depth.offered() },
            plugins: plugins.collect(),
            marketplace: marketplace
                .plugins
                .iter()
                .map(|plugin| listed_plugin(marketplace, plugin))
                .collect(),
            hosts: found.held_hosts().map(|it| (it.host, on_host(it))).collect(),
            skills: found.skills.iter().map(delivery).collect(),
            set_aside: found.set_aside().into_iter().map(|(why, n)| (why.to_string(), n)).collect(),
            curation: CurationJson { cli_only: &offered - &loaded, plugins_only: &loaded - &offered },
            verification: found.trials.as_ref().map(verification),
            settled: findings.json(),
            defects,
            verdict: found.verdict(defects).as_str().to_owned(),
            basis: found.basis(),
        }
    }
}

fn on_host(OnHost { host, installer, plugins }: &OnHost) -> OnHostJson<'_> {
    let (installer, plugins) = (LoadoutJson::of(installer), plugins.as_ref().map(LoadoutJson::of));
    OnHostJson { version: others::table(*host).version, installer, plugins }
}

fn listed_plugin<'a>(marketplace: &Marketplace, plugin: &'a ListedPlugin) -> ListedPluginJson<'a> {
    let local = (plugin.source != plugin::PluginSource::Remote).then(|| LocalPluginJson {
        namespace: &plugin.contents.namespace,
        folder: plugin.folder().map(text::slashed),
        skills: plugin.names(Kind::Skill),
        agents: plugin.names(Kind::Agent),
        commands: plugin.names(Kind::Command),
        workflows: plugin.workflows(),
    });
    let refusal = plugin.contents.refusal.as_ref();
    ListedPluginJson {
        name: &plugin.name,
        remote: local.is_none(),
        refused: refusal.map(ToString::to_string),
        installs: refusal.is_none_or(plugin::Refusal::installs),
        enabled_by_default: marketplace.is_enabled_by_default(plugin),
        local,
    }
}

fn delivery(skill: &Delivery) -> DeliveryJson<'_> {
    DeliveryJson {
        name: &skill.name,
        path: text::slashed(&skill.path),
        description: skill.description(),
        offered: skill.offered(),
        offered_full_depth: skill.offered_at_full_depth,
        cli_gap: (!skill.offered()).then(|| skill.fate.to_string()),
        loaded_as: skill.loads.iter().map(|load| load.spelling.as_str()).collect(),
        plugin_gap: skill.plugin_gap.as_ref().map(ToString::to_string),
        set_aside: skill.exclusion.map(|why| why.to_string()),
        steps: None,
    }
}
