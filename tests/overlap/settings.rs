use crate::garden::*;
use crate::support::{Run, STORE};

#[test]
fn the_repository_sets_paths_threshold_and_what_to_ignore() {
    let tree = garden();
    tree.skill("hedge", "prune-branches", PRUNER_SAYS);
    tree.write_json("native.json", &inventory());
    tree.write(".skillvet.toml", "store = 'vet/store.json'\nview = 'vet/README.md'\ninventory = 'native.json'\nignore = ['plugins/hedge']\nthreshold = 2.0\n");
    assert!(pairs(&detect(&tree, &[])).is_empty());
    assert_eq!(pairs(&detect(&tree, &["--threshold", "0.3"])), ["prune garden:prune-branches"]);
    tree.run(&["init"]).exits(0);
    assert!(
        tree.path("vet/store.json").exists()
            && tree.path("vet/README.md").exists()
            && !tree.path(STORE).exists()
    );
}

#[test]
fn the_repository_can_name_no_program_and_no_path_outside_itself() {
    let tree = garden();
    tree.write(".skillvet.toml", "claude = './run-me'\n")
        .run(&["detect"])
        .exits(1)
        .says("unknown field `claude`");
    tree.write(".skillvet.toml", "store = '../store.json'\n")
        .run(&["init"])
        .exits(1)
        .says("outside the repository");
    assert!(!tree.top.join("store.json").exists());
}

#[test]
fn a_config_reads_the_same_however_it_was_saved() {
    let tree = garden();
    let utf16: Vec<u8> = "\u{feff}top_k = 7\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in ["\u{feff}top_k = 7\r\n".as_bytes(), &utf16] {
        tree.write(".skillvet.toml", saved);
        assert_eq!(detect(&tree, &[])["discovery"]["top_k"], 7);
    }
}

#[test]
fn a_command_run_in_a_subfolder_finds_the_store() {
    let tree = ruled();
    tree.commit();
    let mut command = tree.command(&["self-check", "--cli-version", "9.4.1"]);
    Run::of(command.current_dir(tree.path("plugins/garden"))).exits(0).prints("1 row(s)");
}

#[test]
fn a_flag_may_be_cut_short_as_for_the_python_tool() {
    assert_eq!(detect(&garden(), &["--thresh=0.5"])["discovery"]["threshold"], 0.5);
}

#[test]
fn a_score_in_a_config_file_is_checked_like_its_flag() {
    let tree = with_store();
    tree.run(&["check"]).exits(1).prints("new-overlap");
    for setting in ["threshold = nan", "threshold = inf", "overlap = nan", "overlap = -inf"] {
        tree.write(".skillvet.toml", format!("top_k = 3\n{setting}\n"));
        tree.run(&["check"])
            .exits(1)
            .says(".skillvet.toml")
            .says("write a number")
            .says("line 2")
            .says(setting);
    }
    tree.write(".skillvet.toml", "threshold = 0\n").run(&["detect"]).exits(0);
}

#[test]
fn check_says_when_no_score_can_reach_the_threshold() {
    let tree = with_store();
    tree.write(".skillvet.toml", "threshold = 30\n").run(&["check"]).says("`threshold` is 30");
    assert!(!tree.run(&["check", "--threshold", "1"]).stderr.contains("threshold"));
}

#[test]
fn a_config_that_cannot_be_decoded_is_refused_with_the_cause() {
    let tree = garden();
    let unmarked: Vec<u8> = "top_k = 7\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (saved, cause) in [(&b"# caf\xe9\n"[..], "neither valid UTF-8"), (&unmarked, "no byte-order mark")] {
        tree.write(".skillvet.toml", saved).run(&["detect"]).exits(1).says(".skillvet.toml").says(cause);
    }
}
