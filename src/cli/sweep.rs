use color_eyre::Result;

use super::apply::{ConsentFlags, show};
use super::flags::RepoFlags;
use super::output::{self, Exit};
use super::ruling;
use crate::ops::apply::Request;
use crate::ops::inventory::Capture;
use crate::ops::sweep::{self, Proof, Publication};
use crate::ops::{Prepared, Settings, Workspace};
use crate::report::sweep::SweepStatus;
use crate::report::{Format, render};
use crate::sys::text;

/// Write every plugin's rulings into its skills, one pull request at a time
///
/// A plugin is open from `next` until its pull request is merged and green,
/// and no other can start meanwhile. The sweep is kept in the store.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  skillvet sweep start
  skillvet sweep next
  skillvet sweep pr
  skillvet sweep close")]
pub struct Args {
    #[command(subcommand)]
    command: SweepCommand,
}

#[derive(Debug, clap::Subcommand)]
enum SweepCommand {
    /// Give the go-ahead: list every plugin that has rulings left to write
    Start(RepoFlags),
    /// List the plugins, and how far each has come
    Status {
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        repo: RepoFlags,
    },
    /// Apply and verify one plugin, raise its version, and write its changelog entry and pull request body
    Next {
        /// The plugin to take [default: the first that is pending]
        plugin: Option<String>,
        #[command(flatten)]
        consent: ConsentFlags,
        /// Replace skillvet's text even where a person has edited it
        #[arg(long)]
        overwrite: bool,
        #[command(flatten)]
        repo: RepoFlags,
    },
    /// Commit the open plugin on its own branch, push it and open its pull request with gh
    ///
    /// The branch goes to git's push remote, else to origin, which may be a fork. Run again, it
    /// pushes what is new and finds the pull request that is open.
    Pr {
        /// The branch that the pull request is for [default: the one that the sweep was started from]
        #[arg(long, value_name = "BRANCH")]
        base: Option<String>,
        #[command(flatten)]
        repo: RepoFlags,
    },
    /// Close the open plugin, once gh says that its pull request is merged and green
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
    /// Give a plugin up, taking its edits back if no file has changed since
    Abort {
        /// The plugin, which may be pending [default: the open one]
        plugin: Option<String>,
        #[command(flatten)]
        repo: RepoFlags,
    },
}

pub fn run(Args { command }: Args) -> Result<Exit> {
    let (SweepCommand::Start(repo)
    | SweepCommand::Status { repo, .. }
    | SweepCommand::Next { repo, .. }
    | SweepCommand::Pr { repo, .. }
    | SweepCommand::Close { repo, .. }
    | SweepCommand::Abort { repo, .. }) = &command;
    let workspace = Workspace::open(Settings::resolve(repo.flags())?, Capture::Never)?;
    match command {
        SweepCommand::Start(_) => commit(sweep::start(&workspace)?, workspace),
        SweepCommand::Status { json: true, .. } => output::print(&status(&workspace, Format::Json)?),
        SweepCommand::Status { .. } => output::print(&status(&workspace, Format::Text)?),
        SweepCommand::Next { plugin, consent, overwrite, .. } => {
            next(workspace, plugin.as_deref(), consent, overwrite)
        }
        SweepCommand::Pr { base, .. } => {
            let Publication { outcome, warnings } = sweep::open_pull_request(&workspace, base.as_deref())?;
            output::acknowledge(outcome);
            warnings.iter().for_each(|warning| output::say(format_args!("warning: {warning}")));
            Ok(())
        }
        SweepCommand::Close { pr, merged_green, .. } => {
            let proof = if merged_green { Proof::Word } else { Proof::Gh(pr) };
            commit(sweep::close(&workspace, &proof)?, workspace)
        }
        SweepCommand::Abort { plugin, .. } => commit(sweep::abort(&workspace, plugin.as_deref())?, workspace),
    }?;
    Ok(Exit::Ok)
}

fn commit(prepared: Prepared, mut workspace: Workspace) -> Result<()> {
    ruling::warn_about(&workspace.commit(prepared)?);
    match status(&workspace, Format::Text) {
        Ok(status) => output::print_after_writing(&status),
        Err(error) => {
            output::say(format_args!("warning: the change was made, but reading it back failed: {error:#}"))
        }
    }
    Ok(())
}

fn next(workspace: Workspace, plugin: Option<&str>, consent: ConsentFlags, overwrite: bool) -> Result<()> {
    let request = Request { overwrite, ..sweep::next_request(&workspace, plugin)? };
    let mut application = sweep::next(&workspace, &request)?;
    if consent.wants_overwrite(&application, overwrite)? {
        application = sweep::next(&workspace, &Request { overwrite: true, ..request.clone() })?;
    }
    show(&workspace, &application, &request.plugin)?;
    if !consent.is_given(&text::count(application.prepared.plan.changes.len(), "file"))? {
        return Ok(());
    }
    output::line("verified: the self-check, each frontmatter and the listing cap")?;
    commit(application.prepared, workspace)
}

fn status(workspace: &Workspace, format: Format) -> Result<String> {
    let to = output::destination(&workspace.settings.repo, workspace.target().audience());
    Ok(render(&SweepStatus { workspace, sweep: sweep::current(workspace)? }, format, &to))
}
