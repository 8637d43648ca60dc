//! The listing budget: a short section for `report`, and the whole of it for `budget`.

use std::fmt::Write;

use serde_json::{Value, json};

use super::findings;
use super::style::{self, BAD, CAUTION, DIM, GOOD, HEADING, NAME, paint};
use crate::audit::budget::{Budget, Entry, Fate, MEASURED_ON, Standing, thousands};
use crate::model::{Finding, markdown};
use crate::sys::text::{self, count};

const BAR_WIDTH: usize = 30;
/// How many names a sentence gives before it counts the rest.
const NAMED: usize = 5;
/// Rows of a table, unless all are asked for.
const SHOWN: usize = 15;

/// The facts of the summary, a sentence or two each.
pub fn sentences(budget: &Budget) -> Vec<String> {
    let (demand, limit, native) = (budget.demand(), budget.limits.budget(), budget.native());
    let verdict = match budget.overflow() {
        0 => format!("{} to spare", thousands(limit - demand)),
        over => format!("{} over", thousands(over)),
    };
    let mut sentences = vec![
        format!(
            "The listing needs {} of {} characters ({verdict}), assuming {}.",
            thousands(demand),
            thousands(limit),
            budget.limits
        ),
        format!(
            "These skills take {}. Claude Code's own take {}, as measured on {MEASURED_ON}; some accounts have more.",
            thousands(demand.saturating_sub(native)),
            thousands(native.min(demand))
        ),
    ];
    let dropped = budget.dropped();
    if !dropped.is_empty() {
        let basis =
            if budget.is_estimate() { "an estimate, as there is no usage data" } else { "by recorded use" };
        sentences.push(format!("Listed by name only ({basis}): {}.", names(&dropped)));
    }
    let ours = budget.ours();
    let those = |test: &dyn Fn(&Entry, Fate) -> bool| -> Vec<&Entry> {
        ours.iter().filter(|(entry, fate)| test(entry, *fate)).map(|(entry, _)| *entry).collect()
    };
    let cut = format!("Cut at {} characters", thousands(budget.limits.cap));
    for (label, entries) in [
        (cut.as_str(), those(&|_, fate| fate == Fate::Cut)),
        ("Exempt, and not listed at all", those(&|_, fate| fate == Fate::Unlisted)),
        (
            "Baked phrases that the model would not see",
            those(&|entry, fate| entry.baked > 0 && fate == Fate::NameOnly),
        ),
    ] {
        sentences.extend((!entries.is_empty()).then(|| format!("{label}: {}.", names(&entries))));
    }
    sentences.push(baking(budget));
    sentences
}

fn baking(budget: &Budget) -> String {
    let waiting = budget.entries.iter().filter(|entry| budget.growth(entry) > 0).count();
    let baked: usize = budget.entries.iter().map(|entry| entry.baked).sum();
    let so_far = if baked > 0 {
        format!("Baked phrases take {} characters. ", thousands(baked))
    } else {
        String::new()
    };
    if waiting == 0 {
        return format!("{so_far}No phrase is waiting to be baked.");
    }
    let cost = match &budget.dropped_by_baking()[..] {
        [] => String::new(),
        losers => format!(", and leave {} with a name only", names(losers)),
    };
    format!(
        "{so_far}Baking would add at least {} characters to {}{cost}.",
        thousands(budget.pending()),
        count(waiting, "entry")
    )
}

