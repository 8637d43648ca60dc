//! Reads schema 1. The top level is checked strictly, as a renamed key would otherwise look like
//! an empty lane; below it, whatever can be used is used.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value};
use strum::VariantArray;

use super::data::{InventoryData, Retired};
use super::entry::{LaneEntry, Registration, object};
use super::{Integrity, Lane};
use crate::model::Source;
use crate::sys::text;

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
pub fn data(document: Value, source: Source) -> Result<InventoryData, Invalid> {
    let mut top = object(document).ok_or(Invalid::NotAnObject)?;
    check(&top)?;
    let mut take = |key: &str| top.swap_remove(key).unwrap_or_default();
    let integrity = Integrity::read(&take("integrity"));
    let version = integrity.cli_version;
    let retired = object(take("retired")).into_iter().flatten();
    let retired = retired.filter_map(|(name, record)| Some((name, Retired::deserialize(record).ok()?)));
    let seen_by = BTreeMap::deserialize(take("seen_by")).unwrap_or_else(|_| [(source, version)].into());
    let listing = Deserialize::deserialize(take("listing")).ok();
    let mut data =
        InventoryData { retired: retired.collect(), seen_by, integrity, listing, ..InventoryData::default() };
    for &lane in Lane::VARIANTS {
        let names = match take(&lane.to_string()) {
            Value::Null => continue,
            Value::Object(names) => names,
            Value::Array(none) if none.is_empty() => Map::new(),
            _ if Lane::REQUIRED.contains(&lane) => return Err(Invalid::Lane(lane)),
            _ => {
                data.integrity.break_lane(lane, "it is not an object of names".into());
                continue;
            }
        };
        let entry = |(name, value)| (name, LaneEntry::read(value, source, version));
        match lane {
            Lane::PluginBacked => data.plugin_backed = names.into_iter().collect(),
            Lane::BuiltinPlugins => _ = data.lanes.insert(lane, plugins(names.into_iter().map(entry))),
            _ => _ = data.lanes.insert(lane, names.into_iter().map(entry).collect()),
        }
    }
    data.rest = top;
    Ok(data)
}

fn check(top: &Map<String, Value>) -> Result<(), Invalid> {
    let schema = top.get("schema");
    match schema.and_then(Value::as_u64) {
        Some(1) => {}
        Some(newer @ 2..) => return Err(Invalid::Newer(newer)),
        _ => return Err(Invalid::Schema(schema.map_or("missing".into(), Value::to_string))),
    }
    let required = Lane::REQUIRED.iter().map(Lane::to_string).chain(["integrity".to_owned()]);
    let missing: Vec<String> = required.filter(|key| top.get(key).is_none_or(Value::is_null)).collect();
    if missing.is_empty() { Ok(()) } else { Err(Invalid::Missing(text::quoted(missing))) }
}

/// One entry for each built-in plugin, and one for each skill, agent and command that it holds.
fn plugins(records: impl Iterator<Item = (String, LaneEntry)>) -> BTreeMap<String, LaneEntry> {
    let mut entries: BTreeMap<String, LaneEntry> = BTreeMap::new();
    for (name, mut plugin) in records {
        plugin.registrations.retain(|record| record.flag("in_loader") != Some(false));
        let items: Vec<_> = plugin.registrations.iter_mut().flat_map(take_items).collect();
        let alone = |(name, item)| (name, LaneEntry { registrations: vec![item], ..plugin.clone() });
        let items: Vec<_> = items.into_iter().map(alone).collect();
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
            let typed = if kind == "agents" { Some(false) } else { listed.flag("user_invocable") };
            item.set("user_invocable", typed);
            items.push((name.to_owned(), item));
        }
    }
    items
}
