//! Frontmatter that is nothing but lines of `key: plain words`, as most is. It needs no parser.

use saphyr_parser::ScalarStyle;

use super::scalar;
use crate::model::{Fields, FrontmatterField};

const MOST_KEYS: usize = 16;
const LONGEST_KEY: usize = 64;

/// `None` for anything else. `source` starts on its file's second line.
pub fn fields(source: &str) -> Option<Fields> {
    let mut fields = Fields::default();
    for (line, text) in (2..).zip(source.split_terminator('\n')) {
        let (key, value) = text.split_once(':').filter(|_| fields.0.len() < MOST_KEYS)?;
        let value = value.strip_prefix(' ').filter(|value| is_plain(value))?;
        if !is_key(key) || fields.field(key).is_some() {
            return None;
        }
        let value = scalar::resolve(value, ScalarStyle::Plain, None);
        fields.0.push(FrontmatterField { key: key.to_owned(), value, line });
    }
    Some(fields)
}

fn is_key(key: &str) -> bool {
    key.len() <= LONGEST_KEY
        && key.starts_with(|c: char| c.is_ascii_lowercase())
        && key.bytes().all(|byte| byte.is_ascii_lowercase() || matches!(byte, b'-' | b'_'))
        && scalar::resolve(key, ScalarStyle::Plain, None).is_string()
}

fn is_plain(value: &str) -> bool {
    value.starts_with(|c: char| c.is_ascii_alphabetic())
        && !value.ends_with(' ')
        && value.bytes().all(|byte| matches!(byte, b' '..=b'~') && !matches!(byte, b':' | b'#' | b'\\'))
}

#[cfg(test)]
mod tests {
    use super::super::dialect::Dialect;
    use super::super::yaml;

    #[test]
    fn the_parser_agrees() {
        let keys = ["name", "a-b", "true", "null", "Null", "x y", "-", ""];
        let words =
            ["a", "b c", "true", "null", "e1", " ", "  ", "...", "---", "\n", "\r", "\t", ": ", " #", "é"];
        let (mut random, mut simple) = (fastrand::Rng::with_seed(11), 0);
        for _ in 0..20_000 {
            let mut source = String::new();
            for _ in 0..random.usize(..3) {
                let [key, first, last] =
                    [&keys[..], &words, &words].map(|all| all[random.usize(..all.len())]);
                let sign = random.bool().then(|| random.char(' '..='~'));
                source += &format!("{key}: {first}{}{last}\n", String::from_iter(sign));
            }
            let Some(fields) = super::fields(&source) else { continue };
            simple += usize::from(!source.is_empty());
            for reader in [Dialect::Installer, Dialect::Claude] {
                let parsed = yaml::by_parser(&source, reader).map(|it| (it.fields, it.objection));
                assert_eq!(parsed, Ok((fields.clone(), None)), "{source:?}");
            }
        }
        assert!(simple > 200, "{simple}");
    }
}
