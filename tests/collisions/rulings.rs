//! Rulings keep a finding quiet until its files change, and each goes to the right store.

use sha2::{Digest, Sha256};

use crate::descriptions::{QUICK, SUITE};
use crate::machine::{Findings, Machine, holds};
use crate::support::{Run, STORE, Tree};

#[test]
fn a_ruling_on_what_is_installed_is_private_and_ends_when_a_file_changes() {
    let tree = Tree::new();
    tree.personal("menu", "Plan dinners.").project("menu", "Draw a dropdown.");
    let before = tree.files();
    tree.run(&["accept", "--rule", "shadowed", "--name", "menu", "--reason", "Mine is better."]).exits(0);
    assert_eq!(tree.files(), before);

    let run = tree.audit();
    run.is_clean();
    assert_eq!(run.json()["accepted"][0]["ruling"]["reason"], "Mine is better.");
    tree.project("menu", "Draw a sidebar.");
    holds(&tree.audit().exits(1).only("shadowed")["detail"], "has changed since");
}

#[test]
fn a_verdict_on_a_repositorys_pair_goes_in_its_store_and_lets_check_pass() {
    let tree = Tree::new();
    tree.run(&["init"]);
    tree.skill("app", "quick-runner", QUICK).skill("lib", "suite-runner", SUITE);
    let open = || tree.run(&["check", "--json"]).findings("description-overlap").len();
    assert_eq!(open(), 1);
    let finding = ["--rule", "description-overlap", "--name", "app:quick-runner / lib:suite-runner"];
    tree.run(
        &[&["accept", "--verdict", "complementary", "--reason", "One a language."], &finding[..]].concat(),
    )
    .exits(0);

    assert!(tree.read(STORE).contains("One a language."));
    assert_eq!(open(), 0);
    tree.run(&["collisions", "--json", "--repo", "."]).is_clean();
    tree.skill("rs", "twice-runner", &QUICK.replace("now", "twice"));
    assert_eq!(open(), 1);
}

#[test]
fn a_ruling_on_a_projects_own_skill_holds_for_everyone_who_works_there() {
    let tree = Tree::new();
    tree.run(&["init"]);
    tree.project("debug", "Plan dinners.");
    tree.run(&["accept", "--repo", ".", "--rule", "builtin-name", "--name", "debug", "--reason", "Ours."])
        .exits(0);
    tree.audit().is_clean();

    std::fs::remove_dir_all(tree.path(".claude")).unwrap();
    tree.personal("debug", "Plan dinners.").audit().exits(1).only("builtin-name");
}

#[test]
fn two_projects_keep_their_own_private_rulings_on_findings_of_one_name() {
    let tree = Tree::new();
    tree.personal("menu", "Plan dinners.");
    let home = tree.home.to_str().unwrap();
    let run =
        |project: &str, args: &[&str]| tree.run(&[args, &["--home", home, "--project", project]].concat());
    for project in ["shop", "cafe"] {
        tree.skill_at(format!("{project}/.claude/skills/menu"), &format!("Draw the menu of the {project}."));
        let open = run(project, &["collisions", "--json"]).only("shadowed");
        assert!(!open["detail"].to_string().contains("has changed since"), "{open}");
        run(project, &["accept", "--rule", "shadowed", "--name", "menu", "--reason", project]).exits(0);
    }
    for project in ["shop", "cafe"] {
        let report = run(project, &["collisions", "--json"]).exits(0).json();
        assert_eq!(report["accepted"][0]["ruling"]["reason"], project);
    }
}

#[test]
fn a_ruling_on_the_machine_holds_in_every_project_where_the_facts_are_the_same() {
    let tree = Tree::new();
    tree.personal("debug", "Plan dinners.").write("elsewhere/README.md", "");
    tree.run(&["accept", "--rule", "builtin-name", "--name", "debug", "--reason", "Mine."]).exits(0);
    Run::of(tree.command(&["collisions", "--json"]).current_dir(tree.path("elsewhere"))).is_clean();
}

fn accepted_rivals(line_end: &str) -> Tree {
    let tree = Tree::new();
    tree.run(&["init"]);
    save_rivals(&tree, line_end);
    tree.run(&["accept", "--repo", ".", "--rule", "description-overlap", "--all", "--reason", "Meant."])
        .exits(0);
    tree
}

