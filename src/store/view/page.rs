//! The layout between the markers. It can be read back, so two views merge without their stores.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Write;

use strum::VariantArray;

use crate::model::Class;

pub const CAVEAT: &str = "- **Budget caveat:** ";
const SUMMARY: &str = "Summary";
const SUMMARY_HEAD: &str = "| Lane | Rows | Baked | Integration | Verdicts |\n|---|---|---|---|---|\n";
const ON_DISMISSALS: &str =
    "Pairs that a person ruled to be no overlap. Each comes back if either side is reworded.";
const DISMISSED: &str = "Dismissed";
const DISMISSED_HEAD: &str =
    "| Native surface | Class | Component | Reason | As of | Date |\n|---|---|---|---|---|---|\n";
const ACCEPTED: &str = "Accepted findings";
const ACCEPTED_HEAD: &str = "| Rule | Name | Decision | Reason | Date |\n|---|---|---|---|---|\n";

/// One row's section, or one line of a table, through its last line feed.
pub type ViewItem<'a> = Cow<'a, str>;

/// The sentences that no ruling supplies. The Python tool words them differently, and has reworded
/// them between releases, so whatever a view has is kept.
#[derive(Clone, Copy, Debug, Default)]
pub struct ViewWording<'a> {
    pub caveat: Option<&'a str>,
    empty_lane: Option<&'a str>,
    on_dismissals: Option<&'a str>,
    no_dismissals: Option<&'a str>,
}

impl<'a> ViewWording<'a> {
    pub fn or(self, other: ViewWording<'a>) -> ViewWording<'a> {
        ViewWording {
            caveat: self.caveat.or(other.caveat),
            empty_lane: self.empty_lane.or(other.empty_lane),
            on_dismissals: self.on_dismissals.or(other.on_dismissals),
            no_dismissals: self.no_dismissals.or(other.no_dismissals),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct ViewPage<'a> {
    pub wording: ViewWording<'a>,
    /// Whether it opens with a table of counts. Any two rulings change those, so git cannot merge them.
    pub has_summary: bool,
    /// Where 0.1.0 put the acceptances. There the first one and a new dismissal touch, which is a conflict too.
    pub accepted_last: bool,
    pub lanes: BTreeMap<Class, Vec<ViewItem<'a>>>,
    pub dismissed: Vec<ViewItem<'a>>,
    pub accepted: Vec<ViewItem<'a>>,
}

impl<'a> ViewPage<'a> {
    /// Reads what it can of `block`, and drops the rest.
    pub fn parse(block: &'a str) -> ViewPage<'a> {
        let mut page = ViewPage::default();
        for section in sections(block, "\n## ") {
            let Some((title, body)) = section["## ".len()..].split_once('\n') else { continue };
            let mut prose = body.lines().filter(|line| line.starts_with(|c| !"#|-<=> ".contains(c)));
            let table = body.split_inclusive('\n').filter(|line| line.starts_with("| `")).map(Cow::from);
            if let Some(&class) = Class::VARIANTS.iter().find(|class| class.heading() == title) {
                let rows: Vec<&str> = sections(body, "\n### ").collect();
                if rows.is_empty() {
                    page.wording.empty_lane = page.wording.empty_lane.or(prose.next());
                }
                let caveat = || rows.iter().find_map(|row| row.lines().next_back()?.strip_prefix(CAVEAT));
                page.wording.caveat = page.wording.caveat.or_else(caveat);
                page.lanes.insert(class, rows.into_iter().map(Cow::from).collect());
            } else if title == DISMISSED {
                page.dismissed = table.collect();
                page.wording.on_dismissals = prose.next();
                page.wording.no_dismissals = prose.next().filter(|_| page.dismissed.is_empty());
            } else if title == ACCEPTED {
                page.accepted = table.collect();
                page.accepted_last = page.wording.on_dismissals.is_some();
            } else if title == SUMMARY {
                page.has_summary = true;
            }
        }
        page
    }

    /// The page to write where a view has to change. Only the Python tool's view keeps its counts,
    /// since that tool's own check demands them.
    pub fn for_writing(self) -> ViewPage<'a> {
        let is_pythons = self.wording.on_dismissals.is_some_and(|words| words != ON_DISMISSALS);
        ViewPage { has_summary: self.has_summary && is_pythons, ..self }
    }

    pub fn lane(&self, class: Class) -> &[ViewItem<'a>] {
        self.lanes.get(&class).map_or(&[], Vec::as_slice)
    }

    /// Everything between the markers.
    pub fn render(&self) -> String {
        let items = self.lanes.values().flatten().chain(&self.dismissed);
        let mut out = String::with_capacity(4096 + items.map(|item| item.len() + 1).sum::<usize>());
        out.push('\n');
        if self.has_summary {
            let _ = write!(out, "\n## {SUMMARY}\n\n{SUMMARY_HEAD}");
            out.extend(Class::VARIANTS.iter().map(|&class| summary_line(class, self.lane(class))));
        }
        for &class in Class::VARIANTS {
            let _ = write!(out, "\n## {}\n", class.heading());
            if self.lane(class).is_empty() {
                let _ = write!(out, "\n{}\n", self.wording.empty_lane.unwrap_or("No rulings in this lane."));
            }
            out.extend(self.lane(class).iter().flat_map(|row| ["\n", row]));
        }

        let [dismissed, accepted] = [self.dismissed_section(), self.accepted_section()];
        out.extend(if self.accepted_last { [dismissed, accepted] } else { [accepted, dismissed] });
        out + "\n"
    }

    fn dismissed_section(&self) -> String {
        let list = match self.dismissed.is_empty() {
            true => format!("{}\n", self.wording.no_dismissals.unwrap_or("Nothing has been dismissed.")),
            false => format!("{DISMISSED_HEAD}{}", self.dismissed.concat()),
        };
        format!("\n## {DISMISSED}\n\n{}\n\n{list}", self.wording.on_dismissals.unwrap_or(ON_DISMISSALS))
    }

    fn accepted_section(&self) -> String {
        match self.accepted.is_empty() {
            true => String::new(),
            false => format!("\n## {ACCEPTED}\n\n{ACCEPTED_HEAD}{}", self.accepted.concat()),
        }
    }
}

/// The parts of `text` that start with a heading. `opening` is a line feed and the heading's marks.
fn sections<'a>(text: &'a str, opening: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let starts: Vec<usize> = text.match_indices(opening).map(|(at, _)| at).chain([text.len()]).collect();
    (1..starts.len()).map(move |next| &text[starts[next - 1] + 1..starts[next]])
}

/// The rest of the line of a row's section that has this label.
pub fn field<'a>(row: &'a str, label: &str) -> &'a str {
    let labelled = |line: &'a str| line.strip_prefix("- **")?.strip_prefix(label)?.strip_prefix(":** ");
    row.lines().find_map(labelled).unwrap_or_default()
}

fn summary_line(class: Class, rows: &[ViewItem]) -> String {
    let tally = |label| {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for row in rows {
            *counts.entry(field(row, label).split('`').nth(1).unwrap_or_default()).or_default() += 1;
        }
        let counts: Vec<String> = counts.iter().map(|(value, count)| format!("{value} {count}")).collect();
        if counts.is_empty() { "none".to_owned() } else { counts.join(", ") }
    };
    let baked = rows.iter().filter(|row| field(row, "Baked").contains(" yes")).count();
    let (integrations, verdicts) = (tally("Integration"), tally("Verdict"));
    format!("| {} | {} | {baked} | {integrations} | {verdicts} |\n", class.heading(), rows.len())
}
