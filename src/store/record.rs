//! The kinds of thing that a store holds, the lists that hold them, and the key of each.

use strum::{EnumString, EnumTryAs, IntoStaticStr, VariantArray};

use crate::model::{Acceptance, BacklogEntry, Class, ComponentId, Dismissal, Kind, Pair, Row};

/// A top-level array. The Python tool reads the first two and carries the rest along.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum StoreList {
    Rows,
    Dismissals,
    ExtendedRows,
    ExtendedDismissals,
    Accepted,
    /// A second project's ruling under a rule and name, which 0.1.0 would take for a duplicate.
    ExtendedAccepted,
    Backlog,
}

impl StoreList {
    pub fn key(self) -> &'static str {
        self.into()
    }

    pub fn is_shared_with_python(self) -> bool {
        matches!(self, StoreList::Rows | StoreList::Dismissals)
    }

    /// What a message calls one entry.
    pub fn noun(self) -> &'static str {
        match self {
            StoreList::Rows => "row",
            StoreList::Dismissals => "dismissal",
            StoreList::ExtendedRows => "extended row",
            StoreList::ExtendedDismissals => "extended dismissal",
            StoreList::Accepted => "acceptance",
            StoreList::ExtendedAccepted => "extended acceptance",
            StoreList::Backlog => "backlog entry",
        }
    }
}

/// What an entry is about. No two entries share one, and lists are sorted by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EntryKey<'a> {
    /// The Python tool's key (surface, plugin, name, kind), then the class and path, which it leaves out.
    Pair([&'a str; 4], Class, Option<&'a str>),
    /// The rule, the name, and for a private ruling the project.
    Accepted(&'a str, &'a str, Option<&'a str>),
    Backlog(&'a str, &'a str),
}

impl<'a> EntryKey<'a> {
    fn of(native: &'a str, class: Class, component: &'a ComponentId) -> EntryKey<'a> {
        let kind = match component.kind {
            Kind::Skill => "skill",
            Kind::Agent => "agent",
            Kind::Command => "command",
        };
        EntryKey::Pair([native, &component.plugin, &component.name, kind], class, component.path.as_deref())
    }

    pub fn of_pair(pair: &'a Pair) -> EntryKey<'a> {
        EntryKey::of(&pair.native, pair.class, &pair.component)
    }

    pub fn of_acceptance(acceptance: &'a Acceptance) -> EntryKey<'a> {
        let project = acceptance.project.as_ref().map(|project| project.0.as_str());
        EntryKey::Accepted(&acceptance.rule, &acceptance.name, project)
    }

    /// Whether the Python tool or 0.1.0, which know less of a key, would take the two for one.
    pub fn looks_like(self, other: EntryKey) -> bool {
        match (self, other) {
            (EntryKey::Pair(ours, ..), EntryKey::Pair(theirs, ..)) => ours == theirs,
            (EntryKey::Accepted(rule, name, _), EntryKey::Accepted(their_rule, their_name, _)) => {
                (rule, name) == (their_rule, their_name)
            }
            _ => false,
        }
    }

    /// The component, or the rule and name. Keys that look alike share it.
    pub fn topic(self) -> [&'a str; 2] {
        match self {
            EntryKey::Pair([_, plugin, name, _], ..) => [plugin, name],
            EntryKey::Accepted(rule, name, _) | EntryKey::Backlog(rule, name) => [rule, name],
        }
    }

    pub fn in_python(self) -> Option<[&'a str; 4]> {
        if let EntryKey::Pair(key, ..) = self { Some(key) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq, EnumTryAs)]
pub enum StoreRecord {
    Row(Box<Row>),
    Dismissal(Box<Dismissal>),
    Acceptance(Acceptance),
    Backlog(BacklogEntry),
}

impl StoreRecord {
    pub fn key(&self) -> EntryKey<'_> {
        match self {
            StoreRecord::Row(row) => EntryKey::of(&row.native.name, row.native.class, &row.component),
            StoreRecord::Dismissal(it) => EntryKey::of(&it.native.name, it.native.class, &it.component),
            StoreRecord::Acceptance(it) => EntryKey::of_acceptance(it),
            StoreRecord::Backlog(it) => EntryKey::Backlog(&it.rule, &it.name),
        }
    }

    pub fn pair(&self) -> Option<Pair> {
        match self {
            StoreRecord::Row(row) => Some(row.pair()),
            StoreRecord::Dismissal(dismissal) => Some(dismissal.pair()),
            StoreRecord::Acceptance(_) | StoreRecord::Backlog(_) => None,
        }
    }
}
