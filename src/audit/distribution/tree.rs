//! The repository's folders, each listed once.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::repo::{Fleet, ScanError};
use crate::sys::limits;

pub const SKILL_FILE: &str = "SKILL.md";
/// A plugin in category folders, and a skill in category folders of its own.
const DEPTH: usize = 2 * limits::FOLDER_DEPTH;
const NEVER_ENTERED: [&str; 3] = [".git", "node_modules", "__pycache__"];
/// Build tools and Python put these at the top of folders that are large and nobody's source.
const CACHE_MARKS: [&str; 2] = ["CACHEDIR.TAG", "pyvenv.cfg"];

#[derive(Debug, Default)]
pub struct Listing {
    /// In byte order, and without links, as the installer meets them.
    pub folders: Vec<String>,
    /// Whether `SKILL.md` is a regular file, or a link to one.
    pub is_skill: bool,
    links: Vec<String>,
    /// A `SKILL.md` in other letter case, with no real one beside it.
    misnamed: Option<String>,
    is_cache: bool,
    entries: usize,
}

impl Listing {
    fn read(folder: &Path) -> Listing {
        let mut listing = Listing::default();
        let entries = fs::read_dir(folder);
        // Only the file system knows whether it ignores case, or opens files in a folder it will not list.
        let mut ask = entries.is_err();
        for entry in entries.into_iter().flatten().flatten().take(limits::ENTRIES + 1) {
            listing.entries += 1;
            // Node cannot open a name that is not UTF-8.
            let (Ok(name), Ok(kind)) = (entry.file_name().into_string(), entry.file_type()) else { continue };
            if name == SKILL_FILE {
                listing.is_skill = kind.is_file();
                ask |= kind.is_symlink();
            } else if name.eq_ignore_ascii_case(SKILL_FILE) && !kind.is_dir() {
                (listing.misnamed, ask) = (Some(name.clone()), true);
            }
            listing.is_cache |= CACHE_MARKS.contains(&name.as_str());
            if kind.is_dir() {
                listing.folders.push(name);
            } else if kind.is_symlink() {
                listing.links.push(name);
            }
        }
        listing.misnamed.take_if(|_| listing.is_skill);
        listing.is_skill |= ask && folder.join(SKILL_FILE).is_file();
        listing.folders.sort_unstable();
        listing
    }
}

#[derive(Debug)]
pub struct Link {
    pub path: PathBuf,
    /// From the root if it is inside, else absolute. `None` for a link that dangles or loops.
    pub target: Option<PathBuf>,
}

/// Every path is from the root.
#[derive(Debug, Default)]
pub struct Tree {
    root: PathBuf,
    listings: Mutex<FxHashMap<PathBuf, Arc<Listing>>>,
    /// The `SKILL.md` files that are reached without passing through a linked folder.
    pub skill_files: Vec<PathBuf>,
    pub links: Vec<Link>,
    pub misnamed: Vec<PathBuf>,
}

impl Tree {
    /// Lists all that is not ignored, and reads its skills into the fleet's documents.
    pub fn walk(fleet: &Fleet) -> Result<Tree, ScanError> {
        let mut tree = Tree { root: fleet.root.clone(), ..Tree::default() };
        let (mut level, mut entries) = (vec![PathBuf::new()], 0);
        for _ in 0..=DEPTH {
            let listed: Vec<_> =
                level.into_par_iter().map(|folder| (tree.listing(&folder), folder)).collect();
            level = Vec::new();
            for (listing, folder) in listed {
                entries += listing.entries;
                if entries > limits::ENTRIES {
                    return Err(ScanError::TooManyFiles(fleet.root.join(folder)));
                }
                level.extend(tree.take_in(fleet, &folder, &listing));
            }
        }
        tree.links.sort_by(|a, b| a.path.cmp(&b.path));
        tree.read_skills(fleet).map(|()| tree)
    }

    /// Notes what one folder holds, and returns the folders to enter next.
    fn take_in(&mut self, fleet: &Fleet, folder: &Path, listing: &Listing) -> Vec<PathBuf> {
        let kept = |name: &str| Some(folder.join(name)).filter(|path| !fleet.ignore.covers(path));
        if listing.is_skill {
            self.skill_files.extend(kept(SKILL_FILE));
        }
        self.misnamed.extend(listing.misnamed.as_deref().and_then(kept));
        for path in listing.links.iter().filter_map(|name| kept(name)) {
            self.links.push(Link { target: self.real(&path), path });
        }
        let is_source = !listing.is_cache || folder.as_os_str().is_empty();
        let entered =
            listing.folders.iter().filter(|name| is_source && !NEVER_ENTERED.contains(&name.as_str()));
        entered.filter_map(|name| kept(name)).collect()
    }

    fn read_skills(&self, fleet: &Fleet) -> Result<(), ScanError> {
        let bytes = AtomicU64::new(0);
        let within_limit = self.skill_files.par_iter().all(|file| {
            let size = fleet.documents.read(&self.root.join(file)).map_or(0, |document| document.text.len());
            bytes.fetch_add(size as u64, Ordering::Relaxed) <= limits::FLEET_BYTES
        });
        if within_limit { Ok(()) } else { Err(ScanError::TooMuchText(self.root.clone())) }
    }

    /// Any folder's listing, even an ignored or a linked one's: the installer knows neither distinction.
    pub fn listing(&self, folder: &Path) -> Arc<Listing> {
        let known = || self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(listing) = known().get(folder) {
            return Arc::clone(listing);
        }
        let listing = Arc::new(Listing::read(&self.root.join(folder)));
        known().insert(folder.to_owned(), Arc::clone(&listing));
        listing
    }

    /// `path` with its links resolved: from the root if it stays inside, else absolute.
    pub fn real(&self, path: &Path) -> Option<PathBuf> {
        let real = dunce::canonicalize(self.root.join(path)).ok()?;
        Some(real.strip_prefix(&self.root).map_or_else(|_| real.clone(), Path::to_owned))
    }
}
