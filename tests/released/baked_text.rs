//! Text that a release baked is still known as skillvet's own.

use crate::release::Scenario;

const VIEW: &str = "repo/vetting/view.md";

#[test]
fn applying_a_plugin_again_changes_nothing() {
    for scenario in Scenario::each("rulings") {
        let tree = scenario.unpack();
        let before = tree.snapshot();
        tree.run_line("apply garden --yes").exits(0);
        // A later build may lay the view out anew whenever it writes.
        let changed = tree.changed_since(&before);
        assert!(changed.iter().all(|path| path == VIEW), "{changed:#?}");
    }
}

/// It takes the keys from the scenario's config, which only Unix finds.
#[cfg(unix)]
#[test]
fn deleting_the_rulings_gives_back_every_skill_byte_for_byte() {
    use crate::pty::Screen;
    use crate::release::items;

    const PLUGINS: &str = "repo/plugins/";

    for scenario in Scenario::each("rulings") {
        let tree = scenario.unpack();
        let is_emptied = |_: &Screen| {
            let store = tree.json("vetting/records.json");
            ["rows", "extended_rows", "dismissals", "extended_dismissals"]
                .iter()
                .all(|key| items(&store, key).is_empty())
        };
        let mut screen = Screen::open(&tree, &["review"]);
        // A hunk's heading shows that the diff is up, whatever the words around it.
        screen.tab("Rulings").press("S").sees("Compared").press("*X").sees("@@").press("y");
        screen.until("the store to be emptied", is_emptied).quit();

        let after = tree.snapshot();
        scenario.given.unpack(&tree);
        let changed = tree.changed_since(&after);
        assert!(!changed.iter().any(|path| path.starts_with(PLUGINS)), "{changed:#?}");
        let is_given = |path: &str| scenario.given.files.iter().any(|file| file.path == path);
        for file in scenario.written.files.iter().filter(|file| file.path.starts_with(PLUGINS)) {
            assert!(is_given(&file.path) || !file.location(&tree).exists(), "{} is left", file.path);
        }
    }
}
