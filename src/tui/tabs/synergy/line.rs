//! One line of the synergy list, and its detail.

use std::rc::Rc;

use crate::audit::synergy::transplant::Transplant;
use crate::audit::synergy::{Grade, Pair};
use crate::model::{Acceptance, Decision, Doc, Finding, Phrase, Place, Tone};
use crate::tui::tabs::findings::Entry;
use crate::tui::widgets::{Item, ListRow};

pub enum Line {
    Pair(Box<Pair>, Option<Acceptance>),
    Risk(Entry),
    /// With how much of each track was read.
    Transplant(Transplant, Rc<[String]>),
}

impl Line {
    pub fn decisions(&self) -> &'static [Decision] {
        match self {
            Line::Pair(..) => &[Decision::Kept, Decision::Rejected],
            Line::Risk(_) => &[Decision::Intended],
            Line::Transplant(..) => &[],
        }
    }

    pub fn ruling(&self) -> Option<&Acceptance> {
        match self {
            Line::Pair(_, ruling) => ruling.as_ref(),
            Line::Risk(entry) => entry.ruling(),
            Line::Transplant(..) => None,
        }
    }

    pub fn is_decided(&self) -> bool {
        self.ruling().is_some()
    }

    /// What a decision on it refers to.
    pub fn finding(&self) -> Option<Finding> {
        match self {
            Line::Pair(pair, _) => Some(pair.finding()),
            Line::Risk(entry) => Some(entry.finding.clone()),
            Line::Transplant(..) => None,
        }
    }

    pub fn place(&self) -> Option<Place> {
        match self {
            Line::Transplant(transplant, _) => Some(transplant.from.place.clone()),
            _ => self.finding()?.places.into_iter().next(),
        }
    }

    pub fn detail(&self) -> Doc {
        match self {
            Line::Pair(pair, ruling) => pair_detail(pair, ruling.as_ref()),
            Line::Risk(entry) => entry.detail(),
            Line::Transplant(one, depths) => {
                let mut doc = Doc::from(arrow(&one.from.track, &one.to.track));
                doc.text(format!("Transplant: {}, for {}.", one.mechanism, one.mechanism.problem()));
                cite(doc.heading("The mechanism"), &one.from.place, &one.from.quote);
                cite(doc.heading("The problem"), &one.to.place, &one.to.quote);
                doc.heading("What was read");
                depths.iter().for_each(|depth| _ = doc.bullet(depth));
                doc
            }
        }
    }
}

impl Item for Line {
    /// Deciding changes the key, so the cursor moves on to the next.
    fn key(&self) -> String {
        match self {
            Line::Pair(pair, ruling) => {
                let decision = ruling.as_ref().map(|ruling| ruling.decision.to_string());
                format!("{} {} {}", pair.a.name, pair.b.name, decision.unwrap_or_default())
            }
            Line::Risk(entry) => entry.key(),
            Line::Transplant(one, _) => format!("{} {} {}", one.from.track, one.to.track, one.mechanism),
        }
    }

    fn row(&self) -> ListRow {
        match self {
            Line::Pair(pair, ruling) => {
                // The plugins' names would fill a narrow list; the detail has them.
                let [a, b] =
                    [&pair.a, &pair.b].map(|side| side.name.split_once(':').map_or("", |(_, name)| name));
                let right = ruling.as_ref().map(|ruling| Tone::Dim.of(ruling.decision)).unwrap_or_default();
                ListRow { left: stars(pair.grade).padded(4) + arrow(a, b), right }
            }
            Line::Risk(entry) => entry.row(),
            Line::Transplant(one, _) => {
                ListRow { left: arrow(&one.from.track, &one.to.track), right: Tone::Dim.of(one.mechanism) }
            }
        }
    }

    fn group(&self) -> Option<&str> {
        Some(match self {
            _ if self.is_decided() => "Decided",
            Line::Pair(..) => "Pairs",
            Line::Risk(_) => "Risks",
            Line::Transplant(..) => "Across projects",
        })
    }
}

fn stars(grade: Grade) -> Phrase {
    if grade == Grade::Risky { Tone::Caution.of(grade) } else { Tone::Good.of(grade) }
}

fn arrow(from: &str, to: &str) -> Phrase {
    Tone::Ours.of(from) + " → " + Tone::Ours.of(to)
}

fn cite(doc: &mut Doc, place: &Place, quote: &str) {
    doc.hanging("  ", format!("\"{quote}\"")).hanging("  ", Tone::Dim.of(place));
}

fn pair_detail(pair: &Pair, ruling: Option<&Acceptance>) -> Doc {
    let mut doc = Doc::from(stars(pair.grade) + " " + arrow(&pair.a.name, &pair.b.name));
    doc.text(&pair.summary).gap().fields("Avoid", &pair.avoid);
    doc.fields("Copies", pair.a.copies.iter().chain(&pair.b.copies));
    if let Some(ruling) = ruling {
        doc.field("Ruled", Tone::Good.of(ruling.decision) + format!(" on {}", ruling.date));
        doc.field("Reason", &ruling.reason);
        if let Some(note) = pair.note().filter(|_| ruling.decision != Decision::Rejected) {
            doc.heading("Note, ready to paste").text(note.trim_end());
        }
    }
    doc.heading("Evidence");
    for evidence in &pair.evidence {
        doc.bullet(Phrase::from(&evidence.claim) + Tone::Dim.of(format_args!(" ({})", evidence.basis)));
        cite(&mut doc, &evidence.place, &evidence.quote);
    }
    doc
}
