use super::Budget;
use crate::audit::budget::rules;
use crate::host::claude::listing::Fate;
use crate::model::{Facts, Finding, Row, shell};
use crate::sys::text::{count, thousands};

const LARGEST_NAMED: usize = 3;

pub fn of(budget: &Budget) -> Vec<Finding> {
    let too_long = budget
        .with_fates()
        .filter(|(entry, fate)| entry.length > budget.limits.cap && *fate != Fate::Unlisted);
    let cut = too_long.filter_map(|(entry, _)| {
        let place = entry.place()?;
        let detail = format!(
            "Its listing text is {} characters, and the model never sees the last {}.",
            thousands(entry.length),
            thousands(entry.length - budget.limits.cap)
        );
        let facts = Facts::of([entry.length, budget.limits.cap]);
        Some(Finding::new(&rules::ENTRY_OVER_CAP, &entry.name, facts, detail).at(&place.path, place.line))
    });
    over_budget(budget).into_iter().chain(cut).collect()
}

fn over_budget(budget: &Budget) -> Option<Finding> {
    let largest: Vec<_> = budget.ours().into_iter().take(LARGEST_NAMED).map(|(entry, _)| entry).collect();
    if budget.overflow() == 0 || largest.is_empty() {
        return None;
    }
    let sizes: Vec<String> =
        largest.iter().map(|entry| format!("{} ({})", entry.name, thousands(budget.cost(entry)))).collect();
    let detail = format!(
        "The listing needs {} of {} characters, assuming {}, so {}{} would be listed by name only. Largest: {}.",
        thousands(budget.demand()),
        thousands(budget.limits.budget()),
        budget.limits,
        if budget.is_estimate() { "an estimated " } else { "" },
        count(budget.dropped().len(), "entry"),
        sizes.join(", "),
    );
    let facts = Facts::of([budget.demand(), budget.limits.budget()]);
    let mut finding = Finding::new(&rules::LISTING_OVER_BUDGET, "skill listing", facts, detail);
    finding.places = largest.iter().filter_map(|entry| entry.place()).collect();
    Some(finding)
}

/// The rows with a baked phrase whose `budget_caveat` is not `exposed`.
pub fn stale_caveats<'a>(
    rows: impl IntoIterator<Item = &'a Row>,
    exposed: bool,
) -> impl Iterator<Item = Finding> {
    let detail = match exposed {
        true => {
            "The listing is over budget, so its phrase may never reach the model, and the row does not say so."
        }
        false => "The listing fits its budget, and the row still warns that its phrase may be dropped.",
    };
    rows.into_iter().filter(move |row| row.baked.description_phrase && row.budget_caveat != exposed).map(
        move |row| {
            let fix = format!("Run `{}`.", shell::command("skillvet apply", &row.component.plugin, &[]));
            Finding::new(&rules::STALE_BUDGET_CAVEAT, row.pair().to_string(), Facts::of([exposed]), detail)
                .told_apart_by(row.native.class)
                .fix(fix)
        },
    )
}
