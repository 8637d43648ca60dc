//! Which rulings a person means to re-verify.

use color_eyre::Result;
use color_eyre::eyre::ensure;

use super::Workspace;
use crate::audit::overlap::recheck::{self, RulingStatus};
use crate::model::{Class, Kind, Pair};

/// As typed. What is not given does not narrow the choice.
pub struct RulingSelection {
    pub natives: Vec<String>,
    pub class: Option<Class>,
    pub component: Option<String>,
    pub kind: Option<Kind>,
}

pub struct Reverifiable {
    pub rulings: Vec<RulingStatus>,
    /// Due, but their component has gone.
    pub stranded: Vec<RulingStatus>,
}

impl RulingSelection {
    /// The chosen rulings that are due. One that is named by both its sides need not be.
    pub fn find(&self, workspace: &Workspace) -> Result<Reverifiable> {
        let resolver = workspace.resolver();
        let component = self.component.as_ref().map(|typed| workspace.fleet.lookup(typed.trim(), self.kind));
        let component = component.transpose()?.map(|component| &component.id);
        let dismissals = workspace.store.iter().flat_map(|store| store.dismissals());
        let mut all = workspace.standings();
        all.extend(recheck::of_dismissals(&resolver, dismissals));
        all.retain(|status| component.is_none_or(|id| resolver.current(&status.pair).component == *id));

        let is_on = |typed: &str, pair: &Pair| {
            let (name, today) = (typed.trim().trim_start_matches('/'), resolver.current(pair));
            let meant = workspace.inventory.resolve(name, self.class).map(|surface| &surface.name);
            (pair.native == name || meant == Some(&today.native))
                && self.class.is_none_or(|class| class == pair.class || class == today.class)
        };
        let ours = component.map_or("any component".to_owned(), |id| format!("`{}`", id.label()));
        for native in &self.natives {
            ensure!(
                all.iter().any(|status| is_on(native, &status.pair)),
                "the store has no ruling on `{native}` and {ours}; `skillvet report` lists the rulings",
            );
        }
        let is_named_in_full = component.is_some() && !self.natives.is_empty();
        all.retain(|status| {
            (status.is_due() || is_named_in_full)
                && (self.natives.is_empty() || self.natives.iter().any(|native| is_on(native, &status.pair)))
        });
        let (rulings, stranded) =
            all.into_iter().partition(|status| resolver.component(&status.pair).is_some());
        Ok(Reverifiable { rulings, stranded })
    }
}
