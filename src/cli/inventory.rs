use std::path::{Path, PathBuf};

use color_eyre::Result;
use color_eyre::eyre::{bail, ensure};

use super::flags::{DegradedFlag, NativeFlags, OutputFlags, RepoFlags, ScorerFlags};
use super::locations::MachineFlags;
use super::output::{self, Exit};
use super::upstream::DocsFlag;
use crate::native::{Inventory, InventoryOrigin, ReadStatus};
use crate::ops::inventory::{self, CommandsPage, ReleaseImpact};
use crate::ops::{Audience, Settings, WrongCall};
use crate::report::{self, Format};

/// List what Claude Code ships, pin that list, or compare it with an older one
///
/// Asks the installed Claude Code for its built-ins, adds those that skillvet knows of, and prints the list as
/// JSON. It asks even where a list is pinned. Exits 3 if Claude Code or the docs could not be asked.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  skillvet inventory --format text
  skillvet inventory --diff docs/native-surfaces/inventory.json
  skillvet inventory --docs --pin")]
pub struct Args {
    /// Keep it beside the store, for every machine to use; nothing that the pin had is lost
    #[arg(long)]
    pin: bool,
    /// Say what was added, removed and changed since this older list, and which components that touches
    #[arg(long, value_name = "OLD.json")]
    diff: Option<PathBuf>,
    /// Add the names that only the docs' commands page has; it is fetched unless a file is given
    #[arg(long, value_name = "FILE", num_args = 0..=1)]
    docs: Option<Option<PathBuf>>,
    #[command(flatten)]
    site: DocsFlag,
    /// Print the next assets/native-catalogue.json, for skillvet's maintainers
    #[arg(long, hide = true, conflicts_with_all = ["pin", "diff", "docs", "inventory", "format"])]
    as_catalogue: bool,
    /// With --diff: say which of the installed components that touches, in place of the repository's
    #[arg(long, conflicts_with = "pin")]
    installed: bool,
    #[command(flatten)]
    repo: RepoFlags,
    #[command(flatten)]
    native: NativeFlags,
    #[command(flatten)]
    scorer: ScorerFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    degraded: DegradedFlag,
}

pub fn run(args: Args) -> Result<Exit> {
    let format = args.output.format_or(if args.diff.is_some() { Format::Text } else { Format::Json });
    ensure!(
        !matches!(format, Format::Sarif | Format::Github),
        WrongCall("an inventory holds no findings; use --format text, markdown or json".into())
    );
    let settings = args.site.over(Settings::resolve(args.scorer.over(args.native.over(args.repo.flags())))?);
    // Before anything is written, as the older inventory is often the pin.
    let old = args.diff.as_deref().map(read_named).transpose()?;
    let page = args.docs.map(|file| file.map_or(CommandsPage::Fetched, CommandsPage::File));
    let survey = inventory::survey(&settings, page)?;
    let found = &survey.inventory;
    output::say(format_args!("read {}", report::inventory::described(found)));
    survey.crosscheck.iter().flat_map(report::inventory::crosscheck_lines).for_each(output::say);

    if let Some(old) = old {
        let target = MachineFlags::installed_if(args.installed).target(&settings)?;
        let impact = ReleaseImpact::since(&settings, &target, old, found, args.pin)?;
        args.output.emit(&impact, format, &settings.repo, target.audience())?;
    } else if args.as_catalogue {
        let catalogue = report::json::pretty(found.to_catalogue());
        output::emit(args.output.out.as_deref(), Audience::Anyone, &catalogue)?;
    } else if !args.pin || args.output.out.is_some() {
        args.output.emit(&survey, format, &settings.repo, Audience::Anyone)?;
    }
    if args.pin {
        match inventory::write_pin(&settings, found)? {
            Some((pinning, recovered)) => {
                recovered.iter().for_each(|recovered| output::say(format_args!("first {recovered}")));
                output::say(report::inventory::pinned(&pinning));
            }
            None => output::say("nothing was pinned"),
        }
    }
    Ok(match found.integrity.explanation() {
        None => Exit::Ok,
        Some(why) if found.integrity.status == ReadStatus::Broken => {
            bail!("{} is broken: {why}", found.origin)
        }
        Some(why) => {
            output::say(format_args!("degraded: {why}"));
            args.degraded.exit()
        }
    })
}

pub fn read_named(path: &Path) -> Result<Inventory> {
    Ok(Inventory::read(path, InventoryOrigin::Named(path.to_owned()))?)
}
