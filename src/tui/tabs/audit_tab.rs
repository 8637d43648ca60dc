//! The tab of any audit: implement `AuditView`, and `AuditTab<YourView>` runs it, lists it and rules on it.

use std::collections::BTreeSet;

use color_eyre::Result;

use super::finding_entry::{self, FindingEntry, offer};
use super::live::Live;
use super::tab::{Offer, Tab, component_at};
use crate::audit::Audit;
use crate::model::{ComponentId, Decision, Doc, Finding, Phrase, Place, Tone};
use crate::ops::check::Gate;
use crate::ops::{Audited, Edit, StoreKind, Workspace};
use crate::store::Store;
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::switching::{self, Found};
use crate::tui::widgets::{Browse, Item, List, ListRow};

/// One line of the list.
pub struct AuditLine {
    /// What the filter searches. A ruling changes it, so that the cursor moves on to the next.
    pub key: String,
    pub row: ListRow,
    pub group: &'static str,
    /// The findings that a decision on this line is about, by their places in `AuditRun::entries`.
    pub entries: Vec<usize>,
    /// For a line that is more than a finding, its place in the audit's own list of such things.
    pub subject: Option<usize>,
    pub place: Option<Place>,
    /// For a row of a grid, the titles of its cells.
    pub columns: &'static str,
    /// What `act` takes on this line, beside the view's `ACTIONS`.
    pub action: Option<Action>,
}

impl AuditLine {
    pub fn of_finding((index, entry): (usize, &FindingEntry)) -> AuditLine {
        let Finding { name, rule, places, .. } = &entry.finding;
        let key = format!("{name} {}{}", rule.id, if entry.is_ruled() { " ruled" } else { "" });
        let (row, group, place) = (entry.row(), entry.heading(), places.first().cloned());
        AuditLine { key, row, group, entries: vec![index], subject: None, place, columns: "", action: None }
    }
}

impl Item for AuditLine {
    fn key(&self) -> String {
        self.key.clone()
    }

    fn row(&self) -> ListRow {
        self.row.clone()
    }

    fn group(&self) -> Option<&str> {
        Some(self.group)
    }

    fn columns(&self) -> &str {
        self.columns
    }
}

pub struct AuditRun<A> {
    pub audited: Audited<A>,
    /// Its findings, the open ones first.
    pub entries: Vec<FindingEntry>,
}

impl<A> AuditRun<A> {
    pub fn entries_of(&self, line: &AuditLine) -> impl Iterator<Item = &FindingEntry> {
        line.entries.iter().map(|&index| &self.entries[index])
    }

    /// Each finding of the line in full.
    pub fn describe(&self, line: &AuditLine) -> Doc {
        let mut doc = Doc::new();
        self.entries_of(line).fold(&mut doc, |doc, entry| doc.gap().append(entry.detail()));
        doc
    }
}

/// What a tab shows when a key is pressed.
pub struct Shown<'a, A> {
    pub run: &'a mut AuditRun<A>,
    pub line: Option<&'a AuditLine>,
}

/// The value is the tab's options: whenever `act` changes it, the audit runs again.
pub trait AuditView: Clone + Default + PartialEq + Send + 'static {
    const TITLE: &str;
    /// What `act` takes.
    const ACTIONS: &[Action];
    /// What the tab answers, for its first line.
    const QUESTION: &str;
    /// The parts of `check` whose findings it lists.
    const GATES: &[Gate] = &[];
    type Audit: Audit + Send + 'static;

    /// Runs in the background, as `lines` does, at the start and after each change.
    fn run(&self, workspace: &Workspace) -> Result<Audited<Self::Audit>>;

    /// Called when a run's result has come in.
    fn ran(&mut self) {}

    fn lines(run: &AuditRun<Self::Audit>) -> Vec<AuditLine> {
        run.entries.iter().enumerate().map(AuditLine::of_finding).collect()
    }

    /// With no line, why the list is empty.
    fn detail(run: &AuditRun<Self::Audit>, line: Option<&AuditLine>, cx: &Context) -> Doc;

    fn summary(&self, run: &AuditRun<Self::Audit>, cx: &Context) -> Phrase;

    /// Beside the title of the list.
    fn caption(&self, _run: &AuditRun<Self::Audit>) -> Phrase {
        Phrase::default()
    }

    /// Where rulings on `findings` go.
    fn store_kind(run: &AuditRun<Self::Audit>, _findings: &[Finding], _cx: &Context) -> StoreKind {
        run.audited.store_kind.clone()
    }

    /// How much waits for a person.
    fn badge(run: &AuditRun<Self::Audit>) -> Option<usize> {
        Some(run.audited.failures())
    }

    fn act(&mut self, action: Action, shown: Option<Shown<Self::Audit>>, cx: &mut Context) -> Result<()>;
}

