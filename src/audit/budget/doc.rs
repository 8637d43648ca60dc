//! The budget for people: a summary for `report` and the screen, and the whole of it for `budget`.

use super::measure::Budget;
use crate::audit::Settled;
use crate::host::claude;
use crate::host::claude::listing::{Fate, ListingEntry, Standing};
use crate::model::{Doc, Phrase, Tone};
use crate::sys::text::{self, count, thousands};

const BAR_CELLS: usize = 30;
/// How many names a sentence gives before it counts the rest.
const NAMED: usize = 5;

pub fn report(budget: &Budget, findings: &Settled) -> Doc {
    let (shares, ours, shown) = (budget.shares(), budget.ours(), budget.rows_shown);
    let rest = |total: usize| {
        (total > shown).then(|| Tone::Dim.of(format_args!("and {} more; --all lists them", total - shown)))
    };
    let figure = |size: usize| Phrase::from(format!("{:>7}", thousands(size)));
    let mut doc = Doc::titled("Listing budget");
    doc.text(format!("Read {}.", budget.subject)).append(budget.summary());
    if shares.len() > 1 {
        let rows = shares.iter().take(shown).map(|share| {
            let alone = (share.size + budget.native()).saturating_sub(1);
            let bar = bar(alone, share.pending, budget.limits.budget(), BAR_CELLS);
            let listed = format!("{}, {} name only", count(share.entries, "entry"), share.name_only);
            [bar, figure(alone), figure(share.size), Tone::Ours.of(share.origin), Tone::Dim.of(listed)]
        });
        doc.heading("Each plugin installed alone, with the built-ins")
            .table(["", "Characters", "Its own", "Plugin", "With all installed"], 0, rows)
            .paragraphs(rest(shares.len()));
    }
    let rows = ours.iter().take(shown).map(|&(entry, fate)| {
        let bar = bar(entry.length, entry.pending, budget.limits.cap, BAR_CELLS);
        [bar, figure(entry.length), figure(entry.pending), Tone::Ours.of(&entry.name), outcome(entry, fate)]
    });
    doc.section("Each entry against the cap", |doc| {
        doc.table(["", "Characters", "To add", "Entry", "Listed"], 0, rows).paragraphs(rest(ours.len()))
    });
    doc.section("Findings", |doc| doc.findings(&findings.open));
    doc
}

impl Budget {
    /// The listing against its budget, as a bar and a few sentences.
    pub fn summary(&self) -> Doc {
        let (demand, limit, native) = (self.demand(), self.limits.budget(), self.native());
        let verdict = match self.overflow() {
            0 => format!("{} to spare", thousands(limit - demand)),
            over => format!("{} over", thousands(over)),
        };
        let mut doc = Doc::new();
        let percent = demand.saturating_mul(100) / limit;
        doc.line(bar(demand, self.pending(), limit, BAR_CELLS) + format!(" {percent}%"));
        let [needs, has, ours, theirs] =
            [demand, limit, demand.saturating_sub(native), native.min(demand)].map(thousands);
        let limits = self.limits;
        doc.bullet(format!("The listing needs {needs} of {has} characters ({verdict}), assuming {limits}."));
        doc.bullet(format!(
            "These skills take {ours}. Claude Code's own take {theirs}, as measured on Claude Code {}; some accounts have more.",
            claude::VERSION
        ));
        let basis =
            if self.is_estimate() { "an estimate, as there is no usage data" } else { "by recorded use" };
        let is_unseen = |entry: &ListingEntry, fate| fate == Fate::NameOnly && Budget::baked(entry) > 0;
        let lists = [
            (format!("Listed by name only ({basis})"), self.dropped()),
            (format!("Cut at {} characters", thousands(limits.cap)), self.cut()),
            ("Exempt, and not listed at all".to_owned(), self.names_where(|_, fate| fate == Fate::Unlisted)),
            ("Phrases from rulings that the model would not see".to_owned(), self.names_where(is_unseen)),
        ];
        for (label, names) in lists.into_iter().filter(|(_, names)| !names.is_empty()) {
            doc.bullet(format!("{label}: {}.", text::list_first(NAMED, names)));
        }
        self.baking().into_iter().for_each(|sentence| _ = doc.bullet(sentence));
        doc
    }

    fn baking(&self) -> Option<String> {
        let waiting = self.entries.iter().filter(|entry| self.growth(entry) > 0).count();
        let so_far = match self.entries.iter().map(Budget::baked).sum() {
            0 => String::new(),
            baked => format!("Phrases from rulings take {} characters. ", thousands(baked)),
        };
        if waiting == 0 {
            return Some(so_far.trim_end().to_owned()).filter(|said| !said.is_empty());
        }
        let cost = match &self.dropped_by_baking()[..] {
            [] => String::new(),
            losers => format!(", and leave {} with a name only", text::list_first(NAMED, losers)),
        };
        let (pending, entries) = (thousands(self.pending()), count(waiting, "entry"));
        Some(format!("{so_far}Rulings still to write (▒) would add {pending} characters to {entries}{cost}."))
    }
}

/// What becomes of an entry, in a few words.
pub fn outcome(entry: &ListingEntry, fate: Fate) -> Phrase {
    match (entry.standing, fate) {
        (Standing::Unlisted(why), _) => Tone::Dim.of(format_args!("not listed: {why}")),
        (Standing::NameOnly, _) => Tone::Caution.of("name only, by skillOverrides"),
        (_, Fate::NameOnly) => Tone::Caution.of("name only"),
        (_, Fate::Cut) => Tone::Caution.of("cut"),
        _ => Tone::Dim.of("in full"),
    }
}

/// A bar that ends at `limit`. Used, pending and free cells differ in shape, and the last says whether it runs past.
pub fn bar(size: usize, pending: usize, limit: usize, cells: usize) -> Phrase {
    let scaled = |size: usize| size.saturating_mul(cells).div_ceil(limit.max(1)).min(cells);
    let (used, with_pending) = (scaled(size), scaled(size + pending));
    let (tone, end) = if size > limit { (Tone::Bad, ">") } else { (Tone::Good, "|") };
    tone.of("█".repeat(used))
        + Tone::Caution.of("▒".repeat(with_pending - used))
        + Tone::Dim.of("·".repeat(cells - with_pending))
        + tone.of(end)
}
