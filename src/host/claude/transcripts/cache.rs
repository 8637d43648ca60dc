//! Keeps the digests of one user's transcripts in one file, which only that user can read.

use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::record::{FileDigest, HashKey, Interned};
use crate::sys::{limits, text, text_file};

/// Raise the number when a digest changes in shape or in meaning between releases.
const FORMAT: (&str, u32) = (env!("CARGO_PKG_VERSION"), 1);

#[derive(Default, Serialize, Deserialize)]
pub struct DigestCache {
    /// Each under a hash of its file's path, size and time of change. The newest is first.
    pub digests: Vec<(HashKey, FileDigest)>,
    pub interned: Interned,
}

impl DigestCache {
    pub fn path(cache: &Path, transcripts: &Path) -> PathBuf {
        cache.join(text::fingerprint(&text::slashed(transcripts)))
    }

    /// Empty if the file is missing, damaged or in another format.
    pub fn read(path: &Path) -> DigestCache {
        let read = || {
            let bytes = text_file::read_bytes(path, limits::FLEET_BYTES).ok()?;
            let (body, check) = bytes.split_last_chunk::<8>()?;
            (postcard::from_bytes(check) == Ok(HashKey::of((FORMAT, body)))).then_some(())?;
            postcard::from_bytes(body).ok()
        };
        read().unwrap_or_default()
    }

    /// A cache that cannot be written only makes the next run slower.
    pub fn write(&mut self, path: &Path) {
        if self.digests.is_empty() {
            let _ = fs::remove_file(path);
            return;
        }
        self.drop_unused();
        let with_check = |body: Vec<u8>| postcard::to_extend(&HashKey::of((FORMAT, body.as_slice())), body);
        if let Ok(bytes) = postcard::to_stdvec(self).and_then(with_check) {
            let _ = text_file::replace(path, &bytes);
        }
    }

    /// Nothing of a deleted transcript stays behind.
    fn drop_unused(&mut self) {
        let mut used = FxHashSet::default();
        for (_, digest) in &self.digests {
            used.extend(digest.uses.iter().map(|one| one.invoked));
            used.extend(digest.listings.iter().map(|shown| shown.listing));
        }
        self.interned.invoked.retain(|key, _| used.contains(key));
        self.interned.listings.retain(|key, _| used.contains(key));
    }
}