fn names(entries: &[&Entry]) -> String {
    let named: Vec<&str> = entries.iter().take(NAMED).map(|entry| entry.name.as_str()).collect();
    match entries.len().saturating_sub(NAMED) {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}

/// What becomes of an entry, in a few words.
pub fn outcome(entry: &Entry, fate: Fate) -> String {
    match (entry.standing, fate) {
        (Standing::Unlisted(why), _) => format!("not listed: {why}"),
        (Standing::NameOnly, _) => "name only, by skillOverrides".to_owned(),
        (_, Fate::NameOnly) => "name only".to_owned(),
        (_, Fate::Cut) => "cut".to_owned(),
        _ => "in full".to_owned(),
    }
}

/// How many cells of a bar are used, pending and free. The bar ends at the limit.
pub fn cells(size: usize, pending: usize, limit: usize, width: usize) -> [usize; 3] {
    let scaled = |size: usize| size.saturating_mul(width).div_ceil(limit.max(1)).min(width);
    let (used, with_pending) = (scaled(size), scaled(size + pending));
    [used, with_pending - used, width - with_pending]
}

fn bar(size: usize, pending: usize, limit: usize) -> String {
    let [used, added, free] = cells(size, pending, limit, BAR_WIDTH);
    let (colour, end) = if size > limit { (BAD, ">") } else { (GOOD, "|") };
    [
        paint(colour, "█".repeat(used)),
        paint(CAUTION, "▒".repeat(added)),
        paint(DIM, "·".repeat(free)),
        paint(colour, end),
    ]
    .concat()
}

/// The section of `report`, less its heading.
pub fn text(budget: &Budget) -> String {
    let (demand, limit) = (budget.demand(), budget.limits.budget());
    let head =
        format!("  {} {}%\n", bar(demand, budget.pending(), limit), demand.saturating_mul(100) / limit);
    sentences(budget).iter().fold(head, |out, sentence| out + &style::paragraph(2, sentence))
}

/// The section of `report`, less its heading.
pub fn markdown(budget: &Budget) -> String {
    sentences(budget).iter().map(|sentence| format!("- {}\n", markdown::prose(sentence))).collect()
}

/// The section of `report`.
pub fn json(budget: &Budget) -> Value {
    let names = |entries: Vec<&Entry>| entries.iter().map(|entry| entry.name.clone()).collect::<Vec<_>>();
    let cut = budget.ours().into_iter().filter(|&(_, fate)| fate == Fate::Cut).map(|(entry, _)| entry);
    let limits = budget.limits;
    json!({
        "limits": {
            "budget": limits.budget(),
            "window": limits.window,
            "bytes_per_token": limits.bytes_per_token,
            "fraction": limits.fraction,
            "fixed": limits.fixed,
            "entry_cap": limits.cap,
            "bundled_skills": limits.bundled,
        },
        "demand": budget.demand(),
        "listed": budget.listed(),
        "overflow": budget.overflow(),
        "native": { "size": budget.native(), "measured_on": MEASURED_ON },
        "estimate": budget.is_estimate(),
        "name_only": names(budget.dropped()),
        "cut": names(cut.collect()),
        "baking": { "adds_at_least": budget.pending(), "would_drop": names(budget.dropped_by_baking()) },
    })
}

pub fn full_text(budget: &Budget, found: &[Finding], all: bool) -> String {
    let mut out = format!(
        "{}\n{}\n{}",
        paint(HEADING, "Listing budget"),
        style::paragraph(0, &format!("Read {}.", budget.subject)),
        text(budget)
    );
    let (shares, ours) = (budget.shares(), budget.ours());
    let shown = if all { usize::MAX } else { SHOWN };
    if shares.len() > 1 {
        let _ = writeln!(out, "\n{}", paint(HEADING, "Each plugin against the budget"));
        for share in shares.iter().take(shown) {
            let bar = bar(share.size, share.pending, budget.limits.budget());
            let detail = format!("{}, {} name only", count(share.entries, "entry"), share.name_only);
            let _ = writeln!(
                out,
                "  {bar} {:>7}  {}  {}",
                thousands(share.size),
                paint(NAME, share.origin),
                paint(DIM, detail)
            );
        }
        out += &rest(shares.len(), shown);
    }
    if !ours.is_empty() {
        let _ = writeln!(out, "\n{}", paint(HEADING, "Each entry against the cap"));
    }
    for &(entry, fate) in ours.iter().take(shown) {
        let bar = bar(entry.length, entry.pending, budget.limits.cap);
        let outcome = paint(
            if matches!(fate, Fate::Cut | Fate::NameOnly) { CAUTION } else { DIM },
            outcome(entry, fate),
        );
        let _ =
            writeln!(out, "  {bar} {:>7}  {}  {outcome}", thousands(entry.length), paint(NAME, &entry.name));
    }
    out += &rest(ours.len(), shown);
    if !found.is_empty() {
        let _ = writeln!(out, "\n{}", findings::text(found).trim_end());
    }
    out
}

fn rest(total: usize, shown: usize) -> String {
    match total.saturating_sub(shown) {
        0 => String::new(),
        more => format!("  {}\n", paint(DIM, format!("and {more} more; --all lists them"))),
    }
}

pub fn full_markdown(budget: &Budget, found: &[Finding]) -> String {
    let mut out =
        format!("# Listing budget\n\nRead {}.\n\n{}", markdown::prose(&budget.subject), markdown(budget));
    if !found.is_empty() {
        let _ = write!(out, "\n## Findings\n\n{}", findings::markdown(found));
    }
    out += "\n## Entries\n\n| Entry | Characters | Baking adds | Listed |\n|---|--:|--:|---|\n";
    for (entry, fate) in budget.ours() {
        let _ = writeln!(
            out,
            "| {} | {} | {} | {} |",
            markdown::cell(&entry.name),
            entry.length,
            entry.pending,
            outcome(entry, fate)
        );
    }
    out
}

pub fn full_json(budget: &Budget, found: &[Finding]) -> String {
    let entries = budget.with_fates().map(|(entry, fate)| {
        json!({
            "name": entry.name,
            "origin": entry.origin,
            "path": entry.place.as_ref().map(|place| text::slashed(&place.path)),
            "length": entry.length,
            "cost": budget.cost(entry),
            "baked": entry.baked,
            "pending": entry.pending,
            "priority": entry.priority,
            "competes": entry.standing == Standing::Competes,
            "fate": fate,
            "outcome": outcome(entry, fate),
        })
    });
    let mut report = json(budget);
    report["schema"] = json!(1);
    report["read"] = json!(budget.subject);
    report["entries"] = entries.collect();
    report["findings"] = found.iter().map(findings::object).collect();
    super::json::pretty(report)
}
