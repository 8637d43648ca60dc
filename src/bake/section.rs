//! Keeps the Boundary section and the Native steps in step with the rows.

use std::ops::Range;

use super::baked_text::{self, Boundary};
use super::body::{self, Body};
use super::draft::SkillDraft;
use super::list::{self, BuiltinList};
use super::part::BakedPart;
use super::record::{FRAME, LINE, Revision, STEP};
use super::task::{Extent, Renewal, RowTask};
use super::wording::{self, Frame, Templates};
use crate::sys::text;

/// Where the section that we wrote is, even if it has been edited since.
pub fn find(draft: &SkillDraft, tasks: &[RowTask], frame: &Frame) -> Option<Range<usize>> {
    let is_recorded = |key, words: &str| {
        let fingerprint = text::fingerprint(words);
        tasks.iter().any(|task| task.old.baked_text.get(key) == Some(&fingerprint))
    };
    let is_known = |section: &&Boundary| {
        let list = BuiltinList::parse(&draft.document.text[section.listed_span()]);
        list.items.iter().any(|item| is_recorded(LINE, item))
            || is_recorded(FRAME, &list.frame())
            || text::fingerprint(&list.frame()) == fingerprint_of(frame)
    };
    let was_written = tasks.iter().any(|task| task.old.baked_text.contains_key(LINE));
    let sections = baked_text::parse(&draft.document).boundaries;
    let edited = || sections.iter().rfind(|one| was_written && one.looks_baked() && !one.is_by_0_1_0());
    sections.iter().find(is_known).or_else(edited).map(Boundary::listed_span)
}

fn fingerprint_of(frame: &Frame) -> String {
    text::fingerprint(&[&*frame.head, &frame.tail].concat())
}

/// The row's item, by its fingerprint or else by the built-in that it opens with.
fn item_of(list: &BuiltinList, task: &RowTask, key: &str) -> Option<usize> {
    let recorded = task.old.baked_text.get(key);
    let intact = list.items.iter().position(|item| recorded == Some(&text::fingerprint(item)));
    let is_about = |item: &String| {
        list::subject(item) == task.old.native.name && !wording::is_of_another_class(item, &task.old)
    };
    intact.or_else(|| list.items.iter().position(is_about))
}

/// Makes the row's item say `wanted`, or go, and records it under `key`. An item that we never wrote
/// stays. `may_replace` is asked about a person's edit, with the item's line in the list.
pub fn follow_item(
    list: &mut BuiltinList,
    task: &mut RowTask,
    key: &str,
    wanted: Option<String>,
    may_replace: impl FnOnce(usize, &RowTask) -> bool,
) {
    let (at, recorded) = (item_of(list, task, key), task.old.baked_text.get(key).cloned());
    let written = wanted.as_deref().map(text::fingerprint);
    let revision = Revision::of(at.map(|at| &*list.items[at]), recorded.as_ref(), wanted.as_deref());
    let stands = at.is_some() && wanted.is_some() && task.renewal == Renewal::Missing;
    match (revision, at) {
        (Revision::Keep, _) => return task.record(key, written),
        _ if stands => return task.record(key, recorded),
        (Revision::Ask, Some(at)) if recorded.is_none() || !may_replace(list.lines_before(at), task) => {
            return task.record(key, wanted.and(recorded));
        }
        _ => {}
    }
    match (at, wanted) {
        (Some(at), Some(words)) => list.items[at] = words,
        (Some(at), None) => drop(list.items.remove(at)),
        (None, words) => words.into_iter().for_each(|words| list.insert(words)),
    }
    task.record(key, written);
}

