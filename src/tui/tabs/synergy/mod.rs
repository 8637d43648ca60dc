//! Pairs to keep or reject, risks to acknowledge, and transplants to read.

mod line;

use std::rc::Rc;

use color_eyre::Result;

use self::line::Line;
use super::findings::{self, Entry};
use super::live::Live;
use super::{Offer, Tab};
use crate::audit::synergy::Pair;
use crate::host::claude::locations::Locations;
use crate::model::{Acceptance, Decision, Doc, Phrase, Place, Tone};
use crate::ops::synergy::{self, Propose, Request, Scan, Transplants};
use crate::ops::{self, Edit, StoreKind, Workspace};
use crate::report::synergy::{NOTHING_TO_PAIR, depth, news, record};
use crate::sys::text;
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::dialogs::{Confirm, Pager};
use crate::tui::widgets::{Browse, List};

pub fn tab() -> Box<dyn Tab> {
    Box::new(Synergy::default())
}

struct Scanned {
    scan: Scan,
    transplants: Transplants,
    rulings: Vec<Acceptance>,
}

#[derive(Default)]
struct Synergy {
    /// Whether to read what is installed. Until a person chooses: unless the repository has plugins to pair.
    installed: Option<bool>,
    propose: Propose,
    live: Live<Scanned>,
    scanned: Option<Rc<Scanned>>,
    list: List<Line>,
}

fn scan(workspace: &Workspace, installed: bool, propose: Propose) -> Result<Scanned> {
    let settings = &workspace.settings;
    let locations = installed.then(|| Locations::of_user(&settings.folders.home, &settings.repo));
    let request = Request { locations, propose, ..Request::default() };
    let (ranker, _) = ops::ranking::ranker(settings, settings.ranking.scorer)?;
    Ok(Scanned {
        scan: synergy::scan(settings, &request, &ranker)?,
        transplants: synergy::transplants(settings, &request),
        rulings: synergy::rulings(settings)?,
    })
}

impl Scanned {
    /// What waits for a person comes first.
    fn lines(&self) -> Vec<Line> {
        let sorted = self.scan.sort(&self.rulings);
        let proposed = sorted.proposed.into_iter().map(|pair| Line::Pair(Box::new(pair.clone()), None));
        let decided =
            sorted.decided.into_iter().map(|(pair, ruling)| Line::Pair(Box::new(pair.clone()), Some(ruling)));
        let (acknowledged, open): (Vec<_>, Vec<_>) =
            Entry::all(sorted.findings).into_iter().partition(Entry::is_ruled);
        let tracks = self.transplants.tracks.iter().map(depth).collect::<Rc<[String]>>();
        let transplants =
            self.transplants.pairs.iter().map(|one| Line::Transplant(one.clone(), Rc::clone(&tracks)));
        let waiting = proposed.chain(open.into_iter().map(Line::Risk)).chain(transplants);
        waiting.chain(decided).chain(acknowledged.into_iter().map(Line::Risk)).collect()
    }

    /// What every scan reports, whatever it found.
    fn states(&self) -> Doc {
        let mut doc = Doc::new();
        doc.heading("This scan")
            .text(Tone::Dim.of(format_args!("Read {}. Scorer: {}.", self.scan.read, self.scan.scorer)));
        doc.text(Tone::Dim.of(format_args!("Transplants: {}", self.transplants.status())));
        news(&self.scan).iter().for_each(|line| _ = doc.text(Tone::Dim.of(line)));
        doc
    }
}

impl Synergy {
    fn keep(pair: &Pair, store_kind: StoreKind, cx: &mut Context) -> Result<()> {
        let today = cx.workspace.settings.today;
        let kept = Acceptance::of(&pair.finding(), Decision::Kept, &pair.summary, None, today);
        let note = pair.note();
        cx.propose_then(Edit::Accept(store_kind, vec![kept]), Doc::new(), move |cx| {
            if let Some(note) = &note {
                let mut doc = Doc::from(note.as_str());
                doc.gap().text(Tone::Dim.of("`skillvet synergy` prints this note too."));
                cx.open(Pager::new(Tone::Heading.of("How to chain them, ready to paste"), doc));
            }
            Ok(())
        })
    }

    /// Asks for the reason, for the selected line or all marked ones that take this decision.
    fn rule(&self, decision: Decision, store_kind: StoreKind, cx: &mut Context) {
        let chosen = self.list.chosen().into_iter().filter(|line| line.decisions().contains(&decision));
        let findings: Vec<_> = chosen.filter_map(Line::finding).collect();
        let mut subject = Doc::new();
        findings.iter().for_each(|one| _ = subject.bullet(Tone::Ours.of(&one.name) + " " + &one.detail));
        findings::rule(findings, decision, store_kind, subject, cx);
    }

