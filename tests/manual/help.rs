use crate::assert_generated;
use crate::support::Tree;

const INTRODUCTION: &str = "# Commands

This page is each command's `-h`; `--help` says more. Results go to stdout and the rest to stderr.
[Settings](settings.md) has the exit codes, the config files and the output formats.
";

/// The names of the commands in a help text, under whatever headings.
fn commands(help: &str) -> Vec<&str> {
    let blocks = help.split("\n\n").take_while(|block| !block.starts_with("Options:"));
    let lists = blocks.filter(|block| block.lines().next().is_some_and(|line| line.ends_with(':')));
    let names = lists.flat_map(str::lines).filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    names.filter(|name| name.starts_with(char::is_lowercase) && *name != "help").collect()
}

/// Each command's words and short help, sub-commands included.
fn helps(tree: &Tree, words: &[&str]) -> Vec<(String, String)> {
    let help = tree.run(&[words, &["-h"]].concat()).exits(0).stdout.replace("skillvet.exe", "skillvet");
    let below: Vec<_> =
        commands(&help).into_iter().flat_map(|name| helps(tree, &[words, &[name]].concat())).collect();
    std::iter::once((words.join(" "), help)).chain(below).collect()
}

#[test]
fn the_command_page_is_the_help() {
    let sections = helps(&Tree::new(), &[]).into_iter().filter(|(words, _)| !words.contains(' ')).map(
        |(words, help)| {
            let lines: Vec<&str> = help.lines().map(str::trim_end).collect();
            format!(
                "\n## {}\n\n```text\n{}\n```\n",
                if words.is_empty() { "skillvet" } else { &words },
                lines.join("\n")
            )
        },
    );
    assert_generated("reference/commands.md", &(INTRODUCTION.to_owned() + &sections.collect::<String>()));
}

#[test]
fn every_command_has_examples_whose_flags_exist() {
    let helps = helps(&Tree::new(), &[]);
    for (words, help) in helps.iter().filter(|(words, _)| !words.contains(' ')) {
        let (_, examples) =
            help.split_once("Examples:").unwrap_or_else(|| panic!("`{words}` has no examples"));
        let own = helps.iter().filter(|(other, _)| other.starts_with(words.as_str()));
        let known: String = own.map(|(_, help)| help.split("Examples:").next().unwrap()).collect();
        for line in
            examples.lines().filter(|line| line.trim_start().starts_with(&format!("skillvet {words}")))
        {
            let flags =
                line.split(['|', ' ']).take_while(|word| *word != "&&").filter(|word| word.starts_with("--"));
            flags.for_each(|flag| assert!(known.contains(flag), "`{words}` has no {flag}"));
        }
    }
}

#[test]
fn the_rule_page_is_what_explain_prints() {
    assert_generated("reference/rules.md", &Tree::new().run(&["explain", "--markdown"]).exits(0).stdout);
}

#[test]
fn explain_gives_cause_fix_and_version() {
    let tree = Tree::new();
    tree.run(&["explain", "shadowed"]).exits(0).prints("Cause").prints("Fix").prints("2.1.358");
    tree.run(&["explain", "shadowd"]).exits(2).says("did you mean `shadowed`");
}

#[test]
fn completions_and_man_pages_know_the_commands() {
    let tree = Tree::new();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        tree.run(&["completions", shell]).exits(0).prints("deny-new");
    }
    tree.run(&["man"]).exits(0).prints(".TH skillvet 1").prints("distribution");
    tree.run(&["man", "--dir", "man1"]).exits(0);
    assert!(tree.read("man1/skillvet-detect.1").contains("threshold"));
}

#[test]
fn every_command_is_in_one_group_and_plumbing_is_last() {
    let tree = Tree::new();
    tree.run(&["man", "--dir", "man1"]).exits(0);
    let help = tree.run(&["--help"]).exits(0).stdout;
    let mut grouped = commands(&help);
    assert!(grouped.ends_with(&["detect", "generate", "self-check", "merge", "upstream"]), "{grouped:?}");

    let page = tree.read("man1/skillvet.1").replace("\\-", "-");
    let listed = page.lines().filter_map(|line| line.strip_prefix("skillvet-")?.strip_suffix("(1)"));
    let mut all: Vec<&str> = listed.filter(|name| *name != "help").collect();
    all.sort_unstable();
    grouped.sort_unstable();
    assert_eq!(grouped, all);
}
