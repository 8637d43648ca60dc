//! Each edit as a change to a copy of the store.

use jiff::civil::Date;
use rustc_hash::FxHashMap;

use super::decided::{self, Decided, Outcome};
use super::draft::{self, Dismissing, RulingDraft};
use super::edit::{Edit, StoreKind};
use super::error::{EditError, refuse};
use crate::audit::overlap::recheck::{self, SideChange};
use crate::audit::overlap::{self, PairResolver};
use crate::model::{Acceptance, BacklogEntry, ComponentId, Dismissal, Pair, Row, Verdict};
use crate::store::{Store, StoreBatch};
use crate::sys::text;

/// What an edit did, beside changing the store.
pub struct EditEffects {
    pub summary: String,
    pub touched: Touched,
    pub decided: Vec<Decided>,
    /// Pairs for the pairs file, and why.
    pub seeds: Vec<(Pair, Option<String>)>,
}

pub fn make(
    edit: &Edit,
    store: &mut Store,
    resolver: PairResolver,
    today: Date,
) -> Result<EditEffects, EditError> {
    if let Edit::Init { backlog: Some(entries) } = edit {
        store.set_backlog(entries.iter().cloned());
    }
    let editor =
        StoreEditor { resolver, today, store: store.edit(), touched: Touched::default(), seeds: Vec::new() };
    let effects = editor.make(edit)?;
    clear_backlog(store, &effects.touched.pairs, &resolver);
    Ok(effects)
}

struct StoreEditor<'a> {
    resolver: PairResolver<'a>,
    today: Date,
    store: StoreBatch<'a>,
    touched: Touched,
    seeds: Vec<(Pair, Option<String>)>,
}

/// The rulings that an edit adds, changes or removes.
#[derive(Clone, Debug, Default)]
pub struct Touched {
    pub pairs: Vec<Pair>,
    acceptances: Vec<Acceptance>,
}

impl Touched {
    /// Names the first of these rulings on which two stores differ.
    pub fn changed_between(&self, known: &Store, now: &Store) -> Option<String> {
        let differs =
            |pair: &&Pair| known.row(pair) != now.row(pair) || known.dismissal(pair) != now.dismissal(pair);
        let pair = self.pairs.iter().find(differs);
        let [known, now]: [FxHashMap<_, _>; 2] = [known, now]
            .map(|store| store.accepted().map(|it| ((&it.rule, &it.name, &it.project), it)).collect());
        let finding = self.acceptances.iter().find(|Acceptance { rule, name, project, .. }| {
            known.get(&(rule, name, project)) != now.get(&(rule, name, project))
        });
        pair.map(Pair::to_string).or(finding.map(|ruling| format!("{} {}", ruling.rule, ruling.name)))
    }
}

