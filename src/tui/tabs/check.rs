//! Whether `skillvet check` would pass: the badge at the foot of the screen, and the page behind it.

use color_eyre::Result;
use rustc_hash::FxHashMap;

use super::collisions::rivals;
use super::live::Live;
use super::tab::Tab;
use crate::model::{Doc, Finding, Pair, Phrase, Place, Tone};
use crate::native::ReadStatus;
use crate::ops::check::{Check, Gate};
use crate::ops::inventory::Capture;
use crate::ops::{Edit, Workspace};
use crate::sys::text;
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::pinning;
use crate::tui::widgets::{Browse, Item, List, ListRow, in_full};

pub struct Failure {
    pub gate: Gate,
    pub finding: Finding,
    /// The pair that it is about, if any.
    pub pair: Option<Pair>,
}

impl Failure {
    /// The self-check names things as the store does; a person knows them by their pair or their path.
    fn new(gate: Gate, pair: Option<Pair>, mut finding: Finding) -> Failure {
        if gate == Gate::SelfCheck {
            let own_file =
                finding.places.first().filter(|_| ["view", "store"].contains(&finding.name.as_str()));
            let known_as =
                pair.as_ref().map(Pair::to_string).or(own_file.map(|place| text::slashed(&place.path)));
            finding.name = known_as.unwrap_or(finding.name);
        }
        Failure { gate, pair, finding }
    }
}

impl Item for Failure {
    fn key(&self) -> String {
        format!("{} {}", self.finding.name, self.finding.rule.id)
    }

    fn row(&self) -> ListRow {
        let Finding { name, rule, .. } = &self.finding;
        let name = if self.gate == Gate::Collisions { rivals(name) } else { name.clone() };
        ListRow { left: Tone::Bad.of("✗ ") + name, right: Tone::Dim.of(rule.id) }
    }

    fn group(&self) -> Option<&str> {
        Some(match self.gate {
            Gate::Reading => "Files that cannot be read",
            Gate::SelfCheck => "Rulings and the text written from them",
            Gate::Overlap => "Pairs that wait in the queue",
            Gate::Collisions => "Collisions",
            Gate::Distribution => "Distribution",
            Gate::Calls => "Calls that cannot work",
            Gate::Budget => "Budget",
            Gate::Synergy => "Synergy",
        })
    }
}

struct Outcome {
    /// What was compared with what.
    read: String,
    /// Why the list of built-ins is unusable, which fails the command whatever it finds.
    broken: Option<String>,
}

/// Opens the repository as the command does, so that nothing the screen has captured or kept can sway it.
fn run(shown: &Workspace) -> Result<(Outcome, Vec<Failure>)> {
    let workspace = shown.reopened(Capture::Never)?;
    let mut check = Check::run(&workspace)?;
    check.drop_repeats();
    let Check { audits, self_check, .. } = check;
    let of_rulings: FxHashMap<&str, &Pair> =
        self_check.all().filter_map(|it| Some((it.finding.name.as_str(), it.pair.as_ref()?))).collect();
    let pair_of = |finding: &Finding| {
        let ruled = of_rulings.get(finding.name.as_str()).map(|&pair| pair.clone());
        ruled.or_else(|| {
            let (native, component) = finding.subject.split_once(" -> ")?;
            let class = finding.distinction.as_ref().and_then(|class| class.parse().ok());
            workspace.listed_pair(native, class, component)
        })
    };
    let failures = audits.into_iter().flat_map(|(gate, settled)| {
        let failing = settled.open.into_iter().filter(move |finding| gate.fails_on(finding));
        failing.map(move |finding| Failure::new(gate, pair_of(&finding), finding))
    });
    let integrity = &workspace.inventory.integrity;
    let broken = integrity.explanation().filter(|_| integrity.status == ReadStatus::Broken);
    let read = format!(
        "Checked {} against the {}.",
        workspace.fleet.summary(),
        pinning::compared_with(&workspace.inventory)
    );
    Ok((Outcome { read, broken }, failures.collect()))
}

/// It is drawn like a tab, but has no title in the bar.
#[derive(Default)]
pub struct CheckPage {
    live: Live<(Outcome, Vec<Failure>)>,
    /// `None` until the first result is in, and after a run that could not finish.
    outcome: Option<Outcome>,
    list: List<Failure>,
}

impl CheckPage {
    pub fn verdict(&self, cx: &Context) -> Phrase {
        match (&self.outcome, self.list.items().len()) {
            _ if !self.live.is_current(cx) => Tone::Dim.of("checking…"),
            (None, _) => Tone::Bad.of("check cannot run"),
            (Some(Outcome { broken: None, .. }), 0) => Tone::Good.of("check passes"),
            (Some(_), 0) => Tone::Bad.of("check fails"),
            (Some(_), count) => Tone::Bad.of(format_args!("check fails: {count}")),
        }
    }

    pub fn selected(&self) -> Option<&Failure> {
        self.list.selected()
    }
}

impl Tab for CheckPage {
    fn title(&self) -> &'static str {
        "skillvet check"
    }

    fn list(&self) -> &dyn Browse {
        &self.list
    }

    fn list_mut(&mut self) -> &mut dyn Browse {
        &mut self.list
    }

    fn refresh(&mut self, cx: &mut Context) {
        if let Some((outcome, failures)) = self.live.poll_quietly(cx, run) {
            self.outcome = Some(outcome);
            self.list.fill(failures);
        } else if self.live.has_failed() && self.outcome.take().is_some() {
            self.list.fill(Vec::new());
        }
    }

    fn detail(&self, cx: &Context) -> Doc {
        let is_known = self.live.is_current(cx) || self.selected().is_some();
        let Some(Outcome { read, broken }) = self.outcome.as_ref().filter(|_| is_known) else {
            return self.live.placeholder(cx);
        };
        let mut doc = Doc::new();
        let unusable = |why| Tone::Bad.of(format_args!("✗ The list of built-ins is broken: {why}"));
        doc.paragraphs(broken.iter().map(unusable)).gap();
        match self.selected() {
            Some(failure) => _ = doc.append(in_full(&failure.finding)),
            None if broken.is_some() => {}
            None if cx.workspace.store.is_none() => {
                doc.text(Tone::Good.of("✓ `skillvet check` passes."));
                doc.text("Until the first ruling, the cases in the queue do not fail it.");
            }
            None => {
                doc.text(Tone::Good.of("✓ `skillvet check` passes."));
                doc.text("Your rulings, the page that lists them and the text in your skills agree.");
            }
        }
        doc.gap().text(Tone::Dim.of(read));
        doc
    }

    fn summary(&self, cx: &Context) -> Phrase {
        let failures = Some(self.list.items().len()).filter(|&count| count > 0 && self.live.is_current(cx));
        let count = failures.map(|count| text::count(count, "finding") + " to rule on or fix");
        Phrase::join(
            [Tone::Strong.of("Would `skillvet check` pass in CI?"), count.unwrap_or_default().into()],
            " · ",
        )
    }

    fn actions(&self) -> Vec<Action> {
        vec![Action::Regenerate]
    }

    fn act(&mut self, _regenerate: Action, cx: &mut Context) -> Result<()> {
        cx.propose(Edit::Regenerate)
    }

    fn caption(&self) -> Phrase {
        Tone::Dim.of("what it fails on")
    }

    fn place(&self, _cx: &Context) -> Option<Place> {
        self.selected()?.finding.places.first().cloned()
    }

    fn shows_source(&self) -> bool {
        true
    }
}
