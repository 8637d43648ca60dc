//! A tab for any audit that reports findings: implement `Audit`, and `Findings<YourAudit>` is the tab.
//!
//! A tab of another shape can still use `Entry`, `offer`, `rule` and `reopen`.

use color_eyre::Result;

use super::live::Live;
use super::{Offer, Tab};
use crate::audit::Settled;
use crate::model::{Acceptance, Decision, Doc, Finding, Phrase, Place, Severity, Tone};
use crate::ops::{Edit, StoreKind, Workspace};
use crate::report::findings::tally;
use crate::store::check_trigger;
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::dialogs::{Field, FieldId, Form};
use crate::tui::widgets::{Browse, Item, List, ListRow};

/// The value is the tab's options: whenever `act` changes it, the audit runs again.
pub trait Audit: Clone + PartialEq + Send + 'static {
    const TITLE: &str;

    /// What `act` takes.
    const ACTIONS: &[Action] = &[];

    /// Whatever else the audit found, for `describe` and `act`.
    type Extra: Send + 'static;

    /// Runs off the drawing thread, when the tab is opened and after each change.
    fn run(&self, workspace: &Workspace) -> Result<Audited<Self::Extra>>;

    /// How a person may rule on this finding.
    fn decisions(&self, finding: &Finding) -> &'static [Decision] {
        finding.rule.decisions
    }

    /// Adds to the detail of a finding.
    fn describe(&self, _finding: &Finding, _extra: &Self::Extra, _doc: &mut Doc) {}

    fn act(
        &mut self,
        _action: Action,
        _selected: Option<&Finding>,
        _extra: Option<&Self::Extra>,
        _cx: &mut Context,
    ) -> Result<()> {
        Ok(())
    }
}

pub struct Audited<T> {
    /// What was read, in one line.
    pub read: String,
    pub settled: Settled,
    /// Where rulings on these findings go.
    pub store_kind: StoreKind,
    pub extra: T,
}

pub enum State {
    Open,
    Backlog,
    Ruled(Acceptance),
}

pub struct Entry {
    pub finding: Finding,
    pub state: State,
}

impl Entry {
    /// The open ones first.
    pub fn all(settled: Settled) -> Vec<Entry> {
        let open = settled.open.into_iter().map(|finding| (finding, State::Open));
        let backlog = settled.backlog.into_iter().map(|finding| (finding, State::Backlog));
        let ruled = settled.accepted.into_iter().map(|(finding, ruling)| (finding, State::Ruled(ruling)));
        open.chain(backlog).chain(ruled).map(|(finding, state)| Entry { finding, state }).collect()
    }

    pub fn ruling(&self) -> Option<&Acceptance> {
        if let State::Ruled(ruling) = &self.state { Some(ruling) } else { None }
    }

    pub fn is_ruled(&self) -> bool {
        self.ruling().is_some()
    }

    pub fn detail(&self) -> Doc {
        let mut doc = detail(&self.finding);
        match &self.state {
            State::Open => &mut doc,
            State::Backlog => {
                doc.field("State", "in the backlog: nobody has looked at it, and it fails no gate")
            }
            State::Ruled(ruling) => doc
                .field("Ruled", Tone::Good.of(ruling.decision) + format!(" on {}", ruling.date))
                .field("Reason", &ruling.reason)
                .field("Trigger", ruling.trigger.clone().unwrap_or_default()),
        };
        doc
    }
}

impl Item for Entry {
    /// Ruling on it changes its key, so the cursor moves on to the next.
    fn key(&self) -> String {
        format!(
            "{} {}{}",
            self.finding.name,
            self.finding.rule.id,
            if self.is_ruled() { " ruled" } else { "" }
        )
    }

    fn row(&self) -> ListRow {
        let open = row(&self.finding);
        if self.is_ruled() {
            ListRow { left: Tone::Good.of("✓ ") + &self.finding.name, ..open }
        } else {
            open
        }
    }

    fn group(&self) -> Option<&str> {
        Some(match self.state {
            State::Open => heading(self.finding.severity),
            State::Backlog => "Backlog",
            State::Ruled(_) => "Ruled on",
        })
    }
}