impl StoreEditor<'_> {
    fn make(mut self, edit: &Edit) -> Result<EditEffects, EditError> {
        let mut decided = Vec::new();
        let mut decide = |more: &mut dyn Iterator<Item = Decided>| {
            decided.extend(more);
            decided::summary(&decided)
        };
        let summary = match edit {
            Edit::Init { backlog: Some(entries) } => {
                format!("Put {} in the backlog", text::count(entries.len(), "finding"))
            }
            Edit::Init { backlog: None } => "Start a file of rulings".to_owned(),
            Edit::Regenerate => "Regenerate the page of rulings".to_owned(),
            Edit::Rule(drafts, dismissing) => {
                drafts.iter().try_for_each(|draft| self.rule(draft))?;
                dismissing.pairs.iter().try_for_each(|pair| self.dismiss(dismissing, pair))?;
                let ruled = drafts
                    .iter()
                    .map(|it| Decided { pair: it.pair.clone(), outcome: Outcome::Ruled(it.verdict) });
                decide(&mut ruled.chain(Outcome::Dismissed.of(&dismissing.pairs)))
            }
            Edit::Amend(row) => {
                self.take(&row.pair())?;
                let earlier = self.store.row(&row.pair()).unwrap_or(row);
                self.store.put_row(draft::amended(Row::clone(row), earlier)?);
                format!("Edit the ruling on {}", row.pair())
            }
            Edit::Dismiss(dismissing) => {
                dismissing.pairs.iter().try_for_each(|pair| self.dismiss(dismissing, pair))?;
                decide(&mut Outcome::Dismissed.of(&dismissing.pairs))
            }
            Edit::AmendDismissal(dismissal) => {
                self.take(&dismissal.pair())?;
                let reason = draft::reason(&dismissal.reason)?;
                self.store.put_dismissal(Dismissal { reason, ..Dismissal::clone(dismissal) });
                format!("Edit the dismissal of {}", dismissal.pair())
            }
            Edit::Reverify(pairs) => {
                pairs.iter().try_for_each(|pair| self.reverify(pair, &pair.component))?;
                decide(&mut Outcome::Reverified.of(pairs))
            }
            Edit::Delete(pairs) => {
                pairs.iter().try_for_each(|pair| self.delete(pair))?;
                decide(&mut Outcome::Deleted.of(pairs))
            }
            Edit::Reopen(pair) => {
                self.delete(pair)?;
                self.seeds.push((self.resolver.current(pair), Some(format!("Reopened on {}.", self.today))));
                format!("Reopen {pair}")
            }
            Edit::Repoint { pairs, to } => {
                pairs.iter().try_for_each(|pair| self.reverify(pair, to))?;
                format!("Re-point {} at {}", text::list(pairs), to.label())
            }
            Edit::Retire(pair) => {
                self.retire(pair)?;
                format!("Retire {}", pair.component.label())
            }
            Edit::Seed(pair) => {
                self.seeds.push((pair.clone(), None));
                format!("Seed {pair}")
            }
            Edit::Accept(store_kind, acceptances) => self.accept(store_kind, acceptances)?,
            Edit::Unaccept(_, acceptance) => {
                self.touched.acceptances.push(Acceptance::clone(acceptance));
                self.store.remove_acceptance(acceptance);
                format!("Reopen {} {}", acceptance.rule, acceptance.name)
            }
        };
        Ok(EditEffects {
            summary: text::one_line(&summary),
            touched: self.touched,
            decided,
            seeds: self.seeds,
        })
    }

    fn rule(&mut self, draft: &RulingDraft) -> Result<(), EditError> {
        let stored = self.resolver.stored_as(&self.store, &draft.pair);
        let row = draft.row(&self.resolver, self.store.row(&stored), self.today)?;
        self.seeds.extend(draft.seed.then(|| (row.pair(), None)));
        self.replace(stored, row);
        Ok(())
    }

    fn dismiss(&mut self, dismissing: &Dismissing, pair: &Pair) -> Result<(), EditError> {
        let stored = self.resolver.stored_as(&self.store, pair);
        if let Some(row) = self.store.row(&stored) {
            return refuse(format!(
                "{pair} has the verdict `{}`; delete that before dismissing the pair",
                row.verdict
            ));
        }
        let dismissal = dismissing.dismissal(&self.resolver, pair, self.today)?;
        if dismissal.pair() != stored {
            self.store.remove_ruling(&stored);
        }
        self.touched.pairs.extend([stored, dismissal.pair()]);
        self.store.put_dismissal(dismissal);
        Ok(())
    }

    /// Takes a ruling as true of both sides today, with `component` on ours.
    fn reverify(&mut self, stored: &Pair, component: &ComponentId) -> Result<(), EditError> {
        self.take(stored)?;
        let earlier = self.store.row(stored).cloned();
        let mut pair = Pair { component: component.clone(), ..stored.clone() };
        for change in recheck::of_rows(&self.resolver, earlier.iter()).into_iter().flat_map(|it| it.changes) {
            if let SideChange::SurfaceRenamed(name) = change {
                pair.native = name;
            }
        }
        let pair = self.resolver.current(&pair);
        if pair != *stored && self.store.is_ruled(&pair) {
            return refuse(format!("{pair} has a ruling of its own; delete one of the two"));
        }
        match (earlier, self.store.dismissal(stored)) {
            (Some(row), _) if row.retired.is_some() && *component == stored.component => {}
            (Some(row), _) => {
                let draft = RulingDraft { pair, ..RulingDraft::of(&row) };
                self.replace(stored.clone(), draft.row(&self.resolver, Some(&row), self.today)?);
            }
            (None, dismissal) => {
                let reason = dismissal.map(|dismissal| dismissal.reason.clone()).unwrap_or_default();
                if pair != *stored {
                    self.store.remove_ruling(stored);
                }
                self.dismiss(&Dismissing { reason, ..Dismissing::default() }, &pair)?;
            }
        }
        Ok(())
    }

    fn retire(&mut self, pair: &Pair) -> Result<(), EditError> {
        self.take(pair)?;
        let Some(row) = self.store.row(pair).filter(|row| row.verdict == Verdict::Superseded).cloned() else {
            return refuse(format!(
                "only a component ruled `superseded` can be retired; change the verdict on {pair} first"
            ));
        };
        self.store.put_row(Row { retired: Some(self.today), ..row });
        Ok(())
    }

    fn delete(&mut self, pair: &Pair) -> Result<(), EditError> {
        self.take(pair).map(|()| self.store.remove_ruling(pair))
    }

    fn accept(&mut self, store_kind: &StoreKind, acceptances: &[Acceptance]) -> Result<String, EditError> {
        let project = if let StoreKind::Private(project) = store_kind { Some(project) } else { None };
        for acceptance in acceptances {
            let acceptance = Acceptance {
                project: project.cloned(),
                reason: draft::reason(&acceptance.reason)?,
                trigger: acceptance.trigger.as_deref().map(draft::trigger).transpose()?,
                ..acceptance.clone()
            };
            self.touched.acceptances.push(acceptance.clone());
            self.store.put_acceptance(acceptance);
        }
        Ok(match acceptances {
            [one] => format!("Rule {} {} {}", one.rule, one.name, one.decision),
            all => format!("Rule on the findings {}", text::list_first(3, all.iter().map(|one| &one.name))),
        })
    }

    /// Marks an existing ruling as this edit's to change.
    fn take(&mut self, pair: &Pair) -> Result<(), EditError> {
        if !self.store.is_ruled(pair) {
            return refuse(format!("there is no ruling on {pair}"));
        }
        self.touched.pairs.push(pair.clone());
        Ok(())
    }

    fn replace(&mut self, stored: Pair, row: Row) {
        self.touched.pairs.push(row.pair());
        self.store.replace_row(&stored, row);
        self.touched.pairs.push(stored);
    }
}

