use color_eyre::Result;

use super::flags::{NativeFlags, OutputFlags, RepoFlags};
use super::locations::LocationFlags;
use super::output::{self, Exit};
use crate::host::claude::listing::Stated;
use crate::ops::{self, Settings, Target};
use crate::report::Format;

/// Work out which descriptions fit Claude Code's skill listing
///
/// Reads this repository, or with --installed or a location what is installed, with its settings
/// and recorded use. Says which skills are cut or listed by name only, what `apply` would add,
/// and for an install what is worth turning off.
/// A repository of several plugins is judged plugin by plugin, since nobody installs them all.
#[derive(Debug, Default, clap::Args)]
#[command(after_help = "Examples:
  skillvet budget
  skillvet budget --plugin garden --window 200k
  skillvet budget --installed --json")]
pub struct Args {
    /// Measure what is installed, not this repository
    // The aliases here and on --no-bundled were abbreviations before there were flags for the built-ins.
    #[arg(long, aliases = ["i", "in"])]
    installed: bool,
    /// Count only this plugin of the repository; repeat it for plugins that are installed together
    #[arg(long, value_name = "NAME", conflicts_with_all = ["installed", "LocationFlags"])]
    plugin: Vec<String>,
    /// List every entry, not only the largest
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    repo: RepoFlags,
    #[command(flatten)]
    native: NativeFlags,
    #[command(flatten)]
    locations: LocationFlags,
    #[command(flatten)]
    output: OutputFlags,
}

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Limits (for an install, its settings are the defaults)")]
struct LimitFlags {
    /// The context window in tokens, as in 200k or 1m [default: that of Claude Code's model]
    #[arg(long, value_name = "TOKENS", value_parser = amount)]
    window: Option<usize>,
    /// 4 for Claude 3 to 4.6, and 3 for later models [default: 4 with a window of 200k or less]
    #[arg(long, value_name = "N", value_parser = amount)]
    bytes_per_token: Option<usize>,
    /// The listing's share of the window, as skillListingBudgetFraction [default: 0.01]
    #[arg(long, value_name = "SHARE", value_parser = share)]
    fraction: Option<f64>,
    /// A budget in characters, as SLASH_COMMAND_TOOL_CHAR_BUDGET
    #[arg(long, value_name = "N", value_parser = amount, conflicts_with_all = ["window", "bytes_per_token", "fraction"])]
    chars: Option<usize>,
    /// The most characters of one entry, as skillListingMaxDescChars [default: 1536]
    #[arg(long, value_name = "N", value_parser = amount)]
    cap: Option<usize>,
    /// Leave Claude Code's bundled skills out, as disableBundledSkills does
    #[arg(long, aliases = ["n", "no", "no-"])]
    no_bundled: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let settings = Settings::resolve(args.native.over(args.repo.flags()))?;
    let LimitFlags { window, bytes_per_token, fraction, chars: fixed, cap, no_bundled } = args.limits;
    let stated = Stated { window, bytes_per_token, fraction, fixed, cap, no_bundled };
    let target = if args.installed || args.locations.any() {
        Target::Installed(args.locations.resolve(&settings)?)
    } else {
        Target::Repository
    };
    let workspace = ops::budget::open(settings, &target)?;
    workspace.inventory.integrity.explanation().into_iter().for_each(output::say);

    let mut audited = ops::budget::audit(&workspace, &target, &args.plugin, stated)?;
    ops::budget::find_savings(&workspace, &mut audited.audit)?;
    if args.all || args.output.format == Some(Format::Markdown) {
        audited.audit.rows_shown = usize::MAX;
    }
    args.output.emit(&audited, Format::Text, &workspace.settings.repo, target.audience())?;
    Ok(Exit::failing_if(audited.failures() > 0))
}

fn amount(typed: &str) -> Result<usize, &'static str> {
    let typed = typed.to_lowercase().replace([',', '_'], "");
    let (digits, unit) = match (typed.strip_suffix('k'), typed.strip_suffix('m')) {
        (Some(digits), _) => (digits, 1_000),
        (_, Some(digits)) => (digits, 1_000_000),
        _ => (typed.as_str(), 1),
    };
    let amount = digits.parse().ok().and_then(|number: usize| number.checked_mul(unit));
    amount.filter(|&amount| amount > 0).ok_or("write a whole number above 0, as in 8000 or 200k")
}

fn share(typed: &str) -> Result<f64, &'static str> {
    let share = typed.parse().ok().filter(|share| *share > 0.0 && *share <= 1.0);
    share.ok_or("write a share above 0 and up to 1, as in 0.02")
}
