//! What the Claude Code docs say.

use schemars::JsonSchema;
use serde::Serialize;

use crate::audit::SCHEMA;
use crate::model::Doc;
use crate::native::docs::{Crosscheck, DocsPage};
use crate::ops::inventory::{Citation, Quote};
use crate::report::Report;
use crate::sys::text;

#[derive(Serialize, JsonSchema)]
#[schemars(title = "skillvet upstream --json")]
pub struct CitationJson<'a> {
    schema: u8,
    #[serde(flatten)]
    page: &'a DocsPage,
    fetched: String,
    find: Option<&'a str>,
    matches: &'a [Quote],
    /// The whole page, where there was nothing to find.
    markdown: Option<&'a str>,
}

impl Report for Citation {
    /// One line of evidence for each quote; with nothing to find, the page itself.
    fn doc(&self) -> Doc {
        let mut doc = Doc::new();
        if self.find.is_none() {
            doc.line(format!("{}, fetched {}", self.page.address, self.fetched));
            doc.gap().source(self.page.markdown.trim_end());
        }
        self.quotes.iter().for_each(|quote| _ = doc.line(&quote.evidence));
        doc
    }

    fn json(&self) -> impl Serialize {
        let (page, fetched, find) = (&self.page, self.fetched.to_string(), self.find.as_deref());
        let markdown = find.is_none().then_some(page.markdown.as_str());
        CitationJson { schema: SCHEMA, page, fetched, find, matches: &self.quotes, markdown }
    }
}

/// A count of what was read, then a line for each kind of disagreement that there is.
pub fn crosscheck_lines(check: &Crosscheck) -> Vec<String> {
    let lists = [
        ("added from the docs", &check.added),
        ("removed according to the docs, and kept", &check.removed_in_docs),
        ("retired according to the catalogue, and not added", &check.retired),
        ("in another class in the docs", &check.reclassified),
        ("aliases that only the docs give", &check.other_aliases),
    ];
    let opening = format!(
        "the commands page has {}: {} added, and {} of ours not on it",
        text::count(check.rows, "row"),
        check.added.len(),
        text::count(check.undocumented.len(), "name"),
    );
    let named = lists.into_iter().filter(|(_, names)| !names.is_empty());
    let lines = named.map(|(label, names)| format!("  {label}: {}", names.join(", ")));
    std::iter::once(opening).chain(lines).collect()
}
