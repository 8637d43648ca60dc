//! What the commands that record a ruling share.

use color_eyre::Result;
use color_eyre::eyre::bail;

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
        let name = self.native.trim().trim_start_matches('/');
        if let Some(surface) = workspace.inventory.resolve(name, self.class) {
            return Ok(Pair { native: surface.name.clone(), component, class: surface.class });
        }
        // A pair that is already seeded or ruled is known, even where its surface is not.
        let rows = workspace.store.iter().flat_map(|store| store.rows()).map(|row| row.pair());
        let mut known = rows.chain(workspace.seeds.iter().map(|seed| seed.pair.clone()));
        let known_class =
            known.find(|pair| pair.native == name && pair.component == component).map(|pair| pair.class);
        let unlisted =
            self.class.filter(|class| matches!(class, Class::SessionSkill | Class::MarketplacePlugin));
        if let Some(class) = unlisted.or(known_class).filter(|_| !name.is_empty()) {
            return Ok(Pair { native: name.to_owned(), component, class });
        }
        let names: Vec<&str> =
            workspace.inventory.surfaces.iter().map(|surface| surface.name.as_str()).collect();
        let near = similar::get_close_matches(name, &names, 1, 0.75);
        let hint = near.first().map_or_else(
            || "`skillvet inventory` lists them".to_owned(),
            |near| format!("did you mean `{near}`?"),
        );
        bail!(
            "{} has no {} `{name}`; {hint} (for a name seen only in a hosted session, add --class session-skill)",
            workspace.inventory.origin,
            self.class.map_or("native surface", Class::noun),
        )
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
