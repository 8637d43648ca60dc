//! The programs besides Claude Code that load a `SKILL.md`.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;
use strum::{Display, EnumString, VariantArray};

use crate::sys::text;

/// It displays as a person types it, which is also the name of its program.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    JsonSchema,
    Display,
    EnumString,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Host {
    Codex,
    Copilot,
    Gemini,
    OpenCode,
}

impl Host {
    pub fn title(self) -> &'static str {
        match self {
            Host::Codex => "Codex",
            Host::Copilot => "Copilot",
            Host::Gemini => "Gemini",
            Host::OpenCode => "OpenCode",
        }
    }
}

/// Each once, in their usual order.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hosts(BTreeSet<Host>);

impl Hosts {
    pub const ALL: &str = "all";

    pub fn all() -> Hosts {
        Host::VARIANTS.iter().copied().collect()
    }

    /// The hosts that a flag or the config means by one word.
    pub fn named(word: &str) -> Option<Hosts> {
        if word == Hosts::ALL { Some(Hosts::all()) } else { word.parse().ok().map(|one| Hosts([one].into())) }
    }

    pub fn iter(&self) -> impl Iterator<Item = Host> {
        self.0.iter().copied()
    }

    pub fn contains(&self, host: Host) -> bool {
        self.0.contains(&host)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// These, or `others` where there are none.
    pub fn or(self, others: &Hosts) -> Hosts {
        if self.is_empty() { others.clone() } else { self }
    }

    pub fn titles(&self) -> String {
        text::list(self.iter().map(Host::title))
    }

    /// `Codex refuses`, or `Codex and Copilot refuse`.
    pub fn doing(&self, verb: &str) -> String {
        format!("{} {verb}{}", self.titles(), if self.0.len() == 1 { "s" } else { "" })
    }

    /// The flag that names them.
    pub fn flag(&self) -> String {
        let words = Vec::from_iter(self.iter().map(|host| host.to_string()));
        format!("--host {}", if *self == Hosts::all() { Hosts::ALL.to_owned() } else { words.join(",") })
    }
}

impl FromIterator<Host> for Hosts {
    fn from_iter<I: IntoIterator<Item = Host>>(hosts: I) -> Hosts {
        Hosts(hosts.into_iter().collect())
    }
}
