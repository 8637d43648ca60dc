//! A flag may be cut short while only one starts that way. Scripts do so, and a new flag must not break them.

use clap::{Arg, Args, Command};

use super::locations::MachineFlags;

/// The commands that were released without the flags of `MachineFlags`, or without its `--installed`.
const WITHOUT_ANY: &[&str] =
    &["review", "report", "detect", "check", "self-check", "rule", "dismiss", "reverify"];
const WITHOUT_INSTALLED: &[&str] = &["collisions", "accept", "inventory"];

pub fn kept(command: Command) -> Command {
    let machine = MachineFlags::augment_args(Command::default());
    let all: Vec<&str> = machine.get_arguments().filter_map(Arg::get_long).collect();
    let keep = |command: Command, names: &[&str], newer: &[&str]| {
        names.iter().fold(command, |command, name| command.mut_subcommand(name, |one| despite(one, newer)))
    };
    keep(keep(command, WITHOUT_ANY, &all), WITHOUT_INSTALLED, &["installed"])
}

/// Gives each older flag, as aliases, the abbreviations that only the `newer` flags would take from it.
fn despite(command: Command, newer: &[&str]) -> Command {
    let longs = command.get_arguments().filter_map(Arg::get_long);
    let older: Vec<String> = longs.filter(|long| !newer.contains(long)).map(str::to_owned).collect();
    let is_contested = |start: &&str| {
        older.iter().filter(|long| long.starts_with(start)).count() == 1
            && newer.iter().any(|long| long.starts_with(start))
    };
    command.mut_args(|flag| {
        let long = flag.get_long().filter(|long| !newer.contains(long)).unwrap_or_default().to_owned();
        flag.aliases((1..long.len()).map(|end| &long[..end]).filter(is_contested).map(str::to_owned))
    })
}
