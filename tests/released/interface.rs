//! Every command, flag, value and rule is still known. `user_folders` has the actions and styles.

use std::collections::BTreeSet;

use crate::release::Release;
use crate::support::Tree;

#[test]
fn every_command_takes_every_flag_and_value_that_it_took() {
    let tree = Tree::new();
    for command in Release::all().iter().flat_map(|release| release.listing("commands.txt")) {
        let name: Vec<&str> = command.heading.split(' ').skip(1).collect();
        let arguments: Vec<Vec<&str>> = command.lines.iter().map(|line| line.split(' ').collect()).collect();
        // The parser refuses an unknown flag or value as it meets it, and stops at `--help` before it
        // looks for conflicts. So one call tries one spelling of every argument, and runs nothing.
        for round in 0..arguments.iter().map(Vec::len).max().unwrap_or(0) {
            let spellings: Vec<&str> = arguments.iter().filter_map(|ways| ways.get(round).copied()).collect();
            tree.run(&[&name[..], &spellings, &["--help"]].concat()).exits(0);
        }
        tree.run(&[&name[..], &["-h"]].concat()).exits(0);
    }
    tree.run(&["help", "check"]).exits(0);
}

/// Any beginning of a long flag that no other flag shares has been a way to write it.
#[test]
fn every_abbreviation_of_a_flag_still_means_it() {
    let tree = Tree::new();
    for command in Release::all().iter().flat_map(|release| release.listing("commands.txt")) {
        let name: Vec<&str> = command.heading.split(' ').skip(1).collect();
        let flags: Vec<(&str, &str)> = command.lines.iter().filter_map(|line| long_flag(line)).collect();
        let words = command.lines.iter().flat_map(|line| line.split([' ', '='])).chain(["--help"]);
        let known: BTreeSet<&str> = words.filter(|word| word.starts_with("--")).collect();
        for length in 3..flags.iter().map(|(flag, _)| flag.len()).max().unwrap_or(0) {
            let cut = flags.iter().filter_map(|(flag, value)| Some((flag.get(..length)?, value)));
            let short: Vec<String> = cut
                .filter(|(start, _)| known.iter().filter(|flag| flag.starts_with(start)).count() == 1)
                .map(|(start, value)| format!("{start}{value}"))
                .collect();
            let short: Vec<&str> = short.iter().map(String::as_str).collect();
            tree.run(&[&name[..], &short, &["--help"]].concat()).exits(0);
        }
    }
}

/// The first long spelling on a line of the listing, and its value with the `=`.
fn long_flag(line: &str) -> Option<(&str, &str)> {
    let spelling = line.split(' ').find(|word| word.starts_with("--") && *word != "--version")?;
    Some(spelling.split_at(spelling.find('=').unwrap_or(spelling.len())))
}

#[test]
fn a_flag_or_value_before_help_is_really_parsed() {
    for unknown in ["--no-such-flag", "--format=no-such-value"] {
        Tree::new().run(&["check", unknown, "--help"]).exits(2);
    }
}

#[test]
fn every_rule_keeps_its_id() {
    let listed = Tree::new().run(&["explain"]).exits(0).stdout;
    let words: Vec<&str> = listed.split(|c: char| !c.is_alphanumeric() && c != '-').collect();
    let groups = Release::all().into_iter().flat_map(|release| release.listing("rules.txt"));
    for rule in groups.flat_map(|group| group.lines) {
        assert!(words.contains(&rule.as_str()), "{rule}");
    }
}
