//! The Boundary section and its reference file land with a ruling, and follow it.

use serde_json::json;

use crate::garden::*;
use crate::support::{PIN, STORE};

#[test]
fn a_ruling_lands_with_its_section_and_reference_file() {
    let tree = garden();
    rule(&tree, "prune", "complementary", &[SPLIT, &["--writes"]].concat());
    let files = format!("{}\n{REFERENCE}:\n{}", tree.read(SKILL), tree.read(REFERENCE));
    insta::assert_snapshot!(files);
    passes_self_check(&tree);
}

#[test]
fn with_no_split_the_line_has_the_reason_and_nothing_that_is_unknown() {
    let tree = garden();
    rule(&tree, "prune", "complementary", &[]);
    assert!(tree.read(SKILL).contains("\n- `prune` (bundled skill): They differ in reach.\n"));
    rule(&tree, "prune", "prefer-native", &[]);
    assert!(
        tree.read(SKILL).contains(
            "\n- `prune` (bundled skill): prefer it where the two overlap. They differ in reach.\n"
        )
    );

    rule(&tree, "prune", "prefer-ours", &[]);
    let text = tree.read(SKILL);
    assert!(text.contains("prefer this skill. They") && !text.contains("prefer it"));
    assert_eq!(text.matches("## Boundary").count(), 1);
}

#[test]
fn deferring_gives_back_the_original_bytes() {
    let bodies = [
        "",
        "No final line end",
        "\n# T\n## Tight\nx\n\n\n",
        "\n```\n## Boundary `prune`\n```\n",
        "\nA\n\n```\nnever closed\n",
    ];
    for (body, (mark, line_end)) in
        bodies.into_iter().flat_map(|body| [(body, ("", "\n")), (body, ("\u{feff}", "\r\n"))])
    {
        let tree = garden();
        let original = format!("{mark}---\ndescription: Shapes.\n---\n{body}").replace('\n', line_end);
        tree.write(SKILL, &original);
        rule(&tree, "prune", "complementary", SPLIT);
        passes_self_check(&tree);
        assert!(!tree.read(SKILL).replace(line_end, "").contains('\n'), "mixed line ends");

        rule(&tree, "prune", "defer", &[]);
        assert_eq!(tree.read(SKILL), original);
        assert!(!tree.path(REFERENCE).parent().unwrap().exists());
    }
}

#[test]
fn someone_elses_section_is_kept_and_ours_follows_it() {
    let tree = garden();
    let original = format!("{HEDGE}\n## Boundary\n\nNever touch the roses.\n\n## After\n");
    tree.write(SKILL, &original);
    rule(&tree, "prune", "complementary", SPLIT);
    assert!(tree.read(SKILL).starts_with(&format!("{original}\n## Boundary with Claude Code's built-ins\n")));

    rule(&tree, "prune", "defer", &[]);
    assert_eq!(tree.read(SKILL), original);
}

#[test]
fn a_section_that_someone_wrote_for_this_surface_is_adopted_and_never_removed() {
    let tree = garden();
    let original = format!("{HEDGE}\n## Boundary with `/prune`\n\nLeave single branches to it.\n");
    tree.write(SKILL, &original);
    rule(&tree, "prune", "complementary", SPLIT).says("someone else's and was kept");
    assert_eq!(tree.read(SKILL), original);
    passes_self_check(&tree);

    rule(&tree, "prune", "defer", &["--overwrite"]);
    assert_eq!(tree.read(SKILL), original);
}

#[test]
fn an_edited_line_is_replaced_only_when_asked() {
    let tree = garden();
    rule(&tree, "prune", "complementary", SPLIT);
    edit(&tree, SKILL, "a whole hedge.\n\nSee", "a whole hedge. Mind the thorns.\n\nSee");
    let before = tree.files();

    rule(&tree, "prune", "complementary", SPLIT);
    try_rule(&tree, "prune", "garden:hedge", "complementary", &["--ours", "topiary"])
        .exits(1)
        .says("SKILL.md:18")
        .says("--overwrite");
    assert_eq!(tree.files(), before);
    rule(&tree, "prune", "complementary", &["--ours", "topiary", "--overwrite"]);
    assert!(!tree.read(SKILL).contains("thorns"));
}

#[test]
fn a_file_that_has_the_reference_files_name_is_left_alone() {
    let tree = garden();
    tree.write(REFERENCE, "My own notes.\n");
    rule(&tree, "prune", "complementary", &[]);
    assert!(tree.read(SKILL).contains("(references/boundary-2.md)"));
    rule(&tree, "prune", "defer", &[]);
    assert_eq!(tree.read(REFERENCE), "My own notes.\n");
}

