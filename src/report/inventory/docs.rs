//! What the Claude Code docs say.

use serde_json::{Value, json};

use crate::native::docs::Crosscheck;
use crate::ops::inventory::Claim;
use crate::sys::text;

/// One line of evidence for each quote; with nothing to find, the page itself.
pub fn claim_text(claim: &Claim) -> String {
    if claim.find.is_some() {
        return claim.quotes.iter().map(|quote| format!("{}\n", quote.evidence)).collect();
    }
    let page = &claim.page;
    format!("{}, fetched {}\n\n{}\n", page.address, claim.fetched, text::printable(page.markdown.trim_end()))
}

pub fn claim_json(claim: &Claim) -> Value {
    let quotes = claim
        .quotes
        .iter()
        .map(|quote| json!({ "line": quote.line, "text": quote.text, "evidence": quote.evidence }));
    json!({
        "schema": 1,
        "slug": claim.page.slug,
        "address": claim.page.address,
        "title": claim.page.title,
        "fetched": claim.fetched,
        "find": claim.find,
        "matches": quotes.collect::<Value>(),
        "markdown": claim.find.is_none().then_some(&claim.page.markdown),
    })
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
    std::iter::once(opening)
        .chain(named.map(|(label, names)| format!("  {label}: {}", names.join(", "))))
        .collect()
}
