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
    /// Whether what is at this real path is there for the host too.
    pub holds: &'a (dyn Fn(&Path) -> bool + Sync),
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

/// `starts` are the folder itself, or those of its children in byte order.
pub fn walk(rules: &Walk, ground: Ground, starts: Vec<Spot>) -> Walked {
    let Ground { disk, links, holds } = ground;
    let mut entries = starts.iter().filter(|start| start.seen_as.file_name().is_some()).count();
    let mut folders = usize::from(entries > 0);
    let is_entered = |start: &Spot| start.seen_as.to_str().is_some_and(|name| rules.enters(name));
    // Breadth first, as that decides what a limit cuts off.
    let mut queue: VecDeque<(usize, Spot)> = starts.into_iter().filter(is_entered).enumerate().collect();
    let (mut walked, mut followed) = (Walked::default(), FxHashSet::default());
    while let Some((start, spot)) = queue.pop_front() {
        let listed = disk.list(&spot.on_disk).unwrap_or_default();
        let room = rules.most_entries.saturating_sub(entries);
        (folders, entries) = (folders + 1, entries + listed.len());
        walked.is_cut_short |= folders > rules.most_folders || listed.len() > room;
        if folders > rules.most_folders {
            break;
        }
        let listed = &listed[..listed.len().min(room)];
        let leads_to = |name: &Path, wanted: FileKind| {
            let target = disk.resolve(&spot.on_disk.join(name)).ok().filter(|_| links != Links::Dropped)?;
            (target.kind == wanted && holds(&target.real)).then_some(target.real)
        };
        let is_skill = listed.iter().filter(|entry| entry.name == SKILL_FILE).any(|entry| match entry.kind {
            FileKind::Link => leads_to(SKILL_FILE.as_ref(), FileKind::File).is_some(),
            kind => kind == FileKind::File,
        });
        if (rules.enters_skills || !is_skill) && spot.seen_as.iter().count() < rules.depth {
            for entry in listed.iter().filter(|entry| matches!(entry.kind, FileKind::Folder | FileKind::Link))
            {
                let Some(name) = entry.name.to_str().filter(|name| rules.enters(name)) else { continue };
                let Some(real) = (match entry.kind {
                    FileKind::Folder => Some(disk.real(&spot.on_disk.join(name))).filter(|real| holds(real)),
                    // Each target once, and none that holds the link, or the search would never end.
                    _ => leads_to(name.as_ref(), FileKind::Folder).filter(|target| {
                        !disk.real(&spot.on_disk).starts_with(target)
                            && followed.insert((start, target.clone()))
                    }),
                }) else {
                    continue;
                };
                let on_disk = if links == Links::Kept { spot.on_disk.join(name) } else { real };
                queue.push_back((start, Spot { on_disk, seen_as: spot.seen_as.join(name) }));
            }
        }
        if is_skill { &mut walked.skills } else { &mut walked.others }.push(spot);
    }
    walked.skills.sort_by(|a, b| a.seen_as.cmp(&b.seen_as));
    walked
}
