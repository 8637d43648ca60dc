//! Draws the state of the `App`. Only widgets change here: each notes where it went and how far it scrolled.

mod foot;
mod head;
mod panes;

use ratatui::layout::{Constraint, Layout, Margin};

use super::app::App;
use super::context::Context;
use super::pinning;
use crate::model::{Phrase, Place, Tone};
use crate::repo::rules::UNREADABLE_FILE;
use crate::tui::frame::Frame;

const SMALLEST: (u16, u16) = (40, 12);

pub fn draw(frame: &mut Frame, app: &mut App) {
    let whole = frame.area();
    if whole.width < SMALLEST.0 || whole.height < SMALLEST.1 {
        let plea = Phrase::from(format!("skillvet needs {}x{} or more", SMALLEST.0, SMALLEST.1));
        return Phrase::draw_all(&plea.wrapped(whole.width.into()), frame, whole, &app.cx.theme);
    }
    let line = Constraint::Length(1);
    let [titles, status, body, hints] =
        Layout::vertical([line, line, Constraint::Fill(1), line]).areas(whole);
    let margin = Margin::new(1, 0);
    app.areas.titles = head::draw_titles(frame, titles, app);
    head::draw_status(frame, status.inner(margin), app);

    if !app.dialogs.last().is_some_and(|dialog| dialog.covers()) {
        let mut notes = Vec::new();
        if app.dialogs.is_empty() {
            notes.extend(pinning::notice(&app.cx).filter(|_| app.is_on_queue()));
            notes.extend(unread_notice(&app.cx));
            notes.extend(foot::legend(app, body.inner(margin)));
        }
        let [above, below] =
            Layout::vertical([Constraint::Fill(1), Constraint::Length(notes.len() as u16)]).areas(body);
        panes::draw(frame, above, app);
        Phrase::draw_all(&notes, frame, below.inner(margin), &app.cx.theme);
    }
    if let Some(dialog) = app.dialogs.last_mut() {
        frame.buffer_mut().set_style(body, app.cx.theme.style(Tone::Dim));
        dialog.draw(frame, body, &app.cx);
    }
    foot::draw(frame, hints.inner(margin), app);
}

/// One broken settings file turns off every plugin, so each tab has to say that it may show too little.
fn unread_notice(cx: &Context) -> Option<Phrase> {
    let loadout = &cx.workspace.installed.as_ref()?.loadout;
    let unread =
        loadout.findings.iter().filter(|one| *one.rule == UNREADABLE_FILE).flat_map(|one| one.places.first());
    let path = loadout
        .settings
        .ignored
        .iter()
        .map(|file| &file.path)
        .chain(unread.map(|place| &place.path))
        .next()?;
    let place = cx.abridged(Place { path: path.clone(), line: None });
    Some(Tone::Caution.of(format_args!("! {place} does not load; Collisions says why")))
}
