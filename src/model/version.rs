//! A version of three numbers, which is all that Claude Code and skillvet use.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A version of Claude Code or of skillvet, such as `2.1.358`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct Version([u64; 3]);

#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not a version; write three numbers, as in 2.1.358")]
pub struct NotAVersion(String);

impl Version {
    pub fn of_skillvet() -> Version {
        Version::find(env!("CARGO_PKG_VERSION")).expect("Cargo demands three numbers")
    }

    /// The first version written anywhere in `text`.
    pub fn find(text: &str) -> Option<Version> {
        text.split(|c: char| !c.is_ascii_digit() && c != '.').find_map(|run| {
            let numbers: Vec<Option<u64>> = run.split('.').map(|part| part.parse().ok()).collect();
            numbers.windows(3).find_map(|n| Some(Version([n[0]?, n[1]?, n[2]?])))
        })
    }
}

impl FromStr for Version {
    type Err = NotAVersion;

    fn from_str(text: &str) -> Result<Version, NotAVersion> {
        let bare = text.trim().trim_start_matches('v');
        let only_three_numbers =
            bare.split('.').count() == 3 && bare.chars().all(|c| c.is_ascii_digit() || c == '.');
        Version::find(bare).filter(|_| only_three_numbers).ok_or_else(|| NotAVersion(text.to_owned()))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.0;
        write!(f, "{major}.{minor}.{patch}")
    }
}

impl TryFrom<String> for Version {
    type Error = NotAVersion;

    fn try_from(text: String) -> Result<Version, NotAVersion> {
        text.parse()
    }
}

impl From<Version> for String {
    fn from(version: Version) -> String {
        version.to_string()
    }
}
