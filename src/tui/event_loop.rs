//! The loop: wait for an event, handle it, draw.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use color_eyre::Result;
use color_eyre::eyre::{WrapErr, eyre};

use super::app::{App, Wanted};
use super::context::{Context, LoopRequest};
use super::events::{Event, Events, Waited};
use super::keymap::Keymap;
use super::terminal::Terminal;
use super::theme::Theme;
use super::watchdog::TICK;
use super::{external, screen};
use crate::host::claude::Locations;
use crate::model::{Pair, Tone, shell};
use crate::ops::Workspace;
use crate::store::FolderLock;
use crate::sys::{process, text};

/// Text that arrives faster than this shares a frame, so that a Ctrl-C behind a burst of it is soon heard.
const TYPING_FRAME: Duration = Duration::from_millis(16);
/// Keys typed before the queue is there are meant for it, so they wait for it this long.
const FIRST_RANKING: Duration = Duration::from_secs(1);
/// Another skillvet usually has the lock for less than this, which is not worth a message.
const BRIEF_LOCK: Duration = Duration::from_millis(300);
/// Changes past this many are counted, not listed.
const STEPS_LISTED: usize = 20;

/// Runs the screen until the person leaves it, and returns the summary of their session.
/// `machine` is what one key switches to from a repository.
pub fn run(workspace: Workspace, machine: Locations, wanted: &Wanted) -> Result<Vec<String>> {
    let settings = &workspace.settings;
    let in_config =
        |cause: &dyn std::error::Error| eyre!("{}: {cause}", settings.folders.config_file().display());
    let keymap = Keymap::new(&settings.keys).map_err(|cause| in_config(&cause))?;
    let theme = Theme::new(&settings.theme).map_err(|cause| in_config(&cause))?;

    let mut events = Events::start().wrap_err("could not listen to the terminal")?;
    let mut app = App::new(Context::new(workspace, machine, keymap, theme, events.sender()), wanted);
    let ended = Terminal::take().wrap_err("could not set the terminal up").and_then(|mut terminal| {
        serve(&mut app, &mut terminal, &mut events)
            .wrap_err("lost the terminal; every ruling made so far is saved")
    });
    let lines = ended.map(|()| summary(&app.cx));
    process::stop_all();
    lines
}

fn serve(app: &mut App, terminal: &mut Terminal, events: &mut Events) -> io::Result<()> {
    let (started, mut listening) = (Instant::now(), false);
    // When the last frame was drawn, if it showed a text field that had the keys.
    let mut typing_drawn: Option<Instant> = None;
    loop {
        app.refresh();
        let typing = typing_drawn.filter(|_| app.takes_text());
        let frame_due_in = typing.and_then(|drawn| TYPING_FRAME.checked_sub(drawn.elapsed()));
        if frame_due_in.is_none() {
            terminal.draw(|frame| screen::draw(frame, app))?;
            typing_drawn = app.takes_text().then(Instant::now);
        }
        let busy = app.cx.jobs.doing().is_some();
        listening |= app.cx.is_ranked() || started.elapsed() > FIRST_RANKING;
        if listening {
            events.listen();
        }
        // With no job running, nothing but an event wakes the loop.
        let event = events.next(frame_due_in.or((busy || !listening).then_some(TICK)));
        terminal.expect_frame();
        match event {
            Event::Input(input) => {
                if app.needs_lock(&input) && wait_for_lock(app, terminal, events)? == Waited::Quit {
                    return Ok(());
                }
                app.handle(input);
            }
            Event::Wake => {}
            Event::Resumed => terminal.enter()?,
            Event::Ended => return Ok(()),
        }
        match app.cx.request.take() {
            Some(LoopRequest::Quit) => return Ok(()),
            Some(LoopRequest::Suspend) => terminal.suspend()?,
            Some(LoopRequest::Redraw) => terminal.enter()?,
            Some(LoopRequest::Outside(doing, work)) => {
                let done = terminal.lend(|| {
                    let _ = writeln!(io::stdout(), "{doing}…");
                    events.lend(|| work(&mut app.cx))
                })?;
                app.report(done);
            }
            Some(LoopRequest::EditFile(path, line)) => {
                let edited = terminal.lend(|| events.lend(|| external::edit_file(&path, line)))?;
                let reloaded = app.cx.reload();
                app.report(edited.and(reloaded));
            }
            Some(LoopRequest::EditText(text)) => {
                app.edited_text(terminal.lend(|| events.lend(|| external::edit_text(&text)))?);
            }
            None => {}
        }
    }
}

fn wait_for_lock(app: &mut App, terminal: &mut Terminal, events: &mut Events) -> io::Result<Waited> {
    let (repo, started) = (app.cx.workspace.settings.repo.clone(), Instant::now());
    while FolderLock::is_taken(&repo) {
        if started.elapsed() > BRIEF_LOCK {
            let message = "Waiting for another skillvet to finish here. Ctrl-C quits without writing.";
            app.cx.say(Tone::Caution.of(message));
            terminal.draw(|frame| screen::draw(frame, app))?;
            let waited = events.wait_while(|| FolderLock::is_taken(&repo));
            terminal.expect_frame();
            return Ok(waited);
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    Ok(Waited::Over)
}

/// What is printed when the screen closes.
fn summary(cx: &Context) -> Vec<String> {
    let steps: Vec<&str> = cx.history.summaries().collect();
    let mut lines = vec![match steps.len() {
        0 => "Nothing was changed.".to_owned(),
        count => format!("{}:", text::count(count, "change")),
    }];
    lines.extend(steps.iter().take(STEPS_LISTED).map(|step| format!("  {step}")));
    lines.extend((steps.len() > STEPS_LISTED).then(|| format!("  and {} more", steps.len() - STEPS_LISTED)));

    let store = cx.workspace.store.as_ref();
    let unruled = |pair: &&Pair| store.is_none_or(|store| !store.is_ruled(pair));
    let uncommitted = cx.history.uncommitted(&cx.workspace);
    let files = uncommitted.as_ref().map_or(0, |left| left.files.len() + left.in_submodules.len());
    let left = [
        (cx.session.skipped.iter().filter(unruled).count(), "pair", "skipped, with nothing recorded"),
        (cx.drafts.count(), "draft", "kept for next time"),
        (files, "file", "left to commit"),
    ];
    let left = left.into_iter().filter(|&(count, ..)| count > 0);
    lines.extend(left.map(|(count, noun, state)| format!("{} {state}.", text::count(count, noun))));
    lines.extend(uncommitted.err().map(|error| format!("What is left to commit is not known: {error}")));
    for plugin in cx.session.unreleased.iter().filter(|_| cx.has_changes()) {
        lines.push(format!("Users of {plugin} get this once its version is bumped."));
        lines.push(match cx.workspace.skills_awaiting_a_phrase(plugin) {
            0 => "This does that, and adds no description phrase:".to_owned(),
            skills => {
                format!(
                    "This does that, and also adds the description phrase to {}:",
                    text::count(skills, "skill")
                )
            }
        });
        lines.push(format!("  {}", shell::command("skillvet apply", plugin, &["--bump"])));
    }
    lines
}
