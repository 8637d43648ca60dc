//! A flag may be cut short while only one starts that way. Scripts do so, and a new flag must not break them.

use clap::{Arg, Args, Command};

use super::locations::MachineFlags;

/// The commands that were released without any flag of `MachineFlags`.
const WITHOUT_MACHINE: &[&str] =
    &["review", "report", "detect", "check", "self-check", "rule", "dismiss", "reverify"];
/// Other commands, with the flags that each has gained since.
const GAINED: [(&str, &[&str]); 4] = [
    ("collisions", &["installed", "host"]),
    ("accept", &["installed", "host"]),
    ("inventory", &["installed"]),
    ("distribution", &["host", "fix", "dry-run", "yes"]),
];

pub fn kept(command: Command) -> Command {
    let machine = MachineFlags::augment_args(Command::default());
    let of_machine: Vec<&str> = machine.get_arguments().filter_map(Arg::get_long).collect();
    let gained = WITHOUT_MACHINE.iter().map(|&name| (name, &of_machine[..])).chain(GAINED);
    gained.fold(command, |command, (name, newer)| command.mut_subcommand(name, |one| despite(one, newer)))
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
        let has = |start: &&str| flag.get_all_aliases().is_some_and(|aliases| aliases.contains(start));
        let starts =
            (1..long.len()).map(|end| &long[..end]).filter(|start| is_contested(start) && !has(start));
        let starts: Vec<String> = starts.map(str::to_owned).collect();
        flag.aliases(starts)
    })
}
