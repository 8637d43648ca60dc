//! A list with groups, a fuzzy filter and marks. Only the rows in view are ever built.

use std::cmp::Ordering;

use ratatui::layout::{Margin, Position, Rect};
use rustc_hash::FxHashSet;

use super::Panel;
use super::filter;
use crate::model::{Phrase, Tone};
use crate::tui::action::Action;
use crate::tui::frame::Frame;
use crate::tui::theme::Theme;

/// Rows kept in view past the cursor.
const LOOK_AHEAD: usize = 2;

/// One line of a list. `left` is cut to make room for `right`.
#[derive(Clone, Default)]
pub struct ListRow {
    pub left: Phrase,
    pub right: Phrase,
}

pub trait Item {
    /// What the filter searches. The cursor and the marks follow it when the list is filled again.
    fn key(&self) -> String;

    fn row(&self) -> ListRow;

    /// Neighbours of one group stand under one heading.
    fn group(&self) -> Option<&str> {
        None
    }

    /// For a row of a grid, what its group's heading has above the row's right part.
    fn columns(&self) -> &str {
        ""
    }
}

/// A list of anything, as the screen drives it.
pub trait Browse {
    /// Moves, or marks. Any other action does nothing.
    fn act(&mut self, action: Action);
    fn scroll(&mut self, rows: isize);
    fn click(&mut self, at: Position);
    fn query(&self) -> &str;
    fn filter(&mut self, query: &str);
    /// Clears the marks, or else the filter.
    fn back(&mut self);
    fn selected_key(&self) -> Option<&str>;
    /// The lines that it would take to show everything.
    fn height(&self) -> usize;
    /// The width of a grid's columns, or 0 for a plain list.
    fn grid_width(&self) -> usize;
    fn has_headings(&self) -> bool;
    fn draw(&mut self, frame: &mut Frame, area: Rect, panel: Panel, theme: &Theme);
}

#[derive(Clone, Copy)]
enum ListLine {
    /// With the group's first item and its size.
    Heading(usize, usize),
    Item(usize),
}

pub struct List<T> {
    items: Vec<T>,
    keys: Vec<String>,
    group: fn(&T) -> Option<&str>,
    /// Indices of `items`, sorted.
    order: Vec<usize>,
    query: String,
    lines: Vec<ListLine>,
    /// Indices of `lines` that hold an item.
    stops: Vec<usize>,
    /// An index of `stops`.
    cursor: usize,
    marks: FxHashSet<usize>,
    /// Where the rows were last drawn.
    drawn: Rect,
    first_shown: usize,
    grid_width: usize,
}

impl<T: Item> Default for List<T> {
    fn default() -> List<T> {
        List {
            items: Vec::new(),
            keys: Vec::new(),
            group: T::group,
            order: Vec::new(),
            query: String::new(),
            lines: Vec::new(),
            stops: Vec::new(),
            cursor: 0,
            marks: FxHashSet::default(),
            drawn: Rect::default(),
            first_shown: 0,
            grid_width: 0,
        }
    }
}

impl<T: Item> List<T> {
    /// Replaces the items. The cursor stays on its item, or else goes to the next one that is left.
    pub fn fill(&mut self, items: Vec<T>) {
        let keys: Vec<String> = items.iter().map(T::key).collect();
        let left: FxHashSet<&str> = keys.iter().map(String::as_str).collect();
        let key_at = |stop: usize| self.index_at(stop).map(|index| self.keys[index].as_str());
        let nearest = (self.cursor..self.stops.len()).chain((0..self.cursor).rev());
        let target = nearest.filter_map(key_at).find(|key| left.contains(key)).map(str::to_owned);
        let marked: FxHashSet<&str> = self.marks.iter().map(|&index| self.keys[index].as_str()).collect();
        self.marks = (0..keys.len()).filter(|&index| marked.contains(keys[index].as_str())).collect();

        self.grid_width = items.iter().map(|item| item.columns().len()).max().unwrap_or(0);
        (self.order, self.items, self.keys) = ((0..items.len()).collect(), items, keys);
        self.lay_out();
        self.cursor =
            target.and_then(|target| self.stop_where(|index| self.keys[index] == target)).unwrap_or(0);
    }

