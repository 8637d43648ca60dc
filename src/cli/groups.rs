//! The headings under which `--help` lists the commands. clap itself knows only one.

use std::fmt::Write;

use clap::builder::StyledStr;

use super::output;

/// Where help wraps, however wide the terminal is.
pub const WIDEST: usize = 100;

/// What a newcomer needs comes first.
const GROUPS: [(&str, &[&str]); 7] = [
    ("Start here", &["review", "init", "check", "report"]),
    ("Find problems", &["collisions", "distribution", "budget", "synergy", "explain"]),
    ("Your own machine", &["why", "disable", "enable"]),
    ("Record decisions", &["rule", "dismiss", "reverify", "accept"]),
    ("Change your skills", &["rename", "apply", "sweep"]),
    ("Set up", &["inventory", "model", "completions", "man"]),
    ("Plumbing, for scripts and git", &["detect", "generate", "self-check", "merge", "upstream"]),
];

/// `command` with a help text that lists its commands by group.
pub fn grouped(command: clap::Command) -> clap::Command {
    let (heading, literal) = (*command.get_styles().get_header(), *command.get_styles().get_literal());
    let width = command.get_subcommands().map(|one| one.get_name().len()).max().unwrap_or_default();
    let column = width + 4;
    let (room, indent) = (output::width().min(WIDEST) - column, format!("\n{:column$}", ""));
    let mut template = StyledStr::from("{about-with-newline}\n{usage-heading} {usage}\n");
    for (title, names) in GROUPS {
        let _ = writeln!(template, "\n{heading}{title}:{heading:#}");
        for one in names.iter().filter_map(|name| command.find_subcommand(name)) {
            let about = one.get_about().map(ToString::to_string).unwrap_or_default();
            let about = textwrap::wrap(&about, room).join(&indent);
            let _ = writeln!(template, "  {literal}{:width$}{literal:#}  {about}", one.get_name());
        }
    }
    let _ = write!(template, "\n{heading}Options:{heading:#}\n{{options}}{{after-help}}");
    command.help_template(template)
}
