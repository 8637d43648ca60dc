//! The flags that say which machine to read.

use std::path::{Path, PathBuf};

use crate::host::claude::{Extra, Locations};
use crate::ops::inventory::Capture;
use crate::ops::{Flags, Settings, Target, Workspace, WrongCall};

const LOCATIONS: &str = "Locations (with none given: this user, this project and the managed folder)";
const BOTH: &str = "--repo, --store and --view are for a repository, while --installed and the locations read what \
    is installed; give one or the other (--project names the folder that Claude Code is started in)";

#[derive(Clone, Debug, Default, PartialEq, Eq, clap::Args)]
#[command(next_help_heading = LOCATIONS)]
pub struct LocationFlags {
    /// The managed directory, or a folder of managed skills
    #[arg(long, value_name = "DIR")]
    managed: Option<PathBuf>,
    /// A home folder, which holds .claude
    #[arg(long, value_name = "DIR")]
    home: Option<PathBuf>,
    /// The folder that Claude Code is started in
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// The folder of installed_plugins.json [default: .claude/plugins in the home folder]
    #[arg(long, value_name = "DIR")]
    plugins_root: Option<PathBuf>,
    /// A checkout or a folder of skills that is not installed; may be repeated
    #[arg(long, value_name = "[LABEL=]DIR")]
    extra: Vec<String>,
}

/// For a command that reads either the repository or what is installed.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct MachineFlags {
    /// Read what Claude Code loads here, with your private rulings; a location implies it
    #[arg(long, help_heading = LOCATIONS)]
    installed: bool,
    #[command(flatten)]
    locations: LocationFlags,
}

impl MachineFlags {
    /// Whether what is installed was asked for.
    pub fn any(&self) -> bool {
        self.installed || self.locations.any()
    }

    pub fn resolve(&self, settings: &Settings) -> Result<Locations, WrongCall> {
        self.locations.resolve(settings)
    }

    /// The repository, unless what is installed was asked for. That has no store or view to name.
    pub fn target(&self, settings: &Settings) -> Result<Target, WrongCall> {
        match (self.any(), settings.flags.name_a_repository()) {
            (false, _) => Ok(Target::Repository),
            (true, false) => self.resolve(settings).map(Target::Installed),
            (true, true) => Err(WrongCall(BOTH.to_owned())),
        }
    }

    /// `capture` is for a repository. What is installed is always compared with the Claude Code beside it.
    pub fn open(&self, flags: Flags, capture: Capture) -> color_eyre::Result<Workspace> {
        let settings = Settings::resolve(flags)?;
        let target = self.target(&settings)?;
        Workspace::open_on(settings, &target, if self.any() { Capture::Run } else { capture })
    }

    pub fn installed_if(installed: bool) -> MachineFlags {
        MachineFlags { installed, ..MachineFlags::default() }
    }
}

impl LocationFlags {
    /// Whether any location was typed.
    pub fn any(&self) -> bool {
        *self != LocationFlags::default()
    }

    /// The folders named, each of which has to exist. `--extra` alone is compared with the user's own.
    pub fn resolve(&self, settings: &Settings) -> Result<Locations, WrongCall> {
        let folder = |flag: &str, path: &Path| {
            // No shell expands the tilde in `--extra pack=~/skills`.
            let path =
                path.strip_prefix("~").map_or_else(|_| path.into(), |rest| settings.folders.home.join(rest));
            let Err(cause) = path.read_dir() else { return Ok(path) };
            let path = path.display();
            Err(WrongCall(format!("{path}: not a folder that can be opened ({cause}); check {flag}")))
        };
        let named = |flag, path: &Option<PathBuf>| path.as_deref().map(|path| folder(flag, path)).transpose();
        let mut locations = Locations {
            managed: named("--managed", &self.managed)?,
            home: named("--home", &self.home)?,
            project: named("--project", &self.project)?,
            plugins_root: named("--plugins-root", &self.plugins_root)?,
            ..Locations::default()
        };
        if locations == Locations::default() {
            let here = std::env::current_dir().unwrap_or_else(|_| settings.repo.clone());
            locations = Locations::of_user(&settings.folders.home, &here);
        }
        // This process's environment says nothing about somebody else's home.
        if locations.home.as_ref() == Some(&settings.folders.home) {
            locations.environment = Locations::own_environment();
        }
        for typed in &self.extra {
            let (label, path) = typed.split_once('=').unwrap_or(("extra", typed));
            let folder = folder("--extra", Path::new(path))?;
            locations.extra.push(Extra { label: label.to_owned(), folder });
        }
        Ok(locations)
    }
}
