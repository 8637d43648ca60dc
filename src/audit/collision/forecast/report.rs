//! The forecast of one folder, which is also its JSON.

use schemars::JsonSchema;
use serde::Serialize;

use super::crowding::{Crowding, ListingRoom};
use super::installs::{BeforeAndAfter, PackPlugin};
use super::names::{self, TakenName};
use super::pairs::{self, NewRival};
use super::programs::{self, PackHook, PackServer};
use crate::audit::collision::options::CollisionOptions;
use crate::host::Loaded;
use crate::model::Counts;
use crate::rank::RankError;

/// What one extra folder would change, if it alone were installed.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct PackForecast {
    pub label: String,
    pub path: String,
    /// Every plugin of its marketplace, or its root plugin. Null where it has neither.
    pub as_plugin: Option<Forecast>,
    /// Its skills, copied into the personal folder. Null where it offers none.
    pub as_copies: Option<Forecast>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Forecast {
    #[serde(flatten)]
    pub(super) counts: Counts,
    /// Among copies, the skills whose folders hold a plugin's manifest.
    pub(super) plugins: Vec<PackPlugin>,
    /// The copies whose whole folder is installed already.
    pub(super) unchanged: Vec<String>,
    pub(super) names_taken: Vec<TakenName>,
    pub(super) new_rivals: Vec<NewRival>,
    /// How many new pairs of rivals are both the pack's.
    pub(super) rivals_within: usize,
    #[serde(flatten)]
    pub(super) crowding: Crowding,
    pub(super) hooks: Vec<PackHook>,
    pub(super) servers: Vec<PackServer>,
    /// What is left out, or is not as a reader would assume.
    pub caveats: Vec<String>,
}

impl Forecast {
    pub fn of(
        install: BeforeAndAfter,
        room: &ListingRoom,
        options: CollisionOptions,
    ) -> Result<Forecast, RankError> {
        let (new_rivals, rivals_within) = pairs::new_rivals(install, options)?;
        Ok(Forecast {
            counts: Loaded::counts(install.newcomers()),
            plugins: install.plugins(),
            unchanged: install.addition.unchanged.iter().cloned().collect(),
            names_taken: names::taken(install, options),
            new_rivals,
            rivals_within,
            crowding: room.crowding(install),
            hooks: programs::hooks(install),
            servers: programs::servers(install),
            caveats: install.caveats(),
        })
    }
}
