//! The synergy report for people: pairs, their findings, transplants and what is new.

use jiff::civil::Date;

use super::outcome::{Pairing, SortedPairs, Synergy};
use super::pair::{Chain, Grade, Standing};
use super::pool::ScanScope;
use super::record::{ENTRIES_SEEN, PLUGINS_SEEN};
use super::scan::RegistryState;
use super::transplant::{Track, Transplant};
use crate::audit::Settled;
use crate::host::claude;
use crate::model::{Acceptance, Decision, Doc, Phrase, Place, Tone};
use crate::sys::text;

impl Synergy {
    /// A scan as it is saved: the whole report, and what there was, for the next scan to compare with.
    pub fn record(&mut self, findings: &Settled, date: Date) -> Doc {
        let shown = (std::mem::replace(&mut self.top, usize::MAX), std::mem::replace(&mut self.arrow, "↔"));
        let mut doc = Doc::titled(format!("Synergy scan, {date}"));
        doc.append(self.body(findings));
        (self.top, self.arrow) = shown;
        let seen = |line: Phrase, name: &String| line + " " + Tone::Ours.of(name);
        if let Some(scan) = self.scan() {
            doc.bullet(scan.plugins.iter().fold(PLUGINS_SEEN.into(), seen));
            if let RegistryState::Run { entries, .. } = &scan.registry {
                doc.bullet(entries.iter().fold(ENTRIES_SEEN.into(), seen));
            }
        }
        doc
    }

    pub(super) fn body(&self, findings: &Settled) -> Doc {
        let (mut doc, sorted, risks) = (Doc::new(), self.sorted(findings), Synergy::risks(findings));
        doc.paragraphs(self.preamble());
        doc.section("Discovered pairs", |doc| self.table(doc, sorted.standing(Standing::Discovered)));
        doc.section("Already wired", |doc| self.table(doc, sorted.standing(Standing::Wired)));
        doc.gap().paragraphs(self.remarks(&sorted));
        let notes = sorted.kept().filter_map(Chain::note);
        doc.section("Kept", |doc| {
            notes.fold(self.table(doc, sorted.kept()), |doc, note| doc.gap().source(note))
        });
        if self.scan().is_some() {
            doc.heading("Findings").findings(&risks.open).text(risks.tally());
        }
        if !self.tracks.is_empty() {
            doc.heading("Across projects").text(self.transplant_state());
        }
        doc.paragraphs(self.tracks.iter().map(Track::depth));
        for one in &self.transplants {
            doc.gap().append(one.doc());
        }
        doc.section("What is new", |doc| doc.paragraphs(self.news()));
        if let Some(unused) = self.unused_parts() {
            doc.gap().text(Tone::Dim.of(unused));
        }
        doc
    }

    /// One line on the parts that nobody has set up, so that their silence is not read as an empty result.
    fn unused_parts(&self) -> Option<String> {
        let parts = [
            (self.tracks.is_empty(), "comparing two or more projects (`--track`)"),
            (self.has_no_registry(), "a registry of your skills (`--registry`)"),
        ];
        let unused = Vec::from_iter(parts.into_iter().filter_map(|(applies, part)| applies.then_some(part)));
        (!unused.is_empty()).then(|| format!("Optional, and not set up: {}.", text::list(unused)))
    }

    fn has_no_registry(&self) -> bool {
        self.scan().is_some_and(|scan| matches!(scan.registry, RegistryState::NotConfigured))
    }

