use std::process::Stdio;

use crate::garden::*;
use crate::support::{Run, assert_fits_schema};

const SECTIONS: [&str; 5] =
    ["Detection integrity", "Overlap candidates", "Registry state", "Budget exposure", "Provenance"];

#[test]
fn it_has_five_sections_in_every_format() {
    let tree = ruled();
    tree.skill("kitchen", "count", "Weigh flour.");
    let markdown = tree.run(&["report", "--format", "markdown"]).exits(0).stdout;
    assert_eq!(markdown.lines().filter_map(|line| line.strip_prefix("## ")).collect::<Vec<_>>(), SECTIONS);
    let text =
        tree.run(&["report"]).exits(0).prints("built-in command").prints("no description phrase").stdout;
    assert!(SECTIONS.iter().all(|section| text.contains(section)));
    assert_fits_schema("detect", &tree.run(&["report", "--json"]).exits(0).json());
}

#[test]
fn with_no_terminal_the_bare_command_prints_it() {
    let tree = garden();
    assert_eq!(tree.run(&[]).exits(0).stdout, tree.run(&["report"]).exits(0).stdout);
}

#[test]
fn colour_is_for_terminals() {
    let tree = garden();
    assert!(!tree.run(&["report"]).stdout.contains('\u{1b}'));
    assert!(Run::of(tree.command(&["report"]).env("CLICOLOR_FORCE", "1")).stdout.contains("\u{1b}[1m"));
}

#[test]
fn audited_text_stays_text() {
    let tree = garden();
    tree.skill(
        "garden",
        "prune",
        "Trim \u{1b}]0;owned\u{7}\u{9b}2J <script> [x](http://example.com)\n::error::forged",
    );
    tree.run(&["init"]).exits(0);
    for (command, format) in [
        ("report", "text"),
        ("report", "markdown"),
        ("report", "json"),
        ("check", "github"),
        ("check", "sarif"),
    ] {
        let out = Run::of(tree.command(&[command, "--format", format]).env("CLICOLOR_FORCE", "1")).stdout;
        assert!(out.contains("garden:prune"), "{out}");
        assert!(
            !out.contains("\u{1b}]")
                && !out.contains(['\u{7}', '\u{9b}'])
                && !out.contains("\n::error::forged"),
            "{out}"
        );
        assert!(format != "markdown" || out.contains(r"\<script\> \[x\]"), "{out}");
    }
}

#[test]
fn a_closed_pipe_is_quiet() {
    let tree = garden();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = Run::of(tree.command(&["report", "--scorer", "lexical"]).stdout(Stdio::from(writer))).exits(0);
    assert_eq!(run.stderr, "");
}
