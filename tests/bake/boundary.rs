//! The Boundary section and its reference file land with a ruling, and follow it.

use crate::garden::*;

#[test]
fn a_ruling_lands_with_its_section_and_reference_file() {
    let tree = garden();
    rule(&tree, "prune", "complementary", &[SPLIT, &["--writes"]].concat());
    let today = row(&tree)["observation"]["date"].as_str().unwrap().to_owned();
    let files =
        format!("{}\n{REFERENCE}:\n{}", tree.read(SKILL), tree.read(REFERENCE)).replace(&today, "DATE");
    insta::assert_snapshot!(files);
    passes_self_check(&tree);
}

#[test]
fn with_no_split_the_wording_comes_from_the_verdict() {
    let tree = garden();
    rule(&tree, "prune", "prefer-native", &[]);
    assert!(tree.read(SKILL).contains("prefer it for the work that both do"));
    assert!(tree.read(SKILL).contains("whether `prune` writes files is not recorded"));

    rule(&tree, "prune", "prefer-ours", &[]);
    let text = tree.read(SKILL);
    assert!(text.contains("this skill comes first") && !text.contains("prefer it"));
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
    assert!(tree.read(SKILL).contains("Never touch the roses.\n\n## Boundary, the bundled `prune` skill\n"));

    rule(&tree, "prune", "defer", &[]);
    assert_eq!(tree.read(SKILL), original);
}

#[test]
fn a_section_that_someone_wrote_for_this_surface_is_adopted_and_never_removed() {
    let tree = garden();
    let original = format!("{HEDGE}\n## Boundary with `/prune`\n\nLeave single branches to it.\n");
    tree.write(SKILL, &original);
    rule(&tree, "prune", "complementary", SPLIT);
    assert_eq!(tree.read(SKILL), original);
    passes_self_check(&tree);

    rule(&tree, "prune", "defer", &["--overwrite"]);
    assert_eq!(tree.read(SKILL), original);
}

#[test]
fn an_edited_section_is_replaced_only_when_asked() {
    let tree = garden();
    rule(&tree, "prune", "complementary", SPLIT);
    edit(&tree, SKILL, "They look alike", "Mind the thorns. They look alike");
    let before = tree.files();

    try_rule(&tree, "prune", "garden:hedge", "prefer-native", SPLIT)
        .exits(1)
        .says("SKILL.md:10")
        .says("--overwrite");
    assert_eq!(tree.files(), before);
    rule(&tree, "prune", "prefer-native", &[SPLIT, &["--overwrite"]].concat());
    assert!(!tree.read(SKILL).contains("thorns"));
}

#[test]
fn a_file_that_has_the_reference_files_name_is_left_alone() {
    let tree = garden();
    tree.write(REFERENCE, "My own notes.\n");
    rule(&tree, "prune", "complementary", &[]);
    assert!(tree.read(SKILL).contains("(references/native-prune-2.md)"));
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
    assert!(tree.path(copy).with_file_name("references/native-prune.md").exists());
}
