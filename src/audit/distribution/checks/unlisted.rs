//! Plugins that lie beside a marketplace which does not list them, so that no channel delivers their skills.

use std::collections::BTreeSet;
use std::path::Path;

use crate::audit::distribution::Delivery;
use crate::host::Channels;
use crate::model::{Channel, Finding, Stake};
use crate::repo::manifest;
use crate::sys::text;

/// Widens a finding on skills that the installer misses, where they belong to such plugins.
pub fn widened(mut finding: Finding, lost: &[&Delivery], channels: &Channels) -> Finding {
    let folders: BTreeSet<&Path> = lost.iter().filter_map(|skill| unlisted_plugin(skill, channels)).collect();
    let Some(&first) = folders.first() else { return finding };
    finding.detail += &format!(
        " Nobody can install {} as {} either, since marketplace.json has no entry for {}.",
        text::quoted(folders.iter().map(|folder| text::slashed(folder))),
        if folders.len() == 1 { "a plugin" } else { "plugins" },
        if folders.len() == 1 { "it" } else { "them" },
    );
    let [name, source] =
        [text::file_name(first), format!("./{}", text::slashed(first))].map(serde_json::Value::from);
    let others = if folders.len() > 1 { ", and likewise for the others" } else { "" };
    let fix = format!(
        "Add `{{ \"name\": {name}, \"source\": {source} }}` to `plugins` in {}{others}.",
        manifest::MARKETPLACE
    );
    finding.fix(fix).concerning([Channel::Plugins, Channel::Installer], Stake::Mistake)
}

fn unlisted_plugin<'a>(
    skill: &'a Delivery,
    Channels { tree, marketplace, .. }: &Channels,
) -> Option<&'a Path> {
    marketplace.manifest.as_ref()?;
    let is_plugin = |folder: &&Path| {
        let has_manifest =
            folder.join(manifest::PLUGIN).parent().is_some_and(|own| tree.folders.contains(own));
        let is_among_plugins = folder.parent().is_some_and(|parent| parent.ends_with("plugins"));
        has_manifest || (is_among_plugins && skill.path.starts_with(folder.join("skills")))
    };
    let folder =
        skill.folder().ancestors().filter(|folder| !folder.as_os_str().is_empty()).find(is_plugin)?;
    // An entry may also fetch it from the repository's own address.
    let is_listed = marketplace.plugins.iter().any(|plugin| match plugin.folder() {
        Some(listed) => listed == folder,
        None => folder.ends_with(&plugin.name),
    });
    (!is_listed).then_some(folder)
}
