//! What this build rests its own rulings on, over the same scenarios.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use crate::release::{Release, Scenario, items, text};
use crate::support::Tree;

/// The rule and name of each open finding, in the order of the report.
fn findings(tree: &Tree, audit: &str) -> Vec<(String, String)> {
    let findings = items(&tree.run_line(&format!("{audit} --json")).json(), "findings");
    findings.iter().map(|one| (text(one, "rule").to_owned(), text(one, "name").to_owned())).collect()
}

#[test]
fn no_two_findings_share_a_rule_and_a_name() {
    for scenario in Scenario::all() {
        let tree = scenario.unpack_unruled();
        for audit in scenario.audits() {
            let mut seen = BTreeSet::new();
            for finding in findings(&tree, &audit.heading) {
                assert!(seen.insert(finding.clone()), "{}, `{}`: {finding:?}", scenario.name, audit.heading);
            }
        }
    }
}

/// A line may come or go with a rule. A fingerprint that changes reopens every such ruling of every user.
#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "some scenarios need Linux")]
fn fingerprints_stay_as_they_are() {
    let release = Release::named("0.1.0");
    let mut listing = String::new();
    for scenario in release.scenarios() {
        let tree = scenario.unpack_unruled();
        for audit in scenario.audits().iter().filter(|audit| !audit.heading.ends_with("--verify")) {
            let (_, flags) = audit.heading.split_once(' ').unwrap();
            if flags.starts_with("--repo") {
                // Refused, harmlessly, for a repository's second audit.
                tree.run_line(&format!("init {flags} --no-capture"));
            }
            let open = findings(&tree, &audit.heading);
            let rules: BTreeSet<String> = open.into_iter().map(|(rule, _)| rule).collect();
            for rule in release.acceptable_rules().iter().filter(|rule| rules.contains(*rule)) {
                tree.run_line(&format!("accept {flags} --no-capture --rule {rule} --all --reason Meant."))
                    .exits(0);
            }
        }
        let is_store = |path: &Path| path.ends_with("records.json") || path.ends_with("rulings.json");
        for (_, bytes) in tree.snapshot().iter().filter(|(path, _)| is_store(path)) {
            for one in items(&serde_json::from_slice(bytes).unwrap(), "accepted") {
                let [fingerprint, rule, name] = ["fingerprint", "rule", "name"].map(|key| text(&one, key));
                let name = name.replace(tree.top.to_str().unwrap(), "{{top}}");
                writeln!(listing, "{fingerprint} {} {rule} {name}", scenario.name).unwrap();
            }
        }
    }
    insta::assert_snapshot!(listing);
}
