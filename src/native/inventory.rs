//! The native side as the rest of skillvet sees it.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::data::InventoryData;
use super::entry::LaneEntry;
use super::{Integrity, Lane, Roster, catalogue, fold, pin, read};
use crate::host::claude::listing::BuildListing;
use crate::model::{Class, Source, Surface, Version};
use crate::sys::text_file::Cause;
use crate::sys::{ReadError, json};

/// Where an inventory was read from. Paths are as a report shows them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InventoryOrigin {
    /// `--inventory`.
    Named(PathBuf),
    Pin(PathBuf),
    Catalogue,
    /// The catalogue, with the roster of the installed build laid over it.
    Capture,
}

impl fmt::Display for InventoryOrigin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            InventoryOrigin::Named(path) => write!(f, "the inventory {}", path.display()),
            InventoryOrigin::Pin(path) => write!(f, "the pinned inventory {}", path.display()),
            InventoryOrigin::Catalogue => write!(f, "the shipped catalogue"),
            InventoryOrigin::Capture => {
                write!(f, "the shipped catalogue and a capture of the installed Claude Code")
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Inventory {
    /// In order of precedence, internal ones included. No two share a name and a class.
    pub surfaces: Vec<Surface>,
    pub integrity: Integrity,
    pub origin: InventoryOrigin,
    by_spelling: FxHashMap<String, Vec<usize>>,
    pub(super) data: Arc<InventoryData>,
}

impl Inventory {
    pub(super) fn new(mut data: InventoryData, origin: InventoryOrigin) -> Inventory {
        catalogue::drop_later_arrivals(&mut data);
        let surfaces = fold::surfaces(&data);
        let mut by_spelling: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (index, surface) in surfaces.iter().enumerate() {
            for spelling in surface.spellings() {
                by_spelling.entry(spelling.to_owned()).or_default().push(index);
            }
        }
        for (spelling, namesakes) in &mut by_spelling {
            namesakes.sort_by_key(|&index| (surfaces[index].name != *spelling, surfaces[index].internal));
        }
        let integrity = data.integrity.clone();
        Inventory { surfaces, by_spelling, integrity, origin, data: Arc::new(data) }
    }

    pub fn catalogue() -> Inventory {
        Inventory::new(catalogue::shipped(), InventoryOrigin::Catalogue)
    }

    pub fn captured(roster: &Roster) -> Inventory {
        Inventory::new(roster.laid_over(catalogue::shipped()), InventoryOrigin::Capture)
    }

    /// This inventory as a fallback; `advisory` says what failed.
    pub fn degraded(&self, advisory: String) -> Inventory {
        let mut data = InventoryData::clone(&self.data);
        data.integrity.degrade(advisory);
        Inventory::new(data, self.origin.clone())
    }

    pub fn read(path: &Path, origin: InventoryOrigin) -> Result<Inventory, ReadError> {
        Inventory::from_json(path, json::read(path)?, origin)
    }

    /// `document` was read from `path`.
    pub fn from_json(path: &Path, document: Value, origin: InventoryOrigin) -> Result<Inventory, ReadError> {
        let mut data = read::data(document, Source::Imported)
            .map_err(|invalid| ReadError::new(path, Cause::Shape(invalid.to_string())))?;
        catalogue::recognise(&mut data);
        Ok(Inventory::new(data, origin))
    }

    /// What the pin at `path` should become, given this inventory and what the pin had.
    pub fn pinned(&self, earlier: Option<&Inventory>, path: &Path) -> Inventory {
        let data = pin::join(earlier.map(|pin| &*pin.data), &self.data);
        Inventory::new(data, InventoryOrigin::Pin(path.to_owned()))
    }

    /// Schema 1. A pin leaves its own version off its entries, so that a release changes few lines.
    pub fn to_json(&self) -> Value {
        self.data.to_json(self.version().filter(|_| self.is_pinned()))
    }

    /// What `assets/native-catalogue.json` should become.
    pub fn to_catalogue(&self) -> Value {
        catalogue::next(&self.data)
    }

    /// The default model and the sizes of the build's own entries: as captured, else as the catalogue has them.
    pub fn listing(&self) -> &BuildListing {
        self.data.listing.as_ref().unwrap_or(catalogue::listing())
    }

    pub fn shipped_listing() -> &'static BuildListing {
        catalogue::listing()
    }

    pub fn is_pinned(&self) -> bool {
        matches!(self.origin, InventoryOrigin::Pin(_))
    }

    /// The Claude Code version that it describes.
    pub fn version(&self) -> Option<Version> {
        self.integrity.cli_version
    }

    /// Whether it describes a build from before the catalogue first saw `name`.
    pub fn is_older_than(&self, name: &str) -> bool {
        self.draws_on(Source::Catalogue)
            && self.version().is_some()
            && self.version() < catalogue::arrival(name)
    }

    pub fn draws_on(&self, source: Source) -> bool {
        self.data.seen_by.contains_key(&source)
    }

    /// The surface that a name or an alias stands for, with or without its slash. A name beats an
    /// alias, then a surface for people beats an internal one, then the earlier lane wins.
    pub fn resolve(&self, spelling: &str, class: Option<Class>) -> Option<&Surface> {
        self.position(spelling, class).map(|index| &self.surfaces[index])
    }

    /// Where in `surfaces` the surface that `resolve` gives is.
    pub fn position(&self, spelling: &str, class: Option<Class>) -> Option<usize> {
        let namesakes = self.by_spelling.get(spelling.strip_prefix('/').unwrap_or(spelling))?;
        namesakes.iter().copied().find(|&index| class.is_none_or(|class| self.surfaces[index].class == class))
    }

    /// The surfaces of another class that have this very name, as `fork` is a command and a subagent.
    pub fn namesakes(&self, name: &str, class: Class) -> impl Iterator<Item = &Surface> {
        let spelt_so = self.by_spelling.get(name).into_iter().flatten().map(|&index| &self.surfaces[index]);
        spelt_so.filter(move |surface| surface.name == name && surface.class != class)
    }

    pub fn lane_of(&self, surface: &Surface) -> Lane {
        if self.data.plugin_backed.contains_key(&surface.name) {
            return Lane::PluginBacked;
        }
        Lane::of_class(surface.class).last().unwrap_or(Lane::PluginBacked)
    }

    /// The lanes that were read or that broke, in order.
    pub fn lanes(&self) -> BTreeSet<Lane> {
        self.integrity.broken_lanes().chain(self.data.lanes_read()).collect()
    }

    /// Whether a surface's presence or absence here proves anything: false if a lane that bears on
    /// it is broken, and `None` if no lane does. `expected` is the class that a seed or a row gives it.
    pub fn re_derivable(&self, observed: Option<&Surface>, expected: Option<Class>) -> Option<bool> {
        let elsewhere = expected.filter(|&class| observed.is_none_or(|surface| surface.class != class));
        let own = observed.map(|surface| self.lane_of(surface));
        let lanes = own.into_iter().chain(elsewhere.into_iter().flat_map(Lane::of_class));
        lanes.map(|lane| !self.integrity.is_broken(lane)).reduce(|a, b| a && b)
    }

    /// Whether this inventory could have seen a surface of `class` that `source` once saw.
    fn knows_absence(&self, class: Class, source: Source) -> bool {
        self.re_derivable(None, Some(class)) == Some(true)
            && Lane::of_class(class).any(|lane| self.data.looked(source, lane))
    }

    /// Whether a surface that `source` saw in the build `seen_in` is known to be gone, and not
    /// merely out of sight. It can be gone and still resolve: the catalogue outlives a removal
    /// that a newer capture shows.
    pub fn is_removed(&self, name: &str, class: Class, source: Source, seen_in: Option<Version>) -> bool {
        let looked_at = self.data.version_of(source);
        if let Some(surface) = self.resolve(name, Some(class)) {
            let missed = |entry: &LaneEntry| !entry.in_roster && entry.last_seen < looked_at;
            return source == Source::Capture
                && looked_at > seen_in
                && self.knows_absence(class, source)
                && self.entry(surface).is_some_and(missed);
        }
        if self.is_older_than(name) {
            return false;
        }
        // A plugin-backed name is listed, and so retired, among the commands.
        let commands = (class == Class::PluginBackedBuiltin).then_some(Lane::BuiltinCommands);
        let retired = Lane::of_class(class).chain(commands).find_map(|lane| self.data.retirement(lane, name));
        let older = looked_at.is_some() && looked_at < seen_in;
        retired.is_some_and(|retired| retired.gone_in.is_some() || retired.last_seen >= seen_in)
            || (self.knows_absence(class, source) && !older)
    }

    /// The lane that holds a surface's entry, which for a plugin-backed name is not its own.
    pub(super) fn text_lane(&self, surface: &Surface) -> Lane {
        let holds = |lane: &Lane| self.data.get(*lane, &surface.name).is_some();
        match self.lane_of(surface) {
            own @ Lane::PluginBacked => self.data.lanes.keys().copied().find(holds).unwrap_or(own),
            lane => lane,
        }
    }

    pub(super) fn entry(&self, surface: &Surface) -> Option<&LaneEntry> {
        self.data.get(self.text_lane(surface), &surface.name)
    }
}
