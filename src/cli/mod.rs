//! The commands: arguments in, exit code out. A command's help is the comment on its arguments' struct.

mod abbreviations;
mod accept;
mod apply;
mod budget;
mod check;
mod collisions;
mod distribution;
mod flags;
mod generate;
mod groups;
mod init;
mod inventory;
mod locations;
mod manual;
mod merge;
mod meter;
mod model;
mod output;
mod overlap;
mod rename;
mod reverify;
mod review;
mod ruling;
mod sweep;
mod switch;
mod synergy;
mod upstream;
mod why;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use color_eyre::Result;

use crate::ops::{SettingsError, WrongCall};
use output::Exit;

#[derive(Debug, Parser)]
#[command(version, about, infer_long_args = true, args_conflicts_with_subcommands = true, max_term_width = groups::WIDEST)]
#[command(
    after_help = "With no command it opens the screen, on this repository if it ships skills and else on what is
installed. With no terminal it prints the repository's report.

Examples:
  skillvet review --demo      Try the screen on invented skills
  skillvet                    Rule on this repository's overlaps
  skillvet check              Run every repository audit, for CI
  skillvet why 'tidy this up' Why did that skill run?"
)]
struct Cli {
    /// Open on what Claude Code loads here, even in a repository of skills
    #[arg(long)]
    installed: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Debug, Subcommand)]
enum Command {
    Review(review::Args),
    Report(overlap::ReportArgs),
    Detect(overlap::DetectArgs),
    Inventory(inventory::Args),
    Init(init::Args),
    Rule(ruling::RuleArgs),
    Dismiss(ruling::DismissArgs),
    Reverify(reverify::Args),
    Accept(accept::Args),
    Rename(rename::Args),
    Generate(generate::Args),
    SelfCheck(check::SelfCheckArgs),
    Check(check::CheckArgs),
    Apply(apply::Args),
    Budget(budget::Args),
    Sweep(sweep::Args),
    Upstream(upstream::Args),
    Why(why::Args),
    Collisions(collisions::Args),
    Distribution(distribution::Args),
    Synergy(synergy::Args),
    Disable(switch::DisableArgs),
    Enable(switch::EnableArgs),
    Merge(merge::Args),
    Model(model::Args),
    Explain(manual::ExplainArgs),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

impl Command {
    fn run(self) -> Result<Exit> {
        match self {
            Command::Review(args) => review::run(args),
            Command::Report(args) => overlap::report(args),
            Command::Detect(args) => overlap::detect(args),
            Command::Inventory(args) => inventory::run(args),
            Command::Init(args) => init::run(args),
            Command::Rule(args) => ruling::rule(args),
            Command::Dismiss(args) => ruling::dismiss(args),
            Command::Reverify(args) => reverify::run(args),
            Command::Rename(args) => rename::run(args),
            Command::Accept(args) => accept::run(args),
            Command::Generate(args) => generate::run(args),
            Command::SelfCheck(args) => check::self_check(args),
            Command::Check(args) => check::check(args),
            Command::Apply(args) => apply::run(args),
            Command::Budget(args) => budget::run(args),
            Command::Sweep(args) => sweep::run(args),
            Command::Upstream(args) => upstream::run(args),
            Command::Why(args) => why::run(args),
            Command::Collisions(args) => collisions::run(args),
            Command::Distribution(args) => distribution::run(args),
            Command::Synergy(args) => synergy::run(args),
            Command::Disable(args) => switch::disable(args),
            Command::Enable(args) => switch::enable(args),
            Command::Merge(args) => merge::run(args),
            Command::Model(args) => model::run(args),
            Command::Explain(args) => manual::explain(args),
            Command::Completions(args) => manual::completions(args, Cli::command()),
            Command::Man(args) => manual::man(args, Cli::command()),
        }
    }
}

pub fn main() -> ExitCode {
    let _ = color_eyre::config::HookBuilder::default().display_env_section(false).install();
    let matches = groups::grouped(abbreviations::kept(Cli::command())).get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let ran = cli.command.map_or_else(|| review::bare(cli.installed), Command::run);
    let exit = ran.unwrap_or_else(|error| {
        output::say(format_args!("error: {error:#}"));
        let no_repository = matches!(error.downcast_ref(), Some(SettingsError::NoRepository { .. }));
        if no_repository || error.is::<WrongCall>() { Exit::WrongCall } else { Exit::Broken }
    });
    ExitCode::from(exit as u8)
}
