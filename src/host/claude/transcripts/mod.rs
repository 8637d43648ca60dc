//! What ran in past conversations, read from Claude Code's transcripts. They are private and untrusted.
//!
//! 1. `file` streams each transcript that `cache` has no digest of. `skim` finds a row's type, and the few
//!    rows that matter are parsed as `row` and `markup` describe them.
//! 2. `events` follows those rows, and makes the file's digest.
//! 3. `merge` joins the digests into the `record`. `audit::usage` says whose uses they are.

mod cache;
mod events;
mod file;
mod markup;
mod merge;
mod record;
mod row;
mod skim;

use std::cmp::Reverse;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use walkdir::WalkDir;

use cache::DigestCache;
pub use record::{FailureCause, Invoked, ListingShown, OriginHint, TranscriptCounts, Transcripts, UseShape};
use record::{FileDigest, HashKey};

use super::locations::Locations;
use crate::sys::limits;

/// The files that each thread reads between two prunings of old requests, which keep memory flat.
const BATCH: usize = 8;

struct TranscriptFile {
    path: PathBuf,
    modified: Timestamp,
    /// Changes with its path, size and time.
    key: HashKey,
}

/// Reads every project's transcripts, and keeps their digests in the folder `cache`. What cannot be read is counted.
pub fn read(locations: &Locations, cache: &Path) -> Transcripts {
    let with_real = |typed: PathBuf| dunce::canonicalize(&typed).ok().map(|real| (typed, real));
    let config = locations.config_folder().and_then(with_real);
    let mut unreadable = 0;
    let DigestCache { digests, interned } = config.as_ref().map_or_else(DigestCache::default, |(_, real)| {
        let folder = real.join("projects");
        refresh(&list(&folder, &mut unreadable), &DigestCache::path(cache, &folder), &mut unreadable)
    });
    let mut all = merge::merge(digests.into_iter().map(|(_, digest)| digest).collect(), interned);
    all.counts.unreadable_files = unreadable;
    all.real_folders = config.into_iter().chain(locations.project.clone().and_then(with_real)).collect();
    all
}

/// The transcripts in `folder`, newest first.
fn list(folder: &Path, unreadable: &mut usize) -> Vec<TranscriptFile> {
    let mut files = Vec::new();
    let walk = WalkDir::new(folder).follow_links(true).max_depth(limits::FOLDER_DEPTH);
    for entry in walk.into_iter().take(limits::ENTRIES) {
        let found = entry.and_then(|entry| {
            let is_transcript = entry.path().extension().is_some_and(|ending| ending == "jsonl");
            is_transcript.then(|| Ok((entry.metadata()?, entry.into_path()))).transpose()
        });
        match found {
            Ok(None) => {}
            // Opening a FIFO would block.
            Ok(Some((metadata, path))) if metadata.is_file() => {
                let modified = metadata.modified().ok().and_then(|time| time.try_into().ok());
                let modified = modified.unwrap_or_default();
                let key = HashKey::of((path.as_os_str(), metadata.len(), modified));
                files.push(TranscriptFile { path, modified, key });
            }
            Err(error)
                if error.depth() == 0
                    && error.io_error().is_some_and(|it| it.kind() == ErrorKind::NotFound) => {}
            _ => *unreadable += 1,
        }
    }
    files.sort_unstable_by_key(|file| Reverse((file.modified, file.key)));
    files
}

/// The digests of `files`: from the cache at `path` where it has them, and else from the files.
fn refresh(files: &[TranscriptFile], path: &Path, unreadable: &mut usize) -> DigestCache {
    let DigestCache { digests, interned } = DigestCache::read(path);
    let mut known: FxHashMap<HashKey, FileDigest> = digests.into_iter().collect();
    let mut cache = DigestCache { digests: Vec::new(), interned };
    let (mut has_changed, mut room) = (files.is_empty(), limits::PAST_REQUESTS);
    for batch in files.chunks(BATCH * rayon::current_num_threads()) {
        let new = Vec::from_iter(batch.iter().filter(|file| !known.contains_key(&file.key)));
        let digest = |file: &&TranscriptFile| {
            file::digest(&file.path, file.modified.as_millisecond()).ok().map(|read| (file.key, read))
        };
        for (key, (digest, interned)) in new.par_iter().with_max_len(1).filter_map(digest).collect::<Vec<_>>()
        {
            known.insert(key, digest);
            cache.interned.invoked.extend(interned.invoked);
            cache.interned.listings.extend(interned.listings);
            has_changed = true;
        }
        for (key, mut digest) in batch.iter().filter_map(|file| known.remove_entry(&file.key)) {
            digest.requests.drain(..digest.requests.len().saturating_sub(room));
            digest.requests.shrink_to_fit();
            room -= digest.requests.len();
            cache.digests.push((key, digest));
        }
    }
    *unreadable += files.len() - cache.digests.len();
    if has_changed || !known.is_empty() {
        cache.write(path);
    }
    cache
}
