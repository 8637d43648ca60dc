//! A component as its author wrote it, so that baking one ruling reopens no other.

use std::borrow::Cow;

use super::baked_text::{self, BakedContent, Boundary};
use super::draft::{self, HINT, UNATTENDED};
use super::{body, frontmatter, phrase};
use crate::model::Document;

/// The document with line feeds for line ends, less the text that a row can bake into it.
pub fn unbaked(document: &Document) -> Cow<'_, Document> {
    let mut document = match document.text.contains('\r') {
        true => Cow::Owned(frontmatter::reread(document, document.text.replace("\r\n", "\n"))),
        false => Cow::Borrowed(document),
    };
    if ["\n## Boundary", "\n## Native "].iter().any(|heading| document.text.contains(heading)) {
        document = Cow::Owned(frontmatter::reread(&document, without_sections(&document)));
    }
    if !phrase::find(&document.description()).is_empty() {
        document = Cow::Owned(draft::without_phrases(&document));
    }
    if frontmatter::value(&document, HINT).contains(UNATTENDED) {
        document = frontmatter::remove(&document, HINT, UNATTENDED).map_or(document, Cow::Owned);
    }
    document
}

/// The text of an `unbaked` document, less the quotes and the empty key that baking may have left.
/// Only a row knows whether the author wrote those, so they never count.
pub fn comparable(unbaked: &Document) -> String {
    let head = unbaked.text[..unbaked.body_start].replace(['"', '\'', '\\'], "");
    let kept = head.split_inclusive('\n').filter(|line| line.trim_end().strip_suffix(':') != Some(HINT));
    kept.chain([unbaked.body()]).collect()
}

fn without_sections(document: &Document) -> String {
    let BakedContent { boundaries, steps, suggestions, .. } = baked_text::parse(document);
    let baked = |one: &Boundary| match one.is_by_0_1_0() {
        true => Some(one.span.clone()),
        false => one.looks_baked().then(|| one.listed_span()),
    };
    let mut spans: Vec<_> = (boundaries.iter().filter_map(baked))
        .chain(steps.into_iter().map(|one| one.span))
        .chain(suggestions.into_iter().filter_map(|one| one.section))
        .collect();
    spans.sort_by_key(|span| span.start);
    spans.dedup();
    // Each section goes with the blank lines that were put before it.
    let (mut kept, mut from) = (String::new(), 0);
    for span in spans {
        kept += &document.text[from..body::end_of_text_before(&document.text, span.start).max(from)];
        from = span.end;
    }
    kept + &document.text[from..]
}
