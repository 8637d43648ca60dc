//! The listings that the tab draws.

use std::collections::BTreeMap;

use color_eyre::Result;

use crate::audit::budget::Budget;
use crate::host::claude::listing::Stated;
use crate::model::{Phrase, Tone};
use crate::ops::{Audited, Workspace, budget};
use crate::sys::text::{count, thousands};

pub struct Measured {
    pub is_repository: bool,
    pub together: Audited<Budget>,
    /// By plugin: the listing of someone who installs only that one.
    pub alone: BTreeMap<String, Budget>,
}

impl Measured {
    pub fn of(workspace: &Workspace, stated: Stated) -> Result<Measured> {
        let mut together = budget::audit(workspace, &workspace.target(), &[], stated)?;
        budget::find_savings(workspace, &mut together.audit)?;
        let (is_repository, plugins) = (workspace.installed.is_none(), workspace.fleet.plugins.iter());
        let alone = together.audit.each_alone(plugins.map(|plugin| plugin.name.as_str()));
        Ok(Measured { is_repository, together, alone })
    }

    /// Whether the skills fit, in a few words.
    pub fn verdict(&self) -> Phrase {
        let (together, plugins) = (&self.together.audit, self.alone.len());
        let limit = thousands(together.limits.budget());
        if self.is_repository && plugins > 1 {
            let any_overflows = self.alone.values().any(|budget| budget.overflow() > 0);
            return match self.alone.values().filter(|budget| budget.is_too_large()).count() {
                0 if any_overflows => Tone::Good.of("no plugin outweighs the built-ins"),
                0 => Tone::Good.of(format_args!("each plugin fits in {limit} characters")),
                over => Tone::Bad
                    .of(format_args!("{over} of {} over {limit} characters", count(plugins, "plugin"))),
            };
        }
        let words = format!("{} of {limit} characters", thousands(together.demand()));
        match (self.needs_cutting(together), together.overflow()) {
            (true, _) => Tone::Bad.of(words),
            (false, 0) => Tone::Good.of(words),
            (false, _) => Tone::Caution.of(words + ", mostly built-ins"),
        }
    }

    /// An author does not answer for the built-ins. A machine's owner loses descriptions either way.
    pub fn needs_cutting(&self, listing: &Budget) -> bool {
        if self.is_repository { listing.is_too_large() } else { listing.overflow() > 0 }
    }
}
