//! The top two lines: the tabs, and what is going on.

use std::time::UNIX_EPOCH;

use ratatui::Frame;
use ratatui::layout::Rect;

use crate::model::{Phrase, Tone};
use crate::tui::app::App;
use crate::tui::tabs::Tab;
use crate::tui::watchdog::spinner;

/// Returns where each tab's title went.
pub fn titles(frame: &mut Frame, area: Rect, app: &App) -> Vec<Rect> {
    let labels = |cells: usize| -> Vec<Phrase> {
        let label = |(index, tab): (usize, &dyn Tab)| {
            let badge =
                tab.badge(&app.cx).map(|count| Tone::Dim.of(format_args!(" {count}"))).unwrap_or_default();
            if index == app.current {
                (Phrase::from(" ") + tab.title() + badge + " ").toned(Tone::Selected)
            } else {
                Phrase::from(" ") + Phrase::from(tab.title()).clipped(cells) + badge + " "
            }
        };
        app.tabs.iter().map(AsRef::as_ref).enumerate().map(label).collect()
    };
    let fits = |labels: &Vec<Phrase>| labels.iter().map(Phrase::width).sum::<usize>() <= area.width.into();
    let labels = (2..=16).rev().map(labels).find(fits).unwrap_or_else(|| labels(1));

    let (mut line, mut places) = (Phrase::default(), Vec::new());
    for label in labels {
        places.push(Rect::new(area.x + line.width() as u16, area.y, label.width() as u16, 1));
        line += label;
    }
    let repo = app.cx.workspace.settings.repo.file_name().unwrap_or_default().to_string_lossy();
    let name = Tone::Dim.of(format_args!("{repo} · ")) + Tone::Strong.of("skillvet ");
    let name = if line.width() + name.width() < area.width.into() { name } else { Phrase::default() };
    line.spread(name, area.width.into()).draw(frame, area, &app.cx.theme);
    places
}

pub fn status(frame: &mut Frame, area: Rect, app: &App) {
    let left = app.cx.message.clone().unwrap_or_else(|| app.tab().summary(&app.cx));
    let now = UNIX_EPOCH.elapsed().unwrap_or_default();
    let job = app.cx.doing().map(|doing| Tone::Focus.of(spinner(now)) + " " + doing);
    let (job, cells) = (job.unwrap_or_default(), usize::from(area.width));
    left.shortened(" · ", cells.saturating_sub(job.width() + usize::from(!job.is_empty())))
        .spread(job, cells)
        .draw(frame, area, &app.cx.theme);
}
