//! Plans a person's sentence into the description of one of the repository's own components.

use color_eyre::Result;
use color_eyre::eyre::{bail, eyre};

use super::{Prepared, Workspace};
use crate::audit::overlap::PairResolver;
use crate::audit::overlap::recheck;
use crate::bake::sentence::{self, Length};
use crate::bake::{Destination, SkillSource, Skip};
use crate::host::{Level, Loaded};
use crate::model::{Component, Document, Pair};
use crate::store::Plan;
use crate::sys::text;

pub struct AddedSentence {
    pub prepared: Prepared,
    /// The file that takes the sentence, as it would read.
    pub document: Document,
    /// What is left for a person to do.
    pub notes: Vec<Skip>,
    /// The pairs whose verdict or dismissal holds today, and would have to be looked at again.
    pub due: Vec<Pair>,
}

impl Workspace {
    /// The repository's component that `loaded` is. `None` for what is installed, which is never edited.
    pub fn own_component(&self, loaded: &Loaded) -> Option<&Component> {
        let is_home = self.settings.repo == self.settings.folders.home;
        let is_here = !is_home && (loaded.component.is_some() || loaded.origin.level == Level::Project);
        let id = loaded.component.as_ref().and_then(|id| self.fleet.component(id));
        id.or_else(|| self.fleet.components.iter().find(|one| one.file.real == loaded.file.real))
            .filter(|one| is_here && one.file.real.starts_with(&self.settings.repo))
    }

    /// The file that would take a sentence for `component`, as it is on disk now.
    pub fn sentence_source<'a>(&'a self, component: &'a Component) -> Result<SkillSource<'a>> {
        let source = SkillSource::read(&self.fleet.root, component, &self.settings.bake)?;
        if let Destination::Nowhere(sign) = &source.destination {
            bail!(
                "{} is generated ({sign}), so a sentence there would be written over; add it to the file's source, or name that as `source` in .skillvet.toml",
                text::slashed(&source.path)
            );
        }
        Ok(source)
    }

    pub fn add_sentence(&self, component: &Component, typed: &str) -> Result<AddedSentence> {
        let (source, kind) = (self.sentence_source(component)?, component.id.kind);
        let path = text::slashed(&source.path);
        let document = sentence::add(&source.document, typed).map_err(|why| eyre!("{path}: {why}"))?;
        let after = Length::of(&document, kind);
        if let Some(limit) =
            after.limit.filter(|_| after.is_over() && !Length::of(&source.document, kind).is_over())
        {
            bail!(
                "{path}: its {} would be {} characters, over the limit of {limit}; shorten the sentence or the description",
                after.of,
                after.characters
            );
        }
        let mut plan = Plan::from_iter(source.changes(&document.text)?);
        let due = self.due_after(component, &plan);
        // An older ruling on a group knows its members only for as long as none of their files changes.
        if let Some(mut store) = self.store.clone()
            && self.restate_acceptances(&mut store, &plan)
        {
            plan.extend(store.save(Some(&self.settings.view))?.changes);
        }
        let summary = format!("Add a sentence to the description of {}", component.id.label());
        let prepared = Prepared::of_plan(text::one_line(&summary), plan);
        Ok(AddedSentence { prepared, document, notes: source.notes().collect(), due })
    }

    fn due_after(&self, component: &Component, plan: &Plan) -> Vec<Pair> {
        let Some(store) = &self.store else { return Vec::new() };
        let is_its = |id| self.fleet.component(id).is_some_and(|one| one.id == component.id);
        let standings = |resolver: PairResolver| {
            let mut all = recheck::of_rows(&resolver, store.rows().filter(|row| is_its(&row.component)));
            all.extend(recheck::of_dismissals(
                &resolver,
                store.dismissals().filter(|it| is_its(&it.component)),
            ));
            all
        };
        let fleet = self.fleet_after(plan);
        let (now, then) =
            (standings(self.resolver()), standings(PairResolver { fleet: &fleet, ..self.resolver() }));
        now.into_iter()
            .zip(then)
            .filter(|(now, then)| !now.is_due() && then.is_due())
            .map(|(now, _)| now.pair)
            .collect()
    }
}
