//! Three-way merges of a store, entry by entry, and of its view, section by section.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::{Map, Value};
use similar::{DiffTag, TextDiff, TextMerge};

use super::entry::{Entry, Key, List};
use super::layout::{Written, newline_of};
use super::view::{Page, Region};
use super::{Store, StoreError, file};
use crate::fleet::text_file;

/// Differences fewer than twice this many lines apart are shown as one conflict.
const CONFLICT_REACH: usize = 8;

/// The three versions of something.
#[derive(Clone, Copy, Debug)]
pub struct Versions<T> {
    pub base: T,
    pub ours: T,
    pub theirs: T,
}

impl<T> Versions<T> {
    pub fn as_ref(&self) -> Versions<&T> {
        Versions { base: &self.base, ours: &self.ours, theirs: &self.theirs }
    }

    pub fn map<U>(self, change: impl Fn(T) -> U) -> Versions<U> {
        Versions { base: change(self.base), ours: change(self.ours), theirs: change(self.theirs) }
    }

    pub fn try_map<U, E>(self, change: impl Fn(T) -> Result<U, E>) -> Result<Versions<U>, E> {
        Ok(Versions { base: change(self.base)?, ours: change(self.ours)?, theirs: change(self.theirs)? })
    }

    /// The side to take; `None` if each changed it in its own way.
    pub(super) fn winner(&self, same: impl Fn(&T, &T) -> bool) -> Option<Side> {
        if same(&self.base, &self.theirs) || same(&self.ours, &self.theirs) {
            Some(Side::Ours)
        } else {
            same(&self.base, &self.ours).then_some(Side::Theirs)
        }
    }

    pub(super) fn take(self, side: Side) -> T {
        if side == Side::Ours { self.ours } else { self.theirs }
    }
}

impl<K: Ord + Clone, V: Copy> Versions<BTreeMap<K, V>> {
    /// Every key of either side, in order, with what each version has for it.
    pub(super) fn joined(&self) -> impl Iterator<Item = (K, Versions<Option<V>>)> {
        let keys: BTreeSet<&K> = self.ours.keys().chain(self.theirs.keys()).collect();
        keys.into_iter().map(|key| (key.clone(), self.as_ref().map(|version| version.get(key).copied())))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Ours,
    Theirs,
}

pub struct Merged {
    /// With git's markers around each conflict.
    pub bytes: Vec<u8>,
    /// What both sides changed.
    pub conflicts: Vec<String>,
}

/// Merges a store or a view, whichever our version is. `path` is for messages. A file that both
/// sides added has an empty base.
pub fn merge(path: &Path, files: Versions<Vec<u8>>) -> Result<Merged, StoreError> {
    let decoded = files.as_ref().map(|bytes| text_file::decode(bytes.clone()));
    let texts = decoded.as_ref().try_map(|file| file.exact(path))?;
    let is_view = !texts.ours.trim_start().starts_with(['{', '[']) && texts.ours.contains("native-surfaces");
    let (text, conflicts) = if is_view { views(path, texts)? } else { stores(path, files)? };
    Ok(Merged { bytes: file::encode(text, decoded.ours.encoding), conflicts })
}

fn stores(path: &Path, files: Versions<Vec<u8>>) -> Result<(String, Vec<String>), StoreError> {
    let named = |version: &str| format!("{} ({version})", path.display());
    let valid = |version, bytes| {
        Store::parse(named(version).as_ref(), bytes).and_then(|it| it.validate().map(|()| it))
    };
    let stores = Versions {
        base: if files.base.is_empty() {
            Store::empty(path)
        } else {
            Store::parse(named("base").as_ref(), files.base)?
        },
        ours: valid("ours", files.ours)?,
        theirs: valid("theirs", files.theirs)?,
    };
    let (ours, conflicts) = resolved(stores.as_ref(), Side::Ours);
    let text =
        if conflicts.is_empty() { ours } else { marked(&ours, &resolved(stores.as_ref(), Side::Theirs).0) };
    Ok((text, conflicts))
}

/// The merged store's text with every conflict given to one side, and those conflicts.
fn resolved(stores: Versions<&Store>, favoured: Side) -> (String, Vec<String>) {
    let (mut merged, mut conflicts) = (stores.ours.clone(), Vec::new());
    let mut taken: Vec<&Entry> = Vec::new();
    for (key, entries) in stores.map(by_key).joined() {
        let side = entries.winner(same_entry).unwrap_or_else(|| {
            conflicts.extend(entries.ours.or(entries.theirs).map(|entry| entry.subject.clone()));
            favoured
        });
        match (side, entries.theirs) {
            (Side::Ours, _) => {}
            (Side::Theirs, Some(entry)) => taken.push(entry),
            (Side::Theirs, None) => merged.remove(key),
        }
    }
    // After the removals, which may have made room in the Python tool's lists.
    taken.into_iter().for_each(|entry| merged.adopt(entry));

    let keys = stores.ours.root.items.iter().chain(&stores.theirs.root.items).map(|item| item.key.as_str());
    for key in keys.filter(|key| key.parse::<List>().is_err()).collect::<BTreeSet<_>>() {
        let sections = stores.map(|store| store.section(key));
        let value = joined_value(key, sections.as_ref().map(Option::as_ref), favoured, &mut conflicts);
        if value != sections.ours {
            merged.set_section(key, value.unwrap_or_default());
        }
    }
    (merged.root.text(), conflicts)
}

fn by_key(store: &Store) -> BTreeMap<Key<'_>, &Entry> {
    store.entries().filter_map(|entry| Some((entry.key()?, &**entry))).collect()
}

