//! Draws the state of the `App`. Only widgets change here: each notes where it went and how far it scrolled.

use std::time::UNIX_EPOCH;

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};

use super::action::Action;
use super::app::App;
use super::tabs::{Offer, Tab};
use super::watchdog::spinner;
use super::widgets::Panel;
use crate::model::{Phrase, Tone};

/// From this width the list and the detail stand side by side.
const WIDE: u16 = 120;
const SMALLEST: (u16, u16) = (40, 12);
const GAP: &str = "  ";
/// The hints that come even before undo.
const FIRST_HINTS: usize = 3;
/// Below this height, decisions get their brief meanings.
const ROOMY: u16 = 30;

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
    app.areas.titles = draw_titles(frame, titles, app);
    draw_status(frame, status.inner(margin), app);

    if !app.dialogs.last().is_some_and(|dialog| dialog.covers()) {
        draw_tab(frame, body, app);
    }
    if let Some(dialog) = app.dialogs.last_mut() {
        frame.buffer_mut().set_style(body, app.cx.theme.style(Tone::Dim));
        dialog.draw(frame, body, &app.cx);
    }
    draw_hints(frame, hints.inner(margin), app);
}

fn draw_tab(frame: &mut Frame, area: Rect, app: &mut App) {
    let (tab, theme) = (app.tabs[app.current].as_ref(), &app.cx.theme);
    let margin = Margin::new(1, 0);
    let legend = if app.dialogs.is_empty() { legend(app, area.inner(margin)) } else { Vec::new() };
    let [panes, below] =
        Layout::vertical([Constraint::Fill(1), Constraint::Length(legend.len() as u16)]).areas(area);
    Phrase::draw_all(&legend, frame, below.inner(margin), theme);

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

/// Returns where each tab's title went.
fn draw_titles(frame: &mut Frame, area: Rect, app: &App) -> Vec<Rect> {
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

/// The line that says what is going on.
fn draw_status(frame: &mut Frame, area: Rect, app: &App) {
    let left = app.cx.message.clone().unwrap_or_else(|| app.tab().summary(&app.cx));
    let now = UNIX_EPOCH.elapsed().unwrap_or_default();
    let job = app.cx.jobs.doing().map(|doing| Tone::Focus.of(spinner(now)) + " " + doing);
    let (job, cells) = (job.unwrap_or_default(), usize::from(area.width));
    let room = cells.saturating_sub(job.width() + usize::from(!job.is_empty()));
    left.shortened(" · ", room).spread(job, cells).draw(frame, area, &app.cx.theme);
}

/// Each decision with its key and meaning: in columns where there is room, else run together.
fn legend(app: &App, area: Rect) -> Vec<Phrase> {
    let (decisions, cells) = (app.tab().offers(), usize::from(area.width));
    let name_cells = decisions.iter().map(|decision| decision.name.len()).max().unwrap_or(0);
    let named = |decision: &Offer| app.cx.key(decision.action) + format!(" {:name_cells$}  ", decision.name);
    let full: Vec<Phrase> = decisions.iter().map(|one| named(one) + Tone::Dim.of(one.meaning)).collect();
    let column = full.iter().map(Phrase::width).max().unwrap_or(0) + 2 * GAP.len();
    if area.height >= ROOMY && column <= cells {
        let rows = full.len().div_ceil(cells / column);
        let beside = |line: Phrase, cell: &Phrase| line + cell.clone().padded(column);
        let row = |row| full.iter().skip(row).step_by(rows).fold(Phrase::default(), beside);
        return (0..rows).map(row).collect();
    }

    let mut lines: Vec<Phrase> = Vec::new();
    for decision in decisions {
        let brief =
            app.cx.key(decision.action) + format!(" {} ", decision.name) + Tone::Dim.of(decision.brief);
        match lines.last_mut() {
            Some(line) if line.width() + GAP.len() + brief.width() <= cells => {
                *line += Phrase::from(GAP) + brief
            }
            _ => lines.push(brief),
        }
    }
    lines
}

fn draw_hints(frame: &mut Frame, area: Rect, app: &mut App) {
    let theme = &app.cx.theme;
    let hint = |action: Action, label: &str| app.cx.key(action) + " " + Tone::Dim.of(label);
    if let Some(dialog) = app.dialogs.last() {
        let hints = dialog.hints().into_iter().map(|(action, label)| hint(action, &label));
        return as_many_as_fit(hints, area.width.into()).draw(frame, area, theme);
    }
    if let Some(editor) = &mut app.filter {
        let hints = hint(Action::Open, "keep") + GAP + hint(Action::Back, "clear");
        let [first, last] = [1, hints.width() as u16].map(Constraint::Length);
        let [slash, field, right] = Layout::horizontal([first, Constraint::Fill(1), last]).areas(area);
        Tone::Key.of('/').draw(frame, slash, theme);
        hints.draw(frame, right, theme);
        return editor.draw(frame, field, true, theme);
    }

    let (offered, decisions) = (app.offered(), app.tab().offers());
    let mut actions = app.tab().actions();
    actions
        .retain(|&action| action != Action::MarkAll && decisions.iter().all(|shown| shown.action != action));
    actions.insert(0, Action::Filter);
    actions.extend([Action::ReadFile, Action::NextTab]);
    if app.cx.has_changes() {
        let after = actions.len().min(FIRST_HINTS);
        actions.splice(after..after, [Action::Undo, Action::GitCommit]);
    }
    let live = |action: &Action| {
        let key = app.cx.keymap.keys(*action, &offered).next()?;
        Some(Tone::Key.of(key) + " " + Tone::Dim.of(action.hint()))
    };
    let always = Phrase::join([Action::Help, Action::Quit].iter().filter_map(live), GAP);
    let room = usize::from(area.width).saturating_sub(always.width() + GAP.len());
    let fitting = as_many_as_fit(actions.iter().filter_map(live), room);
    fitting.spread(always, area.width.into()).draw(frame, area, theme);
}

fn as_many_as_fit(hints: impl Iterator<Item = Phrase>, cells: usize) -> Phrase {
    let mut used = 0;
    let fitting = hints.take_while(|hint| {
        used += hint.width() + GAP.len();
        used <= cells + GAP.len()
    });
    Phrase::join(fitting, GAP)
}
