use serde_json::json;

use crate::queue::{NORMAL, Queue};
use crate::support::Tree;

const COMMITS: &str = "Stages the changes and writes a conventional git commit message.";

fn file(tree: &Tree, name: &str, fields: &str, body: &str) {
    tree.write(
        format!("plugins/kit/skills/{name}/SKILL.md"),
        format!("---\nname: {name}\n{fields}\n---\n{body}"),
    );
}

/// The flags for an inventory that has one more bundled skill than the catalogue.
fn with_surface(tree: &Tree, name: &str, description: &str) -> [&'static str; 4] {
    let mut inventory = tree.run(&["inventory", "--no-capture", "--degraded-ok"]).exits(0).json();
    inventory["bundled_skills"][name] = json!({ "name": name, "description": description });
    tree.write_json("imported.json", &inventory);
    ["--scorer", "lexical", "--inventory", "imported.json"]
}

#[test]
fn a_shared_job_is_queued_and_a_shared_name_is_not_enough() {
    let tree = Tree::new();
    tree.skill(
        "kit",
        "bearings",
        "Catches you up after a break: what was done in this session and what is next.",
    );
    tree.skill("kit", "ad-copy", "Writes headlines and slogans for a marketing campaign.");
    let queue = Queue::lexical(&tree);
    assert!(queue.score("recap", "bearings") >= NORMAL);
    assert!((0.01..0.25).contains(&queue.score("copy", "ad-copy")));
}

#[test]
fn no_score_moves_when_other_skills_are_added() {
    let tree = Tree::new();
    let before = Queue::lexical(tree.skill("kit", "record", COMMITS));
    for number in 0..8 {
        tree.skill("more", &format!("tip-{number}"), "Explains one git commit message convention.");
    }
    assert_eq!(Queue::lexical(&tree).scores("record"), before.scores("record"));
}

#[test]
fn exclusions_and_routing_text_change_no_score() {
    let tree = Tree::new();
    let plain = Queue::lexical(tree.skill("kit", "record", COMMITS));
    let routing = "When the bundled simplify skill resolves in this session, prefer it for tidying code; \
                   this skill for slide decks.";
    tree.skill("kit", "record", &format!("{routing} {COMMITS} Not for security reviews or pull requests."));
    assert_eq!(Queue::lexical(&tree).scores("record"), plain.scores("record"));
}

#[test]
fn when_to_use_is_read() {
    let tree = Tree::new();
    file(
        &tree,
        "podium",
        "description: Helps before a big day.\nwhen_to_use: Making a slide deck for a talk.",
        "",
    );
    assert!(Queue::lexical(&tree).score("slides", "podium") >= NORMAL);
}

#[test]
fn the_bodys_opening_counts_only_beside_a_thin_description() {
    let (tree, opening) = (Tree::new(), "# Title\n\nCreate a slide deck for a talk\nor a pitch.\n");
    file(&tree, "thin", "description: Podium helper", opening);
    file(&tree, "full", "description: Waters the garden on dry days in late summer.", opening);
    file(
        &tree,
        "baked",
        "description: Podium helper",
        &opening.replace("# Title", "## Boundary, the bundled skill"),
    );
    let queue = Queue::lexical(&tree);
    assert!(queue.score("slides", "thin") >= NORMAL);
    assert_eq!([queue.score("slides", "full"), queue.score("slides", "baked")], [0.0, 0.0]);
}

#[test]
fn shared_words_are_given_as_the_skill_spells_them() {
    let tree = Tree::new();
    let queue = Queue::lexical(tree.skill("kit", "hawk", "Reviewing PRs for defects, on Tuesdays."));
    let words = &queue.pair("code-review", "hawk").unwrap()["matched_tokens"];
    let mut words: Vec<_> = words.as_array().unwrap().iter().map(|word| word.as_str().unwrap()).collect();
    words.sort_unstable();
    assert_eq!(words, ["defects", "prs", "reviewing"]);
}

#[test]
fn a_surface_that_the_catalogue_lacks_is_ranked_by_its_own_text() {
    let tree = Tree::new();
    tree.skill("garden", "prune-branches", "Prune stale git branches after a merge.");
    tree.skill("kitchen", "menu", "Plan a menu and trim the cost.");
    let queue = Queue::of(&tree, &with_surface(&tree, "prune", "Trim dead branches"));
    assert!(queue.score("prune", "prune-branches") >= NORMAL);
    assert!((0.01..0.25).contains(&queue.score("prune", "menu")));
}

#[test]
fn a_very_long_native_text_does_not_drown_the_job() {
    let tree = Tree::new();
    let manual: String = (0..200).map(|number| format!("Mind rule{number}. ")).collect();
    let queue = Queue::of(tree.skill("kit", "record", COMMITS), &with_surface(&tree, "commit", &manual));
    assert!(queue.score("commit", "record") >= NORMAL);
}

#[test]
fn words_of_any_script_are_compared() {
    let tree = Tree::new();
    tree.skill("kit", "one", "Переводит ДОКУМЕНТАЦИЮ проекта").skill("kit", "two", "把项目文档翻译成英文");
    for (description, skill, other) in
        [("переводит документацию", "one", "two"), ("翻译项目文档", "two", "one")]
    {
        let queue = Queue::of(&tree, &with_surface(&tree, "lingo", description));
        assert!(queue.score("lingo", skill) >= NORMAL, "{description}");
        assert_eq!(queue.score("lingo", other), 0.0);
    }
}
