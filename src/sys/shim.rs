//! The stand-ins that version managers put on PATH. Each finds the real program through the user's home.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use super::{path, text};

/// A manager's variable, the XDG variable that it defaults to if any, and its usual folder in a home.
const FOLDERS: [(&str, Option<&str>, &str); 8] = [
    ("MISE_DATA_DIR", Some("XDG_DATA_HOME"), ".local/share/mise"),
    ("MISE_CONFIG_DIR", Some("XDG_CONFIG_HOME"), ".config/mise"),
    ("MISE_STATE_DIR", Some("XDG_STATE_HOME"), ".local/state/mise"),
    ("ASDF_DATA_DIR", None, ".asdf"),
    ("ASDF_DIR", None, ".asdf"),
    ("VOLTA_HOME", None, ".volta"),
    ("NODENV_ROOT", None, ".nodenv"),
    ("PROTO_HOME", None, ".proto"),
];
/// Mise would otherwise fetch what is missing, and set the variables of the user's config.
const MISE_SETTINGS: [&str; 2] = ["MISE_OFFLINE", "MISE_NO_ENV"];
const CHOSEN_VERSIONS: &str = ".tool-versions";

/// Tells the version managers on this machine where they live, for a `command` that runs in a `scratch` home.
pub fn let_through(command: &mut Command, scratch: &Path) {
    let Some(home) = env::home_dir() else { return };
    for (variable, xdg, usual) in FOLDERS {
        let below_xdg = || Some(path::in_variable(xdg?)?.join(Path::new(usual).file_name()?));
        let folder = path::in_variable(variable).or_else(below_xdg).unwrap_or_else(|| home.join(usual));
        if folder.is_absolute() && folder.is_dir() {
            command.env(variable, folder);
        }
    }
    if command.get_envs().any(|(name, _)| name == FOLDERS[0].0) {
        command.envs(MISE_SETTINGS.map(|name| (name, "1")));
    }
    // Most homes have no such file. A shim that needed it fails, and is named as the cause.
    let _ = fs::copy(home.join(CHOSEN_VERSIONS), scratch.join(CHOSEN_VERSIONS));
}

/// A program that only starts another.
#[derive(Clone, Copy, Debug)]
pub struct Shim {
    manager: Option<&'static str>,
}

impl Shim {
    pub fn of(program: &Path) -> Option<Shim> {
        const MANAGERS: [&str; 4] = ["mise", "asdf", "volta", "nodenv"];
        let real = dunce::canonicalize(program).ok()?;
        let folder = program.parent()?;
        let is_shim = folder.ends_with("shims")
            || folder.ends_with(".volta/bin")
            || ["mise", "volta-shim"].contains(&text::file_name(&real).as_str());
        let paths = text::slashed(program) + &text::slashed(&real);
        is_shim.then(|| Shim { manager: MANAGERS.into_iter().find(|manager| paths.contains(manager)) })
    }

    /// Words that follow its path, after it failed with this `ending`. `name` is the program's, and its flag's.
    pub fn advice(self, ending: &str, name: &str) -> String {
        let real = self.manager.map_or("PATH".to_owned(), |manager| format!("\"$({manager} which {name})\""));
        format!(
            "is a version manager's shim, and failed in the scratch home that skillvet gives it ({ending}); name the real program with `--{name} {real}`"
        )
    }
}
