//! A contest for people, and its parts for the screen.

use super::Contest;
use super::contender::{Contender, Entrant};
use crate::audit::usage::{FailedCall, PastRequest};
use crate::host::claude::listing::Fate;
use crate::model::{Doc, Phrase, Scorer, Tone};
use crate::rank;
use crate::sys::text;

/// The contenders that a report lists, beside those that ran for a request like this. JSON has them all.
const LISTED: usize = 12;
/// Under this score, a match is as often chance as not.
const FAIR: f64 = 0.4;
const FAILURES_LISTED: usize = 5;

impl Contest {
    pub fn doc(&self) -> Doc {
        let mut doc = self.opening();
        let has_run = |one: &&Contender| self.past_requests.iter().any(|past| one.entrant.ran_for(past));
        let (first, rest) = self.contenders.split_at(self.contenders.len().min(LISTED));
        let shown = Vec::from_iter(first.iter().chain(rest.iter().filter(has_run)));
        let rows = shown.iter().map(|one| {
            let uses = Phrase::from(one.uses.map_or("?".to_owned(), |uses| uses.to_string()));
            let what = one.title() + Tone::Dim.of(format_args!(" ({})", one.provenance()));
            [uses, one.sight(), Phrase::join([what, Tone::Shared.of(one.words.join(", "))], ": ")]
        });
        let last = if self.answer.is_some() { "Contender" } else { "Contender, and the words that match" };
        doc.gap().table(["Ran", "Model sees", last], 0, rows);
        if let more @ 1.. = self.contenders.len() - shown.len() {
            doc.text(Tone::Dim.of(format_args!("and {more} more; --json lists them")));
        }
        doc.gap().paragraphs(shown.into_iter().filter_map(Contender::caveat));
        // The answer for a name has said what became of each component.
        let off =
            Vec::from_iter(self.turned_off.iter().filter(|one| self.answer.is_none() || one.path.is_none()));
        if !off.is_empty() {
            doc.gap().text(format!(
                "Turned off, and so out of the contest: {}.",
                text::quoted(off.iter().map(|one| &one.name))
            ));
        }
        doc.section("Your requests like it, and what ran", |doc| {
            self.past_requests.iter().fold(doc, |doc, past| {
                doc.hanging(
                    Tone::Dim.of(format_args!("{}  ", past.date)),
                    past.quoted() + " → " + past.outcome(),
                )
            })
        });
        let failures = self.failures_among_contenders().take(FAILURES_LISTED);
        doc.section("Calls that failed", |doc| {
            failures.fold(doc, |doc, failed| doc.bullet(failed.sentence()))
        });
        doc.gap().append(self.sources()).paragraphs(self.next_step());
        doc
    }

    /// What `/name` runs, or what the list of contenders is and is not.
    pub fn opening(&self) -> Doc {
        let request = Tone::Strong.of(format_args!("“{}”", self.request));
        match (&self.answer, &self.contenders[..]) {
            (Some(answer), _) => answer.doc(),
            (None, []) => (Phrase::from("No description comes close to ") + request + ".").into(),
            (None, all) if all.iter().all(|one| one.score.is_some_and(|score| score < FAIR)) => {
                (Phrase::from("Nothing is a good match for ")
                    + request
                    + ". These come closest, maybe by chance.")
                    .into()
            }
            (None, _) => (Phrase::from("These could take ")
                + request
                + ", closest wording first. Nobody can tell which one the model picks.")
                .into(),
        }
    }

    pub fn sources(&self) -> Doc {
        let method = match (&self.answer, self.scorer) {
            (Some(_), _) => "",
            (None, Scorer::Lexical) => " Compared by words.",
            (None, Scorer::Semantic) => " Compared by meaning.",
        };
        let used =
            self.use_summary.as_deref().unwrap_or("Use is unknown: no transcript is read for a repository.");
        Tone::Dim.of(format_args!("Read {}.{method} {used}", self.read)).into()
    }

    /// The failed calls to a contender, on or off, or to the name that was asked about.
    pub fn failures_among_contenders(&self) -> impl Iterator<Item = &FailedCall> {
        self.failed_calls.iter().filter(|failed| {
            let name = failed.name.trim_start_matches('/');
            self.answer.as_ref().is_some_and(|answer| answer.name == name)
                || self.contenders.iter().chain(&self.turned_off).any(|one| one.entrant.is_called(name))
        })
    }

    fn next_step(&self) -> Option<String> {
        let has_rivals = self.transcripts.is_some() && self.contenders.len() > 1;
        has_rivals.then(|| "`skillvet disable NAME` turns one off.".to_owned())
    }
}

impl Contender {
    pub fn title(&self) -> Phrase {
        if self.path.is_some() { Tone::Ours } else { Tone::Native }.of(&self.name)
    }

    /// Its level and kind, or a built-in's class. A plugin's name is part of its own.
    pub fn provenance(&self) -> String {
        match &self.entrant {
            Entrant::Component(one) => format!("{} {}", one.origin.level, self.kind),
            Entrant::BuiltIn(surface) => surface.class.noun().to_owned(),
        }
    }

    /// What the model sees of it, in a word or two.
    pub fn sight(&self) -> Phrase {
        match self.listed {
            Some(Fate::Full | Fate::Cut) => "description".into(),
            Some(Fate::NameOnly) => Tone::Caution.of("name only"),
            Some(Fate::Unlisted) => Tone::Dim.of("nothing"),
            None => Tone::Dim.of("unknown"),
        }
    }

    /// Why the model may have passed over a component that fits.
    fn caveat(&self) -> Option<Phrase> {
        let is_hidden = self.listed.is_some_and(|fate| fate != Fate::Full) && self.path.is_some();
        let said = match self.tally.and_then(|tally| tally.unseen()) {
            _ if is_hidden => format!("the model sees {}", self.listed_detail),
            unseen => format!("it had {}", unseen?),
        };
        Some(self.title() + format!(": {said}."))
    }

    pub fn doc(&self) -> Doc {
        let mut doc = Doc::from(self.title() + Tone::Dim.of(format_args!(" · {}", self.provenance())));
        doc.field("Model sees", &self.listed_detail);
        doc.field("Use", self.tally.map_or("unknown".to_owned(), |tally| tally.in_full()));
        doc.field("Matches", Tone::Shared.of(self.words.join(", ")));
        let description = text::one_line(&self.entrant.text().description);
        let stems = Vec::from_iter(self.words.iter().flat_map(|word| rank::stems(word)));
        doc.text(Phrase::marked(&description, &rank::highlight(&description, &stems), Tone::Shared));
        doc
    }
}

impl PastRequest {
    pub fn quoted(&self) -> Phrase {
        format!("“{}”", self.text).into()
    }

    pub fn outcome(&self) -> Phrase {
        if self.ran.is_empty() { Tone::Dim.of("no skill") } else { Tone::Strong.of(text::list(&self.ran)) }
    }
}
