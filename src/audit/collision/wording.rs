//! How findings speak of the components on each side of a collision.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::rules::DESCRIPTION_OVERLAP;
use crate::bake;
use crate::host::claude::Claim;
use crate::host::{Level, Loaded};
use crate::model::{Class, Document, Facts, Finding, Marker, Rule, TextPrints};
use crate::rank;
use crate::sys::text;

/// How many sources tell a finding from its namesakes.
const LISTED: usize = 8;
/// What a sentence calls an extra folder that has no label.
pub const UNLABELLED: &str = "the `--extra` folder";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    SameFile,
    Identical,
    /// Once a copy, to judge by its description or most of its lines.
    Diverged,
    Unrelated,
}

impl Likeness {
    pub fn of(one: &Loaded, other: &Loaded) -> Likeness {
        if one.file.real == other.file.real {
            return Likeness::SameFile;
        }
        let (ours, theirs) = (bake::unbaked(&one.file.document), bake::unbaked(&other.file.document));
        // A ruling on one of a repository's two copies must not raise a finding about both.
        let differ_by_baking = one.component.is_some()
            && other.component.is_some()
            && ours.body() == theirs.body()
            && bake::comparable(&ours) == bake::comparable(&theirs);
        if differ_by_baking || one.file.document.text.lines().eq(other.file.document.text.lines()) {
            return if one.variant == other.variant { Likeness::Identical } else { Likeness::Diverged };
        }
        let lines = |text| FxHashSet::from_iter(str::lines(text).filter(|line| line.len() > 20));
        let (our_lines, their_lines) = (lines(&ours.text), lines(&theirs.text));
        let shared = our_lines.intersection(&their_lines).count();
        let is_mostly_shared = 2 * shared > our_lines.len().max(their_lines.len());
        let is_copy = is_mostly_shared || ours.description() == theirs.description();
        if is_copy { Likeness::Diverged } else { Likeness::Unrelated }
    }

    pub fn is_same(self) -> bool {
        matches!(self, Likeness::SameFile | Likeness::Identical)
    }
}

/// A finding at these components' files, whose rulings hold until an author changes one of the files.
/// The first of them is its winner, unless the caller names another.
pub fn finding(rule: &'static Rule, name: impl Into<String>, detail: String, sides: &[&Loaded]) -> Finding {
    let key = if *rule == DESCRIPTION_OVERLAP { "description" } else { "name" };
    let sources: Vec<&str> = sides.iter().take(LISTED).map(|side| side.origin.source.as_str()).collect();
    let finding = Finding::new(rule, name, facts(rule, sides), detail);
    let finding = finding.told_apart_by(sources.join(", ")).winner(placed(sides[0]));
    sides.iter().fold(finding, |finding, side| finding.at(&side.file.path, side.file.document.line_of(key)))
}

/// Only a repository's own components can be renamed: what is installed is never edited.
pub fn offering_rename(finding: Finding, side: &Loaded) -> Finding {
    if side.component.is_some() { finding.offering_rename(&side.file.path) } else { finding }
}

/// What each file says, whatever its line ends and whatever has been baked into it.
pub fn facts(rule: &Rule, sides: &[&Loaded]) -> Facts {
    let documents: Vec<_> = sides.iter().map(|side| Arc::clone(&side.file.document)).collect();
    // Only rivals make a group, on any part of which a ruling holds.
    let members = sides.iter().filter(|_| *rule == DESCRIPTION_OVERLAP);
    let names: Vec<String> = members.map(|side| side.short_name().to_owned()).collect();
    let compared = documents.clone();
    let prints = move || {
        let gists: Vec<String> = documents.iter().map(|document| gist(document)).collect();
        let released = RELEASED_FORMS.map(|form| digests(&documents, form).join(" "));
        TextPrints::new(&gists, released.into(), &names)
    };
    Facts::of_texts(move || digests(&compared, comparable), prints)
}

type TextForm = fn(&Document) -> String;

/// 0.1.0 hashed each file as it was saved, in whichever clone the ruling was made.
const RELEASED_FORMS: [TextForm; 4] = [
    |document| document.text.clone(),
    |document| document.text.replace("\r\n", "\n"),
    |document| bake::unbaked(document).text.clone(),
    |document| document.text.replace("\r\n", "\n").replace('\n', "\r\n"),
];

fn comparable(document: &Document) -> String {
    bake::comparable(&bake::unbaked(document))
}

fn gist(document: &Document) -> String {
    rank::gist(&comparable(document))
}

/// The file's digest in each form that a ruling may have been made on.
pub fn every_digest(document: &Document) -> Vec<String> {
    let forms = RELEASED_FORMS.into_iter().chain([comparable as TextForm, gist]);
    forms.map(|form| text::digest(form(document).as_bytes())).collect()
}

fn digests(documents: &[Arc<Document>], form: TextForm) -> Vec<String> {
    let mut digests: Vec<String> = documents.iter().map(|it| text::digest(form(it).as_bytes())).collect();
    digests.sort();
    digests
}

/// `name` as a finding's name. An agent may have a skill's name, and the two never meet.
pub fn subject(name: &str, side: &Loaded) -> String {
    if side.is_agent() { format!("{name} (agent)") } else { name.to_owned() }
}

/// `personal (PATH)`, for a finding's winner.
fn placed(side: &Loaded) -> String {
    format!("{} ({})", side.origin.level, text::slashed(&side.file.path))
}

/// ``the project skill `x` ``.
pub fn named(side: &Loaded) -> String {
    let (kind, name, origin) = (side.file.noun(), &side.name, &side.origin);
    match side.plugin {
        None if origin.is_unlabelled() => format!("the {kind} `{name}` in {UNLABELLED}"),
        None if !origin.is_loose() => format!("the {kind} `{name}` in `{}`", origin.source),
        _ => format!("the {} {kind} `{name}`", origin.level),
    }
}

/// Who holds a claim, as part of a sentence. Of a built-in it says where it was seen, never that it is there.
pub fn claimant(claim: Claim) -> String {
    let Some(surface) = claim.surface() else {
        return claim.component().map_or_else(|| "the built-in listed in --builtin-names".to_owned(), named);
    };
    let hidden = if surface.markers.contains(&Marker::Hidden) { "hidden " } else { "" };
    let slash = if surface.class == Class::BuiltinAgent { "" } else { "/" };
    let seen = surface.shown_version.map(|version| format!(" (seen in {version})")).unwrap_or_default();
    format!("the {hidden}{} `{slash}{}`{seen}", surface.class.noun(), surface.name)
}

/// Who holds a claim, as a finding's winner.
pub fn winner(claim: Claim) -> String {
    match (claim.component(), claim.surface()) {
        (Some(side), _) => placed(side),
        (None, Some(surface)) => format!("built-in ({})", surface.name),
        (None, None) => "built-in".to_owned(),
    }
}

/// What 0.1.0 called it, by its plugin's folder. Rulings are still filed under that.
pub fn former_name(side: &Loaded) -> String {
    let Some(id) = side.component.as_ref().filter(|_| side.origin.level != Level::Project) else {
        return side.name.clone();
    };
    let written = side.file.document.fields.text("name").filter(|_| side.is_agent());
    format!("{}:{}", id.plugin, written.as_ref().unwrap_or(&id.name))
}

/// As `text::list`, except that `12 more` counts as one of the eight parts.
pub fn listed<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    const MOST_LISTED: usize = 8;
    let items = Vec::from_iter(items);
    text::list_first(MOST_LISTED - usize::from(items.len() > MOST_LISTED), items)
}

pub fn quoted<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    listed(names.into_iter().map(|name| format!("`{}`", name.as_ref())))
}
