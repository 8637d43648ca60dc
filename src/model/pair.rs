use std::fmt;

use super::{Class, ComponentId};

/// A native surface and one of our components: what a ruling is about. Sorts as the store does.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pair {
    pub native: String,
    pub component: ComponentId,
    pub class: Class,
}

impl fmt::Display for Pair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} -> {}", self.native, self.component.label())
    }
}
