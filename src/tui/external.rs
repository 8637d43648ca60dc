//! The user's own editor.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use color_eyre::Result;
use color_eyre::eyre::{WrapErr, ensure, eyre};

use crate::fleet::{limits, text_file};

const FALLBACK: &str = if cfg!(windows) { "notepad" } else { "vi" };

/// Editors that are known to take `+LINE` before the file.
const TAKE_A_LINE: &[&str] = &["vi", "vim", "nvim", "nano", "emacs", "emacsclient", "micro", "kak", "hx"];

pub fn edit_file(path: &Path, line: Option<usize>) -> Result<()> {
    let set = |name| env::var(name).ok().filter(|value| !value.trim().is_empty());
    let editor = set("VISUAL").or_else(|| set("EDITOR")).unwrap_or_else(|| FALLBACK.to_owned());
    let words =
        if Path::new(&editor).is_file() { Ok(vec![editor.clone()]) } else { shell_words::split(&editor) };
    let words = words.unwrap_or_default();
    let (program, arguments) =
        words.split_first().ok_or_else(|| eyre!("`{editor}` is not a command; check $EDITOR"))?;

    let takes_a_line = TAKE_A_LINE.iter().any(|known| Path::new(program).ends_with(known));
    let jump = line.filter(|_| takes_a_line).map(|line| format!("+{line}"));
    let status = (Command::new(program).args(arguments).args(jump).arg(path).status())
        .map_err(|cause| eyre!("could not start `{program}` ({cause}); set $EDITOR to your editor"))?;
    ensure!(status.success(), "`{program}` ended with {status}");
    Ok(())
}

pub fn edit_text(text: &str) -> Result<String> {
    let file = tempfile::Builder::new().prefix("skillvet-").suffix(".md").tempfile();
    let path = file.wrap_err("could not make a file for the editor")?.into_temp_path();
    fs::write(&path, format!("{text}\n")).wrap_err("could not write the file for the editor")?;
    edit_file(&path, None)?;
    Ok(text_file::read(&path, limits::TEXT_BYTES)?.text.trim_end().to_owned())
}
