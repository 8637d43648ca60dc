//! Layouts that are plainly meant are notes, and one cause is one finding.

use serde_json::json;

use crate::fixture::{audit, marketplace, only_defect, repository, skill};
use crate::support::{Tree, skill_text};

#[track_caller]
fn is_a_note(tree: &Tree, rule: &str) {
    assert_eq!(audit(tree).exits(0).findings(rule)[0]["severity"], "note");
}

#[test]
fn a_parent_that_sends_the_model_to_its_children_by_path_hides_nothing() {
    let tree = repository(&["skills/tea/green", "skills/tea/black"]);
    let parent = |body: &str| tree.write("skills/tea/SKILL.md", skill_text("tea", "Picks a tea.") + body);
    is_a_note(parent("Read `tea/green` or [black](black/SKILL.md).\n"), "hidden-by-parent");
    for body in ["Tea is green or black.\n", "Run /green or /black.\n", "See evergreen/ and black/.\n"] {
        only_defect(parent(body), "hidden-by-parent", &[]);
    }
}

#[test]
fn a_root_skill_may_route_and_an_index_of_skills_may_not() {
    let index = skill_text("all", "Lists the rest.") + "See skills/brew/SKILL.md.\n";
    is_a_note(repository(&["skills/brew"]).write("SKILL.md", &index), "hidden-by-root");
    let tree = repository(&["p/skills/brew"]);
    marketplace(tree.write("p/skills/SKILL.md", &index), json!([{ "name": "p", "source": "./p" }]));
    audit(&tree).exits(1);
}

#[test]
fn a_version_for_another_agent_is_no_duplicate_and_no_leak() {
    let tree = repository(&["skills/brew", ".kiro/skills/steer"]);
    only_defect(&tree, "leaked-skill", &[]);
    skill(&tree, ".kiro/skills/brew", "brew", "Makes tea in another agent.");
    is_a_note(&tree, "duplicate-name");
    is_a_note(&tree, "leaked-skill");
}

#[test]
fn an_example_plugin_need_not_be_listed() {
    let tree = repository(&["plugins/a/skills/brew", "plugins/example-plugin/skills/greet"]);
    marketplace(&tree, json!([{ "name": "a", "source": "./plugins/a" }]));
    is_a_note(&tree, "unsearched-folder");
    skill(&tree, "plugins/demo-reel/skills/film", "film", "Records a product demo.");
    only_defect(&tree, "unsearched-folder", &["Nobody can install `plugins/demo-reel` as a plugin"]);
}

#[test]
fn a_bundle_may_hold_the_whole_of_a_smaller_plugin() {
    let tree = repository(&["skills/brew", "skills/steep"]);
    let bundle = |name: &str, skills: &[&str]| json!({ "name": name, "source": "./", "skills": skills });
    marketplace(
        &tree,
        json!([bundle("few", &["./skills/brew"]), bundle("all", &["./skills/brew", "./skills/steep"])]),
    );
    is_a_note(&tree, "shipped-twice");
}

#[test]
fn check_lists_one_finding_for_one_description_on_two_skills() {
    const TEXT: &str = "Repot a fern into fresh compost and water its roots.";
    let rules = |tree: &Tree| {
        let run = tree.run(&["check", "--json"]).exits(1);
        let all = ["duplicate-name", "description-overlap", "alike-descriptions"];
        Vec::from_iter(all.into_iter().filter(|rule| !run.findings(rule).is_empty()))
    };
    let tree = repository(&["skills/unrelated"]);
    skill(&tree, "skills/repot", "repot", TEXT);
    skill(&tree, "skills/replant", "replant", TEXT);
    assert_eq!(rules(&tree), ["description-overlap"]);
    only_defect(&tree, "alike-descriptions", &[]);
    assert_eq!(
        rules(tree.write(".skillvet.toml", "[severity]\ndescription-overlap = \"off\"")),
        ["alike-descriptions"]
    );

    skill(tree.write(".skillvet.toml", ""), "skills/replant", "repot", TEXT);
    assert_eq!(rules(&tree), ["duplicate-name"]);
}

#[test]
fn a_skill_in_two_warnings_does_not_bring_back_what_one_of_them_stands_for() {
    let tree = repository(&["skills/unrelated"]);
    skill(&tree, "skills/a", "a", "Repot a fern into fresh compost and water its roots.");
    skill(&tree, "skills/b", "b", "Repot a fern into fresh compost and water its roots.");
    skill(&tree, "skills/c", "c", "Water the roots once you repot a large fern in compost.");
    let run = tree.run(&["check", "--json"]).exits(1);
    assert_eq!((run.findings("description-overlap").len(), run.findings("alike-descriptions").len()), (2, 0));
}

#[test]
fn a_sentence_that_settles_two_rivals_settles_their_likeness_too() {
    const TEXT: &str = "Repot a fern into fresh compost, water its roots, trim dead fronds, mist the leaves, \
        then stand it in soft light away from cold draughts and hot radiators for two weeks.";
    let tree = repository(&["skills/unrelated"]);
    skill(&tree, "skills/replant", "replant", TEXT);
    skill(&tree, "skills/one", "one", &format!("{TEXT} Outdoors, be quick."));
    only_defect(&tree, "alike-descriptions", &[]);
    skill(&tree, "skills/one", "one", &format!("{TEXT} Outdoors, use replant."));
    tree.run(&["check"]).exits(0);
}
