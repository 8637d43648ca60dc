//! The positions of a switch in `skillOverrides` or `enabledPlugins`.

use serde_json::Value;
use strum::VariantArray;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Setting {
    On,
    /// The model sees its name, and no description.
    #[strum(to_string = "name only")]
    NameOnly,
    /// It runs when typed, and the model does not see it.
    #[strum(to_string = "user only")]
    UserOnly,
    Off,
}

impl Setting {
    /// As `skillOverrides` has it.
    pub fn word(self) -> &'static str {
        match self {
            Setting::On => "on",
            Setting::NameOnly => "name-only",
            Setting::UserOnly => "user-invocable-only",
            Setting::Off => "off",
        }
    }

    /// Reads a member of `skillOverrides` or of `enabledPlugins`.
    pub fn of(value: &Value) -> Option<Setting> {
        match value {
            // A list holds version constraints, and turns the plugin on.
            Value::Bool(true) | Value::Array(_) => Some(Setting::On),
            Value::Bool(false) => Some(Setting::Off),
            _ => Setting::VARIANTS.iter().copied().find(|setting| value == setting.word()),
        }
    }
}
