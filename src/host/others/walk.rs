//! The search of one folder of skills, as a host makes it.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::model::SKILL_FILE;
use crate::sys::{Disk, FileKind, limits};

#[derive(Clone, Copy)]
pub struct Walk {
    /// A skill directly in the folder is at depth 1.
    pub depth: usize,
    /// Whether it goes on below a folder that has a `SKILL.md`.
    pub enters_skills: bool,
    pub enters_dot_folders: bool,
    pub skipped: &'static [&'static str],
    pub takes_linked_files: bool,
    /// Past either of these it stops with no message.
    pub most_folders: usize,
    pub most_entries: usize,
}

impl Walk {
    pub const EVERYWHERE: Walk = Walk {
        depth: 4 * limits::FOLDER_DEPTH,
        enters_skills: true,
        enters_dot_folders: true,
        skipped: &[],
        takes_linked_files: true,
        most_folders: limits::ENTRIES,
        most_entries: limits::ENTRIES,
    };

    fn enters(&self, name: &str) -> bool {
        (self.enters_dot_folders || !name.starts_with('.')) && !self.skipped.contains(&name)
    }
}

/// What has become of a link by the time that the host looks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Links {
    Kept,
    /// A copy of its target stands in its place.
    Resolved,
    Dropped,
}

/// The files as the host will find them, which may be a copy of those on disk.
#[derive(Clone, Copy)]
pub struct Ground<'a> {
    pub disk: &'a Disk,
    pub links: Links,
    /// Whether the folder at this real path is there for the host too.
    pub has_folder: &'a (dyn Fn(&Path) -> bool + Sync),
}

impl Ground<'_> {
    /// The real path of an entry of a real `folder`, if the host will find it to be of the `wanted` kind.
    fn target(&self, folder: &Path, name: &str, kind: FileKind, wanted: FileKind) -> Option<PathBuf> {
        match (kind, self.links) {
            (FileKind::Link, Links::Dropped) => None,
            (FileKind::Link, _) => {
                Some(self.disk.resolve(&folder.join(name)).ok().filter(|it| it.kind == wanted)?.real)
            }
            _ => (kind == wanted).then(|| folder.join(name)),
        }
    }
}

/// A folder on disk, and its path from the folder that the host searches.
#[derive(Clone, Debug)]
pub struct Spot {
    pub on_disk: PathBuf,
    pub seen_as: PathBuf,
}

impl Spot {
    pub fn top(folder: PathBuf) -> Spot {
        Spot { on_disk: folder, seen_as: PathBuf::new() }
    }
}

#[derive(Default)]
pub struct Walked {
    /// The folders that have a `SKILL.md`, depth first and in byte order.
    pub skills: Vec<Spot>,
    /// The folders that it entered and that have none.
    pub others: Vec<Spot>,
    /// Whether a limit ended the search.
    pub is_cut_short: bool,
}

/// A folder that waits to be listed.
struct Pending {
    spot: Spot,
    real: PathBuf,
    depth: usize,
    /// Which of the starts it is below.
    start: usize,
}

/// `starts` are the folder itself, or its children in byte order.
pub fn walk(rules: &Walk, ground: Ground, starts: Vec<Spot>) -> Walked {
    let mut entries = starts.iter().filter(|start| start.seen_as.file_name().is_some()).count();
    let mut folders = usize::from(entries > 0);
    let entered =
        starts.into_iter().filter(|start| start.seen_as.to_str().is_some_and(|name| rules.enters(name)));
    let pending = |(start, spot): (usize, Spot)| Pending {
        real: ground.disk.real(&spot.on_disk),
        depth: spot.seen_as.iter().count(),
        spot,
        start,
    };
    // Breadth first, as that decides what a limit cuts off.
    let mut queue: VecDeque<Pending> = entered.enumerate().map(pending).collect();
    let (mut walked, mut followed) = (Walked::default(), FxHashSet::default());
    while let Some(Pending { spot, real, depth, start }) = queue.pop_front() {
        let listed = ground.disk.list(&real).unwrap_or_default();
        let room = rules.most_entries.saturating_sub(entries);
        (folders, entries) = (folders + 1, entries + listed.len());
        walked.is_cut_short |= folders > rules.most_folders || listed.len() > room;
        if folders > rules.most_folders {
            break;
        }
        let listed = &listed[..listed.len().min(room)];
        let is_skill = listed.iter().any(|entry| {
            entry.name == SKILL_FILE && ground.target(&real, SKILL_FILE, entry.kind, FileKind::File).is_some()
        });
        let goes_on = (rules.enters_skills || !is_skill) && depth < rules.depth;
        for entry in listed.iter().filter(|entry| goes_on && entry.kind != FileKind::File) {
            let Some(name) = entry.name.to_str().filter(|name| rules.enters(name)) else { continue };
            let Some(target) = ground.target(&real, name, entry.kind, FileKind::Folder) else { continue };
            // Each link's target once, and none that holds the link, or the search would never end.
            let is_new = entry.kind != FileKind::Link
                || !real.starts_with(&target) && followed.insert((start, target.clone()));
            if is_new && (ground.has_folder)(&target) {
                let spot = Spot { on_disk: spot.on_disk.join(name), seen_as: spot.seen_as.join(name) };
                queue.push_back(Pending { spot, real: target, depth: depth + 1, start });
            }
        }
        if is_skill { &mut walked.skills } else { &mut walked.others }.push(spot);
    }
    walked.skills.sort_by(|a, b| a.seen_as.cmp(&b.seen_as));
    walked
}
