//! `apply`, and the `--dry-run` and `--yes` of every command that shows a diff before it writes.

use color_eyre::Result;

use super::flags::RepoFlags;
use super::output::{self, Exit};
use super::ruling;
use crate::bake::{BakedPart, Skip};
use crate::model::{Doc, Row, shell};
use crate::ops::apply::release::Released;
use crate::ops::apply::selection::RowSelection;
use crate::ops::apply::{self, Application, Request};
use crate::ops::inventory::Capture;
use crate::ops::{EditError, Settings, Workspace};
use crate::sys::text;

/// Write one plugin's verdicts into its skills
///
/// Gives each ruled skill its Boundary section, ends its description with a sentence on what each side
/// is for, and for `wrap` adds a step that runs the built-in. The store and its page change with the
/// skills, or nothing does. Shows the diff and asks first; a second run changes nothing.
#[derive(Debug, Default, clap::Args)]
#[command(after_help = "Examples:
  skillvet apply garden --dry-run
  skillvet apply garden --yes --bump
  skillvet apply garden --rewrite
  skillvet apply garden --native simplify --component tidy \\
      --theirs 'the change in hand' --ours 'a whole branch'")]
// Before `--rewrite`, these were short for `--repo`.
#[command(mut_arg("repo", |repo| repo.aliases(["r", "re"])))]
pub struct Args {
    /// The plugin, as `skillvet report` names it
    #[arg(required_unless_present = "caveats")]
    plugin: Option<String>,
    /// Only correct `budget_caveat` in the store, for every plugin; no skill changes
    #[arg(long, conflicts_with_all = ["plugin", "bump", "overwrite", "rewrite", "RowFlags"])]
    caveats: bool,
    /// Also raise the plugin's version and add its changelog entry
    #[arg(long)]
    bump: bool,
    #[command(flatten)]
    consent: ConsentFlags,
    /// Replace skillvet's text in the skill even where a person has edited it
    #[arg(long)]
    overwrite: bool,
    /// Put text that skillvet 0.1.0 wrote into today's wording; under `bake = "never"`, remove all text
    #[arg(long)]
    rewrite: bool,
    #[command(flatten)]
    row: RowFlags,
    #[command(flatten)]
    repo: RepoFlags,
}

#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct ConsentFlags {
    /// Show the diff and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Write without asking
    #[arg(long, short)]
    yes: bool,
}

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "One verdict")]
struct RowFlags {
    /// Only the verdicts on this built-in
    #[arg(long, value_name = "NAME")]
    native: Option<String>,
    /// Only the verdicts on this skill
    // The alias was an abbreviation of it before there was a --caveats.
    #[arg(long, alias = "c", value_name = "[PLUGIN:]NAME")]
    component: Option<String>,
    /// What the built-in is for, to follow "prefer it for"
    #[arg(long, value_name = "JOB", value_parser = job)]
    theirs: Option<String>,
    /// What the skill is for, to follow "this skill for"
    #[arg(long, value_name = "JOB", value_parser = job)]
    ours: Option<String>,
}

fn job(typed: &str) -> Result<String, &'static str> {
    let job = text::one_line(typed);
    if job.contains(char::is_alphanumeric) { Ok(job) } else { Err("say it in a few words") }
}

