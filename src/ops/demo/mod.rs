//! An invented repository and home to try the screen on, in a folder that goes when the demo ends.

mod home;

use std::env;

use color_eyre::eyre::eyre;
use include_dir::{Dir, include_dir};
use tempfile::TempDir;

use super::inventory::Capture;
use super::{Edit, Flags, Settings, Workspace};
use crate::host::claude::Locations;
use crate::sys::git::Git;

static FLEET: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/demo");

/// Keep it for as long as its settings are in use.
pub struct Demo {
    _folder: TempDir,
    pub settings: Settings,
    pub machine: Locations,
}

impl Demo {
    /// Only the ranking flags of `flags` count: a demo touches nothing of the user's.
    pub fn start(flags: Flags) -> color_eyre::Result<Demo> {
        let failed =
            |cause| eyre!("could not copy the demo to {}: {cause}; check TMPDIR", env::temp_dir().display());
        let folder = TempDir::with_prefix("skillvet-demo-").map_err(failed)?;
        let repo = folder.path().join("harbour");
        std::fs::create_dir(&repo).and_then(|()| FLEET.extract(&repo)).map_err(failed)?;

        let Flags { scorer, model, threshold, top_k, .. } = flags;
        let ranking = Flags { scorer, model, threshold, top_k, ..Flags::default() };
        let mut settings = Settings::resolve(Flags { repo: Some(repo), no_capture: true, ..ranking })?;
        settings.folders.home = folder.path().join("home");
        settings.folders.data = folder.path().join("data");
        Workspace::open(settings.clone(), Capture::Never)?
            .commit_edit(Edit::Init { backlog: None }, false)?;

        // Without git, only the key that commits has nothing to do.
        let steps: [&[&str]; 6] = [
            &["init", "--quiet"],
            &["config", "user.name", "skillvet demo"],
            &["config", "user.email", "demo@example.com"],
            &["config", "commit.gpgsign", "false"],
            &["add", "--all"],
            &["commit", "--quiet", "--no-verify", "--message=Start the demo"],
        ];
        let _ =
            Git::at(&settings.repo).and_then(|git| steps.iter().try_for_each(|args| git.run(args).map(drop)));
        Ok(Demo { machine: home::furnish(&settings, &FLEET).map_err(failed)?, _folder: folder, settings })
    }
}
