//! Encodings by the content of their passages, in one file for each model.
//!
//! The file is a run of records, each a key, a width, a count of vectors, the vectors and a checksum.
//! Whatever fails to read is encoded again, and a cache that cannot be written only costs time.

use std::hash::Hasher;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{io, iter};

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use super::encoder::Encoder;
use super::passage::{Embedding, ModelPassage, PassageKey};
use super::progress::{Progress, StartMeter};
use crate::rank::RankError;
use crate::sys::text_file;

/// Change it with anything that changes what a passage encodes to.
const FORMAT: &[u8] = b"skillvet vectors 1\n";
/// How many encodings are kept beyond those in use, the latest first.
const SPARE: usize = 5000;
/// The file is saved after this many passages, so that an interrupted run keeps its work.
const SAVE_EVERY: usize = 1000;
/// Fewer passages than this are encoded before anyone wonders why nothing happens.
const WORTH_A_METER: usize = 100;
const MOST_BYTES: u64 = 1 << 30;

pub struct Cache {
    path: PathBuf,
    /// Read on first use.
    entries: Option<FxHashMap<PassageKey, Entry>>,
}

struct Entry {
    encoding: Arc<Embedding>,
    /// Its place in the file, or 0 once this run has used it.
    age: usize,
}

impl Cache {
    pub fn new(path: PathBuf) -> Cache {
        Cache { path, entries: None }
    }

    /// Loads the model from `folder` only if a passage has no encoding yet.
    pub fn get_or_encode(
        &mut self,
        passages: &[ModelPassage],
        folder: &Path,
        meter: Option<StartMeter>,
    ) -> Result<Vec<Arc<Embedding>>, RankError> {
        let entries = self.entries.get_or_insert_with(|| read(&self.path));
        let keys: Vec<PassageKey> = passages.iter().map(ModelPassage::key).collect();
        let (mut missing, mut asked) = (Vec::new(), FxHashSet::default());
        for (key, passage) in iter::zip(&keys, passages) {
            match entries.get_mut(key) {
                Some(entry) => entry.age = 0,
                None => missing.extend(asked.insert(key).then_some(passage)),
            }
        }
        if !missing.is_empty() {
            let encoder = Encoder::load(folder)?;
            let on_batch = counter(meter.filter(|_| missing.len() >= WORTH_A_METER), missing.len() as u64);
            for passages in missing.chunks(SAVE_EVERY) {
                for (passage, encoding) in iter::zip(passages, encoder.encode(passages, &on_batch)?) {
                    entries.insert(passage.key(), Entry { encoding: Arc::new(encoding), age: 0 });
                }
                let _ = write(&self.path, entries);
            }
        }
        Ok(keys.iter().map(|key| Arc::clone(&entries[key].encoding)).collect())
    }
}

/// Shows 0 of `total`, and then the sum of the counts that it is given.
fn counter(meter: Option<StartMeter>, total: u64) -> impl Fn(usize) + Sync {
    let state = meter.map(|start| Mutex::new((start(), 0)));
    let count = move |more: usize| {
        let Some(state) = &state else { return };
        let (show, done) = &mut *state.lock().unwrap_or_else(PoisonError::into_inner);
        *done += more as u64;
        show(Progress::Embedded { done: *done, total });
    };
    count(0);
    count
}

fn read(path: &Path) -> FxHashMap<PassageKey, Entry> {
    let bytes = text_file::read_bytes(path, MOST_BYTES).unwrap_or_default();
    let mut rest = bytes.strip_prefix(FORMAT).unwrap_or_default();
    let records = iter::from_fn(|| take_record(&mut rest));
    let entry = |((key, encoding), age)| (key, Entry { encoding: Arc::new(encoding), age });
    iter::zip(records, 1..).map(entry).collect()
}

fn take_record(bytes: &mut &[u8]) -> Option<(PassageKey, Embedding)> {
    let (key, rest) = bytes.split_first_chunk()?;
    let (&[low, high, count], rest) = rest.split_first_chunk()?;
    let vector_bytes = size_of::<f32>() * usize::from(u16::from_le_bytes([low, high]));
    let (numbers, rest) = rest.split_at_checked(vector_bytes * usize::from(count))?;
    let (sum, after) = rest.split_first_chunk()?;
    if vector_bytes == 0 || *sum != checksum(&bytes[..bytes.len() - rest.len()]) {
        return None;
    }
    *bytes = after;
    let vector = |bytes: &[u8]| bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    let mut vectors = numbers.chunks(vector_bytes).map(vector);
    Some((*key, Embedding { whole: vectors.next()?, sentences: vectors.collect() }))
}

fn record(key: &PassageKey, encoding: &Embedding) -> Option<Vec<u8>> {
    let mut bytes = key.to_vec();
    bytes.extend(u16::try_from(encoding.whole.len()).ok()?.to_le_bytes());
    bytes.push(u8::try_from(1 + encoding.sentences.len()).ok()?);
    let numbers = iter::once(&encoding.whole).chain(&encoding.sentences).flatten();
    bytes.extend(numbers.flat_map(|x| x.to_le_bytes()));
    bytes.extend(checksum(&bytes));
    Some(bytes)
}

fn checksum(bytes: &[u8]) -> [u8; 8] {
    let mut hasher = FxHasher::default();
    hasher.write(bytes);
    hasher.finish().to_le_bytes()
}

fn write(path: &Path, entries: &FxHashMap<PassageKey, Entry>) -> io::Result<()> {
    let mut kept: Vec<_> = entries.iter().collect();
    kept.sort_unstable_by_key(|(key, entry)| (entry.age, **key));
    kept.truncate(kept.partition_point(|(_, entry)| entry.age == 0) + SPARE);
    let mut bytes = FORMAT.to_vec();
    kept.into_iter().filter_map(|(key, entry)| record(key, &entry.encoding)).for_each(|it| bytes.extend(it));
    text_file::replace(path, &bytes).map(drop)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn encoding(seed: u8) -> Embedding {
        Embedding {
            whole: vec![f32::from(seed), 0.5],
            sentences: vec![vec![0.25, -1.0]; usize::from(seed % 3)],
        }
    }

    #[test]
    fn damage_loses_records_and_never_changes_one() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("vectors");
        let entry = |seed| ([seed; 32], Entry { encoding: Arc::new(encoding(seed)), age: 0 });
        write(&path, &(0..3).map(entry).collect()).unwrap();
        assert_eq!(read(&path).len(), 3);

        let whole = fs::read(&path).unwrap();
        for at in 0..whole.len() {
            let mut flipped = whole.clone();
            flipped[at] ^= 0x10;
            for damaged in [&flipped, &whole[..at]] {
                fs::write(&path, damaged).unwrap();
                let entries = read(&path);
                assert!(entries.len() < 3, "damage at byte {at} went unseen");
                assert!(entries.iter().all(|(key, entry)| *entry.encoding == encoding(key[0])));
            }
        }
    }

    #[test]
    fn the_longest_unused_are_dropped_first() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("vectors");
        let key = |age: usize| ModelPassage::unnamed(&age.to_string()).key();
        let entry = |age| (key(age), Entry { encoding: Arc::new(encoding(0)), age });
        write(&path, &(0..=SPARE + 1).map(entry).collect()).unwrap();
        let entries = read(&path);
        assert_eq!([0, SPARE, SPARE + 1].map(|age| entries.contains_key(&key(age))), [true, true, false]);
    }
}
