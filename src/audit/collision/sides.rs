//! How findings speak of the components on each side of a collision.

use std::borrow::Cow;

use crate::audit::collision::rules::DESCRIPTION_OVERLAP;
use crate::bake;
use crate::host::claude::drift;
use crate::host::loaded::InstalledComponent;
use crate::model::{Facts, Finding, Kind, Rule};
use crate::sys::text;

/// Past this many, a list ends in a count.
const LISTED: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    SameFile,
    Identical,
    /// Once a copy, to judge by its description or most of its lines.
    Diverged,
    Unrelated,
}

impl Likeness {
    pub fn of(one: &InstalledComponent, other: &InstalledComponent) -> Likeness {
        let (ours, theirs) = (&one.document, &other.document);
        if one.real == other.real {
            return Likeness::SameFile;
        }
        if ours.text.lines().eq(theirs.text.lines()) {
            // A skill is its whole folder, scripts and references too.
            let folders = one.real.parent().zip(other.real.parent()).filter(|_| one.kind == Kind::Skill);
            let files =
                folders.and_then(|(one, other)| drift::differing_files(one, other)).unwrap_or_default();
            let is_same = files.iter().all(|file| Some(file.as_os_str()) == one.real.file_name());
            return if is_same { Likeness::Identical } else { Likeness::Diverged };
        }
        let lines = |text| -> rustc_hash::FxHashSet<&str> {
            str::lines(text).filter(|line| line.len() > 20).collect()
        };
        let (our_lines, their_lines) = (lines(&ours.text), lines(&theirs.text));
        let is_mostly_shared =
            2 * our_lines.intersection(&their_lines).count() > our_lines.len().max(their_lines.len());
        if is_mostly_shared || ours.description() == theirs.description() {
            Likeness::Diverged
        } else {
            Likeness::Unrelated
        }
    }

    pub fn is_same(self) -> bool {
        matches!(self, Likeness::SameFile | Likeness::Identical)
    }
}

/// A finding at these components' files, whose rulings hold until an author changes one of the files.
pub fn finding(
    rule: &'static Rule,
    name: impl Into<String>,
    detail: String,
    sides: &[&InstalledComponent],
) -> Finding {
    let key = if *rule == DESCRIPTION_OVERLAP { "description" } else { "name" };
    let sources: Vec<&str> = sides.iter().take(LISTED).map(|side| side.origin.source.as_str()).collect();
    let finding = Finding::new(rule, name, facts(sides), detail).told_apart_by(sources.join(", "));
    sides.iter().fold(finding, |finding, side| finding.at(&side.path, side.document.line_of(key)))
}

/// What each file says, whatever its line ends and whatever has been baked into it.
fn facts(sides: &[&InstalledComponent]) -> Facts {
    let unbaked: Vec<_> = sides.iter().map(|side| bake::unbaked(&side.document)).collect();
    let digests = |texts: &[Cow<str>]| {
        let mut digests: Vec<String> = texts.iter().map(|text| text::digest(text.as_bytes())).collect();
        digests.sort();
        digests
    };
    // 0.1.0 hashed each file as it was saved, in whichever clone the ruling was made.
    let as_saved: Vec<Cow<str>> = sides.iter().map(|side| side.document.text.as_str().into()).collect();
    let with_lf: Vec<Cow<str>> = as_saved.iter().map(|text| text.replace("\r\n", "\n").into()).collect();
    let with_crlf = with_lf.iter().map(|text| text.replace('\n', "\r\n").into()).collect();
    let before_baking = unbaked.iter().map(|document| document.text.as_str().into()).collect();
    let mut forms = vec![as_saved, with_lf, before_baking, with_crlf];
    // For most files the first three are one text.
    forms.dedup();

    let comparable: Vec<Cow<str>> =
        unbaked.iter().map(|document| bake::comparable(document).into()).collect();
    forms.iter().fold(Facts::of(digests(&comparable)), |facts, texts| facts.beside(digests(texts).join(" ")))
}

/// `name` as a finding's name. An agent may have a skill's name, and the two never meet.
pub fn subject(name: &str, side: &InstalledComponent) -> String {
    if side.is_agent() { format!("{name} (agent)") } else { name.to_owned() }
}

/// `personal (PATH)`, for a finding's winner.
pub fn placed(side: &InstalledComponent) -> String {
    format!("{} ({})", side.origin.level, text::slashed(&side.path))
}

/// ``the project skill `x` ``.
pub fn named(side: &InstalledComponent) -> String {
    match side.plugin {
        None if !side.origin.is_loose() => {
            format!("the {} `{}` in `{}`", side.kind, side.name, side.origin.source)
        }
        _ => format!("the {} {} `{}`", side.origin.level, side.kind, side.name),
    }
}

/// `a, b and c`, or `a, b, ... and 12 more`.
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    if items.len() > LISTED {
        let more = items.split_off(LISTED - 1).len();
        items.push(format!("{more} more"));
    }
    match items.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
        None => String::new(),
    }
}

pub fn quoted<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    listed(names.into_iter().map(|name| format!("`{name}`")))
}

/// `sentence` with a capital at its start.
pub fn opening(sentence: &str) -> String {
    let mut chars = sentence.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}
