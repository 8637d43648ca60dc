//! What can go wrong in reading a file. Every audit reports these.

use std::path::Path;

use crate::model::{Facts, Finding, Rule, Severity, shell};
use crate::sys::link::TextLink;
use crate::sys::{ReadError, conflict, text};

pub const ALL: &[&Rule] = &[
    &UNREADABLE_FILE,
    &OUTSIDE_REPOSITORY,
    &LINK_AS_TEXT,
    &FILE_ENCODING,
    &CONFLICT_MARKERS,
    &NO_COMPONENTS,
];

pub const UNREADABLE_FILE: Rule = Rule {
    id: "unreadable-file",
    severity: Severity::Warning,
    summary: "A file or folder could not be read",
    cause: "It lacks permission, is not a regular file, is past a size limit, has a name that is not UTF-8, or is a manifest that does not parse. What it holds is missing from every count.",
    fix: "Repair it, or add it to `ignore` in .skillvet.toml.",
    ..Rule::ACCEPTABLE
};

pub const OUTSIDE_REPOSITORY: Rule = Rule {
    id: "outside-repository",
    severity: Severity::Warning,
    summary: "A link or manifest path leads out of the repository",
    cause: "Nobody who clones the repository gets that file, and skillvet never writes through such a path.",
    fix: "Copy the files into the repository.",
    ..Rule::ACCEPTABLE
};

pub const LINK_AS_TEXT: Rule = Rule {
    id: "link-as-text",
    severity: Severity::Warning,
    summary: "A link was checked out as a plain text file",
    cause: "With `core.symlinks=false`, the default of Git for Windows, git writes a link as a file that holds its target's path. Neither Claude Code nor the installer follows that.",
    fix: "Put a real link in its place, or clone again with `git clone -c core.symlinks=true`. On Windows, links need Developer Mode.",
    confirmed_on: Some("Claude Code 2.1.358"),
    ..Rule::ACCEPTABLE
};

pub const FILE_ENCODING: Rule = Rule {
    id: "file-encoding",
    severity: Severity::Warning,
    summary: "A component is not saved as UTF-8 with LF or CRLF line ends",
    cause: "Claude Code reads components as UTF-8, so it shows garbage for other text. skillvet reads UTF-16 as the author meant it.",
    fix: "Save the file as UTF-8, with LF or CRLF line ends.",
    confirmed_on: Some("Claude Code 2.1.358"),
    ..Rule::ACCEPTABLE
};

pub const CONFLICT_MARKERS: Rule = Rule {
    id: "conflict-markers",
    severity: Severity::Error,
    summary: "A component or the view holds merge-conflict markers",
    cause: "A merge, rebase or stash was committed unfinished. Markers in a code block are taken for an example where the file speaks of conflicts.",
    fix: "Keep the side that you mean, and delete the marker lines.",
    ..Rule::ACCEPTABLE
};

pub const NO_COMPONENTS: Rule = Rule {
    id: "no-components",
    severity: Severity::Warning,
    summary: "No skill, agent or command was found",
    cause: "An audit of nothing passes, and proves nothing. Components are looked for in `plugins/`, `skills/`, `agents/`, `commands/`, `.claude/` and wherever the manifests point.",
    fix: "Check `--repo`, and `ignore` in .skillvet.toml.",
    ..Rule::ACCEPTABLE
};

/// The finding for a file that could not be read, named by `path`.
pub fn unreadable(path: &Path, error: &ReadError) -> Finding {
    let detail = format!("{}. Whatever it holds is missing from this run.", error.cause);
    Finding::new(&UNREADABLE_FILE, text::slashed(path), error.cause.facts(), detail).at(path, error.line())
}

/// The finding for the file at `path`, if its `text` holds merge-conflict markers.
pub fn conflict_markers(name: impl FnOnce() -> String, path: &Path, text: &str) -> Option<Finding> {
    let found = conflict::find(text)?;
    let detail = "It holds merge-conflict markers, so its readers get both sides of an unfinished merge.";
    Some(Finding::new(&CONFLICT_MARKERS, name(), Facts::of([found.text]), detail).at(path, found.line))
}

/// One finding for them all, as one checkout made them.
pub fn links_as_text(links: &[TextLink]) -> Option<Finding> {
    const MOST_COMMANDS: usize = 5;
    let paths: Vec<String> = links.iter().map(|link| text::slashed(&link.path)).collect();
    let (name, are) = match &paths[..] {
        [] => return None,
        [only] => (only.as_str(), "is a link that was checked out as a plain text file"),
        _ => ("links", "are links that were checked out as plain text files"),
    };
    let detail = format!(
        "{} {are}, as git does with `core.symlinks=false`. Nothing is loaded from where such a link led.",
        text::quoted(&paths)
    );
    let command = match links.len() {
        ..=MOST_COMMANDS => format!("Run `{}`.", shell::relink(links)),
        _ => "Clone again with `git clone -c core.symlinks=true`.".to_owned(),
    };
    let fix = format!("{command} On Windows, links need Developer Mode and `core.symlinks=true`.");
    let finding = Finding::new(&LINK_AS_TEXT, name, Facts::of(&paths), detail).fix(fix);
    Some(links.iter().fold(finding, |finding, link| finding.at(&link.path, None)))
}
