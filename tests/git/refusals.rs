//! Which git is run, and what is said when it refuses.

use crate::support::Run;
use crate::{garden, rule};

#[test]
fn a_git_in_the_audited_tree_is_never_run() {
    let tree = garden();
    let planted = tree.commit().program("planted", &format!("touch '{}/ran'", tree.top.display()));
    for folder in [".", "node_modules/.bin"] {
        std::fs::create_dir_all(tree.path(folder)).unwrap();
        std::fs::hard_link(&planted, tree.path(folder).join("git")).unwrap();
    }
    tree.link("../linked/git", tree.path("git")).skill("garden", "rake", "Gathers leaves.");
    let (repo, top) = (tree.repo.display(), tree.top.display());
    for first in [String::new(), ".".into(), format!("{repo}/node_modules/.bin"), format!("{top}/linked")] {
        let run = Run::of(
            tree.command(&["check", "--json"]).env("PATH", format!("{first}:{}", tree.bin.display())),
        );
        assert!(!tree.top.join("ran").exists(), "{first}");
        assert_eq!(run.findings("untracked-skill").len(), 1, "the real git is still asked");
    }
}

#[test]
fn a_refusal_is_an_error_that_names_it() {
    let tree = garden();
    rule(tree.commit(), "garden:hedge").exits(0);
    tree.run(&["sweep", "start"]).exits(0);
    let before = tree.write(".gitignore", "out.json").files();
    for args in [
        &["check"][..],
        &["distribution"],
        &["apply", "garden", "--bump", "--yes"],
        &["sweep", "next", "--yes"],
        &["budget", "--installed", "--out", "out.json"],
    ] {
        // Git's own switch for its tests of a repository that someone else owns.
        let run = Run::of(tree.command(args).env("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1"));
        run.exits(1).says("safe.directory");
        assert_eq!(tree.files(), before);
    }
}

#[test]
fn with_no_git_installed_the_audits_go_on_without_it() {
    let tree = garden();
    std::fs::remove_file(tree.commit().bin.join("git")).unwrap();
    tree.run(&["check"]).exits(0);
}
