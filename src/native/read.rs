//! Reads schema 1. The top level is checked strictly, as a renamed key would otherwise look like
//! an empty lane; below it, whatever can be used is used.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value};
use strum::VariantArray;

use super::entry::{Entry, Registration, object};
use super::listing::{Listing, Retired};
use super::{Integrity, Lane};
use crate::model::{Source, Version};

#[derive(Debug, thiserror::Error)]
pub enum Invalid {
    #[error("not an inventory, which is a JSON object; write one with `skillvet inventory`")]
    NotAnObject,
    #[error("its schema {0} is newer than the schema 1 that this skillvet reads; upgrade skillvet")]
    Newer(u64),
    #[error("`schema` is {0}, and an inventory's is 1; write one with `skillvet inventory`")]
    Schema(String),
    #[error("required key missing or null: {0}; write the inventory again with `skillvet inventory`")]
    Missing(String),
    #[error("`{0}` is not an object of names; write the inventory again with `skillvet inventory`")]
    Lane(Lane),
}

/// Entries that name no source of ours are from `source`.
pub fn listing(document: Value, source: Source) -> Result<Listing, Invalid> {
    let mut top = object(document).ok_or(Invalid::NotAnObject)?;
    check(&top)?;
    let mut take = |key: &str| top.swap_remove(key).unwrap_or_default();
    let integrity = Integrity::read(&take("integrity"));
    let version = integrity.cli_version;
    let retired = object(take("retired")).into_iter().flatten();
    let mut listing = Listing {
        retired: retired
            .filter_map(|(name, record)| Some((name, Retired::deserialize(record).ok()?)))
            .collect(),
        seen_by: BTreeMap::deserialize(take("seen_by"))
            .unwrap_or_else(|_| BTreeMap::from([(source, version)])),
        integrity,
        ..Listing::default()
    };
    for &lane in Lane::VARIANTS {
        let names = match take(&lane.to_string()) {
            Value::Null => continue,
            Value::Object(names) => names,
            Value::Array(none) if none.is_empty() => Map::new(),
            _ if Lane::REQUIRED.contains(&lane) => return Err(Invalid::Lane(lane)),
            _ => {
                listing.integrity.break_lane(lane, "it is not an object of names".into());
                continue;
            }
        };
        let entries = match lane {
            Lane::PluginBacked => {
                listing.plugin_backed = names.into_iter().collect();
                continue;
            }
            Lane::BuiltinPlugins => plugins(names, source, version),
            _ => names.into_iter().map(|(name, value)| (name, Entry::read(value, source, version))).collect(),
        };
        listing.lanes.insert(lane, entries);
    }
    listing.rest = top;
    Ok(listing)
}

fn check(top: &Map<String, Value>) -> Result<(), Invalid> {
    match top.get("schema") {
        Some(schema) => match schema.as_u64() {
            Some(1) => {}
            Some(newer @ 2..) => return Err(Invalid::Newer(newer)),
            _ => return Err(Invalid::Schema(schema.to_string())),
        },
        None => return Err(Invalid::Schema("missing".into())),
    }
    let required = Lane::REQUIRED.iter().map(Lane::to_string).chain(["integrity".to_owned()]);
    let missing: Vec<String> = required
        .filter(|key| top.get(key).is_none_or(Value::is_null))
        .map(|key| format!("`{key}`"))
        .collect();
    if missing.is_empty() { Ok(()) } else { Err(Invalid::Missing(missing.join(", "))) }
}

/// One entry for each built-in plugin, and one for each skill, agent and command that it holds.
fn plugins(records: Map<String, Value>, source: Source, version: Option<Version>) -> BTreeMap<String, Entry> {
    let mut entries: BTreeMap<String, Entry> = BTreeMap::new();
    for (name, record) in records {
        let mut plugin = Entry::read(record, source, version);
        plugin.registrations.retain(|record| record.flag("in_loader") != Some(false));
        let items: Vec<_> = plugin.registrations.iter_mut().flat_map(take_items).collect();
        let items: Vec<_> = items
            .into_iter()
            .map(|(name, item)| (name, Entry { registrations: vec![item], ..plugin.clone() }))
            .collect();
        for (name, entry) in std::iter::once((name, plugin)).chain(items) {
            match entries.get_mut(&name) {
                Some(earlier) => earlier.registrations.extend(entry.registrations),
                None if entry.registrations.is_empty() => {}
                None => drop(entries.insert(name, entry)),
            }
        }
    }
    entries
}

fn take_items(plugin: &mut Registration) -> Vec<(String, Registration)> {
    let mut items = Vec::new();
    for kind in ["skills", "agents", "commands"] {
        let Some(Value::Array(listed)) = plugin.0.swap_remove(kind) else { continue };
        for listed in listed.into_iter().filter_map(object).map(Registration) {
            let Some(name) = listed.text("name") else { continue };
            let mut item = Registration::default();
            item.set("description", listed.text("description"));
            item.set("gated", plugin.flag("gated"));
            item.set(
                "user_invocable",
                if kind == "agents" { Some(false) } else { listed.flag("user_invocable") },
            );
            items.push((name.to_owned(), item));
        }
    }
    items
}
