//! Claude Code's second try at frontmatter that is not YAML. Confirmed on 2.1.358.

use std::fmt::Write;

use super::dialect::Dialect;
use super::yaml;

/// Quotes each one-line value that holds YAML punctuation, and turns indenting tabs into spaces.
///
/// With CRLF line ends it is more careful, and quotes nothing if one such value could be YAML syntax.
pub fn requote(source: &str) -> String {
    let suspect = |line| key_and_value(line).filter(|(_, value)| needs_quotes(value));
    let holds_back = source.contains("\r\n")
        && source.lines().filter_map(suspect).any(|(_, value)| looks_like_syntax(value));
    let mut mended = String::with_capacity(source.len() + 16);
    for line in source.lines() {
        let _ = match suspect(line).filter(|_| !holds_back) {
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
    let between = |open, close| value.starts_with(open) && value.ends_with(close);
    let is_quoted_then_comment = value.starts_with(['"', '\'']) && value.contains(" #");
    let is_sound =
        || (between('[', ']') || is_quoted_then_comment) && yaml::parse(value, Dialect::Claude).is_ok();
    let punctuation = ['{', '}', '[', ']', '*', '&', '#', '!', '|', '>', '%', '@', '`'];
    !between('"', '"')
        && !between('\'', '\'')
        && (value.contains(punctuation) || value.contains(": "))
        && !is_sound()
}

fn looks_like_syntax(value: &str) -> bool {
    let first_word = value.split(' ').next().unwrap_or_default();
    let is_alias = first_word.strip_prefix('*').is_some_and(|name| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'))
    });
    is_alias
        || value.starts_with(['"', '\'', '&', '!', '|', '>'])
        || value.contains(" #")
        || (value.starts_with('[') && !value.ends_with(']'))
}
