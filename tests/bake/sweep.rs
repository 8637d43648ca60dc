//! `sweep`: one unit at a time, against a stand-in for `gh`.

use serde_json::Value;

use crate::garden::*;
#[cfg(unix)]
use crate::pty::{ENTER, Screen};
use crate::support::{Run, Tree, assert_fits_schema};

fn sweep(tree: &Tree, args: &[&str]) -> Run {
    tree.run(&[&["sweep"], args].concat())
}

/// Two plugins with a row each, committed, and the go-ahead given.
fn started() -> Tree {
    let tree = garden();
    tree.skill("kitchen", "menu", "Plans a menu.");
    rule(&tree, "prune", "complementary", SPLIT);
    try_rule(&tree, "prune", "kitchen:menu", "complementary", SPLIT).exits(0);
    sweep(&tree, &["start"]).exits(0).prints("2 pending");
    tree.commit();
    tree
}

fn units(tree: &Tree) -> Value {
    let status = sweep(tree, &["status", "--json"]).exits(0).json();
    assert_fits_schema("sweep", &status);
    status["units"].clone()
}

#[test]
fn nothing_runs_before_the_go_ahead() {
    let tree = garden();
    sweep(&tree, &["start"]).exits(1).says("nothing to sweep");
    rule(&tree, "prune", "complementary", SPLIT);
    let before = tree.files();
    sweep(&tree, &["next", "--yes"]).exits(1).says("sweep start");
    sweep(&tree, &["status"]).exits(0).prints("No sweep");
    assert_eq!(tree.files(), before);
}

#[test]
fn next_bakes_and_releases_one_plugin_and_blocks_the_rest() {
    let tree = started();
    sweep(&tree, &["next", "--yes"]).exits(0).prints("1 open, 1 pending");
    assert!(tree.read(SKILL).contains(PHRASE) && tree.read(CHANGELOG).contains("## 1.2.10"));
    assert!(!tree.read("plugins/kitchen/skills/menu/SKILL.md").contains(PHRASE));
    let body = tree.read(units(&tree)[0]["body"].as_str().unwrap());
    assert!(body.contains("> - **Reason:** They differ in reach.") && !body.contains("kitchen"));
    passes_self_check(&tree);

    sweep(&tree, &["next", "kitchen", "--yes"]).exits(1).says("`garden` is still open");
    sweep(&tree, &["start"]).exits(1).says("already under way");
    sweep(&tree, &["close"]).exits(1).says("`gh` is not on PATH");
    sweep(&tree, &["close", "--merged-green"]).exits(0);
    sweep(&tree, &["next", "--yes"]).exits(0).prints("1 closed, 1 open");
    sweep(&tree, &["close", "--merged-green"]).exits(0).prints("The sweep is finished");
}

#[test]
fn a_unit_that_fails_verification_changes_nothing() {
    let tree = started();
    edit(&tree, SKILL, "name: hedge", "name: hedge: tall");
    let before = tree.files();
    sweep(&tree, &["next", "--yes"]).exits(1).says("not valid YAML");
    assert_eq!(tree.files(), before);

    edit(&tree, SKILL, "hedge: tall", "hedge");
    edit(&tree, "plugins/kitchen/skills/menu/SKILL.md", "## Boundary", "## Border");
    sweep(&tree, &["next", "--yes"]).exits(1).says("self-check would fail");
}

#[test]
fn abort_takes_back_an_untouched_unit_and_keeps_an_edited_one() {
    let tree = started();
    sweep(&tree, &["next", "--yes"]).exits(0);
    sweep(&tree, &["abort"]).exits(0).prints("taken back");
    assert_eq!(tree.git(&["status", "--porcelain"]), " M docs/native-surfaces/records.json\n");
    passes_self_check(&tree);

    sweep(&tree, &["next", "--yes"]).exits(0);
    edit(&tree, "plugins/kitchen/skills/menu/SKILL.md", "Do the work", "Do it well");
    sweep(&tree, &["abort"]).exits(0).prints("still in them");
    assert!(tree.read("plugins/kitchen/skills/menu/SKILL.md").contains("Do it well"));
}

#[cfg(unix)]
mod with_gh {
    use serde_json::json;

    use super::*;

    /// `pr create` prints an address and `pr view` the file `view.json`. Calls are logged.
    fn opened() -> Tree {
        let tree = started();
        let script = r#"echo "$@" >> "$HOME/gh.log"
case "$1 $2" in
  "pr create") echo https://example.com/garden/pull/7 ;;
  "pr view") cat "$HOME/view.json" ;;
