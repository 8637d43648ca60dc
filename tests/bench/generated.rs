//! Fleets of any size, in text that a word chain learns from the real ones.

use std::collections::HashMap;

use serde_json::json;

use crate::outside;
use crate::support::Tree;

const BODY_BYTES: usize = 4_000;
const PER_PLUGIN: usize = 20;

pub struct Writer {
    /// The words that follow each word in a real description. The empty word starts one.
    next: HashMap<String, Vec<String>>,
    name_parts: Vec<String>,
    bodies: Vec<String>,
}

impl Writer {
    pub fn from_fleets() -> Writer {
        let mut writer = Writer { next: HashMap::new(), name_parts: Vec::new(), bodies: Vec::new() };
        for bytes in outside::FLEETS.into_iter().flat_map(|name| outside::fleet(name).files().into_values()) {
            let text = String::from_utf8_lossy(&bytes);
            let Some((head, body)) = text.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---\n"))
            else {
                continue;
            };
            let field = |key| {
                head.lines().find_map(|line| line.strip_prefix(key)).unwrap_or_default().trim_matches('"')
            };
            let words: Vec<&str> =
                std::iter::once("").chain(field("description: ").split_whitespace()).collect();
            for pair in words.windows(2).filter(|_| words.len() > 5) {
                writer.next.entry(pair[0].to_owned()).or_default().push(pair[1].to_owned());
            }
            let parts = field("name: ")
                .split('-')
                .filter(|part| part.len() > 2 && part.chars().all(|c| c.is_ascii_lowercase()));
            writer.name_parts.extend(parts.map(str::to_owned));
            writer.bodies.push(body[..body.floor_char_boundary(BODY_BYTES)].to_owned());
        }
        writer
    }

    /// A marketplace of this many skills and agents, with a backlog, committed.
    pub fn fleet(&self, components: usize) -> Tree {
        let (tree, mut random) = (Tree::new(), fastrand::Rng::with_seed(1));
        for index in 0..components {
            let (name, text) = self.component(&mut random, index);
            let place =
                if index % 4 == 0 { format!("agents/{name}.md") } else { format!("skills/{name}/SKILL.md") };
            tree.write(format!("plugins/pack{}/{place}", index / PER_PLUGIN), text);
        }
        publish(&tree, components / PER_PLUGIN);
        // Git would otherwise pack this many objects in the background, while commands are timed.
        tree.write(tree.home.join(".gitconfig"), "[gc]\nauto = 0\n").commit();
        tree.run(&["init", "--backlog"]).exits(0);
        tree
    }

    /// A home with this many personal skills.
    pub fn home(&self, skills: usize) -> Tree {
        let (tree, mut random) = (Tree::new(), fastrand::Rng::with_seed(2));
        for index in 0..skills {
            let (name, text) = self.component(&mut random, index);
            tree.write(tree.home.join(format!(".claude/skills/{name}/SKILL.md")), text);
        }
        tree
    }

    fn component(&self, random: &mut fastrand::Rng, index: usize) -> (String, String) {
        let mut pick = |from: &[String]| from[random.usize(..from.len())].clone();
        let name = format!("{}-{}-{index}", pick(&self.name_parts), pick(&self.name_parts));
        let mut words = vec![String::new()];
        while words.len() <= 20 + index % 30 {
            words.push(pick(self.next.get(&words[words.len() - 1]).unwrap_or(&self.next[""])));
        }
        let description = json!(words.join(" ").trim());
        let text = format!("---\nname: {name}\ndescription: {description}\n---\n{}", pick(&self.bodies));
        (name, text)
    }
}

/// A marketplace of the skills `job0`, `job1` and so on, in the plugins `pack0`, `pack1` and so on.
pub fn skills(count: usize, per_plugin: usize, text: impl Fn(&str) -> String) -> Tree {
    let tree = Tree::new();
    for index in 0..count {
        let name = format!("job{index}");
        tree.write(format!("plugins/pack{}/skills/{name}/SKILL.md", index / per_plugin), text(&name));
    }
    publish(&tree, count / per_plugin);
    tree
}

/// Writes each plugin's manifest, and the marketplace that lists them.
fn publish(tree: &Tree, plugins: usize) {
    let entries = (0..plugins).map(|index| {
        let name = format!("pack{index}");
        tree.write_json(
            format!("plugins/{name}/.claude-plugin/plugin.json"),
            &json!({ "name": name, "version": "1.0.0" }),
        );
        json!({ "name": name, "source": format!("./plugins/{name}") })
    });
    let marketplace = json!({ "name": "generated", "owner": { "name": "benchmark" }, "plugins": entries.collect::<Vec<_>>() });
    tree.write_json(".claude-plugin/marketplace.json", &marketplace);
}
