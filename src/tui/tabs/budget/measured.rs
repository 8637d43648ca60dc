//! The listings that the tab draws.

use std::collections::BTreeMap;

use color_eyre::Result;

use crate::audit::budget::Budget;
use crate::host::claude::listing::Stated;
use crate::model::{Phrase, Tone};
use crate::ops::{Audited, Target, Workspace, budget};
use crate::sys::text::{count, thousands};

pub struct Measured {
    pub is_repository: bool,
    pub together: Audited<Budget>,
    /// By plugin: the listing of someone who installs only that one.
    pub alone: BTreeMap<String, Budget>,
}

impl Measured {
    pub fn of(workspace: &Workspace, target: &Target, stated: Stated) -> Result<Measured> {
        let together = budget::audit(workspace, target, &[], stated)?;
        let is_repository = matches!(target, Target::Repository);
        let plugins = workspace.fleet.plugins.iter().filter(|_| is_repository);
        let alone = together.audit.each_alone(plugins.map(|plugin| plugin.name.as_str()));
        Ok(Measured { is_repository, together, alone })
    }

    /// Whether the skills fit, in a few words.
    pub fn verdict(&self) -> Phrase {
        let (together, plugins) = (&self.together.audit, self.alone.len());
        let limit = thousands(together.limits.budget());
        let (is_over, words) = if self.is_repository && plugins > 1 {
            match self.alone.values().filter(|budget| budget.overflow() > 0).count() {
                0 => (false, format!("each plugin fits in {limit} characters")),
                over => (true, format!("{over} of {} over {limit} characters", count(plugins, "plugin"))),
            }
        } else {
            (together.overflow() > 0, format!("{} of {limit} characters", thousands(together.demand())))
        };
        if is_over { Tone::Bad.of(words) } else { Tone::Good.of(words) }
    }
}
