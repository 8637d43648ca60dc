//! The user's own editor.

use std::fmt::Display;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use color_eyre::Result;
use color_eyre::eyre::{WrapErr, eyre};

use crate::sys::process::{self, Group};
use crate::sys::{limits, text_file};

const FALLBACK: &str = if cfg!(windows) { "notepad" } else { "vi" };

/// The exit code of a shell that finds no such command.
const NOT_FOUND: i32 = 127;

/// Editors that are known to take `+LINE` before the file.
const TAKE_A_LINE: &[&str] = &["vi", "vim", "nvim", "nano", "emacs", "emacsclient", "micro", "kak", "hx"];

pub fn edit_file(path: &Path, line: Option<usize>) -> Result<()> {
    let set = |name| env::var(name).ok().filter(|value| !value.trim().is_empty());
    let editor = set("VISUAL").or_else(|| set("EDITOR")).unwrap_or_else(|| FALLBACK.to_owned());
    let is_a_file = Path::new(&editor).is_file();
    let words = if is_a_file { vec![editor.clone()] } else { shlex::split(&editor).unwrap_or_default() };
    let program = words.first().ok_or_else(|| eyre!("`{editor}` is not a command; check $EDITOR"))?;
    let unstartable =
        |cause: &dyn Display| eyre!("could not start `{program}` ({cause}); set $EDITOR to your editor");

    // As for git, a shell expands `~` and variables in the value. The editor then takes the shell's
    // place, which would otherwise die of a Ctrl-C that is meant for the editor.
    let mut command = if cfg!(unix) && !is_a_file {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", &format!("exec /usr/bin/env {editor} \"$@\""), program]);
        shell
    } else {
        let found = process::find(Path::new(program)).ok_or_else(|| unstartable(&"it is not on PATH"))?;
        let mut direct = Command::new(found);
        direct.args(&words[1..]);
        direct
    };
    let takes_a_line = TAKE_A_LINE.iter().any(|known| Path::new(program).ends_with(known));
    let jump = line.filter(|_| takes_a_line).map(|line| format!("+{line}"));
    command.args(jump).arg(path).envs(process::search_path().map(|path| ("PATH", path)));
    let (mut child, _watched) =
        process::start(&mut command, Group::Foreground).map_err(|cause| unstartable(&cause))?;
    match child.wait()? {
        status if status.success() => Ok(()),
        status if status.code() == Some(NOT_FOUND) => Err(unstartable(&"the shell did not find it")),
        status => Err(eyre!("`{program}` ended with {status}")),
    }
}

pub fn edit_text(text: &str) -> Result<String> {
    let file = tempfile::Builder::new().prefix("skillvet-").suffix(".md").tempfile();
    let path = file.wrap_err("could not make a file for the editor")?.into_temp_path();
    fs::write(&path, format!("{text}\n")).wrap_err("could not write the file for the editor")?;
    edit_file(&path, None)?;
    Ok(text_file::read(&path, limits::TEXT_BYTES)?.text.trim_end().to_owned())
}
