//! The demo's invented home: the demo's plugins installed, a few personal skills, and some days of use.

use std::fs;
use std::io;
use std::path::Path;

use include_dir::{Dir, include_dir};
use jiff::ToSpan;
use serde_json::{Map, Value, json};

use crate::host::claude::{FOLDER, Locations};
use crate::ops::Settings;
use crate::sys::text;

static PERSONAL_SKILLS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/demo-home");
const MARKETPLACE: &str = "harbour";
/// What was asked, one a day and the newest first, and the skill that the model called for it.
const CONVERSATIONS: [(&str, &str); 10] = [
    ("review my changes", "my-review"),
    ("run the tests", "workbench:run-tests"),
    ("can you review this branch before I merge it", "my-review"),
    ("tidy up what I just wrote", "simplify"),
    ("review the diff", "code-review"),
    ("commit this", "shipyard:commit"),
    ("review my changes to the parser", "my-review"),
    ("clean up this module", "simplify"),
    ("open a pull request", "shipyard:open-pull-request"),
    ("ship it to staging", "deploy"),
];

/// Fills the home of `settings`, and installs the plugins of the `repository` there.
pub fn furnish(settings: &Settings, repository: &Dir) -> io::Result<Locations> {
    let config = settings.folders.home.join(FOLDER);
    let mut listed = Vec::from_iter(["simplify", "code-review"].map(String::from));
    fs::create_dir_all(config.join("skills"))
        .and_then(|()| PERSONAL_SKILLS.extract(config.join("skills")))?;
    listed.extend(PERSONAL_SKILLS.dirs().map(name));
    let mut enabled = Map::new();
    for plugin in repository.get_dir("plugins").into_iter().flat_map(Dir::dirs) {
        copy(plugin, &config.join("plugins/cache").join(MARKETPLACE).join(name(plugin)).join("1.0.0"))?;
        enabled.insert(format!("{}@{MARKETPLACE}", name(plugin)), true.into());
        let skills = plugin.get_dir(plugin.path().join("skills")).into_iter().flat_map(Dir::dirs);
        listed.extend(skills.map(|skill| format!("{}:{}", name(plugin), name(skill))));
    }
    fs::write(config.join("settings.json"), format!("{:#}\n", json!({ "enabledPlugins": enabled })))?;

    let transcripts = config.join("projects").join(MARKETPLACE);
    fs::create_dir_all(&transcripts)?;
    for (days_ago, (request, skill)) in (1..).zip(CONVERSATIONS) {
        let time = format!("{}T12:00:00Z", settings.today.saturating_sub(days_ago.days()));
        let rows = conversation(request, skill, &listed).into_iter().enumerate().map(|(place, mut row)| {
            (row["uuid"], row["timestamp"]) = (format!("{days_ago}-{place}").into(), time.as_str().into());
            format!("{row}\n")
        });
        fs::write(transcripts.join(format!("{days_ago}.jsonl")), String::from_iter(rows))?;
    }
    Ok(Locations {
        home: Some(settings.folders.home.clone()),
        project: Some(settings.repo.clone()),
        ..Locations::default()
    })
}

fn conversation(request: &str, skill: &str, listed: &[String]) -> [Value; 4] {
    let entries = String::from_iter(listed.iter().map(|name| format!("- {name}: Invented.\n")));
    let call = json!({ "type": "tool_use", "id": "call", "name": "Skill", "input": { "skill": skill } });
    let result = match listed.iter().any(|name| name == skill) {
        true => json!({ "type": "tool_result", "tool_use_id": "call" }),
        false => {
            json!({ "type": "tool_result", "tool_use_id": "call", "is_error": true, "content": "Unknown skill" })
        }
    };
    [
        json!({ "type": "user", "message": { "content": request } }),
        json!({ "type": "attachment", "attachment": { "type": "skill_listing", "names": listed, "content": entries } }),
        json!({ "type": "assistant", "message": { "content": [call] } }),
        json!({ "type": "user", "message": { "content": [result] } }),
    ]
}

fn name(folder: &Dir) -> String {
    text::file_name(folder.path())
}

/// `Dir::extract` would keep the folders above `folder` too.
fn copy(folder: &Dir, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    folder.files().try_for_each(|file| fs::write(to.join(text::file_name(file.path())), file.contents()))?;
    folder.dirs().try_for_each(|inner| copy(inner, &to.join(name(inner))))
}
