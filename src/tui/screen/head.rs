//! The top two lines: the tabs, and what is going on.

use std::time::UNIX_EPOCH;

use ratatui::layout::Rect;

use crate::model::{Phrase, Tone};
use crate::tui::action::Action;
use crate::tui::app::App;
use crate::tui::frame::Frame;
use crate::tui::progress::spinner;

/// How the bar saves room, in the order in which it tries. Six whole titles fit 80 columns by `ShortCounts`.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Squeeze {
    None,
    /// One space between the tabs.
    Gaps,
    ShortCounts,
    /// The titles of the other tabs are cut to this many cells.
    Titles(usize),
}

/// Returns where each tab's title went.
pub fn draw_titles(frame: &mut Frame, area: Rect, app: &App) -> Vec<Rect> {
    let fits = |labels: &Vec<Phrase>| labels.iter().map(Phrase::width).sum::<usize>() <= area.width.into();
    let squeezes = [Squeeze::None, Squeeze::Gaps, Squeeze::ShortCounts];
    let squeezes = squeezes.into_iter().chain((2..=12).rev().map(Squeeze::Titles));
    let fitting = squeezes.map(|squeeze| labels(app, squeeze)).find(fits);

    let (mut line, mut places) = (Phrase::default(), Vec::new());
    for label in fitting.unwrap_or_else(|| labels(app, Squeeze::Titles(1))) {
        places.push(Rect::new(area.x + line.width() as u16, area.y, label.width() as u16, 1));
        line += label;
    }
    let repo = app.cx.workspace.settings.repo.file_name().unwrap_or_default().to_string_lossy();
    let source = if app.cx.is_installed() { Tone::Caution.of("installed") } else { Tone::Dim.of(repo) };
    let whole = source.clone() + Tone::Dim.of(" · ") + Tone::Strong.of("skillvet ");
    // Whoever expected their repository has to learn the way there, even in a narrow terminal.
    let way_back =
        source.clone() + Tone::Dim.of(" · ") + app.cx.key(Action::Source) + Tone::Dim.of(" repository ");
    let names = if app.cx.is_installed() { vec![way_back, source + " "] } else { vec![whole] };
    let name =
        names.into_iter().find(|name| line.width() + name.width() < area.width.into()).unwrap_or_default();
    line.spread(name, area.width.into()).draw(frame, area, &app.cx.theme);
    places
}

fn labels(app: &App, squeeze: Squeeze) -> Vec<Phrase> {
    let label = |index: usize| {
        let (tab, is_open) = (&app.tabs[index], index == app.current && app.page.is_none());
        let count = match tab.badge(&app.cx) {
            Some(count) if squeeze >= Squeeze::ShortCounts => format!(" {}", abbreviated(count)),
            Some(count) => format!(" {count}"),
            None if tab.is_counting() => " …".to_owned(),
            None => String::new(),
        };
        let title = match squeeze {
            Squeeze::Titles(cells) if !is_open => Phrase::from(tab.title()).clipped(cells),
            _ => tab.title().into(),
        };
        let lit = |label: Phrase| if is_open { label.toned(Tone::Selected) } else { label };
        match title + Tone::Dim.of(count) {
            label if squeeze == Squeeze::None => lit(Phrase::from(" ") + label + " "),
            label => Phrase::from(" ") + lit(label),
        }
    };
    (0..app.tabs.len()).map(label).collect()
}

/// At most three cells.
fn abbreviated(count: usize) -> String {
    match count {
        ..1_000 => count.to_string(),
        1_000..10_000 => format!("{}k+", count / 1_000),
        _ => format!("{}k", (count / 1_000).min(99)),
    }
}

pub fn draw_status(frame: &mut Frame, area: Rect, app: &App) {
    let now = UNIX_EPOCH.elapsed().unwrap_or_default();
    let job = app.cx.jobs.doing().map(|doing| Tone::Focus.of(spinner(now)) + " " + doing);
    let (job, cells) = (job.unwrap_or_default(), usize::from(area.width));
    let room = cells.saturating_sub(job.width() + usize::from(!job.is_empty()));
    let left = match app.cx.message.clone() {
        Some(message) => message.squeezed(" · ", room),
        None => app.tab().summary(&app.cx).shortened(" · ", room),
    };
    left.spread(job, cells).draw(frame, area, &app.cx.theme);
}
