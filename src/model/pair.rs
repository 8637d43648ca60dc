//! The key of a ruling on an overlap with a built-in.

use std::fmt;

use super::{Class, ComponentId, Verdict, qualified};

/// A native surface and one of our components: what a ruling is about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pair {
    pub native: String,
    pub component: ComponentId,
    pub class: Class,
}

impl Pair {
    /// No build shows a session-provided skill, so there is too little evidence for anything but `defer`.
    pub fn allows(&self, verdict: Verdict) -> bool {
        self.class != Class::SessionSkill || verdict == Verdict::Defer
    }

    /// What a finding on it is called: alone, and beside one on a surface of that name in another class.
    pub fn finding_names(&self) -> [String; 2] {
        [self.to_string(), qualified(&self.to_string(), &self.class.to_string())]
    }
}

impl fmt::Display for Pair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} -> {}", self.native, self.component.label())
    }
}
