//! What to mend, discovered and wired pairs, notes on them, and ideas that one project could take from another.

use color_eyre::Result;
use color_eyre::eyre::bail;
use rustc_hash::FxHashMap;

use super::audit_tab::{AuditLine, AuditRun, AuditView, Shown};
use super::finding_entry::FindingEntry;
use crate::audit::synergy::{Chain, Propose, ScanScope, Standing, Synergy, Track, rules};
use crate::model::{Acceptance, Decision, Doc, Finding, Phrase, Severity, Tone};
use crate::ops::check::Gate;
use crate::ops::synergy::{self, ScanHistory, SynergyRequest};
use crate::ops::{Audited, Edit, StoreKind, Workspace};
use crate::report::markdown;
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::dialogs::{Confirm, Pager};
use crate::tui::widgets::ListRow;

const DISCOVERED: &str = "Discovered pairs (optional)";
const WIRED: &str = "Already wired";
const TRANSPLANTS: &str = "Ideas from one project for another";

#[derive(Clone, Default, PartialEq)]
pub struct SynergyView {
    propose: Propose,
}

impl AuditView for SynergyView {
    const TITLE: &str = "Synergy";
    const ACTIONS: &[Action] = &[Action::View, Action::Save, Action::Skip];
    const QUESTION: &str = "Which skills of different plugins could be chained?";
    const GATES: &[Gate] = &[Gate::Calls, Gate::Synergy];
    type Audit = Synergy;

    fn run(&self, workspace: &Workspace) -> Result<Audited<Synergy>> {
        let request = SynergyRequest { propose: self.propose, ..SynergyRequest::of(workspace.target()) };
        let audited = synergy::audit(workspace, &request, &workspace.ranker()?.0)?;
        audited.audit.failure().map_or(Ok(audited), |failure| bail!(failure))
    }

    /// What waits for a person comes first.
    fn lines(AuditRun { audited, entries }: &AuditRun<Synergy>) -> Vec<AuditLine> {
        let (on_pairs, risks): (Vec<_>, Vec<_>) =
            entries.iter().enumerate().partition(|(_, entry)| *entry.finding.rule == rules::PAIR);
        let on_pairs: FxHashMap<&String, _> =
            on_pairs.into_iter().map(|found| (&found.1.finding.subject, found)).collect();
        let arrow = |from: &str, to: &str| Tone::Ours.of(from) + " → " + Tone::Ours.of(to);
        let scan = audited.audit.scan();
        let pairs = scan.iter().flat_map(|scan| &scan.pairs).enumerate().filter_map(|(index, pair)| {
            let (position, entry) = *on_pairs.get(&pair.name())?;
            let decision = entry.ruling().map(|ruling| ruling.decision.to_string()).unwrap_or_default();
            // The plugins' names would fill a narrow list; the detail has them.
            let [a, b] =
                [&pair.a, &pair.b].map(|end| end.name.split_once(':').map_or(&*end.name, |(_, name)| name));
            let row = ListRow { left: pair.stars().padded(4) + arrow(a, b), right: Tone::Dim.of(&decision) };
            let key = format!("{} {} {decision}", pair.a.name, pair.b.name);
            let of_finding = AuditLine::of_finding((position, entry));
            let group = if pair.standing == Standing::Wired { WIRED } else { DISCOVERED };
            let line = AuditLine { key, row, group, subject: Some(index), ..of_finding };
            let is_proposed = pair.standing != Standing::Clashing && !scan?.not_new.contains(&pair.name());
            (entry.is_ruled() || is_proposed).then_some(line)
        });
        let (broken, risks): (Vec<_>, Vec<_>) =
            risks.into_iter().partition(|(_, entry)| is_to_fix(&entry.finding));
        let under = |group| move |found| AuditLine { group, ..AuditLine::of_finding(found) };
        let broken = broken.into_iter().map(under("To fix"));
        let risks = risks.into_iter().map(under("Worth knowing before you chain"));
        let transplants = audited.audit.transplants.iter().enumerate().map(|(index, one)| AuditLine {
            key: format!("{} {} {}", one.from.track, one.to.track, one.mechanism),
            row: ListRow { left: arrow(&one.from.track, &one.to.track), right: Tone::Dim.of(one.mechanism) },
            group: TRANSPLANTS,
            entries: Vec::new(),
            subject: Some(index),
            place: Some(one.from.place.clone()),
            columns: "",
            action: None,
        });
        let is_decided = |line: &AuditLine| line.entries.iter().any(|&index| entries[index].is_ruled());
        let (decided, waiting): (Vec<_>, Vec<_>) =
            broken.chain(pairs).chain(risks).chain(transplants).partition(is_decided);
        let decided = decided.into_iter().map(|line| AuditLine { group: "Decided", ..line });
        waiting.into_iter().chain(decided).collect()
    }

