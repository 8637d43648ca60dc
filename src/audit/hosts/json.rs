//! What one host loads, for programs.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::remedy;
use crate::host::others::{GapCause, HostLoadout, HostSkill, Rivalry};
use crate::model::Kind;
use crate::sys::text;

#[derive(Serialize, JsonSchema)]
pub struct LoadoutJson<'a> {
    /// The names that the host lists, each once, without its own skills.
    loaded: BTreeSet<&'a str>,
    refused: Vec<RefusedJson>,
    shared_names: Vec<SharedNameJson<'a>>,
    /// The marketplace or the plugins that it does not install, and the skills that it does not find in one.
    plugin_gaps: Vec<PluginGapJson<'a>>,
    /// Whether a limit of the host's ends its search before it has seen every folder.
    cut_short: bool,
}

#[derive(Serialize, JsonSchema)]
struct RefusedJson {
    name: String,
    kind: Kind,
    path: String,
    line: usize,
    /// The field at fault, or a word such as `yaml` or `byte-order-mark`.
    code: String,
    cause: String,
    fix: String,
}

#[derive(Serialize, JsonSchema)]
struct SharedNameJson<'a> {
    name: &'a str,
    paths: Vec<String>,
    outcome: SharedOutcome,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum SharedOutcome {
    /// The first of `paths` is kept.
    First,
    /// All are listed, and the name runs none.
    Neither,
    /// One is kept, and not always the same.
    Varies,
    /// Each plugin's is listed under that plugin's name.
    Qualified,
}

#[derive(Serialize, JsonSchema)]
struct PluginGapJson<'a> {
    /// Null for the whole marketplace.
    plugin: Option<&'a str>,
    path: String,
    line: Option<usize>,
    cause: String,
    fix: String,
    /// Where the plugin installs, the files that are missed.
    skills: Vec<String>,
}

impl<'a> LoadoutJson<'a> {
    pub fn of(loadout: &'a HostLoadout) -> LoadoutJson<'a> {
        let refused = loadout.refused().map(|(skill, refusal)| RefusedJson {
            name: skill.own_name(),
            kind: skill.kind,
            path: text::slashed(&skill.path),
            line: refusal.line,
            code: refusal.cause.code(),
            cause: refusal.cause.to_string(),
            fix: remedy::of_refusal(loadout.host, skill, refusal),
        });
        let shared = |(name, rivals): (&'a str, Vec<&HostSkill>)| SharedNameJson {
            name,
            paths: rivals.iter().map(|skill| text::slashed(&skill.path)).collect(),
            outcome: match rivals[0].listed().map(|listed| listed.rivalry) {
                Some(Rivalry::Ambiguous) => SharedOutcome::Neither,
                Some(Rivalry::Varies) => SharedOutcome::Varies,
                Some(Rivalry::Qualified) => SharedOutcome::Qualified,
                _ => SharedOutcome::First,
            },
        };
        let gaps = loadout.plugin_gaps.iter().map(|gap| PluginGapJson {
            plugin: gap.plugin.as_deref(),
            path: text::slashed(&gap.file),
            line: gap.line,
            cause: gap.cause.to_string(),
            fix: remedy::of_gap(gap),
            skills: match &gap.cause {
                GapCause::Unreached(files) => files.iter().map(|file| text::slashed(file)).collect(),
                _ => Vec::new(),
            },
        });
        LoadoutJson {
            loaded: loadout.loaded_names(),
            refused: refused.collect(),
            shared_names: loadout.shared_names().into_iter().map(shared).collect(),
            plugin_gaps: gaps.collect(),
            cut_short: loadout.is_cut_short,
        }
    }
}
