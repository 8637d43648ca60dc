use std::sync::Arc;

use color_eyre::Result;

use super::apply::ConsentFlags;
use super::flags::{self, RepoFlags};
use super::output::{self, Exit};
use super::ruling;
use crate::model::Kind;
use crate::ops::inventory::Capture;
use crate::ops::rename::{self, RenameRequest, Renaming};
use crate::ops::{Settings, Workspace};
use crate::store::Change;
use crate::sys::{git, text};

/// Rename a skill, agent or command, and carry its rulings along
///
/// Moves its folder or file, sets its `name`, and rewrites the manifests, links and references that can
/// only mean it. Other mentions are listed with file and line. Verdicts, dismissals, accepted findings,
/// the backlog and seeded pairs follow. Shows all this and asks first; it lands whole or not at all.
///
/// If you have moved the files already, only the rulings are carried.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  skillvet rename shipyard:review shipyard:review-diff --dry-run
  skillvet rename shipyard:review review-diff --yes
  skillvet rename plugins/shipyard/agents/helper.md release-helper")]
pub struct Args {
    /// The component, as PLUGIN:NAME or by its path
    #[arg(value_name = "PLUGIN:OLD")]
    old: String,
    /// Its new name; the plugin may be left out
    #[arg(value_name = "PLUGIN:NEW")]
    new: String,
    /// Which component, where one name fits several [default: the skill]
    #[arg(long, value_parser = flags::one_of::<Kind>())]
    kind: Option<Kind>,
    #[command(flatten)]
    consent: ConsentFlags,
    #[command(flatten)]
    repo: RepoFlags,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut workspace = Workspace::open(Settings::resolve(args.repo.flags())?, Capture::Never)?;
    let request = RenameRequest::typed(&workspace, args.old.trim(), args.new.trim(), args.kind)?;
    let renaming = rename::prepare(&workspace, &request)?;
    let plan = &renaming.prepared.plan;
    show(&renaming, &workspace.settings, args.consent)?;
    if plan.is_empty() {
        return output::line("nothing to change").map(|()| Exit::Ok);
    }
    let counts = [(plan.relocation.paths_changed(), "path"), (plan.changes.len(), "file")];
    if args.consent.is_given(&text::list(text::counts(counts)))? {
        let said = format!("renamed {} to {}", renaming.old.label(), renaming.new);
        let before = Arc::clone(&workspace.fleet);
        let done = workspace.commit(renaming.prepared)?;
        ruling::warn_about(&done);
        output::acknowledge(said);
        if !done.plan.relocation.is_empty() && git::work_tree(&workspace.settings.repo).is_some() {
            output::say("git shows the move as one once you `git add` both the old and the new path");
        }
        ruling::remind_of_bumps(&before, &workspace, &done);
    }
    Ok(Exit::Ok)
}

/// The moves, the person's own files and what is left to them. Generated files come last, in full only in a dry run.
fn show(renaming: &Renaming, settings: &Settings, consent: ConsentFlags) -> Result<()> {
    let changes = renaming.prepared.plan.changes.iter();
    let (generated, own): (Vec<&Change>, Vec<&Change>) =
        changes.partition(|change| settings.is_generated(&change.path));
    let diff = |changes: &[&Change]| String::from_iter(changes.iter().map(|it| it.diff(&settings.repo)));
    output::print(&output::drawn(&renaming.steps()))?;
    output::print_diff(&diff(&own))?;
    let mut rest = renaming.loose_ends();
    if !generated.is_empty() {
        let names = generated.iter().map(|change| text::slashed(settings.shown(&change.path)));
        rest.gap().text(format!("Generated files that change too: {}.", text::list(names)));
    }
    output::print(&output::drawn(&rest))?;
    if consent.dry_run { output::print_diff(&diff(&generated)) } else { Ok(()) }
}
