//! `disable` and `enable`.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use color_eyre::{Report, Result};

use super::apply::ConsentFlags;
use super::flags::NativeFlags;
use super::locations::LocationFlags;
use super::output::{self, Exit};
use super::ruling;
use crate::host::claude::{Locations, Scope, Setting};
use crate::model::shell;
use crate::ops::inventory::Capture;
use crate::ops::switch::{self, SwitchError, SwitchRequest, Switchable, Switching};
use crate::ops::{Flags, Part, Settings, Target, Workspace, WrongCall};
use crate::sys::{Disk, text};

/// Turn off an installed skill, a bundled skill or a plugin
///
/// Sets one key in Claude Code's settings: in `skillOverrides` for a skill or command, in
/// `enabledPlugins` for a plugin. Says what goes with it, shows the diff and asks first. Every other
/// byte of the file stays, and no skill is edited.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  skillvet disable tidy --dry-run
  skillvet disable simplify --user-only
  skillvet disable workbench@shop --scope local --yes")]
pub struct DisableArgs {
    /// Let the model see the skill's name, but not its description
    #[arg(long, conflicts_with = "user_only")]
    name_only: bool,
    /// Hide the skill from the model; you can still type it
    #[arg(long)]
    user_only: bool,
    #[command(flatten)]
    switch: SwitchFlags,
}

/// Turn a skill or a plugin on again
///
/// Takes the key that turns it off out of Claude Code's settings, or overrides one that is not yours
/// alone. Says what comes with it, shows the diff and asks first.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  skillvet enable tidy
  skillvet enable workbench@shop --scope local --yes")]
pub struct EnableArgs {
    #[command(flatten)]
    switch: SwitchFlags,
}

#[derive(Debug, clap::Args)]
struct SwitchFlags {
    /// A skill, a command or a plugin; /NAME is never a plugin, and NAME@MARKETPLACE always is
    name: String,
    /// Whose settings to change: yours, the project's shared ones, or yours for this project
    /// [default: user; local for what belongs to the project]
    #[arg(long, value_parser = PossibleValuesParser::new(["user", "project", "local"]).try_map(|it| it.parse::<Scope>()))]
    scope: Option<Scope>,
    #[command(flatten)]
    consent: ConsentFlags,
    #[command(flatten)]
    locations: LocationFlags,
    #[command(flatten)]
    native: NativeFlags,
}

pub fn disable(args: DisableArgs) -> Result<Exit> {
    let to = match (args.name_only, args.user_only) {
        (true, _) => Setting::NameOnly,
        (_, true) => Setting::UserOnly,
        _ => Setting::Off,
    };
    run(&args.switch, to)
}

pub fn enable(args: EnableArgs) -> Result<Exit> {
    run(&args.switch, Setting::On)
}

fn run(flags: &SwitchFlags, to: Setting) -> Result<Exit> {
    let settings = Settings::resolve(flags.native.over(Flags::default()))?;
    let locations = flags.locations.resolve(&settings)?;
    // A capture fills the cache, and a dry run creates nothing.
    let capture = if flags.consent.dry_run { Capture::CachedOnly } else { Capture::Run };
    let mut workspace = Workspace::open_parts(settings, &[Part::Inventory], capture)?;
    let loadout = workspace.loadout(&Target::Installed(locations.clone()), &Disk::default())?;
    let what = Switchable::named(flags.name.trim(), &loadout, &workspace.inventory).map_err(reported)?;
    let Switching { prepared, consequences, undo } =
        switch::prepare(&workspace.settings, &loadout, &what, to, flags.scope).map_err(reported)?;

    output::print(&output::drawn(&consequences))?;
    if prepared.plan.is_empty() {
        return Ok(Exit::Ok);
    }
    output::line("")?;
    output::print_diff(&prepared.plan.diff(&workspace.settings.repo))?;
    if flags.consent.is_given(&text::count(prepared.plan.changes.len(), "file"))? {
        workspace.read_other_store();
        ruling::warn_about(&workspace.commit(prepared)?);
        output::acknowledge(format_args!("set {what} to {to}; it holds from Claude Code's next start"));
        let name = what.name_to_type(&loadout, &workspace.inventory);
        output::acknowledge(match undo {
            Some(undo) => {
                format!("to undo: {}", command(&name, undo, flags.locations.any().then_some(&locations)))
            }
            None => "to undo, reverse that diff by hand; no command takes this key out".to_owned(),
        });
    }
    Ok(Exit::Ok)
}

fn reported(error: SwitchError) -> Report {
    if error.is_wrong_call() { WrongCall(error.to_string()).into() } else { error.into() }
}

/// The command that asks for `request`, on the machine at `locations` where those were typed.
fn command(name: &str, request: SwitchRequest, locations: Option<&Locations>) -> String {
    let (command, flag) = match request.to {
        Setting::On => ("skillvet enable", None),
        Setting::NameOnly => ("skillvet disable", Some("--name-only")),
        Setting::UserOnly => ("skillvet disable", Some("--user-only")),
        Setting::Off => ("skillvet disable", None),
    };
    let mut options = Vec::from_iter(request.scope.map(|scope| format!("--scope {scope}")));
    if let Some(Locations { home, project, managed, plugins_root, .. }) = locations {
        let typed = [
            ("--home", home),
            ("--project", project),
            ("--managed", managed),
            ("--plugins-root", plugins_root),
        ];
        options.extend(
            typed.iter().filter_map(|(flag, path)| Some(shell::option(flag, &text::slashed(path.as_ref()?)))),
        );
    }
    shell::command(command, name, &Vec::from_iter(flag.into_iter().chain(options.iter().map(String::as_str))))
}
