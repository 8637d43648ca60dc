//! Gathers the files that a host finds into a `HostLoadout`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::listing;
use super::loadout::{HostLoadout, HostSkill, Listed, Rivalry, Visibility};
use super::manifest::namespace;
use super::reading::{self, HostRefusal, RefusalCause, Taken};
use super::table::{HostTable, Listing, UserOnly};
use super::walk::{self, Ground, Links, Spot, Walk};
use crate::host::Level;
use crate::model::{Document, Kind, SKILL_FILE};
use crate::sys::{FileKind, text};

/// Files are added in falling order of precedence.
pub struct Loader<'a> {
    pub table: &'static HostTable,
    pub ground: Ground<'a>,
    pub walk: Walk,
    pub loadout: HostLoadout,
    /// The real files that it has, where reaching one twice loads it once.
    seen: FxHashSet<OsString>,
}

impl<'a> Loader<'a> {
    pub fn new(table: &'static HostTable, ground: Ground<'a>) -> Loader<'a> {
        let loadout = HostLoadout {
            host: table.host,
            skills: Vec::new(),
            plugin_gaps: Vec::new(),
            is_cut_short: false,
        };
        Loader { table, ground, walk: table.walk, loadout, seen: FxHashSet::default() }
    }

    pub fn add_folders(&mut self, starts: Vec<Spot>, level: Level, plugin: Option<&str>) {
        let walked = walk::walk(&self.walk, self.ground, starts);
        self.loadout.is_cut_short |= walked.is_cut_short;
        walked.skills.iter().for_each(|spot| self.add_skill(spot, level, plugin));
    }

    pub fn add_skill(&mut self, spot: &Spot, level: Level, plugin: Option<&str>) {
        let (table, file) = (self.table, spot.on_disk.join(SKILL_FILE));
        let is_link = || {
            let entries = self.ground.disk.list(&spot.on_disk).unwrap_or_default();
            entries.iter().any(|entry| entry.name == SKILL_FILE && entry.kind == FileKind::Link)
        };
        if !self.walk.takes_linked_files && self.ground.links == Links::Kept && is_link() {
            self.add(file, Kind::Skill, (level, plugin), None, |_| Err(RefusalCause::Link.into()));
        } else if self.is_new(&file, plugin) {
            let is_loose = table.has_namespaces && plugin.is_none();
            let namespace = is_loose.then(|| namespace(table, self.ground, spot)).flatten();
            let own_name = text::file_name(&spot.on_disk.join(&spot.seen_as));
            self.add(file, Kind::Skill, (level, plugin), namespace, |it| {
                reading::judge(table, it, Kind::Skill, &own_name)
            });
        }
    }

    /// A command that the host reads as it does a skill.
    pub fn add_command(&mut self, file: PathBuf, level: Level, plugin: Option<&str>) {
        let (table, own_name) = (self.table, text::file_name(&file.with_extension("")));
        if self.is_new(&file, plugin) {
            self.add(file, Kind::Command, (level, plugin), None, |it| {
                reading::judge(table, it, Kind::Command, &own_name)
            });
        }
    }

    /// A command of which the host writes a skill of this name.
    pub fn add_converted(&mut self, file: PathBuf, name: &str, plugin: &str) {
        let taken = Taken { name: name.to_owned(), description: None, is_user_only: false };
        self.add(file, Kind::Command, (Level::Plugin, Some(plugin)), None, |_| Ok(taken));
    }

    /// The installer makes a copy for each path, and a host that copies plugins one for each plugin.
    fn is_new(&mut self, file: &Path, plugin: Option<&str>) -> bool {
        let real = self.ground.disk.real(file);
        match self.ground.links {
            Links::Resolved => true,
            Links::Dropped => self.seen.insert(real.join(plugin.unwrap_or_default()).into()),
            Links::Kept => self.seen.insert(real.into()),
        }
    }

    fn add(
        &mut self,
        path: PathBuf,
        kind: Kind,
        (level, plugin): (Level, Option<&str>),
        stray_namespace: Option<String>,
        judge: impl FnOnce(&Document) -> Result<Taken, HostRefusal>,
    ) {
        let (table, disk) = (self.table, self.ground.disk);
        let document = disk.read::<Document>(&path);
        let taken = match &document {
            Ok(document) => judge(document),
            Err(error) => Err(RefusalCause::Unreadable(error.cause.explained()).into()),
        };
        let verdict = taken.map(|Taken { name, description, is_user_only }| {
            let namespace = plugin.filter(|_| table.has_namespaces).or(stray_namespace.as_deref());
            let name = namespace.map_or(name.clone(), |namespace| format!("{namespace}:{name}"));
            let is_user_only = match (table.user_only, path.parent()) {
                (UserOnly::Field, _) => is_user_only,
                (UserOnly::Policy(forbids), Some(folder)) => kind == Kind::Skill && forbids(disk, folder),
                _ => false,
            };
            let visibility = match (table.listing, &description) {
                _ if is_user_only => Visibility::UserOnly,
                (Listing::Names, _) => Visibility::NameOnly,
                (Listing::Descriptions, None) => Visibility::Undescribed,
                _ => Visibility::Described,
            };
            let counted = description.as_deref().filter(|_| matches!(table.listing, Listing::Budget(_)));
            let description_length = counted.map_or(0, listing::length_in_markup);
            let rivalry = Rivalry::Alone;
            Listed {
                contested_name: name.clone(),
                name,
                stray_namespace,
                rivalry,
                visibility,
                description_length,
            }
        });
        let (real, plugin) = (disk.real(&path), plugin.map(str::to_owned));
        self.loadout.skills.push(HostSkill {
            path,
            real,
            kind,
            level,
            plugin,
            document: document.ok(),
            verdict,
        });
    }

    pub fn finish(mut self) -> HostLoadout {
        listing::settle(self.table, &mut self.loadout.skills);
        self.loadout
    }
}
