//! What has a switch in Claude Code's settings, and what has none. Confirmed on 2.1.358.

use std::fmt;

use serde_json::Value;
use strum::VariantArray;

use super::error::SwitchError;
use crate::audit::collision::named;
use crate::host::claude::{Plugin, PluginState, Setting};
use crate::host::{Level, Loaded, Loadout};
use crate::model::{Class, Surface};
use crate::sys::text;

/// `skillOverrides` reaches a built-in command that is a prompt: one that the model may call, or one of these.
const TYPED_PROMPTS: [&str; 2] = ["insights", "team-onboarding"];

/// What one switch controls.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Switchable {
    /// A skill, command or workflow outside plugins, under its folder's or file's name. No level for a built-in.
    Skill {
        name: String,
        level: Option<Level>,
    },
    Plugin {
        id: String,
    },
}

impl fmt::Display for Switchable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = text::one_line(self.key());
        match self {
            Switchable::Skill { level: Some(level), .. } => write!(f, "the {level} skill `{name}`"),
            Switchable::Skill { level: None, .. } => write!(f, "the built-in `{name}`"),
            Switchable::Plugin { .. } => write!(f, "the plugin `{name}`"),
        }
    }
}

impl Switchable {
    /// Its plugin, for a plugin's component.
    pub fn of_component(one: &Loaded, loadout: &Loadout) -> Result<Switchable, SwitchError> {
        if loadout.is_repository() {
            return Err(SwitchError::NoMachine);
        }
        if let Some(plugin) = one.plugin.and_then(|index| loadout.plugins.get(index)) {
            return Ok(Switchable::Plugin { id: plugin.id.clone() });
        }
        let is_managed = |other: &Loaded| {
            other.origin.level == Level::Managed
                && other.name == one.name
                && other.is_agent() == one.is_agent()
        };
        let why = match one.origin.level {
            Level::Repository | Level::Plugin | Level::Extra => {
                "is not installed, so it is not on".to_owned()
            }
            Level::Managed => "is not yours to switch; ask whoever manages this machine".to_owned(),
            _ if one.is_agent() => {
                format!(
                    "has no switch in the settings; move {} out of its folder",
                    text::slashed(&one.file.path)
                )
            }
            _ if loadout.components.iter().any(is_managed) => {
                "shares its switch with a managed one; ask whoever manages this machine".to_owned()
            }
            level => return Ok(Switchable::Skill { name: one.name.clone(), level: Some(level) }),
        };
        Err(SwitchError::NoSwitch(format!("{} {why}", named(one))))
    }

    pub fn of_surface(surface: &Surface) -> Result<Switchable, SwitchError> {
        let name = &surface.name;
        let is_prompt = surface.model_invocable == Some(true) || TYPED_PROMPTS.contains(&name.as_str());
        let deny = |rule: &str| format!("has no switch; add `{rule}` to `permissions.deny` in the settings");
        let why = match surface.class {
            Class::BuiltinCommand if !is_prompt => {
                "has no switch; it runs only when you type it, and the model never sees it".to_owned()
            }
            Class::BuiltinAgent => deny(&format!("Agent({name})")),
            Class::BuiltinTool => deny(name),
            Class::SessionSkill => "is not on this machine; turn it off where it is provided".to_owned(),
            Class::MarketplacePlugin => {
                "has a switch once it is installed; name it as PLUGIN@MARKETPLACE".to_owned()
            }
            Class::BuiltinCommand
            | Class::BundledSkill
            | Class::BundledWorkflow
            | Class::PluginBackedBuiltin => {
                return Ok(Switchable::Skill { name: name.clone(), level: None });
            }
        };
        Err(SwitchError::NoSwitch(format!("the {} `{name}` {why}", surface.class.noun())))
    }

    /// How it is set in `loadout`.
    pub fn setting(&self, loadout: &Loadout) -> Setting {
        let is_on = |plugin: &Plugin| {
            let by_state = !matches!(
                plugin.state,
                PluginState::Disabled | PluginState::Unlisted | PluginState::OtherProject
            );
            plugin.switch.as_ref().map_or(by_state, |switch| switch.on)
        };
        match self {
            Switchable::Skill { .. } => self.written(loadout).unwrap_or(Setting::On),
            Switchable::Plugin { .. } if self.plugin(loadout).is_some_and(is_on) => Setting::On,
            Switchable::Plugin { .. } => self.written(loadout).unwrap_or(Setting::Off),
        }
    }

    /// The settings that it can take.
    pub fn settings(&self) -> &'static [Setting] {
        match self {
            Switchable::Skill { .. } => Setting::VARIANTS,
            Switchable::Plugin { .. } => &[Setting::On, Setting::Off],
        }
    }

    /// The setting that holds its key.
    pub(super) fn section(&self) -> &'static str {
        match self {
            Switchable::Skill { .. } => "skillOverrides",
            Switchable::Plugin { .. } => "enabledPlugins",
        }
    }

    pub(super) fn key(&self) -> &str {
        let (Switchable::Skill { name: key, .. } | Switchable::Plugin { id: key }) = self;
        key
    }

    pub(super) fn value(&self, setting: Setting) -> Value {
        match self {
            Switchable::Skill { .. } => setting.word().into(),
            Switchable::Plugin { .. } => (setting == Setting::On).into(),
        }
    }

    /// What the strongest file that has its key says.
    pub(super) fn written(&self, loadout: &Loadout) -> Option<Setting> {
        Setting::of(loadout.settings.member(self.section(), self.key())?)
    }

    pub(super) fn plugin<'a>(&self, loadout: &'a Loadout) -> Option<&'a Plugin> {
        let Switchable::Plugin { id } = self else { return None };
        loadout.plugins.iter().find(|plugin| plugin.id == *id)
    }
}
