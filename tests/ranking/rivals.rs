//! Components against each other.

use serde_json::Value;

use crate::support::Tree;

pub fn competing(tree: &Tree, extra: &[&str]) -> Vec<Value> {
    let args = ["collisions", "--repo", ".", "--no-capture", "--json"];
    tree.run(&[&args, extra].concat()).findings("description-overlap")
}

#[test]
fn two_wordings_of_one_job_compete() {
    let tree = Tree::new();
    tree.skill("one", "suite", "Runs the unit tests and summarises the failures.");
    tree.skill("two", "red-green", "Run unit tests, then give a summary of each failure and its cause.");
    tree.skill("two", "soup", "Gives a summary of a recipe and its cost.");
    let found = competing(&tree, &[]);
    assert_eq!(found.len(), 1);
    assert_eq!(found[0]["paths"].as_array().unwrap().len(), 2);
}

#[test]
fn a_sentence_that_a_whole_plugin_repeats_is_no_likeness() {
    let tree = Tree::new();
    let stock = "Part of the Acme platform toolkit, following company engineering standards and house style.";
    for (name, job) in
        [("a", "Resizes photos."), ("b", "Translates menus."), ("c", "Rotates keys."), ("d", "Books rooms.")]
    {
        tree.skill("acme", name, &format!("{job} {stock}"));
    }
    assert_eq!(competing(&tree, &[]), [] as [Value; 0]);
}

#[test]
fn many_copies_of_a_description_are_one_cluster_that_scores_one() {
    let tree = Tree::new();
    for number in 0..60 {
        tree.skill("kit", &format!("copy-{number}"), "Resizes holiday photos for the web.");
    }
    let found = competing(&tree, &["--overlap", "1"]);
    assert_eq!(found.len(), 1);
    assert_eq!(found[0]["paths"].as_array().unwrap().len(), 60);
}

/// Each group of one plugin's skills, as its severity and its members.
fn groups(skills: &[(&str, &str)], extra: &[&str]) -> Vec<String> {
    let tree = Tree::new();
    for (name, description) in skills {
        tree.skill("kit", name, description);
    }
    competing(&tree, extra).iter().map(summary).collect()
}

pub fn summary(finding: &Value) -> String {
    let members = finding["members"].as_array().unwrap().iter();
    let names = Vec::from_iter(members.map(|member| member["name"].as_str().unwrap().replace("kit:", "")));
    format!("{}: {}", finding["severity"].as_str().unwrap(), names.join(" "))
}

const NONE: [&str; 0] = [];

#[test]
fn specialists_that_all_claim_one_request_are_one_group() {
    let skills = [
        (
            "test-all",
            "Run the whole test suite, from unit to browser. Use when running every test before a release.",
        ),
        (
            "test-any",
            "Finds the test framework and runs it. Use when running tests, in a file or by a pattern.",
        ),
        ("test-fast", "Run only the unit tests that are fast. Use when checking tests after an edit."),
        ("test-one", "Run one test file, and stop when it fails. Use when working on a single failing test."),
        ("ticket", "Takes a ticket from the tracker to a merged fix. Use when fixing an issue."),
    ];
    assert_eq!(groups(&skills, &[]), ["warning: test-all test-any test-fast test-one"]);
}

#[test]
fn siblings_for_another_language_vendor_or_target_do_not_compete() {
    let template = "Testing with {}: table tests, mocks, fuzzing and coverage. Use when writing tests.";
    for pair in [
        [("golang-testing", "Go"), ("kotlin-testing", "Kotlin")],
        [("c-testing", "C"), ("cpp-testing", "C++")],
        [("django-checks", "Django"), ("laravel-checks", "Laravel")],
        [("gopher", "Go"), ("crab", "Rust")],
        [("quillo-testing", "Quillo"), ("zandar-testing", "Zandar")],
        [("quillo", "Quillo"), ("zandar", "Zandar")],
        [("image-testing", "images"), ("video-testing", "videos")],
        [("frontend-testing", "the frontend"), ("backend-testing", "the backend")],
    ] {
        let descriptions = pair.map(|(_, target)| template.replace("{}", target));
        let skills = [(pair[0].0, &*descriptions[0]), (pair[1].0, &*descriptions[1])];
        assert_eq!(groups(&skills, &["--overlap", "0.2"]), NONE, "{pair:?}");
    }
    let (go, also_go) = (template.replace("{}", "Go"), template.replace("{}", "Go modules"));
    assert_eq!(
        groups(&[("go-tests", &go), ("golang-testing", &also_go)], &[]),
        ["warning: go-tests golang-testing"]
    );
}

#[test]
fn a_plugin_for_one_language_makes_siblings_of_its_skills() {
    let tree = Tree::new();
    tree.skill("ruby-kit", "lint", "Lints the changed files and fixes the style offences in each.");
    tree.skill("scala-kit", "tidy", "Lints the changed files and fixes their style offences now and then.");
    assert_eq!(competing(&tree, &[]), [] as [Value; 0]);
    tree.skill("kit", "style", "Lints the changed files, and fixes style offences.");
    assert_eq!(competing(&tree, &[]).len(), 2);
}

#[test]
fn a_general_skill_and_a_specialist_are_only_likely_rivals() {
    let general = ("testing", "Write tests with mocks, fuzzing and coverage.");
    let special = ("rust-testing", "Write Rust tests with mocks, fuzzing and coverage.");
    assert_eq!(groups(&[general, special], &[]), ["note: rust-testing testing"]);
}

#[test]
fn opposites_do_not_compete() {
    for (one, other) in
        [("save", "restore"), ("import", "export"), ("pause", "resume"), ("enable", "disable")]
    {
        let [one, other] = [one, other].map(|verb| {
            (
                format!("notes-{verb}"),
                format!("Use to {verb} the working notes, git state and open decisions of a task."),
            )
        });
        assert_eq!(groups(&[(&one.0, &one.1), (&other.0, &other.1)], &[]), NONE, "{}", one.0);
    }
}

