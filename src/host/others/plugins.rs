//! A marketplace as another host installs it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::loader::Loader;
use super::loadout::GapCause;
use super::manifest::FirstManifest;
use super::table::{Commands, EntrySource, PluginFiles, PluginManifest, PluginRefusal, PluginTable};
use super::walk::{Links, Spot};
use crate::host::Level;
use crate::host::shape::Mismatch;
use crate::model::Document;
use crate::sys::{Disk, FileKind, limits};

/// A plugin that the host installs from a marketplace.
pub struct Delivered {
    pub name: String,
    /// The manifest that says where its skills are.
    pub file: PathBuf,
}

impl Loader<'_> {
    /// Installs those local plugins of the marketplace in `root` whose names are `wanted`. `None` where the
    /// host takes no marketplace, or there is none.
    pub fn add_marketplace(&mut self, root: &Path, wanted: impl Fn(&str) -> bool) -> Option<Vec<Delivered>> {
        let table = self.table.plugins.as_ref()?;
        let listing = FirstManifest::of(self.ground.disk, root, table.marketplaces)?;
        let checked = listing.parsed.as_ref().map(|it| table.marketplace.check(&it.value).map(|()| it));
        let marketplace = match checked {
            Some(Ok(marketplace)) => marketplace,
            Some(Err(mismatch)) => {
                let at = faulty_entry(&listing, &mismatch).unwrap_or_else(|| mismatch.key().to_owned());
                self.loadout.plugin_gaps.push(listing.gap(None, &at, GapCause::Marketplace(mismatch)));
                return Some(Vec::new());
            }
            None => {
                self.loadout.plugin_gaps.push(listing.gap(None, "", GapCause::MarketplaceNotJson));
                return Some(Vec::new());
            }
        };
        let (mut delivered, mut names) = (Vec::new(), FxHashSet::default());
        for entry in marketplace.entries() {
            let Some(name) = entry.text("name").filter(|name| wanted(name) && names.insert(*name)) else {
                continue;
            };
            let refused = |refusal| listing.gap(Some(name), name, GapCause::Plugin(refusal));
            let folder = match (table.source)(&marketplace.value, entry.0) {
                EntrySource::Local(folder) if self.ground.disk.is_folder(&root.join(&folder)) => {
                    root.join(folder)
                }
                EntrySource::Local(_) => {
                    self.loadout.plugin_gaps.push(refused(PluginRefusal::NoFolder));
                    continue;
                }
                EntrySource::Remote => continue,
                EntrySource::Unusable => {
                    self.loadout.plugin_gaps.push(refused(PluginRefusal::Source));
                    continue;
                }
            };
            let manifest = FirstManifest::of(self.ground.disk, &folder, table.manifests);
            match (self.add_plugin(table, &folder, entry.0, manifest.as_ref()), manifest) {
                (Ok(()), manifest) => {
                    let file = manifest.map_or_else(|| listing.path.clone(), |manifest| manifest.path);
                    delivered.push(Delivered { name: name.to_owned(), file });
                }
                (Err(refusal), Some(manifest)) => {
                    let at =
                        if let PluginRefusal::Field(mismatch) = &refusal { mismatch.key() } else { "name" };
                    let gap = manifest.gap(Some(name), at, GapCause::Plugin(refusal.clone()));
                    self.loadout.plugin_gaps.push(gap);
                }
                (Err(refusal), None) => self.loadout.plugin_gaps.push(refused(refusal)),
            }
        }
        Some(delivered)
    }

    /// A plugin that the host has copied. One that it would not have installed is passed over.
    pub fn add_copied_plugin(&mut self, name: &str, folder: &Path) {
        if let Some(table) = &self.table.plugins {
            let manifest = FirstManifest::of(self.ground.disk, folder, table.manifests);
            let _ = self.add_plugin(table, folder, &json!({ "name": name }), manifest.as_ref());
        }
    }

    fn add_plugin(
        &mut self,
        table: &PluginTable,
        folder: &Path,
        entry: &Value,
        manifest: Option<&FirstManifest>,
    ) -> Result<(), PluginRefusal> {
        let (kept, disk) = (self.ground, self.ground.disk);
        let manifest = match manifest.map(|manifest| &manifest.parsed) {
            None => PluginManifest::Absent,
            Some(None) => PluginManifest::NotJson,
            Some(Some(parsed)) => PluginManifest::Read(&parsed.value),
        };
        let contents = (table.contents)(&PluginFiles { disk, folder, entry, manifest })?;
        let (name, real) = (contents.name.as_str(), disk.real(folder));
        let arrives = |path: &&PathBuf| {
            let target = disk.real(&folder.join(path));
            (disk.is_file(&target) || (kept.has_folder)(&target))
                && (!table.drops_links || target == real.join(path))
        };
        self.ground.links = if table.drops_links { Links::Dropped } else { kept.links };
        for path in contents.skills.iter().filter(arrives) {
            self.add_folders(vec![Spot::top(folder.join(path))], Level::Plugin, Some(name));
        }
        let places = contents.commands.iter().filter(arrives).map(|path| folder.join(path));
        match table.commands {
            Commands::AsSkills => {
                places.for_each(|place| self.add_commands(&place, Level::Plugin, Some(name)))
            }
            Commands::Converted(convert) => {
                for (skill, file) in converted(disk, places, convert) {
                    self.add_converted(file, &skill, name);
                }
            }
        }
        self.ground = kept;
        Ok(())
    }

    /// `place` is a Markdown file, or a folder of them.
    pub fn add_commands(&mut self, place: &Path, level: Level, plugin: Option<&str>) {
        let disk = self.ground.disk;
        let children = disk.children(place).unwrap_or_default().into_iter();
        let files = children.filter(|(name, _)| !name.starts_with('.')).map(|(_, path)| path);
        for file in files.chain([place.to_owned()]) {
            if is_markdown(&file) && disk.is_file(&file) {
                self.add_command(file, level, plugin);
            }
        }
    }
}

