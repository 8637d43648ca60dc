//! Every ruling is still in force.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::release::{Release, Scenario, items, text};

/// The acceptances that a JSON report shows, as `RULE: REASON`. Later builds may rename a finding.
pub fn accepted_in(report: &Value) -> Vec<String> {
    let line = |rule: &str, shown: &Value| format!("{rule}: {}", text(&shown["ruling"], "reason"));
    let findings =
        items(report, "accepted").into_iter().map(|finding| line(text(&finding, "rule"), &finding));
    findings.chain(items(report, "decided").iter().map(|pair| line("synergy-pair", pair))).collect()
}

fn line_of(acceptance: &Value) -> String {
    format!("{}: {}", text(acceptance, "rule"), text(acceptance, "reason"))
}

fn values_of(entries: &[Value], key: &str) -> BTreeSet<String> {
    entries.iter().map(|entry| text(entry, key).to_owned()).collect()
}

#[test]
fn every_acceptance_shows_in_each_audit_that_showed_it() {
    let mut reopened = Vec::new();
    for scenario in Scenario::all() {
        let tree = scenario.unpack();
        let stored = scenario.stored("accepted");
        for audit in scenario.audits().iter().filter(|audit| !audit.lines.is_empty()) {
            let shown = accepted_in(&tree.run_line(&format!("{} --json", audit.heading)).json());
            for line in audit.lines.iter().filter(|line| !shown.contains(line)) {
                let name = text(stored.iter().find(|one| line_of(one) == *line).unwrap(), "name");
                reopened.push(format!("{}, `{}`: {line} {name}", scenario.name, audit.heading));
            }
        }
    }
    assert!(reopened.is_empty(), "{reopened:#?}");
}

#[test]
fn every_stored_acceptance_has_its_own_reason_and_an_audit_that_showed_it() {
    for scenario in Release::all().iter().flat_map(Release::scenarios) {
        let stored = scenario.stored("accepted");
        let shown: BTreeSet<String> = scenario.audits().into_iter().flat_map(|audit| audit.lines).collect();
        assert_eq!(stored.iter().map(line_of).collect::<BTreeSet<_>>(), shown, "{}", scenario.name);
        assert_eq!(values_of(&stored, "reason").len(), stored.len(), "{}", scenario.name);
    }
}

#[test]
fn the_acceptances_cover_every_rule_and_decision() {
    for release in Release::all() {
        let stored: Vec<Value> = release.scenarios().iter().flat_map(|one| one.stored("accepted")).collect();
        let acceptable = release.acceptable_rules();
        assert_eq!(values_of(&stored, "rule"), acceptable.into_iter().collect());

        let commands = release.listing("commands.txt");
        let accept = commands.iter().find(|command| command.heading == "skillvet accept").unwrap();
        let spellings = accept.lines.iter().flat_map(|line| line.split(' '));
        let decisions = spellings.filter_map(|flag| flag.strip_prefix("--verdict=")).map(Into::into);
        assert_eq!(values_of(&stored, "decision"), decisions.collect());
    }
    assert_eq!(Release::named("0.1.0").acceptable_rules().len(), 54);
}

#[test]
fn of_two_findings_that_shared_a_name_the_accepted_one_stays_accepted() {
    let scenario = Release::named("0.1.0").scenario("manifests");
    let is_shared =
        |one: &&Value| one["rule"] == "outside-repository" && text(one, "name").contains("/twice/");
    let acceptance = scenario.stored("accepted").iter().find(is_shared).map(line_of).unwrap();
    let shown = accepted_in(&scenario.unpack().run_line("check --repo ../paths --json").json());
    assert_eq!(shown.iter().filter(|line| **line == acceptance).count(), 1, "{shown:#?}");
}

#[test]
fn no_row_is_due_and_no_dismissal_resurfaces_until_a_surface_changes() {
    for scenario in Scenario::each("rulings") {
        let tree = scenario.unpack();
        let rules_of = |line| {
            let report = tree.run_line(line).json();
            values_of(&[items(&report, "findings"), items(&report, "backlog")].concat(), "rule")
        };
        let (now, later) =
            (rules_of("check --json"), rules_of("check --json --inventory ../later-inventory.json"));
        for rule in ["recheck-due", "resurfaced-dismissal"] {
            assert!(!now.contains(rule) && later.contains(rule), "{rule}: {now:?}, then {later:?}");
        }
        tree.run_line("self-check --deny-new --degraded-ok").exits(0);
    }
}

#[test]
fn the_backlog_is_still_the_backlog() {
    for scenario in Scenario::each("rulings") {
        let key = |entry: &Value| format!("{} {}", text(entry, "rule"), text(entry, "name"));
        let report = scenario.unpack().run_line("check --json").json();
        let shown: BTreeSet<String> = items(&report, "backlog").iter().map(key).collect();
        let stored: BTreeSet<String> = scenario.stored("backlog").iter().map(key).collect();
        assert!(!stored.is_empty() && shown.is_superset(&stored), "{stored:#?} {shown:#?}");
    }
}
