use color_eyre::Result;

use super::flags::RepoFlags;
use super::output::{self, Exit};
use crate::ops::Settings;
use crate::ops::view::{self, Generated};
use crate::store::{self, Transaction};

/// Write the Markdown page that lists the rulings
///
/// Only the text between the page's two markers changes. A change that was interrupted is rolled
/// back first, or finished if git already has part of it.
#[derive(Debug, Default, clap::Args)]
#[command(after_help = "Examples:\n  skillvet generate\n  skillvet generate --check")]
pub struct Args {
    /// Write nothing; show the diff and exit 1 if the page is missing or out of sync
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    repo: RepoFlags,
}

pub fn run(args: Args) -> Result<Exit> {
    let settings = Settings::resolve(args.repo.flags())?;
    let Generated { store, plan } = if args.check {
        if let Some(interrupted) = store::interrupted(&settings.repo) {
            output::say(format_args!("error: {interrupted}"));
            return Ok(Exit::Broken);
        }
        view::view_drift(&settings)?
    } else {
        let transaction = Transaction::begin(&settings.repo)?;
        transaction.recovered().iter().for_each(output::say);
        view::generate(&settings, &transaction)?
    };

    let [view, path] = [&settings.view, &settings.store].map(|path| settings.shown(path).display());
    let counts = format!("{} row(s), {} dismissal(s)", store.rows().count(), store.dismissals().count());
    match plan.changes.first() {
        None => output::line(format_args!("{view} is in sync with {path} ({counts})"))?,
        Some(_) if !args.check => output::acknowledge(format_args!("wrote {view} ({counts})")),
        Some(change) => {
            output::print_diff(&change.diff(&settings.repo))?;
            let state =
                if change.before.is_some() { format!("out of sync with {path}") } else { "missing".into() };
            output::say(format_args!("error: {view} is {state}; run `skillvet generate`"));
            return Ok(Exit::Broken);
        }
    }
    Ok(Exit::Ok)
}
