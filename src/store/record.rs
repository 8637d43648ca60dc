//! The kinds of thing that a store holds, the lists that hold them, and the key of each.

use strum::{EnumString, EnumTryAs, IntoStaticStr, VariantArray};

use crate::model::{Acceptance, BacklogEntry, Class, ComponentId, Dismissal, Kind, Pair, Row};

/// A top-level array. The Python tool reads the first two and carries the rest along.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum List {
    Rows,
    Dismissals,
    ExtendedRows,
    ExtendedDismissals,
    Accepted,
    /// A second project's ruling under a rule and name, which 0.1.0 would take for a duplicate.
    ExtendedAccepted,
    Backlog,
}

impl List {
    pub fn key(self) -> &'static str {
        self.into()
    }

    pub fn is_shared_with_python(self) -> bool {
        matches!(self, List::Rows | List::Dismissals)
    }

    /// What a message calls one entry.
    pub fn noun(self) -> &'static str {
        match self {
            List::Rows => "row",
            List::Dismissals => "dismissal",
            List::ExtendedRows => "extended row",
            List::ExtendedDismissals => "extended dismissal",
            List::Accepted => "acceptance",
            List::ExtendedAccepted => "extended acceptance",
            List::Backlog => "backlog entry",
        }
    }
}

/// What an entry is about. No two entries share one, and lists are sorted by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key<'a> {
    /// The Python tool's key (surface, plugin, name, kind), then the class and path, which it leaves out.
    Pair([&'a str; 4], Class, Option<&'a str>),
    /// The rule, the name, and for a private ruling the project.
    Accepted(&'a str, &'a str, Option<&'a str>),
    Backlog(&'a str, &'a str),
}

impl<'a> Key<'a> {
    fn of(native: &'a str, class: Class, component: &'a ComponentId) -> Key<'a> {
        let kind = match component.kind {
            Kind::Skill => "skill",
            Kind::Agent => "agent",
            Kind::Command => "command",
        };
        Key::Pair([native, &component.plugin, &component.name, kind], class, component.path.as_deref())
    }

    pub fn of_pair(pair: &'a Pair) -> Key<'a> {
        Key::of(&pair.native, pair.class, &pair.component)
    }

    pub fn of_acceptance(acceptance: &'a Acceptance) -> Key<'a> {
        let project = acceptance.project.as_ref().map(|project| project.0.as_str());
        Key::Accepted(&acceptance.rule, &acceptance.name, project)
    }

    /// Whether the Python tool or 0.1.0, which know less of a key, would take the two for one.
    pub fn looks_like(self, other: Key) -> bool {
        match (self, other) {
            (Key::Pair(ours, ..), Key::Pair(theirs, ..)) => ours == theirs,
            (Key::Accepted(rule, name, _), Key::Accepted(their_rule, their_name, _)) => {
                (rule, name) == (their_rule, their_name)
            }
            _ => false,
        }
    }

    /// The component, or the rule and name. Keys that look alike share it.
    pub fn topic(self) -> [&'a str; 2] {
        match self {
            Key::Pair([_, plugin, name, _], ..) => [plugin, name],
            Key::Accepted(rule, name, _) | Key::Backlog(rule, name) => [rule, name],
        }
    }

    pub fn in_python(self) -> Option<[&'a str; 4]> {
        if let Key::Pair(key, ..) = self { Some(key) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq, EnumTryAs)]
pub enum Record {
    Row(Box<Row>),
    Dismissal(Box<Dismissal>),
    Acceptance(Acceptance),
    Backlog(BacklogEntry),
}

impl Record {
    pub fn key(&self) -> Key<'_> {
        match self {
            Record::Row(row) => Key::of(&row.native.name, row.native.class, &row.component),
            Record::Dismissal(it) => Key::of(&it.native.name, it.native.class, &it.component),
            Record::Acceptance(it) => Key::of_acceptance(it),
            Record::Backlog(it) => Key::Backlog(&it.rule, &it.name),
        }
    }

    pub fn pair(&self) -> Option<Pair> {
        match self {
            Record::Row(row) => Some(row.pair()),
            Record::Dismissal(dismissal) => Some(dismissal.pair()),
            Record::Acceptance(_) | Record::Backlog(_) => None,
        }
    }
}
