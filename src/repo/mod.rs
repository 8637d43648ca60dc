//! What an author ships: the plugins and components of a repository, and their manifests.
//!
//! `Fleet::scan` finds what was meant to ship. What each program makes of it is `host`'s question.
//! Nothing read here is ever run or trusted.

mod exclusion;
pub mod frontmatter;
mod ignore;
mod layout;
pub mod legacy;
pub mod manifest;
pub mod nested;
pub mod references;
pub mod rules;
mod scan;
mod shipping;
pub mod specification;
pub mod tree;
mod walk;

pub use exclusion::Exclusion;
pub use ignore::Ignore;
pub use layout::PluginFolder;
pub use scan::{Fleet, FleetOrigin};
pub use shipping::Shipping;
pub use walk::ScanError;