    fn table<'a, 'd>(&self, doc: &'d mut Doc, pairs: impl Iterator<Item = &'a Chain>) -> &'d mut Doc {
        let rows = pairs.zip(1..).map(|(pair, rank): (&Chain, usize)| {
            let copied = [&pair.a, &pair.b].into_iter().filter(|end| !end.copies.is_empty());
            let copies = copied.map(|end| format!("copies of {}: {}", end.name, end.copies.join(", ")));
            let basis = [pair.summary.clone()]
                .into_iter()
                .chain(copies)
                .chain(pair.avoid.iter().map(|avoid| format!("avoid: {avoid}")));
            let evidence = pair.evidence.iter().map(|one| {
                quotation(&one.place, &one.quote) + Tone::Dim.of(format_args!(" ({})", one.basis))
            });
            let names =
                Tone::Ours.of(&pair.a.name) + format!(" {} ", self.arrow) + Tone::Ours.of(&pair.b.name);
            [
                rank.to_string().into(),
                names,
                pair.stars(),
                Phrase::join(basis.map(|line| text::one_line(&line).into()), "\n"),
                Phrase::join(evidence, "\n"),
            ]
        });
        doc.table(["#", "Pair", "Grade", "Basis", "Evidence"], 2, rows)
    }

    /// What every run has to say, for formats with no section for it.
    pub fn states(&self, findings: &Settled) -> Vec<String> {
        let parts = [Some(self.transplant_state()), self.registry_state(), self.new_plugins()];
        let parts = parts.into_iter().flatten().collect();
        [self.preamble(), self.remarks(&self.sorted(findings)), parts].concat()
    }

    /// For the screen: what was read and found, less the parts that nobody has set up.
    pub fn in_brief(&self, findings: &Settled) -> Vec<String> {
        let Some(scan) = self.scan() else { return self.preamble() };
        let source = if scan.scope == ScanScope::Installed { "installed here" } else { "in this repository" };
        let read = vec![format!("Read {}, {source}.", scan.read)];
        [read, self.remarks(&self.sorted(findings)), self.news()].concat()
    }

    /// The lines that say what was read, or why nothing was.
    fn preamble(&self) -> Vec<String> {
        match &self.pairing {
            Pairing::Run(scan) => vec![format!("Read {}. Scorer: {}.", scan.read, scan.scorer)],
            Pairing::HarnessError(cause) => vec![
                format!("harness-error: {cause}"),
                "Nothing was measured: this is not an empty result.".into(),
            ],
            Pairing::NotAsked => Vec::new(),
        }
    }

    /// What stands below the tables, or in their place.
    pub(super) fn remarks(&self, sorted: &SortedPairs) -> Vec<String> {
        let Some(scan) = self.scan() else { return Vec::new() };
        let SortedPairs { proposed, beyond_top, decided, held_back } = sorted;
        let kept = sorted.kept().count();
        let (rejected, old) = (decided.len() - kept, text::count(*held_back, "pair"));
        let none = if scan.is_alone() {
            "There is nothing to pair: that takes two plugins."
        } else if !scan.has_chains() {
            "No two components show evidence of chaining."
        } else {
            "No new pair to propose."
        };
        let remarks = [
            (proposed.len() + beyond_top == 0, none.to_owned()),
            (*beyond_top > 0, format!("{beyond_top} more; --all shows them.")),
            (*held_back > 0, format!("{old} left out as recorded or not new; --all shows them.")),
            (!decided.is_empty(), format!("Decided before: {kept} kept, {rejected} rejected.")),
        ];
        remarks.into_iter().filter_map(|(applies, remark)| applies.then_some(remark)).collect()
    }

    /// The state of the registry, unless there is none, and what `--new` found.
    fn news(&self) -> Vec<String> {
        let registry = self.registry_state().filter(|_| !self.has_no_registry());
        registry.into_iter().chain(self.new_plugins()).collect()
    }

    fn transplant_state(&self) -> String {
        format!("Transplants: {}", self.transplant_status())
    }

    fn registry_state(&self) -> Option<String> {
        let scan = match &self.pairing {
            Pairing::Run(scan) => scan,
            Pairing::HarnessError(_) => {
                return Some("Registry: harness-error (what is installed could not be read)".into());
            }
            Pairing::NotAsked => return None,
        };
        let why = match &scan.registry {
            RegistryState::Run { path, entries, new } => {
                format!("{path}: {}, {new} new", text::count(entries.len(), "entry"))
            }
            RegistryState::NotConfigured => format!("no {}/registry/LOCAL_SKILL_REGISTRY.md", claude::FOLDER),
            RegistryState::HarnessError { error } => error.clone(),
        };
        Some(format!("Registry: {} ({why})", scan.registry))
    }

    fn new_plugins(&self) -> Option<String> {
        let new = self.scan()?.new.as_ref()?;
        Some(match &new.plugins[..] {
            _ if !new.has_baseline => {
                "New plugins: all, as no scan has been saved; --save keeps this one".to_owned()
            }
            [] => "New plugins: none since the last saved scan".to_owned(),
            names => format!("New plugins: {}", names.join(", ")),
        })
    }
}

impl Chain {
    pub fn stars(&self) -> Phrase {
        if self.grade == Grade::Risky { Tone::Caution } else { Tone::Good }.of(self.grade)
    }

    /// One pair with all its evidence, for a pane.
    pub fn doc(&self, ruling: Option<&Acceptance>) -> Doc {
        let mut doc =
            Doc::from(self.stars() + " " + Tone::Ours.of(&self.a.name) + " → " + Tone::Ours.of(&self.b.name));
        doc.text(&self.summary).gap();
        doc.fields("Avoid", &self.avoid).fields("Copies", self.a.copies.iter().chain(&self.b.copies));
        if let Some(ruling) = ruling {
            let note = self.note().filter(|_| ruling.decision != Decision::Rejected);
            doc.append(ruling.doc())
                .section("Note, ready to paste", |doc| note.into_iter().fold(doc, Doc::source));
        }
        doc.heading("Evidence");
        for one in &self.evidence {
            let claim = Phrase::from(&one.claim) + Tone::Dim.of(format_args!(" ({})", one.basis));
            doc.item(claim, [quotation(&one.place, &one.quote)]);
        }
        doc
    }
}

impl Transplant {
    pub fn doc(&self) -> Doc {
        let Transplant { from, to, mechanism } = self;
        let tracks = Tone::Ours.of(&from.track) + " → " + Tone::Ours.of(&to.track);
        let quotes = [("Mechanism: ", from), ("Problem: ", to)]
            .map(|(label, said)| Phrase::from(label) + quotation(&said.place, &said.quote));
        let mut doc = Doc::new();
        doc.item(tracks + format!(": {mechanism}, for {}", mechanism.problem()), quotes);
        doc
    }
}

impl Track {
    /// How much of it was read, and what was not.
    pub fn depth(&self) -> String {
        let read = text::list(self.read.iter().map(|file| {
            format!("{} whole ({})", text::slashed(&file.path), text::count(file.lines(), "line"))
        }));
        let read = if read.is_empty() { "nothing" } else { &read };
        let unverified = self.unverified.join(", ");
        let unverified = if unverified.is_empty() { "whatever lies elsewhere" } else { &unverified };
        format!("{}: read {read}. Not opened, so unverified: {unverified}.", self.name)
    }
}

fn quotation(place: &Place, quote: &str) -> Phrase {
    Tone::Ours.of(text::one_line(&place.to_string())) + format!(" \"{}\"", text::one_line(quote))
}
