//! A component as its author wrote it, so that baking one ruling moves no score and reopens no other.

use std::borrow::Cow;
use std::sync::Arc;

use super::baked_text::{self, BakedContent, Boundary};
use super::draft::{self, DESCRIPTION, HINT, UNATTENDED};
use super::scalar::Scalar;
use super::{body, frontmatter, phrase};
use crate::model::Document;
use crate::sys::text;

/// The document with line feeds for line ends, less the text that a row can bake into it.
pub fn unbaked(document: &Document) -> Cow<'_, Document> {
    without_text(document, Gaps::Closed)
}

/// The same with blank lines in place of that text, for an audit that cites lines.
pub fn blanked(document: &Arc<Document>) -> Arc<Document> {
    match baked_text::may_be_in(document).then(|| without_text(document, Gaps::Blank)) {
        Some(Cow::Owned(blanked)) => Arc::new(blanked),
        _ => Arc::clone(document),
    }
}

/// What becomes of the lines that baked text took up.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Gaps {
    Closed,
    Blank,
}

impl Gaps {
    fn of(self, lines: usize) -> String {
        "\n".repeat(if self == Gaps::Blank { lines } else { 0 })
    }
}

fn without_text(document: &Document, gaps: Gaps) -> Cow<'_, Document> {
    let mut document = match document.text.contains('\r') {
        true => Cow::Owned(frontmatter::reread(document, document.text.replace("\r\n", "\n"))),
        false => Cow::Borrowed(document),
    };
    if ["\n## Boundary", "\n## Native "].iter().any(|heading| text::holds(&document.text, heading)) {
        document = Cow::Owned(frontmatter::reread(&document, without_sections(&document, gaps)));
    }
    if !phrase::find(&document.description()).is_empty() {
        let bare = draft::without_phrases(&document);
        let gap = gaps.of(document.text.lines().count().saturating_sub(bare.text.lines().count()));
        document = Cow::Owned(match Scalar::find(&bare, DESCRIPTION).filter(|_| !gap.is_empty()) {
            Some(Scalar { entry, .. }) => {
                frontmatter::reread(&bare, body::splice(&bare.text, entry.end..entry.end, &gap))
            }
            None => bare,
        });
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

fn without_sections(document: &Document, gaps: Gaps) -> String {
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
        let start = body::end_of_text_before(&document.text, span.start).max(from);
        kept += &document.text[from..start];
        kept += &gaps.of(document.text[start..span.end.max(start)].matches('\n').count());
        from = span.end;
    }
    kept + &document.text[from..]
}
