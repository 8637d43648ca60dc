//! Writes a directory marketplace: a subject plugin and two siblings, faultless until mutated.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::differential::table::Mutation;
use crate::support::Tree;

pub const LISTING: &str = ".claude-plugin/marketplace.json";
pub const SUBJECT: &str = "plugins/subject";

pub struct Layout {
    pub tree: Tree,
    /// The subject's name in the listing.
    pub name: String,
    pub marketplace: String,
    pub has_manifest: bool,
    /// Its source is an object, so it must not be installed.
    pub is_remote: bool,
    /// A file in the subject's folder is mutated, and the entry still leads there.
    pub has_mutated_file: bool,
}

fn entry(name: &str) -> Value {
    json!({ "name": name, "source": format!("./plugins/{name}") })
}

fn manifest(name: &str) -> Value {
    json!({ "name": name, "version": "1.2.0", "description": "Makes tea.", "author": { "name": "Test" } })
}

fn write_markdown(tree: &Tree, path: &str) {
    let name = path.trim_end_matches("/SKILL.md").trim_end_matches(".md").rsplit('/').next().unwrap();
    tree.write(path, format!("---\nname: {name}\ndescription: Serves {name}.\n---\n\nServe it.\n"));
}

/// The default folders, and under `extra/` the files that the table's paths name.
fn write_subject_files(tree: &Tree) {
    let defaults = ["skills/brew/SKILL.md", "commands/pour.md", "agents/taster.md"];
    let extras = ["skills/blend/SKILL.md", "commands/stir.md", "agents/buyer.md", "styles/calm.md"];
    for path in defaults.map(str::to_owned).into_iter().chain(extras.map(|path| format!("extra/{path}"))) {
        write_markdown(tree, &format!("{SUBJECT}/{path}"));
    }
    for (folder, name) in [("workflows", "steep"), ("extra/workflows", "strain")] {
        let text = format!("export const meta = {{ name: '{name}', description: 'Takes a while.' }};\n");
        tree.write(format!("{SUBJECT}/{folder}/{name}.js"), text);
    }
    let documents = json!({
        "hooks.json": { "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "true" }] }] } },
        "bad-guard.json": { "hooks": { "PreToolUse": [{ "hooks": [{ "type": "command" }] }] } },
        "mcp.json": { "mcpServers": { "kettle": { "command": "true" } } },
        "lsp.json": { "tea": { "command": "true", "extensionToLanguage": { ".tea": "tea" } } },
        "monitors.json": [{ "name": "watch", "command": "true", "description": "Watches." }],
        "themes/green.json": { "name": "Green", "base": "dark", "overrides": {} },
    });
    for (path, document) in documents.as_object().unwrap() {
        tree.write_json(format!("{SUBJECT}/extra/{path}"), document);
    }
    tree.write(format!("{SUBJECT}/extra/notes.txt"), "Notes.\n");
    tree.write(format!("{SUBJECT}/extra/types.d.ts"), "export type Tea = string;\n");
}

/// A `lone entry` has no plugin.json beside it and an `entry` has one. Elsewhere it is left to chance.
pub fn wants_manifest(first: &Mutation, rng: &mut Rng) -> bool {
    match first.place.as_str() {
        "lone entry" => false,
        "entry" | "manifest" => true,
        _ => rng.u8(..3) > 0,
    }
}

impl Layout {
    pub fn write(mutations: &[&Mutation], has_manifest: bool) -> Layout {
        let mut documents = json!({
            "marketplace": { "name": "shop", "description": "Sells tea.", "owner": { "name": "Test" } },
            "entry": entry("subject"), "manifest": manifest("subject"),
            "helper entry": entry("helper"), "helper manifest": manifest("helper"),
            "base entry": entry("base"), "base manifest": manifest("base"),
        });
        for (place, fields) in mutations.iter().flat_map(|one| &one.with) {
            documents[place].as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        }
        let at =
            |places: &'static [&str]| mutations.iter().filter(|one| places.contains(&one.place.as_str()));
        at(&["entry", "lone entry", "remote entry"]).for_each(|one| one.apply_to(&mut documents["entry"]));
        at(&["manifest"]).for_each(|one| one.apply_to(&mut documents["manifest"]));
        let entries = (at(&["entry before"]).filter_map(|one| one.value.clone()))
            .chain(["entry", "helper entry", "base entry"].map(|place| documents[place].clone()))
            .chain(at(&["entry after"]).filter_map(|one| one.value.clone()));
        documents["marketplace"]["plugins"] = entries.collect();
        at(&["marketplace"]).for_each(|one| one.apply_to(&mut documents["marketplace"]));

        let tree = Tree::new();
        tree.write_json(LISTING, &documents["marketplace"]);
        write_subject_files(&tree);
        if has_manifest {
            tree.write_json(format!("{SUBJECT}/.claude-plugin/plugin.json"), &documents["manifest"]);
        }
        for name in ["helper", "base"] {
            let manifest = &documents[format!("{name} manifest")];
            tree.write_json(format!("plugins/{name}/.claude-plugin/plugin.json"), manifest);
            write_markdown(&tree, &format!("plugins/{name}/skills/assist/SKILL.md"));
        }
        let source = &documents["entry"]["source"];
        if source == "." || source == "./" {
            write_markdown(&tree, "skills/top/SKILL.md");
        }
        for one in at(&["file"]) {
            tree.write(format!("{SUBJECT}/{}", one.field), one.text().unwrap());
        }

        let name_in =
            |place: &str, plain: &str| documents[place]["name"].as_str().unwrap_or(plain).to_owned();
        Layout {
            tree,
            name: name_in("entry", "subject"),
            marketplace: name_in("marketplace", "shop"),
            has_manifest,
            is_remote: source.is_object(),
            has_mutated_file: at(&["file"]).count() > 0 && *source == entry("subject")["source"],
        }
    }

    pub fn id(&self) -> String {
        format!("{}@{}", self.name, self.marketplace)
    }
}
