//! The fields of one form: which of them apply, which has the keys, and where each stands.

use ratatui::layout::{Constraint, Layout, Position, Rect};

use super::field::{Control, Field, Values};
use crate::model::Tone;
use crate::tui::drafts::FormDraft;
use crate::tui::frame::Frame;
use crate::tui::theme::Theme;

const TALL_LINES: usize = 2;

pub struct Fields {
    all: Vec<Field>,
    /// Indices of `all`: the fields that apply, given what the others hold.
    shown: Vec<usize>,
    /// An index of `all`.
    focus: usize,
    /// Where each shown field was last drawn.
    places: Vec<Rect>,
}

impl Fields {
    /// The keys go to the first text field.
    pub fn new(all: Vec<Field>) -> Fields {
        let focus = all.iter().position(|field| matches!(field.control, Control::Text(_))).unwrap_or(0);
        let mut fields = Fields { all, shown: Vec::new(), focus, places: Vec::new() };
        fields.refresh();
        fields
    }

    /// Call after any value has changed.
    pub fn refresh(&mut self) {
        let values = Values(self.all.iter().map(|field| (field.id, field.value())).collect());
        self.shown = (0..self.all.len()).filter(|&index| (self.all[index].applies)(&values)).collect();
    }

    fn shown(&self) -> impl Iterator<Item = &Field> {
        self.shown.iter().map(|&index| &self.all[index])
    }

    pub fn len(&self) -> usize {
        self.shown.len()
    }

    pub fn values(&self) -> Values {
        Values(self.shown().map(|field| (field.id, field.value())).collect())
    }

    pub fn focused(&self) -> &Field {
        &self.all[self.focus]
    }

    pub fn focused_mut(&mut self) -> &mut Field {
        &mut self.all[self.focus]
    }

    fn position(&self) -> usize {
        self.shown.partition_point(|&index| index < self.focus)
    }

    /// Goes round at either end.
    pub fn move_focus(&mut self, step: isize) {
        let next = (self.position() as isize + step).rem_euclid(self.len() as isize);
        self.focus = self.shown[next as usize];
    }

    pub fn click(&mut self, at: Position) {
        let hit = self.places.iter().position(|place| place.contains(at));
        self.focus = hit.and_then(|position| self.shown.get(position)).copied().unwrap_or(self.focus);
        if let Control::Text(editor) = &mut self.focused_mut().control {
            editor.click(at);
        }
    }

    /// What is wrong with the first field that is refused, which gets the keys.
    pub fn objection(&mut self) -> Option<String> {
        let (index, objection) =
            self.shown.iter().find_map(|&index| Some((index, self.all[index].objection()?)))?;
        self.focus = index;
        Some(objection)
    }

    /// With the fields that do not apply, since another verdict's form may show them.
    pub fn draft(&self) -> FormDraft {
        let changed = self.all.iter().filter(|field| field.value() != field.initial);
        changed.map(|field| (field.draft_key.clone(), field.value())).collect()
    }

    pub fn restore(&mut self, draft: &FormDraft) {
        for field in &mut self.all {
            draft.get(&field.draft_key).into_iter().for_each(|value| field.set(value));
        }
        self.refresh();
    }

    fn label_cells(&self) -> u16 {
        const WIDEST: usize = 22;
        let widest = self.all.iter().map(|field| field.label.width()).max().unwrap_or(0);
        widest.min(WIDEST) as u16 + 4
    }

    /// The lines of each shown field within `room`. The tallest gives way first, and the focused one last.
    pub fn heights(&self, width: u16, room: usize) -> Vec<usize> {
        let (width, focus) = (width.saturating_sub(self.label_cells()), self.position());
        let wanted = |field: &Field| field.height(width).max(if field.tall { TALL_LINES } else { 1 });
        let mut heights: Vec<usize> = self.shown().map(|field| wanted(field).min(room.max(1))).collect();
        while heights.iter().sum::<usize>() > room {
            let spare = (0..heights.len()).filter(|&index| heights[index] > 1);
            let readiness = |&index: &usize| (index != focus && heights[index] > 2, heights[index]);
            let Some(index) = spare.max_by_key(readiness) else { break };
            heights[index] -= 1;
        }
        heights
    }

    pub fn draw(&mut self, frame: &mut Frame, inside: Rect, heights: &[usize], cursor: bool, theme: &Theme) {
        // On a very small terminal, the fields above the focused one scroll away.
        let first = (self.position() + 1).saturating_sub(inside.height.into());
        let (mut y, label_cells) = (inside.y, self.label_cells());
        self.places = vec![Rect::default(); first];
        for (&index, &height) in self.shown.iter().zip(heights).skip(first) {
            let row = Rect { y, height: height as u16, ..inside }.intersection(inside);
            let [label, control] =
                Layout::horizontal([Constraint::Length(label_cells), Constraint::Fill(1)]).areas(row);
            let (field, focused) = (&mut self.all[index], index == self.focus);
            let text = field.label.clone().clipped(usize::from(label_cells) - 3);
            let text = if focused {
                Tone::Key.of("› ") + text.toned(Tone::Key)
            } else {
                Tone::Plain.of("  ") + text
            };
            text.draw(frame, label, theme);
            field.draw(frame, control, focused && cursor, theme);
            self.places.push(row);
            y = y.saturating_add(height as u16);
        }
    }
}
