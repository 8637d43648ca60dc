//! Files that reach nobody and were plainly never meant to. They are counted, not flagged.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Exclusion {
    Fixture,
    Backup,
    Translation,
    Vendored,
    /// In an agent's own folder, for work on this repository or as a copy for that agent.
    AgentFolder,
    /// Another file is on offer under its name.
    Copy,
    /// Marked `metadata.internal`, or named in the lock file.
    Internal,
    Untracked,
}

/// Build tools and Python put these at the top of folders that are large and nobody's source.
pub const CACHE_MARKS: [&str; 2] = ["CACHEDIR.TAG", "pyvenv.cfg"];

#[rustfmt::skip]
const FIXTURES: [&str; 19] = [
    "test", "tests", "testdata", "test-data", "fixture", "fixtures", "mocks", "snapshots", "e2e", "eval", "evals",
    "example", "examples", "sample", "samples", "template", "templates", "assets", "resources",
];
const BACKUPS: [&str; 8] = ["backup", "backups", "bak", "old", "orig", "archive", "archived", "archives"];
const TRANSLATIONS: [&str; 5] = ["i18n", "l10n", "locale", "locales", "translations"];
const VENDORED: [&str; 6] = ["vendor", "third-party", "site-packages", "dist", "build", "target"];
#[rustfmt::skip]
const LANGUAGES: [&str; 20] = [
    "ar", "de", "en", "es", "fr", "hi", "id", "it", "ja", "ko", "nl", "pl", "pt", "ru", "sv", "th", "tr", "uk", "vi", "zh",
];

impl Exclusion {
    /// What the folders above a skill say of it. Its own folder is its name: `skills/test` is a skill.
    pub fn of_folder(folder: &Path) -> Option<Exclusion> {
        let names: Vec<String> = folder.iter().map(|name| name.to_string_lossy().to_lowercase()).collect();
        let (own, above) = names.split_last()?;
        let by_ancestor = above.iter().enumerate().find_map(|(index, name)| {
            let parent = index.checked_sub(1).map(|index| names[index].as_str());
            Exclusion::of_name(name, parent).filter(|_| !is_category(name, parent))
        });
        let is_backup = [".bak", ".backup", ".old", ".orig", "~"].iter().any(|ending| own.ends_with(ending));
        by_ancestor.or(is_backup.then_some(Exclusion::Backup))
    }

    fn of_name(name: &str, parent: Option<&str>) -> Option<Exclusion> {
        let plain = name.trim_matches(['.', '_']).replace('_', "-");
        let has_word = |words: &[&str]| plain.split(['-', '.']).any(|word| words.contains(&word));
        let is_locale = match plain.split_once('-') {
            Some((language, region)) => {
                LANGUAGES.contains(&language) && region.len() == 2 || plain.starts_with("zh-han")
            }
            None => LANGUAGES.contains(&plain.as_str()) && parent.is_none_or(|parent| parent == "docs"),
        };
        if FIXTURES.contains(&plain.as_str()) || has_word(&["fixtures"]) {
            Some(Exclusion::Fixture)
        } else if BACKUPS.contains(&plain.as_str()) || has_word(&["backup", "backups", "bak"]) {
            Some(Exclusion::Backup)
        } else if TRANSLATIONS.contains(&plain.as_str()) || is_locale {
            Some(Exclusion::Translation)
        } else if VENDORED.contains(&plain.as_str()) || name == "node_modules" {
            Some(Exclusion::Vendored)
        } else {
            (name.starts_with('.') && name != ".claude-plugin" && parent != Some("skills"))
                .then_some(Exclusion::AgentFolder)
        }
    }

    /// For a count: `3 fixtures`.
    pub fn noun(self) -> &'static str {
        match self {
            Exclusion::Fixture => "fixture",
            Exclusion::Backup => "backup",
            Exclusion::Translation => "translation",
            Exclusion::Vendored => "vendored file",
            Exclusion::AgentFolder => "agent-folder file",
            Exclusion::Copy => "copy",
            Exclusion::Internal => "internal skill",
            Exclusion::Untracked => "untracked file",
        }
    }
}

/// Directly below `skills/` or `plugins/`, a word like `build` or `db-backup` names a subject.
fn is_category(name: &str, parent: Option<&str>) -> bool {
    let is_subject = ["build", "dist", "target", "test", "eval", "evals", "e2e", "assets", "resources"]
        .contains(&name)
        || (name.contains('-') && name.contains("backup"));
    is_subject && matches!(parent, Some("skills" | "plugins"))
}
