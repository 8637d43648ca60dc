//! Reads Claude Code's transcripts, as evidence on what a machine loads.

use std::fs;
use std::sync::Arc;

use super::workspace::Workspace;
use crate::audit::usage::Usage;
use crate::host::Loadout;
use crate::host::claude::transcripts;

impl Workspace {
    /// `None` for a repository: nothing private may reach what is written about one.
    pub fn read_usage(&self, loadout: &Loadout) -> Option<Arc<Usage>> {
        let locations = loadout.locations.as_ref()?;
        let cache = self.settings.folders.transcript_digests();
        if !self.settings.transcripts {
            // The digests quote requests, and whoever turns reading off wants none kept.
            let _ = fs::remove_dir_all(cache);
            return Some(Usage::Off.into());
        }
        Some(Usage::of(&transcripts::read(locations, &cache), loadout, &self.inventory.surfaces).into())
    }

    /// With the use of the machine that it was opened on, if any.
    pub fn with_usage(self) -> Workspace {
        let usage = self.installed.as_ref().and_then(|installed| self.read_usage(&installed.loadout));
        Workspace { usage, ..self }
    }
}
