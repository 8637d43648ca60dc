//! Holds the commands page against an inventory. The docs only ever add names: what a build or the
//! catalogue says of a name stands, and a disagreement is reported.

use std::collections::BTreeSet;

use serde::Serialize;

use super::table::{CommandRow, CommandState};
use crate::model::Source;
use crate::native::data::InventoryData;
use crate::native::entry::{LaneEntry, Registration};
use crate::native::{Inventory, Lane};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Crosscheck {
    pub rows: usize,
    /// Documented names that were unknown, and are now in the inventory as from the docs.
    pub added: Vec<String>,
    /// Names in the inventory that the docs call removed.
    pub removed_in_docs: Vec<String>,
    /// Documented names that the catalogue has retired. They are not added.
    pub retired: Vec<String>,
    /// Names that the docs put in another lane.
    pub reclassified: Vec<String>,
    /// Documented aliases that the inventory does not give to the same name, as `alias -> name`.
    pub other_aliases: Vec<String>,
    /// Names that a user can type, neither hidden nor internal, and that the page lacks.
    pub undocumented: Vec<String>,
}

pub fn crosscheck(inventory: &Inventory, rows: &[CommandRow]) -> (Inventory, Crosscheck) {
    let mut data = InventoryData::clone(&inventory.data);
    let mut check = Crosscheck { rows: rows.len(), ..Crosscheck::default() };
    let aliases = aliases(rows);
    for row in rows {
        let name = row.name.clone();
        let is_alias =
            data.alias_target(row.lane, &name).is_some() || aliases.iter().any(|&(alias, _)| alias == name);
        match (&row.state, data.find(row.lane, &name)) {
            (CommandState::Removed, Some(_)) => check.removed_in_docs.push(name),
            (CommandState::Live, Some((lane, _))) if lane != row.lane => check.reclassified.push(name),
            (CommandState::Live, None) if is_alias || data.plugin_backed.contains_key(&name) => {}
            (CommandState::Live, None) if data.retirement(row.lane, &name).is_some() => {
                check.retired.push(name)
            }
            (CommandState::Live, None) => {
                data.insert(row.lane, &name, entry(row, &aliases, &data));
                check.added.push(name);
            }
            _ => {}
        }
    }
    let differs = |&(alias, name): &(&str, &str)| {
        let main = data.alias_target(Lane::BuiltinCommands, name).unwrap_or(name);
        data.alias_target(Lane::BuiltinCommands, alias) != Some(main)
    };
    check.other_aliases =
        aliases.iter().copied().filter(differs).map(|(alias, name)| format!("{alias} -> {name}")).collect();
    check.undocumented = undocumented(&data, rows);
    data.seen_by.insert(Source::Docs, None);
    (Inventory::new(data, inventory.origin.clone()), check)
}

/// Each documented alias with its name, whichever row says so.
fn aliases(rows: &[CommandRow]) -> BTreeSet<(&str, &str)> {
    let pairs = rows.iter().flat_map(|row| match &row.state {
        CommandState::Live => row.aliases.iter().map(|alias| (alias.as_str(), row.name.as_str())).collect(),
        CommandState::AliasOf(target) => vec![(row.name.as_str(), target.as_str())],
        CommandState::Removed => Vec::new(),
    });
    pairs.filter(|(alias, name)| alias != name).collect()
}

fn entry(row: &CommandRow, aliases: &BTreeSet<(&str, &str)>, data: &InventoryData) -> LaneEntry {
    let is_free =
        |alias: &str| data.find(row.lane, alias).is_none() && data.alias_target(row.lane, alias).is_none();
    let own = aliases.iter().filter(|&&(alias, name)| name == row.name && is_free(alias));
    let mut registration = Registration::default();
    registration.set("description", row.purpose.as_str());
    registration.set("argument_hint", row.arguments.clone());
    registration.set("aliases", own.map(|&(alias, _)| alias).collect::<Vec<_>>());
    registration.set("user_invocable", true);
    LaneEntry::new(Source::Docs, registration)
}

fn undocumented(data: &InventoryData, rows: &[CommandRow]) -> Vec<String> {
    let typed = data.entries().filter(|(lane, _, entry)| {
        Lane::BuiltinCommands.namespace().any(|slash| slash == *lane)
            && entry.any("user_invocable")
            && !entry.any("hidden")
            && !entry.any("internal")
    });
    let documented = |name: &str, entry: &LaneEntry| {
        rows.iter().any(|row| row.name == name || entry.aliases().any(|alias| alias == row.name))
    };
    typed.filter(|(_, name, entry)| !documented(name, entry)).map(|(_, name, _)| name.to_owned()).collect()
}
