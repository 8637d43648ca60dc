use crate::fixture::{Fixture, NONE, findings, pairs};
use crate::support::{Tree, assert_fits_schema};

#[test]
fn what_is_installed_is_read_by_default_and_nothing_changes() {
    let tree = Tree::new();
    tree.caller_and_callee().install(&[("tea", true), ("cups", true)]);
    let before = tree.files();
    assert_eq!(pairs(&tree.scan(&[])), ["★★★ tea:brew cups:pour"]);
    assert_eq!(pairs(&tree.scan(&["--home", "../home", "--project", "."])), ["★★★ tea:brew cups:pour"]);
    assert_eq!(tree.files(), before);
    assert_eq!(tree.home.read_dir().unwrap().count(), 1);
}

#[test]
fn a_call_to_a_disabled_or_absent_plugin_is_a_finding_and_no_failure() {
    let tree = Tree::new();
    tree.caller_and_callee().install(&[("tea", true), ("cups", false)]);
    let report = tree.scan(&[]);
    assert_eq!(pairs(&report), NONE);
    assert_eq!(findings(&report), ["warning disabled-call tea:brew -> cups:pour"]);
    tree.install(&[("tea", true)]);
    assert_eq!(findings(&tree.scan(&[])), ["warning missing-call tea:brew -> cups:pour"]);
}

#[test]
fn one_plugin_or_none_leaves_nothing_to_pair() {
    let tree = Tree::new();
    tree.run(&["synergy"]).exits(0).prints("nothing to pair");
    tree.put("tea:brew", "Steep.", "Invoke `tea:sip`.")
        .put("tea:sip", "Drink.", "")
        .install(&[("tea", true)]);
    let run = tree.run(&["synergy"]).exits(0).prints("nothing to pair");
    let run = run.prints("Optional, and not set up").prints("--track").prints("--registry");
    assert!(!run.stdout.contains("Transplants") && !run.stdout.contains("Registry:"), "{run}");
    tree.run(&["synergy", "--mermaid"]).exits(0).prints("not-configured").prints("skipped (");
    assert_eq!(tree.scan(&[])["status"], "nothing-to-pair");
}

#[test]
fn an_unreadable_index_is_a_harness_error_and_never_an_empty_result() {
    let tree = Tree::new();
    tree.write(tree.home.join(".claude/plugins/installed_plugins.json"), "{ not json");
    let run =
        tree.run(&["synergy"]).exits(1).prints("Registry: harness-error").says("installed_plugins.json");
    assert!(!run.stdout.contains("nothing to pair") && !run.stdout.contains("--registry"), "{run}");
    let report = tree.run(&["synergy", "--json"]).exits(1).json();
    assert_fits_schema("synergy", &report);
    assert_eq!((report["status"].as_str(), report.get("pairs")), (Some("harness-error"), None));
}

#[test]
fn a_wrong_call_exits_2() {
    let tree = Tree::new();
    for args in [
        &["--repo", ".", "--home", "."][..],
        &["--home", "gone"],
        &["--track", "gone"],
        &["--registry", "gone"],
    ] {
        tree.run(&[&["synergy"], args].concat()).exits(2).says(args[args.len() - 2]);
    }
}

#[test]
fn calls_into_one_absent_plugin_are_one_finding() {
    let tree = Tree::new();
    tree.put("tea:brew", "Steep.", "Invoke `cups:pour`.").put("tea:sip", "Drink.", "Invoke `cups:rinse`.");
    assert_eq!(findings(&tree.scan_repository()), ["note missing-call tea -> cups:*"]);
    assert_eq!(findings(&tree.install(&[("tea", true)]).scan(&[])), ["warning missing-call tea -> cups:*"]);
}
