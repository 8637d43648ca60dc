//! Whether a marketplace can be added, and its plugins installed, loaded and updated.

use serde_json::{Value, json};

use crate::fixture::{audit, marketplace, only_defect, repository, skill};
use crate::support::{Tree, assert_fits_schema};

const MARKETPLACE: &str = ".claude-plugin/marketplace.json";
const MANIFEST: &str = "p/.claude-plugin/plugin.json";

fn with(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

/// The plugin `p` with these fields, beside the faultless `q` at 1.0.0.
fn shop(entry: Value, manifest: Value) -> Tree {
    let tree = repository(&["p/skills/brew", "q/skills/pour"]);
    marketplace(
        &tree,
        json!([with(json!({ "name": "p", "source": "./p" }), entry), { "name": "q", "source": "./q" }]),
    );
    tree.write_json(MANIFEST, &with(json!({ "name": "p" }), manifest));
    tree.write_json("q/.claude-plugin/plugin.json", &json!({ "name": "q", "version": "1.0.0" }));
    tree
}

fn at_the_top(tree: &Tree, fields: Value) -> &Tree {
    tree.write_json(MARKETPLACE, &with(tree.json(MARKETPLACE), fields))
}

#[test]
fn a_reserved_or_impersonating_name_cannot_be_added() {
    let tree = shop(json!({}), json!({}));
    for (name, words) in [
        ("Agent-Skills", "reserved for the repositories"),
        ("agent.skills", "reserved for the repositories"),
        ("inline", "Claude Code's own use"),
        ("official-claude-plugins", "impersonate"),
        ("märkt", "impersonate"),
        ("acme/tools", "ASCII letters"),
    ] {
        assert_eq!(
            only_defect(at_the_top(&tree, json!({ "name": name })), "marketplace-refused", &[words])["line"],
            2
        );
    }
    for name in ["my-claude-plugins", "claude-code-tools", "health-care"] {
        audit(at_the_top(&tree, json!({ "name": name }))).exits(0);
    }
}

#[test]
fn what_fails_to_install_is_told_from_what_installs_and_loads_nothing() {
    let option = json!({ "token": { "description": "A token" } });
    for (entry, manifest, installs, words) in [
        (json!({ "source": { "source": "local", "path": "./p" } }), json!({}), false, "`source.source`"),
        (json!({ "source": { "type": "github", "repo": "a/b" } }), json!({}), false, "`source.source`"),
        (json!({ "name": "@acme/p" }), json!({}), false, "`name` in its marketplace entry"),
        (json!({}), json!({ "userConfig": option }), false, "Add `userConfig.token.type`"),
        (json!({ "dependencies": ["z"] }), json!({}), false, "does not list"),
        (json!({}), json!({ "dependencies": ["z@shop"] }), true, "does not list"),
        (json!({}), json!({ "dependencies": ["z@other"] }), true, "allowCrossMarketplaceDependenciesOn"),
        (json!({}), json!({ "dependencies": [{ "name": "q", "version": "^2" }] }), true, "has 1.0.0"),
    ] {
        let tree = shop(entry, manifest);
        tree.write(".skillvet.toml", "channels = ['plugins']");
        let report = audit(&tree).exits(1);
        assert_fits_schema("distribution", &report.json());
        assert!(report.findings("plugin-refused")[0].to_string().contains(words), "{report}");
        assert_eq!(report.json()["marketplace"][0]["installs"], installs, "{words}");
    }
}

#[test]
fn a_plugin_falls_with_the_one_that_it_needs() {
    let tree = shop(json!({}), json!({ "dependencies": [{ "name": "q", "version": "~1.0 || 3" }] }));
    audit(&tree).exits(0);
    tree.write_json("q/.claude-plugin/plugin.json", &json!({ "name": "q", "agents": 5 }));
    assert_eq!(audit(&tree).findings("plugin-refused").len(), 2);
}

#[test]
fn what_is_not_modelled_is_named() {
    let tree = shop(json!({}), json!({ "dependencies": ["z@other"] }));
    at_the_top(&tree, json!({ "allowCrossMarketplaceDependenciesOn": ["other"] }));
    tree.run(&["distribution"]).exits(0).prints("Not modelled").prints("whether users can get `z@other`");
}

#[test]
fn a_bad_hook_costs_itself_its_file_or_the_plugin() {
    let untyped = json!([{ "hooks": [{ "command": "true" }] }]);
    for (file, rule, words) in [
        (json!({ "hooks": { "Stop": untyped } }), "part-not-loaded", "without a hook"),
        (json!({ "hooks": { "OnSave": [] } }), "part-not-loaded", "`hooks.OnSave`"),
        (json!({ "Stop": [] }), "part-not-loaded", "without its hooks"),
        (
            json!({ "hooks": { "PreToolUse": untyped } }),
            "plugin-refused",
            "`hooks.PreToolUse.0.hooks.0.type`",
        ),
    ] {
        let tree = shop(json!({}), json!({}));
        let finding = only_defect(tree.write_json("p/hooks/hooks.json", &file), rule, &[words]);
        assert_eq!(finding["paths"][0], "p/hooks/hooks.json");
    }
    only_defect(&shop(json!({}), json!({ "hooks": "./gone.json" })), "manifest-path", &["`./gone.json`"]);
    only_defect(
        &shop(json!({ "hooks": "./hooks.json" }), json!({})),
        "part-not-loaded",
        &["works only in plugin.json"],
    );
}

#[test]
fn a_workflow_goes_by_its_meta_and_one_without_is_named() {
    let tree = shop(json!({}), json!({}));
    tree.write(
        "p/workflows/a.js",
        "// Slow.\nexport const meta = { name: `steep`, 'description': 'Waits.', phases: [{ n: -1 }], };",
    );
    assert_eq!(audit(&tree).exits(0).json()["marketplace"][0]["workflows"], json!(["steep"]));
    tree.write("p/workflows/a.js", "export const meta = { name: 'st' + 'eep', description: 'Waits.' };");
    only_defect(&tree, "part-not-loaded", &["workflows/a.js", "only literals"]);
}

#[test]
fn what_only_the_validator_refuses_is_a_warning() {
    only_defect(&shop(json!({}), json!({ "author": "Shop" })), "manifest-invalid", &["`author`"]);
    only_defect(
        &shop(json!({ "name": "claude-tea" }), json!({})),
        "manifest-invalid",
        &["start with `claude`"],
    );
    let tree = shop(json!({}), json!({}));
    audit(at_the_top(&tree, json!({ "renames": { "a": "b", "b": "p", "c": null } }))).exits(0);
    only_defect(
        at_the_top(&tree, json!({ "renames": { "a": "b", "b": "a" } })),
        "manifest-invalid",
        &["`renames.a`"],
    );
}

#[test]
fn the_entry_decides_whether_a_plugin_starts_enabled() {
    let report = audit(&shop(json!({}), json!({ "defaultEnabled": false }))).exits(0);
    assert_eq!(report.findings("off-by-default").len(), 1);
    let report = audit(&shop(json!({ "defaultEnabled": true }), json!({ "defaultEnabled": false })));
    assert_eq!(report.json()["findings"], json!([]));
}

#[test]
fn a_version_that_only_the_marketplace_raised_reaches_nobody() {
    let versions = |listed: &str| shop(json!({ "version": listed }), json!({ "version": "0.4.1" }));
    only_defect(&versions("0.10.0"), "version-stuck", &["0.4.1 in plugin.json", "0.10.0"]);
    versions("0.10.0").run(&["check"]).exits(1);
    assert_eq!(audit(&versions("0.3.0")).exits(0).findings("version-stuck")[0]["severity"], "note");
}

#[test]
fn changes_since_the_last_version_are_a_note() {
    let tree = shop(json!({}), json!({ "version": "1.0.0" }));
    let notes = || audit(tree.commit()).exits(0).findings("version-stuck");
    assert!(notes().is_empty());
    tree.write("p/README.md", "Only for people.");
    assert!(notes().is_empty());
    skill(&tree, "p/skills/sip", "sip", "Tastes it.");
    assert_eq!(notes()[0]["paths"], json!([MANIFEST]));
    tree.write_json(MANIFEST, &json!({ "name": "p", "version": "1.0.1" }));
    assert!(notes().is_empty());
}

#[test]
fn what_costs_users_nothing_is_no_defect() {
    let tree = shop(json!({}), json!({ "skills": "./" }));
    tree.write("p/workflows/later.js", "").run(&["distribution"]).exits(0);
}

#[test]
fn a_marketplace_in_the_wrong_place_cannot_be_added() {
    let tree = shop(json!({}), json!({}));
    std::fs::rename(tree.path(MARKETPLACE), tree.path("marketplace.json")).unwrap();
    tree.write("README.md", "/plugin marketplace add example/shop");
    only_defect(&tree, "marketplace-refused", &["and not marketplace.json"]);
}

#[test]
fn a_manifest_in_the_plugins_own_folder_still_gives_the_version() {
    let tree = shop(json!({ "version": "1.1.0" }), json!({ "version": "1.0.0" }));
    std::fs::rename(tree.path(MANIFEST), tree.path("p/plugin.json")).unwrap();
    assert_eq!(only_defect(&tree, "version-stuck", &["1.0.0"])["paths"], json!(["p/plugin.json"]));
    tree.write_json("p/plugin.json", &json!({ "name": "p", "agents": 5 }));
    assert_eq!(audit(&tree).findings("plugin-refused")[0]["paths"], json!(["p/plugin.json"]));
}

#[test]
fn a_hook_that_cannot_run_is_a_lost_part() {
    let events =
        |command: &str| json!({ "Stop": [{ "hooks": [{ "type": "command", "command": command }] }] });
    let script = "bash \"${CLAUDE_PLUGIN_ROOT}/ring.sh\" --loud";
    for (file, content, fix) in [
        ("p/hooks/hooks.json", events("true"), "move `Stop` inside `hooks`"),
        ("p/hooks/hooks.json", with(events("true"), json!({ "hooks": {} })), "move `Stop` inside `hooks`"),
        ("p/hooks.json", json!({ "hooks": events("true") }), "to hooks/hooks.json"),
        ("p/hooks/hooks.json", json!({ "hooks": events(script) }), "Add `ring.sh`"),
    ] {
        let tree = shop(json!({}), json!({}));
        let finding = only_defect(tree.write_json(file, &content), "part-not-loaded", &[]);
        assert!(finding["fix"].as_str().unwrap().contains(fix), "{finding}");
    }
    let tree = shop(json!({}), json!({ "hooks": events(script) }));
    tree.write("p/ring.sh", "").run(&["distribution"]).exits(0);
}

#[test]
fn a_fix_says_all_that_one_edit_needs() {
    for (entry, manifest, fix) in [
        (
            json!({}),
            json!({ "userConfig": { "key": {} } }),
            "or `file`. Add `title` and `description` beside it.",
        ),
        (json!({ "source": { "repo": "a/b" } }), json!({}), "It must be `github`, `url`"),
        (json!({ "source": "https://example.com/p.git" }), json!({}), r#"{"source":"url""#),
        (json!({}), json!({ "agents": "./agents/" }), "or remove the key"),
    ] {
        shop(entry, manifest).run(&["distribution"]).exits(1).prints(fix);
    }
}

#[test]
fn a_file_that_a_skill_is_to_write_is_no_dead_link() {
    let tree = shop(json!({}), json!({}));
    let text = tree.read("p/skills/brew/SKILL.md") + "\nSave the log to `references/log.md`.\n";
    tree.write("p/skills/brew/SKILL.md", text).run(&["distribution"]).exits(0);
}