pub fn row(finding: &Finding) -> ListRow {
    let sign = match finding.severity {
        Severity::Error => "✗ ",
        Severity::Warning => "! ",
        Severity::Note => "· ",
    };
    ListRow {
        left: Tone::from(finding.severity).of(sign) + &finding.name,
        right: Tone::Dim.of(finding.rule.id),
    }
}

pub fn heading(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "Errors",
        Severity::Warning => "Warnings",
        Severity::Note => "Notes",
    }
}

pub fn detail(finding: &Finding) -> Doc {
    let kind = Tone::from(finding.severity).of(format_args!("{}[{}]", finding.severity, finding.rule.id));
    let mut doc = Doc::from(kind + " " + Tone::Strong.of(&finding.name));
    doc.text(Tone::Dim.of(finding.rule.summary)).gap().text(&finding.detail).gap();
    doc.field("Fix", &finding.fix).field("Winner", finding.winner.clone().unwrap_or_default());
    doc.fields("Where", finding.places.iter().map(ToString::to_string));
    doc.field("Confirmed", finding.rule.confirmed_on.unwrap_or_default());
    doc
}

pub fn offer(decision: Decision) -> Offer {
    let (action, brief, meaning) = match decision {
        Decision::Intended => (Action::Accept, "it is meant", "it is meant to be so"),
        Decision::Dismissed => (Action::Dismiss, "no contest", "the components do not compete"),
        Decision::PreferOther => (Action::PreferNative, "first yields", "the first one named should yield"),
        Decision::PreferThis => {
            (Action::PreferOurs, "first wins", "the first one named should get the request")
        }
        Decision::Complementary => (Action::Complementary, "keep all", "alike, but different jobs"),
        Decision::Superseded => (Action::Superseded, "retire first", "the others cover all of the first"),
        Decision::Defer => (Action::Defer, "not sure yet", "too little evidence to say yet"),
        Decision::Kept => (Action::Keep, "worth using", "the pair is worth using"),
        Decision::Rejected => (Action::Reject, "does not hold", "the pair does not hold"),
    };
    Offer { action, name: decision.to_string(), brief, meaning }
}

/// Asks for a reason, shows the diff, and records `decision` on each of `findings`.
pub fn rule(
    findings: Vec<Finding>,
    decision: Decision,
    store_kind: StoreKind,
    subject: Doc,
    cx: &mut Context,
) {
    let Some(first) = findings.first() else { return };
    let draft = format!("finding {} {} {}", first.rule.id, first.name, findings.len());
    let earlier = cx
        .workspace
        .store
        .iter()
        .flat_map(|store| store.accepted())
        .map(|ruling| (ruling.date.to_string(), &ruling.reason));
    let mut fields = vec![
        Field::text(FieldId::Reason, "")
            .tall()
            .required()
            .hint("Why, for whoever reads this next")
            .recall(super::recent(earlier)),
    ];
    if decision.is_verdict() {
        let check = |text: &str| {
            if text.is_empty() { Ok(()) } else { check_trigger(text).map_err(|why| why.to_string()) }
        };
        fields.push(
            Field::text(FieldId::Trigger, "")
                .hint("Optional: the event that should bring this back")
                .check(check),
        );
    }
    let title = Tone::Heading.of(decision) + Tone::Dim.of(format_args!(": {}", offer(decision).meaning));
    let form = Form::new(title, fields, move |values, cx| {
        let (reason, today) = (values.text(FieldId::Reason), cx.workspace.settings.today);
        let acceptance =
            |finding| Acceptance::of(finding, decision, reason, values.optional(FieldId::Trigger), today);
        let acceptances = findings.iter().map(acceptance).collect();
        cx.propose(Edit::Accept(store_kind.clone(), acceptances))
    });
    cx.open(form.about(subject).drafted(draft, cx));
}

/// Takes back a ruling, after showing the diff.
pub fn reopen(ruling: &Acceptance, store_kind: StoreKind, cx: &mut Context) -> Result<()> {
    cx.propose(Edit::Unaccept(store_kind, ruling.clone().into()))
}

/// What is kept of the last run beside its list.
struct Run<T> {
    read: String,
    tally: String,
    store_kind: StoreKind,
    extra: T,
}

pub struct Findings<A: Audit> {
    audit: A,
    live: Live<Audited<A::Extra>>,
    list: List<Entry>,
    run: Option<Run<A::Extra>>,
}

