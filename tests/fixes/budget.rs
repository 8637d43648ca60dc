use crate::garden::PRUNER;
use crate::harness::*;
use crate::machine::Machine;
use crate::rulings::{baked, with_field};
use crate::support::Tree;

const INSTALLED: &str = "budget --installed --window 200k";
const REPOSITORY: &str = "budget --no-bundled --chars 2000";
const LARGEST: &str = "plugins/tea/skills/brew/SKILL.md";

fn long(word: &str) -> String {
    format!("{word} ").repeat(240)
}

fn large_plugin() -> Tree {
    tree(|tree| tree.skill("tea", "brew", &long("Steep")).skill("tea", "pour", &long("Fill")))
}

fn full_machine() -> Tree {
    tree(|tree| tree.personal("brew", &long("Steep")).personal("pour", &long("Fill")))
}

cases!(
    #[rule = "listing-over-budget"]
    fn the_largest_description_is_shortened(rule: Rule) {
        rule.found(large_plugin(), REPOSITORY)
            .replace("Shorten the largest", LARGEST, &long("Steep"), "Steep.")
            .works();
    }

    #[rule = "listing-over-budget"]
    fn a_skill_is_left_to_people(rule: Rule) {
        let field = "disable-model-invocation: true";
        rule.found(large_plugin(), REPOSITORY)
            .replace(field, LARGEST, "name:", &format!("{field}\nname:"))
            .works();
    }

    #[rule = "listing-over-budget"]
    fn a_plugin_is_split(rule: Rule) {
        rule.found(large_plugin(), REPOSITORY)
            .rename("split the skills", "plugins/tea/skills/pour", "plugins/cups/skills/pour")
            .renaming("tea:pour", "cups:pour")
            .works();
    }

    #[rule = "listing-over-budget"]
    fn the_listings_share_is_raised(rule: Rule) {
        let settings = r#"{ "skillListingBudgetFraction": 0.02 }"#;
        rule.found(full_machine(), INSTALLED)
            .write("raise `skillListingBudgetFraction`", "../home/.claude/settings.json", settings)
            .works();
    }

    #[rule = "stale-budget-caveat"]
    fn a_false_caveat_is_cleared_and_no_skill_changes(rule: Rule) {
        let tree = with_field(baked("route"), "budget_caveat", true);
        let skill = tree.read(PRUNER);
        assert_eq!(
            rule.found(tree, CHECK).run_and_agree("skillvet apply --caveats").works().read(PRUNER),
            skill
        );
    }

    #[rule = "entry-over-cap"]
    fn detail_moves_into_the_body(rule: Rule) {
        let detail = long("Carefully");
        rule.found(tree(|tree| tree.skill("tea", "brew", &format!("Steep. {detail}"))), "budget")
            .replace("Shorten `description`", LARGEST, &detail, "")
            .replace("into the body", LARGEST, "Do the work.", &detail)
            .works();
    }
);
