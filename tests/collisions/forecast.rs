//! What `--extra` says that an install would change, as a plugin and as copies.

use serde_json::{Value, json};

use crate::descriptions::{QUICK, SUITE};
use crate::machine::{Machine, SETTINGS, described, holds};
use crate::support::{Tree, assert_fits_schema, skill_text};

fn forecast(tree: &Tree, folder: &str) -> Value {
    let report = tree.collisions(&["--json", "--extra", folder]).json();
    assert_fits_schema("collisions", &report);
    report["extra"][0].clone()
}

/// These `keys` of each item of a list.
fn columns(list: &Value, keys: &[&str]) -> Value {
    let row = |item: &Value| Value::from_iter(keys.iter().map(|&key| item[key].clone()));
    list.as_array().unwrap().iter().map(row).collect()
}

fn effects(way: &Value) -> Value {
    columns(&way["names_taken"], &["name", "effect"])
}

/// Makes `pack` a marketplace that lists the plugin `kit`, and these other entries.
fn marketplace(tree: &Tree, name: &str, others: &[Value]) {
    let plugins = [&[json!({ "name": "kit", "source": "./kit" })], others].concat();
    let listing = json!({ "name": name, "owner": { "name": "Test" }, "plugins": plugins });
    tree.write_json("pack/.claude-plugin/marketplace.json", &listing)
        .write_json("pack/kit/.claude-plugin/plugin.json", &json!({ "name": "kit" }));
}

fn hooks(command: &str) -> Value {
    json!({ "hooks": { "PreToolUse": [{ "matcher": "Bash", "hooks": [{ "type": "command", "command": command }] }] } })
}

#[test]
fn each_way_takes_its_own_names() {
    let tree = Tree::new();
    marketplace(&tree, "shop", &[]);
    tree.personal("menu", "Plan dinners.")
        .project("wine", "Pair a bottle.")
        .skill_at("policy/tea", "Steep leaves.");
    let skills = [
        ("menu", "Draw a dropdown."),
        ("wine", "Emulate Windows."),
        ("tea", "Encrypt a block."),
        ("debug", "Catch moths."),
        ("free", "Fold paper."),
    ];
    for (name, description) in skills {
        tree.skill_at(format!("pack/kit/skills/{name}"), description);
    }
    let pack = &tree.collisions(&["--json", "--managed", "policy", "--extra", "p=pack"]).json()["extra"][0];
    assert_eq!([&pack["label"], &pack["path"]], ["p", "pack"]);
    assert_eq!(
        effects(&pack["as_copies"]),
        json!([
            ["menu", "overwrites"],
            ["debug", "replaces-builtin"],
            ["wine", "takes-over"],
            ["tea", "hidden"]
        ])
    );
    let wine = &pack["as_copies"]["names_taken"][2];
    assert_eq!(
        [&wine["now"]["path"], &wine["afterwards"]["path"]],
        [".claude/skills/wine/SKILL.md", "pack/kit/skills/wine/SKILL.md"]
    );
    assert_eq!(
        effects(&pack["as_plugin"]),
        json!(["debug", "menu", "tea", "wine"].map(|name| [name, "contested"]))
    );
}

#[test]
fn a_plain_folder_or_one_skill_is_only_copied() {
    let tree = Tree::new();
    tree.personal("menu", "Plan dinners.").skill_at("pack/menu", "Plan dinners.");
    tree.write("pack/nameless/SKILL.md", "Fold paper.")
        .write("pack/widgets/SKILL.md", skill_text("debug", "Moths."));
    let pack = forecast(&tree, "pack");
    assert_eq!([&pack["as_plugin"], &pack["as_copies"]["skills"]], [&Value::Null, &json!(3)]);
    assert_eq!(pack["as_copies"]["unchanged"], json!(["menu"]));
    assert_eq!(effects(&pack["as_copies"]), json!([["debug", "replaces-builtin"]]));
    holds(&pack["as_copies"]["caveats"][0], "`nameless`");
    tree.collisions(&["--extra", "pack", "--format", "text"]).prints("Names taken: 1 from built-ins\n");

    tree.write("pack/menu/run.sh", "true");
    assert_eq!(effects(&forecast(&tree, "pack/menu")["as_copies"]), json!([["menu", "overwrites"]]));
    tree.write("empty/README.md", "").collisions(&["--extra", "empty"]).prints("nothing would change");
}