esac"#;
        tree.program("gh", script);
        sweep(&tree, &["next", "--yes"]).exits(0);
        tree
    }

    fn close_on(tree: &Tree, state: &str, checks: Value) -> Run {
        let view = json!({ "state": state, "url": "https://example.com/garden/pull/7", "statusCheckRollup": checks });
        sweep(tree.write_json(tree.home.join("view.json"), &view), &["close"])
    }

    #[test]
    fn pr_pushes_only_the_unit_on_its_own_branch() {
        let tree = opened();
        tree.git(&["init", "--quiet", "--bare", "../remote.git"]);
        tree.git(&["remote", "add", "origin", "../remote.git"]);
        tree.write("plugins/garden/scratch.txt", "mine");
        assert!(!tree.home.join("gh.log").exists(), "gh runs only when asked");

        sweep(&tree, &["pr"]).exits(0).prints("https://example.com/garden/pull/7");
        let unit = units(&tree)[0].clone();
        let (branch, body) = (unit["branch"].as_str().unwrap(), unit["body"].as_str().unwrap());
        let call = format!(
            "pr create --head {branch} --title Write the rulings on prune into garden:hedge; bump to 1.2.10 --body-file {body}\n"
        );
        assert_eq!(tree.read(tree.home.join("gh.log")), call);
        assert!(tree.git(&["show", &format!("origin/{branch}:{SKILL}")]).contains(PHRASE));
        assert_eq!(tree.git(&["status", "--porcelain"]), "?? plugins/garden/scratch.txt\n");

        tree.git(&["switch", "--quiet", "main"]);
        sweep(&tree, &["next", "kitchen", "--yes"]).exits(1).says("still open on the branch");
    }

    #[test]
    fn pr_commits_a_linked_skill_where_it_lies() {
        let tree = started();
        std::fs::rename(tree.path("plugins/garden/skills/hedge"), tree.path("hedge")).unwrap();
        tree.link("plugins/garden/skills/hedge", "../../../hedge").commit();
        tree.program("gh", "echo https://example.com/garden/pull/7");
        sweep(&tree, &["next", "--yes"]).exits(0);
        sweep(&tree, &["pr"]).exits(0);
        assert!(tree.git(&["show", "HEAD:hedge/SKILL.md"]).contains(PHRASE));
        assert_eq!(tree.git(&["status", "--porcelain"]), "");
    }

    #[test]
    fn close_needs_it_merged_and_green() {
        let tree = opened();
        let run = |status, conclusion| json!({ "__typename": "CheckRun", "name": "ci", "status": status, "conclusion": conclusion });
        let context = |state| json!({ "__typename": "StatusContext", "context": "lint", "state": state });
        close_on(&tree, "OPEN", json!([run("COMPLETED", "SUCCESS")])).exits(1).says("is open, not merged");
        close_on(&tree, "CLOSED", json!([])).exits(1).says("is closed, not merged");
        close_on(&tree, "MERGED", json!([run("COMPLETED", "FAILURE")])).exits(1).says("ci (failure)");
        close_on(&tree, "MERGED", json!([run("IN_PROGRESS", "")])).exits(1).says("ci (pending)");
        close_on(&tree, "MERGED", json!([context("ERROR")])).exits(1).says("lint (error)");
        assert_eq!(units(&tree)[0]["state"], "open");

        close_on(&tree, "MERGED", json!([run("COMPLETED", "SKIPPED"), context("SUCCESS")]))
            .exits(0)
            .prints("2 checks green");
        assert_eq!(units(&tree)[0]["state"], "closed");
    }

    #[test]
    fn a_gh_that_fails_hangs_or_babbles_leaves_the_unit_open() {
        let tree = opened();
        for (script, said) in [
            ("echo 'not logged in' >&2; exit 4", "not logged in"),
            ("echo '{\"state\":\"MERGED\"}'", "did not print the JSON"),
        ] {
            tree.program("gh", script);
            sweep(&tree, &["close"]).exits(1).says(said);
        }
        tree.program("gh", "exec tail -f /dev/null");
        Run::of(tree.command(&["sweep", "close"]).env("SKILLVET_TIMEOUT", "0.2")).exits(1).says("timed out");
        assert_eq!(units(&tree)[0]["state"], "open");
    }
}

#[cfg(unix)]
#[test]
fn a_unit_is_never_opened_without_the_record_that_takes_it_back() {
    let tree = started();
    tree.write(tree.home.join(".local/share/skillvet/sweeps"), "in the way");
    tree.write(tree.home.join("Library/Application Support/skillvet/sweeps"), "in the way");
    let before = tree.files();
    let mut screen = Screen::open(&tree, &["review"]);
    screen.tab("Budget").sees("garden").press("w").sees("and bump its version").press(ENTER);
    screen.sees("nothing is done yet").press("y").sees("That did not work");
    assert_eq!(tree.files(), before);
}

#[test]
fn a_damaged_record_of_the_edits_is_named_and_not_taken_for_changed_files() {
    let tree = started();
    sweep(&tree, &["next", "--yes"]).exits(0);
    let record = std::path::Path::new(units(&tree)[0]["body"].as_str().unwrap()).with_extension("json");
    let before = tree.write(&record, &tree.read(&record)[..40]).files();
    sweep(&tree, &["abort"]).exits(1).says("garden.json").says("cannot be read");
    assert_eq!(tree.files(), before);

    std::fs::remove_file(record).unwrap();
    sweep(&tree, &["abort"]).exits(0).prints("did not open it");
}

#[cfg(debug_assertions)]
#[test]
fn a_kill_at_any_step_leaves_a_unit_that_can_be_taken_back_or_none() {
    let (tree, mut opened) = (started(), 0);
    let skill = tree.read(SKILL);
    for step in (0..).step_by(3) {
        let fault = [("SKILLVET_FAULT", format!("kill:{step}")), ("RAYON_NUM_THREADS", "1".to_owned())];
        if Run::of(tree.command(&["sweep", "next", "--yes"]).envs(fault)).code == Some(0) {
            break;
        }
        tree.run(&["generate"]).exits(0);
        if units(&tree)[0]["state"] == "open" {
            opened += 1;
            sweep(&tree, &["abort"]).exits(0).prints("taken back");
        }
        assert_eq!(tree.read(SKILL), skill);
        tree.git(&["checkout", "--quiet", "."]);
    }
    assert!(opened > 0);
}
