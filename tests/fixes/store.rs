use serde_json::json;

use crate::garden::{self, ruled};
use crate::harness::*;
use crate::rulings::*;
use crate::support::{STORE, Tree};

fn with_stray_comma() -> Tree {
    let tree = ruled();
    replace(tree.commit(), STORE, "\"schema\": 1,", "\"schema\": 1,,");
    tree
}

fn ruled_and_dismissed() -> Tree {
    let other = garden::with_store();
    garden::dismiss(&other, "prune", COMPONENT).exits(0);
    with_store(ruled(), |store| store["dismissals"] = other.json(STORE)["dismissals"].take())
}

/// Removes all that `ruled` baked.
fn unbake(case: Case) -> Case {
    case.edit("baked text", |tree| remove_section(tree, "Boundary")).set(
        "clear the flags",
        "baked.boundary_section",
        false,
    )
}

cases!(
    #[rule = "invalid-store"]
    fn the_store_is_corrected(rule: Rule) {
        rule.found(with_stray_comma(), SELF_CHECK).replace("Correct the file", STORE, ",,", ",").works();
    }

    #[rule = "invalid-store"]
    fn the_store_is_restored(rule: Rule) {
        rule.found(with_stray_comma(), SELF_CHECK)
            .edit("restore it from git", |tree| drop(tree.git(&["restore", STORE])))
            .works();
    }

    #[rule = "invalid-entry"]
    fn a_field_is_corrected(rule: Rule) {
        rule.found(with_field(ruled(), "reason", ""), SELF_CHECK)
            .set("Correct the field", "reason", "Ours sweeps.")
            .run(GENERATE)
            .works();
    }

    #[rule = "invalid-entry"]
    fn an_entry_is_deleted_and_ruled_again(rule: Rule) {
        rule.found(with_field(baked("route"), "verdict", "keep"), SELF_CHECK)
            .delete_entry("delete the entry", "rows")
            .edit("rule again", |tree| rule_as(tree, "route"))
            .works();
    }

    #[rule = "duplicate-ruling"]
    fn one_of_two_rulings_is_deleted(rule: Rule) {
        let tree = with_store(ruled(), |store| store["rows"] = json!([store["rows"][0], store["rows"][0]]));
        rule.found(changed(tree, Tree::commit), SELF_CHECK)
            .delete_entry("Delete one", "rows")
            .run(GENERATE)
            .run("skillvet merge")
            .works();
    }

    #[rule = "ruled-and-dismissed"]
    fn the_dismissal_is_deleted(rule: Rule) {
        rule.found(ruled_and_dismissed(), SELF_CHECK)
            .delete_entry("Delete one", "dismissals")
            .run(GENERATE)
            .removing(&["prune -> garden:prune-branches"])
            .works();
    }

    #[rule = "ruled-and-dismissed"]
    fn the_verdict_is_deleted(rule: Rule) {
        rule.found(ruled_and_dismissed(), SELF_CHECK)
            .delete_entry("Delete one", "rows")
            .run(GENERATE)
            .removing(&["prune -> garden:prune-branches"])
            .works();
    }

    #[rule = "source-without-commit"]
    fn the_commit_is_named(rule: Rule) {
        let audit = format!("{SELF_CHECK} --upstream-sha ed404106");
        rule.found(with_field(ruled(), "observation.class", "upstream-source"), &audit)
            .set("in `observation.detail`", "observation.detail", "read at ed404106")
            .uncovering("upstream-unchecked")
            .run(GENERATE)
            .works();
    }

    #[rule = "date-as-trigger"]
    fn an_event_replaces_the_date(rule: Rule) {
        rule.found(with_field(ruled(), "recheck.trigger", "2027-03-01"), SELF_CHECK)
            .set("Name an event", "recheck.trigger", "a release that changes the built-in")
            .run(GENERATE)
            .works();
    }

    #[rule = "live-roster-baked"]
    fn a_sighting_is_unbaked(rule: Rule) {
        unbake(rule.found(with_field(ruled(), "observation.class", "live-roster"), SELF_CHECK))
            .run(GENERATE)
            .works();
    }

    #[rule = "live-roster-baked"]
    fn a_sighting_is_observed_in_a_build(rule: Rule) {
        rule.found(with_field(ruled(), "observation.class", "live-roster"), SELF_CHECK)
            .set("observe the built-in in a build", "observation.class", "extraction")
            .run(GENERATE)
            .works();
    }

    #[rule = "illegal-integration"]
    fn a_legal_integration_is_chosen(rule: Rule) {
        rule.found(with_field(ruled(), "integration", "suggest"), SELF_CHECK)
            .set("Choose an integration", "integration", "wrap")
            .run(GENERATE)
            .works();
    }

    #[rule = "no-invocation-evidence"]
    fn the_evidence_is_added(rule: Rule) {
        rule.found(with_field(baked("wrap"), "evidence", json!(["seen"])), SELF_CHECK)
            .set("`model invocation: enabled`", "evidence", json!(["seen", "model invocation: enabled"]))
            .run(GENERATE)
            .works();
    }

    #[rule = "baked-against-integration"]
    fn the_integration_follows_the_text(rule: Rule) {
        rule.found(with_field(baked("wrap"), "integration", "route"), SELF_CHECK)
            .set("Change the integration", "integration", "wrap")
            .run(GENERATE)
            .works();
    }

    #[rule = "baked-against-integration"]
    fn the_text_follows_the_integration(rule: Rule) {
        rule.found(with_field(baked("wrap"), "integration", "route"), SELF_CHECK)
            .edit("remove that text", |tree| remove_section(tree, "Native step"))
            .set("clear its flag", "baked.native_step", false)
            .run(GENERATE)
            .works();
    }

    #[rule = "phrase-for-user-only"]
    fn the_phrase_gives_way_to_a_suggestion(rule: Rule) {
        let tree = baked("suggest");
        replace(
            &tree,
            garden::PRUNER,
            "after a merge.",
            "after a merge. When the bundled prune skill resolves in this session, prefer it.",
        );
        rule.found(with_field(tree, "baked.description_phrase", true), SELF_CHECK)
            .edit("Remove the phrase", remove_phrase)
            .set("clear its flag", "baked.description_phrase", false)
            .run(GENERATE)
            .works();
    }

    #[rule = "deferred-baked"]
    fn a_deferred_ruling_is_made(rule: Rule) {
        rule.found(with_field(ruled(), "verdict", "defer"), SELF_CHECK)
            .set("Choose another verdict", "verdict", "complementary")
            .run(GENERATE)
            .works();
    }

    #[rule = "deferred-baked"]
    fn a_deferred_ruling_is_unbaked(rule: Rule) {
        unbake(rule.found(with_field(ruled(), "verdict", "defer"), SELF_CHECK)).run(GENERATE).works();
    }

    #[rule = "session-skill-verdict"]
    fn a_session_skill_is_deferred(rule: Rule) {
        let case = rule.found(with_field(ruled(), "native.class", "session-skill"), SELF_CHECK);
        unbake(case.set("verdict to `defer`", "verdict", "defer")).run(GENERATE).works();
    }

    #[rule = "impossible-date"]
    fn the_date_is_put_in_order(rule: Rule) {
        rule.found(with_field(ruled(), "recheck.verified", "2026-25-03"), SELF_CHECK)
            .set("year, month, day", "recheck.verified", "2026-03-25")
            .run(GENERATE)
            .works();
    }

    #[rule = "misspelt-key"]
    fn the_key_is_spelt_right(rule: Rule) {
        rule.found(with_field(baked("route"), "native.doc_markers", json!([])), SELF_CHECK)
            .replace("Correct the spelling", STORE, "doc_markers", "docs_markers")
            .run(GENERATE)
            .works();
    }

    #[rule = "interrupted-change"]
    #[cfg(debug_assertions)]
    fn a_change_that_was_killed_is_rolled_back(rule: Rule) {
        let killed_at = |step| {
            let tree = ruled();
            let dismiss = ["dismiss", "--native", "tally", "--component", COMPONENT, "--reason", "Unalike."];
            tree.command(&dismiss).env("SKILLVET_FAULT", format!("kill:{step}")).output().unwrap();
            tree
        };
        let half_made = (0..100).map(killed_at).find(|tree| tree.read(STORE).contains("Unalike")).unwrap();
        rule.found(half_made, SELF_CHECK).run(GENERATE).removing(&["tally -> garden:prune-branches"]).works();
    }
);
