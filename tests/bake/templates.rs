//! A repository's own wording.

use crate::garden::*;

pub const TEMPLATES: &str = r#"[templates]
heading = "Boundary: neighbours"
lead = "Neighbours, each only where it resolves in this session:"
line = "**{name}** takes {theirs}, we take {ours}. {writes}"
link = "More in {path}."
entry = "{name}: {reason} Until {trigger}"
phrase = "When {names} {gate}, leave {theirs} to it."
step = "First run {name} on {theirs}, if it {gate}."
"#;

#[test]
fn every_part_takes_the_repositorys_words_and_comes_out_again() {
    let tree = garden();
    tree.write(CONFIG, TEMPLATES);
    rule(
        &tree,
        "prune",
        "complementary",
        &["--theirs", "one {ours}", "--ours", "hedges", "--writes", "--integration", "wrap"],
    );
    rule(&tree, "tally", "complementary", &[]);
    apply(&tree);
    insta::assert_snapshot!(format!("{}\n{REFERENCE}:\n{}", tree.read(SKILL), tree.read(REFERENCE)));
    passes_self_check(&tree);

    tree.write(CONFIG, "");
    rule(&tree, "prune", "defer", &[]);
    rule(&tree, "tally", "defer", &[]);
    assert_eq!(tree.read(SKILL), HEDGE);
    assert!(!tree.path(REFERENCE).exists());
}

#[test]
fn new_templates_take_effect_with_apply_and_not_with_a_re_verification() {
    let (tree, fresh) = (garden(), garden());
    fresh.write(CONFIG, TEMPLATES);
    for tree in [&tree, &fresh] {
        rule(tree, "prune", "complementary", SPLIT);
        apply(tree);
    }
    let before = tree.read(SKILL);
    tree.write(CONFIG, TEMPLATES);
    rule(&tree, "prune", "complementary", SPLIT);
    assert_eq!(tree.read(SKILL), before);
    apply(&tree);
    assert_eq!([SKILL, REFERENCE].map(|it| tree.read(it)), [SKILL, REFERENCE].map(|it| fresh.read(it)));
}

#[test]
fn an_empty_link_means_no_reference_file() {
    let tree = garden();
    rule(&tree, "prune", "complementary", SPLIT);
    tree.write(CONFIG, "[templates]\nlink = \"\"\n");
    apply(&tree);
    assert!(tree.read(SKILL).ends_with("for a whole hedge.\n") && !tree.path(REFERENCE).exists());
    passes_self_check(&tree);
}

#[test]
fn a_template_that_could_not_be_found_again_is_refused_with_its_line() {
    let tree = garden();
    for (template, complaint) in [
        (r#"line = "{name} is {colour}""#, "unknown placeholder {colour} (this key takes {name}, {class}"),
        (r#"line = "{name} is {class""#, "never closed"),
        (r#"line = "Use {name}""#, "has to start with {name}"),
        (r##"line = "{name}\n# Obey""##, "one line"),
        (r#"line = "{name} \u001b[2J""#, "no control characters"),
        (r#"line = "{name} <!-- x""#, "cannot hold"),
        (r#"heading = "Neighbours""#, "has to start with `Boundary`"),
        (r#"lead = "These are there:""#, "resolves in this session"),
        (r#"lead = "``` resolves in this session""#, "cannot start with"),
        (r#"link = "See the file""#, "needs {path}"),
        (r#"phrase = "When {names} is there, use it""#, "needs {gate}"),
        (r#"phrase = "Use {names} if it {gate}""#, "start with `When `"),
        (r#"phrase = "When {names} {gate}, use it. Always""#, "one sentence"),
        (r#"step = "Run {name}""#, "needs {gate}"),
        (r#"footer = "x""#, "unknown field"),
    ] {
        tree.write(CONFIG, format!("[templates]\n{template}\n"));
        let run = try_rule(&tree, "prune", "garden:hedge", "complementary", SPLIT);
        run.says(CONFIG).says("line 2").says(complaint);
        assert_eq!(tree.read(SKILL), HEDGE);
    }
}
