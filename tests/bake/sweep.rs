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
    use crate::support::STORE;

    const URL: &str = "https://example.com/garden/pull/7";

    /// `pr create` prints an address, and any other `pr VERB` the file `VERB.json`. Pull requests go to
    /// `org/garden`, which was once `former/garden`. Calls are logged.
    const GH: &str = r#"echo "$@" >> "$HOME/gh.log"
case "$1 $2 $3" in
  "pr create"*) echo https://example.com/garden/pull/7 ;;
  "pr edit"*) ;;
  "pr "*) cat "$HOME/$2.json" ;;
  "repo view --json" | */former/garden) echo '{"url":"https://example.com/org/garden","owner":{"login":"org"}}' ;;
  */me/garden) echo '{"url":"https://example.com/me/garden","owner":{"login":"me"}}' ;;
esac"#;

    fn open(tree: Tree) -> Tree {
        tree.program("gh", GH);
        sweep(&tree, &["next", "--yes"]).exits(0);
        lists(&tree, &[]);
        tree
    }

    fn opened() -> Tree {
        open(started())
    }

    /// Each pull request is a state and the owner of its branch.
    fn lists(tree: &Tree, requests: &[(&str, &str)]) {
        let listed = requests.iter().map(|&(state, owner)| {
            json!({
                "url": URL, "state": state, "baseRefName": "main",
                "isCrossRepository": owner != "org", "headRepositoryOwner": { "login": owner },
            })
        });
        tree.write_json(tree.home.join("list.json"), &listed.collect());
    }

    /// The calls since the last look.
    fn calls(tree: &Tree) -> String {
        let log = tree.home.join("gh.log");
        let calls = tree.read(&log);
        tree.write(log, "");
        calls
    }

    /// What is pushed to the remote goes to a folder.
    fn add_remote(tree: &Tree, name: &str, owner: &str) {
        let folder = format!("../{owner}.git");
        tree.git(&["init", "--quiet", "--bare", &folder]);
        tree.git(&["remote", "add", name, &format!("git@example.com:{owner}/garden.git")]);
        tree.git(&["remote", "set-url", "--push", name, &folder]);
    }

    fn close_on(tree: &Tree, state: &str, checks: Value) -> Run {
        let view = json!({ "state": state, "url": URL, "statusCheckRollup": checks });
        lists(tree, &[(state, "me")]);
        sweep(tree.write_json(tree.home.join("view.json"), &view), &["close"])
    }

    #[test]
    fn pr_pushes_to_ones_own_remote_and_names_a_fork_by_its_owner() {
        let cases = [
            ("origin=me upstream=org", "", "origin", "me:"),
            ("upstream=org work=me", "", "work", "me:"),
            ("origin=org fork=me", "remote.pushDefault", "fork", "me:"),
            ("origin=org fork=me", "branch.main.pushRemote", "fork", "me:"),
            ("origin=org fork=me", "", "origin", ""),
            ("origin=former", "", "origin", ""),
        ];
        for (remotes, setting, pushed_to, owner) in cases {
            let tree = opened();
            for (name, owner) in remotes.split(' ').filter_map(|remote| remote.split_once('=')) {
                add_remote(&tree, name, owner);
            }
            if !setting.is_empty() {
                tree.git(&["config", setting, "fork"]);
            }
            sweep(&tree, &["pr"]).exits(0);
            assert!(tree.git(&["branch", "--remotes"]).trim().starts_with(pushed_to), "{remotes}");
            assert!(calls(&tree).contains(&format!("create --head {owner}skillvet/garden-")), "{remotes}");
        }
    }

    #[test]
    fn a_repeated_pr_finds_its_own_request_and_no_other() {
        let tree = opened();
        add_remote(&tree, "origin", "me");
        sweep(&tree, &["pr"]).exits(0);
        lists(&tree, &[("OPEN", "stranger"), ("OPEN", "org"), ("CLOSED", "me")]);
        sweep(&tree, &["pr"]).exits(0).prints(&format!("opened {URL}"));
        calls(&tree);

        lists(&tree, &[("CLOSED", "me"), ("OPEN", "me")]);
        sweep(tree.write(CHANGELOG, "Reworded.\n"), &["pr"]).exits(0).prints(&format!("{URL} already open"));
        assert_eq!(tree.git(&["show", &format!("@{{upstream}}:{CHANGELOG}")]), "Reworded.\n");
        sweep(&tree, &["pr", "--base", "next"]).exits(0).prints("changed the base");
        let calls = calls(&tree);
        assert!(
            !calls.contains("create") && calls.ends_with(&format!("pr edit {URL} --base next\n")),
            "{calls}"
        );

        lists(&tree, &[("MERGED", "me")]);
        tree.git(&["push", "--quiet", "--delete", "origin", units(&tree)[0]["branch"].as_str().unwrap()]);
        sweep(&tree, &["pr"]).exits(0).prints("already merged");
        assert_eq!(tree.git(&["branch", "--remotes"]), "");
    }

    /// Started on `topic`, which is not pushed. The remote has `main` and `develop`.
    fn started_on_a_branch(follows: &[&str]) -> Tree {
        let tree = garden();
        rule(&tree, "prune", "complementary", SPLIT);
        add_remote(tree.commit(), "origin", "org");
        tree.git(&["push", "--quiet", "origin", "main", "main:develop"]);
        tree.git(&[&["switch", "--quiet", "--create", "topic"], follows].concat());
        sweep(&tree, &["start"]).exits(0);
        open(tree)
    }

    #[test]
    fn the_request_is_for_the_branch_that_the_sweep_was_started_from() {
        let tree = started_on_a_branch(&["origin/develop"]);
        tree.git(&["switch", "--quiet", "main"]);
        tree.git(&["commit", "--quiet", "--allow-empty", "--message=Unrelated"]);
        sweep(&tree, &["pr"]).exits(0).says("carries 1 other commit that develop lacks");
        assert!(calls(&tree).contains(" --base develop "));

        sweep(&tree, &["pr", "--base", "a..b"]).exits(2).says("not a branch's name");
        sweep(&tree, &["pr", "--base", "main"]).exits(0);
        calls(&tree);
        sweep(&tree, &["pr"]).exits(0);
        assert!(calls(&tree).contains(" --base main "));
    }

    #[test]
    fn a_branch_that_no_remote_has_is_not_the_base() {
        let tree = started_on_a_branch(&[]);
        sweep(&tree, &["pr"]).exits(0).says("no remote has topic");
        assert!(!calls(&tree).contains("--base"));
    }

    #[test]
    fn a_sweep_that_recorded_no_branch_takes_the_one_checked_out_and_keeps_it_after_a_failure() {
        let tree = started_on_a_branch(&["origin/develop"]);
        let mut store = tree.json(STORE);
        store["sweep"].as_object_mut().unwrap().shift_remove("base").unwrap();
        tree.write_json(STORE, &store);
        tree.program(
            "gh",
            &format!("[ $2 = create ] && echo 'Base ref must be a branch' >&2 && exit 1\n{GH}"),
        );
        sweep(&tree, &["pr"]).exits(1).says("must be a branch").says("--base BRANCH");
        tree.program("gh", GH);
        sweep(&tree, &["pr"]).exits(0);
        assert!(calls(&tree).contains(" --base develop "));
    }

    #[test]
    fn close_goes_by_the_newest_run_of_a_check() {
        let tree = opened();
        sweep(&tree, &["close"]).exits(1).says("no pull request from the branch skillvet/garden-");
        let runs =
            json!([{ "name": "ci", "conclusion": "CANCELLED" }, { "name": "ci", "conclusion": "SUCCESS" }]);
        let newest = |state| {
            tree.write_json(tree.home.join("checks.json"), &json!([{ "name": "ci", "state": state }]));
            close_on(&tree, "MERGED", runs.clone())
        };
        newest("CANCELLED").exits(1).says("ci (cancelled)");
        newest("SUCCESS").exits(0).prints("1 check green");
    }

    #[test]
    fn the_screen_opens_the_request_and_shows_a_warning_about_its_base() {
        let tree = started_on_a_branch(&[]);
        let mut screen = Screen::open(&tree, &["review"]);
        screen.tab("Budget").sees("garden").press("w").sees("Open its pull request").press(ENTER);
        screen.sees("Open the pull request?").press("y").reads("No remote has topic");
        assert!(calls(&tree).contains("pr create"));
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
            "pr create --head {branch} --base main --title Write the rulings on prune into garden:hedge; bump to 1.2.10 --body-file {body}\n"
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
            ("printf 'Run gh auth login\\nOr set a token\\n' >&2; exit 4", "gh auth login\nOr set a token"),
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
