//! `apply`: what it writes, what it refuses, and how its text follows the ruling.

use serde_json::json;

use crate::garden::*;
use crate::support::{STORE, Tree, VIEW};

#[test]
fn the_phrase_ends_the_description_and_a_second_run_changes_nothing() {
    let tree = garden();
    rule(&tree, "prune", "complementary", SPLIT);
    apply(&tree).prints("baked prune -> garden:hedge").prints("the self-check passes").says("--bump");
    assert!(
        tree.read(SKILL)
            .starts_with(&format!("---\nname: hedge\ndescription: Shapes a whole hedge. {PHRASE}\n---\n"))
    );
    assert!(tree.read(VIEW).contains("description phrase yes"));
    passes_self_check(&tree);

    let before = tree.files();
    apply(&tree).prints("nothing to change");
    assert_eq!(tree.files(), before);
}

#[test]
fn nothing_is_written_without_consent() {
    let tree = garden();
    rule(&tree, "prune", "complementary", SPLIT);
    let before = tree.files();
    tree.run(&["apply", "garden", "--dry-run", "--yes"])
        .exits(0)
        .prints(&format!("+description: Shapes a whole hedge. {PHRASE}"));
    tree.run(&["apply", "garden"]).exits(2).says("--yes");
    assert_eq!(tree.files(), before);
}

#[test]
fn wrap_adds_the_native_step_and_suggest_the_sentence() {
    let tree = garden();
    rule(&tree, "prune", "complementary", &[SPLIT, &["--integration", "wrap", "--writes"]].concat());
    rule(&tree, "mulch", "complementary", &["--theirs", "the beds below"]);
    apply(&tree);
    insta::assert_snapshot!(tree.read(SKILL));
    let user_only = json!({ "description_phrase": false, "boundary_section": true, "native_step": false, "suggest_sentence": true });
    assert_eq!(row(&tree)["baked"], user_only);
    passes_self_check(&tree);

    rule(&tree, "prune", "defer", &[]);
    rule(&tree, "mulch", "defer", &[]);
    assert_eq!(tree.read(SKILL), HEDGE);
}

#[test]
fn every_scalar_style_comes_back_byte_for_byte() {
    let split =
        ["--theirs", "it's \"one\": branch #1 --- e.g. a twig", "--ours", "hedges.", "--integration", "wrap"];
    for frontmatter in [
        "description: Plain text # why\nargument-hint: [file]\n",
        "description: Use when: it is not YAML\nargument-hint: [a] [b]\n",
        "argument-hint: <file>\ndescription: 'It''s quoted'\n",
        "description: >-\n    Folded\n    twice\nargument-hint:\n",
        "description:\n  \"On its own\n  two lines\"\n",
    ] {
        let tree = garden();
        let original = format!("\u{feff}---\n{frontmatter}---\nBody\n").replace('\n', "\r\n");
        tree.write(SKILL, &original);
        rule(&tree, "prune", "complementary", &split);
        apply(&tree).prints("description phrase, Boundary section, Native step");
        passes_self_check(&tree);
        rule(&tree, "prune", "defer", &[]);
        assert_eq!(tree.read(SKILL), original);
    }
}

#[test]
fn a_changed_ruling_rewrites_what_was_baked() {
    let tree = garden();
    rule(&tree, "prune", "complementary", &[SPLIT, &["--integration", "wrap"]].concat());
    apply(&tree);
    rule(
        &tree,
        "prune",
        "prefer-native",
        &["--theirs", "any branch", "--ours", "topiary", "--integration", "route"],
    );
    let text = tree.read(SKILL);
    assert!(text.contains("prefer it for any branch; this skill for topiary.\n---"));
    assert!(!text.contains("one branch") && !text.contains("Native step"));
    passes_self_check(&tree);
}

#[test]
fn a_persons_edit_stands_until_the_ruling_changes() {
    let tree = garden();
    rule(&tree, "prune", "complementary", SPLIT);
    apply(&tree);
    edit(&tree, SKILL, "prefer it for one branch; this", "prefer it for a twig; this");
    apply(&tree).prints("nothing to change");

    let change = ["apply", "garden", "--yes", "--ours", "topiary"];
    tree.run(&change).exits(1).says("the description phrase for `prune`").says("--overwrite");
    tree.run(&[&change[..], &["--overwrite"]].concat()).exits(0);
    assert!(tree.read(SKILL).contains("one branch; this skill for topiary.\n---"));
}

