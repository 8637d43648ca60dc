//! The user's own editor.

use std::fmt::Display;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use color_eyre::Result;
use color_eyre::eyre::{WrapErr, eyre};

use super::platform::Platform;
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
    let words = if is_a_file {
        vec![editor.clone()]
    } else {
        words(&editor, Platform::HERE, |it| process::find(Path::new(it)).is_some())
    };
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
        // On Windows this knows PATHEXT, as `Command` does not, and so finds `code` in `code.cmd`.
        let found = process::find(Path::new(program)).ok_or_else(|| unstartable(&"it is not on PATH"))?;
        let mut direct = Command::new(found);
        direct.args(&words[1..]);
        direct
    };
    let jump = line.filter(|_| takes_a_line(program)).map(|line| format!("+{line}"));
    command.args(jump).arg(path).envs(process::search_path().map(|path| ("PATH", path)));
    let (mut child, _watched) =
        process::start(&mut command, Group::Foreground).map_err(|cause| unstartable(&cause))?;
    match child.wait()? {
        status if status.success() => Ok(()),
        status if status.code() == Some(NOT_FOUND) => Err(unstartable(&"the shell did not find it")),
        status => Err(eyre!("`{program}` ended with {status}")),
    }
}

/// The program and the arguments in the value of `$EDITOR`.
fn words(editor: &str, platform: Platform, is_program: impl Fn(&str) -> bool) -> Vec<String> {
    if platform == Platform::Unix {
        return shlex::split(editor).unwrap_or_default();
    }
    let mut words = windows_words(editor);
    // As for Windows itself, a path with spaces needs no quotes.
    if let Some(last) = (0..words.len()).find(|&last| is_program(&words[..=last].join(" "))) {
        words[last] = words[..=last].join(" ");
        words.drain(..last);
    }
    words
}

/// A backslash is part of a path. A single quote, which git's users write, quotes only from the
/// start of a word, as a folder's name may hold one.
fn windows_words(line: &str) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    for c in line.chars() {
        match quote {
            Some(open) if c == open => quote = None,
            None if c == '"' || (c == '\'' && word.is_none()) => {
                quote = Some(c);
                word.get_or_insert_default();
            }
            None if c.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.into_iter().chain(word).collect()
}

fn takes_a_line(program: &str) -> bool {
    let name = program.rsplit(['/', '\\']).next().unwrap_or_default().to_ascii_lowercase();
    TAKE_A_LINE.contains(&name.strip_suffix(".exe").unwrap_or(&name))
}

pub fn edit_text(text: &str) -> Result<String> {
    let file = tempfile::Builder::new().prefix("skillvet-").suffix(".md").tempfile();
    let path = file.wrap_err("could not make a file for the editor")?.into_temp_path();
    fs::write(&path, format!("{text}\n")).wrap_err("could not write the file for the editor")?;
    edit_file(&path, None)?;
    Ok(text_file::read(&path, limits::TEXT_BYTES)?.text.trim_end().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_windows_a_path_keeps_its_backslashes_and_its_spaces() {
        const SPACED: &str = r"C:\Program Files\Ed\ed.exe";
        let cases: [(&str, &[&str]); 8] = [
            ("code --wait", &["code", "--wait"]),
            (r"C:\tools\ed.exe  -n", &[r"C:\tools\ed.exe", "-n"]),
            (r"\\server\O'Neil\ed.exe -n", &[r"\\server\O'Neil\ed.exe", "-n"]),
            (r"C:\Program Files\Ed\ed.exe -a -b", &[SPACED, "-a", "-b"]),
            (r#""C:\Program Files\Ed\ed.exe" --in="D:\my notes""#, &[SPACED, r"--in=D:\my notes"]),
            (r"'C:\Program Files\Ed\ed.exe' -n", &[SPACED, "-n"]),
            (r#"code -a """#, &["code", "-a", ""]),
            ("missing -n", &["missing", "-n"]),
        ];
        for (editor, meant) in cases {
            assert_eq!(words(editor, Platform::Windows, |it| ["code", SPACED].contains(&it)), meant);
        }
        assert_eq!(words(r"my\ ed -n", Platform::Unix, |_| false), ["my ed", "-n"]);
    }

    #[test]
    fn an_editor_is_known_by_its_name_on_either_system() {
        assert_eq!(
            ["/bin/vim", r"C:\Vim\VIM.exe", "code", "gvim.exe"].map(takes_a_line),
            [true, true, false, false]
        );
    }
}
