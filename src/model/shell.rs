//! Commands that we print. A name in one comes from an audited file, and has to stay a name when pasted.

use std::path::Path;

use super::{Kind, SKILL_FILE};
use crate::sys::link::TextLink;
use crate::sys::text;

/// `text` as one word of a POSIX shell.
pub fn word(text: &str) -> String {
    let quoted = shlex::Quoter::new().allow_nul(true).quote(text);
    quoted.expect("only a NUL is refused, and that is allowed").into_owned()
}

/// `COMMAND OPERAND FLAGS`. An operand that looks like a flag goes last, after `--`.
pub fn command(command: &str, operand: &str, flags: &[&str]) -> String {
    let quoted = word(operand);
    match operand.starts_with('-') {
        true => [&[command], flags, &["--", &quoted]].concat().join(" "),
        false => [&[command, &quoted], flags].concat().join(" "),
    }
}

/// `--flag VALUE`, with `=` between them where the value looks like a flag itself.
pub fn option(flag: &str, value: &str) -> String {
    format!("{flag}{}{}", if value.starts_with('-') { '=' } else { ' ' }, word(value))
}

/// The command that puts a real link in the place of each of these files.
pub fn relink<'a>(links: impl IntoIterator<Item = &'a TextLink>) -> String {
    let one = |TextLink { path, target }: &TextLink| {
        format!("ln -sf -- {} {}", word(target), word(&text::slashed(path)))
    };
    links.into_iter().map(one).collect::<Vec<_>>().join(" && ")
}

/// Stands for the name that a person has yet to choose. No component may be called so.
pub const NEW_NAME: &str = "NEW-NAME";

/// The command that renames `old`, which is an id or a path.
pub fn rename(old: &str, new: &str, kind: Kind) -> String {
    let kind =
        if kind != Kind::Skill && old.contains(':') { format!("--kind {kind} ") } else { String::new() };
    let end_of_flags = if [old, new].iter().any(|name| name.starts_with('-')) { "-- " } else { "" };
    format!("skillvet rename {kind}{end_of_flags}{} {}", word(old), word(new))
}

/// The command that renames the component in `file`. A path fits one component, in a plugin or not.
pub fn rename_file(file: &Path) -> String {
    let folder = file.parent().filter(|folder| file.ends_with(SKILL_FILE) && folder.file_name().is_some());
    rename(&text::slashed(folder.unwrap_or(file)), NEW_NAME, Kind::Skill)
}