#[test]
fn a_missing_split_is_skipped_until_it_is_given() {
    let tree = garden();
    rule(&tree, "prune", "complementary", &[]);
    let before = tree.files();
    apply(&tree)
        .prints("skipped prune -> garden:hedge: it has no routing split")
        .prints("with --theirs and --ours");
    assert_eq!(tree.files(), before);

    rule(&tree, "tally", "complementary", &[]);
    let with_split = [&["apply", "garden", "--yes"], SPLIT].concat();
    tree.run(&with_split).exits(2).says("--native");
    tree.run(&[&with_split[..], &["--native", "prune"]].concat()).exits(0);
    assert!(tree.read(SKILL).contains(PHRASE));
    assert_eq!(row(&tree)["routing"], json!({ "theirs": "one branch", "ours": "a whole hedge" }));
}

#[test]
fn each_skipped_row_names_its_precondition() {
    let tree = garden();
    tree.write("plugins/garden/agents/helper.md", "---\nname: helper\ndescription: Helps.\n---\n");
    tree.skill("garden", "long", &"x".repeat(1500))
        .skill("garden", "later", "Later.")
        .skill("garden", "unruled", "None.");
    try_rule(&tree, "prune", "garden:helper", "complementary", SPLIT).exits(0);
    try_rule(&tree, "prune", "garden:long", "complementary", SPLIT).exits(0);
    try_rule(&tree, "prune", "garden:later", "defer", SPLIT).exits(0);
    try_rule(&tree, "hosted", "garden:hedge", "defer", &["--class", "session-skill"]).exits(0);
    let before = tree.files();

    apply(&tree)
        .prints("garden:helper (agent): nothing is written into an agent")
        .prints(
            "garden:long: even the shortest phrase would make the description 1590 characters, over the limit of 1024",
        )
        .prints("garden:later: its verdict is `defer`")
        .prints("garden:hedge: the built-in was not seen in a build")
        .prints("skipped 1 skill of garden with no verdict");
    tree.run(&["apply", "garden", "--yes", "--native", "prune", "--component", "unruled"])
        .exits(0)
        .prints("no verdict on this pair");
    assert_eq!(tree.files(), before);
}

#[test]
fn no_store_and_no_plugin_are_refused() {
    let bare = Tree::new();
    bare.write(SKILL, HEDGE).run(&["apply", "garden", "--yes"]).exits(1).says("there is no store");
    assert!(!bare.path(STORE).exists());
    garden().run(&["apply", "gard", "--yes"]).exits(1).says("did you mean garden?");
}

#[test]
fn only_the_named_plugin_is_touched() {
    let tree = garden();
    tree.skill("kitchen", "menu", "Plans a menu.");
    try_rule(&tree, "prune", "kitchen:menu", "complementary", SPLIT).exits(0);
    rule(&tree, "prune", "complementary", SPLIT);
    let before = tree.read("plugins/kitchen/skills/menu/SKILL.md");
    apply(&tree);
    assert_eq!(tree.read("plugins/kitchen/skills/menu/SKILL.md"), before);
}

#[test]
fn a_phrase_that_someone_else_baked_is_kept_and_needs_no_split() {
    let tree = garden();
    rule(&tree, "prune", "complementary", &[]);
    edit(
        &tree,
        SKILL,
        "Shapes a whole hedge.",
        "Shapes. When the bundled `prune` skill resolves in this session, use it on twigs.",
    );
    edit(&tree, STORE, "\"description_phrase\": false", "\"description_phrase\": true");
    let text = tree.read(SKILL);
    assert!(!apply(&tree).stdout.contains("skipped"));
    assert_eq!(tree.read(SKILL), text);

    try_rule(&tree, "prune", "garden:hedge", "defer", &[]).exits(1).says("--overwrite");
    rule(&tree, "prune", "defer", &["--overwrite"]);
    assert!(tree.read(SKILL).contains("description: Shapes.\n"));
}

#[test]
fn a_claimed_phrase_that_names_no_surface_keeps_its_flag() {
    let tree = garden();
    rule(&tree, "prune", "complementary", &[]);
    edit(&tree, SKILL, "Shapes a whole hedge.", "Shapes, unless a built-in one resolves in this session.");
    edit(&tree, STORE, "\"description_phrase\": false", "\"description_phrase\": true");
    rule(&tree, "prune", "prefer-ours", &[]);
    assert_eq!(row(&tree)["baked"]["description_phrase"], true);
}

