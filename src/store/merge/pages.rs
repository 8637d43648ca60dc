//! Joins two pages that grew from one, in the order that their merged store would give.

use std::collections::BTreeMap;

use strum::VariantArray;

use super::versions::{MergeSide, Versions};
use crate::model::Class;
use crate::store::view::page::{ViewItem, ViewPage, field};

/// Surface, plugin, component, kind, class and path; or a rule and a name.
type ViewKey<'a> = ([&'a str; 4], Option<Class>, &'a str);

impl<'a> ViewPage<'a> {
    /// Where both changed one item ours stays: the store has that conflict, and a person resolves it there.
    pub fn merged(pages: Versions<&'a ViewPage<'a>>) -> ViewPage<'a> {
        let lane = |&class| (class, joined(pages.map(|page| page.lane(class)), row_key));
        ViewPage {
            wording: pages.ours.wording.or(pages.theirs.wording),
            has_summary: pages.ours.has_summary && pages.theirs.has_summary,
            accepted_last: pages.ours.accepted_last || pages.theirs.accepted_last,
            lanes: Class::VARIANTS.iter().map(lane).collect(),
            dismissed: joined(pages.map(|page| &page.dismissed[..]), dismissal_key),
            accepted: joined(pages.map(|page| &page.accepted[..]), acceptance_key),
        }
    }
}

fn joined<'a>(lists: Versions<&'a [ViewItem<'a>]>, key: fn(&str) -> ViewKey<'_>) -> Vec<ViewItem<'a>> {
    let by_key = lists.map(|items| items.iter().map(|item| (key(item), &**item)).collect::<BTreeMap<_, _>>());
    let kept = by_key
        .joined()
        .filter_map(|(_, item)| item.take(item.winner(PartialEq::eq).unwrap_or(MergeSide::Ours)));
    kept.map(ViewItem::from).collect()
}

fn row_key(section: &str) -> ViewKey<'_> {
    let surface = field(section, "Native surface").rsplit_once(" (").unwrap_or_default().0;
    pair_key(surface, None, field(section, "Our component"))
}

fn dismissal_key(line: &str) -> ViewKey<'_> {
    let [surface, class, component] = cells(line);
    pair_key(surface, class.parse().ok(), component)
}

fn acceptance_key(line: &str) -> ViewKey<'_> {
    let [rule, name] = cells(line).map(bare);
    ([rule, name, "", ""], None, "")
}

/// `component` is `plugin:name`, then perhaps `(kind)` or `(kind, path)`, with backticks anywhere.
fn pair_key<'a>(surface: &'a str, class: Option<Class>, component: &'a str) -> ViewKey<'a> {
    let detailed = bare(component).strip_suffix(')').and_then(|text| text.rsplit_once(" ("));
    let (id, details) = detailed.unwrap_or((component, "skill"));
    let (plugin, name) = bare(id).split_once(':').unwrap_or_default();
    let (kind, path) = details.split_once(", ").unwrap_or((details, ""));
    ([bare(surface), plugin, name, kind], class, bare(path))
}

fn cells<const N: usize>(line: &str) -> [&str; N] {
    let mut cells = line.trim_start_matches("| ").split(" | ");
    std::array::from_fn(|_| cells.next().unwrap_or_default())
}

fn bare(code: &str) -> &str {
    code.trim_matches(['`', ' '])
}
