//! One finding in a list, with what has been ruled on it and the form for ruling.

use super::tab::Offer;
use crate::audit::Settled;
use crate::audit::collision::rules::DESCRIPTION_OVERLAP;
use crate::model::{Acceptance, Decision, Doc, Finding, Phrase, Place, Severity, Tone};
use crate::ops::{Edit, StoreKind};
use crate::store::{Store, check_trigger};
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::dialogs::{Field, FieldId, Form, recent};
use crate::tui::switching;
use crate::tui::widgets::{ListRow, in_full};

enum EntryState {
    Open,
    Backlog,
    Ruled(Acceptance),
}

pub struct FindingEntry {
    pub finding: Finding,
    state: EntryState,
}

impl FindingEntry {
    /// The open ones first.
    pub fn all(settled: Settled) -> Vec<FindingEntry> {
        let open = settled.open.into_iter().map(|finding| (finding, EntryState::Open));
        let backlog = settled.backlog.into_iter().map(|finding| (finding, EntryState::Backlog));
        let ruled =
            settled.accepted.into_iter().map(|(finding, ruling)| (finding, EntryState::Ruled(ruling)));
        open.chain(backlog).chain(ruled).map(|(finding, state)| FindingEntry { finding, state }).collect()
    }

    pub fn ruling(&self) -> Option<&Acceptance> {
        if let EntryState::Ruled(ruling) = &self.state { Some(ruling) } else { None }
    }

    pub fn is_ruled(&self) -> bool {
        self.ruling().is_some()
    }

    pub fn detail(&self) -> Doc {
        let mut doc = in_full(&self.finding);
        match &self.state {
            EntryState::Open => &mut doc,
            EntryState::Backlog => {
                doc.field("State", "in the backlog: nobody has looked at it, and it fails no gate")
            }
            EntryState::Ruled(ruling) => doc.append(ruling.doc()),
        };
        doc
    }

    pub fn row(&self) -> ListRow {
        let sign = match self.finding.severity {
            _ if self.is_ruled() => Tone::Good.of("✓ "),
            Severity::Error => Tone::Bad.of("✗ "),
            Severity::Warning => Tone::Caution.of("! "),
            Severity::Note => Tone::Dim.of("· "),
        };
        ListRow { left: sign + &self.finding.name, right: Tone::Dim.of(self.finding.rule.id) }
    }

    pub fn heading(&self) -> &'static str {
        match (&self.state, self.finding.severity) {
            (EntryState::Ruled(_), _) => "Ruled on",
            (EntryState::Backlog, _) => "Backlog",
            (_, Severity::Error) => "Errors",
            (_, Severity::Warning) => "Warnings",
            (_, Severity::Note) => "Notes",
        }
    }
}

pub fn offer(decision: Decision) -> Offer {
    let (action, brief) = match decision {
        Decision::Intended => (Action::Accept, "it is meant"),
        Decision::Dismissed => (Action::Dismiss, "no contest"),
        Decision::PreferOther => (Action::PreferNative, "first yields"),
        Decision::PreferThis => (Action::PreferOurs, "first wins"),
        Decision::Complementary => (Action::Complementary, "keep all"),
        Decision::Superseded => (Action::Superseded, "retire first"),
        Decision::Defer => (Action::Defer, "not sure yet"),
        Decision::Kept => (Action::Keep, "worth using"),
        Decision::Rejected => (Action::Reject, "does not hold"),
    };
    Offer { action, name: decision.to_string(), brief, meaning: decision.meaning() }
}

/// Asks for a reason, shows the diff, and records `decision` on each of `findings`.
pub fn rule(findings: Vec<Finding>, decision: Decision, store_kind: StoreKind, cx: &mut Context) {
    let Some(first) = findings.first() else { return };
    let mut subject = Doc::new();
    match &findings[..] {
        [one] => subject.findings([one]),
        all => all.iter().fold(&mut subject, |doc, one| {
            doc.bullet(Phrase::from(&one.name) + " " + Tone::Dim.of(one.rule.id))
        }),
    };
    let draft = format!("finding {} {} {}", first.rule.id, first.name, findings.len());
    let earlier = cx.workspace.store.iter().flat_map(Store::accepted);
    let earlier = recent(earlier.map(|ruling| (ruling.date.to_string(), &ruling.reason)));
    let mut fields = vec![Field::reason("", earlier)];
    if decision.is_verdict() {
        let trigger =
            Field::text(FieldId::Trigger, "").hint("Optional: the event that should bring this back");
        fields.push(trigger.check(|text| {
            if text.is_empty() { Ok(()) } else { check_trigger(text).map_err(|why| why.to_string()) }
        }));
    }
    let title = Tone::Heading.of(decision) + Tone::Dim.of(format_args!(": {}", decision.meaning()));
    let form = Form::new(title, fields, move |values, cx| {
        let (reason, today) = (values.text(FieldId::Reason), cx.workspace.settings.today);
        let acceptance =
            |finding| Acceptance::of(finding, decision, reason, values.optional(FieldId::Trigger), today);
        let edit = Edit::Accept(store_kind.clone(), findings.iter().map(acceptance).collect());
        let losers: Vec<Place> =
            findings.iter().flat_map(|one| passed_over(one, decision)).cloned().collect();
        cx.propose_then(edit, Doc::new(), move |cx| {
            switching::offer_after_ruling(
                switching::of_files(losers.iter().map(|it| it.path.as_path()), cx),
                cx,
            );
            Ok(())
        })
    });
    cx.open(form.about(subject).drafted(draft, cx));
}

/// The files of the rivals that `decision` does not want the request to go to.
fn passed_over(finding: &Finding, decision: Decision) -> &[Place] {
    let (first, others) = finding.places.split_at(finding.places.len().min(1));
    match decision {
        // Those that share a name share a switch too.
        _ if *finding.rule != DESCRIPTION_OVERLAP => &[],
        Decision::PreferOther | Decision::Superseded => first,
        Decision::PreferThis => others,
        _ => &[],
    }
}
