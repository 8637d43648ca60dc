//! What the self-check looks at.

use crate::bake::BakeSurvey;
use crate::model::Version;
use crate::native::Inventory;
use crate::repo::Fleet;
use crate::store::view::ViewError;
use crate::store::{Change, Store};

pub struct SelfCheckInput<'a> {
    pub store: &'a Store,
    pub fleet: &'a Fleet,
    pub baking: &'a BakeSurvey,
    /// From `store::view::refresh`.
    pub view: &'a Result<Change, ViewError>,
    /// A pinned or named one. A fresh one differs between machines, and so vouches for no row.
    pub inventory: Option<&'a Inventory>,
    pub current: &'a Current,
}

/// What the rows are compared with.
#[derive(Clone, Debug)]
pub struct Current {
    /// The Claude Code version, or why it is unknown.
    pub version: Result<Version, String>,
    /// The head commit of each upstream repository, as typed.
    pub upstream: Vec<String>,
}
