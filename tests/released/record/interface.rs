//! Reads a release's commands, flags and rules from its help.

use regex::Regex;

use super::Released;
use crate::listing::{self, Section};

const COMMANDS: &str = "Every command. Each line is one argument, in all the ways that it can be written.";
const RULES: &str = "Every rule, by whether its findings can be accepted.";

pub fn commands(released: &Released) -> String {
    let mut sections = Vec::new();
    add_command(released, "", &mut sections);
    listing::render(COMMANDS, &sections)
}

fn add_command(released: &Released, command: &str, sections: &mut Vec<Section>) {
    let help = released.succeeds(&format!("{command} -h")).stdout;
    // An entry's wrapped lines are indented further than any entry.
    let help = Regex::new(r"\n {7,}").unwrap().replace_all(&help, " ");
    let (mut lines, mut subcommands) = (Vec::new(), Vec::new());
    for block in help.split("\n\n").filter(|block| !block.starts_with("Examples:")) {
        let entries = block.lines().filter(|line| line.starts_with("  ")).map(str::trim);
        if entries.clone().next().is_some_and(|first| first.starts_with(char::is_lowercase)) {
            subcommands.extend(entries.filter_map(|entry| entry.split(' ').next()));
        } else {
            let entries = entries.filter(|entry| !entry.starts_with("-h, "));
            lines.extend(entries.map(|entry| spellings(entry).join(" ")));
        }
    }
    // Help leaves this flag out.
    lines.extend((command == "inventory").then(|| "--as-catalogue".to_owned()));
    sections.push(Section { heading: format!("skillvet {command}").trim().to_owned(), lines });
    for name in subcommands.into_iter().filter(|name| *name != "help") {
        add_command(released, format!("{command} {name}").trim(), sections);
    }
}

/// Each way to write the argument that one entry of the help describes.
fn spellings(entry: &str) -> Vec<String> {
    let noted = |label: &str| {
        let list = entry.split_once(label).and_then(|(_, rest)| rest.split_once(']'));
        list.map_or(Vec::new(), |(list, _)| list.split(", ").collect())
    };
    let usage = entry.split("  ").next().unwrap().split([' ', ',']).filter(|word| !word.is_empty());
    let (mut names, value): (Vec<&str>, Vec<&str>) = usage.partition(|word| word.starts_with('-'));
    names.extend(noted("[alias: "));
    let Some(value) = value.first() else { return names.into_iter().map(Into::into).collect() };

    let mut values = noted("[possible values: ");
    match value.trim_matches(['[', '<', '>', ']']) {
        // Help leaves this alias out.
        "FORMAT" => values.push("md"),
        _ if !values.is_empty() => {}
        "yes|no" => values = vec!["yes", "no"],
        "YYYY-MM-DD" => values.push("2026-01-02"),
        "VERSION" => values.push("1.2.3"),
        "SHA" => values.push("0123456789abcdef0123456789abcdef01234567"),
        _ => values.push("1"),
    }
    if names.is_empty() {
        return values.into_iter().map(Into::into).collect();
    }
    let with_values = names.iter().flat_map(|name| values.iter().map(move |value| format!("{name}={value}")));
    let alone = names.iter().filter(|_| value.starts_with('[')).map(|name| (*name).to_owned());
    with_values.chain(alone).collect()
}

pub fn rules(released: &Released) -> String {
    let list = released.succeeds("explain").stdout;
    let ids = list.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let ids = ids.filter(|id| !id.is_empty()).map(str::to_owned);
    let (acceptable, others) = ids.partition(|id| can_be_accepted(released, id));
    let sections = [("acceptable", acceptable), ("others", others)];
    listing::render(RULES, &sections.map(|(heading, lines)| Section { heading: heading.to_owned(), lines }))
}

/// A rule that cannot be accepted makes a wrong call, before any finding is looked for.
fn can_be_accepted(released: &Released, rule: &str) -> bool {
    released.run(&format!("accept --repo . --no-capture --rule {rule} --name none --reason None.")).code
        != Some(2)
}
