//! The two config files. A repository's is untrusted, so it can name no program and no address.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::severities::Severities;
use crate::bake::{BakePolicy, SourcePattern, Templates};
use crate::model::{ScorerChoice, Threshold};
use crate::sys::{ReadError, limits, text_file};

pub const REPOSITORY_FILE: &str = ".skillvet.toml";

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RepositoryConfig {
    pub store: Option<String>,
    pub view: Option<String>,
    pub pairs: Option<String>,
    pub inventory: Option<String>,
    pub scorer: Option<ScorerChoice>,
    pub threshold: Option<Threshold>,
    #[serde(alias = "top-k")]
    pub top_k: Option<usize>,
    #[serde(alias = "fail-threshold")]
    pub fail_threshold: Option<Threshold>,
    #[serde(alias = "ignore-builtins")]
    pub ignore_builtins: Vec<String>,
    pub severity: Severities,
    pub overlap: Option<Threshold>,
    pub ignore: Vec<String>,
    pub bake: Option<BakePolicy>,
    pub source: Option<SourcePattern>,
    pub templates: Templates,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct UserConfig {
    pub scorer: Option<ScorerChoice>,
    pub threshold: Option<Threshold>,
    #[serde(alias = "top-k")]
    pub top_k: Option<usize>,
    pub claude: Option<PathBuf>,
    pub capture: Option<bool>,
    pub model: Option<PathBuf>,
    #[serde(alias = "docs-url")]
    pub docs_url: Option<String>,
    pub keys: toml::Table,
    pub theme: toml::Table,
}

/// The defaults where there is no such file.
pub fn read<T: DeserializeOwned + Default>(path: &Path) -> Result<T, ReadError> {
    let Some(file) = text_file::optional(text_file::read(path, limits::TEXT_BYTES))? else {
        return Ok(T::default());
    };
    let text = file.exact(path)?;
    toml::from_str(text).map_err(|error| {
        let before = error.span().map_or(0, |span| span.start);
        let line = 1 + text.bytes().take(before).filter(|&byte| byte == b'\n').count();
        let written = text.lines().nth(line - 1).unwrap_or_default().trim();
        let cause = format!("{} at line {line} (`{written:.80}`)", error.message().trim_end());
        ReadError::new(path, text_file::syntax_cause(text, "TOML settings", line, cause))
    })
}