/// Gives each row its line, and the skill its section while it has any.
pub fn follow_lines(draft: &mut SkillDraft, tasks: &mut [RowTask], templates: &Templates, frame: &Frame) {
    let span = find(draft, tasks, frame);
    let before = match span.clone() {
        Some(span) => BuiltinList::parse(&draft.document.text[span]),
        None => BuiltinList::empty(&frame.head, &frame.tail),
    };
    let first_line = span.as_ref().map_or(1, |span| draft.document.line_at(span.start));
    let mut list = before.clone();
    for task in tasks.iter_mut().filter(|task| task.extent != Extent::AsItIs) {
        let lacks = |part| task.wants(part) && !task.has(part);
        let may_grow = lacks(BakedPart::Boundary) || task.extent == Extent::Everything;
        let suggests = lacks(BakedPart::Suggestion)
            && wording::can_suggest(&task.new)
            && (may_grow || task.old.baked_text.contains_key(LINE));
        let wanted =
            (lacks(BakedPart::Boundary) || suggests).then(|| wording::line(templates, &task.new, suggests));
        let is_wanted = wanted.is_some();
        follow_item(&mut list, task, LINE, wanted, |line, task| {
            draft.may_replace(first_line + line, "line of the Boundary section", &task.old)
        });
        let Some(at) = item_of(&list, task, LINE) else { continue };
        if is_wanted || (task.allows(BakedPart::Boundary) && task.old.baked.boundary_section) {
            task.claim(BakedPart::Boundary);
        }
        if task.allows(BakedPart::Suggestion) && baked_text::suggests(&list.items[at], &task.new.native.name)
        {
            task.claim(BakedPart::Suggestion);
        }
    }

    // The words around the lines are renewed only while they are as we wrote them.
    let (present, wanted) = (text::fingerprint(&before.frame()), fingerprint_of(frame));
    let recorded = tasks.iter().find_map(|task| task.old.baked_text.get(FRAME)).cloned();
    let is_intact =
        present == wanted || tasks.iter().any(|it| it.old.baked_text.get(FRAME) == Some(&present));
    let is_renewed = tasks.iter().any(|task| task.renewal > Renewal::Missing);
    let mut kept = if is_intact { Some(present.clone()) } else { recorded };
    if is_intact && is_renewed && present != wanted {
        (list.head, list.tail, kept) = (frame.head.clone(), frame.tail.clone(), Some(wanted.clone()));
    }
    for task in tasks.iter_mut().filter(|task| task.new.baked_text.contains_key(LINE)) {
        task.record(FRAME, kept.clone().or(Some(wanted.clone())));
    }

    // The section goes with its last line, unless a person has edited the words around it.
    let left = tasks.iter().find(|it| it.old.baked_text.contains_key(LINE) && it.extent != Extent::AsItIs);
    let goes = |draft: &mut SkillDraft| {
        left.is_some_and(|task| is_intact || draft.may_replace(first_line, BakedPart::Boundary, &task.old))
    };
    match span {
        Some(span) if list.items.is_empty() && goes(draft) => {
            draft.set_text(body::remove(&draft.document.text, span))
        }
        _ if list == before => {}
        Some(span) => draft.set_text(body::replace(&draft.document.text, span, &list.render())),
        None if list.items.is_empty() => {}
        None => {
            let at = Body::prose(&draft.document).closing();
            draft.set_text(body::insert(&draft.document.text, at, &list.render()));
        }
    }
}

/// Makes the row's Native step say `wanted`, or go. A new one stands before the Boundary `section`.
pub fn follow_step(
    draft: &mut SkillDraft,
    task: &mut RowTask,
    wanted: Option<String>,
    section: Option<usize>,
) {
    let recorded = task.old.baked_text.get(STEP).cloned();
    if recorded.is_none() && wanted.is_none() {
        return;
    }
    let steps = baked_text::parse(&draft.document).steps.into_iter();
    let mut named = steps.filter(|step| step.name == task.old.native.name && recorded.is_some());
    let words = |span: &Range<usize>| &draft.document.text[span.clone()];
    let found = named.find(|step| !wording::is_of_another_class(words(&step.span), &task.old));
    let revision =
        Revision::of(found.as_ref().map(|it| words(&it.span)), recorded.as_ref(), wanted.as_deref());
    let stands = match &found {
        Some(_) if wanted.is_some() && task.renewal == Renewal::Missing => true,
        Some(step) => revision == Revision::Ask && !draft.may_replace(step.line, BakedPart::Step, &task.old),
        None => false,
    };
    let text = &draft.document.text;
    match (found, &wanted) {
        _ if stands || revision == Revision::Keep => {}
        (Some(step), Some(words)) => draft.set_text(body::replace(text, step.span, words)),
        (Some(step), None) => draft.set_text(body::remove(text, step.span)),
        (None, words) => {
            let closing = || Body::prose(&draft.document).closing();
            let at = section.map_or_else(closing, |start| body::end_of_text_before(text, start));
            draft.set_text(body::insert(text, at, words.as_deref().unwrap_or_default()));
        }
    }
    if let Some(words) = wanted {
        task.claim(BakedPart::Step);
        task.record(STEP, if stands { recorded } else { Some(text::fingerprint(&words)) });
    }
}
