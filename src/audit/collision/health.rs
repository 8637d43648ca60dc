//! Whether each plugin that should load does, and still is what its marketplace holds.

use std::collections::BTreeMap;

use crate::audit::collision::rules;
use crate::audit::working_folder::working_folder;
use crate::host::Loadout;
use crate::host::claude::{Drift, INDEX_FILE, Plugin, PluginState};
use crate::model::{Facts, Finding, Severity, shell};
use crate::sys::text;

pub fn findings(loadout: &Loadout, drifts: &[Option<Drift>]) -> Vec<Finding> {
    let mut findings: Vec<Finding> =
        loadout.plugins.iter().filter_map(|plugin| state(plugin, loadout)).collect();
    let enabled = loadout.plugins.iter().zip(drifts).filter(|(plugin, _)| plugin.is_enabled());
    findings.extend(enabled.filter_map(|(plugin, drift)| drifted(plugin, drift.as_ref()?)));
    findings.extend(working_folders(loadout));

    findings
}

/// Why a plugin loads or does not, as words that follow its id.
pub fn explain_state(plugin: &Plugin) -> String {
    let scope =
        plugin.switch.as_ref().map(|switch| format!(" in the {} settings", switch.scope)).unwrap_or_default();
    let install = plugin.install.as_ref();
    let project = install.and_then(|install| install.project_path.as_deref()).map(text::slashed);
    match plugin.state {
        PluginState::Enabled => format!("is enabled{scope}"),
        PluginState::Disabled => format!("is disabled{scope}"),
        PluginState::Unlisted => "is loadout, but no settings file has it in `enabledPlugins`".to_owned(),
        PluginState::OtherProject => {
            format!("is installed only for {}", project.as_deref().unwrap_or("another project"))
        }
        PluginState::NotInstalled => match project {
            Some(project) => format!("is enabled{scope}, but installed only for {project}"),
            None => format!("is enabled{scope}, but not installed"),
        },
        PluginState::Missing => match install.and_then(|install| install.install_path.as_deref()) {
            Some(path) => {
                format!("is enabled{scope}, but its install path {} is missing", text::slashed(path))
            }
            None => format!("is enabled{scope}, but the index gives it no install path"),
        },
        PluginState::UnknownMarketplace => {
            format!("is enabled{scope}, but Claude Code no longer knows its marketplace")
        }
        PluginState::Delisted => format!("is enabled{scope}, but its marketplace no longer lists it"),
        PluginState::Refused => {
            let cause = plugin.assets.refusal.as_ref().map(ToString::to_string).unwrap_or_default();
            format!("is enabled{scope}, but {cause}")
        }
        PluginState::Replaced => "has the name of a plugin from a marketplace, which wins".to_owned(),
    }
}