#[test]
fn the_budget_caveat_follows_the_listing_of_its_own_plugin() {
    let tree = garden();
    rule(&tree, "prune", "complementary", SPLIT);
    apply(&tree);
    assert_eq!(row(&tree)["budget_caveat"], false);

    let stale_with_more_in = |plugin| {
        (0..27).for_each(|n| _ = tree.skill(plugin, &format!("s{n}"), &"x".repeat(900)));
        tree.run(&["budget", "--json"]).findings("stale-budget-caveat").len()
    };
    assert_eq!(stale_with_more_in("other"), 0);
    apply(&tree);
    assert_eq!(row(&tree)["budget_caveat"], false);
    assert_eq!(stale_with_more_in("garden"), 1);
    apply(&tree);
    assert_eq!(row(&tree)["budget_caveat"], true);
    rule(&tree, "prune", "defer", &[]);
    assert_eq!(row(&tree)["budget_caveat"], false);
}

#[cfg(unix)]
#[test]
fn a_linked_skill_is_baked_where_it_lies() {
    let tree = garden();
    std::fs::remove_dir_all(tree.path("plugins/garden/skills/hedge")).unwrap();
    tree.write("skills/hedge/SKILL.md", HEDGE);
    for plugin in ["garden", "park"] {
        tree.link(format!("plugins/{plugin}/skills/hedge"), "../../../skills/hedge");
    }
    rule(&tree, "prune", "complementary", SPLIT);
    apply(&tree).prints("baked prune -> garden:hedge");
    assert!(tree.read("skills/hedge/SKILL.md").contains(PHRASE));
    assert!(tree.path("plugins/garden/skills/hedge").is_symlink());
    passes_self_check(&tree);
    let check = tree.run(&["self-check", "--json"]);
    assert!(!check.stdout.contains("orphan"), "the row speaks for the file under all its ids: {check}");
}

fn description(tree: &Tree) -> String {
    tree.read(SKILL).lines().find_map(|line| line.strip_prefix("description: ")).unwrap().to_owned()
}

#[test]
fn one_phrase_names_every_built_in_and_loses_each_with_its_verdict() {
    let tree = garden();
    rule(&tree, "prune", "complementary", SPLIT);
    rule(&tree, "tally", "complementary", &["--theirs", "Counting.", "--ours", "a whole hedge"]);
    apply(&tree);
    assert_eq!(
        description(&tree),
        "Shapes a whole hedge. When one of these resolves in this session, prefer /prune for one branch and \
         /tally for counting; this skill for a whole hedge."
    );
    passes_self_check(&tree);
    rule(&tree, "tally", "defer", &[]);
    assert_eq!(description(&tree), format!("Shapes a whole hedge. {PHRASE}"));
    passes_self_check(&tree);
}

#[test]
fn the_phrase_joins_however_the_description_ends() {
    let open = format!(". {}", PHRASE.trim_end_matches('.'));
    let closed = format!(" {PHRASE}");
    for (own, added) in [
        ("Hedge helper", &open),
        ("Shapes. (garden)", &open),
        ("When asked \"why?\"", &closed),
        ("Shape it!", &closed),
    ] {
        let tree = garden();
        edit(&tree, SKILL, "Shapes a whole hedge.", own);
        rule(&tree, "prune", "complementary", SPLIT);
        apply(&tree);
        assert_eq!(description(&tree), format!("{own}{added}"));
        tree.run(&["check"]).exits(0);
        rule(&tree, "prune", "defer", &[]);
        assert_eq!(description(&tree), own);
    }
}

#[test]
fn the_phrase_shrinks_to_names_and_never_passes_1024_characters() {
    const NAMES: &str =
        " When the bundled prune skill resolves in this session, see this skill's Boundary section.";
    let long_split = ["--theirs", "twigs", "--ours", &"hedges and ".repeat(30)];
    for (room, split, added) in [
        (900, &long_split[..], NAMES),
        (NAMES.len(), &["--theirs", "one branch of any tree at all", "--ours", "a hedge of any size"], NAMES),
        (40, SPLIT, ""),
    ] {
        let (tree, own) = (garden(), format!("{}.", "x".repeat(1023 - room)));
        edit(&tree, SKILL, "Shapes a whole hedge.", &own);
        rule(&tree, "prune", "complementary", split);
        let run = apply(&tree);
        assert_eq!(description(&tree), own + added);
        assert_eq!(run.stdout.contains("over the limit of 1024"), added.is_empty());
        passes_self_check(&tree);
    }
}

#[test]
fn the_short_forms_of_repo_still_work() {
    let tree = garden();
    for flag in ["--r", "--re", "--rep"] {
        tree.run(&["apply", "garden", flag, "."]).exits(0).prints("nothing to change");
    }
}
