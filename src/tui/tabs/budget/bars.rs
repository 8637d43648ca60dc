//! The list: the whole listing and each plugin against the budget, or each entry against the cap.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::audit::budget::{self, Budget, Share};
use crate::host::claude::listing::{Fate, ListingEntry};
use crate::model::{Phrase, Tone};
use crate::ops::{Workspace, sweep};
use crate::store::Store;
use crate::sys::text::thousands;
use crate::tui::widgets::{Item, ListRow};

const CELLS: usize = 14;

pub enum Subject {
    Listing,
    Plugin(String),
    Entry(Box<ListingEntry>, Fate),
}

pub struct Bar {
    pub subject: Subject,
    group: &'static str,
    note: Phrase,
    size: usize,
    pending: usize,
    limit: usize,
}

impl Item for Bar {
    fn key(&self) -> String {
        match &self.subject {
            Subject::Listing => "Whole listing".to_owned(),
            Subject::Plugin(name) => name.clone(),
            Subject::Entry(entry, _) => entry.name.clone(),
        }
    }

    fn row(&self) -> ListRow {
        let size = Tone::Dim.of(format_args!("{:>7} ", thousands(self.size)));
        let left = Phrase::join([self.key().into(), self.note.clone()], " ");
        ListRow { left, right: size + budget::bar(self.size, self.pending, self.limit, CELLS) }
    }

    fn group(&self) -> Option<&str> {
        Some(self.group)
    }
}

/// Plugins with something to do come first. `repository` is `None` for an install.
pub fn plugins(budget: &Budget, repository: Option<&Workspace>, unreleased: &[String]) -> Vec<Bar> {
    let limit = budget.limits.budget();
    let mut waiting: BTreeMap<&str, usize> = BTreeMap::new();
    let rows = repository.iter().flat_map(|workspace| &workspace.store).flat_map(Store::rows);
    rows.filter(|row| repository.is_some_and(|workspace| sweep::is_waiting(workspace, row)))
        .for_each(|row| *waiting.entry(&row.component.plugin).or_default() += 1);

    let mut shares = budget.shares();
    let all =
        repository.iter().flat_map(|workspace| &workspace.fleet.plugins).map(|plugin| plugin.name.as_str());
    let listed: FxHashSet<&str> = shares.iter().map(|share| share.origin).collect();
    let unlisted = all.filter(|name| !listed.contains(name));
    shares.extend(unlisted.map(|origin| Share { origin, ..Share::default() }));

    let bar = |share: Share| {
        let note = match waiting.get(share.origin) {
            Some(rows) => Tone::Caution.of(format_args!("{rows} to bake")),
            None if repository.is_some() && unreleased.iter().any(|name| name == share.origin) => {
                Tone::Caution.of("to bump")
            }
            None => Phrase::default(),
        };
        let group = if note.is_empty() { "Plugins" } else { "Waiting" };
        let Share { origin, size, pending, .. } = share;
        Bar { subject: Subject::Plugin(origin.to_owned()), group, note, size, pending, limit }
    };
    let mut bars: Vec<Bar> = shares.into_iter().map(bar).collect();
    bars.sort_by_key(|bar| bar.note.is_empty());
    let (size, pending) = (budget.demand(), budget.pending());
    let (group, note) = ("Against the budget", Phrase::default());
    bars.insert(0, Bar { subject: Subject::Listing, group, note, size, pending, limit });
    bars
}

pub fn entries(budget: &Budget) -> Vec<Bar> {
    const GROUPS: [(Fate, &str); 4] = [
        (Fate::Cut, "Cut at the cap"),
        (Fate::NameOnly, "Name only"),
        (Fate::Full, "In full"),
        (Fate::Unlisted, "Not listed"),
    ];
    let (ours, limit) = (budget.ours(), budget.limits.cap);
    let of_fate = |(wanted, group)| {
        ours.iter().filter(move |(_, fate)| *fate == wanted).map(move |&(entry, fate)| {
            let ListingEntry { length: size, pending, .. } = *entry;
            let subject = Subject::Entry(Box::new(entry.clone()), fate);
            Bar { subject, group, note: Phrase::default(), size, pending, limit }
        })
    };
    GROUPS.into_iter().flat_map(of_fate).collect()
}