    /// Drops the other items, and says whether there were any. The cursor moves as after `fill`.
    pub fn retain(&mut self, keep: impl Fn(&T) -> bool) -> bool {
        // For each item, its index from now on.
        let mut indices = 0..;
        let moved =
            Vec::from_iter(self.items.iter().map(|item| keep(item).then(|| indices.next()).flatten()));
        if moved.iter().all(Option::is_some) {
            return false;
        }
        let mut nearest = (self.cursor..self.stops.len()).chain((0..self.cursor).rev());
        let target = nearest.find_map(|stop| moved[self.index_at(stop)?]);
        let all = std::iter::zip(std::mem::take(&mut self.items), std::mem::take(&mut self.keys));
        (self.items, self.keys) = all.zip(&moved).filter_map(|(both, index)| index.map(|_| both)).unzip();
        self.order = self.order.iter().filter_map(|&index| moved[index]).collect();
        self.marks = self.marks.iter().filter_map(|&index| moved[index]).collect();
        self.lay_out();
        self.cursor = self.stop_where(|index| Some(index) == target).unwrap_or(0);
        true
    }

    /// Sorts and groups the items, keeping the cursor on its own.
    pub fn arrange(&mut self, compare: impl Fn(&T, &T) -> Ordering, group: fn(&T) -> Option<&str>) {
        let selected = self.index_at(self.cursor);
        self.order.sort_by(|&a, &b| compare(&self.items[a], &self.items[b]));
        self.group = group;
        self.lay_out();
        self.cursor = self.stop_where(|index| Some(index) == selected).unwrap_or(0);
    }

    /// Puts the cursor on the first such item, clearing a filter that hides it. False if there is none.
    pub fn select(&mut self, wanted: impl Fn(&T) -> bool) -> bool {
        if !self.shown().any(&wanted) && self.items.iter().any(&wanted) {
            self.filter("");
        }
        self.stop_where(|index| wanted(&self.items[index])).inspect(|&stop| self.cursor = stop).is_some()
    }

    pub fn selected(&self) -> Option<&T> {
        self.index_at(self.cursor).map(|index| &self.items[index])
    }

    /// Every item, whatever the filter.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// The items that pass the filter, in order.
    pub fn shown(&self) -> impl Iterator<Item = &T> {
        self.indices().map(|index| &self.items[index])
    }

    /// The marked items, or with no marks the one under the cursor.
    pub fn chosen(&self) -> Vec<&T> {
        if self.marks.is_empty() {
            return self.selected().into_iter().collect();
        }
        let marked = self.order.iter().filter(|index| self.marks.contains(index));
        marked.map(|&index| &self.items[index]).collect()
    }

    fn indices(&self) -> impl Iterator<Item = usize> {
        (0..self.stops.len()).filter_map(|stop| self.index_at(stop))
    }

    fn index_at(&self, stop: usize) -> Option<usize> {
        match self.lines[*self.stops.get(stop)?] {
            ListLine::Item(index) => Some(index),
            ListLine::Heading(..) => None,
        }
    }

    fn stop_where(&self, wanted: impl Fn(usize) -> bool) -> Option<usize> {
        self.indices().position(wanted)
    }

    /// Returns the stop that fits the filter best.
    fn lay_out(&mut self) -> usize {
        let fits = filter::fits(&self.query, &self.keys);
        let shown: Vec<usize> = self.order.iter().copied().filter(|&index| fits[index].is_some()).collect();
        let group = |index: usize| (self.group)(&self.items[index]);
        let (mut lines, mut stops) = (Vec::with_capacity(shown.len()), Vec::with_capacity(shown.len()));
        for members in shown.chunk_by(|&a, &b| group(a) == group(b)) {
            lines.extend(group(members[0]).map(|_| ListLine::Heading(members[0], members.len())));
            stops.extend(lines.len()..lines.len() + members.len());
            lines.extend(members.iter().map(|&index| ListLine::Item(index)));
        }
        (self.lines, self.stops) = (lines, stops);
        (0..shown.len()).rev().max_by_key(|&stop| fits[shown[stop]]).unwrap_or(0)
    }

    fn line(&self, line: ListLine, cells: usize) -> Phrase {
        match line {
            ListLine::Heading(first, size) => {
                let title = Tone::Heading.of((self.group)(&self.items[first]).unwrap_or_default());
                let heading = Phrase::from(" ") + title + Tone::Dim.of(format_args!(" {size}"));
                match self.items[first].columns() {
                    "" => heading.clipped(cells),
                    columns => heading.spread(Tone::Dim.of(columns), cells.saturating_sub(1)),
                }
            }
            ListLine::Item(index) => {
                let selected = self.index_at(self.cursor) == Some(index);
                let pointer = Phrase::from(if selected { "›" } else { " " });
                let mark = Tone::Caution.of(if self.marks.contains(&index) { '●' } else { ' ' });
                let ListRow { left, right } = self.items[index].row();
                (pointer + mark + left).spread(right, cells.saturating_sub(1)) + " "
            }
        }
    }
}

