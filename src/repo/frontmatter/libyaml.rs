//! Frontmatter through libyaml, and within our limits.

use std::sync::LazyLock;

use regex::Regex;
use serde::de::DeserializeOwned;

use super::dialect::Dialect;
use super::yaml;
use crate::model::Flaw;
use crate::sys::limits;

/// So few cannot make a block more than twenty times as large.
const FEW_ALIASES: usize = 8;

/// Parses a block that starts on its file's second line.
pub fn parse<T: DeserializeOwned>(source: &str) -> Result<T, Flaw> {
    static ANCHOR: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"&[\w-]").expect("the pattern is fixed"));
    // libyaml has no limit on what aliases grow to, and takes quadratic time over nested brackets.
    let may_swell = source.matches('*').count() > FEW_ALIASES && ANCHOR.is_match(source);
    let may_nest = source.matches(['[', '{']).count() > limits::YAML_DEPTH.pow(2);
    if source.len() > limits::FRONTMATTER_BYTES || may_swell || may_nest {
        yaml::parse(source, Dialect::Claude)?;
    }
    yaml_serde::from_str(source).map_err(|error| {
        let (line, column) = error.location().map_or((1, 1), |at| (at.line(), at.column()));
        let said = error.to_string();
        let cause = said.split(" at line ").next().unwrap_or_default().to_owned();
        Flaw::Yaml { line: line + 1, column, cause }
    })
}
