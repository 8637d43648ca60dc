//! Where Claude Code keeps what is installed.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::sys::{Disk, git, json, path};

/// Claude Code's folder, in a home and in a project.
pub const FOLDER: &str = ".claude";

/// The project or package in whose `.claude` a file lies.
pub fn project_of(file: &Path) -> Option<&Path> {
    file.ancestors().find(|above| above.ends_with(FOLDER))?.parent()
}

/// A folder that is not installed, to be compared with what is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extra {
    pub label: String,
    pub folder: PathBuf,
}

/// The places to read, as they were typed. One that is `None` is left out; none need exist.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Locations {
    pub home: Option<PathBuf>,
    /// Stands in for `.claude` in the home folder.
    pub config: Option<PathBuf>,
    /// The folder that Claude Code is started in.
    pub project: Option<PathBuf>,
    /// The managed directory, or a folder of managed skills.
    pub managed: Option<PathBuf>,
    /// Stands in for `plugins` in the config folder.
    pub plugins_root: Option<PathBuf>,
    pub extra: Vec<Extra>,
    /// The variables that steer the hosts and the installer. Known only for this user's own home.
    pub environment: BTreeMap<String, String>,
}

impl Locations {
    /// What Claude Code reads when this user starts it in `project`.
    pub fn of_user(home: &Path, project: &Path) -> Locations {
        let managed = match env::consts::OS {
            "macos" => "/Library/Application Support/ClaudeCode",
            "windows" => r"C:\Program Files\ClaudeCode",
            _ => "/etc/claude-code",
        };
        Locations {
            home: Some(home.to_owned()),
            config: path::in_variable("CLAUDE_CONFIG_DIR"),
            project: Some(project.to_owned()),
            managed: Some(managed.into()),
            plugins_root: path::in_variable("CLAUDE_CODE_PLUGIN_CACHE_DIR"),
            extra: Vec::new(),
            environment: Locations::own_environment(),
        }
    }

    /// No key or token is among them.
    pub fn own_environment() -> BTreeMap<String, String> {
        let steers = |name: &str| {
            ["CLAUDE_CODE_DISABLE_", "CLAUDE_CODE_USE_", "DISABLE_"]
                .iter()
                .any(|start| name.starts_with(start))
                || [
                    "_MODEL",
                    "_MAX_CONTEXT_TOKENS",
                    "_CHAR_BUDGET",
                    "_PLUGIN_DIRS",
                    "_SEED_DIR",
                    "_SAFE_MODE",
                    "_SIMPLE",
                    "XDG_STATE_HOME",
                    "XDG_CONFIG_HOME",
                    "CODEX_HOME",
                    "COPILOT_HOME",
                    "GEMINI_CLI_HOME",
                ]
                .iter()
                .any(|end| name.ends_with(end))
        };
        let all =
            env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        all.filter(|(name, _)| steers(name)).collect()
    }

    pub fn config_folder(&self) -> Option<PathBuf> {
        self.config.clone().or_else(|| Some(self.home.as_ref()?.join(FOLDER)))
    }

    pub fn plugins_folder(&self) -> Option<PathBuf> {
        self.plugins_root.clone().or_else(|| Some(self.config_folder()?.join("plugins")))
    }

    /// The file that holds usage counts and the user's MCP servers.
    pub fn state_file(&self) -> Option<PathBuf> {
        Some(self.config.as_ref().or(self.home.as_ref())?.join(".claude.json"))
    }

    /// The project and the folders above it whose `.claude` counts too, nearest first.
    pub(super) fn project_folders(&self, disk: &Disk) -> Vec<PathBuf> {
        let Some(project) = &self.project else { return Vec::new() };
        let start = disk.real(project);
        let top = git::work_tree(&start);
        // A home's `.claude` is personal, also when the project is in it or is the home itself.
        let homes: Vec<PathBuf> =
            self.home.iter().chain(&env::home_dir()).map(|home| disk.real(home)).collect();
        let is_home = |folder: &Path| homes.iter().any(|home| home == folder);
        let inside = start
            .ancestors()
            .take_while(|folder| top.as_ref().is_none_or(|top| folder.starts_with(top)) && !is_home(folder));
        let above = inside.skip(1);
        let personal = self.config_folder().map(|config| disk.real(&config));
        let is_personal = |folder: &Path| Some(disk.real(&folder.join(FOLDER))) == personal;
        let folders = [project.as_path()].into_iter().chain(above);
        folders.filter(|folder| !is_personal(folder)).map(Path::to_owned).collect()
    }

    /// The top of the work tree that the project is in.
    pub(super) fn work_tree(&self, disk: &Disk) -> Option<PathBuf> {
        git::work_tree(&disk.real(self.project.as_ref()?))
    }

    /// Where the project is in a linked worktree.
    pub(super) fn main_checkout(&self, disk: &Disk) -> Option<PathBuf> {
        git::main_checkout(&self.work_tree(disk)?)
    }

    /// Whether `path` is this project, or the repository that it is in.
    pub(super) fn is_project(&self, disk: &Disk, path: &Path) -> bool {
        let own =
            [self.project.as_ref().map(|it| disk.real(it)), self.work_tree(disk), self.main_checkout(disk)];
        own.contains(&Some(disk.real(path)))
    }

    /// Whether the user has accepted Claude Code's question about trusting the project. With no home, they have.
    pub(super) fn is_trusted(&self, disk: &Disk) -> bool {
        let Some(project) = self.project.as_ref().filter(|_| self.state_file().is_some()) else {
            return true;
        };
        let key =
            self.main_checkout(disk).or_else(|| self.work_tree(disk)).unwrap_or_else(|| disk.real(project));
        self.trusted_folders().contains(&key)
    }

    /// The project folders that the user has not trusted, although they trust the working folder.
    pub(super) fn untrusted_above(&self, disk: &Disk) -> Vec<PathBuf> {
        let mut folders: Vec<PathBuf> =
            self.project_folders(disk).iter().map(|folder| disk.real(folder)).collect();
        folders.extend(self.main_checkout(disk));
        let trusted = if folders.len() > 1 { self.trusted_folders() } else { Vec::new() };
        let is_trusted = |folder: &PathBuf| trusted.iter().any(|above| folder.starts_with(above));
        let is_inside_trusted = folders.first().is_some_and(is_trusted);
        folders
            .retain(|folder| is_inside_trusted && !is_trusted(folder) && disk.exists(&folder.join(FOLDER)));
        folders
    }

    fn trusted_folders(&self) -> Vec<PathBuf> {
        let state: Value = self.state_file().and_then(|file| json::read(&file).ok()).unwrap_or_default();
        let projects = state["projects"].as_object().into_iter().flatten();
        projects
            .filter(|(_, project)| project["hasTrustDialogAccepted"] == true)
            .map(|(path, _)| path.into())
            .collect()
    }
}
