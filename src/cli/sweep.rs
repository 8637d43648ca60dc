use crate::report::json;
use std::fmt::Write;

use color_eyre::Result;
use serde_json::json;

use super::apply::{ConsentFlags, show};
use super::exit::Exit;
use super::flags::{self, RepoFlags};
use super::{output, ruling};
use crate::ops::apply::{self, Request};
use crate::ops::inventory::Capture;
use crate::ops::sweep::{self, Proof, State, Sweep};
use crate::ops::{Prepared, Workspace};
use crate::report::style::{self, CAUTION, DIM, GOOD, NAME, paint};
use crate::sys::text;

/// Bake a whole fleet, one plugin and one pull request at a time
///
/// Each plugin is a unit. A unit is open from `next` until its pull request is merged and green,
/// and no other can start meanwhile. The sweep is kept in the store.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  skillvet sweep start
  skillvet sweep next
  skillvet sweep pr
  skillvet sweep close")]
pub struct Args {
    #[command(subcommand)]
    step: Step,
}

#[derive(Debug, clap::Subcommand)]
enum Step {
    /// Give the go-ahead: list every plugin that has rows to bake as a unit
    Start {
        #[command(flatten)]
        repo: RepoFlags,
    },
    /// List the units
    Status {
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        repo: RepoFlags,
    },
    /// Apply and verify one plugin, raise its version, and write its changelog entry and pull request body
    Next {
        /// The unit to take [default: the first that is pending]
        plugin: Option<String>,
        #[command(flatten)]
        consent: ConsentFlags,
        /// Replace baked text even where a person has edited it
        #[arg(long)]
        overwrite: bool,
        #[command(flatten)]
        repo: RepoFlags,
    },
    /// Commit the open unit on its own branch, push it and open its pull request with gh
    Pr {
        #[command(flatten)]
        repo: RepoFlags,
    },
    /// Close the open unit, once gh says that its pull request is merged and green
    Close {
        /// The pull request, if `sweep pr` did not open it
        #[arg(long, value_name = "NUMBER")]
        pr: Option<u64>,
        /// Give your word that it is merged and green; gh is not asked
        #[arg(long, conflicts_with = "pr")]
        merged_green: bool,
        #[command(flatten)]
        repo: RepoFlags,
    },
    /// Give a unit up, taking its edits back if no file has changed since
    Abort {
        /// The unit, which may be pending [default: the open one]
        plugin: Option<String>,
        #[command(flatten)]
        repo: RepoFlags,
    },
}

pub fn run(Args { step }: Args) -> Result<Exit> {
    let (Step::Start { repo }
    | Step::Status { repo, .. }
    | Step::Next { repo, .. }
    | Step::Pr { repo }
    | Step::Close { repo, .. }
    | Step::Abort { repo, .. }) = &step;
    let workspace = Workspace::open(flags::settings(&[repo])?, Capture::Never)?;
    match step {
        Step::Start { .. } => commit(sweep::start(&workspace)?, workspace),
        Step::Status { json: true, .. } => output::print(&status_json(&workspace)?),
        Step::Status { .. } => output::print(&status(&workspace)?),
        Step::Next { plugin, consent, overwrite, .. } => {
            next(workspace, plugin.as_deref(), consent, overwrite)
        }
        Step::Pr { .. } => {
            output::acknowledge(format_args!("opened {}", sweep::open_pull_request(&workspace)?));
            Ok(())
        }
        Step::Close { pr, merged_green, .. } => {
            let proof =
                if merged_green { Proof::Word } else { Proof::Gh(pr.map(|number| number.to_string())) };
            commit(sweep::close(&workspace, &proof)?, workspace)
        }
        Step::Abort { plugin, .. } => commit(sweep::abort(&workspace, plugin.as_deref())?, workspace),
    }?;
    Ok(Exit::Ok)
}

fn commit(prepared: Prepared, mut workspace: Workspace) -> Result<()> {
    ruling::warn_about(&workspace.commit(prepared)?);
    match status(&workspace) {
        Ok(status) => output::print_after_writing(&status),
        Err(error) => {
            output::say(format_args!("warning: the change was made, but reading it back failed: {error:#}"))
        }
    }
    Ok(())
}

fn next(workspace: Workspace, plugin: Option<&str>, consent: ConsentFlags, overwrite: bool) -> Result<()> {
    let request =
        Request { plugin: sweep::next_unit(&workspace, plugin)?.plugin, overwrite, ..Request::default() };
    let mut opening = sweep::next(&workspace, &request)?;
    if consent.wants_overwrite(&opening.application, overwrite)? {
        opening = sweep::next(&workspace, &Request { overwrite: true, ..request })?;
    }
    show(&workspace, &opening.application, &opening.unit.plugin)?;
    if !consent.is_given(&text::count(opening.application.prepared.plan.changes.len(), "file"))? {
        return Ok(());
    }
    output::line("verified: the self-check, each frontmatter and the listing cap")?;
    commit(opening.application.prepared, workspace)
}

fn status(workspace: &Workspace) -> Result<String> {
    let Some(sweep) = sweep::current(workspace)? else {
        return Ok("No sweep has been started; `skillvet sweep start` is the go-ahead.\n".to_owned());
    };
    let mut out = format!("Sweep started {}: {}\n", sweep.started, sweep.tally());
    for unit in &sweep.units {
        let waiting = apply::rows_of(workspace, &unit.plugin).filter(|row| sweep::is_waiting(row)).count();
        let (colour, detail) = match unit.state {
            State::Pending => (DIM, format!("{} to bake", text::count(waiting, "row"))),
            State::Open => (CAUTION, format!("for the branch {}", unit.branch(&sweep))),
            State::Closed => (GOOD, unit.note.clone().unwrap_or_default()),
            State::Aborted => (DIM, unit.note.clone().unwrap_or_default()),
        };
        let name = paint(
            NAME,
            format!("{} {}", unit.plugin, unit.version.as_deref().unwrap_or_default()).trim_end(),
        );
        let _ = writeln!(
            out,
            "  {} {name}  {}",
            paint(colour, format!("{:7}", unit.state.to_string())),
            paint(DIM, detail)
        );
    }
    Ok(out + &style::paragraph(0, &advice(workspace, &sweep)))
}

fn advice(workspace: &Workspace, sweep: &Sweep) -> String {
    match sweep.first(State::Open) {
        Some(unit) => format!(
            "Next: `skillvet sweep pr`, then `skillvet sweep close` once it is merged. The pull request body is {}",
            sweep::body_path(&workspace.settings, unit).display()
        ),
        None if sweep.is_finished() => "The sweep is finished.".to_owned(),
        None => "Next: `skillvet sweep next`, from an up-to-date main branch.".to_owned(),
    }
}

fn status_json(workspace: &Workspace) -> Result<String> {
    let sweep = sweep::current(workspace)?;
    let units = sweep.iter().flat_map(|sweep| sweep.units.iter().map(move |unit| (sweep, unit))).map(
        |(sweep, unit)| {
            let body = (unit.state == State::Open)
                .then(|| text::slashed(&sweep::body_path(&workspace.settings, unit)));
            json!({
                "plugin": unit.plugin,
                "state": unit.state,
                "version": unit.version,
                "branch": unit.branch(sweep),
                "body": body,
                "note": unit.note,
            })
        },
    );
    let started = sweep.as_ref().map(|sweep| sweep.started);
    Ok(json::pretty(json!({ "schema": 1, "started": started, "units": units.collect::<Vec<_>>() })))
}
