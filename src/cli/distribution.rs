use std::path::PathBuf;

use color_eyre::Result;

use super::exit::Exit;
use super::flags::{self, DegradedFlag, OutputFlags, RepoFlags};
use super::output;
use crate::audit::distribution::listed;
use crate::ops::distribution::{Audited, Programs};
use crate::ops::{Audience, WrongCall};
use crate::report::{self, Format};

/// Check that each skill arrives, exactly once, through `npx skills add` and through plugins
///
/// Predicts what the installer offers and what Claude Code loads from each plugin of the
/// marketplace, and compares both with the skills that the repository holds. Exits 1 on a defect
/// that nobody has accepted, and 3 when --verify could not run one of the real programs.
#[derive(Debug, Default, clap::Args)]
#[command(after_help = "Examples:
  skillvet distribution
  skillvet distribution --explain code-review
  skillvet distribution --verify --degraded-ok
  skillvet distribution --json")]
pub struct Args {
    /// Tell one skill's fate in each channel, step by step; takes a name, PLUGIN:NAME or a path
    #[arg(long, value_name = "NAME", conflicts_with = "verify")]
    explain: Option<String>,
    /// Also run the real `skills` and `claude`, in a scratch home, and report where they differ
    #[arg(long)]
    verify: bool,
    /// The installer for --verify [default: skills on PATH]
    #[arg(long, value_name = "PATH")]
    skills: Option<PathBuf>,
    /// The Claude Code for --verify [default: claude on PATH]
    #[arg(long, value_name = "PATH")]
    claude: Option<PathBuf>,
    #[command(flatten)]
    repo: RepoFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    degraded: DegradedFlag,
}

pub fn run(args: Args) -> Result<Exit> {
    let settings = flags::settings(&[&args.repo])?;
    let programs = Programs { skills: args.skills, claude: args.claude.or_else(|| settings.claude.clone()) };
    let audited = Audited::run(&settings, args.verify.then_some(&programs))?;
    let (out, format) = (args.output.out.as_deref(), args.output.format_or(Format::Text));

    if let Some(name) = &args.explain {
        let skills = audited.distribution.lookup(name);
        if skills.is_empty() {
            return Err(unknown(name, &audited).into());
        }
        return output::emit(
            out,
            Audience::Anyone,
            &report::distribution::explain(&audited, &skills, format),
        )
        .map(|()| Exit::Ok);
    }
    output::emit(out, Audience::Anyone, &report::distribution::render(&audited, format))?;
    for trial in audited.verification.iter().flat_map(|verification| &verification.trials) {
        if let Err(cause) = &trial.differences {
            output::say(format_args!("degraded: {} {cause}", trial.program));
        }
    }
    Ok(match audited.defects() {
        0 if args.verify && !audited.is_verified() => Exit::degraded(args.degraded),
        0 => Exit::Ok,
        _ => Exit::Broken,
    })
}

fn unknown(typed: &str, audited: &Audited) -> WrongCall {
    let names: Vec<&str> = audited.distribution.skills.iter().map(|skill| skill.name.as_str()).collect();
    let hint = match similar::get_close_matches(typed, &names, 3, 0.6) {
        near if near.is_empty() => "`skillvet distribution --json` lists them all".to_owned(),
        near => format!("the closest: {}", listed(near)),
    };
    WrongCall(format!("no SKILL.md in this repository goes by `{typed}`; {hint}"))
}
