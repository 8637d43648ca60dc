//! A case in full: the person's component, beside every built-in that it meets.

use super::case::{Case, Question};
use super::compare;
use super::order::Paired;
use crate::audit::overlap::recheck::SideChange;
use crate::audit::overlap::{Candidate, Recommender};
use crate::model::{Doc, Pair, Phrase, Tone};
use crate::native::{CountsAre, InventoryOrigin, ReadStatus};
use crate::sys::text;
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::{bake, rank};

/// The scores from which a match is called strong, and fair.
const STRONG: f64 = 0.5;
const FAIR: f64 = 0.4;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Provenance {
    #[default]
    OneLine,
    Full,
}

pub fn of(case: &Case, provenance: Provenance, cx: &Context) -> Doc {
    let resolver = cx.workspace.resolver();
    let candidates: Vec<Candidate> = case.questions.iter().filter_map(Question::candidate).cloned().collect();
    // Reading every ruling takes longer than the rest of a frame, and only a twin's can be recommended.
    let store = cx.workspace.store.as_ref().filter(|_| has_twin(case, cx));
    let recommender = Recommender::new(resolver, store, &candidates);
    let (mut theirs, mut all_shared) = (Doc::from(Tone::Heading.of("Built into Claude Code")), Vec::new());
    for (job, questions) in by_job(case) {
        if case.questions.len() > 1 {
            theirs.text(Tone::Strong.of(job.map_or("Other jobs".to_owned(), |job| format!("Job: {job}"))));
        }
        for question in questions {
            let (pair, shared) = (question.pair(), compare::shared_stems(question.pair(), cx));
            theirs.append(compare::their_side(pair, strength(question), &shared, cx));
            if let Some(advice) = question.candidate().and_then(|candidate| recommender.recommend(candidate))
            {
                theirs.text(
                    Tone::Dim.of("Recommendation: ") + Tone::Strong.of(advice.action) + ", " + advice.grounds,
                );
            }
            theirs.paragraphs(question.precedent().map(|precedent| Tone::Dim.of(precedent)));
            if provenance == Provenance::Full {
                theirs.append(grounds(question, cx));
            }
            theirs.gap();
            all_shared.extend(shared);
        }
    }
    theirs.paragraphs(decided(case, cx));

    let mut doc = compare::use_line(case.pairs(), cx);
    doc.append(changes(case, cx));
    if provenance == Provenance::Full {
        doc.append(sources(cx)).gap();
    }
    let mut ours = compare::our_side(case.pair(), &all_shared, cx);
    ours.gap().append(resolver.component(case.pair()).map(compare::opening).unwrap_or_default());
    doc.columns(ours, theirs).gap().text(source_line(cx));
    doc
}

/// Whether another component has the same description as the case's, baked text aside.
fn has_twin(case: &Case, cx: &Context) -> bool {
    let Some(own) = cx.workspace.resolver().component(case.pair()) else { return false };
    let said = bake::strip(&own.description);
    cx.workspace.fleet.components.iter().any(|other| {
        bake::strip(&other.description).split_whitespace().eq(said.split_whitespace()) && other.id != own.id
    })
}

/// In the order of each job's strongest built-in.
fn by_job(case: &Case) -> Vec<(Option<&'static str>, Vec<&Question>)> {
    let mut jobs: Vec<(_, Vec<_>)> = Vec::new();
    for question in &case.questions {
        let job = rank::job(&question.pair().native);
        match jobs.iter_mut().find(|(known, _)| *known == job) {
            Some((_, questions)) => questions.push(question),
            None => jobs.push((job, vec![question])),
        }
    }
    jobs
}

fn strength(question: &Question) -> Phrase {
    let Some(candidate) = question.candidate() else { return Tone::Caution.of("ruled before") };
    // As it is shown, so that the word and the figure agree.
    let score = candidate.score.map(|score| (score * 100.0).round() / 100.0).map(|score| match score {
        STRONG.. => format!("strong match ({score:.2})"),
        FAIR.. => format!("fair match ({score:.2})"),
        _ => format!("weak match ({score:.2})"),
    });
    let name = candidate.shared_name.then(|| Tone::Caution.of("answers to your name"));
    let listed = candidate.seed.is_some().then(|| Tone::Caution.of("listed as a known overlap"));
    Phrase::join(name.into_iter().chain(listed).chain(score.map(|score| Tone::Dim.of(score))), " · ")
}