impl<T: Item> Browse for List<T> {
    fn act(&mut self, action: Action) {
        match (action, self.index_at(self.cursor)) {
            (Action::Mark, Some(index)) => {
                if !self.marks.remove(&index) {
                    self.marks.insert(index);
                }
                self.scroll(1);
            }
            (Action::MarkAll, _) if self.indices().all(|index| self.marks.contains(&index)) => {
                self.marks.clear()
            }
            (Action::MarkAll, _) => self.marks.extend(self.indices().collect::<Vec<_>>()),
            _ => {
                let (last, page) = (self.stops.len().saturating_sub(1), self.drawn.height.saturating_sub(1));
                self.cursor = action.moved(self.cursor, last, page.into()).unwrap_or(self.cursor);
            }
        }
    }

    fn scroll(&mut self, rows: isize) {
        self.cursor = self.cursor.saturating_add_signed(rows).min(self.stops.len().saturating_sub(1));
    }

    fn click(&mut self, at: Position) {
        if self.drawn.contains(at) {
            let line = self.first_shown + usize::from(at.y - self.drawn.y);
            self.cursor = self.stops.binary_search(&line).unwrap_or(self.cursor);
        }
    }

    fn query(&self) -> &str {
        &self.query
    }

    fn filter(&mut self, query: &str) {
        if query != self.query {
            let selected = self.index_at(self.cursor).filter(|_| query.is_empty());
            query.clone_into(&mut self.query);
            let best = self.lay_out();
            self.cursor = selected.and_then(|kept| self.stop_where(|index| index == kept)).unwrap_or(best);
        }
    }

    fn back(&mut self) {
        if self.marks.is_empty() { self.filter("") } else { self.marks.clear() }
    }

    fn selected_key(&self) -> Option<&str> {
        self.index_at(self.cursor).map(|index| self.keys[index].as_str())
    }

    fn height(&self) -> usize {
        self.lines.len()
    }

    fn grid_width(&self) -> usize {
        self.grid_width
    }

    fn has_headings(&self) -> bool {
        self.lines.len() > self.stops.len()
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, mut panel: Panel, theme: &Theme) {
        let (shown, hidden) = (self.stops.len(), self.items.len() - self.stops.len());
        let notes = [
            (!self.marks.is_empty()).then(|| Tone::Caution.of(format_args!("{} marked", self.marks.len()))),
            (shown > 0).then(|| Tone::Dim.of(format_args!("{}/{shown}", self.cursor + 1))),
            (hidden > 0).then(|| Tone::Dim.of(format_args!("{hidden} hidden"))),
        ];
        panel.note = Phrase::join(notes.into_iter().flatten(), " · ");
        panel.draw(frame, area, theme);

        let inside = area.inner(Margin::new(1, 1));
        let height = usize::from(inside.height).max(1);
        let at = self.stops.get(self.cursor).copied().unwrap_or(0);
        let margin = LOOK_AHEAD.min((height - 1) / 2);
        let first =
            self.first_shown.clamp((at + margin + 1).saturating_sub(height), at.saturating_sub(margin));
        let first = first.min(self.lines.len().saturating_sub(height));
        (self.drawn, self.first_shown) = (inside, first);
        let mut lines: Vec<ListLine> = self.lines[first..].iter().take(height).copied().collect();
        // A group's heading stays in view for as long as its items do.
        let heading =
            self.lines.iter().take(first + 1).rev().find(|line| matches!(line, ListLine::Heading(..)));
        if let (Some(&heading), [top, ListLine::Item(_), ..]) =
            (heading.filter(|_| first != at), &mut lines[..])
        {
            *top = heading;
        }
        let lines: Vec<Phrase> = lines.into_iter().map(|line| self.line(line, inside.width.into())).collect();
        Phrase::draw_all(&lines, frame, inside, theme);
        if let Some(line) = inside.rows().nth(at - first).filter(|_| shown > 0) {
            theme.select(frame.buffer_mut(), line);
        }
        Panel::scrollbar(frame, area, first, self.lines.len(), theme);
    }
}
