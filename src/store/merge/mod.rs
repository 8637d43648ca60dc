//! Three-way merges of a store, entry by entry, and of its view, section by section.

mod markers;
mod pages;
mod versions;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::{Map, Value};
use similar::TextMerge;

use self::versions::MergeSide;
use super::entry::StoreEntry;
use super::error::StoreError;
use super::file;
use super::record::{EntryKey, StoreList};
use super::rulings::{SETTLED_BY, Store};
use super::view::page::ViewPage;
use super::view::region::Region;
use crate::sys::text_file::{self, Cause};
use crate::sys::{ReadError, limits};

pub use self::versions::Versions;

/// Whatever the outcome, the bytes hold both sides' changes: git shows them to a person as the result.
pub struct Merged {
    /// With git's markers around each conflict.
    pub bytes: Vec<u8>,
    pub outcome: MergeOutcome,
}

pub enum MergeOutcome {
    /// Merged ruling by ruling. `conflicts` names what both sides changed.
    Joined { conflicts: Vec<String> },
    /// Merged line by line, as one version could not be read.
    AsText(StoreError),
}

/// Merges a store or a view, whichever our version is. `path` is for messages. A file that both
/// sides added has an empty base.
pub fn merge(path: &Path, files: Versions<&[u8]>) -> Merged {
    let fits = |bytes: &[u8]| bytes.len() as u64 <= limits::JSON_BYTES;
    let whole = || markers::side_by_side(files.ours, files.theirs);
    match [files.base, files.ours, files.theirs].into_iter().all(fits).then(|| by_entries(path, files)) {
        Some(Ok((bytes, conflicts))) if fits(&bytes) => {
            Merged { bytes, outcome: MergeOutcome::Joined { conflicts } }
        }
        Some(Err(cause)) => Merged {
            bytes: markers::by_lines(files).unwrap_or_else(whole),
            outcome: MergeOutcome::AsText(cause),
        },
        _ => {
            let cause = ReadError::new(path, Cause::TooLarge(limits::JSON_BYTES));
            Merged { bytes: whole(), outcome: MergeOutcome::AsText(cause.into()) }
        }
    }
}

fn by_entries(path: &Path, files: Versions<&[u8]>) -> Result<(Vec<u8>, Vec<String>), StoreError> {
    let decoded = files.map(text_file::decode);
    let texts = decoded.as_ref().try_map(|file| file.exact(path))?;
    let is_view = !texts.ours.trim_start().starts_with(['{', '[']) && texts.ours.contains("native-surfaces");
    let (text, conflicts) = if is_view { views(path, texts)? } else { stores(path, texts)? };
    Ok((file::encode(text, decoded.ours.encoding), conflicts))
}

fn stores(path: &Path, texts: Versions<&str>) -> Result<(String, Vec<String>), StoreError> {
    let read = |version: &str, text: &str| {
        Store::parse(format!("{} ({version})", path.display()).as_ref(), text.as_bytes().to_vec())
    };
    let valid = |version, text| read(version, text).and_then(|store| store.validate().map(|()| store));
    let (ours, theirs) = (valid("ours", texts.ours)?, valid("theirs", texts.theirs)?);
    // In a criss-cross history git first merges the common ancestors, and hands over their conflicts.
    let bases = match markers::sides(texts.base) {
        Some(sides) => sides.iter().map(|side| read("base", side)).collect::<Result<_, _>>()?,
        None if texts.base.is_empty() => vec![Store::empty(path)],
        None => vec![read("base", texts.base)?],
    };
    let stores = Versions { base: &bases[0], ours: &ours, theirs: &theirs };
    let (ours, conflicts) = resolved(stores, &bases[1..], MergeSide::Ours);
    let text = match conflicts.is_empty() {
        true => ours,
        false => markers::marked(&ours, &resolved(stores, &bases[1..], MergeSide::Theirs).0),
    };
    Ok((text, conflicts))
}

