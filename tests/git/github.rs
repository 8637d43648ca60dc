//! SARIF and annotations as GitHub reads them: paths from the top of the work tree, and within its limits.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Run, STORE, Tree, VIEW, skill_text};

const SIMPLIFY: &str = ".claude/skills/simplify/SKILL.md";
const TIDYING: &str = "Review the changed code for reuse and simplify it.";

fn run_in(tree: &Tree, folder: &str, line: &str) -> Run {
    Run::of(tree.command(&Vec::from_iter(line.split(' '))).current_dir(tree.path(folder)))
}

fn results(tree: &Tree, folder: &str, line: &str) -> Vec<Value> {
    let sarif = run_in(tree, folder, &format!("{line} --format sarif")).json();
    sarif["runs"][0]["results"].as_array().unwrap().clone()
}

fn uri(location: &Value) -> &str {
    location["physicalLocation"]["artifactLocation"]["uri"].as_str().unwrap()
}

fn of_rule<'a>(results: &'a [Value], rule: &str) -> &'a Value {
    results
        .iter()
        .find(|result| result["ruleId"] == rule)
        .unwrap_or_else(|| panic!("no {rule}: {results:#?}"))
}

/// Fails unless both formats put the skill that has a built-in's name at `path`.
#[track_caller]
fn assert_shown_at(tree: &Tree, folder: &str, line: &str, path: &str) {
    assert_eq!(uri(&of_rule(&results(tree, folder, line), "builtin-name")["locations"][0]), path);
    run_in(tree, folder, &format!("{line} --format github")).prints(&format!(" file={path},"));
}

#[test]
fn every_command_gives_files_from_the_top_of_the_work_tree() {
    let tree = Tree::new();
    let skill = |path: &str, text: String| _ = tree.write(format!("fleet/plugins/{path}/SKILL.md"), text);
    skill("work/skills/simplify", skill_text("simplify", TIDYING));
    skill("work/skills/sweep", skill_text("sweep", TIDYING));
    skill("ship/skills/soup", "---\nname: soup\ndescription: Use when: cold\n---\n".into());
    skill("ship/skills/go", skill_text("go", "Ship it.") + "Then invoke `work:gone`.\n");
    tree.run(&["init", "--repo", "fleet"]).exits(0);
    tree.commit();

    let gates =
        ["check", "self-check --deny-new", "collisions", "distribution", "distribution --explain soup"];
    for command in gates.into_iter().chain(["report", "detect", "synergy", "budget --cap 20"]) {
        for (folder, repo) in [(".", "fleet"), ("fleet", "."), ("..", "repo/fleet")] {
            let line = format!("{command} --repo {repo}");
            let results = results(&tree, folder, &line);
            assert!(!results.is_empty(), "{line}");
            for result in &results {
                let related = result["relatedLocations"].as_array().unwrap();
                for path in related.iter().chain([&result["locations"][0]]).map(uri) {
                    assert!(path.starts_with("fleet/") && tree.path(path).is_file(), "{line}: {path}");
                }
            }
            run_in(&tree, folder, &format!("{line} --format github")).prints(" file=fleet/plugins/");
        }
    }
    for format in ["json", "text", "markdown"] {
        let run = tree.run(&["check", "--repo", "fleet", "--format", format]).prints("plugins/work/skills/");
        assert!(!run.stdout.contains("fleet/plugins"), "{run}");
    }
}

#[test]
fn the_top_is_that_of_the_checkout_that_was_asked_about() {
    let tree = Tree::new();
    let inner = format!("fleet/{SIMPLIFY}");
    tree.write(&inner, skill_text("simplify", TIDYING));
    assert_shown_at(&tree, ".", "check --repo fleet", SIMPLIFY);

    tree.commit().link("../shortcut", "repo/fleet");
    assert_shown_at(&tree, "..", "check --repo shortcut", &inner);

    tree.git(&["worktree", "add", "--quiet", "trees/next"]);
    tree.git(&["clone", "--quiet", ".", "other"]);
    assert_shown_at(&tree, ".", "check --repo trees/next/fleet", &inner);
    assert_shown_at(&tree, ".", "check --repo other/fleet", &inner);

    // Adding a clone records it as a submodule.
    tree.git(&["clone", "--quiet", ".", "vendor/pack"]);
    tree.git(&["add", "vendor/pack"]);
    assert_shown_at(&tree, ".", "check --repo vendor/pack/fleet", &format!("vendor/pack/{inner}"));
    assert_shown_at(&tree, "vendor/pack/fleet", "check", &inner);
}

#[test]
fn a_link_gives_way_to_its_file() {
    let tree = Tree::new();
    tree.write("kept/simplify/SKILL.md", skill_text("simplify", TIDYING));
    tree.link(".claude/skills/simplify", "../../kept/simplify").commit();
    assert_shown_at(&tree, ".", "check", "kept/simplify/SKILL.md");
}