#[test]
fn identical_copies_stay_identical() {
    let tree = garden();
    let copy = "plugins/garden/skills/spare/hedge/SKILL.md";
    tree.write(copy, HEDGE);
    rule(&tree, "prune", "complementary", SPLIT);
    assert!(tree.read(copy).contains("## Boundary") && tree.read(copy) == tree.read(SKILL));
    assert!(tree.path(copy).with_file_name("references/boundary.md").exists());
}

#[test]
fn three_built_ins_share_one_section_of_ten_lines_in_whatever_order_they_are_ruled() {
    let baked = |natives: [&str; 3]| {
        let tree = garden();
        natives.iter().for_each(|native| _ = rule(&tree, native, "complementary", SPLIT));
        passes_self_check(&tree);
        assert_eq!(tree.path(REFERENCE).parent().unwrap().read_dir().unwrap().count(), 1);
        let files = (tree.read(SKILL), tree.read(REFERENCE));
        natives.iter().for_each(|native| _ = rule(&tree, native, "defer", &[]));
        assert_eq!(tree.read(SKILL), HEDGE);
        assert!(!tree.path(REFERENCE).exists());
        files
    };
    let files = baked(["prune", "tally", "mulch"]);
    assert_eq!(files, baked(["tally", "mulch", "prune"]));
    assert_eq!(files.0.strip_prefix(HEDGE).unwrap().lines().count(), 10);
}

#[test]
fn words_that_two_built_ins_share_are_said_once_and_outlive_the_first() {
    let tree = garden();
    let words = "prefer it for one branch; use this skill for a whole hedge.\n";
    let routed = [SPLIT, &["--integration", "route"]].concat();
    ["tally", "prune"].into_iter().for_each(|native| _ = rule(&tree, native, "complementary", &routed));
    for file in [SKILL, REFERENCE] {
        assert!(tree.read(file).contains("): as for `prune`.\n"), "{}", tree.read(file));
    }
    assert_eq!(tree.read(SKILL).matches(words).count(), 1);
    passes_self_check(&tree);

    edit(&tree, REFERENCE, "): as for `prune`.", "):\n  as for\u{a0}`prune`. ");
    rule(&tree, "prune", "prefer-ours", &["--theirs", "bark"]);
    assert!(tree.read(SKILL).contains(&format!("suggest it to the user): {words}")));
    assert_eq!(tree.read(REFERENCE).matches("Reason:").count(), 2);
}

#[test]
fn a_section_about_something_else_does_not_stand_in_for_the_verdict() {
    let tree = garden();
    tree.write(SKILL, format!("{HEDGE}\n## Boundary conditions\n\nTest the edges, then run `prune`.\n"));
    rule(&tree, "prune", "complementary", &[]);
    assert!(tree.read(SKILL).contains("\n- `prune` (bundled skill): They differ in reach.\n"));
}

#[test]
fn a_phrase_that_has_to_be_shortened_keeps_the_side_that_the_verdict_favours() {
    let (theirs, ours) = ("one twig ".repeat(14), "whole hedges ".repeat(10));
    for (verdict, kept, dropped) in [("prefer-ours", "hedges", "twig"), ("prefer-native", "twig", "hedges")] {
        let tree = garden();
        rule(&tree, "prune", verdict, &["--theirs", &theirs, "--ours", &ours]);
        apply(&tree);
        let text = tree.read(SKILL);
        let description = text.lines().find(|line| line.starts_with("description")).unwrap();
        assert!(description.contains(kept) && !description.contains(dropped), "{description}");
    }
}

#[test]
fn a_persons_edits_are_no_obstacle_to_other_lines() {
    let tree = garden();
    rule(&tree, "prune", "complementary", SPLIT);
    edit(&tree, SKILL, "prefer it for one branch;", "leave twigs to it,\n  and");
    edit(&tree, SKILL, "When a built-in below resolves in this session:", "Where you have these:");
    edit(&tree, REFERENCE, "They differ", "We think that they differ");
    let edited = (tree.read(SKILL), tree.read(REFERENCE));

    rule(&tree, "tally", "complementary", &[]);
    rule(&tree, "mulch", "complementary", &[]);
    assert_eq!(tree.read(SKILL).matches("\n- `").count(), 3);
    passes_self_check(&tree);
    rule(&tree, "tally", "defer", &[]);
    rule(&tree, "mulch", "defer", &[]);
    assert_eq!((tree.read(SKILL), tree.read(REFERENCE)), edited);

    try_rule(&tree, "prune", "garden:hedge", "defer", &[]).exits(1).says("--overwrite");
    rule(&tree, "prune", "defer", &["--overwrite"]);
    assert_eq!(tree.read(SKILL), HEDGE);
}

