//! Seeded pairs: overlaps that a person has named, whatever they score.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use super::entry::subject;
use super::error::StoreError;
use super::layout::{self, JsonSequence, JsonStyle};
use super::plan::{Change, current};
use super::tree::JsonNode;
use super::{file, python, shape};
use crate::model::{ComponentId, DismissedSurface, Pair};
use crate::sys::text_file;

const EMPTY: &str = "{\n  \"schema\": 1,\n  \"pairs\": []\n}\n";
const SHARED: &str = "pairs";
/// The list for components that the Python tool cannot name.
const EXTENDED: &str = "extended_pairs";

#[derive(Clone, Debug, PartialEq)]
pub struct Seed {
    pub pair: Pair,
    pub why: Option<String>,
    /// The `component` object as it is written, which `detect` echoes.
    pub written: Value,
    pub line: usize,
}

/// `None` when there is no such file.
pub fn read(path: &Path) -> Result<Option<Vec<Seed>>, StoreError> {
    current(path)?.map(|bytes| parse(path, text_file::decode(&bytes).exact(path)?)).transpose()
}

/// The seeds of `text` in file order, duplicates included. `path` is for messages.
pub fn parse(path: &Path, text: &str) -> Result<Vec<Seed>, StoreError> {
    let root = file::top_level(path, text)?;
    serde_json::from_str::<JsonNode>(text).map_err(|_| file::unreadable(path, text))?;
    let mut problems =
        file::top_level_problems(path, text, &file::top_level_flaws(&root, SHARED, &[EXTENDED]));
    let mut seeds = Vec::new();
    for key in [SHARED, EXTENDED] {
        let Some(Ok(list)) = root.get(key).map(|list| JsonSequence::array(list)) else { continue };
        let mut index = 0;
        list.walk(1 + layout::lines_to(text, key), |item, line| {
            let node = serde_json::from_str(item.value).unwrap_or(JsonNode::Null);
            let seed = seed(item.value, line);
            let mut flaws = shape::SEED.flaws(&node);
            let shared = seed.iter().filter(|_| key == SHARED);
            flaws.extend(shared.flat_map(|seed| python::component_flaws(&seed.pair.component)));
            let name = format!("pair {index} ({})", subject(&node));
            let line_of = |field| line + layout::lines_to(item.value, field);
            problems.extend(flaws.iter().map(|flaw| flaw.finding(&name, path, line_of(&flaw.field)).into()));
            seeds.extend(seed);
            index += 1;
            line + layout::line_breaks(item.value)
        });
    }
    match file::errors(problems) {
        problems if problems.is_empty() => Ok(seeds),
        problems => Err(StoreError::Invalid { path: path.to_owned(), problems }),
    }
}

fn seed(text: &str, line: usize) -> Option<Seed> {
    let value: Value = serde_json::from_str(text).ok()?;
    let native = DismissedSurface::deserialize(&value["native"]).ok()?;
    let component = ComponentId::deserialize(&value["component"]).ok()?;
    Some(Seed {
        pair: Pair { native: native.name, class: native.class, component },
        why: value["why"].as_str().map(str::to_owned),
        written: value["component"].clone(),
        line,
    })
}

/// The change that appends the seeds that the file lacks, each with its why, making the file if need be.
pub fn add(path: &Path, seeds: &[(Pair, Option<String>)]) -> Result<Change, StoreError> {
    let before = current(path)?;
    let decoded = text_file::decode(before.as_deref().unwrap_or(EMPTY.as_bytes()));
    let mut text = decoded.exact(path)?.to_owned();
    let seeded = parse(path, &text)?;
    for (pair, why) in seeds.iter().filter(|(pair, _)| seeded.iter().all(|seed| seed.pair != *pair)) {
        text = with_seed(path, &text, pair, why.as_deref())?;
    }
    Ok(Change { path: path.to_owned(), before, after: Some(file::encode(text, decoded.encoding)) })
}

/// The change that files each seed under the id that `renamed` gives its component, if any.
pub fn repoint(path: &Path, renamed: impl Fn(&Pair) -> Option<ComponentId>) -> Result<Change, StoreError> {
    let Some(before) = current(path)? else { return Ok(Change::to(path, None)?) };
    let decoded = text_file::decode(&before);
    let text = decoded.exact(path)?;
    let (style, mut root) = (JsonStyle::of(text), file::top_level(path, text)?.owned());
    for key in [SHARED, EXTENDED] {
        let Some(written) = root.get_mut(key) else { continue };
        let Ok(mut list) = JsonSequence::array(written).map(JsonSequence::owned) else { continue };
        for item in &mut list.items {
            let Some(Seed { pair, .. }) = seed(&item.value, 0) else { continue };
            let Some(id) = renamed(&pair) else { continue };
            // The kind is left as it was written, or left out.
            let [old, new] = [&pair.component, &id].map(|id| {
                let mut component = json!({ "plugin": id.plugin, "skill": id.name });
                id.path.iter().for_each(|path| component["path"] = path.as_str().into());
                json!({ "component": component })
            });
            item.value = style.patch(&item.value, &old, &new, 2);
        }
        *written = list.to_string();
    }
    let after = file::encode(root.to_string(), decoded.encoding);
    Ok(Change { path: path.to_owned(), before: Some(before), after: Some(after) })
}

fn with_seed(path: &Path, text: &str, pair: &Pair, why: Option<&str>) -> Result<String, StoreError> {
    let mut seed =
        json!({ "native": { "name": pair.native, "class": pair.class }, "component": pair.component });
    if let Some(why) = why {
        seed["why"] = why.into();
    }

    let key = if python::component_flaws(&pair.component).is_empty() { SHARED } else { EXTENDED };
    let style = JsonStyle::of(text);
    let mut root = file::top_level(path, text)?.owned();
    let list = root.get(key).and_then(|list| JsonSequence::array(list).ok());
    let mut list = list.map_or_else(JsonSequence::empty_array, JsonSequence::owned);
    list.insert(list.items.len(), "", style.write(&seed, 2), &style, 1);
    match root.get_mut(key) {
        Some(text) => *text = list.to_string(),
        None => root.insert(root.items.len(), key, list.to_string(), &style, 0),
    }
    Ok(root.to_string())
}