#[test]
fn an_installed_plugin_is_replaced_and_a_namesake_stays() {
    let tree = Tree::new();
    let installed = tree.install("kit@shop");
    marketplace(&tree, "shop", &[]);
    for folder in [&installed, &tree.path("pack/kit")] {
        tree.skill_at(folder.join("skills/quick"), QUICK)
            .write_json(folder.join("hooks/hooks.json"), &hooks("true"));
    }
    tree.skill_at(installed.join("skills/old"), "Fold paper.").personal("suite", SUITE);
    let update = &forecast(&tree, "pack")["as_plugin"];
    assert_eq!(update["plugins"], json!([{ "id": "kit@shop", "installed": true, "namesake": null }]));
    assert_eq!(effects(update), json!([["kit:old", "removed"], ["old", "removed"]]));
    assert_eq!([&update["new_rivals"], &update["hooks"][0]["new"]], [&json!([]), &json!(false)]);
    assert_eq!(forecast(&tree, "pack/kit")["as_plugin"]["plugins"], update["plugins"]);

    marketplace(&tree, "fork", &[]);
    let fork = &forecast(&tree, "pack")["as_plugin"];
    assert_eq!(fork["plugins"], json!([{ "id": "kit@fork", "installed": false, "namesake": "kit@shop" }]));
    assert_eq!(effects(fork)[0], json!(["kit:quick", "hidden"]));
}

#[test]
fn plugins_that_would_not_load_are_named_and_not_counted() {
    let tree = Tree::new();
    let far = json!({ "name": "far", "source": { "source": "github", "repo": "example/far" } });
    marketplace(&tree, "shop", &[far, json!({ "name": "gone", "source": "./gone" })]);
    tree.skill_at("pack/kit/skills/tea", "Steep tea.")
        .write_json(".claude/settings.json", &json!({ "enabledPlugins": { "kit@shop": false } }));
    let way = &forecast(&tree, "pack")["as_plugin"];
    assert_eq!(way["skills"], 0);
    for (index, said) in
        ["elsewhere: `far`", "`gone` would not load", "disabled in the project"].iter().enumerate()
    {
        holds(&way["caveats"][index], said);
    }
}

#[test]
fn rivals_go_by_the_names_of_each_way_and_by_the_threshold() {
    let tree = Tree::new();
    marketplace(&tree, "shop", &[]);
    tree.personal("quick-runner", QUICK).skill_at("pack/kit/skills/suite-runner", SUITE);
    for name in ["one", "other"] {
        tree.write(format!("pack/kit/agents/{name}.md"), described(name, "Prune the orchard's trees."));
    }
    let pack = forecast(&tree, "pack");
    for (way, newcomer, within) in [("as_plugin", "kit:suite-runner", 1), ("as_copies", "suite-runner", 0)] {
        assert_eq!(
            columns(&pack[way]["new_rivals"], &["newcomer", "installed"]),
            json!([[newcomer, "quick-runner"]])
        );
        assert_eq!(pack[way]["rivals_within"], within);
    }
    let strict = tree.collisions(&["--json", "--extra", "pack", "--overlap", "1"]).json();
    assert_eq!(strict["extra"][0]["as_copies"]["new_rivals"], json!([]));
}

