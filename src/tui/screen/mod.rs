//! Draws the state of the `App`. Nothing here changes it, beyond noting where things went.

mod footer;
mod header;

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};

use super::app::App;
use super::widgets::Panel;
use crate::model::{Phrase, Tone};

/// From this width the list and the detail stand side by side.
const WIDE: u16 = 120;
const SMALLEST: (u16, u16) = (40, 12);

#[derive(Default)]
pub struct Areas {
    pub titles: Vec<Rect>,
    pub detail: Rect,
}

pub fn draw(frame: &mut Frame, app: &App) {
    let (whole, theme) = (frame.area(), &app.cx.theme);
    if whole.width < SMALLEST.0 || whole.height < SMALLEST.1 {
        let plea = Phrase::from(format!("skillvet needs {}x{} or more", SMALLEST.0, SMALLEST.1));
        return Phrase::draw_all(&plea.wrapped(whole.width.into()), frame, whole, theme);
    }
    let [titles, status, body, hints] = Layout::vertical([
        Constraint::Length(1),
        Constraint::Length(1),
        Constraint::Fill(1),
        Constraint::Length(1),
    ])
    .areas(whole);
    let margin = Margin::new(1, 0);
    app.areas.borrow_mut().titles = header::titles(frame, titles, app);
    header::status(frame, status.inner(margin), app);

    let dialog = app.dialogs.last();
    if !dialog.is_some_and(|dialog| dialog.covers()) {
        draw_tab(frame, body, app);
    }
    if let Some(dialog) = dialog {
        frame.buffer_mut().set_style(body, theme.style(Tone::Dim));
        dialog.draw(frame, body, &app.cx);
    }
    footer::draw(frame, hints.inner(margin), app);
}

fn draw_tab(frame: &mut Frame, area: Rect, app: &App) {
    let (tab, theme) = (app.tab(), &app.cx.theme);
    let legend =
        if app.dialogs.is_empty() { footer::legend(app, area.inner(Margin::new(1, 0))) } else { Vec::new() };
    let [panes, below] =
        Layout::vertical([Constraint::Fill(1), Constraint::Length(legend.len() as u16)]).areas(area);
    Phrase::draw_all(&legend, frame, below.inner(Margin::new(1, 0)), theme);

    let list = tab.list();
    let [list_area, detail_area] = if list.height() == 0 && list.query().is_empty() {
        [Rect::default(), panes]
    } else if panes.width >= WIDE {
        Layout::horizontal([Constraint::Length((panes.width / 20 * 9).min(80)), Constraint::Fill(1)])
            .areas(panes)
    } else {
        // A short list leaves its room to the detail, but not at each letter of a filter.
        let needed = if app.filter.is_some() { usize::MAX } else { list.height().max(1) + 2 };
        let height = needed.min(usize::from(panes.height) * 3 / 7) as u16;
        Layout::vertical([Constraint::Length(height), Constraint::Fill(1)]).areas(panes)
    };
    if !list_area.is_empty() {
        let query = (!list.query().is_empty()).then(|| Tone::Caution.of(format_args!("/{}", list.query())));
        let title =
            Phrase::join([Tone::Heading.of(tab.title()), tab.caption(), query.unwrap_or_default()], " · ");
        list.draw(frame, list_area, Panel::focused(title), theme);
    }

    let filtered_out = list.height() == 0 && !list.query().is_empty();
    let detail = if filtered_out { "Nothing matches the filter.".into() } else { tab.detail(&app.cx) };
    let lines = detail.lines(Panel::inside(detail_area).width.into());
    let title = Tone::Dim.of(tab.place(&app.cx).map(|place| place.to_string()).unwrap_or_default());
    let overflows = lines.len() > Panel::inside(detail_area).height.into();
    let footer = if overflows { tab.gist(&app.cx) } else { Phrase::default() };
    app.detail.draw(frame, detail_area, Panel { footer, ..Panel::new(title) }, &lines, theme);
    app.areas.borrow_mut().detail = detail_area;
}