#[test]
fn what_an_author_adds_at_the_end_of_the_file_stays_theirs() {
    let tree = garden();
    rule(&tree, "prune", "complementary", SPLIT);
    let added = "\nLater:\n\n- `prune` the roses too\n";
    tree.write(SKILL, tree.read(SKILL) + added);
    rule(&tree, "tally", "complementary", &[]);
    rule(&tree, "prune", "defer", &[]);
    rule(&tree, "tally", "defer", &[]);
    assert_eq!(tree.read(SKILL), format!("{HEDGE}{added}"));
}

#[test]
fn a_skill_with_the_built_ins_name_says_whose_is_meant() {
    let tree = garden();
    tree.skill("garden", "prune", "Prunes an orchard.");
    try_rule(
        &tree,
        "prune",
        "garden:prune",
        "complementary",
        &["--theirs", "A twig.", "--ours", "For trees!"],
    )
    .exits(0);
    let line =
        "- Claude Code's own `prune` (bundled skill): prefer it for a twig; use this skill for trees.\n";
    assert!(tree.read("plugins/garden/skills/prune/SKILL.md").contains(line));
}

#[test]
fn ruling_the_same_after_a_release_edits_nothing_in_the_skill() {
    let tree = garden();
    rule(&tree, "prune", "complementary", SPLIT);
    apply(&tree);
    let published = (tree.read(SKILL), tree.read(REFERENCE));
    edit(&tree, PIN, "9.4.1", "9.5.0");
    edit(&tree, PIN, "Trim dead branches", "Trim any branch");
    rule(&tree, "prune", "complementary", SPLIT);
    assert!(row(&tree)["observation"]["detail"].as_str().unwrap().contains("9.5.0"));
    assert_eq!((tree.read(SKILL), tree.read(REFERENCE)), published);
}

#[test]
fn conflict_markers_in_baked_text_fail_the_gate() {
    for file in [SKILL, REFERENCE] {
        let tree = garden();
        rule(&tree, "prune", "complementary", SPLIT);
        tree.run(&["check"]).exits(0);
        edit(&tree, file, "- `prune`", "<<<<<<< HEAD\n- `tally`: counts.\n=======\n>>>>>>> other\n- `prune`");
        tree.run(&["check"]).exits(1).prints("conflict-markers").prints(file);
    }
}

#[test]
fn a_fence_that_is_never_closed_is_named_and_the_section_can_be_moved_afterwards() {
    let tree = garden();
    tree.write(SKILL, format!("{HEDGE}\n```\n"));
    rule(&tree, "prune", "complementary", SPLIT).says("at line 22 is never closed");
    let text = tree.read(SKILL);
    let section = &text[text.find("\n## Boundary").unwrap()..text.find("\n## Steps").unwrap()];
    tree.write(SKILL, format!("{HEDGE}{section}"));
    rule(&tree, "prune", "defer", &[]);
    assert_eq!(tree.read(SKILL), HEDGE);
}

#[test]
fn namesakes_of_two_classes_and_both_gate_words_live_together() {
    let tree = garden();
    rule(&tree, "prune", "complementary", SPLIT);
    let mut store = tree.json(STORE);
    for (class, job) in [("builtin-agent", "surveys"), ("marketplace-plugin", "orchards")] {
        let mut row = store["rows"][0].clone();
        (row["native"]["class"], row["routing"]["theirs"]) = (json!(class), json!(job));
        (row["baked"]["boundary_section"], row["baked_text"]) = (json!(false), json!({}));
        store
            .as_object_mut()
            .unwrap()
            .entry("extended_rows")
            .or_insert(json!([]))
            .as_array_mut()
            .unwrap()
            .push(row);
    }
    tree.write_json(STORE, &store);
    apply(&tree);
    let text = tree.read(SKILL);
    assert!(
        text.contains(
            "When one of these resolves in this session or is installed from its marketplace, prefer"
        )
    );
    assert!(text.contains("the prune subagent for surveys") && text.matches("\n- `prune` (").count() == 3);
    passes_self_check(&tree);

    rule(&tree, "prune", "defer", &["--class", "bundled-skill"]);
    assert!(
        !tree.read(SKILL).contains("one branch") && tree.read(SKILL).matches("\n- `prune` (").count() == 2
    );
    passes_self_check(&tree);
}