pub fn explain_drift(drift: &Drift) -> String {
    match drift {
        Drift::Match => "it is what its marketplace holds".to_owned(),
        Drift::Outdated { offered } => format!("its marketplace has moved on to {offered}"),
        Drift::Diverged { files, .. } => format!(
            "installed files differ from the marketplace copy at the same version: {}",
            text::list(files.iter().map(|file| text::slashed(file)))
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

fn reinstall(id: &str) -> String {
    format!("Run `{}`, then `{}`.", plugin_command("uninstall", id), plugin_command("install", id))
}

fn state(plugin: &Plugin, loadout: &Loadout) -> Option<Finding> {
    let run = |verb| plugin_command(verb, &plugin.id);
    let index = loadout.locations.as_ref()?.plugins_folder().map(|root| root.join(INDEX_FILE));
    let settings = plugin.switch.as_ref().map(|switch| switch.file.clone());
    let (rule, place, fix) = match plugin.state {
        PluginState::Disabled | PluginState::Unlisted if plugin.folder.is_none() => {
            let detail = format!(
                "`{}` is off, and its install path is missing, so enabling it would load nothing.",
                plugin.id
            );
            let finding = Finding::new(&rules::PLUGIN_MISSING, &plugin.id, Facts::of(["off"]), detail)
                .severity(Severity::Note);
            return Some(finding.at(index?, None).fix(format!("Run `{}`.", run("uninstall"))));
        }
        PluginState::Enabled | PluginState::Disabled | PluginState::OtherProject => return None,
        PluginState::Unlisted => {
            (&rules::PLUGIN_NOT_ENABLED, index, format!("Run `{}`, or uninstall it.", run("enable")))
        }
        PluginState::NotInstalled => (
            &rules::PLUGIN_NOT_INSTALLED,
            settings,
            format!("Run `{}`, or take it out of `enabledPlugins`.", run("install")),
        ),
        PluginState::Missing => (&rules::PLUGIN_MISSING, index, reinstall(&plugin.id)),
        PluginState::UnknownMarketplace => (
            &rules::PLUGIN_NOT_LOADING,
            settings,
            "Add the marketplace again, or uninstall the plugin.".to_owned(),
        ),
        PluginState::Delisted => (
            &rules::PLUGIN_NOT_LOADING,
            settings,
            format!("Run `{}`, and look for it under a new name.", run("uninstall")),
        ),
        PluginState::Refused => (
            &rules::PLUGIN_NOT_LOADING,
            plugin.folder.clone(),
            "Update the plugin, or tell its author.".to_owned(),
        ),
        PluginState::Replaced => {
            (&rules::PLUGIN_NOT_LOADING, plugin.folder.clone(), "Rename it, or disable the other.".to_owned())
        }
    };
    let detail = format!("`{}` {}. Nothing of it loads.", plugin.id, explain_state(plugin));
    let version = plugin.install.as_ref().and_then(|install| install.version.as_deref()).unwrap_or_default();
    let finding =
        Finding::new(rule, &plugin.id, Facts::of([&plugin.state.to_string(), version]), detail).fix(fix);
    Some(place.into_iter().fold(finding, |finding, place| finding.at(place, None)))
}

fn drifted(plugin: &Plugin, drift: &Drift) -> Option<Finding> {
    let folder = plugin.folder.as_ref()?;
    let detail = format!("DRIFTED: {}.", explain_drift(drift));
    let finding = |facts| Finding::new(&rules::PLUGIN_DRIFT, &plugin.id, facts, &detail).at(folder, None);
    let waiting = |facts| {
        finding(facts)
            .severity(Severity::Note)
            .fix(format!("Run `{}`.", plugin_command("update", &plugin.id)))
    };
    match (drift, &plugin.copy) {
        (Drift::Diverged { content, .. }, Some(copy)) => {
            let fix = format!("No update will bring them. {}", reinstall(&plugin.id));
            Some(finding(content.clone()).at(copy, None).fix(fix))
        }
        (Drift::Outdated { offered }, _) => Some(waiting(Facts::of(["outdated", offered]))),
        (Drift::OtherCommit { pinned }, _) => Some(waiting(Facts::of(["other-commit", pinned]))),
        _ => None,
    }
}

fn working_folders(loadout: &Loadout) -> Option<Finding> {
    let mut tied: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for one in loadout.loaded() {
        if let Some(found) = working_folder(&one.file.document) {
            tied.entry(found.folder).or_default().push((one, found.line));
        }
    }
    if tied.len() < 2 {
        return None;
    }
    let each = tied.iter().map(|(folder, users)| {
        format!("{} in {folder}", text::quoted(users.iter().map(|(one, _)| one.name.as_str())))
    });
    let detail = format!(
        "These work in different folders, so one will not find what another leaves: {}.",
        each.collect::<Vec<_>>().join("; ")
    );
    let facts = tied.iter().map(|(folder, users)| {
        let names: Vec<&str> = users.iter().map(|(one, _)| one.name.as_str()).collect();
        Facts::of([folder, &names.join("\n")])
    });
    let finding = Finding::new(&rules::WORKING_FOLDERS, "installed", facts.collect(), detail);
    Some(tied.values().flatten().fold(finding, |finding, (one, line)| finding.at(&one.file.path, *line)))
}
