//! Makes one skill's text follow its rows, part by part.

use super::body::Body;
use super::draft::SkillDraft;
use super::inherited::{self, CurrentText};
use super::part::BakedPart;
use super::reference::References;
use super::skip::{Skip, Skipped};
use super::task::{Extent, RowTask};
use super::wording::{self, Frame, Templates};
use super::{baked_text, description, record, section};
use crate::model::{Document, Row};
use crate::sys::ReadError;

pub enum SkillError {
    Read(ReadError),
    /// Text that has to go cannot be taken out.
    Stuck(Skip),
}

/// Returns what there is to tell about rows that got less than they might.
pub fn follow(
    draft: &mut SkillDraft,
    references: &mut References,
    tasks: &mut [RowTask],
    templates: &Templates,
) -> Result<Vec<Skipped>, SkillError> {
    let reference = references.path(draft, tasks);
    let (frame, phrase) = (Frame::new(templates, &reference), description::find(draft, tasks));
    let touched: Vec<usize> = (0..tasks.len()).filter(|&at| tasks[at].extent != Extent::AsItIs).collect();
    for &at in &touched {
        for part in BakedPart::ALL {
            let current =
                CurrentText { section: section::find(draft, tasks, &frame), phrase: phrase.as_ref() };
            inherited::follow(draft, &mut tasks[at], part, &current).map_err(SkillError::Stuck)?;
        }
        references.follow_inherited(draft, &mut tasks[at]).map_err(SkillError::Read)?;
    }

    let had_section = section::find(draft, tasks, &frame).is_some();
    section::follow_lines(draft, tasks, templates, &frame);
    references.follow(draft, tasks, templates, &frame, &reference).map_err(SkillError::Read)?;
    let mut skipped = description::follow(draft, tasks, templates).map_err(SkillError::Stuck)?;
    for at in touched {
        let section = section::find(draft, tasks, &frame).map(|span| span.start);
        let task = &mut tasks[at];
        let lacks_step = task.wants(BakedPart::Step) && !task.has(BakedPart::Step);
        let step = wording::step(templates, &task.new).filter(|_| lacks_step);
        section::follow_step(draft, task, step, section);
        for why in shortfalls(task) {
            let told = Skipped { pair: task.new.pair(), why };
            skipped.extend((!skipped.contains(&told)).then_some(told));
        }
    }
    let first = tasks.iter().find(|task| !had_section && task.new.baked_text.contains_key(record::LINE));
    if let Some((task, at)) = first.and_then(|task| Some((task, Body::prose(&draft.document).unclosed()?))) {
        skipped.push(Skipped { pair: task.new.pair(), why: Skip::NeverClosed(draft.document.line_at(at)) });
    }
    Ok(skipped)
}

fn shortfalls(task: &RowTask) -> Vec<Skip> {
    let (old, new) = (&task.old, &task.new);
    let lacks = |part| task.extent == Extent::Everything && task.wants(part) && !task.has(part);
    let unwritten = match lacks(BakedPart::Suggestion) && !wording::can_suggest(new) {
        true if new.routing.theirs.is_some() => Some(Skip::UnsuggestableName),
        lacks_sentence => (lacks_sentence || lacks(BakedPart::Step)).then_some(Skip::NoSplit),
    };
    // Text that we did not write cannot follow a ruling that has changed.
    let has_changed = (old.verdict, &old.routing) != (new.verdict, &new.routing);
    let is_news = |part: &BakedPart| has_changed || !part.is_in(old.baked);
    let is_foreign = |part: &BakedPart| is_news(part) && task.has(*part) && part.fingerprint(new).is_none();
    unwritten.into_iter().chain(BakedPart::ALL.into_iter().filter(is_foreign).map(Skip::NotOurs)).collect()
}

/// For a file that is not to be edited: the row goes on claiming only what it may, and what is still there.
pub fn keep_what_is_there(document: &Document, row: &mut Row) {
    let readings = [baked_text::parse(document), baked_text::parse_literal(document)];
    for part in BakedPart::ALL {
        let stays = part.suits(row) && readings.iter().any(|content| content.holds(part, row));
        *part.flag(&mut row.baked) &= stays;
        if !stays {
            let is_its_own = |key: &String| key == part.record_key() && part != BakedPart::Suggestion;
            row.baked_text.retain(|key, _| key != part.key() && !is_its_own(key));
        }
    }
    if !row.baked.any() {
        row.baked_text.clear();
    }
    row.budget_caveat &= row.baked.description_phrase;
}
