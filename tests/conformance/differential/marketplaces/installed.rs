//! `collisions` against a session, on the machine that an install leaves and after later edits.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::findings;
use super::layout::{LISTING, Layout};
use super::real::{self, Session};
use crate::differential::runner::Outcome;
use crate::marks::{audit, loaded};
use crate::support::Tree;

pub fn compare(tree: &Tree, when: &str, outcome: &mut Outcome) -> Session {
    // skillvet goes first, because Claude Code rewrites the settings when it follows a rename.
    let report = audit(tree, &[]);
    let session = Session::start(tree);
    for (list, is_agent) in [("slash_commands", false), ("agents", true)] {
        let components = loaded(&report).filter(|one| (one["kind"] == "agent") == is_agent);
        let names = components.filter_map(|one| one["name"].as_str()).filter(|name| name.contains(':'));
        let ours: BTreeSet<String> = names.map(str::to_owned).collect();
        outcome.compare_sets(&format!("machine {when}: {list}"), &ours, &session.names(list));
    }
    let real = session.errors_of_enabled();
    outcome.count("list has an error", !real.is_empty());
    // Most parts are dropped with no error, so only a whole plugin has to have one.
    let mut whole = findings(&report, &["plugin-not-loading"]);
    whole.retain(|one| one.severity != "note");
    let parts = findings(&report, &["part-not-loaded", "unreadable-file"]);
    let agrees = if real.is_empty() { whole.is_empty() } else { !whole.is_empty() || !parts.is_empty() };
    if !agrees {
        outcome.differs(&format!("machine {when}: load errors"), whole, real);
    }
    session
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edit {
    Rename,
    RenameTwice,
    RenameToNull,
    RenameToUnlisted,
    RenameInACycle,
    RenameButKeep,
    Delist,
    DelistDependency,
    DisableDependency,
}

impl Edit {
    pub const ALL: [Edit; 9] = [
        Edit::Rename,
        Edit::RenameTwice,
        Edit::RenameToNull,
        Edit::RenameToUnlisted,
        Edit::RenameInACycle,
        Edit::RenameButKeep,
        Edit::Delist,
        Edit::DelistDependency,
        Edit::DisableDependency,
    ];

    pub fn needs_dependency(self) -> bool {
        matches!(self, Edit::DelistDependency | Edit::DisableDependency)
    }

    pub fn apply(self, layout: &Layout) {
        let (tree, old) = (&layout.tree, layout.name.as_str());
        let mut listing = tree.json(LISTING);
        let entries: &mut Vec<Value> = listing["plugins"].as_array_mut().unwrap();
        match self {
            Edit::Rename | Edit::RenameTwice => {
                entries
                    .iter_mut()
                    .filter(|one| one["name"] == old)
                    .for_each(|one| one["name"] = json!("new"));
            }
            Edit::RenameToNull | Edit::RenameToUnlisted | Edit::RenameInACycle | Edit::Delist => {
                entries.retain(|one| one["name"] != old);
            }
            Edit::DelistDependency => entries.retain(|one| one["name"] != "helper"),
            Edit::DisableDependency => {
                real::set_enabled(tree, &format!("helper@{}", layout.marketplace), false)
            }
            Edit::RenameButKeep => {}
        }
        listing["renames"] = match self {
            Edit::Rename | Edit::RenameToUnlisted => json!({ old: "new" }),
            Edit::RenameTwice => json!({ old: "between", "between": "new" }),
            Edit::RenameToNull => json!({ old: null }),
            Edit::RenameInACycle => json!({ old: "between", "between": old }),
            Edit::RenameButKeep => json!({ old: "base" }),
            Edit::Delist | Edit::DelistDependency | Edit::DisableDependency => json!({}),
        };
        tree.write_json(LISTING, &listing);
    }
}
