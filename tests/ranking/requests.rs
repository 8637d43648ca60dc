//! One request against components and built-ins.

use crate::support::Tree;

/// The name of each contender, and its matching words.
pub fn contenders(tree: &Tree, request: &str, extra: &[&str]) -> Vec<(String, Vec<String>)> {
    let args = ["why", request, "--repo", ".", "--no-capture", "--json"];
    let found = tree.run(&[&args, extra].concat()).exits(0).json();
    let found = found["contenders"].as_array().unwrap().iter();
    found.map(|one| serde_json::from_value(serde_json::json!([one["name"], one["words"]])).unwrap()).collect()
}

fn names(tree: &Tree, request: &str) -> Vec<String> {
    contenders(tree, request, &[]).into_iter().map(|(name, _)| name).collect()
}

fn tree() -> Tree {
    let tree = Tree::new();
    tree.skill("kit", "code-reviewer", "Reads a patch line by line and points out bugs.")
        .skill("kit", "tuner", "Profiles a service to improve its performance and latency.")
        .skill("kit", "lanterns", "Polishes brass Lanterns and trims their wicks.")
        .skill("kit", "fanyi", "把产品文档翻译成英文");
    tree
}

#[test]
fn a_component_stands_beside_the_built_in_for_its_job() {
    let found = names(&tree(), "review my changes");
    assert_eq!(found[0], "code-review");
    assert!(found[..4].contains(&"kit:code-reviewer".into()), "{found:?}");
    assert!(found.iter().filter(|name| !name.starts_with("kit:")).count() <= 5, "{found:?}");
}

#[test]
fn words_are_given_as_the_description_spells_them() {
    let tree = tree();
    assert_eq!(contenders(&tree, "lantern", &[]), [("kit:lanterns".into(), vec!["lanterns".into()])]);
    assert_eq!(contenders(&tree, "帮我翻译成英文", &[]), [("kit:fanyi".into(), vec!["翻译成英文".into()])]);
}

#[test]
fn a_related_word_or_a_typo_finds_a_component() {
    let tree = tree();
    assert_eq!(names(&tree, "where is the bottleneck")[0], "kit:tuner");
    assert_eq!(names(&tree, "lanterms")[0], "kit:lanterns");
}

#[test]
fn an_unrelated_or_wordless_request_has_no_contenders() {
    let tree = tree();
    for request in ["poach two eggs for breakfast", "what is it?", "???"] {
        assert_eq!(names(&tree, request), [""; 0], "{request}");
    }
}

#[test]
fn plumbing_contends_only_when_it_is_asked_for() {
    let tree = tree();
    assert!(names(&tree, "switch the theme").contains(&"theme".into()));
    assert!(names(&tree, "log out").contains(&"logout".into()));
    assert!(!names(&tree, "our login page has a race condition under load").contains(&"login".into()));
}

#[test]
fn a_pasted_page_does_not_hide_what_is_asked_before_or_after_it() {
    let tree = tree();
    let page = "The service was profiled, and its latency is in the patch below. Überall.\n".repeat(200);
    for request in
        [format!("polish these lanterns:\n{page}--"), format!("Notes\n{page}polish these lanterns")]
    {
        assert_eq!(names(&tree, &request)[0], "kit:lanterns");
    }
}

#[test]
fn many_equal_fits_give_the_first_twenty() {
    let tree = Tree::new();
    let all = Vec::from_iter((10..50).map(|number| format!("copy-{number}")));
    for name in &all {
        tree.skill("kit", name, "Polishes brass lanterns.");
    }
    let first = Vec::from_iter(all[..20].iter().map(|name| format!("kit:{name}")));
    assert_eq!(names(&tree, "polish the lanterns"), first);
}

#[test]
fn a_near_spelling_is_found_whichever_form_of_the_word_is_read_first() {
    for (first, second) in [("polishing", "polish"), ("polish", "polishing")] {
        let tree = Tree::new();
        tree.skill("kit", "aaa", &format!("For {first} brass.")).skill(
            "kit",
            "zzz",
            &format!("For {second} brass."),
        );
        assert_eq!(names(&tree, "pollishing")[..2], ["kit:aaa", "kit:zzz"]);
    }
}
