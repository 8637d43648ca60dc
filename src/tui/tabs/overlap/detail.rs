//! A candidate, a row or a dismissal in full.

use super::compare;
use crate::audit::overlap::recheck::SideChange;
use crate::audit::overlap::{Candidate, PairSide, Recommender};
use crate::model::{Dismissal, Doc, Phrase, Row, Tone};
use crate::native::ReadStatus;
use crate::rank::Why;
use crate::tui::context::Context;

const GIST_WORDS: usize = 3;

/// Both sides, why the pair is listed, and how far the evidence can be trusted.
pub fn of_candidate(listed: &Candidate, cx: &Context) -> Doc {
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
        doc.field("Recommendation", Tone::Strong.of(advice.action) + ", " + advice.grounds);
    }
    grounds(&mut doc, listed, &why, cx);
    doc.fields(
        "Integration",
        listed.recommended_integration(&resolver).map(|fit| format!("{fit} would fit")),
    );
    if let Some(surface) = resolver.surface(pair) {
        // The description itself is already above.
        doc.fields("Evidence", surface.evidence.iter().filter(|line| !line.withheld).map(|line| &line.text));
    }
    if listed.re_derivable(&resolver) == Some(false) {
        let broken = "broken in this inventory, so neither presence nor absence is proved";
        doc.field("Lane", Tone::Bad.of(broken));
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
    let integrity = Tone::Dim.of(format_args!("integrity {}", cx.workspace.inventory.integrity.status));
    Phrase::join([shared, seen, integrity], " · ")
}

fn grounds(doc: &mut Doc, candidate: &Candidate, why: &Why, cx: &Context) {
    doc.field("Shared words", Phrase::join(why.words.iter().map(|word| Tone::Shared.of(word)), ", "));
    if let Some((theirs, ours)) = &why.sentences {
        let quoted = |sentence: &str| Phrase::from("“") + compare::marked(sentence, &why.words) + "”";
        doc.fields("Closest", [quoted(theirs), quoted(ours)]);
    }
    let score = candidate.score.zip(cx.ranking.scored());
    let score = score.map(|(score, by)| format!("score {score:.2} ({})", by.scorer));
    let seed = candidate.seed.as_ref().map(|seed| seed.why.as_ref());
    let seed = seed.map(|why| why.map_or("seeded".to_owned(), |why| format!("seeded: {why}")));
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

/// A row that is due opens with its trigger, then old against new.
pub fn of_row(row: &Row, changes: &[SideChange], unchecked: &[PairSide], cx: &Context) -> Doc {
    let (pair, meaning) = (row.pair(), |meaning| Tone::Dim.of(format_args!(": {meaning}")));
    let mut doc = Doc::from(compare::title(&pair));
    if !changes.is_empty() {
        doc.field("Trigger", Tone::Strong.of(&row.recheck.trigger)).append(compare::changes(changes));
        doc.gap().text(Tone::Dim.of("Whether the trigger fired is your call.")).heading("The ruling");
    }
    doc.field("Verdict", Tone::Strong.of(row.verdict) + meaning(row.verdict.meaning()));
    doc.fields("Retired", row.retired.map(|date| format!("on {date}; the component may be deleted")));
    doc.field("Reason", &row.reason);
    if changes.is_empty() {
        doc.field("Trigger", &row.recheck.trigger);
    }
    doc.field("Verified", Phrase::from(&row.recheck.verified) + standing(unchecked));
    doc.field("Integration", Tone::Plain.of(row.integration) + meaning(row.integration.meaning()));
    doc.fields("Theirs is for", &row.routing.theirs).fields("Ours is for", &row.routing.ours);
    doc.field("Theirs writes", row.routing.writes.map_or("", |writes| if writes { "yes" } else { "no" }));
    doc.field("Baked", baked(row));
    doc.field("Caveat", if row.budget_caveat { "the listing budget may cut the baked text" } else { "" });
    doc.heading("Both sides today").append(compare::of(&pair, cx)).gap();
    let seen = &row.observation;
    doc.field("Observed", format!("{}, {}: {}", seen.date, seen.class, seen.detail));
    doc.fields("Evidence", &row.evidence);
    doc
}

pub fn of_dismissal(dismissal: &Dismissal, changes: &[SideChange], cx: &Context) -> Doc {
    let pair = dismissal.pair();
    let mut doc = Doc::from(compare::title(&pair));
    doc.field("Dismissed", format!("on {}, as of Claude Code {}", dismissal.date, dismissal.as_of));
    doc.field("Reason", &dismissal.reason).gap().append(compare::changes(changes));
    doc.heading("Both sides today").append(compare::of(&pair, cx));
    doc
}

fn standing(unchecked: &[PairSide]) -> Phrase {
    let which = match unchecked {
        [] => return Phrase::default(),
        [PairSide::Native] => "their text is",
        [PairSide::Component] => "our text is",
        _ => "both texts are",
    };
    Tone::Dim.of(format_args!("; {which} unchecked, with nothing of the same source to compare"))
}

fn baked(row: &Row) -> String {
    let pieces = [
        (row.baked.description_phrase, "description phrase"),
        (row.baked.boundary_section, "Boundary section"),
        (row.baked.native_step, "Native step"),
        (row.baked.suggest_sentence, "suggest sentence"),
    ];
    pieces.into_iter().filter_map(|(there, piece)| there.then_some(piece)).collect::<Vec<_>>().join(", ")
}
