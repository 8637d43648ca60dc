use crate::fixture::{Fixture, evidence, pairs};
use crate::support::Tree;

fn print(tree: &Tree, format: &str) -> String {
    tree.run(&["synergy", "--repo", ".", "--scorer", "lexical", "--format", format]).exits(0).stdout
}

#[test]
fn every_format_has_the_pair() {
    let tree = Tree::new();
    tree.caller_and_callee();
    for (format, expected) in [
        ("text", "1  tea:brew → cups:pour  ★★★\n"),
        ("text", "plugins/tea/skills/brew/SKILL.md:5 \"Then invoke `cups:pour`.\" (call)"),
        ("text", "Read 2 skills, 0 agents and 0 commands in 2 plugins. Scorer: lexical."),
        ("markdown", "| 1 | `tea:brew` ↔ `cups:pour` | ★★★ | brew calls pour |"),
        ("mermaid", "    n1[\"tea:brew\"]\n  end\n  n1 -->|\"★★★\"| n0\n"),
        ("sarif", "\"ruleId\": \"synergy-pair\""),
        ("github", "::notice file=plugins/tea/skills/brew/SKILL.md,line=5,"),
    ] {
        let printed = print(&tree, format);
        assert!(printed.contains(expected), "{printed}");
    }
}

#[test]
fn text_from_a_component_stays_text() {
    let tree = Tree::new();
    tree.caller_and_callee().put("tea:brew", "Steep.", "Invoke `cups:pour` \u{1b}[2J | <img src=x> [a](b)");
    assert!(!print(&tree, "text").contains('\u{1b}'));
    assert!(print(&tree, "markdown").contains(r"\| \<img src=x\> \[a\](b)"));
}

#[test]
fn the_table_is_cut_and_says_so() {
    let tree = Tree::new();
    tree.caller_and_callee().put("cake:bake", "Heat the oven.", "See `cups:pour`.");
    let run = tree.run(&["synergy", "--repo", ".", "--top", "1"]).exits(0).prints("1 more; --all");
    assert!(!run.stdout.contains("cake:bake"), "{run}");
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let tree = Tree::new();
    let plain = tree.caller_and_callee().scan_repository();
    let path = "plugins/tea/skills/brew/SKILL.md";
    let saved =
        tree.write(path, format!("\u{feff}{}", tree.read(path).replace('\n', "\r\n"))).scan_repository();
    assert_eq!((pairs(&saved), evidence(&saved)), (pairs(&plain), evidence(&plain)));
}

#[test]
fn no_text_makes_it_panic() {
    let pieces = [
        "`",
        "```",
        "\n",
        "\n\n",
        "- ",
        "# ",
        "## ",
        "|",
        ". ",
        ":",
        "/",
        "é",
        "日本",
        "↔",
        "*",
        " ",
        "<x>",
        "invoke ",
        "write ",
        "cups:pour",
        "a.md",
        "mcp__",
        "---",
        "plan ",
        "name: ",
        "\r",
        "1. ",
        "gate ",
    ];
    let mut random = fastrand::Rng::with_seed(8);
    let mut noise = |length| (0..length).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>();
    let tree = Tree::new();
    tree.caller_and_callee();
    for n in 0..60 {
        tree.put(&format!("p{n}:s{n}"), &noise(20), &noise(600))
            .write(format!("tracks/t{n}/README.md"), noise(200));
    }
    tree.write("LOCAL_SKILL_REGISTRY.md", noise(3000));
    assert!(!pairs(&tree.scan(&["--repo", ".", "--all"])).is_empty());
}

#[test]
fn discoveries_come_first_and_apart_from_what_is_wired_and_a_restated_list_comes_last() {
    let tree = Tree::new();
    tree.put("tea:brew", "Steep.", "See `cups:pour`.")
        .put("cups:pour", "Fill mugs.", "Read `till/order.md`.")
        .put("cake:bake", "Heat the oven.", "Write `till/order.md`.")
        .agent("tea:waiter", "skills: cups:pour\n");
    let report = tree.scan_repository();
    assert_eq!(
        pairs(&report),
        ["★★★ cake:bake cups:pour", "★★ tea:brew cups:pour", "★★★ tea:waiter cups:pour"]
    );
    assert_eq!([0, 1, 2].map(|at| report["pairs"][at]["wired"] == true), [false, true, true]);
    for format in ["text", "markdown"] {
        let printed = print(&tree, format);
        let places = ["Discovered pairs", "cake:bake", "Already wired", "tea:brew"]
            .map(|it| printed.find(it).unwrap());
        assert!(places.is_sorted(), "{printed}");
    }
}
