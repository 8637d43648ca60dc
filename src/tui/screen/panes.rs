//! A tab's list and its detail, side by side or one above the other.

use ratatui::layout::{Constraint, Layout, Rect};

use crate::model::{Doc, Phrase, Tone};
use crate::tui::app::App;
use crate::tui::frame::Frame;
use crate::tui::widgets::{LEAD_IN, Panel};

/// From this width the list and the detail stand side by side.
const WIDE: u16 = 120;
/// What a grid's borders and names take beside its columns.
const BESIDE_A_GRID: u16 = 36;
/// The cases that the queue shows even in a small terminal.
const CASES: usize = 8;
/// The lines that any other list gets there.
const LINES: usize = 6;
/// With its borders, the least height at which a pane is worth reading.
const LEAST_PANE: u16 = 6;

pub fn draw(frame: &mut Frame, area: Rect, app: &mut App) {
    let tab = app.tab();
    let [mut list_area, mut detail_area] = split(area, app);
    let filtered_out = tab.list().height() == 0 && !tab.list().query().is_empty();
    let detail = if filtered_out { "Nothing matches the filter.".into() } else { tab.detail(&app.cx) };
    let lines = detail.lines(Panel::inside(detail_area).width.into());

    if area.width >= WIDE && tab.shows_source() {
        let spare = |pane: Rect, lines: usize| usize::from(pane.height).saturating_sub(lines + 2) as u16;
        let (by_list, by_detail) = (spare(list_area, tab.list().height()), spare(detail_area, lines.len()));
        let (pane, height) =
            if by_detail >= LEAST_PANE { (&mut detail_area, by_detail) } else { (&mut list_area, by_list) };
        let below = Rect { y: pane.bottom() - height, height, ..*pane };
        if height >= LEAST_PANE && draw_source(frame, below, app) {
            pane.height -= height;
        }
    }

    let query = tab.list().query();
    let query = (!query.is_empty()).then(|| Tone::Caution.of(format_args!("/{query}")));
    let title =
        Phrase::join([Tone::Heading.of(tab.title()), query.unwrap_or_default(), tab.caption()], " · ");
    let place =
        Tone::Dim.of(tab.place(&app.cx).map(|place| app.cx.abridged(place).to_string()).unwrap_or_default());
    let overflows = lines.len() > Panel::inside(detail_area).height.into();
    let footer = if overflows { tab.gist(&app.cx) } else { Phrase::default() };
    if !list_area.is_empty() {
        let (tab, cx) = app.tab_mut();
        tab.list_mut().draw(frame, list_area, Panel::focused(title), &cx.theme);
    }
    let panel = Panel { footer, hangs: list_area.intersects(detail_area), ..Panel::new(place) };
    app.detail.draw(frame, detail_area, panel, &lines, &app.cx.theme);
    app.areas.detail = detail_area;
}

/// Where the list and the detail go. One above the other, they share a border.
fn split(area: Rect, app: &App) -> [Rect; 2] {
    let list = app.tab().list();
    if list.height() == 0 && list.query().is_empty() {
        return [Rect::default(), area];
    }
    if area.width >= WIDE {
        let for_a_grid = (list.grid_width() as u16 + BESIDE_A_GRID).min(area.width / 5 * 3);
        let list_width = Constraint::Length((area.width / 20 * 9).min(80).max(for_a_grid));
        return Layout::horizontal([list_width, Constraint::Fill(1)]).areas(area);
    }
    let least = if app.is_on_queue() { CASES + usize::from(list.has_headings()) } else { LINES };
    let most = (least as u16 + 2).min(area.height.saturating_sub(LEAST_PANE - 1)).max(area.height * 3 / 7);
    // A short list leaves its room to the detail, but not at each letter of a filter.
    let needed = if app.filter.is_some() { usize::MAX } else { list.height().max(1) + 2 };
    let height = needed.min(most.into()) as u16;
    let above = height.saturating_sub(1);
    [Rect { height, ..area }, Rect { y: area.y + above, height: area.height - above, ..area }]
}

/// The selected item's file from about its line. False if that is no skill, agent or command.
fn draw_source(frame: &mut Frame, area: Rect, app: &App) -> bool {
    let Some(place) = app.tab().place(&app.cx) else { return false };
    let mut files = app.cx.workspace.fleet.components.iter().map(|component| &component.file);
    let Some(file) = files.find(|file| file.path == place.path) else { return false };
    let first = place.line.unwrap_or(0).saturating_sub(LEAD_IN + 1);
    let mut doc = Doc::new();
    doc.numbered(&file.document.text, first..first + usize::from(area.height), place.line);
    let inside = Panel::new(Tone::Dim.of("In the file")).draw(frame, area, &app.cx.theme);
    Phrase::draw_all(&doc.lines(inside.width.into()), frame, inside, &app.cx.theme);
    true
}
