//! Signs in a repository that what a channel misses was never meant for it.

use std::path::Path;

use crate::audit::distribution::Delivery;
use crate::host::installer;
use crate::sys::text;

/// A folder with such a name holds something to learn from or to finish, and nothing to install.
#[rustfmt::skip]
const UNRELEASED: [&str; 12] = [
    "example", "examples", "sample", "samples", "demo", "template", "templates", "draft", "drafts", "wip",
    "deprecated", "legacy",
];
/// The agent folders in which people keep skills for work on the repository itself.
const WORKING_FOLDERS: [&str; 2] = [".claude", ".agents"];

/// Whether a folder above the skill is called `example-plugin`, `_template` or the like.
pub fn is_unreleased(skill: &Delivery) -> bool {
    skill.folder().parent().into_iter().flatten().any(|name| {
        let name = name.to_string_lossy().to_lowercase();
        let words = name
            .split(['-', '_'])
            .filter(|word| !["", "plugin", "plugins", "skill", "skills"].contains(word));
        matches!(words.collect::<Vec<_>>()[..], [word] if UNRELEASED.contains(&word))
    })
}

/// Whether the skill is in the folder of one other agent, such as `.kiro/skills`.
pub fn is_for_another_agent(skill: &Delivery) -> bool {
    installer::agent_folder(&skill.path)
        .is_some_and(|folder| !WORKING_FOLDERS.iter().any(|own| folder.starts_with(own)))
}

/// Whether `parent` sends the model to most of `children` by their paths. They then arrive as its files.
pub fn routes_to(parent: &Delivery, children: &[&Delivery]) -> bool {
    // A file in skills/ itself is an index, and what it lists are skills in their own right.
    let Some(document) = parent.document.as_ref().filter(|_| !parent.folder().ends_with("skills")) else {
        return false;
    };
    let (body, own) = (document.body(), text::file_name(parent.folder()));
    let is_named = |child: &&&Delivery| {
        let path = text::slashed(child.folder().strip_prefix(parent.folder()).unwrap_or(Path::new("")));
        let is_name_part = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
        body.match_indices(&path).any(|(at, _)| {
            let (before, after) = (&body[..at], &body[at + path.len()..]);
            let is_whole = !before.ends_with(is_name_part) && !after.starts_with(is_name_part);
            let is_below = before
                .strip_suffix('/')
                .is_some_and(|above| above.ends_with('.') || (!own.is_empty() && above.ends_with(&own)));
            is_whole && (is_below || after.starts_with('/') || path.contains('/'))
        })
    };
    2 * children.iter().filter(is_named).count() > children.len()
}
