//! Whether each plugin that should load does, and still is what its marketplace holds.

use std::path::PathBuf;

use super::{rules, wording};
use crate::audit::distribution::rules::PART_NOT_LOADED;
use crate::audit::grouping::group_pairs;
use crate::audit::working_folder::working_folder;
use crate::host::Loadout;
use crate::host::claude::plugin::{FaultCost, PathFault, Refusal, Unmet};
use crate::host::claude::{Drift, INDEX_FILE, Install, Plugin, PluginState, Scope};
use crate::model::{Facts, Finding, Severity, shell};
use crate::sys::text;

pub fn findings(loadout: &Loadout, drifts: &[Option<Drift>]) -> Vec<Finding> {
    let states = loadout.plugins.iter().filter_map(|plugin| state(plugin, loadout));
    let enabled = loadout.plugins.iter().zip(drifts).filter(|(plugin, _)| plugin.is_enabled());
    let drifts = enabled.filter_map(|(plugin, drift)| drifted(plugin, drift.as_ref()?));
    let parts = loadout.enabled_plugins().filter_map(lost_parts);
    states.chain(parts).chain(drifts).chain(working_folders(loadout)).collect()
}

/// Why a plugin loads or does not, as words that follow its id.
pub fn explain_state(plugin: &Plugin) -> String {
    let scope =
        plugin.switch.as_ref().map(|switch| format!(" in the {} settings", switch.scope)).unwrap_or_default();
    let install = plugin.install.as_ref();
    let project = install.and_then(|install| install.project_path.as_deref()).map(text::slashed);
    let only_for = project.map(|project| format!("installed only for {project}"));
    let refusal = plugin.assets.refusal.as_ref().map(ToString::to_string);
    let but = |obstacle: &str| format!("is enabled{scope}, but {obstacle}");
    match plugin.state {
        PluginState::Enabled => format!("is enabled{scope}"),
        PluginState::Disabled => format!("is disabled{scope}"),
        PluginState::Unlisted => "is installed, but no settings file has it in `enabledPlugins`".to_owned(),
        PluginState::OtherProject => {
            format!("is {}", only_for.as_deref().unwrap_or("installed only for another project"))
        }
        PluginState::NotInstalled => but(only_for.as_deref().unwrap_or("not installed")),
        PluginState::Missing => match install.and_then(|install| install.install_path.as_deref()) {
            Some(path) => but(&format!("its install path {} is missing", text::slashed(path))),
            None => but("the index gives it no install path"),
        },
        PluginState::UnknownMarketplace => but("Claude Code no longer knows its marketplace"),
        PluginState::Delisted => but("its marketplace no longer lists it"),
        PluginState::Removed => but("its marketplace has withdrawn it"),
        PluginState::Refused => but(&refusal.unwrap_or_default()),
        PluginState::Replaced => "has the name of another plugin, which wins".to_owned(),
        PluginState::Untrusted => "is in a project that you have not told Claude Code to trust".to_owned(),
    }
}

pub fn explain_drift(drift: &Drift) -> String {
    match drift {
        Drift::Match => "it is what its marketplace holds".to_owned(),
        Drift::Outdated { offered } => format!("its marketplace has moved on to {offered}"),
        Drift::Diverged { files, .. } => format!(
            "installed files differ from the marketplace copy at the same version: {}",
            wording::listed(files.iter().map(|file| text::slashed(file)))
        ),
        Drift::CacheBehind => {
            "only the cached copy is behind, and Claude Code reads the marketplace's own folder".to_owned()
        }
        Drift::OtherCommit { pinned } => {
            format!("its marketplace pins commit {pinned}, not the recorded one, which may itself be stale")
        }
        Drift::Unknown(why) => (*why).to_owned(),
    }
}

pub fn plugin_command(verb: &str, id: &str) -> String {
    shell::command(&format!("claude plugin {verb}"), id, &[])
}

