//! The budget for people: a summary for `report` and the screen, and the whole of it for `budget`.

use super::measure::Budget;
use crate::audit::Settled;
use crate::host::claude::listing::{Fate, ListingEntry, Standing};
use crate::model::{Doc, Phrase, Tone};
use crate::sys::text::{self, count, thousands};

const BAR_CELLS: usize = 30;
/// How many names a sentence gives before it counts the rest.
const NAMED: usize = 5;

pub fn report(budget: &Budget, findings: &Settled) -> Doc {
    let (shares, shown) = (budget.shares(), budget.rows_shown);
    let mut ours: Vec<_> = budget.judged().iter().flat_map(Budget::ours).collect();
    ours.sort_by_key(|(entry, _)| std::cmp::Reverse(budget.cost(entry)));
    let rest = |total: usize| {
        (total > shown).then(|| Tone::Dim.of(format_args!("and {} more; --all lists them", total - shown)))
    };
    let figure = |size: usize| Phrase::from(format!("{:>7}", thousands(size)));
    let mut doc = Doc::titled("Listing budget");
    doc.text(format!("Read {}.", budget.subject)).append(budget.summary());
    doc.section("Worth turning off", |doc| {
        for saving in budget.savings.iter().take(shown) {
            doc.item(
                saving.title(),
                [saving.reasons.join(" "), saving.gain(), format!("`{}`", saving.command())],
            );
        }
        doc.paragraphs(rest(budget.savings.len()))
    });
    if shares.len() > 1 {
        let rows = shares.iter().take(shown).map(|share| {
            let alone = (share.size + budget.native()).saturating_sub(1);
            let bar = bar(alone, share.pending, budget.limits.budget(), BAR_CELLS);
            let judged = budget.plugins.iter().find(|plugin| plugin.subject == share.origin);
            let name_only = judged.map_or(share.name_only, |plugin| plugin.dropped().len());
            let fate = if name_only == 0 { "in full".to_owned() } else { format!("{name_only} name only") };
            let listed = format!("{}, {fate}", count(share.entries, "entry"));
            [bar, figure(alone), figure(share.size - 1), Tone::Ours.of(share.origin), Tone::Dim.of(listed)]
        });
        let listed = if budget.plugins.is_empty() { "With all installed" } else { "Listed" };
        doc.heading("Each plugin installed alone, with the built-ins")
            .table(["", "Characters", "Its own", "Plugin", listed], 0, rows)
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
    /// Whether the listings that people get fit, in a few sentences.
    pub fn summary(&self) -> Doc {
        if self.plugins.is_empty() { self.as_one_listing() } else { self.plugin_by_plugin() }
    }

    fn plugin_by_plugin(&self) -> Doc {
        let (limits, plugins) = (self.limits, count(self.plugins.len(), "plugin"));
        let over = self.plugins.iter().filter(|plugin| plugin.overflow() > 0);
        let (too_large, crowded): (Vec<&Budget>, Vec<&Budget>) =
            over.partition(|plugin| plugin.is_too_large());
        let sizes = |plugins: &[&Budget]| {
            let sized =
                plugins.iter().map(|plugin| format!("{} ({})", plugin.subject, thousands(plugin.own())));
            text::list_first(NAMED, sized)
        };
        let mut doc = Doc::new();
        doc.bullet(format!(
            "Each of {plugins} is measured alone against {} characters, assuming {limits}. Claude Code's own skills take {} of those, as measured on Claude Code {}.",
            thousands(limits.budget()),
            thousands(self.native()),
            self.measured_on
        ));
        if !too_large.is_empty() {
            doc.bullet(format!("Over the budget, with the size of its own entries: {}.", sizes(&too_large)));
        }
        if !crowded.is_empty() {
            doc.bullet(format!("Over only because the built-ins take the larger part: {}.", sizes(&crowded)));
        }
        if too_large.is_empty() && crowded.is_empty() {
            doc.bullet("Every plugin fits.");
        }
        doc.bullet(format!(
            "Someone who installed them all would need {} characters.",
            thousands(self.demand())
        ));
        doc.append(self.losses(&self.plugins));
        doc
    }

    /// All its entries against one budget, as a bar and a few sentences.
    pub fn as_one_listing(&self) -> Doc {
        let (demand, limit, native) = (self.demand(), self.limits.budget(), self.native());
        let verdict = match self.overflow() {
            0 => format!("{} to spare", thousands(limit - demand)),
            over => format!("{} over", thousands(over)),
        };
        let mut doc = Doc::new();
        let percent = demand.saturating_mul(100) / limit;
        doc.line(bar(demand, self.pending(), limit, BAR_CELLS) + format!(" {percent}%"));
        let [needs, has, ours, theirs] = [demand, limit, self.own(), native.min(demand)].map(thousands);
        let limits = self.limits;
        doc.bullet(format!("The listing needs {needs} of {has} characters ({verdict}), assuming {limits}."));
        doc.bullet(format!(
            "These skills take {ours}. Claude Code's own take {theirs}, as measured on Claude Code {}; some accounts have more.",
            self.measured_on
        ));
        if self.overflow() > 0 && !self.is_too_large() {
            doc.bullet("It is over only because the built-ins take the larger part.");
        }
        doc.append(self.losses(std::slice::from_ref(self)));
        doc
    }

    /// What the model does not see in these `listings` of its entries.
    fn losses<'a>(&self, listings: &'a [Budget]) -> Doc {
        let basis =
            if self.is_estimate() { "an estimate, as there is no usage data" } else { "by recorded use" };
        let is_unseen = |entry: &ListingEntry, fate| fate == Fate::NameOnly && Budget::baked(entry) > 0;
        let of_each =
            |names: &dyn Fn(&'a Budget) -> Vec<&'a str>| listings.iter().flat_map(names).collect::<Vec<_>>();
        let lists = [
            (format!("Listed by name only ({basis})"), of_each(&Budget::dropped)),
            (format!("Cut at {} characters", thousands(self.limits.cap)), of_each(&Budget::cut)),
            (
                "Exempt, and not listed at all".to_owned(),
                of_each(&|one| one.names_where(|_, fate| fate == Fate::Unlisted)),
            ),
            (
                "Phrases from rulings that the model would not see".to_owned(),
                of_each(&|one| one.names_where(is_unseen)),
            ),
        ];
        let mut doc = Doc::new();
        for (label, names) in lists.into_iter().filter(|(_, names)| !names.is_empty()) {
            doc.bullet(format!("{label}: {}.", text::list_first(NAMED, names)));
        }
        self.baking(&of_each(&Budget::dropped_by_baking))
            .into_iter()
            .chain(self.agents_sentence())
            .for_each(|sentence| _ = doc.bullet(sentence));
        doc
    }

    fn agents_sentence(&self) -> Option<String> {
        const LARGEST: usize = 3;
        let sized = self
            .agents
            .iter()
            .take(LARGEST)
            .map(|agent| format!("{} ({})", agent.name, thousands(agent.size)));
        let (agents, size) = (count(self.agents.len(), "agent"), thousands(self.agents_size()));
        let all = if self.plugins.is_empty() { "" } else { " with every plugin installed" };
        (!self.agents.is_empty()).then(|| {
            format!("Agents are listed in full, outside the budget: {size} more characters for {agents}{all}. Largest: {}.", text::list(sized))
        })
    }

    fn baking(&self, losers: &[&str]) -> Option<String> {
        let waiting = self.entries.iter().filter(|entry| self.growth(entry) > 0).count();
        let so_far = match self.entries.iter().map(Budget::baked).sum() {
            0 => String::new(),
            baked => format!("Phrases from rulings take {} characters. ", thousands(baked)),
        };
        if waiting == 0 {
            return Some(so_far.trim_end().to_owned()).filter(|said| !said.is_empty());
        }
        let cost = match losers {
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
