//! A candidate in full: both sides, why it is there, and how far the evidence can be trusted.

use super::compare;
use crate::audit::overlap::{Candidate, Recommender};
use crate::model::{Doc, Phrase, Tone};
use crate::native::ReadStatus;
use crate::rank::Why;
use crate::tui::context::Context;

const GIST_WORDS: usize = 3;

pub fn detail(listed: &Candidate, cx: &Context) -> Doc {
    let (resolver, pair) = (cx.workspace.resolver(), &listed.pair);
    let why = cx.ranking.scored().map(|scored| listed.why(scored)).unwrap_or_default();
    let mut doc = compare::both_sides(&resolver, pair, &why.words);
    doc.gap();
    if let Some(resurfaced) = &listed.resurfaced {
        doc.field("Dismissed", format!("{}: {}", resurfaced.dismissal.date, resurfaced.dismissal.reason));
        doc.append(compare::changes(&resurfaced.changes)).gap();
    }
    let recommender = Recommender::new(resolver, cx.workspace.store.as_ref(), std::slice::from_ref(listed));
    if let Some(advice) = recommender.recommend(listed) {
        doc.field("Recommendation", Tone::Strong.of(advice.label()) + ", " + advice.grounds);
    }
    grounds(&mut doc, listed, &why, cx);
    doc.field(
        "Integration",
        listed.recommended_integration(&resolver).map(|fit| format!("{fit} would fit")).unwrap_or_default(),
    );
    if let Some(surface) = resolver.surface(pair) {
        // The description itself is already above.
        doc.fields("Evidence", surface.evidence.iter().filter(|line| !line.withheld).map(|line| &line.text));
    }
    if listed.re_derivable(&resolver) == Some(false) {
        doc.field(
            "Lane",
            Tone::Bad.of("broken in this inventory, so neither presence nor absence is proved"),
        );
    }
    doc.gap().append(sources(cx));
    doc
}

/// The evidence in one line, for a pane too small to show it.
pub fn gist(listed: &Candidate, cx: &Context) -> Phrase {
    let words = cx.ranking.scored().map(|scored| listed.why(scored).words).unwrap_or_default();
    let words = Phrase::join(words.iter().take(GIST_WORDS).map(|word| Tone::Shared.of(word)), ", ");
    let shared = if words.is_empty() { words } else { Tone::Dim.of("shared: ") + words };
    let seen = listed.surface(&cx.workspace.resolver()).and_then(|surface| surface.last_seen);
    let seen = seen.map(|version| Tone::Dim.of(format_args!("seen in {version}"))).unwrap_or_default();
    Phrase::join(
        [shared, seen, Tone::Dim.of(format_args!("integrity {}", cx.workspace.inventory.integrity.status))],
        " · ",
    )
}

fn grounds(doc: &mut Doc, candidate: &Candidate, why: &Why, cx: &Context) {
    doc.field("Shared words", Phrase::join(why.words.iter().map(|word| Tone::Shared.of(word)), ", "));
    if let Some((theirs, ours)) = &why.sentences {
        let quoted = |sentence: &str| Phrase::from("“") + compare::marked(sentence, &why.words) + "”";
        doc.fields("Closest", [quoted(theirs), quoted(ours)]);
    }
    let score = candidate
        .score
        .zip(cx.ranking.scored())
        .map(|(score, by)| format!("score {score:.2} ({})", by.scorer));
    let seed = candidate
        .seed
        .as_ref()
        .map(|seed| seed.why.as_ref().map_or("seeded".to_owned(), |why| format!("seeded: {why}")));
    let name = candidate.shared_name.then(|| "it has a name of theirs".to_owned());
    let explained = candidate.in_cut || candidate.resurfaced.is_some() || name.is_some() || seed.is_some();
    let other = cx.ranking.gate().filter(|_| !explained).map(|gate| {
        if cx.session.added.contains(&candidate.pair) {
            "you asked for it".to_owned()
        } else {
            format!("it would fail the gate, which goes by the {} score", gate.scorer)
        }
    });
    doc.field("Listed for", [score, name, seed, other].into_iter().flatten().collect::<Vec<_>>().join("; "));
}

/// What was read, and its integrity.
pub fn sources(cx: &Context) -> Doc {
    let (inventory, fleet) = (&cx.workspace.inventory, &cx.workspace.fleet);
    let tone = if inventory.integrity.status == ReadStatus::Ok { Tone::Good } else { Tone::Caution };
    let explanation = inventory.integrity.explanation().map(|why| format!(": {why}")).unwrap_or_default();
    let counts = Tone::Dim.of(format_args!("; counts are {}", inventory.integrity.counts_are()));
    let version = inventory.version().map(|version| format!(", as of {version}")).unwrap_or_default();
    let mut doc = Doc::new();
    doc.field("Integrity", tone.of(inventory.integrity.status) + explanation + counts);
    doc.field("Native side", format!("{}{version}", inventory.origin));
    doc.field("Our side", fleet.summary());
    doc
}