/// The same for the scope at which the plugin is installed, or else enabled.
fn scoped_command(verb: &str, plugin: &Plugin) -> String {
    let installed =
        plugin.install.as_ref().filter(|_| plugin.state != PluginState::NotInstalled).map(Install::scope);
    match installed.or(plugin.switch.as_ref().map(|switch| switch.scope)) {
        Some(scope @ (Scope::Project | Scope::Local)) => {
            shell::command(&format!("claude plugin {verb}"), &plugin.id, &["--scope", &scope.to_string()])
        }
        _ => plugin_command(verb, &plugin.id),
    }
}

fn reinstall(plugin: &Plugin) -> String {
    format!("Run `{}`, then `{}`.", scoped_command("uninstall", plugin), scoped_command("install", plugin))
}

/// What an enabled plugin loads without.
fn lost_parts(plugin: &Plugin) -> Option<Finding> {
    let faults = plugin.assets.faults.iter().filter_map(|fault| match fault.cost {
        FaultCost::Part(part) => {
            Some((format!("{part} (in {}, {})", fault.site, fault.cause), fault.key.as_str()))
        }
        FaultCost::Unlisted | FaultCost::Validation => None,
    });
    let paths = plugin
        .assets
        .bad_paths
        .iter()
        .filter(|it| it.fault != PathFault::Empty)
        .map(|it| (format!("`{}` (it {})", it.written, it.fault), it.written.as_str()));
    let (lost, keys): (Vec<String>, Vec<&str>) = faults.chain(paths).unzip();
    let detail = format!("`{}` loads without {}.", plugin.id, text::list_first(3, &lost));
    let finding =
        Finding::new(&PART_NOT_LOADED, &plugin.id, Facts::of(keys), detail).at(plugin.folder.as_ref()?, None);
    (!lost.is_empty()).then(|| finding.fix("Update the plugin, or tell its author."))
}

/// What would make a plugin load that does not.
pub fn way_to_load(plugin: &Plugin) -> String {
    let run = |verb| scoped_command(verb, plugin);
    match (plugin.state, &plugin.assets.refusal) {
        (PluginState::Enabled, _) => String::new(),
        (PluginState::Disabled, _) => match &plugin.switch {
            Some(switch) if switch.scope != Scope::Managed => {
                format!(
                    "Run `{}`.",
                    shell::command(
                        "claude plugin enable",
                        &plugin.id,
                        &["--scope", &switch.scope.to_string()]
                    )
                )
            }
            Some(_) => "Ask whoever manages this machine's settings.".to_owned(),
            None => format!("Run `{}`.", run("enable")),
        },
        (PluginState::Unlisted, _) => format!("Run `{}`, or uninstall it.", run("enable")),
        (PluginState::OtherProject, _) => format!("Run `{}`.", plugin_command("install", &plugin.id)),
        (PluginState::NotInstalled, _) => {
            format!("Run `{}`, or take it out of `enabledPlugins`.", run("install"))
        }
        (PluginState::Missing, _) => reinstall(plugin),
        (PluginState::UnknownMarketplace, _) => {
            "Add the marketplace again, or uninstall the plugin.".to_owned()
        }
        (PluginState::Removed, _) => format!("Run `{}`.", run("uninstall")),
        (PluginState::Delisted, _) => {
            format!("Run `{}`, and look for it under a new name.", run("uninstall"))
        }
        (PluginState::Refused, Some(Refusal::Dependency(needed, Unmet::Off))) => {
            let from = needed.marketplace.as_deref().or(plugin.id.rsplit('@').next()).unwrap_or_default();
            let id = format!("{}@{from}", needed.name);
            format!(
                "Run `{}`, or if it is not installed `{}`.",
                plugin_command("enable", &id),
                plugin_command("install", &id)
            )
        }
        (PluginState::Refused, _) => "Update the plugin, or tell its author.".to_owned(),
        (PluginState::Replaced, _) => "Change its `name`, or uninstall the other.".to_owned(),
        (PluginState::Untrusted, _) => {
            "Start Claude Code in the project, and answer that you trust it.".to_owned()
        }
    }
}