fn save_rivals(tree: &Tree, line_end: &str) {
    for (plugin, name, description) in [("app", "quick-runner", QUICK), ("lib", "suite-runner", SUITE)] {
        let text =
            format!("---\nname: {name}\ndescription: {description}\n---\n\nRun them.\n\n## Steps\n\nGo.\n");
        tree.write(format!("plugins/{plugin}/skills/{name}/SKILL.md"), text.replace('\n', line_end));
    }
}

#[test]
fn a_ruling_holds_in_a_clone_with_other_line_ends() {
    for (ruled_with, read_with) in [("\n", "\r\n"), ("\r\n", "\n")] {
        let tree = accepted_rivals(ruled_with);
        save_rivals(&tree, read_with);
        tree.run(&["collisions", "--json", "--repo", "."]).is_clean();
    }
}

#[test]
fn baking_another_ruling_into_a_skill_reopens_nothing_and_its_authors_edit_does() {
    let tree = accepted_rivals("\n");
    let skill = "plugins/app/skills/quick-runner/SKILL.md";
    for (native, integration) in [("simplify", "wrap"), ("doctor", "suggest")] {
        let pair =
            ["rule", "--native", native, "--component", "app:quick-runner", "--integration", integration];
        let words = ["--verdict", "complementary", "--reason", "Apart.", "--trigger", "it learns to test"];
        tree.run(&[&pair[..], &words, &["--theirs", "this: a change", "--ours", "tests"]].concat()).exits(0);
    }
    tree.run(&["apply", "app", "--yes"]).exits(0);
    let baked = tree.read(skill);
    let pieces = ["## Boundary", "## Native step", "If /doctor", "description: \""];
    assert!(pieces.iter().all(|piece| baked.contains(piece)), "{baked}");
    tree.run(&["collisions", "--json", "--repo", "."]).is_clean();

    tree.write(skill, baked.replace("Go.", "Stop."));
    tree.run(&["collisions", "--json", "--repo", "."]).only("description-overlap");
}

#[test]
fn an_acceptance_of_0_1_0_on_a_baked_skill_outlasts_further_baking() {
    let rule = |tree: &Tree, native, component| {
        let pair = ["rule", "--native", native, "--component", component, "--verdict", "complementary"];
        let words = ["--reason", "Apart.", "--trigger", "it learns", "--theirs", "code", "--ours", "tests"];
        tree.run(&[&pair[..], &words].concat()).exits(0);
    };
    let hex =
        |text: String| Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    let further: [&dyn Fn(&Tree); 2] = [&|tree| rule(tree, "doctor", "lib:suite-runner"), &|tree| {
        tree.run(&["apply", "app", "--yes"]).exits(0);
    }];
    for bake in further {
        let tree = accepted_rivals("\n");
        rule(&tree, "simplify", "app:quick-runner");
        // 0.1.0 hashed the digests of the files as they were.
        let mut digests = ["app/skills/quick-runner", "lib/skills/suite-runner"]
            .map(|folder| hex(tree.read(format!("plugins/{folder}/SKILL.md"))));
        digests.sort();
        let mut store = tree.json(STORE);
        store["accepted"][0]["fingerprint"] = hex(digests.join(" "))[..32].into();
        tree.write_json(STORE, &store).run(&["collisions", "--json", "--repo", "."]).is_clean();

        bake(&tree);
        tree.run(&["collisions", "--json", "--repo", "."]).is_clean();
    }
}

#[test]
fn no_report_on_what_is_installed_goes_where_git_would_track_it() {
    let tree = Tree::new();
    tree.personal("menu", "Plan dinners.")
        .write(".gitignore", "private/\n")
        .write("private/keep", "")
        .commit();
    #[cfg(unix)]
    tree.link("private/link.json", "../leak.json");
    let home = tree.home.to_str().unwrap();
    for command in ["budget", "collisions", "synergy"] {
        let report = |out| tree.run(&[command, "--home", home, "--json", "--out", out]);
        for out in [
            "leak.json",
            #[cfg(unix)]
            "private/link.json",
        ] {
            assert_ne!(report(out).says("is private").code, Some(0));
            assert!(!tree.path("leak.json").exists());
        }
        report("private/report.json").exits(0);
    }
}