/// The merged store's text with every conflict given to one side, and those conflicts. A side wins
/// an entry only if it does so from each of the `other_bases` too.
fn resolved(stores: Versions<&Store>, other_bases: &[Store], favoured: MergeSide) -> (String, Vec<String>) {
    let (mut merged, mut conflicts) = (stores.ours.clone(), Vec::new());
    let (mut batch, mut taken) = (merged.edit(), Vec::new());
    let other_entries: Vec<_> = other_bases.iter().map(by_key).collect();
    for (key, entries) in stores.map(by_key).joined() {
        let is_undisputed = |&side: &MergeSide| {
            let mut others =
                other_entries.iter().map(|base| Versions { base: base.get(&key).copied(), ..entries });
            others.all(|entries| entries.winner(same_entry) == Some(side))
        };
        let side = entries.winner(same_entry).filter(is_undisputed).unwrap_or_else(|| {
            conflicts.extend(entries.ours.or(entries.theirs).map(|entry| entry.subject.clone()));
            favoured
        });
        match (side, entries.theirs) {
            (MergeSide::Ours, _) => {}
            (MergeSide::Theirs, Some(entry)) => taken.push(entry),
            (MergeSide::Theirs, None) => batch.remove(key),
        }
    }
    // After the removals, which may have made room in the Python tool's lists.
    taken.into_iter().for_each(|entry| batch.adopt(entry));
    drop(batch);

    let keys = stores.ours.root.items.iter().chain(&stores.theirs.root.items).map(|item| item.key.as_str());
    for key in keys.filter(|key| key.parse::<StoreList>().is_err()).collect::<BTreeSet<_>>() {
        let mut sections = stores.map(|store| store.section(key));
        let is_disputed = |base: &Value| other_bases.iter().any(|it| it.section(key).as_ref() != Some(base));
        sections.base.take_if(|base| is_disputed(base));
        let value = match stores.ours.settled_by().max(stores.theirs.settled_by()) {
            Some(newest) if key == SETTLED_BY => Some(newest.to_string().into()),
            _ => joined_value(key, sections.as_ref().map(Option::as_ref), favoured, &mut conflicts),
        };
        if value != sections.ours {
            merged.set_section(key, value.unwrap_or_default());
        }
    }
    (merged.root.to_string(), conflicts)
}

fn by_key(store: &Store) -> BTreeMap<EntryKey<'_>, &StoreEntry> {
    store.entries().filter_map(|entry| Some((entry.key()?, &**entry))).collect()
}

/// Entries that differ only in formatting count as the same.
fn same_entry(a: &Option<&StoreEntry>, b: &Option<&StoreEntry>) -> bool {
    let value = |entry: &Option<&StoreEntry>| serde_json::from_str::<Value>(&(*entry)?.text).ok();
    a.map(|entry| &entry.text) == b.map(|entry| &entry.text) || value(a) == value(b)
}

/// Objects merge key by key, and anything else as a whole.
fn joined_value(
    name: &str,
    values: Versions<Option<&Value>>,
    favoured: MergeSide,
    conflicts: &mut Vec<String>,
) -> Option<Value> {
    if let Some(side) = values.winner(PartialEq::eq) {
        return values.take(side).cloned();
    }
    let (Some(Value::Object(ours)), Some(Value::Object(theirs))) = (values.ours, values.theirs) else {
        conflicts.push(format!("`{name}`"));
        return values.take(favoured).cloned();
    };
    let keys = ours.keys().chain(theirs.keys().filter(|key| !ours.contains_key(*key)));
    let member = |key: &String| {
        let members = values.map(|value| value?.get(key));
        Some((key.clone(), joined_value(&format!("{name}.{key}"), members, favoured, conflicts)?))
    };
    Some(keys.filter_map(member).collect::<Map<_, _>>().into())
}

/// Git hands a driver one file at a time, so the merged store is not at hand. The three views say
/// all that it would. Only the user's own text around the markers can conflict.
fn views(path: &Path, texts: Versions<&str>) -> Result<(String, Vec<String>), StoreError> {
    let added_by_both = texts.base.is_empty();
    let base = if added_by_both { texts.ours } else { texts.base };
    let regions = Versions { base, ..texts }.try_map(|text| Region::find(path, text))?;
    let blocks = regions.as_ref().map(Region::block);
    let mut pages = blocks.as_ref().map(|block| ViewPage::parse(block));
    if added_by_both {
        pages.base = ViewPage::default();
    }
    let block = ViewPage::merged(pages.as_ref()).for_writing().render();

    let mut texts = regions.map(|region| region.with(&block));
    if added_by_both && texts.ours != texts.theirs {
        texts.base.clear();
    }
    let merged = TextMerge::from_lines(&texts.base, &texts.ours, &texts.theirs);
    let conflict = merged.is_conflicted().then(|| "the text outside the markers".to_owned());
    Ok((merged.to_string(), conflict.into_iter().collect()))
}
