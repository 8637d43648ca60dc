//! The review screen.
//!
//! One synchronous loop: `events` wakes it, `keymap` turns a key into an `Action`, `App` hands that
//! to the top dialog or the open tab, and `screen` draws what results. Tabs and dialogs reach the
//! repository only through `Context`, and slow work goes to `jobs`.

mod action;
mod app;
mod changes;
mod context;
mod dialogs;
mod drafts;
mod events;
mod external;
mod jobs;
mod keymap;
mod pinning;
mod ranking;
mod screen;
mod sitting;
mod tabs;
mod terminal;
mod theme;
mod widgets;

use std::io;
use std::time::{Duration, Instant};

use color_eyre::Result;
use color_eyre::eyre::{WrapErr, eyre};

use action::Action;
use app::App;
use context::{Context, Request};
use events::{Event, Events};
use keymap::Keymap;
pub use tabs::Wanted;
use terminal::Terminal;
use theme::{Theme, Tone};

use crate::ops::Workspace;

/// How often the spinner turns. With no job running, nothing wakes the loop.
const TICK: Duration = Duration::from_millis(100);

/// Keys typed before the queue is there are meant for it, so they wait for it this long.
const FIRST_RANKING: Duration = Duration::from_secs(1);

/// Runs the screen until the person leaves it, and returns the summary of their sitting.
pub fn run(workspace: Workspace, wanted: &Wanted) -> Result<Vec<String>> {
    let settings = &workspace.settings;
    let in_config =
        |cause: &dyn std::error::Error| eyre!("{}: {cause}", settings.folders.config_file().display());
    let keymap = Keymap::new(&settings.keys).map_err(|cause| in_config(&cause))?;
    let theme = Theme::new(&settings.theme).map_err(|cause| in_config(&cause))?;

    let mut events = Events::start().wrap_err("could not listen to the terminal")?;
    let mut app = App::new(Context::new(workspace, keymap, theme, events.sender()), wanted);
    let mut terminal = Terminal::take().wrap_err("could not set the terminal up")?;
    let ended = serve(&mut app, &mut terminal, &mut events);
    drop(terminal);
    ended.wrap_err("lost the terminal; every ruling made so far is saved")?;
    Ok(sitting::summary(&app.cx))
}

fn serve(app: &mut App, terminal: &mut Terminal, events: &mut Events) -> io::Result<()> {
    let (started, mut listening) = (Instant::now(), false);
    loop {
        app.refresh();
        terminal.draw(|frame| screen::draw(frame, app))?;
        let busy = app.cx.doing().is_some();
        listening |= app.cx.ranking.scored().is_some() || started.elapsed() > FIRST_RANKING;
        if listening {
            events.listen();
        }
        match events.next((busy || !listening).then_some(TICK)) {
            Event::Input(input) => app.handle(input),
            Event::Wake => {}
            Event::Resumed => terminal.enter()?,
            Event::Ended => return Ok(()),
        }
        match app.cx.take_request() {
            Some(Request::Quit) => return Ok(()),
            Some(Request::Suspend) => terminal.suspend()?,
            Some(Request::Redraw) => terminal.enter()?,
            Some(Request::Outside(work)) => {
                terminal.lend(|| work(&mut app.cx))?.unwrap_or_else(|error| app.cx.fail(&error))
            }
            Some(Request::EditText(text)) => app.edited_text(terminal.lend(|| external::edit_text(&text))?),
            None => {}
        }
    }
}