/// The name of the entry that a mismatch is in, which finds its line better than the key does.
fn faulty_entry(listing: &FirstManifest, mismatch: &Mismatch) -> Option<String> {
    let index = mismatch.path.get(1).filter(|_| mismatch.key() == "plugins")?.parse().ok()?;
    Some(listing.parsed.as_ref()?.entries().nth(index)?.text("name")?.to_owned())
}

fn is_markdown(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "md")
}

/// The skills that the commands in and below `places` become. A name that two would get goes to neither.
fn converted(
    disk: &Disk,
    places: impl Iterator<Item = PathBuf>,
    convert: fn(&Path, &Document) -> Option<String>,
) -> impl Iterator<Item = (String, PathBuf)> {
    let mut by_name: BTreeMap<String, FxHashSet<PathBuf>> = BTreeMap::new();
    for place in places {
        let base = if disk.is_file(&place) { place.parent().unwrap_or(&place) } else { &place };
        let mut pending = vec![(place.clone(), 0)];
        while let Some((path, depth)) = pending.pop() {
            let entries = disk.list(&path).ok().filter(|_| depth <= limits::FOLDER_DEPTH).unwrap_or_default();
            let unlinked = entries.iter().filter(|entry| entry.kind != FileKind::Link);
            pending.extend(unlinked.map(|entry| (path.join(&entry.name), depth + 1)));
            let document = is_markdown(&path).then(|| disk.read::<Document>(&path).ok()).flatten();
            if let Some(name) = document.and_then(|it| convert(path.strip_prefix(base).ok()?, &it)) {
                by_name.entry(name).or_default().insert(path);
            }
        }
    }
    let alone = by_name.into_iter().filter(|(_, files)| files.len() == 1);
    alone.filter_map(|(name, files)| Some((name, files.into_iter().next()?)))
}