#[test]
fn the_other_direction_and_an_undoing_prefix_are_opposites_too() {
    let count = |one: &str, other: &str| {
        let [ours, theirs] = [one, other]
            .map(|name| format!("Does {} on large files, quickly and safely.", name.replace('-', " ")));
        groups(&[(one, &ours), (other, &theirs)], &[]).len()
    };
    assert_eq!([count("csv-to-json", "json-to-csv"), count("log-compress", "log-decompress")], [0, 0]);
    assert_eq!(count("csv-lint", "lint-csv"), 1);
}

#[test]
fn a_command_does_not_compete_with_the_skill_that_it_wraps() {
    const JOB: &str = "Records a technical change in the ledger, with its reason and its owner";
    let found = |command: &str, body: &str| {
        let tree = Tree::new();
        tree.skill("kit", "change-ledger", &format!("{JOB}."));
        tree.write(
            format!("plugins/kit/commands/{command}.md"),
            format!("---\ndescription: {JOB} too.\n---\n{body}"),
        );
        Vec::from_iter(competing(&tree, &[]).iter().map(summary))
    };
    assert_eq!(found("log", "Follow the change-ledger skill."), NONE);
    assert_eq!(found("ledger", "Do it."), NONE);
    assert_eq!(found("log", "Follow the old-change-ledger skill.").len(), 1);
}

#[test]
fn a_signpost_or_an_internal_step_takes_no_requests() {
    const JOB: &str = "Reviews the diff for bugs and leaked secrets.";
    for other in [format!("Deprecated: {JOB}"), format!("{JOB} Spawned by the release skill.")] {
        assert_eq!(groups(&[("one", JOB), ("two", &other), ("three", &other)], &[]), NONE, "{other}");
    }
    let finder = "Deprecated API finder for the diff.";
    assert_eq!(groups(&[("one", finder), ("two", finder)], &[]), ["warning: one two"]);
}

#[test]
fn agents_of_several_plugins_with_one_description_are_one_warning() {
    let tree = Tree::new();
    for (plugin, name) in [("a", "a-reviewer"), ("b", "b-reviewer"), ("c", "reviewer"), ("d", "reviewer")] {
        let text = format!("---\nname: {name}\ndescription: Reviews code for bugs.\n---\nGo.\n");
        tree.write(format!("plugins/{plugin}/agents/{name}.md"), text);
    }
    let found = Vec::from_iter(competing(&tree, &[]).iter().map(summary));
    assert_eq!(found, ["warning: a:a-reviewer b:b-reviewer c:reviewer d:reviewer"]);
}

#[test]
fn a_broad_skill_does_not_chain_two_narrow_ones_into_a_group() {
    let skills = [
        ("kitchen", "Bake sourdough bread, brew filter coffee."),
        ("loaf", "Bake sourdough bread."),
        ("mug", "Brew filter coffee."),
    ];
    let members = |group: &String| group.split_once(": ").unwrap().1.to_owned();
    let mut found = Vec::from_iter(groups(&skills, &[]).iter().map(members));
    found.sort();
    assert_eq!(found, ["kitchen loaf", "kitchen mug"]);
}

#[test]
fn overlap_is_the_lowest_score_reported_and_a_lower_one_warns_sooner() {
    let skills = [
        ("one", "Prunes apple trees in winter, and burns the cuttings."),
        ("two", "Prunes apple trees, and sharpens the saw."),
    ];
    assert_eq!(groups(&skills, &[]), ["note: one two"]);
    assert_eq!(groups(&skills, &["--overlap", "0.8"]), NONE);
    assert_eq!(groups(&skills, &["--overlap", "0.3"]), ["warning: one two"]);
}

#[test]
fn japanese_and_chinese_compete_by_words_and_not_by_grammar() {
    let japanese = [
        ("a", "旅行の予定を確認して次の目的地を決めるときに使う。「次はどこへ行く」と言われたら起動する。"),
        (
            "b",
            "旅行の予定と次の目的地を確認するときに使う。「次はどこへ行く」「日程を見せて」と言われたら起動する。",
        ),
        ("c", "写真の色を補正するときに使う。「明るくして」「きれいにして」と言われたら起動する。"),
        ("d", "家賃の支払いを記録するときに使う。「家計簿をつけて」と言われたら起動する。"),
    ];
    let chinese = [
        ("a", "审查代码变更，查找缺陷和安全问题。当用户要求代码审查时使用。"),
        ("b", "对代码变更进行审查，报告缺陷与安全问题。当用户提到代码审查时使用。"),
        ("c", "把照片裁剪成正方形。当用户要求处理图片时使用。"),
        ("d", "记录每月的房租。当用户要求记账时使用。"),
    ];
    for skills in [japanese, chinese] {
        assert_eq!(groups(&skills, &[]), ["warning: a b"]);
        assert_eq!(groups(&skills[2..], &["--overlap", "0.2"]), NONE);
    }
}

#[test]
fn a_shared_japanese_word_is_shown_whole() {
    let tree = Tree::new();
    tree.skill("kit", "a", "ドキュメントを翻訳する。").skill("kit", "b", "ドキュメントの翻訳を頼む。");
    assert_eq!(competing(&tree, &[])[0]["words"], serde_json::json!(["ドキュメント", "翻訳"]));
}

#[test]
fn naming_another_skill_is_not_doing_its_job() {
    let skills = [("prune-branches", "Prunes dead branches."), ("dinner", "Cooks, after prune-branches.")];
    assert_eq!(groups(&skills, &["--overlap", "0.1"]), NONE);
}