type Listed<V> = (AuditRun<<V as AuditView>::Audit>, Vec<AuditLine>);

pub struct AuditTab<V: AuditView> {
    view: V,
    live: Live<Listed<V>>,
    run: Option<AuditRun<V::Audit>>,
    list: List<AuditLine>,
    /// To select once the list is there.
    wanted: Option<Finding>,
}

impl<V: AuditView> AuditTab<V> {
    pub fn boxed() -> Box<dyn Tab> {
        let (view, live, run, list, wanted) = Default::default();
        Box::new(AuditTab::<V> { view, live, run, list, wanted })
    }

    fn work(&self) -> impl FnOnce(&Workspace) -> Result<Listed<V>> + Send + use<V> {
        let view = self.view.clone();
        move |workspace| {
            let audited = view.run(workspace)?;
            let run = AuditRun { entries: FindingEntry::all(audited.findings.clone()), audited };
            let lines = V::lines(&run);
            Ok((run, lines))
        }
    }

    fn take_in(&mut self, listed: Option<Listed<V>>) {
        if let Some((run, lines)) = listed {
            self.view.ran();
            self.run = Some(run);
            self.list.fill(lines);
        } else if self.live.has_failed() && self.run.take().is_some() {
            self.list.fill(Vec::new());
        }
    }

    fn start_again(&mut self) {
        self.live.expire();
        self.list.fill(Vec::new());
        self.run = None;
    }

    fn selected(&self) -> impl Iterator<Item = &FindingEntry> {
        self.run.iter().zip(self.list.selected()).flat_map(|(run, line)| run.entries_of(line))
    }

    /// The component that the selected finding's fix would rename.
    fn to_rename(&self, cx: &Context) -> Option<ComponentId> {
        component_at(self.selected().find_map(|entry| entry.finding.to_rename.as_ref())?, cx)
    }

    fn decisions(&self) -> &'static [Decision] {
        self.selected().next().map_or(&[], |entry| entry.finding.rule.decisions)
    }

    /// On the marked lines, or else the selected one. What is ruled already is ruled again only on its own line.
    fn decide(&self, decision: Decision, run: &AuditRun<V::Audit>, cx: &mut Context) {
        let chosen: BTreeSet<usize> =
            self.list.chosen().iter().flat_map(|line| &line.entries).copied().collect();
        let entries = chosen.iter().map(|&index| &run.entries[index]);
        let entries = entries.filter(|entry| entry.finding.rule.decisions.contains(&decision));
        let (ruled, open): (Vec<_>, Vec<_>) = entries.partition(|entry| entry.is_ruled());
        let findings =
            if open.is_empty() { ruled } else { open }.into_iter().map(|entry| entry.finding.clone());
        let findings: Vec<Finding> = findings.collect();
        let store_kind = V::store_kind(run, &findings, cx);
        finding_entry::rule(findings, decision, store_kind, cx);
    }
}

