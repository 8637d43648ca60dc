use crate::garden::{self, PRUNER};
use crate::harness::*;
use crate::rulings::COMPONENT;
use crate::support::{PAIRS, Tree};

fn renamed_by_hand(tree: Tree) -> Tree {
    replace(&tree, PRUNER, "name: prune-branches", "name: lop");
    rename(&tree, "plugins/garden/skills/prune-branches", "plugins/garden/skills/lop");
    tree
}

fn misspelt_seed() -> Tree {
    changed(garden::ruled(), |tree| {
        tree.write_json(PAIRS, &garden::seeds(&[("prune", "garden", "prune-brunches")]))
    })
}

cases!(
    #[rule = "recheck-due"]
    fn a_ruling_follows_its_renamed_skill(rule: Rule) {
        rule.found(renamed_by_hand(garden::ruled()), CHECK)
            .run_and_agree("skillvet rename")
            .renaming("prune-branches", "lop")
            .works();
    }

    #[rule = "orphaned-dismissal"]
    fn a_dismissal_follows_its_renamed_skill(rule: Rule) {
        let tree = garden::with_store();
        garden::dismiss(&tree, "prune", COMPONENT).exits(0);
        rule.found(renamed_by_hand(tree), CHECK)
            .run_and_agree("skillvet rename")
            .renaming("prune-branches", "lop")
            .works();
    }

    #[rule = "orphaned-seed"]
    fn a_seed_is_corrected(rule: Rule) {
        rule.found(misspelt_seed(), CHECK).replace("Correct the pair", PAIRS, "brunches", "branches").works();
    }

    #[rule = "orphaned-seed"]
    fn a_seed_is_removed(rule: Rule) {
        rule.found(misspelt_seed(), CHECK)
            .edit_json("remove it", PAIRS, |it| *it = garden::seeds(&[]))
            .works();
    }
);
