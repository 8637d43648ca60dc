//! A native surface: one thing that Claude Code ships.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use super::Version;
use crate::sys::text;

/// Where a surface comes from. Each class has its own switches, so lists never mix them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[derive(Display, EnumString, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Class {
    BuiltinCommand,
    BundledSkill,
    BundledWorkflow,
    PluginBackedBuiltin,
    BuiltinAgent,
    BuiltinTool,
    SessionSkill,
    MarketplacePlugin,
}

impl Class {
    /// The title of this class's section in the view and the reports.
    pub fn heading(self) -> &'static str {
        match self {
            Class::BuiltinCommand => "Built-in CLI commands",
            Class::BundledSkill => "Bundled skills",
            Class::BundledWorkflow => "Bundled workflows",
            Class::PluginBackedBuiltin => "Plugin-backed built-ins",
            Class::BuiltinAgent => "Built-in subagents",
            Class::BuiltinTool => "Built-in tools",
            Class::SessionSkill => "Session-provided skills (observation-only)",
            Class::MarketplacePlugin => "First-party marketplace plugins",
        }
    }

    /// What one surface of this class is called.
    pub fn noun(self) -> &'static str {
        match self {
            Class::BuiltinCommand => "built-in command",
            Class::BundledSkill => "bundled skill",
            Class::BundledWorkflow => "bundled workflow",
            Class::PluginBackedBuiltin => "plugin-backed built-in",
            Class::BuiltinAgent => "built-in subagent",
            Class::BuiltinTool => "built-in tool",
            Class::SessionSkill => "session-provided skill",
            Class::MarketplacePlugin => "first-party marketplace plugin",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[derive(Display, EnumString, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Marker {
    Hidden,
    Gated,
    ModelInvocationDisabled,
}

impl Marker {
    /// `hidden, gated`, or `none`.
    pub fn list(markers: &[Marker]) -> String {
        match markers {
            [] => "none".to_owned(),
            _ => markers.iter().map(Marker::to_string).collect::<Vec<_>>().join(", "),
        }
    }
}

/// Who told us about a surface. Texts from different sources are never compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[derive(Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Source {
    /// The catalogue that skillvet ships; its summaries are not Claude Code's words.
    Catalogue,
    /// A Claude Code build, asked for its roster.
    Capture,
    /// An inventory written by another tool.
    Imported,
    /// The commands page of the Claude Code docs.
    Docs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum InvocableBy {
    #[serde(rename = "model+user")]
    #[strum(serialize = "model+user")]
    ModelAndUser,
    ModelOnly,
    UserOnly,
    Unknown,
}

impl InvocableBy {
    pub fn from_flags(model: Option<bool>, user: Option<bool>) -> InvocableBy {
        match (model, user) {
            (Some(true), Some(true)) => InvocableBy::ModelAndUser,
            (Some(true), Some(false)) => InvocableBy::ModelOnly,
            (Some(false), Some(true)) => InvocableBy::UserOnly,
            _ => InvocableBy::Unknown,
        }
    }
}

/// One name in one class, with all its registrations folded together.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    pub name: String,
    pub class: Class,
    pub aliases: Vec<String>,
    /// What to show a person, in the words of `source`.
    pub description: String,
    /// Descriptions, argument hints and search hints: what fingerprints are taken from.
    pub text: String,
    /// Whose words `description` and `text` are.
    pub source: Source,
    pub last_seen: Option<Version>,
    /// `last_seen` for a report. `None` where it is later than the inventory's own build, which would confuse.
    pub shown_version: Option<Version>,
    /// The catalogue's summary, kept beside another source's text.
    pub summary: Option<String>,
    pub argument_hint: Option<String>,
    /// In the order of `Marker`.
    pub markers: Vec<Marker>,
    pub model_invocable: Option<bool>,
    pub user_invocable: Option<bool>,
    /// Plumbing that nobody calls on purpose; left out of discovery.
    pub internal: bool,
    /// What the inventory says of it, as lines for a row's evidence, the presence line first.
    pub evidence: Vec<EvidenceLine>,
}

impl Surface {
    pub fn invocable_by(&self) -> InvocableBy {
        InvocableBy::from_flags(self.model_invocable, self.user_invocable)
    }

    pub fn fingerprint(&self) -> String {
        text::fingerprint(&self.text)
    }

    /// The name, then the aliases.
    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).map(String::as_str)
    }
}

/// One line of what is known of a surface, as a row quotes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EvidenceLine {
    pub text: String,
    /// Taken from an inventory, so the next ruling replaces it. Every other line stays for good.
    pub generated: bool,
    /// Never copied into a skill, as Claude Code's own description is not a plugin's to ship.
    pub withheld: bool,
}

impl EvidenceLine {
    pub fn by_a_person(text: &str) -> EvidenceLine {
        EvidenceLine { text: text.trim().to_owned(), generated: false, withheld: false }
    }

    pub fn generated(text: String) -> EvidenceLine {
        EvidenceLine { text, generated: true, withheld: false }
    }
}
