//! Draws the state of the `App`. Only widgets change here: each notes where it went and how far it scrolled.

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

pub fn draw(frame: &mut Frame, app: &mut App) {
    let whole = frame.area();
    if whole.width < SMALLEST.0 || whole.height < SMALLEST.1 {
        let plea = Phrase::from(format!("skillvet needs {}x{} or more", SMALLEST.0, SMALLEST.1));
        return Phrase::draw_all(&plea.wrapped(whole.width.into()), frame, whole, &app.cx.theme);
    }
    let [titles, status, body, hints] = Layout::vertical([
        Constraint::Length(1),
        Constraint::Length(1),
        Constraint::Fill(1),
        Constraint::Length(1),
    ])
    .areas(whole);
    let margin = Margin::new(1, 0);
    app.areas.titles = header::titles(frame, titles, app);
    header::status(frame, status.inner(margin), app);

    if !app.dialogs.last().is_some_and(|dialog| dialog.covers()) {
        draw_tab(frame, body, app);
    }
    if let Some(dialog) = app.dialogs.last_mut() {
        frame.buffer_mut().set_style(body, app.cx.theme.style(Tone::Dim));
        dialog.draw(frame, body, &app.cx);
    }
    footer::draw(frame, hints.inner(margin), app);
}

fn draw_tab(frame: &mut Frame, area: Rect, app: &mut App) {
    let (tab, theme) = (app.tabs[app.current].as_ref(), &app.cx.theme);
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
        app.tabs[app.current].list_mut().draw(frame, list_area, Panel::focused(title), theme);
    }

    let tab = app.tabs[app.current].as_ref();
    let filtered_out = tab.list().height() == 0 && !tab.list().query().is_empty();
    let detail = if filtered_out { "Nothing matches the filter.".into() } else { tab.detail(&app.cx) };
    let lines = detail.lines(Panel::inside(detail_area).width.into());
    let title = Tone::Dim.of(tab.place(&app.cx).map(|place| place.to_string()).unwrap_or_default());
    let overflows = lines.len() > Panel::inside(detail_area).height.into();
    let footer = if overflows { tab.gist(&app.cx) } else { Phrase::default() };
    app.detail.draw(frame, detail_area, Panel { footer, ..Panel::new(title) }, &lines, theme);
    app.areas.detail = detail_area;
}
