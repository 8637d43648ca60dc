//! Copies that were put aside under another name, and that Claude Code loads all the same.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::rules;
use super::wording::{self, Likeness};
use crate::host::{Level, LoadStatus, Loaded, Loadout};
use crate::model::{Acceptance, Finding, Kind, shell};
use crate::repo::manifest;
use crate::sys::text;

#[rustfmt::skip]
const MARKS: [&str; 14] = [
    "archive", "archived", "backup", "bak", "bkp", "copy", "disabled", "old", "orig", "original", "prev", "previous",
    "save", "saved",
];

pub struct Backup<'a> {
    pub copy: &'a Loaded,
    /// What it is a copy of, if that is still there.
    original: Option<&'a Loaded>,
}

pub fn find(loadout: &Loadout) -> Vec<Backup<'_>> {
    let is_own = |one: &&Loaded| {
        !one.file.is_workflow()
            && matches!(one.origin.level, Level::Personal | Level::Project)
            && matches!(one.status, LoadStatus::Loaded | LoadStatus::LostTo(_))
    };
    let own = || loadout.components.iter().filter(is_own);
    let by_place: FxHashMap<_, &Loaded> =
        own().map(|one| ((one.file.kind, words(&place_name(one))), one)).collect();
    let backup = |copy: &'_ Loaded| {
        let meant = unmarked(&place_name(copy))?;
        let original = by_place.get(&(copy.file.kind, meant.clone())).copied();
        // `db-backup` beside `db` is a skill of its own, unless it still has the other's name or text.
        let has_its_name = copy.file.document.fields.text("name").is_some_and(|name| words(&name) == meant);
        let is_copy =
            has_its_name || original.is_some_and(|it| Likeness::of(it, copy) != Likeness::Unrelated);
        is_copy.then_some(original)
    };
    own().filter_map(|copy| Some(Backup { copy, original: backup(copy)? })).collect()
}

/// Puts back each finding that a backup `explained` and that has a ruling, in place of the backup's own.
pub fn keep_rulings(explained: &[Finding], findings: &mut [Finding], rulings: &[&Acceptance]) {
    let is_ruled = |one: &&Finding| rulings.iter().any(|it| it.rule == one.rule.id && it.name == one.name);
    for ruled in explained.iter().filter(is_ruled) {
        let is_its_backup = |one: &&mut Finding| {
            *one.rule == rules::STALE_BACKUP && ruled.places.iter().any(|it| it.path == one.places[0].path)
        };
        findings.iter_mut().filter(is_its_backup).take(1).for_each(|backup| *backup = ruled.clone());
    }
}

/// A skill's folder, or another component's file.
fn whole(one: &Loaded) -> &Path {
    one.file.path.parent().filter(|_| one.file.kind == Kind::Skill).unwrap_or(&one.file.path)
}

fn place_name(one: &Loaded) -> String {
    text::file_name(whole(one)).trim_end_matches(".md").to_owned()
}

fn words(name: &str) -> Vec<String> {
    let spaced = name.to_lowercase().replace('~', " bak");
    spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// The words of a name without the marks and the date around them. `None` if it has no mark.
fn unmarked(name: &str) -> Option<Vec<String>> {
    let is_mark = |word: &String| MARKS.contains(&word.trim_end_matches(|c: char| c.is_ascii_digit()));
    let is_added = |word: &String| is_mark(word) || word.starts_with(|c: char| c.is_ascii_digit());
    let all = words(name);
    let end = all.iter().rposition(|word| !is_added(word))? + 1;
    let start = if end < all.len() { 0 } else { all.iter().position(|word| !is_mark(word))? };
    (start > 0 || all[end..].iter().any(is_mark)).then(|| all[start..end].to_vec())
}

impl Backup<'_> {
    pub fn finding(&self) -> Finding {
        let Backup { copy, original } = *self;
        let (name, noun) = (place_name(copy), copy.file.noun());
        let outcome = match original {
            Some(original)
                if matches!(original.status, LoadStatus::LostTo(_)) && copy.status == LoadStatus::Loaded =>
            {
                format!("loads it in place of {}", text::slashed(&original.file.path))
            }
            Some(_) if copy.status != LoadStatus::Loaded => {
                format!("reads it as a second {noun} `{}`", copy.name)
            }
            Some(original) => {
                format!("offers it to the model beside `{}`, which it may pick instead", original.name)
            }
            None => "still offers it to the model".to_owned(),
        };
        let detail = format!("`{name}` looks like a {noun} that was put aside, but Claude Code {outcome}.");
        // Beside the folder of its kind, where nothing is read.
        let own_folder =
            copy.file.path.ancestors().find(|above| above.ends_with(manifest::folder_of(copy.file.kind)));
        let aside = own_folder.unwrap_or(whole(copy)).with_file_name("set-aside");
        let [from, to] = [whole(copy), &aside].map(|path| shell::word(&text::slashed(path)));
        let sides: Vec<&Loaded> = [copy].into_iter().chain(original).collect();
        let finding = wording::finding(&rules::STALE_BACKUP, wording::subject(&name, copy), detail, &sides);
        Finding {
            winner: None,
            ..finding.fix(format!("Move it out: `mkdir -p {to} && mv -n -- {from} {to}/`."))
        }
    }

    /// Whether another finding is only about this copy and its original.
    pub fn explains(&self, finding: &Finding) -> bool {
        let sides = || [self.copy].into_iter().chain(self.original);
        finding.places.len() > 1
            && finding.places.iter().all(|place| sides().any(|side| side.file.path == place.path))
    }
}
