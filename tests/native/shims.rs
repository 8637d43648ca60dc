//! A capture through a version manager's shim.

use crate::build::Build;
use crate::support::Tree;

/// Puts a shim that runs `target` on PATH, and the real program where asdf would keep it.
fn behind_a_shim(target: &str) -> Tree {
    let mut tree = Tree::new();
    let (real, kept) = (Build::new("9.4.1").install(&tree), tree.home.join(".asdf/installs/9.4.1"));
    tree.write(tree.home.join(".tool-versions"), "9.4.1").link(kept.join("claude"), real);
    tree.bin = tree.home.join(".asdf/shims");
    std::fs::create_dir(&tree.bin).unwrap();
    tree.program(
        "claude",
        &format!("exec \"{target}/installs/$(cat \"$HOME/.tool-versions\")/claude\" \"$@\""),
    );
    tree
}

#[test]
fn a_shim_finds_its_manager_and_the_chosen_version() {
    let tree = behind_a_shim("${ASDF_DATA_DIR:-$HOME/.asdf}");
    assert_eq!(tree.run(&["inventory"]).exits(0).json()["integrity"]["cli_version"], "9.4.1");
    assert!(!tree.read(tree.top.join("env")).contains(&format!("HOME={}\n", tree.home.display())));
}

#[test]
fn a_shim_that_cannot_is_named_as_the_cause() {
    behind_a_shim("$HOME/.asdf")
        .run(&["inventory"])
        .exits(3)
        .says("version manager's shim")
        .says("$(asdf which claude)");
}
