//! Text that is kept or taken out, but never written: what 0.1.0 baked, and what someone else wrote.
//!
//! 0.1.0 gave each row a section, a phrase and a reference file of its own. It recorded them under
//! the names of the `baked` flags, which nothing else does.

use std::ops::Range;

use super::baked_text::{self, Boundary};
use super::draft::{DESCRIPTION, SkillDraft};
use super::part::BakedPart;
use super::phrase::{self, GatePhrase, PhraseGate};
use super::skip::Skip;
use super::task::{Renewal, RowTask};
use super::{body, clause, record, wording};
use crate::model::{Row, Verdict};
use crate::sys::text;

enum Found {
    Phrase(GatePhrase),
    Span(Range<usize>),
}

/// Where today's text is, which none of this may touch.
pub struct CurrentText<'a> {
    pub section: Option<Range<usize>>,
    pub phrase: Option<&'a GatePhrase>,
}

impl CurrentText<'_> {
    fn is_clear_of(&self, offset: usize) -> bool {
        self.section.as_ref().is_none_or(|section| !section.contains(&offset))
    }
}

/// Keeps one part and claims it for the row, or takes it out.
pub fn follow(
    draft: &mut SkillDraft,
    task: &mut RowTask,
    part: BakedPart,
    current: &CurrentText,
) -> Result<(), Skip> {
    let (recorded, was_claimed) = (task.old.baked_text.get(part.key()).cloned(), part.is_in(task.old.baked));
    if recorded.is_none() && part.fingerprint(&task.old).is_some() {
        return Ok(());
    }
    let Some(found) = find(draft, task, part, current) else {
        if recorded.is_none()
            && was_claimed
            && task.allows(part)
            && is_loosely_there(draft, task, part, current)
        {
            task.claim(part);
        }
        return Ok(());
    };
    let (words, line) = match &found {
        Found::Phrase(phrase) => (&*phrase.text, draft.document.line_of(DESCRIPTION)),
        Found::Span(span) => (&draft.document.text[span.clone()], draft.document.line_at(span.start)),
    };
    let is_intact = recorded == Some(text::fingerprint(words));
    let stays = match recorded {
        Some(_) => task.wants(part) && task.renewal < Renewal::All,
        // A Boundary section is legal without a row. Any other part that a row claimed would fail the self-check.
        None => task.allows(part) || part == BakedPart::Boundary || !was_claimed,
    };
    if !stays && (is_intact || draft.may_replace(line, part, &task.old)) {
        return match found {
            Found::Phrase(phrase) => draft.remove_phrase(&phrase),
            Found::Span(span) => {
                draft.set_text(body::remove(&draft.document.text, span));
                Ok(())
            }
        };
    }
    if task.wants(part) || (task.allows(part) && was_claimed) {
        task.claim(part);
        task.record(part.key(), recorded);
    }
    Ok(())
}

fn find(draft: &SkillDraft, task: &RowTask, part: BakedPart, current: &CurrentText) -> Option<Found> {
    let (row, document) = (&task.old, &draft.document);
    let (name, recorded) = (&row.native.name, row.baked_text.get(part.key()));
    let is_intact = |words: &str| recorded == Some(&text::fingerprint(words));
    let content = || baked_text::parse(document);
    match part {
        BakedPart::Phrase => {
            let phrases = phrase::find(&document.description());
            let gate = PhraseGate::of(row.native.class);
            let others = phrases.iter().filter(|one| current.phrase.is_none_or(|ours| ours.text != one.text));
            let mut named = others.filter(|one| one.gate == gate && one.names(name));
            let intact = phrases.iter().find(|one| is_intact(&one.text));
            let found = intact.or_else(|| named.find(|one| !wording::is_of_another_class(&one.text, row)));
            found.cloned().map(Found::Phrase)
        }
        BakedPart::Boundary => {
            let mut sections = content().boundaries;
            sections.retain(|one| current.is_clear_of(one.span.start) && one.names(name));
            sections.retain(|one| !wording::is_of_another_class(one.heading(), row));
            // A passing mention does not carry the split that the person has just given.
            let mention_will_do = task.new.routing.is_empty() || row.baked.boundary_section;
            sections
                .retain(|one| one.is_titled_for(name) || one.is_about_rivals() || row.baked.boundary_section);
            let serves = |one: &&Boundary| match (recorded, one.is_by_0_1_0()) {
                (Some(_), is_ours) => is_ours && one.is_titled_for(name),
                (None, is_ours) => one.is_titled_for(name) || (mention_will_do && !is_ours),
            };
            let found =
                sections.iter().find(|one| is_intact(&one.text)).or_else(|| sections.iter().find(serves));
            found.map(|one| Found::Span(one.span.clone()))
        }
        BakedPart::Step => {
            let of_a_namesake =
                |span: &Range<usize>| wording::is_of_another_class(&document.text[span.clone()], row);
            Some(content().step(name)?.span.clone()).filter(|span| !of_a_namesake(span)).map(Found::Span)
        }
        BakedPart::Suggestion => {
            let found = content()
                .suggestions
                .into_iter()
                .find(|one| one.name == *name && current.is_clear_of(one.start));
            found.map(|one| Found::Span(one.span(&document.text)))
        }
    }
}

/// Whether someone else's part is there only by the Python tool's reading, in which a phrase need
/// not name its built-in and a code block counts. Its flag has to stay, or the self-check would fail.
fn is_loosely_there(draft: &SkillDraft, task: &RowTask, part: BakedPart, current: &CurrentText) -> bool {
    let (content, name) = (baked_text::parse_literal(&draft.document), &task.old.native.name);
    match part {
        BakedPart::Phrase => content.phrases.len() > usize::from(current.phrase.is_some()),
        BakedPart::Boundary => !task.wants(part) && content.boundary(name).is_some(),
        BakedPart::Step => content.step(name).is_some(),
        BakedPart::Suggestion => content.suggestion(name).is_some_and(|one| current.is_clear_of(one.start)),
    }
}

/// Whether the section that 0.1.0 wrote says something else than its row, as after an edit to the store by hand.
pub fn contradicts(draft: &SkillDraft, row: &Row) -> bool {
    let Some(recorded) = row.baked_text.get(BakedPart::Boundary.key()) else { return false };
    let sections = baked_text::parse(&draft.document).boundaries;
    let Some(section) = sections.iter().find(|one| text::fingerprint(&one.text) == *recorded) else {
        return false;
    };
    let verdict = match row.verdict {
        Verdict::PreferNative => "` comes first",
        Verdict::PreferOurs => "this skill comes first",
        Verdict::Superseded => "is superseded by",
        Verdict::Complementary | Verdict::Defer => "do different jobs",
    };
    let writes = match row.routing.writes {
        Some(true) => "writes files, so",
        Some(false) => "writes no files",
        None => "is not recorded",
    };
    let letters = |words: &str| words.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let mut jobs =
        [&row.routing.theirs, &row.routing.ours].into_iter().filter_map(|it| clause::job(it.as_ref()));
    let words = text::collapse(&section.text);
    !(words.contains(verdict)
        && words.contains(writes)
        && jobs.all(|job| letters(&words).contains(&letters(&job))))
}

/// The reference file that 0.1.0 wrote for the row, with its fingerprint.
pub fn reference(row: &Row) -> Option<(&str, &String)> {
    let path = record::own_reference(row)?;
    Some((path, row.baked_text.get(path)?))
}