/// Reformatting is no change.
fn same_entry(a: &Option<&Entry>, b: &Option<&Entry>) -> bool {
    let value = |entry: &Option<&Entry>| serde_json::from_str::<Value>(&(*entry)?.text).ok();
    a.map(|entry| &entry.text) == b.map(|entry| &entry.text) || value(a) == value(b)
}

/// Objects merge key by key, and anything else as a whole.
fn joined_value(
    name: &str,
    values: Versions<Option<&Value>>,
    favoured: Side,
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

/// Two texts as one with conflict markers. Choosing one side throughout gives that text back.
fn marked(ours: &str, theirs: &str) -> String {
    let newline = newline_of(ours);
    let [ours, theirs] = [ours, theirs].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let ended = |lines: &[&str]| match lines.concat() {
        text if text.is_empty() || text.ends_with('\n') => text,
        text => text + newline,
    };
    let (mut out, mut copied) = (String::new(), 0);
    for group in TextDiff::from_slices(&ours, &theirs).grouped_ops(CONFLICT_REACH) {
        let mut changes = group.iter().filter(|op| op.tag() != DiffTag::Equal);
        let Some(first) = changes.next() else { continue };
        let last = changes.next_back().unwrap_or(first);
        out += &ours[copied..first.old_range().start].concat();
        copied = last.old_range().end;
        let left = ended(&ours[first.old_range().start..copied]);
        let right = ended(&theirs[first.new_range().start..last.new_range().end]);
        out += &format!("<<<<<<< ours{newline}{left}======={newline}{right}>>>>>>> theirs{newline}");
    }
    out + &ours[copied..].concat()
}

/// Git hands a driver one file at a time, so the merged store is not at hand. The three views say
/// all that it would. Only the user's own text around the markers can conflict.
fn views(path: &Path, texts: Versions<&str>) -> Result<(String, Vec<String>), StoreError> {
    let added_by_both = texts.base.is_empty();
    let base = if added_by_both { texts.ours } else { texts.base };
    let regions = Versions { base, ..texts }.try_map(|text| Region::find(path, text))?;
    let blocks = regions.as_ref().map(Region::block);
    let mut pages = blocks.as_ref().map(|block| Page::parse(block));
    if added_by_both {
        pages.base = Page::default();
    }
    let block = Page::merged(pages.as_ref()).render();

    let mut texts = regions.map(|region| region.with(&block));
    if added_by_both && texts.ours != texts.theirs {
        texts.base.clear();
    }
    let merged = TextMerge::from_lines(&texts.base, &texts.ours, &texts.theirs);
    let conflict = merged.is_conflicted().then(|| "the text outside the markers".to_owned());
    Ok((merged.to_string(), conflict.into_iter().collect()))
}
