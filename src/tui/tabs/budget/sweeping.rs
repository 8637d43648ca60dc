//! The steps of a sweep that can be taken now. Each shows what it will do, and waits for `y`.

use std::rc::Rc;

use color_eyre::Result;

use super::applying;
use crate::model::{Doc, Tone};
use crate::ops::apply::Request;
use crate::ops::sweep::{self, Proof, Sweep, Unit, UnitState};
use crate::ops::{Prepared, Workspace};
use crate::tui::context::{Context, LoopRequest};
use crate::tui::dialogs::{Choice, Confirm, Picker};

#[derive(Clone, Copy)]
enum SweepStep {
    Next,
    PullRequest,
    Close,
    CloseOnWord,
    Abort,
}

/// `selected` is the unit to take next, if it is pending.
pub fn offer(selected: Option<&str>, cx: &mut Context) -> Result<()> {
    let Some(sweep) = sweep::current(&cx.workspace)?.filter(|sweep| !sweep.is_finished()) else {
        let preface =
            "Each plugin with rows to bake becomes one unit and one pull request. No skill is edited yet.";
        return review(sweep::start(&cx.workspace)?, preface, cx);
    };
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
        _ => &[("Bake it, bump it and open its unit", SweepStep::Next), ("Pass it over", SweepStep::Abort)],
    };
    let choices = steps.iter().map(|&(label, step)| Choice::new(label, step)).collect();
    let title = format!("Sweep: {} is {} ({})", unit.plugin, unit.state, sweep.tally());
    cx.open(Picker::new(title, choices, move |&step, cx| take(step, &sweep, &unit, cx)));
    Ok(())
}

fn take(step: SweepStep, sweep: &Sweep, unit: &Unit, cx: &mut Context) -> Result<()> {
    match step {
        SweepStep::Next => next(unit, cx),
        SweepStep::PullRequest => {
            let branch = unit.branch(sweep);
            let what =
                format!("This commits the unit on the branch {branch}, pushes it, and runs `gh pr create`.");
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
        let application = sweep::next(&cx.workspace, request)?;
        let verified =
            Tone::Good.of("✓ ") + "Verified: the self-check, each frontmatter and the listing cap.";
        review(application.prepared, verified, cx)
    };
    applying::ask(request, Rc::new(open), cx)
}

fn open_pull_request(cx: &mut Context) -> Result<()> {
    let address = sweep::open_pull_request(&cx.workspace)?;
    cx.say(Tone::Good.of("✓ ") + format!("Opened {address}"));
    Ok(())
}

fn review(prepared: Prepared, preface: impl Into<Doc>, cx: &mut Context) -> Result<()> {
    cx.review(prepared, preface.into(), |_| Ok(()));
    Ok(())
}
