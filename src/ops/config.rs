//! The two config files. A repository's is untrusted, so it can name no program and no address.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::Deserialize;

use super::severities::Severities;
use crate::bake::{BakePolicy, SourcePattern, Templates};
use crate::model::{Channel, Hosts, ScorerChoice, Threshold};

pub const REPOSITORY_FILE: &str = ".skillvet.toml";

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RepositoryConfig {
    pub channels: Option<NamedChannels>,
    pub hosts: NamedHosts,
    pub store: Option<String>,
    pub view: Option<String>,
    pub pairs: Option<String>,
    pub inventory: Option<String>,
    pub scorer: Option<ScorerChoice>,
    pub threshold: Option<Threshold>,
    #[serde(alias = "top-k")]
    pub top_k: Option<usize>,
    #[serde(alias = "fail-threshold")]
    pub fail_threshold: Option<Threshold>,
    #[serde(alias = "ignore-builtins")]
    pub ignore_builtins: Vec<String>,
    pub severity: Severities,
    pub overlap: Option<Threshold>,
    pub ignore: Vec<String>,
    pub bake: Option<BakePolicy>,
    pub source: Option<SourcePattern>,
    pub templates: Templates,
}

/// At least one channel, each once and in their usual order.
#[derive(Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct NamedChannels(pub Vec<Channel>);

impl TryFrom<toml::Value> for NamedChannels {
    type Error = String;

    fn try_from(written: toml::Value) -> Result<NamedChannels, String> {
        const CHOICES: &str = "\"plugins\", \"installer\" (for `npx skills add`) or \"copy\"";
        let Some(items) = written.as_array().filter(|items| !items.is_empty()) else {
            return Err(format!("`channels` has to be a list in brackets of one or more of {CHOICES}"));
        };
        let channel = |item: &toml::Value| match item.as_str() {
            Some(name) => name.parse().map_err(|_| format!("there is no channel `{name}`; write {CHOICES}")),
            None => Err(format!("a channel is a name in quotes; write {CHOICES}")),
        };
        let channels: BTreeSet<Channel> = items.iter().map(channel).collect::<Result<_, _>>()?;
        Ok(NamedChannels(channels.into_iter().collect()))
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct NamedHosts(pub Hosts);

impl TryFrom<toml::Value> for NamedHosts {
    type Error = String;

    fn try_from(written: toml::Value) -> Result<NamedHosts, String> {
        const CHOICES: &str = "\"codex\", \"copilot\", \"gemini\", \"opencode\" or \"all\"";
        let items = written.as_array().ok_or(format!("`hosts` has to be a list in brackets of {CHOICES}"))?;
        let hosts = |item: &toml::Value| match item.as_str() {
            Some(name) if name.starts_with("claude") => {
                Err(format!("Claude Code is always checked; list only {CHOICES}"))
            }
            Some(name) => Hosts::named(name).ok_or(format!("there is no host `{name}`; write {CHOICES}")),
            None => Err(format!("a host is a name in quotes; write {CHOICES}")),
        };
        let named: Vec<Hosts> = items.iter().map(hosts).collect::<Result<_, _>>()?;
        Ok(NamedHosts(named.iter().flat_map(Hosts::iter).collect()))
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct UserConfig {
    pub scorer: Option<ScorerChoice>,
    pub threshold: Option<Threshold>,
    #[serde(alias = "top-k")]
    pub top_k: Option<usize>,
    pub claude: Option<PathBuf>,
    pub capture: Option<bool>,
    pub transcripts: Option<bool>,
    pub model: Option<PathBuf>,
    #[serde(alias = "docs-url")]
    pub docs_url: Option<String>,
    pub keys: toml::Table,
    pub theme: toml::Table,
}
