//! Keeps every workflow, action and recipe off what GitHub has deprecated.

use std::fs;
use std::path::Path;

use regex::Regex;

/// From the announcements in actions/runner-images. Each stands for its `-arm` and `-large` kinds too.
const RETIRED_RUNNERS: [&str; 9] = [
    "ubuntu-18.04",
    "ubuntu-20.04",
    "ubuntu-22.04",
    "macos-11",
    "macos-12",
    "macos-13",
    "macos-14",
    "windows-2016",
    "windows-2019",
];

/// The first major version of each action that runs on Node 24.
const OLDEST_ACTIONS: [(&str, u32); 8] = [
    ("actions/cache", 5),
    ("actions/checkout", 5),
    ("actions/download-artifact", 7),
    ("actions/setup-node", 5),
    ("actions/setup-python", 6),
    ("actions/upload-artifact", 6),
    ("github/codeql-action", 4),
    ("Swatinem/rust-cache", 2),
];

fn deprecated(text: &str) -> Vec<String> {
    let runners = RETIRED_RUNNERS.into_iter().filter(|label| text.contains(label));
    let uses = Regex::new(r#"uses: ["']?([\w-]+/[\w-]+)[\w/-]*@v(\d+)"#).unwrap();
    let actions = uses.captures_iter(text).filter_map(|found| {
        let (_, [action, major]) = found.extract();
        match OLDEST_ACTIONS.iter().find(|(name, _)| *name == action) {
            Some(&(_, oldest)) => {
                (major.parse::<u32>().unwrap() < oldest).then(|| format!("{action}@v{major}"))
            }
            // skillvet's own action runs no Node.
            None if action.ends_with("/skillvet") => None,
            None => Some(format!("{action}, which OLDEST_ACTIONS lacks")),
        }
    });
    runners.map(str::to_owned).chain(actions).collect()
}

#[test]
fn no_workflow_names_a_deprecated_runner_or_action() {
    let old = "os: ubuntu-22.04-arm\nuses: actions/cache/restore@v4\nuses: actions/checkout@v5";
    assert_eq!(deprecated(old), ["ubuntu-22.04", "actions/cache@v4"]);

    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files =
        [".github", "reference"].into_iter().flat_map(|folder| walkdir::WalkDir::new(root.join(folder)));
    let mut workflows = 0;
    for file in files.map(Result::unwrap).filter(|file| file.file_type().is_file()) {
        let text = fs::read_to_string(file.path()).unwrap();
        workflows += usize::from(text.contains("runs-on:"));
        assert_eq!(deprecated(&text), [""; 0], "{}", file.path().display());
    }
    assert!(workflows >= 4);
}
