//! The one TOML reader.

use std::path::Path;

use serde::de::DeserializeOwned;

use super::limits;
use super::text::line_at;
use super::text_file::{self, ReadError};

/// The defaults where there is no such file.
pub fn read<T: DeserializeOwned + Default>(path: &Path) -> Result<T, ReadError> {
    let Some(file) = text_file::optional(text_file::read(path, limits::TEXT_BYTES))? else {
        return Ok(T::default());
    };
    let text = file.exact(path)?;
    toml::from_str(text).map_err(|error| {
        let line = line_at(text, error.span().map_or(0, |span| span.start));
        let written = text.lines().nth(line - 1).unwrap_or_default().trim();
        let cause = format!("{} at line {line} (`{written:.80}`)", error.message().trim_end());
        ReadError::new(path, text_file::syntax_cause(text, "TOML settings", line, cause))
    })
}
