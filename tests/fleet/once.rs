//! A run lists each folder once and reads each file once, as the kernel counts it.

use std::collections::BTreeMap;
use std::mem::MaybeUninit;
use std::path::PathBuf;

use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use serde_json::json;

use crate::support::Tree;

/// How often the command opens each file and folder below `plugins`.
fn opens(tree: &Tree, args: &[&str]) -> BTreeMap<PathBuf, usize> {
    let watcher = inotify::init(CreateFlags::NONBLOCK).unwrap();
    let entries = walkdir::WalkDir::new(tree.path("plugins")).into_iter().map(Result::unwrap);
    let folders: Vec<_> = entries.filter(|entry| entry.file_type().is_dir()).collect();
    // With each close between them, the kernel does not fold two opens into one event.
    let watch = |folder: walkdir::DirEntry| {
        let id = inotify::add_watch(&watcher, folder.path(), WatchFlags::OPEN | WatchFlags::CLOSE).unwrap();
        (id, folder.into_path())
    };
    let folders: BTreeMap<i32, PathBuf> = folders.into_iter().map(watch).collect();
    tree.run(args);

    let (mut buffer, mut opens) = ([MaybeUninit::uninit(); 4096], BTreeMap::new());
    let mut events = inotify::Reader::new(&watcher, &mut buffer);
    while let Ok(event) = events.next() {
        if let Some(name) = event.file_name().filter(|_| event.events().contains(ReadFlags::OPEN)) {
            *opens.entry(folders[&event.wd()].join(name.to_str().unwrap())).or_default() += 1;
        }
    }
    opens
}

#[test]
fn no_audit_opens_anything_twice() {
    let tree = Tree::new();
    tree.skill("oven", "knead", "Work the dough.")
        .skill("tea", "brew", "Steep the leaves.")
        .link("plugins/tea/skills/knead", "../../oven/skills/knead")
        .write("plugins/tea/agents/waiter.md", "---\nname: waiter\ndescription: Carries trays.\n---\n")
        .write_json("plugins/oven/.claude-plugin/plugin.json", &json!({ "name": "bakery" }));
    let plugins = ["oven", "tea"].map(|name| json!({ "name": name, "source": format!("./plugins/{name}") }));
    let marketplace = json!({ "name": "shop", "owner": { "name": "Shop" }, "plugins": plugins });
    tree.write_json(".claude-plugin/marketplace.json", &marketplace).run(&["init"]).exits(0);

    for command in ["check", "report", "budget", "distribution", "collisions", "synergy"] {
        let opens = opens(&tree, &[command, "--repo", "."]);
        assert!(opens.contains_key(&tree.path("plugins/oven/skills/knead/SKILL.md")), "{command}");
        assert!(opens.values().all(|&count| count == 1), "{command}: {opens:#?}");
    }
}
