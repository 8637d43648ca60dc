//! Claude Code's second try at frontmatter that is not YAML. Confirmed on 2.1.358.

use std::fmt::Write;

/// Quotes each one-line value that holds YAML punctuation, and turns indenting tabs into spaces.
pub fn requote(yaml: &str) -> String {
    let mut mended = String::with_capacity(yaml.len() + 16);
    for line in yaml.lines() {
        let _ = match key_and_value(line).filter(|(_, value)| needs_quotes(value)) {
            Some((key, value)) => {
                writeln!(mended, "{key}: \"{}\"", value.replace('\\', "\\\\").replace('"', "\\\""))
            }
            None => {
                let rest = line.trim_start_matches('\t');
                writeln!(mended, "{}{rest}", "  ".repeat(line.len() - rest.len()))
            }
        };
    }
    mended
}

fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_once(':')?;
    let plain_key = !key.is_empty() && key.chars().all(|c| c.is_ascii_alphabetic() || matches!(c, '_' | '-'));
    (plain_key && rest.starts_with([' ', '\t'])).then(|| (key, rest.trim_start()))
}

fn needs_quotes(value: &str) -> bool {
    let quoted = ['"', '\''].into_iter().any(|quote| value.starts_with(quote) && value.ends_with(quote));
    let punctuation = ['{', '}', '[', ']', '*', '&', '#', '!', '|', '>', '%', '@', '`'];
    !quoted && (value.contains(punctuation) || value.contains(": "))
}
