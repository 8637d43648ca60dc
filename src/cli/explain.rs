use color_eyre::Result;

use super::exit::Exit;
use super::output;
use crate::audit::rules;
use crate::model::Rule;
use crate::ops::WrongCall;
use crate::report;

/// Say what a rule means and how to fix it
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  skillvet explain              List every rule
  skillvet explain new-overlap")]
pub struct Args {
    /// A rule id, as in `error[new-overlap]`; without one, list them all
    rule: Option<String>,
    /// Print every rule's page as Markdown
    #[arg(long, conflicts_with = "rule")]
    markdown: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let text = match &args.rule {
        Some(id) => output::drawn(&report::rules::page(find(id)?)),
        None if args.markdown => report::markdown::draw(&report::rules::manual()),
        None => output::drawn(&report::rules::list()),
    };
    output::print(&text)?;
    Ok(Exit::Ok)
}

pub fn find(id: &str) -> Result<&'static Rule, WrongCall> {
    rules::find(id).ok_or_else(|| {
        let ids: Vec<&str> = rules::all().map(|rule| rule.id).collect();
        let hint = match similar::get_close_matches(id, &ids, 1, 0.6).first() {
            Some(near) => format!("did you mean `{near}`?"),
            None => "`skillvet explain` lists them".to_owned(),
        };
        WrongCall(format!("there is no rule `{id}`; {hint}"))
    })
}
