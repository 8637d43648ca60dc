use super::{Budget, Fate, thousands};
use crate::audit::budget::rules;
use crate::model::{Facts, Finding, Row, shell};
use crate::sys::text::count;

const LARGEST_NAMED: usize = 3;

impl Budget {
    pub fn findings(&self) -> Vec<Finding> {
        let too_long = self
            .with_fates()
            .filter(|(entry, fate)| entry.length > self.limits.cap && *fate != Fate::Unlisted);
        let cut = too_long.filter_map(|(entry, _)| {
            let place = entry.place.as_ref()?;
            let detail = format!(
                "Its listing text is {} characters, and the model never sees the last {}.",
                thousands(entry.length),
                thousands(entry.length - self.limits.cap)
            );
            let facts = Facts::of([entry.length, self.limits.cap]);
            Some(Finding::new(&rules::ENTRY_OVER_CAP, &entry.name, facts, detail).at(&place.path, place.line))
        });
        let mut findings: Vec<Finding> =
            self.over_budget().into_iter().chain(cut).chain(self.notes.iter().cloned()).collect();
        Finding::name_apart(&mut findings);
        findings
    }

    fn over_budget(&self) -> Option<Finding> {
        let largest: Vec<_> = self.ours().into_iter().take(LARGEST_NAMED).map(|(entry, _)| entry).collect();
        if self.overflow() == 0 || largest.is_empty() {
            return None;
        }
        let sizes: Vec<String> =
            largest.iter().map(|entry| format!("{} ({})", entry.name, thousands(self.cost(entry)))).collect();
        let detail = format!(
            "The listing needs {} of {} characters, assuming {}, so {}{} would be listed by name only. Largest: {}.",
            thousands(self.demand()),
            thousands(self.limits.budget()),
            self.limits,
            if self.is_estimate() { "an estimated " } else { "" },
            count(self.dropped().len(), "entry"),
            sizes.join(", "),
        );
        let facts = Facts::of([self.demand(), self.limits.budget()]);
        let mut finding = Finding::new(&rules::LISTING_OVER_BUDGET, "skill listing", facts, detail);
        finding.places = largest.iter().filter_map(|entry| entry.place.clone()).collect();
        Some(finding)
    }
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
