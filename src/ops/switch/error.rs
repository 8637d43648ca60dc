//! Why a skill or plugin was not switched.

use std::path::PathBuf;

use crate::host::claude::{Scope, Setting};
use crate::store::TransactionError;
use crate::sys::{ReadError, text};

#[derive(Debug, thiserror::Error)]
pub enum SwitchError {
    #[error("no skill, command or plugin is called `{typed}` here; {}", hint(near))]
    Unknown { typed: String, near: Vec<String> },
    /// Each choice is what to type, and what that means.
    #[error("`{typed}` fits more than one thing; name one of these:{}", lines(choices))]
    Ambiguous { typed: String, choices: Vec<(String, String)> },
    #[error(
        "`{name}` is part of a plugin, and Claude Code switches only whole plugins; name `{plugin}` instead"
    )]
    InPlugin { name: String, plugin: String },
    /// The text says why, and what works instead.
    #[error("{0}")]
    NoSwitch(String),
    #[error("{0} is either on or off; only a skill outside plugins can be name only or user only")]
    OnOrOff(String),
    #[error("only what is installed can be switched, and this is a repository")]
    NoMachine,
    #[error(
        "there are no {0} settings of their own here; choose another --scope, or give both --home and --project"
    )]
    NoFile(Scope),
    #[error("{}: the {scope} settings say `{says}` and would win; leave out --scope, or change it there first", path.display())]
    Outranked { path: PathBuf, scope: Scope, says: Setting },
    #[error("{}: managed settings decide this, and skillvet never changes those; ask whoever manages this machine", .0.display())]
    Managed(PathBuf),
    #[error("{}: Claude Code ignores this whole file, as {cause}; correct that first", path.display())]
    Ignored { path: PathBuf, cause: String },
    #[error("{0:#}")]
    Unloaded(color_eyre::Report),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Unwritable(#[from] TransactionError),
}

impl SwitchError {
    /// Whether the fault is in what was asked, and not in a file.
    pub fn is_wrong_call(&self) -> bool {
        use SwitchError::*;
        matches!(
            self,
            Unknown { .. } | Ambiguous { .. } | InPlugin { .. } | NoSwitch(_) | OnOrOff(_) | NoFile(_)
        )
    }
}

fn hint(near: &[String]) -> String {
    match near {
        [] => {
            "`skillvet budget --installed` lists the skills, and `skillvet collisions` the plugins".to_owned()
        }
        _ => format!("the nearest: {}", text::quoted(near)),
    }
}

fn lines(choices: &[(String, String)]) -> String {
    let width = choices.iter().map(|(name, _)| name.chars().count()).max().unwrap_or_default();
    choices.iter().map(|(name, meaning)| format!("\n  {name:width$}  {meaning}")).collect()
}
