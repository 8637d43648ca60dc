//! Files what people have ruled under the new name. Nobody has looked again, so no date changes, and
//! a ruling that was out of date stays so.

use color_eyre::Result;

use super::succession::Succession;
use crate::audit::overlap::recheck::{self, SideChange};
use crate::audit::overlap::{PairResolver, PairSide};
use crate::model::{Acceptance, Component, ComponentId, Dismissal, Finding, Pair, Row, RuledOn};
use crate::ops::Workspace;
use crate::ops::check::{Check, Gate};
use crate::repo::{Fleet, legacy};
use crate::store::Store;
use crate::sys::text;

#[derive(Debug, Default)]
pub struct Carried {
    pub verdicts: usize,
    pub dismissals: usize,
    pub acceptances: usize,
    pub backlog: usize,
    pub seeds: usize,
    /// Rulings that stay where they are, as the same pair has one under the new name.
    pub superseded: Vec<Pair>,
}

impl Carried {
    /// Carries rows and dismissals, also of other components whose descriptions name the renamed one.
    pub fn pairs(&mut self, store: &mut Store, succession: &Succession, workspace: &Workspace) {
        let inventory = &*workspace.inventory;
        let now = PairResolver { fleet: succession.after, inventory, ignored: &[] };
        let then = succession.before.map(|fleet| PairResolver { fleet, ..now });
        let rows: Vec<Row> = store.rows().cloned().collect();
        let dismissals: Vec<Dismissal> = store.dismissals().cloned().collect();
        let standings = then.map(|then| recheck::of_rows(&then, rows.iter()));
        let mut batch = store.edit();

        for (index, mut row) in rows.into_iter().enumerate() {
            let (stored, pair) = (row.pair(), succession.pair(&row.pair()));
            if pair != stored && batch.is_ruled(&pair) {
                self.superseded.push(stored);
                continue;
            }
            let held = standings.as_ref().is_some_and(|standings| held(&standings[index].changes));
            let is_reworded = held && reworded(succession, &stored, &pair).is_some();
            follow(row.ruled_on.as_mut(), &now, &stored, &pair, is_reworded);
            self.verdicts += usize::from(pair != stored);
            batch.replace_row(&stored, Row { component: pair.component, ..row });
        }
        for mut dismissal in dismissals {
            let (stored, pair) = (dismissal.pair(), succession.pair(&dismissal.pair()));
            if pair != stored && batch.is_ruled(&pair) {
                self.superseded.push(stored);
                continue;
            }
            let held = then.is_some_and(|then| held(&recheck::dismissal_status(&then, &dismissal).changes));
            let redescribed = reworded(succession, &stored, &pair).filter(|_| held);
            follow(dismissal.ruled_on.as_mut(), &now, &stored, &pair, redescribed.is_some());
            if let Some(component) = redescribed {
                dismissal.fingerprint.component =
                    text::fingerprint(&legacy::description(&component.file.document));
            }
            self.dismissals += usize::from(pair != stored);
            batch.replace_dismissal(&stored, Dismissal { component: pair.component, ..dismissal });
        }
    }

