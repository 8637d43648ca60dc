//! The two ways in which an extra folder can be installed, and what each adds to a machine.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::folders::FolderSearch;
use super::hooks::{Hook, HookSource};
use super::installs::{self, Plugin, PluginState};
use super::locations::{Extra, FOLDER};
use super::marketplace::{ListedPlugin, Marketplace};
use super::plugin::PluginSource;
use super::settings::{HostSettings, Scope};
use super::{drift, loose};
use crate::host::installer::{self, Mode, Outcome, Rejection, Step, Visit};
use crate::host::loaded::{Level, Loaded, Origin};
use crate::host::loadout::Loadout;
use crate::model::{Kind, SKILL_FILE, SkillFile};
use crate::repo::{Fleet, Ignore, ScanError, manifest};
use crate::sys::{Disk, path, text};

/// Each way is `None` where the folder cannot be installed so.
pub struct Pack {
    pub as_plugin: Option<Addition>,
    pub as_copies: Option<Addition>,
}

/// What one way of installing puts on a machine, for the user.
#[derive(Default)]
pub struct Addition {
    /// By the folder that each gets among the personal skills.
    copies: BTreeMap<String, Loaded>,
    /// The copies whose whole folder is there already.
    pub unchanged: BTreeSet<String>,
    /// In the marketplace's order, and not yet loaded.
    pub plugins: Vec<Plugin>,
    /// What is left out, or is not as a reader would assume. Whole sentences.
    pub caveats: Vec<String>,
}

impl Pack {
    /// `today` is the machine that it would be installed on.
    pub fn read(disk: &Disk, extra: &Extra, today: &Loadout) -> Result<Pack, ScanError> {
        let fleet = Fleet::scan(disk, &disk.real(&extra.folder), &Ignore::default(), FOLDER)?;
        let marketplace = Marketplace::load(&fleet);
        let is_plugin = !marketplace.plugins.is_empty() || marketplace.refusal.is_some();
        let mut copies = copies(&fleet, &marketplace, &extra.folder);
        copies.unchanged = copies.already_among(disk, today);
        let inner = fleet.plugins.iter().filter(|plugin| !is_plugin && plugin.manifest.is_some());
        copies.caveats.extend(inner.map(|plugin| {
            let folder = text::slashed(&plugin.folder);
            format!("`{folder}` is a plugin that no marketplace here lists; name that folder to see what it brings as one.")
        }));
        Ok(Pack {
            as_plugin: is_plugin.then(|| plugins(&marketplace, &extra.folder, today)),
            as_copies: (!copies.copies.is_empty()).then_some(copies),
        })
    }
}

impl Addition {
    /// Whether `one` is the pack's in a loadout after the install, or makes way for the pack's in one before it.
    pub fn covers(&self, loadout: &Loadout, one: &Loaded) -> bool {
        match one.plugin {
            Some(index) => self.covers_plugin(&loadout.plugins[index]),
            None => is_personal_skill(one) && self.copies.contains_key(&one.name),
        }
    }

    pub fn covers_plugin(&self, plugin: &Plugin) -> bool {
        let Some(folder) = plugin.folder.as_deref().filter(|_| plugin.is_in_skills_folder()) else {
            return self.plugins.iter().any(|own| own.id == plugin.id);
        };
        self.overwrites(folder) || self.copies.values().any(|copy| copy.file.path.parent() == Some(folder))
    }

    /// The hooks of what it covers in `loadout`: those of plugins, then those in the frontmatter of skills.
    pub fn hooks(&self, loadout: &Loadout) -> Vec<Hook> {
        let plugins = loadout.enabled_plugins().filter(|plugin| self.covers_plugin(plugin));
        let skills = loadout.in_use().filter(|one| one.file.kind == Kind::Skill);
        let in_skills = skills.filter_map(|one| {
            let map = one.file.document.fields.get("hooks").filter(|_| self.covers(loadout, one))?;
            Some(Hook::all_in(map, &HookSource::Skill(one.name.clone()), &one.file.path, &[]))
        });
        plugins.map(|plugin| plugin.assets.hooks.clone()).chain(in_skills).flatten().collect()
    }

    /// Puts the copies among the loose `components`. One that holds a manifest joins the `plugins` found there.
    pub(super) fn copy_into(
        &self,
        disk: &Disk,
        components: &mut Vec<Loaded>,
        plugins: &mut Vec<(Level, PathBuf)>,
    ) {
        if self.copies.is_empty() {
            return;
        }
        components.retain(|one| !(is_personal_skill(one) && self.copies.contains_key(&one.name)));
        components.extend(self.copies.values().cloned());
        // The listing has a folder's skills by name, and its order decides who keeps a description.
        components.sort_by_cached_key(|one| is_personal_skill(one).then(|| one.name.clone()));

        plugins.retain(|(level, folder)| *level != Level::Personal || !self.overwrites(folder));
        let folders = self.copies.values().filter_map(|copy| copy.file.path.parent());
        let with_manifest = folders.filter(|folder| disk.exists(&folder.join(manifest::PLUGIN)));
        plugins.extend(with_manifest.map(|folder| (Level::Personal, folder.to_owned())));
        plugins.sort_by_key(|&(level, _)| level);
    }

