//! What a half-written verdict would put into the skill, shown while it is typed.

use crate::model::{Doc, Kind, Tone, Verdict};
use crate::ops::{AddedText, RulingDraft, TextPreview};
use crate::sys::text;
use crate::tui::context::Context;

/// Of several components it shows the first skill.
pub fn of(drafts: &[RulingDraft], cx: &Context) -> Doc {
    if cx.is_installed() {
        return Tone::Dim.of("The ruling is private to you, and no installed file is edited.").into();
    }
    let mut skills: Vec<&[RulingDraft]> =
        drafts.chunk_by(|a, b| a.pair.component == b.pair.component).collect();
    let is_several = skills.len() > 1;
    skills.retain(|own| !is_several || own[0].pair.component.kind == Kind::Skill);
    let Some(own) = skills.first() else {
        let words = "Nothing is added to an agent or a command; the rulings are only recorded.";
        return if is_several { Tone::Dim.of(words).into() } else { Doc::new() };
    };
    let mut doc = Doc::new();
    if is_several {
        let (count, name) = (text::count(skills.len(), "skill"), &own[0].pair.component.name);
        doc.text(Tone::Caution.of(format_args!("The same words are for {count}. In {name}:")));
    }
    doc.append(of_one(own, cx));
    doc
}

/// `drafts` are one component's, and never empty.
fn of_one(drafts: &[RulingDraft], cx: &Context) -> Doc {
    let TextPreview { now, later, skipped } = match cx.workspace.preview(drafts) {
        Ok(preview) => preview,
        Err(error) => return Tone::Caution.of(error).into(),
    };
    let first = &drafts[0];
    let mut doc = Doc::new();
    let is_asked_first =
        cx.workspace.store.is_none() && cx.workspace.settings.unanswered().is_ok_and(|it| it.bake);
    let lead = if is_asked_first {
        "If you agree next, this ships to your users"
    } else {
        "This ships to your users"
    };
    show(&mut doc, &now, lead);
    show(&mut doc, &later, "If you choose to run `skillvet apply` later, this ships too");
    if doc.is_empty() {
        let why = match first.pair.component.kind {
            Kind::Skill if first.verdict == Verdict::Defer => {
                "Nothing is added to your skill until you decide.".into()
            }
            Kind::Skill => "Nothing is added to your skill; the ruling is only recorded.".into(),
            kind => format!("Nothing is added to your {kind}, as only skills get text."),
        };
        doc.text(Tone::Dim.of(why));
    }
    skipped.iter().for_each(|skipped| _ = doc.hanging(Tone::Caution.of("! "), skipped.why.to_string()));
    doc
}

/// The skill's own file in full. The others repeat the form, and would push the rest out of view.
fn show(doc: &mut Doc, texts: &[AddedText], lead: &str) {
    let Some((AddedText { path, lines }, others)) = texts.split_first() else { return };
    doc.text(Tone::Caution.of(lead) + ", in " + Tone::Strong.of(text::file_name(path)) + ":");
    lines.iter().for_each(|line| _ = doc.hanging(Tone::Added.of("+ "), Tone::Added.of(line)));
    let others =
        text::list(others.iter().map(|other| {
            text::slashed(other.path.strip_prefix(path.with_file_name("")).unwrap_or(&other.path))
        }));
    doc.paragraphs(
        (!others.is_empty())
            .then(|| Tone::Dim.of(format_args!("Your reason and when to look again ship too, in {others}."))),
    );
}
