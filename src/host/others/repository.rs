//! What a host loads of a repository, once all of it is installed in an empty project.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::loader::Loader;
use super::loadout::{GapCause, HostLoadout, PluginGap};
use super::plugins::Delivered;
use super::table::HostTable;
use super::walk::{self, Ground, Links, Spot, Walk};
use crate::host::installer::{self, NEVER_COPIED, Outcome, Rejection};
use crate::host::{Channels, Level};
use crate::model::{Host, Kind};
use crate::repo::Fleet;
use crate::repo::manifest::Manifest;

#[derive(Clone, Debug)]
pub struct OnHost {
    pub host: Host,
    /// Through `npx skills add`. A file that the installer skips for its frontmatter is here if the host
    /// would refuse it too.
    pub installer: HostLoadout,
    /// `None` where the host takes no marketplace, or the repository has none.
    pub plugins: Option<HostLoadout>,
}

impl OnHost {
    pub fn loadouts_mut(&mut self) -> impl Iterator<Item = &mut HostLoadout> {
        [&mut self.installer].into_iter().chain(&mut self.plugins)
    }
}

pub fn predict(tables: Vec<&'static HostTable>, fleet: &Fleet, channels: &Channels) -> Vec<OnHost> {
    let (disk, folders) = (&fleet.disk, ClonedFolders::of(fleet, channels));
    let cloned = Ground { disk, links: Links::Kept, has_folder: &|real| folders.has(real) };
    let copied = Ground { disk, links: Links::Resolved, has_folder: &|real| folders.is_copied(real) };
    let starts = installed(fleet, channels);
    let predict = |table: &'static HostTable| {
        let (installer, plugins) = rayon::join(
            || through_installer(Loader::new(table, copied), &starts, fleet, channels),
            || through_plugins(Loader::new(table, cloned), fleet, channels),
        );
        let mut on_host = OnHost { host: table.host, installer, plugins };
        on_host.loadouts_mut().for_each(|loadout| relative_to(&fleet.root, loadout));
        on_host
    };
    tables.into_par_iter().map(predict).collect()
}

/// Every folder that the installer copies, and where it goes in a folder of skills.
pub fn installed_folders(fleet: &Fleet, channels: &Channels) -> Vec<(PathBuf, PathBuf)> {
    let folders = ClonedFolders::of(fleet, channels);
    let ground =
        Ground { disk: &fleet.disk, links: Links::Resolved, has_folder: &|real| folders.is_copied(real) };
    let walked = walk::walk(&Walk::EVERYWHERE, ground, installed(fleet, channels));
    walked.skills.into_iter().chain(walked.others).map(|spot| (spot.on_disk, spot.seen_as)).collect()
}

/// The folders that users get. One that the scan leaves out, such as `node_modules`, counts only where git has
/// a skill in it, or cannot say.
struct ClonedFolders<'a> {
    root: &'a Path,
    scanned: &'a FxHashSet<PathBuf>,
    above_tracked: Option<FxHashSet<&'a Path>>,
}

impl<'a> ClonedFolders<'a> {
    fn of(fleet: &'a Fleet, channels: &'a Channels) -> ClonedFolders<'a> {
        let scanned = &channels.tree.folders;
        let above =
            |file: &'a PathBuf| file.ancestors().skip(1).take_while(|folder| !scanned.contains(*folder));
        let above_tracked = channels.tracked.as_ref().map(|files| files.iter().flat_map(above).collect());
        ClonedFolders { root: &fleet.root, scanned, above_tracked }
    }

    fn has(&self, real: &Path) -> bool {
        real.strip_prefix(self.root).is_ok_and(|path| {
            self.scanned.contains(path)
                || self.above_tracked.as_ref().map_or(!path.ends_with(".git"), |it| it.contains(path))
        })
    }

    fn is_copied(&self, real: &Path) -> bool {
        real.file_name().is_some_and(|name| NEVER_COPIED.iter().all(|never| name != *never)) && self.has(real)
    }
}

/// Of two skills that the installer gives one folder, the later overwrites the earlier.
fn installed(fleet: &Fleet, channels: &Channels) -> Vec<Spot> {
    let folders = channels.search.visits.iter().filter_map(|visit| match &visit.outcome {
        Outcome::Offered(name) => Some((installer::install_folder(name), visit.file.parent()?)),
        _ => None,
    });
    let spot =
        |(name, folder): (String, &Path)| Spot { on_disk: fleet.root.join(folder), seen_as: name.into() };
    folders.collect::<BTreeMap<_, _>>().into_iter().map(spot).collect()
}

fn through_installer(mut loader: Loader, starts: &[Spot], fleet: &Fleet, channels: &Channels) -> HostLoadout {
    let mut skipped = Loader::new(loader.table, loader.ground);
    for visit in &channels.search.visits {
        if matches!(&visit.outcome, Outcome::Refused(rejection) if *rejection != Rejection::Internal) {
            let folder = fleet.root.join(visit.file.parent().unwrap_or(&visit.file));
            skipped.add_skill(&Spot::top(folder), Level::Project, None);
        }
    }
    loader.add_folders(starts.to_vec(), Level::Project, None);
    let nested: FxHashSet<PathBuf> = loader.loadout.refused().map(|(skill, _)| skill.real.clone()).collect();
    let refused =
        skipped.loadout.skills.into_iter().filter(|it| it.verdict.is_err() && !nested.contains(&it.real));
    loader.loadout.skills.extend(refused);
    loader.finish()
}

fn through_plugins(mut loader: Loader, fleet: &Fleet, channels: &Channels) -> Option<HostLoadout> {
    let delivered = loader.add_marketplace(&fleet.root, |_| true)?;
    let reached: FxHashSet<&Path> = loader.loadout.skills.iter().map(|skill| skill.real.as_path()).collect();
    let in_claude: BTreeMap<&str, _> =
        channels.marketplace.local().map(|plugin| (plugin.name.as_str(), plugin)).collect();
    let gap = |Delivered { name, file }: Delivered| {
        let files = in_claude.get(name.as_str())?.contents.components.iter().map(|one| &one.file);
        let missed = files.filter(|file| file.kind == Kind::Skill && !reached.contains(file.real.as_path()));
        let missed: Vec<PathBuf> = missed.map(|file| file.path.clone()).collect();
        if missed.is_empty() {
            return None;
        }
        let manifest = fleet.disk.read::<Manifest>(&file).ok();
        let line =
            manifest.and_then(|it| it.line_of(if it.value["plugins"].is_array() { &name } else { "skills" }));
        Some(PluginGap { plugin: Some(name), file, line, cause: GapCause::Unreached(missed) })
    };
    let gaps: Vec<PluginGap> = delivered.into_iter().filter_map(gap).collect();
    loader.loadout.plugin_gaps.extend(gaps);
    Some(loader.finish())
}

fn relative_to(root: &Path, loadout: &mut HostLoadout) {
    let files = loadout.skills.iter_mut().flat_map(|skill| [&mut skill.path, &mut skill.real]);
    for path in files.chain(loadout.plugin_gaps.iter_mut().map(|gap| &mut gap.file)) {
        *path = path.strip_prefix(root).unwrap_or(path).to_owned();
    }
}
