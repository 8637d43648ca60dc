//! Seeded homes and projects: what loads, and which of several files gets a name.

use std::path::Path;

use serde_json::{Value, json};

use super::layouts::{add_links, scatter};
use super::real::{HOSTS, User, WITH_PLUGINS};
use super::{assert_no_seed_differs, difference, pick};
use crate::support::{Run, Tree, skill_text};

const IN_PROJECT: [&str; 7] = [
    ".agents/skills",
    ".claude/skills",
    ".codex/skills",
    ".gemini/skills",
    ".github/skills",
    ".opencode/skills",
    ".opencode/skill",
];
const IN_HOME: [&str; 7] = [
    ".agents/skills",
    ".claude/skills",
    ".codex/skills",
    ".copilot/skills",
    ".gemini/skills",
    ".config/opencode/skills",
    ".opencode/skills",
];

fn predicted(user: &User) -> Value {
    let mut command = user.tree.command(&["collisions", "--host", "all", "--json"]);
    Run::of(command.current_dir(&user.folder).envs(user.variables.clone())).json()["hosts"].clone()
}

#[test]
fn random_machines_load_as_predicted_and_the_predicted_file_wins() {
    let mut contests = 0;
    assert_no_seed_differs(8, |tree, rng| {
        let home = tree.home.display();
        let folders = IN_PROJECT
            .iter()
            .flat_map(|it| [it.to_string(), format!("sub/{it}")])
            .chain(IN_HOME.map(|it| format!("{home}/{it}")));
        for folder in folders {
            if rng.bool() {
                scatter(tree, rng, &folder, 6);
                add_links(tree, rng, &folder);
            }
        }
        tree.write(
            format!("{}.claude/commands/{}.md", pick(rng, &["", "sub/"]), pick(rng, &["twin", "go"])),
            "Run it.\n",
        );
        tree.write("sub/README.md", "").write(format!("{home}/.claude/commands/mine.md"), "Run it.\n");
        if rng.u8(..4) == 0 {
            tree.write_json(".claude-plugin/plugin.json", &json!({ "name": "kit" }));
        }
        if rng.u8(..4) > 0 {
            tree.commit();
        }
        let user = User { tree, folder: tree.path(pick(rng, &["", "sub"])), variables: Vec::new() };
        let (ours, mut found) = (predicted(&user), Vec::new());
        for host in HOSTS {
            let real = Vec::from_iter(user.list(host).into_iter().filter(|skill| !skill.is_builtin));
            found.extend(difference(host, &ours[host], &real.iter().map(|it| it.name.clone()).collect()));
            for shared in ours[host]["shared_names"].as_array().unwrap() {
                let folder = |path: &Path| {
                    dunce::canonicalize(if path.is_dir() { path } else { path.parent().unwrap() }).unwrap()
                };
                let paths = shared["paths"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|it| folder(&user.folder.join(it.as_str().unwrap())));
                let paths = Vec::from_iter(paths);
                let listed = Vec::from_iter(
                    real.iter().filter(|it| shared["name"] == it.name).map(|it| folder(&it.path)),
                );
                let is_right = match shared["outcome"].as_str().unwrap() {
                    "first" => listed == paths[..1],
                    "varies" => listed.len() == 1 && paths.contains(&listed[0]),
                    _ => listed.len() == paths.len() && listed.iter().all(|path| paths.contains(path)),
                };
                found.extend((!is_right).then(|| format!("{host}: {shared} against {listed:?}")));
                contests += 1;
            }
        }
        found
    });
    assert!(contests > 8, "only {contests} names were shared");
}

#[test]
fn installed_plugins_switches_and_moved_homes_count() {
    let tree = Tree::new();
    let listing = json!({ "name": "shop", "owner": { "name": "Shop" }, "plugins": [{ "name": "p", "source": "./plugins/p", "version": "1.0.0" }] });
    tree.skill("p", "brew", "Makes tea.")
        .write("plugins/p/commands/serve.md", "---\ndescription: Serves.\n---\nServe it.\n");
    tree.skill("q", "pour", "Pours tea.")
        .write_json("plugins/q/.claude-plugin/plugin.json", &json!({ "name": "q" }));
    tree.write_json(".claude-plugin/marketplace.json", &listing);
    let mut user = User::in_empty_project(&tree, "project");
    let moved = [
        ("CODEX_HOME", "skills"),
        ("COPILOT_HOME", "skills"),
        ("GEMINI_CLI_HOME", ".gemini/skills"),
        ("XDG_CONFIG_HOME", "opencode/skills"),
    ];
    for (variable, skills) in moved {
        user.variables.push((variable, tree.top.join(variable)));
        for name in ["on", "off"] {
            tree.write(
                tree.top.join(variable).join(skills).join(name).join("SKILL.md"),
                skill_text(name, "Is moved."),
            );
        }
    }
    tree.write(
        tree.top.join("CODEX_HOME/config.toml"),
        "[[skills.config]]\nname = \"off\"\nenabled = false\n",
    );
    WITH_PLUGINS.into_iter().for_each(|host| user.add_plugins(host, &["p@shop".to_owned()]));
    Run::of(&mut user.command("copilot", &["plugin", "install", tree.path("plugins/q").to_str().unwrap()]))
        .exits(0);
    Run::of(&mut user.command("copilot", &["skill", "disable", "off"])).exits(0);
    Run::of(&mut user.command("gemini", &["skills", "disable", "off"])).exits(0);
    let ours = predicted(&user);
    assert_eq!(ours["codex"]["loaded"], json!(["on", "p:brew", "p:source-command-serve"]));
    assert_eq!(ours["copilot"]["loaded"], json!(["brew", "on", "pour", "serve"]));
    for host in HOSTS {
        assert_eq!(difference(host, &ours[host], &user.names(host)), None);
    }
}
