use std::path::{Path, PathBuf};

use color_eyre::Result;
use color_eyre::eyre::bail;
use serde_json::json;

use super::exit::Exit;
use super::flags::{self, DegradedFlag, NativeFlags, OutputFlags, RepoFlags, ScorerFlags};
use super::output;
use super::upstream::DocsFlag;
use crate::native::docs::Crosscheck;
use crate::native::{self, Inventory, Origin, Status};
use crate::ops::inventory::{self, Capture, Release};
use crate::ops::{Audience, Settings, Workspace, WrongCall};
use crate::report::{self, Format};

/// List what Claude Code ships, pin that list, or compare it with an older one
///
/// Lays the roster of the installed Claude Code over the shipped catalogue, and prints the result as
/// schema 1 JSON. It looks afresh even where there is a pin. Exits 3 if the capture or the docs failed.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  skillvet inventory --format text
  skillvet inventory --diff docs/native-surfaces/inventory.json
  skillvet inventory --docs --pin")]
pub struct Args {
    /// Keep it beside the store, for every machine to use; nothing that the pin had is lost
    #[arg(long)]
    pin: bool,
    /// Say what was added, removed and changed since this inventory, and which components that touches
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
    if matches!(format, Format::Sarif | Format::Github) {
        return Err(
            WrongCall("an inventory holds no findings; use --format text, markdown or json".into()).into()
        );
    }
    let settings = args.site.over(flags::settings(&[&args.repo, &args.native, &args.scorer])?);
    // Before anything is written, as the older inventory is often the pin.
    let old =
        args.diff.as_deref().map(|path| Inventory::read(path, Origin::Named(path.to_owned()))).transpose()?;
    let (found, crosscheck) = look(&settings, args.docs.as_ref().map(Option::as_deref))?;

    let report = if let Some(old) = old {
        Some(compare(&settings, old, &found, args.pin, format)?)
    } else if args.as_catalogue {
        Some(report::json::pretty(found.to_catalogue()))
    } else {
        (!args.pin || args.output.out.is_some()).then(|| list(&found, crosscheck, format))
    };
    if let Some(report) = report {
        output::emit(args.output.out.as_deref(), Audience::Anyone, &report)?;
    }
    if args.pin {
        pin(&settings, &found)?;
    }
    Ok(match found.integrity.explanation() {
        None => Exit::Ok,
        Some(why) if found.integrity.status == Status::Broken => bail!("{} is broken: {why}", found.origin),
        Some(why) => {
            output::say(format_args!("degraded: {why}"));
            Exit::degraded(args.degraded)
        }
    })
}

fn look(settings: &Settings, docs: Option<Option<&Path>>) -> Result<(Inventory, Option<Crosscheck>)> {
    let found = inventory::named(settings)?.unwrap_or_else(|| inventory::fresh(settings, Capture::Run));
    output::say(format_args!("read {}", report::inventory::described(&found)));
    let Some(file) = docs else { return Ok((found, None)) };
    let (found, crosscheck) = inventory::with_docs(settings, &found, file)?;
    crosscheck.iter().flat_map(report::inventory::crosscheck_lines).for_each(output::say);
    Ok((found, crosscheck))
}

fn list(found: &Inventory, crosscheck: Option<Crosscheck>, format: Format) -> String {
    match format {
        Format::Text => report::inventory::surfaces_text(found),
        Format::Markdown => report::inventory::surfaces_markdown(found),
        _ => {
            let mut document = found.to_json();
            if let Some(crosscheck) = crosscheck {
                document["docs_crosscheck"] = json!(crosscheck);
            }
            report::json::pretty(document)
        }
    }
}

fn compare(
    settings: &Settings,
    old: Inventory,
    found: &Inventory,
    pinning: bool,
    format: Format,
) -> Result<String> {
    let new = if pinning { inventory::plan_pin(settings, found)?.pinned } else { found.clone() };
    let release = Release::between(&Workspace::open(settings.clone(), Capture::Never)?, old, new)?;
    Ok(match format {
        Format::Text => report::inventory::release_text(&release),
        Format::Markdown => report::inventory::release_markdown(&release),
        _ => report::json::pretty(report::inventory::release_json(&release)),
    })
}

fn pin(settings: &Settings, found: &Inventory) -> Result<()> {
    if found.integrity.status == Status::Broken {
        output::say("nothing was pinned");
        return Ok(());
    }
    let (pinning, recovered) = inventory::write_pin(settings, found)?;
    recovered.iter().for_each(|recovered| output::say(format_args!("first {recovered}")));
    let described = report::inventory::described(&pinning.pinned);
    match pinning.earlier.map(|earlier| native::diff(&earlier, &pinning.pinned)) {
        _ if pinning.change.before == pinning.change.after => {
            output::say(format_args!("{described} already knows all this"))
        }
        None => output::say(format_args!("wrote {described}; commit it")),
        Some(diff) => {
            let (added, removed, changed) = (diff.added.len(), diff.removed.len(), diff.changed.len());
            output::say(format_args!(
                "wrote {described}: {added} added, {removed} removed, {changed} changed; commit it"
            ));
        }
    }
    Ok(())
}
