//! What to do about a call to something that is switched off.

use crate::host::claude::{Plugin, PluginState, Scope};
use crate::host::{LoadStatus, Loaded, Loadout};
use crate::model::shell;

/// The fix for a call to `one`, if a switch keeps it from the model and its owner can turn that on.
pub fn for_component(one: &Loaded, loadout: &Loadout) -> Option<String> {
    let is_overridden = match one.status {
        LoadStatus::PluginOff => return for_plugin(&loadout.plugins[one.plugin?]),
        LoadStatus::SwitchedOff => loadout.settings.switches_off(&one.name),
        _ => is_kept_for_user(one, loadout),
    };
    is_overridden.then(|| format!("Take `{}` out of `skillOverrides` in the settings, {OTHERWISE}", one.name))
}

/// Whether only `skillOverrides` keeps the model from calling `one`.
pub fn is_kept_for_user(one: &Loaded, loadout: &Loadout) -> bool {
    one.is_loose_skill() && one.file.document.model_invocable() && loadout.settings.keeps_for_user(&one.name)
}

/// The fix for a call into `plugin`, if it does not load.
pub fn for_plugin(plugin: &Plugin) -> Option<String> {
    let enable = |scope: Scope| {
        let command = shell::command("claude plugin enable", &plugin.id, &["--scope", &scope.to_string()]);
        // Only an administrator can change managed settings.
        (scope != Scope::Managed).then(|| format!("Run `{command}`, {OTHERWISE}"))
    };
    match plugin.state {
        PluginState::Enabled => None,
        PluginState::Disabled => enable(plugin.switch.as_ref()?.scope),
        PluginState::Unlisted => enable(plugin.install.as_ref()?.scope()),
        _ => Some(format!(
            "Run `skillvet collisions` to see why `{}` does not load here, {OTHERWISE}",
            plugin.id
        )),
    }
}

const OTHERWISE: &str = "or disable the caller too.";
