//! What an audit looks at. That decides where its rulings go, and who may read its result.

use super::StoreKind;
use super::privacy::{self, Audience};
use super::settings::Settings;
use crate::host::claude::Locations;

/// What a workspace may be opened without, so that a command neither waits for it nor fails on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Fleet,
    Store,
    /// The pinned, named or captured one. Without it, the catalogue stands in.
    Inventory,
    Seeds,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Repository,
    Installed(Locations),
}

impl Target {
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
}
