//! The commands that describe skillvet itself: `explain`, `completions` and `man`.

use std::path::PathBuf;

use color_eyre::Result;
use color_eyre::eyre::WrapErr;

use super::output::{self, Exit};
use crate::audit::rules;
use crate::model::Rule;
use crate::ops::WrongCall;
use crate::report;

/// Say what a rule means and how to fix it
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  skillvet explain              List every rule
  skillvet explain new-overlap")]
pub struct ExplainArgs {
    /// A rule id, as in `error[new-overlap]`; without one, list them all
    rule: Option<String>,
    /// Print every rule's page as Markdown
    #[arg(long, conflicts_with = "rule")]
    markdown: bool,
}

pub fn explain(args: ExplainArgs) -> Result<Exit> {
    let text = match &args.rule {
        Some(id) => output::drawn(&report::rules::page(find_rule(id)?)),
        None if args.markdown => report::markdown::draw(&report::rules::manual()),
        None => output::drawn(&report::rules::list()),
    };
    output::print(&text)?;
    Ok(Exit::Ok)
}

pub fn find_rule(id: &str) -> Result<&'static Rule, WrongCall> {
    rules::named(id).map_err(WrongCall)
}

/// Print a completion script for a shell
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  skillvet completions bash > ~/.local/share/bash-completion/completions/skillvet
  skillvet completions fish > ~/.config/fish/completions/skillvet.fish")]
pub struct CompletionsArgs {
    /// The shell to complete in
    shell: clap_complete::Shell,
}

pub fn completions(args: CompletionsArgs, mut command: clap::Command) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "skillvet", &mut script);
    output::print(&String::from_utf8_lossy(&script))?;
    Ok(Exit::Ok)
}

/// Print the man page, or write one for every command
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  skillvet man | man -l -
  skillvet man --dir ~/.local/share/man/man1")]
pub struct ManArgs {
    /// Write skillvet.1 and a page for each command into this folder
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
}

pub fn man(args: ManArgs, command: clap::Command) -> Result<Exit> {
    if let Some(folder) = args.dir {
        std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(command, &folder))
            .wrap_err_with(|| format!("could not write to {}; check --dir", folder.display()))?;
        output::say(format_args!("wrote the pages to {}", folder.display()));
    } else {
        let mut page = Vec::new();
        clap_mangen::Man::new(command).render(&mut page)?;
        output::print(&String::from_utf8_lossy(&page))?;
    }
    Ok(Exit::Ok)
}