fn state(plugin: &Plugin, loadout: &Loadout) -> Option<Finding> {
    let Plugin { id, folder, .. } = plugin;
    let index = loadout.locations.as_ref()?.plugins_folder().map(|root| root.join(INDEX_FILE));
    let settings = plugin.switch.as_ref().map(|switch| switch.file.clone());
    let version = plugin.install.as_ref().and_then(|install| install.version.as_deref()).unwrap_or_default();
    let finding = |rule, place: &Option<PathBuf>| {
        let detail = format!("`{id}` {}. Nothing of it loads.", explain_state(plugin));
        let finding = Finding::new(rule, id, Facts::of([&plugin.state.to_string(), version]), detail);
        place.iter().fold(finding.fix(way_to_load(plugin)), |finding, place| finding.at(place, None))
    };
    Some(match plugin.state {
        PluginState::Disabled | PluginState::Unlisted if folder.is_none() => {
            let detail =
                format!("`{id}` is off, and its install path is missing, so enabling it would load nothing.");
            let finding = Finding::new(&rules::PLUGIN_MISSING, id, Facts::of(["off"]), detail);
            finding
                .severity(Severity::Note)
                .at(index?, None)
                .fix(format!("Run `{}`.", scoped_command("uninstall", plugin)))
        }
        PluginState::Enabled | PluginState::Disabled | PluginState::OtherProject => return None,
        PluginState::Unlisted => finding(&rules::PLUGIN_NOT_ENABLED, &index),
        PluginState::NotInstalled => finding(&rules::PLUGIN_NOT_INSTALLED, &settings),
        PluginState::Missing => finding(&rules::PLUGIN_MISSING, &index),
        PluginState::UnknownMarketplace | PluginState::Delisted => {
            finding(&rules::PLUGIN_NOT_LOADING, &settings)
        }
        PluginState::Refused | PluginState::Replaced => finding(&rules::PLUGIN_NOT_LOADING, folder),
        PluginState::Untrusted | PluginState::Removed => {
            finding(&rules::PLUGIN_NOT_LOADING, folder).severity(Severity::Note)
        }
    })
}

fn drifted(plugin: &Plugin, drift: &Drift) -> Option<Finding> {
    let folder = plugin.folder.as_ref()?;
    let detail = format!("DRIFTED: {}.", explain_drift(drift));
    let finding = |facts| Finding::new(&rules::PLUGIN_DRIFT, &plugin.id, facts, &detail).at(folder, None);
    let update = format!("Run `{}`.", plugin_command("update", &plugin.id));
    let waiting = |facts| finding(facts).severity(Severity::Note).fix(update);
    match (drift, &plugin.copy) {
        (Drift::Diverged { content, .. }, Some(copy)) => {
            let fix = format!("No update will bring them. {}", reinstall(plugin));
            Some(finding(content.clone()).at(copy, None).fix(fix))
        }
        (Drift::Outdated { offered }, _) => Some(waiting(Facts::of(["outdated", offered]))),
        (Drift::OtherCommit { pinned }, _) => Some(waiting(Facts::of(["other-commit", pinned]))),
        _ => None,
    }
}

fn working_folders(loadout: &Loadout) -> Option<Finding> {
    let folders = loadout.loaded().filter_map(|one| Some((one, working_folder(&one.file.document)?)));
    let tied = group_pairs(folders.map(|(one, found)| (found.folder, (one, found.line))));
    if tied.len() < 2 {
        return None;
    }
    let (mut each, mut facts) = (Vec::new(), Facts::none());
    for (folder, users) in &tied {
        let names: Vec<&str> = users.iter().map(|(one, _)| one.name.as_str()).collect();
        each.push(format!("{} in {folder}", wording::quoted(&names)));
        facts = facts.and(Facts::of([folder, &names.join("\n")]));
    }
    let each = each.join("; ");
    let detail =
        format!("These work in different folders, so one will not find what another leaves: {each}.");
    let finding = Finding::new(&rules::WORKING_FOLDERS, "installed", facts, detail);
    Some(tied.values().flatten().fold(finding, |finding, (one, line)| finding.at(&one.file.path, *line)))
}