impl<V: AuditView> Tab for AuditTab<V> {
    fn title(&self) -> &'static str {
        V::TITLE
    }

    fn list(&self) -> &dyn Browse {
        &self.list
    }

    fn list_mut(&mut self) -> &mut dyn Browse {
        &mut self.list
    }

    fn refresh(&mut self, cx: &mut Context) {
        let listed = self.live.poll(cx, "Auditing", self.work());
        self.take_in(listed);
        if let Some((wanted, run)) = self.wanted.take_if(|_| self.live.is_current(cx)).zip(self.run.as_ref())
        {
            let is_it =
                |entry: &FindingEntry| entry.finding.rule == wanted.rule && entry.finding.name == wanted.name;
            self.list.select(|line| run.entries_of(line).any(is_it));
        }
    }

    fn refresh_hidden(&mut self, cx: &mut Context) {
        self.wanted = None;
        let listed = self.live.poll_hidden(cx, self.work());
        self.take_in(listed);
    }

    fn detail(&self, cx: &Context) -> Doc {
        let Some(run) = &self.run else { return self.live.placeholder(cx) };
        let mut doc = V::detail(run, self.list.selected(), cx);
        if let Some(id) = self.to_rename(cx).filter(|_| !cx.is_installed()) {
            doc.gap().text(cx.key(Action::Rename) + format!(" renames {} here.", id.label()));
        }
        doc
    }

    fn summary(&self, cx: &Context) -> Phrase {
        let totals = self.run.as_ref().map(|run| self.view.summary(run, cx));
        Phrase::join([Tone::Strong.of(V::QUESTION), totals.unwrap_or_default()], " · ")
    }

    fn caption(&self) -> Phrase {
        self.run.as_ref().map(|run| self.view.caption(run)).unwrap_or_default()
    }

    fn actions(&self) -> Vec<Action> {
        let decisions = self.decisions().iter().map(|&decision| offer(decision).action);
        let reopen = self.selected().any(FindingEntry::is_ruled).then_some(Action::Reopen);
        let on_line = self.list.selected().and_then(|line| line.action);
        let own = on_line.into_iter().chain(V::ACTIONS.iter().copied());
        let mut entries = self.run.iter().flat_map(|run| &run.entries);
        let can_rule = entries.any(|entry| !entry.finding.rule.decisions.is_empty());
        let marks = [Action::Mark, Action::MarkAll].into_iter().filter(|_| can_rule);
        decisions.chain(reopen).chain(own).chain(marks).collect()
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Result<()> {
        // Keeping a pair needs no reason, so that is the view's to do.
        let mut reasoned = self.decisions().iter().filter(|&&decision| decision != Decision::Kept);
        let decision = reasoned.find(|&&decision| offer(decision).action == action);
        let ruling =
            self.selected().find_map(FindingEntry::ruling).filter(|_| action == Action::Reopen).cloned();
        match (decision, ruling, &self.run) {
            (Some(&decision), _, Some(run)) => self.decide(decision, run, cx),
            (_, Some(ruling), Some(run)) => {
                // An audit with private rulings honours the repository's too.
                let is_shared = cx
                    .workspace
                    .store_of(&StoreKind::Repository)
                    .into_iter()
                    .flat_map(Store::accepted)
                    .any(|it| *it == ruling);
                let store_kind =
                    if is_shared { StoreKind::Repository } else { run.audited.store_kind.clone() };
                cx.propose(Edit::Unaccept(store_kind, ruling.into()))?
            }
            _ => {
                let before = self.view.clone();
                let line = self.list.selected();
                self.view.act(action, self.run.as_mut().map(|run| Shown { run, line }), cx)?;
                if self.view != before {
                    self.start_again();
                }
            }
        }
        Ok(())
    }

    fn offers(&self) -> Vec<Offer> {
        self.decisions().iter().map(|&decision| offer(decision)).collect()
    }

    fn place(&self, _cx: &Context) -> Option<Place> {
        self.list.selected()?.place.clone()
    }

    fn component(&self, cx: &Context) -> Option<ComponentId> {
        self.to_rename(cx).or_else(|| component_at(&self.place(cx)?.path, cx))
    }

    fn switchables(&self, cx: &Context) -> Vec<Found> {
        let places = self.selected().flat_map(|entry| &entry.finding.places);
        switching::of_files(places.map(|place| place.path.as_path()), cx)
    }

    fn badge(&self, _cx: &Context) -> Option<usize> {
        self.run.as_ref().and_then(V::badge)
    }

    fn is_counting(&self) -> bool {
        self.run.is_none() && !self.live.has_failed()
    }

    fn shows_source(&self) -> bool {
        true
    }

    fn reveal_finding(&mut self, gate: Gate, finding: &Finding) -> bool {
        if V::GATES.contains(&gate) {
            self.wanted = Some(finding.clone());
            if std::mem::take(&mut self.view) != self.view {
                self.start_again();
            }
        }
        self.wanted.is_some()
    }
}