    fn detail(run: &AuditRun<Synergy>, line: Option<&AuditLine>, cx: &Context) -> Doc {
        let found = &run.audited.audit;
        let mut doc = match (line, line.and_then(|line| pair_of(found, line))) {
            (Some(line), Some(pair)) => pair.doc(run.entries_of(line).find_map(FindingEntry::ruling)),
            (Some(&AuditLine { subject: Some(index), .. }), _) => {
                let mut doc = found.transplants[index].doc();
                found.tracks.iter().map(Track::depth).fold(doc.heading("What was read"), Doc::bullet);
                doc
            }
            (Some(line), _) => run.describe(line),
            (None, _) => Doc::new(),
        };
        doc.gap().paragraphs(found.in_brief(&run.audited.findings).iter().map(|state| Tone::Dim.of(state)));
        if line.is_none() {
            doc.gap()
                .text(cx.key(Action::Source) + " switches between this repository and what is installed.");
        }
        doc
    }

    fn summary(&self, run: &AuditRun<Synergy>, _: &Context) -> Phrase {
        let Audited { audit, findings, .. } = &run.audited;
        let sorted = audit.sorted(findings);
        let [found, wired] = [Standing::Discovered, Standing::Wired].map(|it| sorted.standing(it).count());
        let read = audit.scan().map_or("", |scan| &scan.read);
        let counts = format!("{} to fix, {found} discovered, {wired} wired", Self::badge(run).unwrap_or(0));
        Phrase::join([counts.into(), Tone::Dim.of(read)], " · ")
    }

    fn caption(&self, run: &AuditRun<Synergy>) -> Phrase {
        let view = match self.propose {
            Propose::Usual => "",
            Propose::New => ", new only",
            Propose::All => ", all",
        };
        let is_installed = run.audited.audit.scan().is_some_and(|scan| scan.scope == ScanScope::Installed);
        Tone::Dim.of(format_args!("{}{view}", if is_installed { "installed" } else { "this repository" }))
    }

    fn store_kind(run: &AuditRun<Synergy>, findings: &[Finding], cx: &Context) -> StoreKind {
        synergy::store_kind(&cx.workspace, &run.audited, findings.iter())
    }

    /// A pair or a note waits for nobody.
    fn badge(run: &AuditRun<Synergy>) -> Option<usize> {
        Some(run.audited.findings.open.iter().filter(|finding| is_to_fix(finding)).count())
    }

    fn act(&mut self, action: Action, shown: Option<Shown<Synergy>>, cx: &mut Context) -> Result<()> {
        let target = cx.workspace.target();
        match (action, shown.map(|Shown { run, line }| (&mut run.audited, line))) {
            (Action::Keep, Some((audited, line))) => {
                let pair = line.and_then(|line| pair_of(&audited.audit, line));
                pair.map_or(Ok(()), |pair| keep(pair, audited.store_kind.clone(), cx))?;
            }
            (Action::Save, Some((Audited { audit, findings, .. }, _))) => {
                let settings = &cx.workspace.settings;
                let record = markdown::draw(&audit.record(findings, settings.today));
                ask_to_save(ScanHistory::of(settings, &target), record, cx);
            }
            (Action::View, _) => {
                self.propose = match self.propose {
                    Propose::Usual => Propose::New,
                    Propose::New => Propose::All,
                    Propose::All => Propose::Usual,
                }
            }
            _ => {}
        }
        Ok(())
    }
}

fn pair_of<'a>(found: &'a Synergy, line: &AuditLine) -> Option<&'a Chain> {
    found.scan()?.pairs.get(line.subject.filter(|_| line.group != TRANSPLANTS)?)
}

fn is_to_fix(finding: &Finding) -> bool {
    finding.severity != Severity::Note && *finding.rule != rules::PAIR
}

fn keep(pair: &Chain, store_kind: StoreKind, cx: &mut Context) -> Result<()> {
    let kept =
        Acceptance::of(&pair.finding(), Decision::Kept, &pair.summary, None, cx.workspace.settings.today);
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

fn ask_to_save(history: ScanHistory, record: String, cx: &mut Context) {
    let file = history.private_file();
    let mut doc = Doc::from("The scan lists your plugins, so it goes to your own data folder:");
    doc.gap().text(Tone::Strong.of(file.display())).gap();
    doc.text(Tone::Dim.of("For a file that git ignores, run `skillvet synergy --save PATH`."));
    cx.open(Confirm::ask("Save this scan?", doc, "save it", move |cx| {
        history.save(&record, None)?;
        cx.say(Tone::Good.of("✓ Saved ") + file.display().to_string());
        Ok(())
    }));
}
