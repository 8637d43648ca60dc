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
    pub(super) fn predict(
        tables: Vec<&'static HostTable>,
        fleet: &Fleet,
        channels: &Channels,
    ) -> Vec<OnHost> {
        let (disk, in_clone) = (&fleet.disk, |path: &Path| is_in_a_clone(path, fleet, channels));
        let cloned = Ground { disk, links: Links::Kept, holds: &in_clone };
        let copied = Ground { disk, links: Links::Resolved, holds: &|path| is_copied(path, fleet, channels) };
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

    pub fn loadouts_mut(&mut self) -> impl Iterator<Item = &mut HostLoadout> {
        [&mut self.installer].into_iter().chain(&mut self.plugins)
    }
}

/// Every folder that the installer copies, and where it goes in a folder of skills.
pub fn installed_folders(fleet: &Fleet, channels: &Channels) -> Vec<(PathBuf, PathBuf)> {
    let holds = |path: &Path| is_copied(path, fleet, channels);
    let ground = Ground { disk: &fleet.disk, links: Links::Resolved, holds: &holds };
    let walked = walk::walk(&Walk::EVERYWHERE, ground, installed(fleet, channels));
    walked.skills.into_iter().chain(walked.others).map(|spot| (spot.on_disk, spot.seen_as)).collect()
}

/// Folders such as `node_modules`, which the scan leaves out, count only where git has a skill in them.
fn is_in_a_clone(real: &Path, fleet: &Fleet, channels: &Channels) -> bool {
    let Ok(path) = real.strip_prefix(&fleet.root) else { return false };
    let has_tracked = |files: &FxHashSet<PathBuf>| files.iter().any(|file| file.starts_with(path));
    if path.ends_with(".git") {
        return false;
    }
    let is_known = channels.tree.folders.contains(path) || fleet.disk.is_file(real);
    is_known || channels.tracked.as_ref().is_none_or(has_tracked)
}

fn is_copied(real: &Path, fleet: &Fleet, channels: &Channels) -> bool {
    !NEVER_COPIED.iter().any(|name| real.ends_with(name)) && is_in_a_clone(real, fleet, channels)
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
            skipped.add_skill(
                &Spot::top(fleet.root.join(visit.file.parent().unwrap_or(&visit.file))),
                Level::Project,
                None,
            );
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
        let manifest = fleet.disk.read::<Manifest>(&file).ok();
        let line =
            manifest.and_then(|it| it.line_of(if it.value["plugins"].is_array() { &name } else { "skills" }));
        (!missed.is_empty()).then_some(PluginGap {
            plugin: Some(name),
            file,
            line,
            cause: GapCause::Unreached(missed),
        })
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