pub fn run(args: Args) -> Result<Exit> {
    let mut workspace = Workspace::open(Settings::resolve(args.repo.flags())?, Capture::Never)?;
    let Some(plugin) = &args.plugin else { return correct_caveats(&mut workspace, args.consent) };
    let RowFlags { native, component, theirs, ours } = args.row;
    let mut request = RowSelection { native, component, theirs, ours }.request(&workspace, plugin)?;
    (request.overwrite, request.rewrite) = (args.overwrite, args.rewrite);
    let mut application = apply::prepare(&workspace, &request)?;
    if args.consent.wants_overwrite(&application, args.overwrite)? {
        application = apply::prepare(&workspace, &Request { overwrite: true, ..request })?;
    }
    let read_release = if args.bump { Released::before_bump } else { Released::of };
    let released = read_release(&workspace, apply::plugin(&workspace.fleet, plugin)?)?;
    let is_owed = released.is_owed_a_bump(&application.after);
    let unreleased = is_owed && !args.bump;
    if args.bump {
        released.bump(&application.after, &mut application.prepared.plan)?;
        if !is_owed {
            output::say(released.why_no_bump(&application.after));
        }
    }

    show(&workspace, &application, plugin)?;
    let Application { prepared, baked, broken, .. } = application;
    let files = text::count(prepared.plan.changes.len(), "file");
    if prepared.plan.is_empty() {
        output::line(format_args!("nothing to change in {plugin}"))?;
    } else if args.consent.is_given(&files)? {
        ruling::warn_about(&workspace.commit(prepared)?);
        baked.iter().for_each(report_baked);
        let outcome = if broken.is_empty() { "passes" } else { "fails" };
        output::acknowledge(format_args!("wrote {files}; the self-check {outcome}"));
    } else {
        return Ok(Exit::Ok);
    }
    if unreleased {
        let command = shell::command("skillvet apply", plugin, &["--bump"]);
        output::say(format_args!("users receive this once the version changes: {command}"));
    }
    if !broken.is_empty() {
        let findings = output::drawn(Doc::new().findings(&broken));
        output::print(&format!("\nThe self-check already failed on these:\n\n{findings}"))?;
    }
    Ok(Exit::failing_if(!broken.is_empty()))
}

fn correct_caveats(workspace: &mut Workspace, consent: ConsentFlags) -> Result<Exit> {
    let prepared = workspace.correct_caveats()?;
    let files = text::count(prepared.plan.changes.len(), "file");
    output::print_diff(&prepared.plan.diff(&workspace.settings.repo))?;
    if prepared.plan.is_empty() {
        output::line("every budget caveat is right")?;
    } else if consent.is_given(&files)? {
        ruling::warn_about(&workspace.commit(prepared)?);
        output::acknowledge(format_args!("wrote {files}"));
    }
    Ok(Exit::Ok)
}

/// The diff, then each row that gets less than it might.
pub fn show(workspace: &Workspace, application: &Application, plugin: &str) -> Result<()> {
    let prepared = &application.prepared;
    output::print_diff(&prepared.plan.diff(&workspace.settings.repo))?;
    for skipped in &prepared.skipped {
        let word = if skipped.why.is_note() { "note:" } else { "skipped" };
        let hint = if skipped.why == Skip::NoSplit { ", with --theirs and --ours" } else { "" };
        output::line(format_args!("{word} {skipped}{hint}"))?;
    }
    match apply::unruled(workspace, plugin) {
        0 => Ok(()),
        n => output::line(format_args!("skipped {} of {plugin} with no verdict", text::count(n, "skill"))),
    }
}

fn report_baked(row: &Row) {
    const OVER_BUDGET: &str = " (the listing is over budget, so the model may not see the phrase)";
    let caveat = if row.budget_caveat { OVER_BUDGET } else { "" };
    match row.baked.any() {
        false => output::acknowledge(format_args!("unbaked {}", row.pair())),
        true => output::acknowledge(format_args!("baked {}: {}{caveat}", row.pair(), BakedPart::listed(row))),
    }
}

impl ConsentFlags {
    /// Whether to write the files that were just shown. Says so when not.
    pub fn is_given(self, files: &str) -> Result<bool> {
        if self.dry_run {
            output::line(format_args!("dry run: {files} would change"))?;
            return Ok(false);
        }
        let agreed = self.yes || output::confirm(&format!("Write {files}?"), "--yes")?;
        if !agreed {
            output::say("nothing was changed");
        }
        Ok(agreed)
    }

    /// Asks about a person's edits that are in the way. `--yes` does not answer this.
    pub fn wants_overwrite(self, application: &Application, overwriting: bool) -> Result<bool> {
        let edited = &application.prepared.edited;
        if overwriting || edited.is_empty() {
            return Ok(false);
        }
        if self.yes && !self.dry_run {
            return Err(EditError::WouldOverwrite(edited.clone()).into());
        }
        edited.iter().for_each(output::say);
        Ok(!self.dry_run && output::confirm("Replace that text?", "--overwrite")?)
    }
}