/// What was decided before and what has changed since, where that is the question.
fn changes(case: &Case, cx: &Context) -> Doc {
    let (mut doc, mut changes) = (Doc::new(), Vec::<SideChange>::new());
    for question in &case.questions {
        let theirs = Tone::Native.of(&question.pair().native);
        let since = match (question, cx.row(question.pair())) {
            (Question::Recheck(standing), Some(row)) => {
                doc.text(theirs + " was ruled " + Tone::Strong.of(row.verdict) + ": " + &row.reason);
                doc.hanging("  ", Tone::Dim.of("Look again when: ") + Tone::Strong.of(&row.recheck.trigger));
                &standing.changes
            }
            _ => match question.candidate().and_then(|candidate| candidate.resurfaced.as_deref()) {
                Some(resurfaced) => {
                    doc.text(theirs + " was dismissed: " + &resurfaced.dismissal.reason);
                    &resurfaced.changes
                }
                None => continue,
            },
        };
        let new: Vec<_> = since.iter().filter(|change| !changes.contains(change)).cloned().collect();
        changes.extend(new);
    }
    if changes.is_empty() {
        return doc;
    }
    let is_renamed = changes.iter().any(|change| matches!(change, SideChange::ComponentRenamed(_)));
    let (action, hint) = match is_renamed {
        true => (Action::Rename, " carries its rulings over to the new name."),
        false => (Action::Reverify, " says that what you decided still holds."),
    };
    doc.append(compare::changes(&changes)).gap().text(cx.key(action) + Tone::Dim.of(hint)).gap();
    doc
}

/// The built-ins that this component meets and that need nothing.
fn decided(case: &Case, cx: &Context) -> Option<Phrase> {
    let (store, id) = (cx.workspace.store.as_ref()?, &case.pair().component);
    let is_asked = |pair: &Pair| case.pairs().any(|asked| asked.native == pair.native);
    let mut settled: Vec<Pair> =
        store.pairs_named(id).filter(|it| it.component == *id && !is_asked(it)).collect();
    settled.sort();
    let outcome = |pair: &Pair| {
        let outcome = store.row(pair).map_or("no overlap".to_owned(), |row| row.verdict.to_string());
        format!("{} ({}, {outcome})", pair.native, pair.class.noun())
    };
    (!settled.is_empty())
        .then(|| Tone::Dim.of(format_args!("Already decided: {}", text::list(settled.iter().map(outcome)))))
}

/// Why the pair is listed, and what is known of the built-in.
fn grounds(question: &Question, cx: &Context) -> Doc {
    let (resolver, pair, mut doc) = (cx.workspace.resolver(), question.pair(), Doc::new());
    let why = compare::why(pair, cx);
    let words = (!why.words.is_empty()).then(|| {
        format!("matched on {}, counting synonyms and the usual ways to ask for it", why.words.join(", "))
    });
    let closest = why.sentences.map(|(theirs, ours)| format!("closest sentences: “{theirs}” and “{ours}”"));
    let seed = question.candidate().and_then(|candidate| candidate.seed.as_ref());
    let seed = seed.map(|seed| {
        format!(
            "on the list of known overlaps{}",
            seed.why.iter().map(|why| format!(": {why}")).collect::<String>()
        )
    });
    // The description itself is already above.
    let known = resolver
        .surface(pair)
        .into_iter()
        .flat_map(|surface| &surface.evidence)
        .filter(|line| !line.withheld);
    let lines = [words, closest, seed].into_iter().flatten().chain(known.map(|line| line.text.clone()));
    lines.for_each(|line| _ = doc.bullet(Tone::Dim.of(line)));
    doc
}

/// Where the facts come from, in one line.
pub fn source_line(cx: &Context) -> Phrase {
    let inventory = &cx.workspace.inventory;
    let version = inventory.version().map(|version| format!(" {version}")).unwrap_or_default();
    let doubt = (inventory.integrity.status != ReadStatus::Ok)
        .then(|| Tone::Caution.of("the list may be incomplete"));
    let source = Tone::Dim.of(format_args!("Built-ins of Claude Code{version}"));
    let more = cx.key(Action::Evidence) + " " + Tone::Dim.of(Action::Evidence.hint());
    Phrase::join([source, doubt.unwrap_or_default(), more], " · ")
}

/// What was read, and how far it can be trusted.
pub fn sources(cx: &Context) -> Doc {
    let (inventory, mut doc) = (&cx.workspace.inventory, Doc::new());
    let version =
        inventory.version().map(|version| format!(", for Claude Code {version}")).unwrap_or_default();
    let is_whole = inventory.integrity.counts_are() == CountsAre::Totals;
    let more = if is_whole { "" } else { "; your account may have more" };
    doc.field("Yours", cx.workspace.fleet.summary());
    let origin = match &inventory.origin {
        InventoryOrigin::Pin(path) => format!("the list saved in {}", path.display()),
        other => other.to_string(),
    };
    doc.field("Built-ins", format!("from {origin}{version}{more}"));
    doc.fields("Beware", inventory.integrity.explanation().map(|why| Tone::Caution.of(why)));
    doc.fields("Transcripts", cx.workspace.usage.iter().map(|usage| usage.summary()));
    doc.fields("Matched by", cx.ranking.scored().map(|scored| format!("the {} scorer", scored.scorer)));
    doc
}
