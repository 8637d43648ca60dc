//! The lists into which an inventory file is divided. Each holds surfaces of one `Class`.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use crate::model::Class;

/// A top-level list of an inventory, in order of precedence. Each is read, and can break, on its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(Display, EnumString, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Lane {
    BuiltinCommands,
    BundledSkills,
    BundledWorkflows,
    PluginBacked,
    BuiltinAgents,
    BuiltinTools,
    BuiltinPlugins,
}

impl Lane {
    pub(super) const REQUIRED: [Lane; 3] = [Lane::BuiltinCommands, Lane::BundledSkills, Lane::PluginBacked];
    const SLASH: [Lane; 3] = [Lane::BuiltinCommands, Lane::BundledSkills, Lane::BundledWorkflows];

    pub fn class(self) -> Class {
        match self {
            Lane::BuiltinCommands => Class::BuiltinCommand,
            Lane::BundledSkills => Class::BundledSkill,
            Lane::BundledWorkflows => Class::BundledWorkflow,
            Lane::PluginBacked | Lane::BuiltinPlugins => Class::PluginBackedBuiltin,
            Lane::BuiltinAgents => Class::BuiltinAgent,
            Lane::BuiltinTools => Class::BuiltinTool,
        }
    }

    pub(super) fn of_class(class: Class) -> impl Iterator<Item = Lane> {
        Lane::VARIANTS.iter().copied().filter(move |lane| lane.class() == class)
    }

    /// The lanes where the same name is the same surface, this one first. All that is typed after
    /// a slash shares one set of names, so a command can become a skill; a subagent cannot.
    pub(super) fn namespace(self) -> impl Iterator<Item = Lane> {
        let others =
            Lane::SLASH.into_iter().filter(move |&other| other != self && Lane::SLASH.contains(&self));
        std::iter::once(self).chain(others)
    }
}