impl<A: Audit + Default> Default for Findings<A> {
    fn default() -> Findings<A> {
        Findings { audit: A::default(), live: Live::default(), list: List::default(), run: None }
    }
}

impl<A: Audit> Findings<A> {
    fn decisions(&self) -> &'static [Decision] {
        self.list.selected().map_or(&[], |entry| self.audit.decisions(&entry.finding))
    }

    fn rule(&self, decision: Decision, store_kind: StoreKind, cx: &mut Context) {
        let chosen = self.list.chosen().into_iter().map(|entry| entry.finding.clone());
        let findings: Vec<Finding> =
            chosen.filter(|finding| self.audit.decisions(finding).contains(&decision)).collect();
        let mut subject = Doc::new();
        match &findings[..] {
            [one] => _ = subject.append(detail(one)),
            all => all.iter().for_each(|one| {
                _ = subject.bullet(Phrase::from(&one.name) + " " + Tone::Dim.of(one.rule.id))
            }),
        }
        rule(findings, decision, store_kind, subject, cx);
    }
}

impl<A: Audit> Tab for Findings<A> {
    fn title(&self) -> &'static str {
        A::TITLE
    }

    fn list(&self) -> &dyn Browse {
        &self.list
    }

    fn list_mut(&mut self) -> &mut dyn Browse {
        &mut self.list
    }

    fn refresh(&mut self, cx: &mut Context) {
        let audit = self.audit.clone();
        if let Some(Audited { read, settled, store_kind, extra }) =
            self.live.poll(cx, "Auditing", move |workspace| audit.run(workspace))
        {
            self.run = Some(Run { read, tally: tally(&settled), store_kind, extra });
            self.list.fill(Entry::all(settled));
        } else if self.live.has_failed() && self.run.take().is_some() {
            self.list.fill(Vec::new());
        }
    }

    fn detail(&self, cx: &Context) -> Doc {
        let Some(run) = &self.run else {
            return self.live.failure(cx).unwrap_or_else(|| "Reading…".into());
        };
        let Some(entry) = self.list.selected() else {
            return (Tone::Good.of("✓ No findings.\n\n") + &run.read).into();
        };
        let mut doc = entry.detail();
        self.audit.describe(&entry.finding, &run.extra, &mut doc);
        doc
    }

    fn summary(&self, _cx: &Context) -> Phrase {
        self.run
            .as_ref()
            .map(|run| Phrase::from(&run.tally) + Tone::Dim.of(format_args!(" · {}", run.read)))
            .unwrap_or_default()
    }

    fn actions(&self) -> Vec<Action> {
        let decisions = self.decisions().iter().map(|&decision| offer(decision).action);
        let reopen = self.list.selected().is_some_and(Entry::is_ruled).then_some(Action::Reopen);
        decisions
            .chain(reopen)
            .chain(A::ACTIONS.iter().copied())
            .chain([Action::Mark, Action::MarkAll])
            .collect()
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Result<()> {
        let selected = self.list.selected().map(|entry| &entry.finding);
        let decision = self.decisions().iter().find(|&&decision| offer(decision).action == action);
        match (decision, self.list.selected().and_then(Entry::ruling), &self.run) {
            (Some(&decision), _, Some(run)) => self.rule(decision, run.store_kind.clone(), cx),
            (None, Some(ruling), Some(run)) if action == Action::Reopen => {
                reopen(ruling, run.store_kind.clone(), cx)?
            }
            (.., run) => {
                let before = self.audit.clone();
                self.audit.act(action, selected, run.as_ref().map(|run| &run.extra), cx)?;
                if self.audit != before {
                    self.live.expire();
                    self.list.fill(Vec::new());
                    self.run = None;
                }
            }
        }
        Ok(())
    }

    fn offers(&self) -> Vec<Offer> {
        self.decisions().iter().map(|&decision| offer(decision)).collect()
    }

    fn place(&self, _cx: &Context) -> Option<Place> {
        self.list.selected()?.finding.places.first().cloned()
    }

    fn badge(&self, _cx: &Context) -> Option<usize> {
        let waits =
            |entry: &&Entry| matches!(entry.state, State::Open) && entry.finding.severity != Severity::Note;
        self.run.as_ref().map(|_| self.list.items().iter().filter(waits).count())
    }
}
