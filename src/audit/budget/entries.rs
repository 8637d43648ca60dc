//! The entries of the listing, from a repository or from what is installed.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Limits, native};
use crate::bake::{self, listing};
use crate::host::claude::machine::{Installed, Usage};
use crate::host::loaded::Status;
use crate::model::{Component, Document, Kind, Place, Row};
use crate::repo::Fleet;

const DAY_MILLISECONDS: f64 = 86_400_000.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Standing {
    /// Its name is listed, and its text if there is room.
    #[default]
    Competes,
    /// Always listed in full.
    Bundled,
    /// By `skillOverrides`.
    NameOnly,
    Unlisted(Exemption),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Exemption {
    #[strum(serialize = "only the user can run it")]
    UserOnly,
    #[strum(serialize = "switched off")]
    SwitchedOff,
    #[strum(serialize = "its plugin is not enabled")]
    PluginOff,
    #[strum(serialize = "listed once a matching path is touched")]
    Conditional,
    #[strum(serialize = "it has no description")]
    Undescribed,
    #[strum(serialize = "another has its name")]
    Shadowed,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    /// `plugin:skill`, or the bare name outside a plugin.
    pub name: String,
    /// A second spelling, which is listed in parentheses.
    pub alias: Option<String>,
    /// Its plugin, or its level.
    pub origin: String,
    /// `None` for Claude Code's own.
    pub place: Option<Place>,
    pub standing: Standing,
    /// Of its text, before the cap.
    pub length: usize,
    /// How much of `length` is baked phrases.
    pub baked: usize,
    /// What its rows have yet to add.
    pub pending: usize,
    /// Use, decayed by time.
    pub priority: f64,
}

impl Entry {
    /// `- name`.
    pub fn name_cost(&self) -> usize {
        let alias = self.alias.as_ref().map_or(0, |alias| " ()".len() + listing::length(alias));
        "- ".len() + listing::length(&self.name) + alias
    }

    /// What it asks of the listing with a text this long.
    pub(super) fn cost(&self, length: usize) -> usize {
        match self.standing {
            Standing::Unlisted(_) => 0,
            Standing::NameOnly => self.name_cost(),
            Standing::Competes | Standing::Bundled => self.name_cost() + ": ".len() + length,
        }
    }

    fn new(namespace: Option<&str>, name: &str, kind: Kind, document: &Document, path: &Path) -> Entry {
        let spelled = |name: &str| match namespace {
            Some(plugin) if !name.starts_with(&format!("{plugin}:")) => format!("{plugin}:{name}"),
            _ => name.to_owned(),
        };
        let has = |key| document.fields.text(key).is_some();
        let standing = match namespace {
            _ if !document.model_invocable() => Standing::Unlisted(Exemption::UserOnly),
            Some(_) if !has("description") && !has("when_to_use") => {
                Standing::Unlisted(Exemption::Undescribed)
            }
            _ if kind == Kind::Skill && namespace.is_none() && !document.fields.list("paths").is_empty() => {
                Standing::Unlisted(Exemption::Conditional)
            }
            _ => Standing::Competes,
        };
        let own_name = document.fields.text("name").filter(|_| namespace.is_some() || kind == Kind::Skill);
        let description = document.description();
        Entry {
            name: spelled(name),
            alias: own_name.map(|own| spelled(&own)).filter(|alias| *alias != spelled(name)),
            place: Some(Place { path: path.to_owned(), line: Some(document.line_of("description")) }),
            standing,
            length: listing::entry_length(document),
            baked: listing::length(&description).saturating_sub(listing::length(&bake::strip(&description))),
            ..Entry::default()
        }
    }
}

/// Claude Code lists loose skills, loose commands, every plugin's commands, then every plugin's skills.
fn rank(in_plugin: bool, kind: Kind) -> (bool, bool) {
    (in_plugin, in_plugin == (kind == Kind::Skill))
}

/// The listing of a user who installs these plugins, or all of them, and nothing else.
pub fn of_repository<'a>(
    fleet: &Fleet,
    plugins: &[String],
    rows: impl IntoIterator<Item = &'a Row>,
    limits: &Limits,
) -> Vec<Entry> {
    let mut pending: FxHashMap<usize, usize> = FxHashMap::default();
    for (index, length) in
        rows.into_iter().filter_map(|row| fleet.position(&row.component).zip(listing::pending(row)))
    {
        *pending.entry(index).or_default() += length;
    }
    let namespaces = namespaces(fleet);
    let namespace = |component: &Component| namespaces.get(component.id.plugin.as_str()).copied();
    let wanted = |component: &Component| {
        component.id.kind != Kind::Agent && (plugins.is_empty() || plugins.contains(&component.id.plugin))
    };
    let mut components: Vec<_> = fleet.components.iter().enumerate().filter(|(_, one)| wanted(one)).collect();
    components.sort_by_key(|(_, one)| rank(namespace(one).is_some(), one.id.kind));

    let mut taken = FxHashSet::default();
    let entry = |(index, one): (usize, &Component)| {
        let mut entry = Entry::new(namespace(one), &one.id.name, one.id.kind, &one.document, &one.path);
        if !taken.insert(entry.name.clone()) {
            entry.standing = Standing::Unlisted(Exemption::Shadowed);
        }
        Entry { origin: one.id.plugin.clone(), pending: pending.get(&index).copied().unwrap_or(0), ..entry }
    };
    let mut entries = components.into_iter().map(entry).collect();
    native::add_to(&mut entries, limits);
    entries
}