#[test]
fn descriptions_are_pushed_out_by_order_and_use() {
    let tree = Tree::new();
    marketplace(&tree, "shop", &[]);
    tree.personal("middle", &"m".repeat(400)).personal("used", &"u".repeat(400));
    tree.skill_at("pack/kit/skills/early", &"e".repeat(400));
    let home = tree.home.to_str().unwrap();
    let size = tree.run(&["budget", "--json", "--home", home]).json()["listed"].as_u64().unwrap();
    let settings = json!({ "env": { "SLASH_COMMAND_TOOL_CHAR_BUDGET": (size + 50).to_string() } });
    let usage =
        ["used", "init", "security-review"].map(|name| (name, json!({ "usageCount": 5, "lastUsedAt": 1 })));
    tree.write_json(tree.at_home(SETTINGS), &settings)
        .write_json(tree.at_home(".claude.json"), &json!({ "skillUsage": Value::from_iter(usage) }));

    let pack = forecast(&tree, "pack");
    let (copies, plugin) = (&pack["as_copies"], &pack["as_plugin"]);
    assert_eq!(copies["pushed_out"], json!([{ "name": "middle", "source": "personal" }]));
    assert_eq!([&plugin["pushed_out"], &plugin["name_only"]], [&json!([]), &json!(["kit:early"])]);
    let sizes = ["before", "budget", "after"].map(|key| plugin["listing"][key].as_u64().unwrap());
    assert_eq!(sizes, [size, size + 50, size + "\n- kit:early".len() as u64]);
}

#[test]
fn copies_bring_only_the_hooks_in_their_frontmatter() {
    let tree = Tree::new();
    marketplace(&tree, "shop", &[]);
    let guarded =
        format!("---\nname: tea\ndescription: Steep.\nhooks: {}\n---\n", hooks("./own.sh")["hooks"]);
    tree.write("pack/kit/skills/tea/SKILL.md", guarded)
        .write_json("pack/kit/hooks/hooks.json", &hooks("./guard.sh \u{1b}[2J\n| <b>"))
        .write_json(
            "pack/kit/.mcp.json",
            &json!({ "mcpServers": { "pot": { "command": "pot", "args": ["--hot"] } } }),
        );
    let pack = forecast(&tree, "pack");
    assert_eq!(columns(&pack["as_plugin"]["hooks"], &["source"]), json!([["plugin kit"], ["skill kit:tea"]]));
    assert_eq!(columns(&pack["as_plugin"]["servers"], &["name", "runs"]), json!([["pot", "pot --hot"]]));
    assert_eq!(
        columns(&pack["as_copies"]["hooks"], &["event", "matcher", "runs"]),
        json!([["PreToolUse", "Bash", "./own.sh"]])
    );
    assert_eq!(pack["as_copies"]["servers"], json!([]));
    for format in ["text", "markdown"] {
        let shown = tree.collisions(&["--extra", "pack", "--format", format]).prints("./guard.sh").stdout;
        assert!(!shown.contains('\u{1b}') && !shown.contains("\n| <b>"), "{shown}");
    }
}

#[test]
fn the_lead_of_a_large_pack_fits_a_screen_and_follows_an_answer() {
    let tree = Tree::new();
    marketplace(&tree, "shop", &[]);
    for n in 0..300 {
        tree.personal(&format!("s{n}"), &format!("Grind mirror{n}."));
        tree.skill_at(format!("pack/kit/skills/s{n}"), &format!("Polish lens{n}. {}", "x".repeat(200)));
    }
    let report = tree.collisions(&["--extra", "pack", "--format", "text"]);
    let text = report.prints("300 overwritten; the first 3:\n").stdout;
    assert!(text.starts_with("Installing pack as a plugin: 300 skills\n"), "{text}");
    assert!(text.lines().position(|line| line == "Findings").unwrap() < 36, "{text}");

    let markdown = tree.collisions(&["--extra", "pack"]).stdout;
    let places = ["# Skill collisions\n", " skill(s) and ", "## Installing", "| Rule | Name |", "## Paths"];
    assert!(places.map(|part| markdown.find(part).unwrap()).is_sorted());
    let asked = tree.collisions(&["--extra", "pack", "--name", "s1", "--format", "text"]).stdout;
    assert!(asked.starts_with("`s1` is taken"), "{asked}");
}

#[test]
fn several_folders_are_each_forecast_alone() {
    let tree = Tree::new();
    tree.skill_at("a/debug", "Catch moths.").skill_at("b/debug", "Steep tea.");
    let all = &tree.collisions(&["--json", "--extra", "a=a", "--repo", "b"]).json()["extra"];
    assert_eq!(columns(all, &["label"]), json!([["a"], ["repo"]]));
    assert_eq!(effects(&all[1]["as_copies"]), json!([["debug", "replaces-builtin"]]));
}