    fn ask_to_save(scanned: Rc<Scanned>, cx: &mut Context) {
        let file = scanned.scan.private_file();
        let mut doc = Doc::from("The scan lists your plugins, so it goes to your own data folder:");
        doc.gap().text(Tone::Strong.of(file.display())).gap();
        doc.text(Tone::Dim.of("For a file that git ignores, run `skillvet synergy --save PATH`."));
        cx.open(Confirm::ask("Save this scan?", doc, "save it", move |cx| {
            let Scanned { scan, transplants, rulings } = &*scanned;
            scan.save(&record(scan, scan.sort(rulings), transplants, cx.workspace.settings.today), None)?;
            cx.say(Tone::Good.of("✓ Saved ") + file.display().to_string());
            Ok(())
        }));
    }

    fn start_again(&mut self) {
        self.live.expire();
        self.list.fill(Vec::new());
        self.scanned = None;
    }

    fn decisions(&self) -> &'static [Decision] {
        self.list.selected().map_or(&[], Line::decisions)
    }

    fn waiting(&self) -> impl Iterator<Item = &Line> {
        self.list.items().iter().filter(|line| !line.decisions().is_empty() && !line.is_decided())
    }
}

impl Tab for Synergy {
    fn title(&self) -> &'static str {
        "Synergy"
    }

    fn list(&self) -> &dyn Browse {
        &self.list
    }

    fn list_mut(&mut self) -> &mut dyn Browse {
        &mut self.list
    }

    fn refresh(&mut self, cx: &mut Context) {
        let installed = *self.installed.get_or_insert(cx.workspace.fleet.plugins.len() < 2);
        let propose = self.propose;
        if let Some(scanned) =
            self.live.poll(cx, "Pairing", move |workspace| scan(workspace, installed, propose))
        {
            self.list.fill(scanned.lines());
            self.scanned = Some(Rc::new(scanned));
        } else if self.live.has_failed() && self.scanned.take().is_some() {
            self.list.fill(Vec::new());
        }
    }

    fn detail(&self, cx: &Context) -> Doc {
        let Some(scanned) = &self.scanned else {
            return self.live.failure(cx).unwrap_or_else(|| "Reading…".into());
        };
        let mut doc = self.list.selected().map(Line::detail).unwrap_or_else(|| {
            let mut doc =
                Doc::from(if scanned.scan.is_alone() { NOTHING_TO_PAIR } else { "No pair to propose." });
            doc.text(cx.key(Action::Source) + " switches between this repository and what is installed.");
            doc
        });
        doc.append(scanned.states());
        doc
    }

    fn summary(&self, _cx: &Context) -> Phrase {
        let Some(scanned) = &self.scanned else { return Phrase::default() };
        let pairs = self.waiting().filter(|line| matches!(line, Line::Pair(..))).count();
        let risks = self.waiting().count() - pairs;
        Phrase::from(format!("{} and {} to decide", text::count(pairs, "pair"), text::count(risks, "risk")))
            + Tone::Dim.of(format_args!(" · {}", scanned.scan.read))
    }

    fn caption(&self) -> Phrase {
        let source = if self.installed == Some(true) { "installed" } else { "repository" };
        let view = match self.propose {
            Propose::Usual => "",
            Propose::New => ", new only",
            Propose::All => ", all",
        };
        Tone::Dim.of(format_args!("{source}{view}"))
    }

    fn actions(&self) -> Vec<Action> {
        let decisions = self.offers().into_iter().map(|offer| offer.action);
        let reopen = self.list.selected().is_some_and(Line::is_decided).then_some(Action::Reopen);
        let always =
            [Action::Source, Action::View, Action::Save, Action::Skip, Action::Mark, Action::MarkAll];
        decisions.chain(reopen).chain(always).collect()
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Result<()> {
        let store_kind = self.scanned.as_ref().map(|scanned| scanned.scan.store_kind());
        match (action, self.list.selected().zip(store_kind)) {
            (Action::Keep, Some((Line::Pair(pair, _), store_kind))) => Synergy::keep(pair, store_kind, cx)?,
            (Action::Reject, Some((_, store_kind))) => self.rule(Decision::Rejected, store_kind, cx),
            (Action::Accept, Some((_, store_kind))) => self.rule(Decision::Intended, store_kind, cx),
            (Action::Reopen, Some((line, store_kind))) => {
                line.ruling().map_or(Ok(()), |ruling| findings::reopen(ruling, store_kind, cx))?;
            }
            (Action::Save, _) => {
                self.scanned.iter().for_each(|scanned| Synergy::ask_to_save(Rc::clone(scanned), cx))
            }
            (Action::Source, _) => {
                self.installed = self.installed.map(|installed| !installed);
                self.start_again();
            }
            (Action::View, _) => {
                self.propose = match self.propose {
                    Propose::Usual => Propose::New,
                    Propose::New => Propose::All,
                    Propose::All => Propose::Usual,
                };
                self.start_again();
            }
            _ => {}
        }
        Ok(())
    }

    fn offers(&self) -> Vec<Offer> {
        self.decisions().iter().map(|&decision| findings::offer(decision)).collect()
    }

    fn place(&self, _cx: &Context) -> Option<Place> {
        self.list.selected()?.place()
    }

    fn badge(&self, _cx: &Context) -> Option<usize> {
        self.scanned.as_ref().map(|_| self.waiting().count())
    }
}
