//! What an audit looks at. That decides where its rulings go, and who may read its result.

use super::StoreKind;
use super::privacy::{self, Audience};
use super::settings::Settings;
use super::workspace::Part;
use crate::host::claude::Locations;

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Repository,
    Installed(Locations),
}

impl Target {
    /// What this user's Claude Code loads when it is started in the repository.
    pub fn own_machine(settings: &Settings) -> Target {
        Target::Installed(Locations::of_user(&settings.folders.home, &settings.repo))
    }

    /// The repository for what is installed, and the other way round.
    pub fn other(&self, settings: &Settings) -> Target {
        if *self == Target::Repository { Target::own_machine(settings) } else { Target::Repository }
    }

    pub fn locations(&self) -> Option<&Locations> {
        if let Target::Installed(locations) = self { Some(locations) } else { None }
    }

    pub fn audience(&self) -> Audience {
        if *self == Target::Repository { Audience::Anyone } else { Audience::Owner }
    }

    pub fn store_kind(&self, settings: &Settings) -> StoreKind {
        if *self == Target::Repository { StoreKind::Repository } else { self.private_store_kind(settings) }
    }

    pub fn private_store_kind(&self, settings: &Settings) -> StoreKind {
        StoreKind::Private(privacy::project_of(settings, self.locations()))
    }

    /// What a command on it has to read of the repository. The working folder may be any, so for a machine, nothing.
    pub fn parts(&self) -> &'static [Part] {
        if *self == Target::Repository { &[Part::Fleet, Part::Store] } else { &[] }
    }

    pub fn label(&self) -> &'static str {
        if *self == Target::Repository { "this repository" } else { "installed" }
    }
}