#[test]
fn what_is_installed_outside_the_tree_goes_by_its_whole_path() {
    let tree = Tree::new();
    let (own, personal) = (format!("app/{SIMPLIFY}"), tree.home.join(SIMPLIFY));
    tree.write(&own, skill_text("simplify", TIDYING)).write(&personal, skill_text("simplify", TIDYING));
    tree.write(".skillvet.toml", "").commit();
    for line in ["collisions --home ../../home --project .", "check --installed"] {
        let results = results(&tree, "app", line);
        let locations = results.iter().flat_map(|result| [&result["locations"], &result["relatedLocations"]]);
        let uris: BTreeSet<&str> = locations.flat_map(|list| list.as_array().unwrap()).map(uri).collect();
        assert_eq!(uris, [own.as_str(), &format!("file://{}", personal.display())].into(), "{line}");
    }
}

#[test]
fn a_finding_on_no_file_is_shown_on_the_nearest() {
    let tree = Tree::new();
    let empty = tree.run(&["check", "--format", "sarif"]).says("leaves out `no-components`").json();
    assert_eq!(empty["runs"][0]["results"], json!([]));

    let shown_on = |rule: &str| uri(&of_rule(&results(&tree, ".", "check"), rule)["locations"][0]).to_owned();
    tree.write("notes/b.txt", "").write("notes/a.txt", "").commit();
    assert_eq!(shown_on("no-components"), "notes/a.txt");
    tree.write("README.md", "# Garden\n");
    assert_eq!(shown_on("no-components"), "README.md");

    crate::plant(&tree, ".");
    std::fs::remove_file(tree.path(VIEW)).unwrap();
    tree.link("plugins/garden/skills/gone/SKILL.md", "../../nowhere.md");
    assert_eq!(shown_on("dangling-link"), "plugins/garden/.claude-plugin/plugin.json");
    std::fs::rename(tree.path(STORE), tree.top.join("records.json")).unwrap();
    tree.write("../records.json", "{}");
    let results = [results(&tree, ".", "check"), results(&tree, ".", "self-check --store ../records.json")];
    let message = of_rule(&results[0], "dangling-link")["message"]["text"].as_str().unwrap();
    assert!(message.contains("This is about plugins/garden/skills/gone/SKILL.md."), "{message}");
    assert!(!results[1].is_empty());
    for path in results.iter().flatten().map(|result| uri(&result["locations"][0])) {
        assert!(Path::new(path).is_relative() && tree.path(path).is_file(), "{path}");
    }
}

#[test]
fn a_finding_on_very_many_files_lists_as_many_as_code_scanning_keeps() {
    let tree = Tree::new();
    for number in 0..120 {
        tree.skill(
            "garden",
            &format!("hedge{number}"),
            "Shape a whole hedge with shears, and sweep up after.",
        );
    }
    let results = results(&tree, ".", "check");
    let related = |result: &&Value| result["relatedLocations"].as_array().unwrap().len();
    let widest = results.iter().max_by_key(related).unwrap();
    assert_eq!(related(&widest), 99);
    assert!(widest["message"]["text"].as_str().unwrap().contains("100 of its 120 places"), "{widest}");
}

#[test]
fn findings_on_one_line_are_alerts_of_their_own_that_follow_it() {
    let tree = Tree::new();
    let description =
        "Review the code of a pull request for bugs and security, and simplify the changed code. é𝄞";
    let alerts = |text: String| {
        tree.write("plugins/work/skills/review/SKILL.md", text);
        let overlaps = results(&tree, ".", "check").into_iter().filter(|one| one["ruleId"] == "new-overlap");
        let alert = |one: Value| {
            let hash = one["partialFingerprints"]["primaryLocationLineHash"].as_str().unwrap().to_owned();
            (hash, one["locations"][0]["physicalLocation"]["region"].clone())
        };
        overlaps.map(alert).unzip::<_, _, BTreeSet<String>, Vec<Value>>()
    };
    let (hashes, regions) = alerts(format!("---\nname: review\ndescription: {description}\n---\n"));
    assert!(regions.len() > 1 && hashes.len() == regions.len(), "{hashes:?}");
    let end = "description: ".len() + description.encode_utf16().count() + 1;
    let line = json!({ "startLine": 3, "startColumn": 1, "endLine": 3, "endColumn": end });
    assert!(regions.iter().all(|region| *region == line), "{regions:?}");

    let (later, moved) =
        alerts(format!("---\nname: review\nmodel: opus\ndescription: {description}!\n---\n"));
    assert_eq!((later, &moved[0]["startLine"]), (hashes, &json!(4)));
}

#[test]
fn a_failure_is_annotated_before_the_warnings_that_fail_nothing() {
    let tree = Tree::new();
    for number in 0..12 {
        tree.skill(&format!("p{number}"), "simplify", &format!("Number {number}."));
    }
    tree.write(".claude/skills/simplify/SKILL.md", skill_text("simplify", TIDYING));
    tree.write(".skillvet.toml", "[severity]\nnew-overlap = 'warning'\n").run(&["init"]).exits(0);
    let run = tree.run(&["check", "--format", "github"]).exits(1).prints("only in this log");
    let warnings: Vec<&str> = run.stdout.lines().filter(|line| line.starts_with("::warning")).collect();
    let position = |rule: &str| warnings.iter().position(|line| line.contains(rule)).unwrap();
    assert!(warnings.len() > 12 && position("title=builtin-name") < position("title=new-overlap"), "{run}");
}
