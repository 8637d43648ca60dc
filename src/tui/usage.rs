//! Keeps the counts of use up to date, in the background.

use std::sync::{Arc, Weak};

use color_eyre::Result;

use super::jobs::{Jobs, Task};
use crate::audit::usage::Usage;
use crate::ops::{Installed, Workspace};

#[derive(Default)]
pub struct UsageReader {
    task: Option<Task<Option<Arc<Usage>>>>,
    /// What was installed when the last reading began.
    read_for: Weak<Installed>,
}

impl UsageReader {
    /// Reads the transcripts whenever the machine has been read again, and returns each result once.
    pub fn poll(&mut self, workspace: &Workspace, jobs: &mut Jobs) -> Option<Result<Option<Arc<Usage>>>> {
        let installed = Arc::downgrade(workspace.installed.as_ref()?);
        if !self.read_for.ptr_eq(&installed) {
            let workspace = workspace.clone();
            let task = jobs.spawn("Reading transcripts", move |_| Ok(workspace.with_usage().usage));
            *self = UsageReader { task: Some(task), read_for: installed };
        }
        self.task.as_ref()?.take()
    }
}
