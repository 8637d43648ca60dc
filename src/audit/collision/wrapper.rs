//! Tells a component that is only the way in to another. Either serves the request, so they do not compete.

use crate::bake;
use crate::host::Loaded;
use crate::model::Kind;
use crate::sys::text;

/// A skill whose body has at most this many bytes can do little but hand over.
const THIN: usize = 600;

/// Whether `outer` runs `inner`: a command or a thin skill that names it, or a command that is named for it.
pub fn wraps(outer: &Loaded, inner: &Loaded) -> bool {
    let document = &outer.file.document;
    let is_command_for_skill = (outer.file.kind, inner.file.kind) == (Kind::Command, Kind::Skill);
    let name = inner.short_name();
    let is_named_for = || parts(outer.short_name()).all(|part| parts(name).any(|other| other == part));
    if is_command_for_skill && outer.shares_home_with(inner) && is_named_for() {
        return true;
    }
    if !text::holds(document.body(), name) {
        return false;
    }
    let unbaked = bake::unbaked(document);
    (is_command_for_skill || unbaked.body().len() <= THIN) && names(unbaked.body(), name)
}

fn parts(name: &str) -> impl Iterator<Item = &str> {
    name.split(['-', '_', ':'])
}

/// A name of one plain word counts only where it is marked as a name.
fn names(body: &str, name: &str) -> bool {
    let is_inside = |letter: char| letter.is_alphanumeric() || ['-', '_'].contains(&letter);
    body.match_indices(name).any(|(at, _)| {
        let (before, after) = (&body[..at], &body[at + name.len()..]);
        let is_marked =
            name.contains('-') || before.ends_with(['`', '/', ':']) || after.starts_with(" skill");
        is_marked && !before.ends_with(is_inside) && !after.starts_with(is_inside)
    })
}
