//! Releases that never reach those who have the plugin. Claude Code updates one only when its version changes.

use super::plugins::place;
use crate::audit::distribution::rules;
use crate::audit::grouping::singly_or_together;
use crate::host::Channels;
use crate::host::claude::plugin::Declarer;
use crate::host::claude::{self, ListedPlugin, Marketplace};
use crate::model::{Facts, Finding, Severity};
use crate::sys::text;

/// A plugin with the version of its `plugin.json`, and the other one of its entry.
type Disagreement<'a> = (&'a ListedPlugin, &'a str, &'a str);

pub fn check(channels: &Channels, plugins: &[&ListedPlugin]) -> Vec<Finding> {
    let marketplace = &*channels.marketplace;
    let differing = plugins.iter().filter(|plugin| plugin.contents.refusal.is_none()).filter_map(|&plugin| {
        let (own, listed) = (plugin.contents.version()?, marketplace.entry(plugin)?.text("version")?);
        (own != listed).then_some((plugin, own, listed))
    });
    let is_behind = |&(_, own, listed): &Disagreement| {
        claude::coerced(own).zip(claude::coerced(listed)).is_some_and(|(own, listed)| listed <= own)
    };
    let (behind, ahead): (Vec<_>, Vec<_>) = differing.partition(is_behind);
    let own = |(plugin, ..): &Disagreement| plugin.name.clone();
    let mut findings = singly_or_together(&ahead, "versions", own, |name, plugins| {
        finding(marketplace, name, plugins, "so those who have it are told that they are up to date")
    });
    findings.extend((!behind.is_empty()).then(|| {
        let finding =
            finding(marketplace, "listed versions".to_owned(), &behind, "so only the listing is out of date");
        finding.severity(Severity::Note).fix("Remove `version` from the marketplace entry.")
    }));
    findings.extend(unreleased(channels, plugins));
    findings
}

fn finding(marketplace: &Marketplace, name: String, plugins: &[Disagreement], outcome: &str) -> Finding {
    let each = plugins.iter().map(|(plugin, own, listed)| {
        format!("`{}` is {own} in plugin.json and {listed} in the marketplace", plugin.name)
    });
    let detail = format!("{}. Claude Code goes by plugin.json, {outcome}.", text::list_first(3, each));
    let facts =
        Facts::of(plugins.iter().flat_map(|&(plugin, own, listed)| [plugin.name.as_str(), own, listed]));
    let places = plugins.iter().map(|(plugin, ..)| place(marketplace, plugin, Declarer::Manifest, "version"));
    let finding =
        Finding { places: places.collect(), ..Finding::new(&rules::VERSION_STUCK, name, facts, detail) };
    match plugins {
        [(_, _, listed)] => finding.fix(format!(
            "Set `version` to {listed} in plugin.json, and remove it from the marketplace entry."
        )),
        _ => finding,
    }
}

/// Between two releases that is normal, so it is one note.
fn unreleased(channels: &Channels, plugins: &[&ListedPlugin]) -> Option<Finding> {
    let changed: Vec<&&ListedPlugin> =
        plugins.iter().filter(|plugin| channels.unreleased.contains(&plugin.name)).collect();
    let names: Vec<&str> = changed.iter().map(|plugin| plugin.name.as_str()).collect();
    let detail = format!(
        "Changes to {} were committed after the last change of `version`. New users get them, and those who have the plugin do not.",
        text::quoted(&names)
    );
    let finding = Finding::new(&rules::VERSION_STUCK, "unreleased changes", Facts::of(&names), detail);
    let place = |plugin: &&&ListedPlugin| match plugin.contents.version() {
        Some(_) => place(&channels.marketplace, plugin, Declarer::Manifest, "version"),
        None => place(&channels.marketplace, plugin, Declarer::Entry, &plugin.name),
    };
    let finding = Finding { places: changed.iter().map(place).collect(), ..finding.severity(Severity::Note) };
    (!names.is_empty())
        .then(|| finding.fix("Raise `version`, or remove it so that each commit is a release."))
}
