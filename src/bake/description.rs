//! Keeps the description phrase, which the rows of a skill share, in step with them.

use super::draft::{DESCRIPTION, SkillDraft};
use super::part::BakedPart;
use super::phrase::{self, GatePhrase};
use super::record::PHRASE;
use super::skip::{Skip, Skipped};
use super::task::{Extent, Renewal, RowTask};
use super::wording::{self, Templates};
use crate::host::claude::listing;
use crate::model::{Document, Row};
use crate::repo::specification;
use crate::sys::text;

pub(super) const LIMIT: usize = specification::DESCRIPTION;

/// The phrase that we wrote, even if it has been edited since.
pub fn find(draft: &SkillDraft, tasks: &[RowTask]) -> Option<GatePhrase> {
    let rows = || tasks.iter().map(|task| &task.old).filter(|row| row.baked_text.contains_key(PHRASE));
    let phrases = phrase::find(&draft.document.description());
    let is_by_0_1_0 = |one: &GatePhrase| {
        let fingerprint = text::fingerprint(&one.text);
        tasks.iter().any(|task| task.old.baked_text.get(BakedPart::Phrase.key()) == Some(&fingerprint))
    };
    let intact = phrases.iter().find(|one| rows().any(|row| one.is_recorded_in(row)));
    let edited = || phrases.iter().rfind(|one| !is_by_0_1_0(one) && rows().any(|row| one.is_for(row)));
    intact.or_else(edited).cloned()
}

/// Returns the rows that the phrase had to leave out. Fails where it can be neither changed nor removed.
pub fn follow(
    draft: &mut SkillDraft,
    tasks: &mut [RowTask],
    templates: &Templates,
) -> Result<Vec<Skipped>, Skip> {
    let (found, mut skipped) = (find(draft, tasks), Vec::new());
    let was_named = |task: &RowTask| task.old.baked_text.contains_key(PHRASE);
    let mut skip = |task: &RowTask, why| skipped.push(Skipped { pair: task.new.pair(), why });
    // The indices of the tasks whose built-ins the phrase is to name.
    let mut named = Vec::new();
    for (index, task) in tasks.iter().enumerate() {
        let lacks = task.wants(BakedPart::Phrase) && !task.has(BakedPart::Phrase);
        if lacks && !wording::can_phrase(templates, &task.new) {
            skip(task, Skip::NoSplit);
        } else if lacks || (task.extent == Extent::AsItIs && was_named(task)) {
            named.push(index);
        }
    }
    // Whether the task is a reason to word the phrase again.
    let concerns = |(index, task): (usize, &RowTask)| match named.contains(&index) {
        true if task.extent == Extent::AsItIs => false,
        true => !was_named(task) || task.renewal > Renewal::Missing || found.is_none(),
        false => was_named(task),
    };
    let recorded = tasks.iter().find_map(|task| task.old.baked_text.get(PHRASE)).cloned();
    let mut fingerprint = recorded.clone();
    if let Some((_, cause)) = tasks.iter().enumerate().find(|&task| concerns(task)) {
        let mut bare = draft.clone();
        found.iter().try_for_each(|phrase| bare.remove_phrase(phrase))?;
        let (worded, words) = loop {
            let rows: Vec<&Row> = named.iter().map(|&index| &tasks[index].new).collect();
            match with_phrase(&bare, &draft.document, wording::phrases(templates, &rows)) {
                Ok(fitting) => break fitting,
                // Those that the phrase already names have the first claim on the room.
                Err(why) => {
                    let last = named.iter().rposition(|&index| !was_named(&tasks[index]));
                    skip(&tasks[named.remove(last.unwrap_or(named.len() - 1))], why);
                }
            }
        };
        let wanted = words.as_deref().map(text::fingerprint);
        let present = found.as_ref().map(GatePhrase::fingerprint);
        let is_intact = found.as_ref().is_none_or(|it| tasks.iter().any(|task| it.is_recorded_in(&task.old)));
        let line = draft.document.line_of(DESCRIPTION);
        if present == wanted || (!is_intact && wanted == recorded) {
            fingerprint = wanted;
        } else if is_intact || draft.may_replace(line, BakedPart::Phrase, &cause.old) {
            *draft = SkillDraft { edited: std::mem::take(&mut draft.edited), ..worded };
            fingerprint = wanted;
        } else {
            named.retain(|&index| was_named(&tasks[index]));
        }
    }
    for (index, task) in tasks.iter_mut().enumerate() {
        if named.contains(&index) {
            task.claim(BakedPart::Phrase);
            task.record(PHRASE, fingerprint.clone());
        } else if task.new.baked_text.remove(PHRASE).is_some() {
            task.new.baked.description_phrase = false;
        }
    }
    Ok(skipped)
}

/// `bare` with the first of the `forms` that fits, and that form. What is no longer than `now` fits too.
fn with_phrase(
    bare: &SkillDraft,
    now: &Document,
    forms: Vec<String>,
) -> Result<(SkillDraft, Option<String>), Skip> {
    let mut outcome = Ok((bare.clone(), None));
    for form in forms {
        let mut draft = bare.clone();
        outcome = draft
            .add_phrase(&form)
            .and_then(|()| within_limits(&draft.document, now))
            .map(|()| (draft, Some(form)));
        if outcome.is_ok() {
            break;
        }
    }
    outcome
}

/// A validator counts the value as YAML gives it, with a block's last line end.
pub(super) fn length(document: &Document) -> usize {
    document.fields.get(DESCRIPTION).and_then(|it| it.as_str()).map_or(0, |it| it.encode_utf16().count())
}

fn within_limits(after: &Document, before: &Document) -> Result<(), Skip> {
    let (length, earlier, entry) = (length(after), length(before), listing::entry_length(after));
    if length > LIMIT && length > earlier {
        Err(Skip::OverLimit { length, limit: LIMIT })
    } else if entry > listing::ENTRY_CAP && entry > listing::entry_length(before) {
        Err(Skip::OverCap { length: entry, cap: listing::ENTRY_CAP })
    } else {
        Ok(())
    }
}