/// Takes the `touched` pairs out of the backlog: a person has looked at them, so a later change must
/// fail the gate.
fn clear_backlog(store: &mut Store, touched: &[Pair], resolver: &PairResolver) {
    let by_name: FxHashMap<String, &Pair> =
        touched.iter().flat_map(|pair| pair.finding_names().map(|name| (name, pair))).collect();
    let seen_to = |entry: &BacklogEntry| {
        by_name.get(&entry.name).filter(|_| overlap::rules::ALL.iter().any(|rule| rule.id == entry.rule))
    };
    if store.backlog().all(|entry| seen_to(entry).is_none()) {
        return;
    }
    let mut rest = Vec::new();
    for entry in store.backlog() {
        match seen_to(entry) {
            None => rest.push(entry.clone()),
            // An entry that names no class also stands for surfaces of that name in other classes.
            Some(&pair) if entry.name == pair.to_string() => {
                for surface in resolver.inventory.surfaces.iter().filter(|one| one.name == pair.native) {
                    let [_, name] = Pair { class: surface.class, ..pair.clone() }.finding_names();
                    if !by_name.contains_key(&name) {
                        rest.push(BacklogEntry { name, ..entry.clone() });
                    }
                }
            }
            Some(_) => {}
        }
    }
    store.set_backlog(rest);
}
