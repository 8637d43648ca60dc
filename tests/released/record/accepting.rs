//! Accepts every finding that a scenario's audits show, each for a reason of its own.

use std::collections::BTreeSet;

use super::{Released, agree_and_quit};
use crate::listing::Section;
use crate::pty::{CTRL_S, ENTER};
use crate::release::{items, text};
use crate::rulings::accepted_in;

const ON_COLLISIONS: [&str; 7] =
    ["intended", "dismissed", "prefer-other", "prefer-this", "complementary", "superseded", "defer"];
const ON_PAIRS: [&str; 2] = ["kept", "rejected"];

pub fn accept_everything(released: &Released, audits: &[String], acceptable: &[String]) {
    let mut number = 0;
    for audit in audits {
        let (command, flags) = audit.split_once(' ').unwrap();
        let flags = flags.trim_end_matches(" --verify");
        let open = open_findings(released, audit).into_iter();
        for (rule, name) in open.filter(|(rule, _)| acceptable.contains(rule)) {
            number += 1;
            let reason = format!("Meant, case {number}.");
            if rule == "prediction-differs" || (rule == "unreadable-file" && command != "check") {
                accept_on_screen(released, command, flags, &rule, &name, &reason);
                continue;
            }
            let verdict = match (command, rule.as_str()) {
                (_, "synergy-pair") => ON_PAIRS[number % ON_PAIRS.len()],
                ("collisions", _) | (_, "description-overlap") => ON_COLLISIONS[number % ON_COLLISIONS.len()],
                _ => "intended",
            };
            let trigger = if verdict == "defer" { "--trigger 'either side is rewritten'" } else { "" };
            let name = shell_words::quote(&name);
            released.succeeds(&format!(
                "accept {flags} --no-capture --rule {rule} --name {name} --verdict {verdict} \
                 --reason '{reason}' {trigger}"
            ));
        }
    }
}

/// The acceptances that each audit shows. What `check` shows, the audit that owns it has to show too.
pub fn shown(released: &Released, audits: &[String]) -> Vec<Section> {
    let mut sections = Vec::new();
    for audit in audits {
        let section = |heading: String| {
            let lines = accepted_in(&released.run(&format!("{heading} --json")).json());
            Section { heading, lines }
        };
        sections.push(section(audit.clone()));
        if let Some(repository) = audit.strip_prefix("check ") {
            let owners = ["collisions", "distribution"].map(|owner| section(format!("{owner} {repository}")));
            sections.extend(owners.into_iter().filter(|owner| !owner.lines.is_empty()));
        }
    }
    sections
}

/// The rule and name of each finding and synergy pair that nobody has ruled on.
fn open_findings(released: &Released, audit: &str) -> BTreeSet<(String, String)> {
    let report = released.run(&format!("{audit} --json")).json();
    let (findings, pairs) = (items(&report, "findings"), items(&report, "pairs"));
    let findings = findings.iter().map(|finding| (text(finding, "rule"), text(finding, "name")));
    let pairs = pairs.iter().map(|pair| ("synergy-pair", text(pair, "name")));
    findings.chain(pairs).map(|(rule, name)| (rule.to_owned(), name.to_owned())).collect()
}

/// For the findings that `accept` does not look for.
fn accept_on_screen(released: &Released, command: &str, flags: &str, rule: &str, name: &str, reason: &str) {
    let is_installed = flags.contains("--home");
    let mut screen = released.review(if is_installed { "" } else { flags });
    match command {
        "distribution" => screen.tab("Distribution").sees("(predicted)").press("v"),
        "collisions" => screen.tab("Collisions"),
        _ if is_installed => screen.tab("Synergy").sees("This scan").press("i").sees("plugins enabled"),
        _ => screen.tab("Synergy"),
    };
    screen
        .sees(rule)
        .is_idle()
        .press(&format!("/'{rule} '{name}"))
        .lacks("q quit")
        .press(ENTER)
        .sees("q quit");
    screen.sees(&format!("[{rule}] {name}")).press("a").sees("Why, for whoever").press(reason).press(CTRL_S);
    agree_and_quit(&mut screen);
}
