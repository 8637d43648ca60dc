//! Commands that we print. A name in one comes from an audited file, and has to stay a name when pasted.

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
