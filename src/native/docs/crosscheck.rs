//! Holds the commands page against an inventory. The docs only ever add names: what a build or the
//! catalogue says of a name stands, and a disagreement is reported.

use serde::Serialize;

use super::table::{Row, Standing};
use crate::model::Source;
use crate::native::entry::{Entry, Registration};
use crate::native::listing::Listing;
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

pub fn crosscheck(inventory: &Inventory, rows: &[Row]) -> (Inventory, Crosscheck) {
    let mut listing = Listing::clone(&inventory.listing);
    let mut check = Crosscheck { rows: rows.len(), ..Crosscheck::default() };
    let aliases = aliases(rows);
    for row in rows {
        let name = row.name.clone();
        let is_alias = listing.alias_target(row.lane, &name).is_some()
            || aliases.iter().any(|&(alias, _)| alias == name);
        match (&row.standing, listing.find(row.lane, &name)) {
            (Standing::Removed, Some(_)) => check.removed_in_docs.push(name),
            (Standing::Live, Some((lane, _))) if lane != row.lane => check.reclassified.push(name),
            (Standing::Live, None) if is_alias || listing.plugin_backed.contains_key(&name) => {}
            (Standing::Live, None) if listing.retirement(row.lane, &name).is_some() => {
                check.retired.push(name)
            }
            (Standing::Live, None) => {
                listing.insert(row.lane, &name, entry(row, &aliases, &listing));
                check.added.push(name);
            }
            _ => {}
        }
    }
    let differs = |&(alias, name): &(&str, &str)| {
        let main = listing.alias_target(Lane::BuiltinCommands, name).unwrap_or(name);
        listing.alias_target(Lane::BuiltinCommands, alias) != Some(main)
    };
    check.other_aliases =
        aliases.iter().copied().filter(differs).map(|(alias, name)| format!("{alias} -> {name}")).collect();
    check.undocumented = undocumented(&listing, rows);
    listing.seen_by.insert(Source::Docs, None);
    (Inventory::new(listing, inventory.origin.clone()), check)
}

/// Each documented alias with its name, whichever row says so.
fn aliases(rows: &[Row]) -> Vec<(&str, &str)> {
    let mut pairs: Vec<(&str, &str)> = Vec::new();
    for row in rows {
        match &row.standing {
            Standing::Live => {
                pairs.extend(row.aliases.iter().map(|alias| (alias.as_str(), row.name.as_str())))
            }
            Standing::AliasOf(target) => pairs.push((&row.name, target)),
            Standing::Removed => {}
        }
    }
    pairs.retain(|(alias, name)| alias != name);
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

fn entry(row: &Row, aliases: &[(&str, &str)], listing: &Listing) -> Entry {
    let is_free = |alias: &str| {
        listing.find(row.lane, alias).is_none() && listing.alias_target(row.lane, alias).is_none()
    };
    let own = aliases.iter().filter(|&&(alias, name)| name == row.name && is_free(alias));
    let mut registration = Registration::default();
    registration.set("description", row.purpose.as_str());
    registration.set("argument_hint", row.arguments.clone());
    registration.set("aliases", own.map(|&(alias, _)| alias).collect::<Vec<_>>());
    registration.set("user_invocable", true);
    Entry::new(Source::Docs, registration)
}

fn undocumented(listing: &Listing, rows: &[Row]) -> Vec<String> {
    let typed = listing.entries().filter(|(lane, _, entry)| {
        Lane::BuiltinCommands.namespace().any(|slash| slash == *lane)
            && entry.any("user_invocable")
            && !entry.any("hidden")
            && !entry.any("internal")
    });
    let documented = |name: &str, entry: &Entry| {
        rows.iter().any(|row| row.name == name || entry.aliases().any(|alias| alias == row.name))
    };
    typed.filter(|(_, name, entry)| !documented(name, entry)).map(|(_, name, _)| name.to_owned()).collect()
}