/// What each plugin's names start with. Skills in `.claude/` or loose at the root have no prefix.
fn namespaces(fleet: &Fleet) -> FxHashMap<&str, &str> {
    let plugins = fleet
        .plugins
        .iter()
        .filter(|plugin| plugin.manifest.is_some() || !["project", "repo"].contains(&plugin.name.as_str()));
    plugins
        .map(|plugin| {
            let declared = plugin.manifest.as_ref().and_then(|manifest| manifest.declared().text("name"));
            (plugin.name.as_str(), declared.unwrap_or(&plugin.name))
        })
        .collect()
}

/// The listing of this install. `now` is in milliseconds since 1970.
pub fn of_install(
    installed: &Installed,
    usage: &FxHashMap<String, Usage>,
    now: f64,
    limits: &Limits,
) -> Vec<Entry> {
    let mut components: Vec<_> = installed.components.iter().filter(|one| !one.is_agent()).collect();
    components.sort_by_key(|one| rank(!one.origin.is_loose(), one.kind));
    let mut entries = Vec::new();
    for one in components {
        let namespace = one.plugin.map(|_| one.origin.source.as_str());
        let entry = Entry::new(namespace, one.short_name(), one.kind, &one.document, &one.path);
        let standing = match one.status {
            Status::Loaded | Status::NotInstalled => entry.standing,
            Status::Conditional => Standing::Unlisted(Exemption::Conditional),
            Status::SwitchedOff => Standing::Unlisted(Exemption::SwitchedOff),
            Status::PluginOff => Standing::Unlisted(Exemption::PluginOff),
            Status::LostTo(_) | Status::LostToNative | Status::SameFileAs(_) => continue,
        };
        entries.push(Entry { origin: one.origin.source.clone(), standing, ..entry });
    }
    let in_plugins: FxHashSet<&str> =
        installed.loaded().filter(|one| one.plugin.is_some()).map(|one| one.name.as_str()).collect();
    native::add_to(&mut entries, limits);
    for entry in &mut entries {
        entry.priority = usage.get(&entry.name).map_or(0.0, |usage| priority(usage, now));
        let setting = installed
            .settings
            .member("skillOverrides", &entry.name)
            .filter(|_| !in_plugins.contains(entry.name.as_str()));
        entry.standing = match (entry.standing, setting.and_then(|value| value.as_str())) {
            (unlisted @ Standing::Unlisted(_), _) => unlisted,
            (_, Some("name-only")) => Standing::NameOnly,
            (_, Some("user-invocable-only")) => Standing::Unlisted(Exemption::UserOnly),
            (_, Some("off")) => Standing::Unlisted(Exemption::SwitchedOff),
            (standing, _) => standing,
        };
    }
    entries.retain(|entry| entry.place.is_some() || !matches!(entry.standing, Standing::Unlisted(_)));
    entries
}

/// Uses lose half their weight each week, down to a tenth.
fn priority(usage: &Usage, now: f64) -> f64 {
    let weeks = (now - usage.last_used_at) / DAY_MILLISECONDS / 7.0;
    usage.usage_count * 0.5_f64.powf(weeks).max(0.1)
}