    /// Carries acceptances and the backlog. Returns what will fail `check` that does not today.
    pub fn findings(
        &mut self,
        store: &mut Store,
        succession: &Succession,
        before: Option<&Workspace>,
        after: &Workspace,
    ) -> Result<Vec<Finding>> {
        let (earlier, later) = rayon::join(|| before.map(Check::run).transpose(), || Check::run(after));
        let (earlier, check) =
            (earlier?.map(|check| check.all().into_findings()).unwrap_or_default(), later?);
        let later = check.all().into_findings();
        let counterparts = succession.counterparts(&earlier, &later);
        let is_filed =
            |finding: &Finding, rule: &str, name: &str| finding.keys().any(|key| key == (rule, name.into()));
        // Each finding that an entry is about, and what it has become.
        let about = |rule: &str, name: &str| -> Vec<(&Finding, &Finding)> {
            let carried =
                earlier.iter().zip(&counterparts).filter_map(|(then, now)| Some((then, &later[(*now)?])));
            carried.filter(|(then, _)| is_filed(then, rule, name)).collect()
        };

        let (accepted, backlog): (Vec<_>, Vec<_>) =
            (store.accepted().cloned().collect(), store.backlog().cloned().collect());
        let mut batch = store.edit();
        for old in &accepted {
            let mut new = Acceptance { name: succession.name(&old.name), ..old.clone() };
            if let Some((then, now)) =
                about(&old.rule, &old.name).into_iter().min_by_key(|(then, _)| !old.covers(then))
            {
                (new.rule, new.name) = match is_filed(now, &old.rule, &old.name) {
                    true => (old.rule.clone(), old.name.clone()),
                    false => (now.rule.id.to_owned(), now.name.clone()),
                };
                if old.covers(then) && !old.covers(now) {
                    new.fingerprint = now.facts.fingerprint();
                }
            }
            for (then, now) in earlier.iter().zip(&counterparts) {
                let group = then.within.as_ref().filter(|group| group.fingerprint == old.fingerprint);
                if let Some((group, now)) = group.zip(*now) {
                    follow_members(&mut new, &group.members, then, &later[now]);
                }
            }
            let is_taken =
                |other: &Acceptance| other != old && (&other.rule, &other.name) == (&new.rule, &new.name);
            if new != *old && !accepted.iter().any(is_taken) {
                self.acceptances += 1;
                batch.replace_acceptance(old, new);
            }
        }
        for old in &backlog {
            // One name may stand for several findings, and then only its ids change.
            let name = match about(&old.rule, &old.name)[..] {
                [(_, now)] if is_filed(now, &old.rule, &old.name) => continue,
                [(_, now)] => now.name.clone(),
                _ => succession.name(&old.name),
            };
            if name != old.name {
                self.backlog += 1;
                batch.rename_in_backlog(old, name);
            }
        }
        drop(batch);

        let was_there = |finding: &Finding| {
            let mut known = counterparts.iter().flatten().map(|&index| &later[index]);
            before.is_none() || known.any(|one| (one.rule, &one.name) == (finding.rule, &finding.name))
        };
        // The self-check reads the store and its view from the disk, which does not have them yet.
        let audits = check.audits.iter().filter(|(audit, _)| *audit != Gate::SelfCheck);
        let failing =
            audits.flat_map(|(audit, settled)| settled.open.iter().filter(|one| audit.fails_on(one)));
        Ok(failing.filter(|finding| !was_there(finding)).cloned().collect())
    }

    pub fn is_empty(&self) -> bool {
        self.counts().next().is_none()
    }

    /// As in `2 verdicts`, for each kind of which there are any.
    pub fn counts(&self) -> impl Iterator<Item = String> {
        let counts = [
            (self.verdicts, "verdict"),
            (self.dismissals, "dismissal"),
            (self.acceptances, "accepted finding"),
            (self.backlog, "backlog entry"),
            (self.seeds, "seeded pair"),
        ];
        text::counts(counts).into_iter()
    }
}

/// Gives a ruling on a group of rivals the fingerprint that its renamed member has now.
fn follow_members(ruling: &mut Acceptance, members: &[String], then: &Finding, now: &Finding) {
    let (then, now) = (then.facts.members(), now.facts.members());
    if then == now {
        return;
    }
    if ruling.members.is_empty() {
        ruling.members = members.to_vec();
    }
    let gone = then.iter().filter(|member| !now.contains(member));
    for (old, new) in gone.zip(now.iter().filter(|member| !then.contains(member))) {
        if let Some(member) = ruling.members.iter_mut().find(|member| *member == old) {
            member.clone_from(new);
        }
    }
    ruling.members.sort_unstable();
}

/// Whether the ruling was made on the component's description as it was before the rename.
fn held(changes: &[SideChange]) -> bool {
    !changes.iter().any(|change| matches!(change, SideChange::Reworded { side: PairSide::Component, .. }))
}

/// The component after the rename, if that changes its description.
fn reworded<'a>(succession: &Succession<'a>, stored: &Pair, pair: &Pair) -> Option<&'a Component> {
    let find = |fleet: &'a Fleet, id: &ComponentId| fleet.component(id);
    let (then, now) =
        (find(succession.before?, &stored.component)?, find(succession.after, &pair.component)?);
    (then.description != now.description).then_some(now)
}

/// Gives the record of what was ruled on the new path, and the description that the rename has reworded.
fn follow(ruled_on: Option<&mut RuledOn>, now: &PairResolver, stored: &Pair, pair: &Pair, is_reworded: bool) {
    let Some(seen) = ruled_on.map(|it| &mut it.component).filter(|_| is_reworded || pair != stored) else {
        return;
    };
    let Some(RuledOn { component: today, .. }) = now.snapshot(pair) else { return };
    seen.path = today.path;
    if is_reworded {
        (seen.text, seen.fingerprint) = (today.text, today.fingerprint);
    }
}
