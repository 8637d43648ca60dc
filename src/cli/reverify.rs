use color_eyre::Result;

use super::flags::{self, NativeFlags, RepoFlags};
use super::locations::MachineFlags;
use super::output::{self, Exit};
use super::ruling;
use crate::audit::overlap::recheck;
use crate::model::{Class, Kind};
use crate::ops::Edit;
use crate::ops::reverify::{Reverifiable, RulingSelection};

/// Record that rulings still hold after either side has changed
///
/// A verdict or dismissal is due again once the built-in or your component has changed. This takes it
/// as true of both as they are today, and keeps its verdict and reason. Use --dry-run to read first
/// what has changed. With both --native and --component, a ruling is re-verified even if it is not due.
#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("which").required(true).multiple(true))]
#[command(after_help = "Examples:
  skillvet reverify --all --dry-run
  skillvet reverify --native code-review --native ultrareview
  skillvet reverify --component shipyard:review-diff")]
pub struct Args {
    /// What is due on this built-in, by its name or an alias; may be repeated
    #[arg(long, value_name = "NAME", group = "which")]
    native: Vec<String>,
    /// What is due on this component of yours, as PLUGIN:NAME or by its path
    #[arg(long, value_name = "PLUGIN:NAME", group = "which")]
    component: Option<String>,
    /// Everything that is due
    #[arg(long, group = "which", conflicts_with_all = ["native", "component", "kind", "class"])]
    all: bool,
    /// Which component, where one name fits several [default: the skill]
    #[arg(long, value_parser = flags::one_of::<Kind>(), requires = "component")]
    kind: Option<Kind>,
    /// Which built-in, where one name fits several
    #[arg(long, value_parser = flags::one_of::<Class>(), requires = "native")]
    class: Option<Class>,
    /// Replace skillvet's text in the skill even where a person has edited it
    #[arg(long)]
    overwrite: bool,
    /// Print what has changed and the diff, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    repo: RepoFlags,
    #[command(flatten)]
    built_ins: NativeFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn run(args: Args) -> Result<Exit> {
    let Args { native: natives, component, kind, class, .. } = args;
    let mut workspace = ruling::open(&args.repo, &args.built_ins, &args.machine)?;
    let Reverifiable { rulings, stranded } =
        RulingSelection { natives, class, component, kind }.find(&workspace)?;
    for status in &stranded {
        let why = recheck::said(&status.changes);
        output::say(format_args!(
            "note: {} cannot be re-verified, as {why}. {}",
            status.pair,
            status.remedy()
        ));
    }
    if rulings.is_empty() {
        return output::line("nothing to re-verify").map(|()| Exit::Ok);
    }
    let lines = rulings.iter().map(|status| match status.is_due() {
        true => format!("{}: {}", status.pair, recheck::said(&status.changes)),
        false => status.pair.to_string(),
    });
    let edit = Edit::Reverify(rulings.iter().map(|status| status.pair.clone()).collect());
    if args.dry_run {
        output::print_diff(&workspace.prepare(&edit, args.overwrite)?.plan.diff(&workspace.settings.repo))?;
        lines.into_iter().try_for_each(|line| output::line(format_args!("would re-verify {line}")))?;
        return Ok(Exit::Ok);
    }
    let done = workspace.commit_edit(edit, args.overwrite)?;
    ruling::account_for(&workspace, &done);
    lines.for_each(|line| output::acknowledge(format_args!("re-verified {line}")));
    Ok(Exit::Ok)
}
