//! The list: each plugin against the budget, or each description against the cap.

use std::collections::BTreeMap;

use super::measured::Measured;
use crate::audit::budget::{self, Budget, Saving};
use crate::host::claude::listing::{Fate, ListingEntry};
use crate::model::{Phrase, Tone};
use crate::ops::sweep;
use crate::store::Store;
use crate::sys::text::thousands;
use crate::tui::context::Context;
use crate::tui::widgets::{Item, ListRow};

const CELLS: usize = 14;

pub enum Subject {
    /// What is installed, or all of a repository's plugins.
    Together,
    Plugin(String),
    Saving(Saving),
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

impl Bar {
    fn of(subject: Subject, group: &'static str, budget: &Budget) -> Bar {
        let (size, pending, limit) = (budget.demand(), budget.pending(), budget.limits.budget());
        Bar { subject, group, note: Phrase::default(), size, pending, limit }
    }
}

impl Item for Bar {
    fn key(&self) -> String {
        match &self.subject {
            Subject::Together => "All together".to_owned(),
            Subject::Plugin(name) => name.clone(),
            Subject::Saving(saving) => saving.name.clone(),
            Subject::Entry(entry, _) => entry.name.clone(),
        }
    }

    fn row(&self) -> ListRow {
        let left = Phrase::join([self.key().into(), self.note.clone()], " ");
        let size = Tone::Dim.of(format_args!("{:>7} ", thousands(self.size)));
        let end = match &self.subject {
            // The strongest ground takes the bar's place, where a long plugin id cannot cut it off.
            Subject::Saving(saving) => Tone::Caution.of(format_args!("{:1$}", saving.grounds[0], CELLS + 1)),
            _ => budget::bar(self.size, self.pending, self.limit, CELLS),
        };
        ListRow { left, right: size + end }
    }

    fn group(&self) -> Option<&str> {
        Some(self.group)
    }
}

/// The plugins that are too large or have something to do. An install counts as one.
pub fn needing_attention(measured: &Measured, cx: &Context) -> usize {
    if !measured.is_repository {
        return usize::from(measured.needs_cutting(&measured.together.audit));
    }
    let needs_attention = |bar: &&Bar| match &bar.subject {
        Subject::Plugin(name) => !bar.note.is_empty() || measured.needs_cutting(&measured.alone[name]),
        _ => false,
    };
    plugins(measured, cx).iter().filter(needs_attention).count()
}

/// Plugins with something to do come first. A repository's total comes last, as few users install it all.
pub fn plugins(measured: &Measured, cx: &Context) -> Vec<Bar> {
    let mut waiting: BTreeMap<&str, usize> = BTreeMap::new();
    let rows = cx.workspace.store.iter().flat_map(Store::rows);
    rows.filter(|row| sweep::is_waiting(&cx.workspace, row) && !cx.workspace.writable_parts(row).is_empty())
        .for_each(|row| *waiting.entry(&row.component.plugin).or_default() += 1);

    let bar = |(name, budget): (&String, &Budget)| {
        let note = match waiting.get(name.as_str()) {
            _ if !measured.is_repository => Phrase::default(),
            Some(rows) => Tone::Caution.of(format_args!("{rows} to write")),
            None if cx.session.unreleased.contains(name) => Tone::Caution.of("to bump"),
            None => Phrase::default(),
        };
        let group = if note.is_empty() { "Installed alone, with the built-ins" } else { "To do" };
        Bar { note, ..Bar::of(Subject::Plugin(name.clone()), group, budget) }
    };
    let mut bars: Vec<Bar> = measured.alone.iter().map(bar).collect();
    bars.sort_by_key(|bar| (bar.note.is_empty(), std::cmp::Reverse(bar.size)));
    let together = |group| Bar::of(Subject::Together, group, &measured.together.audit);
    if !measured.is_repository {
        let savings = measured.together.audit.savings.iter().map(|saving| Bar {
            subject: Subject::Saving(saving.clone()),
            size: saving.frees,
            ..together("Worth turning off")
        });
        bars.splice(0..0, [together("Installed here")].into_iter().chain(savings));
    } else if bars.len() != 1 {
        bars.push(together("If someone installed every plugin"));
    }
    bars
}

pub fn entries(measured: &Measured) -> Vec<Bar> {
    const GROUPS: [(Fate, &str); 4] = [
        (Fate::Cut, "Too long, so cut short"),
        (Fate::NameOnly, "No room, so listed by name only"),
        (Fate::Full, "Listed in full"),
        (Fate::Unlisted, "Not listed"),
    ];
    let together = &measured.together.audit;
    let mut ours = match measured.is_repository {
        true => measured.alone.values().flat_map(Budget::ours).collect(),
        false => together.ours(),
    };
    ours.sort_by_key(|(entry, _)| std::cmp::Reverse(entry.length));
    let of_fate = |(wanted, group)| {
        ours.iter().filter(move |(_, fate)| *fate == wanted).map(move |&(entry, fate)| {
            let ListingEntry { length: size, pending, .. } = *entry;
            let subject = Subject::Entry(Box::new(entry.clone()), fate);
            Bar { subject, group, note: Phrase::default(), size, pending, limit: together.limits.cap }
        })
    };
    GROUPS.into_iter().flat_map(of_fate).collect()
}
