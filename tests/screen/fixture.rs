//! A small repository whose candidates share a name with a surface, so that no scorer can lose them.

use serde_json::Value;

use crate::pty::{CTRL_S, ENTER, Screen};
use crate::support::{STORE, Tree};

pub const REVIEW: &str = "plugins/tools/skills/code-review/SKILL.md";
pub const REVIEW_TEXT: &str = "Review a diff or pull request for logic errors against our house rules.";

pub fn bare() -> Tree {
    let tree = Tree::new();
    tree.skill("tools", "code-review", REVIEW_TEXT)
        .skill("tools", "simplify", "Reduce fractions to their lowest terms.")
        .skill("garden", "compact", "Tamp loose soil round seedlings.")
        .skill("garden", "prune", "Snip withered twigs off roses.");
    // Only a shared name makes a candidate here.
    tree.write(".skillvet.toml", "threshold = 0.999\n");
    tree
}

pub fn initialised() -> Tree {
    let tree = bare();
    tree.run(&["init"]).exits(0);
    tree
}

/// With a row on `code-review` and a dismissal of `compact`.
pub fn ruled() -> Tree {
    let tree = initialised();
    rule(&tree, "code-review", "tools:code-review", "complementary");
    tree.run(&[
        "dismiss",
        "--native",
        "compact",
        "--component",
        "garden:compact",
        "--reason",
        "Soil is not context.",
    ])
    .exits(0);
    tree
}

pub fn rule(tree: &Tree, native: &str, component: &str, verdict: &str) {
    let (reason, trigger) = ("Ours knows the house rules.", "theirs learns to read house rules");
    let args = [
        "rule",
        "--native",
        native,
        "--component",
        component,
        "--verdict",
        verdict,
        "--reason",
        reason,
        "--trigger",
        trigger,
    ];
    tree.run(&args).exits(0);
}

#[track_caller]
pub fn open(tree: &Tree) -> Screen {
    let mut screen = Screen::open(tree, &["review"]);
    screen.sees(" to go");
    screen
}

/// Opens on the pair of `code-review`, wherever it is listed.
#[track_caller]
pub fn open_review(tree: &Tree) -> Screen {
    let mut screen =
        Screen::open(tree, &["review", "--native", "code-review", "--component", "tools:code-review"]);
    screen.sees(REVIEW);
    screen
}

pub fn list(tree: &Tree, key: &str) -> Vec<Value> {
    tree.json(STORE)[key].as_array().cloned().unwrap_or_default()
}

#[track_caller]
pub fn assert_self_check_passes(tree: &Tree) {
    tree.run(&["self-check", "--cli-version", "2.1.358"]).exits(0);
}

impl Screen {
    /// Agrees to the diff that is about to show, and waits until it is written.
    #[track_caller]
    pub fn agree(&mut self) -> &mut Screen {
        self.sees("nothing is done yet").press("y").lacks("nothing is done yet").sees("undoes it")
    }

    #[track_caller]
    pub fn submit(&mut self) -> &mut Screen {
        self.press(CTRL_S).agree()
    }

    #[track_caller]
    pub fn filter(&mut self, query: &str) -> &mut Screen {
        self.press("/").press(query).press(ENTER).sees(&format!("· /{query}")).sees("q quit")
    }

    /// Waits until the row under the cursor holds `text`.
    #[track_caller]
    pub fn selects(&mut self, text: &str) -> &mut Screen {
        let on_cursor = |line: &str| {
            line.split("│›")
                .nth(1)
                .and_then(|row| row.split(['│', '┃']).next())
                .is_some_and(|row| row.contains(text))
        };
        self.until(&format!("the cursor to be on {text:?}"), |screen| screen.text().lines().any(on_cursor))
    }
}

impl Tree {
    /// Writes the user's config file.
    pub fn configure(&self, config: &str) -> &Tree {
        let folder = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".config" };
        self.write(self.home.join(folder).join("skillvet/config.toml"), config)
    }
}