    /// A plugin takes the place of the one with its id. A new one follows those that the user's settings name.
    pub(super) fn enable_among(&self, plugins: &mut Vec<Plugin>, settings: &HostSettings) {
        let own_settings = settings.files.iter().find(|file| file.scope == Scope::User);
        let named = own_settings.and_then(|file| file.values.get("enabledPlugins"));
        let is_named = |plugin: &Plugin| named.is_some_and(|named| named.get(&plugin.id).is_some());
        let mut place = plugins.iter().rposition(is_named).map_or(0, |last| last + 1);
        for plugin in &self.plugins {
            if let Some(there) = plugins.iter_mut().find(|there| there.id == plugin.id) {
                there.clone_from(plugin);
            } else {
                plugins.insert(place, plugin.clone());
                place += 1;
            }
        }
    }

    fn overwrites(&self, folder: &Path) -> bool {
        self.copies.contains_key(&text::file_name(folder))
    }

    fn already_among(&self, disk: &Disk, today: &Loadout) -> BTreeSet<String> {
        let is_same = |one: &Loaded| {
            let copy = self.copies.get(&one.name)?;
            Some(drift::differing_files(disk, copy.file.real.parent()?, one.file.real.parent()?)?.is_empty())
        };
        let same = today.components.iter().filter(|one| is_personal_skill(one) && is_same(one) == Some(true));
        same.map(|one| one.name.clone()).collect()
    }
}

fn is_personal_skill(one: &Loaded) -> bool {
    (one.origin.level, one.file.kind) == (Level::Personal, Kind::Skill)
}

/// Every plugin whose files are in `root`, turned on unless settings above the user's say otherwise.
fn plugins(marketplace: &Marketplace, root: &Path, today: &Loadout) -> Addition {
    let plugin = |listed: &ListedPlugin| {
        // A plugin that no marketplace here lists is taken for the installed one of its name.
        let namesake = || today.plugins.iter().find(|there| installs::split(&there.id).0 == listed.name);
        let id = match marketplace.name().filter(|_| listed.entry.is_some()) {
            Some(from) => format!("{}@{from}", listed.name),
            None => namesake().map_or(&listed.name, |there| &there.id).clone(),
        };
        let switch = today.settings.switch(&id).filter(|switch| !switch.on && switch.scope > Scope::User);
        let state = if switch.is_some() { PluginState::Disabled } else { PluginState::Enabled };
        Some(Plugin {
            folder: Some(root.join(listed.folder()?)),
            entry: marketplace.entry(listed).map(|entry| entry.0.clone()),
            ..Plugin::new(&id, state, switch)
        })
    };
    let sound = marketplace.plugins.iter().filter(|listed| listed.contents.refusal.is_none());
    let remote = sound.clone().filter(|listed| listed.source == PluginSource::Remote);
    let remote = Vec::from_iter(remote.map(|listed| format!("`{}`", listed.name)));
    let refused = marketplace.plugins.iter().filter_map(|listed| {
        Some(format!("`{}` would not load: {}.", listed.name, listed.contents.refusal.as_ref()?))
    });
    let mut caveats = Vec::from_iter(
        marketplace.refusal.iter().map(|why| format!("Claude Code would not add this marketplace: {why}.")),
    );
    if !remote.is_empty() {
        caveats.push(format!("Not counted, as the files are elsewhere: {}.", text::list_first(3, remote)));
    }
    caveats.extend(refused);
    Addition { plugins: sound.filter_map(plugin).collect(), caveats, ..Addition::default() }
}

/// What the installer offers, under the names that it gives. Of a plain folder, also what only `cp` would take.
fn copies(fleet: &Fleet, marketplace: &Marketplace, root: &Path) -> Addition {
    let disk = &fleet.disk;
    let copy = |name: String, path: PathBuf| {
        let file =
            SkillFile { kind: Kind::Skill, document: disk.read(&path).ok()?, real: disk.real(&path), path };
        Some((name.clone(), loose::admit(file, Origin::of(Level::Personal), name).ok()?))
    };
    let visits = installer::search(fleet, marketplace.manifest.as_deref(), Mode::Default).visits;
    let placed = |visit: &Visit| path::plain(&root.join(&visit.file));
    let offered = visits.iter().filter_map(|visit| match &visit.outcome {
        Outcome::Offered(name) => copy(installer::install_folder(name), placed(visit)),
        _ => None,
    });
    let mut addition = Addition { copies: offered.collect(), ..Addition::default() };
    if !marketplace.plugins.is_empty() || visits.iter().any(|visit| visit.step > Step::RootChildren) {
        return addition;
    }

    let is_settled =
        |visit: &&Visit| visit.is_offered() || visit.outcome == Outcome::Refused(Rejection::Internal);
    let settled: BTreeSet<PathBuf> = visits.iter().filter(is_settled).map(placed).collect();
    let mut by_hand = Vec::new();
    for (name, path) in plain_skills(disk, root).into_iter().filter(|(_, path)| !settled.contains(path)) {
        if let Some((name, one)) = copy(name, path).filter(|(name, _)| !addition.copies.contains_key(name)) {
            by_hand.push(format!("`{name}`"));
            addition.copies.insert(name, one);
        }
    }
    if !by_hand.is_empty() {
        let names = text::list_first(3, by_hand);
        addition
            .caveats
            .push(format!("Taken as copied by hand, as `npx skills add` would not offer it: {names}."));
    }
    addition
}

/// The one skill that `root` is, or those directly in it, by their folders' names.
fn plain_skills(disk: &Disk, root: &Path) -> Vec<(String, PathBuf)> {
    let own = path::plain(&root.join(SKILL_FILE));
    if disk.exists(&own) {
        return vec![(text::file_name(&disk.real(root)), own)];
    }
    let mut search = FolderSearch::new(disk, Path::new(""));
    search.skills(root, &Origin::of(Level::Personal));
    search.read().into_iter().map(|one| (one.name, one.file.path)).collect()
}
