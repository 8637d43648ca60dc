//! The bottom of the screen: the decisions on offer, the keys, and whether `skillvet check` would pass.

use ratatui::layout::{Constraint, Layout, Rect};

use crate::model::{Phrase, Tone};
use crate::tui::action::Action;
use crate::tui::app::{App, Page};
use crate::tui::frame::Frame;
use crate::tui::tabs::Offer;

const GAP: &str = "  ";
/// The hints that come even before undo.
const FIRST_HINTS: usize = 2;
/// Below this height, decisions get their brief meanings.
const ROOMY: u16 = 30;
/// Kept for the badge whatever it says, so that the hints beside it stand still.
const BADGE_CELLS: usize = 16;

pub fn draw(frame: &mut Frame, area: Rect, app: &mut App) {
    let takes_keys = app.dialogs.is_empty() && app.filter.is_none();
    let (action, said) = match app.cx.is_installed() {
        true => (Action::Why, Tone::Strong.of(if takes_keys { Action::Why.hint() } else { String::new() })),
        false => (Action::Check, app.check.verdict(&app.cx)),
    };
    let key = app.cx.keymap.keys(action, &app.offered()).next().filter(|_| takes_keys);
    let badge = Phrase::join([key.map(|key| Tone::Key.of(key)).unwrap_or_default(), said], " ");
    let cells = badge.width().max(BADGE_CELLS - if takes_keys { 0 } else { 2 }) + GAP.len();
    let [hints, right] =
        Layout::horizontal([Constraint::Fill(1), Constraint::Length(cells as u16)]).areas(area);
    Phrase::default().spread(badge, cells).draw(frame, right, &app.cx.theme);
    app.areas.badge = right;
    draw_hints(frame, hints, app);
}

/// Each decision with its key and meaning: in columns where there is room, else run together.
pub fn legend(app: &App, area: Rect) -> Vec<Phrase> {
    let (mut decisions, cells) = (app.tab().offers(), usize::from(area.width));
    decisions.retain(|decision| decision.action.suits(&app.cx.workspace));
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
    let list = app.tab().list();
    if list.selected_key().is_none() {
        actions.retain(|action| !action.needs_selection());
    }
    let change = match app.cx.is_installed() {
        true => app.tab().switchables(&app.cx).iter().any(Result::is_ok).then_some(Action::Switch),
        false => app.tab().component(&app.cx).map(|_| Action::Rename),
    };
    let filter = (list.height() > 0 || !list.query().is_empty()).then_some(Action::Filter);
    let after = actions.len().min(FIRST_HINTS - 1);
    actions.splice(after..after, change.into_iter().chain(filter));
    actions.extend(app.tab().place(&app.cx).map(|_| Action::ReadFile));
    actions.extend([Action::NextTab, Action::Source]);
    if app.page == Some(Page::Why) {
        actions.insert(actions.len().min(1), Action::Back);
    } else if app.page == Some(Page::Check) {
        actions.splice(0..0, app.check.selected().map(|_| Action::Open).into_iter().chain([Action::Back]));
    }
    if app.cx.has_changes() {
        let after = actions.len().min(FIRST_HINTS);
        actions.splice(after..after, [Action::Undo, Action::GitCommit]);
    }
    actions.retain(|action| offered.contains(action));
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
