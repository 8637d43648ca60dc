//! What the commands that record a ruling share.

use color_eyre::Result;

use super::flags::{self, NativeFlags, RepoFlags};
use super::output;
use crate::model::{Class, Kind, Pair};
use crate::ops::inventory::Capture;
use crate::ops::{Done, EditError, Workspace};
use crate::sys::text;

#[derive(Debug, clap::Args)]
pub struct PairFlags {
    /// The native surface, by its name or an alias
    #[arg(long, value_name = "NAME")]
    native: String,
    /// Our component, as PLUGIN:NAME or by its path
    #[arg(long, value_name = "PLUGIN:NAME")]
    component: String,
    /// Which component, where one name fits several [default: the skill]
    #[arg(long, value_parser = flags::one_of::<Kind>())]
    kind: Option<Kind>,
    /// Which surface, where one name fits several or no inventory lists it
    #[arg(long, value_parser = flags::one_of::<Class>())]
    class: Option<Class>,
}

impl PairFlags {
    pub fn resolve(&self, workspace: &Workspace) -> Result<Pair> {
        let component = workspace.fleet.lookup(self.component.trim(), self.kind)?.id.clone();
        Ok(workspace.typed_pair(&self.native, self.class, component)?)
    }
}

/// The repository, which has to have a store.
pub fn open(repo: &RepoFlags, native: &NativeFlags) -> Result<Workspace> {
    let workspace = Workspace::open(flags::settings(&[repo, native])?, Capture::Run)?;
    if workspace.store.is_none() {
        return Err(EditError::NoStore(workspace.settings.store.clone()).into());
    }
    output::advise(&workspace.inventory.integrity);
    Ok(workspace)
}

/// Says on stderr which files a change wrote, and anything else that happened on the way.
pub fn account_for(workspace: &Workspace, done: &Done) {
    warn_about(done);
    for change in &done.plan.changes {
        let verb = if change.after.is_some() { "wrote" } else { "removed" };
        output::say(format_args!("{verb} {}", text::slashed(workspace.settings.shown(&change.path))));
    }
    done.skipped.iter().for_each(|skipped| output::say(format_args!("note: {skipped}")));
}

/// Says on stderr what else happened before and after a change landed.
pub fn warn_about(done: &Done) {
    done.recovered.iter().for_each(|recovered| output::say(format_args!("first {recovered}")));
    done.unread.iter().for_each(|error| {
        output::say(format_args!("warning: the change was made, but reading it back failed: {error}"))
    });
}
