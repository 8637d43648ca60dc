//! The steps of a sweep that can be taken now. Each shows what it will do, and waits for `y`.

use std::rc::Rc;

use color_eyre::Result;

use super::{applying, detail};
use crate::bake::BakePolicy;
use crate::model::{Doc, Tone};
use crate::ops::apply::Request;
use crate::ops::sweep::{self, NothingToWrite, Proof, Publication, Sweep, Unit, UnitState};
use crate::ops::{Prepared, Workspace};
use crate::store::Store;
use crate::sys::text;
use crate::tui::action::Action;
use crate::tui::context::{Context, LoopRequest};
use crate::tui::dialogs::{Confirm, Menu, Pager, Shortcut};

const WHAT_IT_IS: &str = "A sweep writes the rulings into the skills one plugin at a time, each in a pull request \
    of its own. A plugin is open until that is merged.";

#[derive(Clone, Copy)]
enum SweepStep {
    Next,
    PullRequest,
    Close,
    CloseOnWord,
    Abort,
}

/// `selected` is the plugin to take next, if it is pending.
pub fn offer(selected: Option<&str>, cx: &mut Context) -> Result<()> {
    let sweep = cx.workspace.store.as_ref().map(|_| sweep::current(&cx.workspace)).transpose()?.flatten();
    let Some(sweep) = sweep.filter(|sweep| !sweep.is_finished()) else { return start(cx) };
    let mut pending = sweep.units.iter().filter(|unit| unit.state == UnitState::Pending);
    let chosen = pending.find(|unit| Some(unit.plugin.as_str()) == selected);
    let unit = sweep.first(UnitState::Open).or(chosen).or(sweep.first(UnitState::Pending));
    let Some(unit) = unit.cloned() else { return Ok(()) };
    let steps: &[(&str, SweepStep)] = match unit.state {
        UnitState::Open => &[
            ("Open its pull request", SweepStep::PullRequest),
            ("Close it, if gh says that it is merged and green", SweepStep::Close),
            ("Close it on my word that it is merged and green", SweepStep::CloseOnWord),
            ("Give it up", SweepStep::Abort),
        ],
        _ => &[
            ("Write its rulings into its skills, and bump its version", SweepStep::Next),
            ("Pass it over", SweepStep::Abort),
        ],
    };
    let mut about = Doc::from(WHAT_IT_IS);
    about.append(detail::sweep_so_far(cx));
    let title =
        Tone::Ours.of(&unit.plugin) + Tone::Heading.of(format_args!(" is {}: what next?", unit.state));
    let steps = Shortcut::numbered(steps.iter().copied());
    cx.open(Menu::new(title, about, steps, move |&step, cx| take(step, &sweep, &unit, cx)));
    Ok(())
}

fn start(cx: &mut Context) -> Result<()> {
    let workspace = &cx.workspace;
    if workspace.store.iter().flat_map(Store::rows).any(|row| sweep::is_waiting(workspace, row)) {
        return review(sweep::start(workspace)?, WHAT_IT_IS, cx);
    }
    cx.say(match workspace.settings.bake.policy {
        BakePolicy::Never => applying::NEVER,
        _ => "No ruling is waiting to be written into a skill.",
    });
    Ok(())
}

fn take(step: SweepStep, sweep: &Sweep, unit: &Unit, cx: &mut Context) -> Result<()> {
    match step {
        SweepStep::Next => next(unit, cx),
        SweepStep::PullRequest => {
            let branch = unit.branch(sweep);
            let what = format!(
                "This commits the changes on the branch {branch}, pushes it, and runs `gh pr create`."
            );
            let mut doc = Doc::from(what);
            doc.gap().field("Body", sweep::body_path(&cx.workspace.settings, unit).display().to_string());
            cx.open(Confirm::ask("Open the pull request?", doc, "push it and open it", |cx| {
                // A hook, a signing key or the remote may want the terminal.
                cx.request(LoopRequest::Outside("Opening the pull request", Box::new(open_pull_request)));
                Ok(())
            }));
            Ok(())
        }
        SweepStep::Close => {
            let workspace: Workspace = cx.workspace.clone();
            let ask_gh = move |_: &_| sweep::close(&workspace, &Proof::Gh(None));
            cx.spawn_then("Asking gh", ask_gh, |prepared, cx| {
                review(prepared, "gh says that it is merged and green.", cx)
            });
            Ok(())
        }
        SweepStep::CloseOnWord => {
            let prepared = sweep::close(&cx.workspace, &Proof::Word)?;
            review(prepared, "Going ahead is your word that it is merged and green.", cx)
        }
        SweepStep::Abort => {
            review(sweep::abort(&cx.workspace, Some(&unit.plugin))?, "The sweep goes on without it.", cx)
        }
    }
}

fn next(unit: &Unit, cx: &mut Context) -> Result<()> {
    let request = sweep::next_request(&cx.workspace, Some(&unit.plugin))?;
    let open = |request: &Request, _, cx: &mut Context| {
        let prepared = match sweep::next(&cx.workspace, request) {
            Err(error) if error.is::<NothingToWrite>() => {
                let lead = format!("Nothing can be written into the skills of {}. ", request.plugin);
                cx.say(Tone::Caution.of(lead) + cx.key(Action::Sweep) + " can pass it over.");
                return Ok(());
            }
            application => application?.prepared,
        };
        let verified =
            "The skills agree with the rulings, each frontmatter is valid, and no description is too long.";
        review(prepared, Tone::Good.of("✓ ") + verified, cx)
    };
    applying::ask(request, Rc::new(open), cx)
}

fn open_pull_request(cx: &mut Context) -> Result<()> {
    let Publication { outcome, warnings } = sweep::open_pull_request(&cx.workspace, None)?;
    cx.say(Tone::Good.of("✓ ") + text::capitalised(&outcome));
    if !warnings.is_empty() {
        cx.open(Pager::notice(
            Tone::Caution.of("Check its base"),
            Doc::from(text::capitalised(&warnings.join("\n"))),
        ));
    }
    Ok(())
}

fn review(prepared: Prepared, preface: impl Into<Doc>, cx: &mut Context) -> Result<()> {
    cx.review(prepared, preface.into(), |_| Ok(()));
    Ok(())
}
