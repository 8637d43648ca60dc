use std::io::{IsTerminal, stdin, stdout};

use color_eyre::Result;
use color_eyre::eyre::ensure;

use super::flags::{self, SearchFlags};
use super::locations::MachineFlags;
use super::output::{self, Exit};
use super::overlap;
use crate::model::Class;
use crate::ops::demo::Demo;
use crate::ops::inventory::Capture;
use crate::ops::{Flags, Settings, Target, Workspace, WrongCall, opening, ranking};
use crate::tui::{self, Wanted};

const NO_TERMINAL: &str = "`review` is a screen, and needs a terminal. From a script, `skillvet report` lists \
    what waits, and `skillvet rule` and `skillvet dismiss` record rulings";

/// Go through the candidates and findings in a terminal screen, and rule on them
///
/// Opens on this repository if it ships skills or has a store, and else on what is installed. `i` switches.
#[derive(Debug, Default, clap::Args)]
#[command(after_help = "Examples:
  skillvet review
  skillvet review --installed
  skillvet review --demo
  skillvet review --demo --installed
  skillvet review --native code-review --component tools:review")]
// These were abbreviations of --claude before there was a --class.
#[command(mut_arg("claude", |flag| flag.aliases(["cl", "cla"])))]
pub struct Args {
    /// Try it on an invented repository and home, in a temporary folder
    #[arg(long, conflicts_with_all = ["repo", "store", "view", "pairs", "inventory", "claude", "LocationFlags"])]
    demo: bool,
    /// Open on the pairs of this built-in
    #[arg(long, value_name = "NAME")]
    native: Option<String>,
    /// Which built-in, where one name fits several
    #[arg(long, value_parser = flags::one_of::<Class>(), requires_all = ["native", "component"])]
    class: Option<Class>,
    /// Open on the pairs of this component
    #[arg(long, value_name = "PLUGIN:NAME")]
    component: Option<String>,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

/// `skillvet` with no command.
pub fn bare(installed: bool) -> Result<Exit> {
    let machine = MachineFlags::installed_if(installed);
    if has_terminal() {
        run(Args { machine, ..Args::default() })
    } else {
        overlap::report(overlap::ReportArgs::of(machine))
    }
}

pub fn run(args: Args) -> Result<Exit> {
    ensure!(has_terminal(), WrongCall(NO_TERMINAL.to_owned()));
    // A meter would write over the screen.
    let flags = Flags { meter: None, ..args.search.flags() };
    let demo = args.demo.then(|| Demo::start(flags.clone())).transpose()?;
    let settings = match &demo {
        Some(demo) => demo.settings.clone(),
        None => Settings::resolve(flags)?,
    };

    // `--scorer semantic` without the model is an error, and better told before the screen opens.
    ranking::ranker(&settings, settings.ranking.scorer)?;
    let machine = match &demo {
        Some(demo) => demo.machine.clone(),
        None => args.machine.target(&settings).and_then(|_| args.machine.resolve(&settings))?,
    };
    let names_a_repository =
        settings.flags.name_a_repository() || args.native.is_some() || args.component.is_some();
    // The screen runs a capture itself, once it is up.
    let workspace = match (args.machine.any(), names_a_repository) {
        (true, _) => Workspace::open_on(settings, &Target::Installed(machine.clone()), Capture::CachedOnly)?,
        (false, true) => Workspace::open(settings, Capture::CachedOnly)?,
        (false, false) => opening::usual(settings, &machine)?,
    };
    let wanted = Wanted { native: args.native, class: args.class, component: args.component };
    let summary = tui::run(workspace, machine, &wanted)?;
    summary.iter().try_for_each(output::line)?;
    if demo.is_some() {
        output::say("That was the demo, and its folder is gone. Run `skillvet` on skills of your own.");
    }
    Ok(Exit::Ok)
}

fn has_terminal() -> bool {
    stdin().is_terminal()
        && stdout().is_terminal()
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}
