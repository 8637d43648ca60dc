//! What a changelog says of a release: one line for each skill, in the terms of the plugin's users.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use crate::bake::part::BakedPart;
use crate::bake::wording;
use crate::model::{Class, Kind, Row, markdown};
use crate::repo::Fleet;
use crate::sys::text;

const ADDED: &str = "now says how it relates to";
const UPDATED: &str = "updates what it says about";
const REMOVED: &str = "no longer mentions";
const RENAMED: &str = "renamed from";
const GONE: &str = "is no longer in the plugin";

/// A whole note, in these words or in those of 0.1.0, which had one for each part and built-in.
static NOTE: LazyLock<Regex> = LazyLock::new(|| {
    let (name, parts) = ("`[^`]+`", BakedPart::ALL.map(|part| part.to_string()).join("|"));
    let title = format!("the [a-z -]+ {name} [a-z]+");
    let clause =
        format!("(({ADDED}|{UPDATED}|{REMOVED}) {title}((,| and) {title})*|{RENAMED} {name}|{GONE})");
    let by_0_1_0 = format!("(add a|remove the|update the) ({parts}) for {title}");
    Regex::new(&format!(r"^{name}: ({clause}(; {clause})*|{by_0_1_0})\.$")).expect("the pattern is fixed")
});

/// Whether skillvet wrote all of this line, so that replacing it loses nobody's words.
pub fn is_note(line: &str) -> bool {
    NOTE.is_match(line)
}

type RowsByName<'a> = BTreeMap<(&'a str, Kind), Vec<&'a Row>>;

/// What has changed between two states of one plugin's rows. `fleet` goes with `after`.
pub fn notes(before: &[&Row], after: &[&Row], fleet: &Fleet) -> Vec<String> {
    let (mut was, is) = (by_name(before), by_name(after));
    let is_gone = |rows: &[&Row]| rows.iter().all(|row| fleet.component(&row.component).is_none());
    let mut clauses = BTreeMap::new();
    for (&key, rows) in &is {
        let was_it = |(name, old): &(&(&str, Kind), &Vec<&Row>)| {
            !is.contains_key(*name)
                && is_gone(old)
                && old.iter().any(|old| rows.iter().any(|new| is_carried(old, new)))
        };
        let former = if was.contains_key(&key) { None } else { was.iter().find(was_it).map(|(&it, _)| it) };
        let renamed = former.map(|(name, _)| format!("{RENAMED} {}", markdown::code(name)));
        let old = was.remove(&former.unwrap_or(key)).unwrap_or_default();
        clauses.insert(key, Vec::from_iter(renamed.into_iter().chain(changes(&old, rows))));
    }
    for (key, old) in was {
        let said = changes(&old, &[]);
        clauses.insert(key, if !said.is_empty() && is_gone(&old) { vec![GONE.to_owned()] } else { said });
    }
    clauses.retain(|_, said| !said.is_empty());
    clauses
        .iter()
        .map(|((name, _), said)| format!("{}: {}.", markdown::code(name), said.join("; ")))
        .collect()
}

fn by_name<'a>(rows: &[&'a Row]) -> RowsByName<'a> {
    let mut grouped = RowsByName::new();
    for &row in rows {
        grouped.entry((&row.component.name, row.component.kind)).or_default().push(row);
    }
    grouped
}

/// Whether `new` is `old` under another name. Skills that were ruled in one step share their reason, so
/// the description that was ruled on tells them apart. A rename may have put the new name into it.
fn is_carried(old: &Row, new: &Row) -> bool {
    let bare = |row: &Row| {
        let description = &row.ruled_on.as_ref()?.component.text;
        let mut names = [&old.component.name, &new.component.name];
        names.sort_by_key(|name| std::cmp::Reverse(name.len()));
        Some(description.replace(names[0], "").replace(names[1], "")).filter(|text| !text.is_empty())
    };
    (old.component.kind, &old.native.name) == (new.component.kind, &new.native.name)
        && match (bare(old), bare(new)) {
            (Some(old), Some(new)) => old == new,
            _ => (&old.reason, &old.evidence) == (&new.reason, &new.evidence),
        }
}

/// What a skill says about one built-in.
struct Mention<'a> {
    row: &'a Row,
    /// Each baked part, with its fingerprint.
    parts: BTreeSet<(BakedPart, &'a String)>,
}

fn mentions<'a>(rows: &[&'a Row]) -> BTreeMap<(&'a str, Class), Mention<'a>> {
    let mut mentions = BTreeMap::new();
    for &row in rows {
        for part in BakedPart::ALL {
            let Some(fingerprint) = part.fingerprint(row) else { continue };
            let mention = mentions.entry((row.native.name.as_str(), row.native.class));
            mention.or_insert(Mention { row, parts: BTreeSet::new() }).parts.insert((part, fingerprint));
        }
    }
    mentions
}

/// One clause for the built-ins that a skill has gained, one for those reworded and one for those lost.
fn changes(before: &[&Row], after: &[&Row]) -> Vec<String> {
    let (was, is) = (mentions(before), mentions(after));
    // The built-ins share one description phrase, so one that comes or goes rewords it for the others too.
    let has_same_built_ins = was.keys().eq(is.keys());
    let differs = |old: &Mention, new: &Mention| {
        let [old, new] = [old, new].map(|mention| {
            let parts = mention.parts.iter();
            Vec::from_iter(parts.map(|&(part, fingerprint)| {
                (part, (has_same_built_ins || part != BakedPart::Phrase).then(|| fingerprint.clone()))
            }))
        });
        old != new
    };
    let added = is.iter().filter(|(key, _)| !was.contains_key(*key));
    let updated = is.iter().filter(|(key, new)| was.get(*key).is_some_and(|old| differs(old, new)));
    let removed = was.iter().filter(|(key, _)| !is.contains_key(*key));
    let clause = |(lead, mentions): (&str, Vec<(_, &Mention)>)| {
        let titles = mentions.iter().map(|(_, mention)| wording::title(mention.row));
        (!mentions.is_empty()).then(|| format!("{lead} {}", text::list_first(usize::MAX, titles)))
    };
    let clauses = [(ADDED, added.collect()), (UPDATED, updated.collect()), (REMOVED, removed.collect())];
    clauses.into_iter().filter_map(clause).collect()
}
