//! The native inventory: choosing it for a run, pinning it, comparing it, and checking it against the docs.

mod choose;
mod pin;
mod release;
mod upstream;

pub use choose::{Capture, current, fresh, installed_version, load, unpinned};
pub use pin::{Pinning, plan_pin, write_pin};
pub use release::{Affected, Relation, ReleaseImpact};
pub use upstream::{Citation, CommandsPage, Quote, Survey, survey, upstream};
